"""A map's squares by their numbers, the steps between them, and the doors on those steps (M2, M4)."""

from typing import Final

from fracas_sim.kernel.compiler.intrinsics import i64
from fracas_sim.kernel.compiler.jit import inline, noinline
from fracas_sim.kernel.geometry.grid import metres_between, square_of
from fracas_sim.kernel.model.maps.map import DoorState
from fracas_sim.kernel.model.maps.segments import DIRECTIONS, STEP_X, STEP_Y
from fracas_sim.kernel.model.setup import NONE
from fracas_sim.kernel.model.state import Combatant, Fight

# Four bits for each direction, at the place that its step has in a block of 3 by 3.
_DIRECTIONS_BY_STEP: Final = sum(d << 4 * (3 * STEP_Y[d] + STEP_X[d] + 4) for d in range(DIRECTIONS))


@inline
def cell_at(fight: Fight, x: int, y: int) -> int:
    return (y - fight.map.top) * fight.map.width + x - fight.map.left


@inline
def cell_of(fight: Fight, combatant: Combatant) -> int:
    x, y = square_of(fight, combatant)
    return cell_at(fight, x, y)


@inline
def square_of_cell(fight: Fight, cell: int) -> tuple[int, int]:
    return fight.map.cells[cell].x, fight.map.cells[cell].y


@inline
def cell_range(fight: Fight, cell: int, other: int) -> int:
    (x, y), (to_x, to_y) = square_of_cell(fight, cell), square_of_cell(fight, other)
    return i64(metres_between(x, y, to_x, to_y))


@inline
def neighbour(fight: Fight, cell: int, direction: int) -> int:
    return cell + fight.map.offsets[direction]


@inline
def direction_toward(fight: Fight, cell: int, other: int) -> int:
    """That of the first step of a straight move (C2)."""
    (x, y), (to_x, to_y) = square_of_cell(fight, cell), square_of_cell(fight, other)
    return _DIRECTIONS_BY_STEP >> 4 * (3 * max(-1, min(1, to_y - y)) + max(-1, min(1, to_x - x)) + 4) & 7


@inline
def mark_moved(fight: Fight) -> None:
    """Call it whenever a body or a door changes, so that searches and routes are made again."""
    fight.paths.version += 1


@inline
def is_shut(fight: Fight, door: int) -> bool:
    return fight.door_states[door] != DoorState.OPEN


@inline
def door_steps_of(fight: Fight, cell: int) -> tuple[int, int]:
    """The range of `map.door_steps` that start from it."""
    return fight.map.cells[cell].first_door_step, fight.map.cells[cell + 1].first_door_step


@noinline
def is_beside_door(fight: Fight, cell: int, door: int) -> bool:
    """Whether it is at one end of a step that the door bars and no wall does."""
    first, last = door_steps_of(fight, cell)
    for number in range(first, last):  # noqa: SIM110 - numba has no generators
        if fight.map.door_steps[number].door == door:
            return True
    return False


@noinline
def shut_door_on_step(fight: Fight, cell: int, direction: int) -> int:
    """The first, or NONE."""
    first, last = door_steps_of(fight, cell)
    for number in range(first, last):
        step = fight.map.door_steps[number]
        if step.direction == direction and is_shut(fight, step.door):
            return step.door
    return NONE


@inline
def is_step_open(fight: Fight, cell: int, direction: int) -> bool:
    """Whether no wall, window, shut door or edge bars it."""
    return fight.map.cells[cell].steps >> direction & 1 != 0 and shut_door_on_step(fight, cell, direction) == NONE
