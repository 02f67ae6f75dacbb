"""Routes to the nearest square of a kind, and away from an enemy."""

from fracas_sim.kernel.accessors import is_fighting
from fracas_sim.kernel.compiler.jit import inline, noinline
from fracas_sim.kernel.geometry.grid import ground_at, is_inside, is_on_border
from fracas_sim.kernel.geometry.maps.bodies import first_part, is_free, parts_of, range_between
from fracas_sim.kernel.geometry.maps.cells import cell_of, door_steps_of, is_shut, square_of_cell
from fracas_sim.kernel.geometry.maps.distances import near_walk, pin_table, walk_between
from fracas_sim.kernel.geometry.maps.routes import trace_route
from fracas_sim.kernel.geometry.maps.search import cost_to, nth_cell, search_from
from fracas_sim.kernel.geometry.maps.ways import facing_width
from fracas_sim.kernel.model.enums import GroundKind
from fracas_sim.kernel.model.maps.path_search import UNREACHABLE
from fracas_sim.kernel.model.maps.pathfinding import Place, Route
from fracas_sim.kernel.model.setup import NONE
from fracas_sim.kernel.model.state import Combatant, Fight


@noinline
def route_to_place(fight: Fight, mover: Combatant, place: int, which: int) -> Route:
    """`which` is a rectangle of ground, a door or an enemy, if the `Place` needs one. With no way, it has no steps."""
    search, number = search_from(fight, mover, True, UNREACHABLE), 0
    cell = nth_cell(fight, search, 0)
    while cell != NONE and not (is_free(fight, mover, cell) and is_place(fight, mover, cell, place, which)):
        number += 1
        cell = nth_cell(fight, search, number)
    return trace_route(fight, mover, cell_of(fight, mover) if cell == NONE else cell, NONE)


@noinline
def is_place(fight: Fight, mover: Combatant, cell: int, place: int, which: int) -> bool:
    x, y = square_of_cell(fight, cell)
    if place == Place.GROUND:
        return is_inside(fight.setup.ground[which].bounds, x, y)
    if place == Place.COVER:
        return ground_at(fight, x, y, GroundKind.COVER) != NONE
    if place == Place.OUT_OF_SIGHT:
        return is_out_of_sight(fight, mover, cell)
    if place == Place.DOORWAY:
        return _is_doorway(fight, cell, cell_of(fight, fight.combatants[which]))
    parts = parts_of(fight, mover.index, cell)
    while parts:
        part, parts = first_part(fight, cell, parts), parts & parts - 1
        if _is_edge(fight, part) if place == Place.EDGE else _has_door(fight, part, place, which):
            return True
    return False


@inline
def _is_edge(fight: Fight, cell: int) -> bool:
    x, y = square_of_cell(fight, cell)
    return is_on_border(fight.now.bounds, x, y)


@inline
def _has_door(fight: Fight, cell: int, place: int, which: int) -> bool:
    first, last = door_steps_of(fight, cell)
    for number in range(first, last):
        door = fight.map.door_steps[number].door
        if place == Place.DOOR:
            fits = door == which
        else:
            fits = is_shut(fight, door) if place == Place.SHUT_DOOR else can_be_closed(fight, door)
        if fits:
            return True
    return False


@inline
def can_be_closed(fight: Fight, door: int) -> bool:
    """It is open, and not broken (M4)."""
    who = fight.map.doors[door].object
    return not is_shut(fight, door) and (who == NONE or fight.combatants[who].health > 0)


@noinline
def is_out_of_sight(fight: Fight, combatant: Combatant, cell: int) -> bool:
    """Whether no standing enemy would see it there."""
    for index in range(combatant.first_enemy, combatant.last_enemy + 1):
        enemy = fight.combatants[index]
        if enemy.side != combatant.side and is_fighting(fight, enemy):
            seen = range_between(fight, combatant.index, cell, index, cell_of(fight, enemy), UNREACHABLE)
            if seen < UNREACHABLE:
                return False
    return True


@noinline
def _is_doorway(fight: Fight, cell: int, enemy_cell: int) -> bool:
    table = pin_table(fight, enemy_cell)
    return near_walk(fight, table, enemy_cell, cell) != NONE and facing_width(fight, table, enemy_cell, cell) > 0


@noinline
def cell_away(fight: Fight, mover: Combatant, other: Combatant, metres: int, enough: int) -> int:
    """The nearest within that many metres that most lengthens the other's walk to it, up to `enough`."""
    search, source, number = search_from(fight, mover, False, metres), cell_of(fight, other), 0
    cell = end = nth_cell(fight, search, 0)
    best = NONE
    while cell != NONE and cost_to(search, cell) <= metres and best < enough:
        walk = walk_between(fight, source, cell)
        if walk > best and is_free(fight, mover, cell):
            end, best = cell, walk
        number += 1
        cell = nth_cell(fight, search, number)
    return end
