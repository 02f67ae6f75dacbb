"""Escaping from a hold (G1)."""

from fracas_sim.kernel.accessors import extra_of, weights_of
from fracas_sim.kernel.actions.action import Action
from fracas_sim.kernel.actions.definition import ActionDefinition, default_cost
from fracas_sim.kernel.ai.evaluation.expected_damage import chance_of
from fracas_sim.kernel.ai.evaluation.threat import balance_of
from fracas_sim.kernel.compiler.jit import inline, noinline
from fracas_sim.kernel.compiler.vectors import at
from fracas_sim.kernel.model.enums import CheckPurpose
from fracas_sim.kernel.model.groups import Group
from fracas_sim.kernel.model.setup import NONE
from fracas_sim.kernel.model.state import Combatant, Fight
from fracas_sim.kernel.rules.attack.grapple import is_held, release
from fracas_sim.kernel.rules.checks.checks import make_check
from fracas_sim.kernel.rules.turn.extra_actions import has_skill_for


@inline
def is_allowed(fight: Fight, actor: Combatant, action: Action) -> bool:
    return is_held(fight, actor) and has_skill_for(fight, fight.setup.grapple)


@inline
def perform(fight: Fight, actor: Combatant, action: Action) -> None:
    holder = fight.combatants[extra_of(fight, actor).held_by]
    if make_check(fight, actor, fight.setup.grapple, holder, CheckPurpose.ESCAPE):
        release(fight, actor)


@noinline
def value(fight: Fight, actor: Combatant, action: Action, targets: Group) -> float:
    """It regains its ranged weapons, or all of its threat if it has nobody in reach."""
    holder = fight.combatants[extra_of(fight, actor).held_by]
    regained = at(targets.threat - targets.melee_threat * (fight.intent.target != NONE), actor.index)
    chance = chance_of(fight, actor, fight.setup.grapple, holder)
    return chance * weights_of(fight, actor).escape_turns * regained * balance_of(fight, actor).exchange_rate


@inline
def might_pay(fight: Fight, actor: Combatant) -> bool:
    return is_held(fight, actor)


DEFINITION = ActionDefinition(default_cost, is_allowed, perform, value, might_pay=might_pay)
