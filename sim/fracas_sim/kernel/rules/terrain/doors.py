"""Doors (M4). The actions that open and close one are in `actions/definitions/`."""

from fracas_sim.kernel.compiler.intrinsics import i64, u64
from fracas_sim.kernel.compiler.jit import inline, noinline
from fracas_sim.kernel.geometry.maps.cells import cell_of, mark_moved
from fracas_sim.kernel.geometry.maps.places import is_place
from fracas_sim.kernel.log import log_event
from fracas_sim.kernel.model.enums import Event
from fracas_sim.kernel.model.maps.map import DoorState
from fracas_sim.kernel.model.maps.pathfinding import Place
from fracas_sim.kernel.model.setup import NONE
from fracas_sim.kernel.model.state import Combatant, Fight
from fracas_sim.kernel.rng import splitmix64
from fracas_sim.kernel.rules.attack.aim import update_aims
from fracas_sim.kernel.rules.terrain.hiding import reveal_exposed


@noinline
def reset_doors(fight: Fight) -> None:
    fight.now.locks, fight.now.shut_doors = u64(0), u64(1)
    for door in range(len(fight.map.doors)):
        fight.door_states[door] = DoorState.OPEN.value
        _set_state(fight, door, fight.map.doors[door].state)
    mark_moved(fight)


@inline
def is_at_door(fight: Fight, combatant: Combatant, door: int) -> bool:
    """Whether it stands at either end of a step that the door bars and no wall does."""
    return is_place(fight, combatant, cell_of(fight, combatant), Place.DOOR.value, door)


@noinline
def set_door(fight: Fight, who: Combatant, door: int, state: DoorState) -> None:
    _set_state(fight, door, state.value)
    mark_moved(fight)
    fight.intent.weapon = NONE  # Make the actor decide again.
    log_event(fight, Event.DOOR_CHANGED, who, door, state.value, i64(who.is_object))
    reveal_exposed(fight)
    update_aims(fight)


@inline
def break_door(fight: Fight, downed: Combatant) -> None:
    """If it is a door, that is open for good."""
    if fight.map.bodies[downed.index].door != NONE:
        set_door(fight, downed, fight.map.bodies[downed.index].door, DoorState.OPEN)


@inline
def _set_state(fight: Fight, door: int, state: int) -> None:
    now, old, fight.door_states[door] = fight.now, fight.door_states[door], state
    now.locks += splitmix64(door) * u64(i64(state == DoorState.LOCKED) - i64(old == DoorState.LOCKED))
    now.shut_doors += splitmix64(door) * u64(i64(old == DoorState.OPEN) - i64(state == DoorState.OPEN))
