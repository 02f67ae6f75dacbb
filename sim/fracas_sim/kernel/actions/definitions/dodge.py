"""Dodging the next attack (D2)."""

from fracas_sim.kernel.accessors import extra_of, uses, weights_of
from fracas_sim.kernel.actions.action import Action
from fracas_sim.kernel.actions.definition import ActionDefinition, default_cost
from fracas_sim.kernel.ai.evaluation.threat import incoming_damage
from fracas_sim.kernel.compiler.jit import inline
from fracas_sim.kernel.model.enums import Feature
from fracas_sim.kernel.model.groups import Group
from fracas_sim.kernel.model.state import Combatant, Fight


@inline
def is_allowed(fight: Fight, actor: Combatant, action: Action) -> bool:
    return uses(fight, Feature.TWO_ACTIONS) & (not extra_of(fight, actor).dodging)


@inline
def perform(fight: Fight, actor: Combatant, action: Action) -> None:
    extra_of(fight, actor).dodging = True


@inline
def value(fight: Fight, actor: Combatant, action: Action, targets: Group) -> float:
    return weights_of(fight, actor).dodge_saving * incoming_damage(fight, actor, False)


@inline
def might_pay(fight: Fight, actor: Combatant) -> bool:
    """With its last action, or with nothing else to do, since it lasts only until the next attack."""
    return uses(fight, Feature.TWO_ACTIONS) and (actor.ap_left == 1) | fight.intent.stands_still


DEFINITION = ActionDefinition(default_cost, is_allowed, perform, value, might_pay=might_pay)
