"""Assisting an ally (F8): 2 AP buy it 1 bonus AP."""

from typing import Final

from fracas_sim.kernel.accessors import is_fighting
from fracas_sim.kernel.actions.action import Action
from fracas_sim.kernel.actions.definition import ActionDefinition
from fracas_sim.kernel.ai.evaluation.threat import threat_of
from fracas_sim.kernel.compiler.jit import inline, noinline
from fracas_sim.kernel.model.state import Combatant, Fight
from fracas_sim.kernel.rules.turn.action_points import grant_ap

ASSIST_AP: Final = 2
ASSIST_METRES: Final = 6


@inline
def cost(fight: Fight, actor: Combatant, action: Action) -> int:
    return ASSIST_AP


@inline
def reach(fight: Fight, actor: Combatant, action: Action) -> int:
    return ASSIST_METRES


@inline
def is_allowed(fight: Fight, actor: Combatant, action: Action) -> bool:
    """The ally must be under the cap on bonus AP. Where turns have no AP, that cap is 0."""
    ally = fight.combatants[action.target]
    return is_fighting(fight, ally) & (ally.bonus_ap < fight.setup.bonus_ap_cap)


@inline
def perform(fight: Fight, actor: Combatant, action: Action) -> None:
    grant_ap(fight, fight.combatants[action.target], 1)


@noinline
def value(fight: Fight, actor: Combatant, action: Action) -> float:
    """What the ally does with one AP."""
    ally = fight.combatants[action.target]
    return threat_of(fight, ally) / max(1, ally.ap)


DEFINITION = ActionDefinition(cost, is_allowed, perform, value, reach=reach)
