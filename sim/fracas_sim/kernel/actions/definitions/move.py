"""Moving (C2, M2)."""

from fracas_sim.kernel.accessors import has_triggers, uses
from fracas_sim.kernel.actions.action import Action
from fracas_sim.kernel.actions.definition import ActionDefinition, not_valued
from fracas_sim.kernel.compiler.jit import inline
from fracas_sim.kernel.geometry.grid import step_cost, step_toward
from fracas_sim.kernel.model.enums import Feature
from fracas_sim.kernel.model.state import Combatant, Fight
from fracas_sim.kernel.model.triggers import STEP_EVENTS
from fracas_sim.kernel.rules.terrain.movement import cost_of_metres, metres_left, move_toward
from fracas_sim.kernel.rules.triggers.steps import move_step_by_step


@inline
def cost(fight: Fight, actor: Combatant, action: Action) -> int:
    """Over open ground. The ground and any climbing checks decide the real cost, so `perform` pays it."""
    return cost_of_metres(fight, actor, action.metres)


@inline
def is_allowed(fight: Fight, actor: Combatant, action: Action) -> bool:
    """It must go somewhere, and be able to pay for its first step. On a map, for all its steps."""
    if uses(fight, Feature.MAP):
        return 0 < action.metres <= metres_left(fight, actor)
    x, y = step_toward(fight, actor, action.x, action.y, 1)
    return action.metres > 0 and metres_left(fight, actor) >= step_cost(fight, x, y)


@inline
def perform(fight: Fight, actor: Combatant, action: Action) -> None:
    if uses(fight, Feature.WEAPON_LIMITS):
        fight.turn.attacks_left = 0
    if has_triggers(fight, STEP_EVENTS):
        move_step_by_step(fight, actor, action.x, action.y, action.metres)
    else:
        move_toward(fight, actor, action.x, action.y, action.metres)


DEFINITION = ActionDefinition(cost, is_allowed, perform, not_valued)
