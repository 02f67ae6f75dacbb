"""What a step on a map costs: in movement, and to a route, which also counts the doors and climbs on it."""

from fracas_sim.kernel.compiler.jit import inline, noinline
from fracas_sim.kernel.geometry.grid import ground_at, is_inside, obstacle_for, step_cost
from fracas_sim.kernel.geometry.maps.bodies import is_free, may_enter, squeezes
from fracas_sim.kernel.geometry.maps.cells import door_steps_of, is_shut, neighbour, square_of_cell
from fracas_sim.kernel.model.enums import GroundKind
from fracas_sim.kernel.model.maps.map import MAX_OBSTACLE_METRES, DoorState
from fracas_sim.kernel.model.setup import NONE
from fracas_sim.kernel.model.state import Combatant, Fight


@inline
def metres_to_enter(fight: Fight, mover: Combatant, cell: int) -> int:
    """Difficult ground (G2) and squeezing (M5) each double it."""
    x, y = square_of_cell(fight, cell)
    return step_cost(fight, x, y) << squeezes(fight, mover.index, cell)


@inline
def door_cost(fight: Fight, mover: Combatant, door: int) -> int:
    """In metres, for a door that is shut. NONE if it cannot get through."""
    if fight.door_states[door] == DoorState.LOCKED:
        return obstacle_for(fight, mover.index, fight.setup.ground_count + door).metres
    return fight.map.bodies[mover.index].door_metres


@noinline
def is_at_impassable_door(fight: Fight, mover: Combatant, cell: int) -> bool:
    """It has no reason to wait there, where it would keep an ally from the lock."""
    first, last = door_steps_of(fight, cell)
    for number in range(first, last):
        door = fight.map.door_steps[number].door
        if is_shut(fight, door) and door_cost(fight, mover, door) == NONE:
            return True
    return False


@noinline
def route_cost(fight: Fight, mover: Combatant, cell: int, direction: int, opens_doors: bool) -> int:
    """For a step that no wall or window bars. NONE if anything else does. It must be able to stop to open a door."""
    to, (first, last) = neighbour(fight, cell, direction), door_steps_of(fight, cell)
    if not may_enter(fight, mover, to):
        return NONE
    x, y = square_of_cell(fight, to)
    climb = ground_at(fight, x, y, GroundKind.CLIMB)
    extra = 0 if climb == NONE else obstacle_for(fight, mover.index, climb).metres
    for number in range(first, last):
        step = fight.map.door_steps[number]
        if step.direction == direction and is_shut(fight, step.door) and extra != NONE:
            cost = door_cost(fight, mover, step.door) if opens_doors and is_free(fight, mover, cell) else NONE
            extra = NONE if cost == NONE else extra + cost
    return NONE if extra == NONE else metres_to_enter(fight, mover, to) + min(extra, MAX_OBSTACLE_METRES)


@noinline
def table_cost(fight: Fight, cell: int, direction: int) -> int:
    """The same for a table, which must depend on nothing that changes in a fight but the locks.

    It ignores closed doors and ground that can be destroyed, and gives an obstacle the cost of whoever is best at it.
    """
    setup, (first, last), cost, extra = fight.setup, door_steps_of(fight, cell), 1, 0
    x, y = square_of_cell(fight, neighbour(fight, cell, direction))
    for number in range(setup.ground_count):
        rect = setup.ground[number]
        if rect.object == NONE and is_inside(rect.bounds, x, y):
            cost = 2 if rect.kind == GroundKind.DIFFICULT else cost
            extra = obstacle_for(fight, setup.count, number).metres if rect.kind == GroundKind.CLIMB else extra
    for number in range(first, last):
        step = fight.map.door_steps[number]
        if step.direction == direction and fight.door_states[step.door] == DoorState.LOCKED and extra != NONE:
            metres = obstacle_for(fight, setup.count, setup.ground_count + step.door).metres
            extra = NONE if metres == NONE else extra + metres
    return NONE if extra == NONE else cost + min(extra, MAX_OBSTACLE_METRES)
