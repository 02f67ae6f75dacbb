"""Withdrawing: half a move that draws no free attacks (N7). The styles take it just before a move that would."""

from typing import Final

from fracas_sim.kernel.accessors import has_actions, uses
from fracas_sim.kernel.actions.action import Action
from fracas_sim.kernel.actions.definition import ActionDefinition, default_cost, not_valued
from fracas_sim.kernel.compiler.jit import inline
from fracas_sim.kernel.model.enums import Feature
from fracas_sim.kernel.model.setup import NONE
from fracas_sim.kernel.model.state import Combatant, Fight
from fracas_sim.kernel.rules.attack.grapple import is_held

METRES_FOR_AP: Final = 3


@inline
def is_allowed(fight: Fight, actor: Combatant, action: Action) -> bool:
    has_free_attacks = uses(fight, Feature.REACTIONS) and fight.setup.free_attack != NONE
    return has_free_attacks and withdrawn_metres(fight, actor) > 0 and not is_held(fight, actor)


@inline
def perform(fight: Fight, actor: Combatant, action: Action) -> None:
    actor.free_metres += withdrawn_metres(fight, actor)
    fight.turn.safe_metres += withdrawn_metres(fight, actor)


@inline
def withdrawn_metres(fight: Fight, actor: Combatant) -> int:
    return actor.stride >> 1 if has_actions(fight, actor) else METRES_FOR_AP


DEFINITION = ActionDefinition(default_cost, is_allowed, perform, not_valued)
