"""Where walls and bodies put someone who is moved by force (M2), or who gets up under someone else (M5)."""

from fracas_sim.kernel.compiler.jit import noinline
from fracas_sim.kernel.geometry.grid import set_square
from fracas_sim.kernel.geometry.maps.bodies import is_free, list_occupants, may_enter, update_occupants
from fracas_sim.kernel.geometry.maps.cells import (
    cell_at,
    cell_of,
    direction_toward,
    is_step_open,
    mark_moved,
    neighbour,
    square_of_cell,
)
from fracas_sim.kernel.geometry.maps.search import ANYONE_ON_FOOT, nth_cell, start_search
from fracas_sim.kernel.model.maps.path_search import UNREACHABLE
from fracas_sim.kernel.model.setup import NONE
from fracas_sim.kernel.model.state import Combatant, Fight


@noinline
def metres_until_stopped(fight: Fight, mover: Combatant, to_x: int, to_y: int, metres: int) -> int:
    """How much of a straight move it can make. That ends on the last free square before a barred step or an enemy."""
    cell, goal, free = cell_of(fight, mover), cell_at(fight, to_x, to_y), 0
    update_occupants(fight)
    for step in range(1, metres + 1):
        direction = direction_toward(fight, cell, goal)
        if cell == goal or not is_step_open(fight, cell, direction):
            break
        cell = neighbour(fight, cell, direction)
        if not may_enter(fight, mover, cell):
            break
        free = step if is_free(fight, mover, cell) else free
    return free


@noinline
def make_room_to_stand(fight: Fight, revived: Combatant) -> bool:
    """Move it to the nearest free square, past any bodies, if its own is taken. Returns whether it moved."""
    search, start, number = fight.paths.search, cell_of(fight, revived), 0
    mark_moved(fight)
    list_occupants(fight, revived.index)
    start_search(fight, search, ANYONE_ON_FOOT, start, False, UNREACHABLE, NONE)
    cell = nth_cell(fight, search, 0)
    while cell != NONE and not is_free(fight, revived, cell):
        number += 1
        cell = nth_cell(fight, search, number)
    x, y = square_of_cell(fight, start if cell == NONE else cell)
    set_square(fight, revived, x, y)
    mark_moved(fight)
    return cell != NONE and cell != start
