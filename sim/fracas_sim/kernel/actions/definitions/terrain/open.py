"""Opening a door, with a check if it is locked (M4)."""

from fracas_sim.kernel.accessors import uses
from fracas_sim.kernel.actions.action import Action
from fracas_sim.kernel.actions.definition import ActionDefinition, door_cost, not_valued
from fracas_sim.kernel.compiler.jit import inline
from fracas_sim.kernel.geometry.maps.cells import is_shut
from fracas_sim.kernel.model.enums import CheckPurpose, Feature
from fracas_sim.kernel.model.maps.map import DoorState
from fracas_sim.kernel.model.state import Combatant, Fight
from fracas_sim.kernel.rules.checks.checks import make_check
from fracas_sim.kernel.rules.terrain.doors import is_at_door, set_door
from fracas_sim.kernel.rules.turn.extra_actions import has_skill_for


@inline
def is_allowed(fight: Fight, actor: Combatant, action: Action) -> bool:
    if not (uses(fight, Feature.MAP) and is_shut(fight, action.slot) and is_at_door(fight, actor, action.slot)):
        return False
    return fight.door_states[action.slot] != DoorState.LOCKED or has_skill_for(fight, fight.map.doors[action.slot].lock)


@inline
def perform(fight: Fight, actor: Combatant, action: Action) -> None:
    if uses(fight, Feature.MAP):
        is_locked = fight.door_states[action.slot] == DoorState.LOCKED
        if not is_locked or make_check(fight, actor, fight.map.doors[action.slot].lock, actor, CheckPurpose.LOCK):
            set_door(fight, actor, action.slot, DoorState.OPEN)


DEFINITION = ActionDefinition(door_cost, is_allowed, perform, not_valued)
