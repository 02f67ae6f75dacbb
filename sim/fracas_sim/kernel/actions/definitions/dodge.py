"""Dodging the next attack (D2)."""

from fracas_sim.kernel.accessors import extra_of, weights_of
from fracas_sim.kernel.actions.action import Action
from fracas_sim.kernel.actions.definition import ActionDefinition, default_cost
from fracas_sim.kernel.ai.evaluation.threat import incoming_damage
from fracas_sim.kernel.compiler.jit import inline, noinline
from fracas_sim.kernel.model.enums import TurnKind
from fracas_sim.kernel.model.state import Combatant, Fight


@inline
def is_allowed(fight: Fight, actor: Combatant, action: Action) -> bool:
    return (fight.setup.turn_kind == TurnKind.TWO_ACTIONS) & (not extra_of(fight, actor).dodging)


@inline
def perform(fight: Fight, actor: Combatant, action: Action) -> None:
    extra_of(fight, actor).dodging = True


@noinline
def value(fight: Fight, actor: Combatant, action: Action) -> float:
    return weights_of(fight, actor).dodge_saving * incoming_damage(fight, actor, False)


DEFINITION = ActionDefinition(default_cost, is_allowed, perform, value)
