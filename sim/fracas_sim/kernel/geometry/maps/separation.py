"""Measures range, walk and sight on a map from one combatant to many squares, for the AI's vectors."""

from typing import Final, NamedTuple

from fracas_sim.kernel.accessors import group_count
from fracas_sim.kernel.compiler.intrinsics import lowest_bit, unlikely
from fracas_sim.kernel.compiler.jit import inline, noinline
from fracas_sim.kernel.compiler.struct_types import pointer_address
from fracas_sim.kernel.compiler.structs import WIDTH, Mask, Vector
from fracas_sim.kernel.compiler.vectors import (
    Number,
    absolute,
    at,
    bits_of,
    broadcast,
    gather_field,
    lane_numbers,
    load_integers,
    mask_of,
    maximum,
    minimum,
    where,
)
from fracas_sim.kernel.geometry.grid import square_of
from fracas_sim.kernel.geometry.maps.bodies import extent_of, is_door, range_between
from fracas_sim.kernel.geometry.maps.cells import cell_at, cell_of
from fracas_sim.kernel.geometry.maps.distances import far_table, near_walk, pin_table, walk_to_sight
from fracas_sim.kernel.geometry.maps.sight import UNLISTED_DOORS, sees, update_views
from fracas_sim.kernel.geometry.maps.tables import tables_of
from fracas_sim.kernel.model.maps.map_tables import NEAR_ENTRIES, NEAR_METRES, NEAR_WIDTH, View
from fracas_sim.kernel.model.maps.path_search import UNREACHABLE
from fracas_sim.kernel.model.maps.pathfinding import FAR_METRES, Survey
from fracas_sim.kernel.model.setup import NONE
from fracas_sim.kernel.model.state import Fight

MAX_REACH: Final = 2  # A weapon with a longer range is assumed to gain nothing by following the way round a wall.
LAST_LEG_METRES: Final = 6  # A guess at how much of a long walk is in sight of its end.


class Separation(NamedTuple):
    """From a combatant to each of some squares. On open ground, the walk is the range and everything is in sight.

    On a map it is exact for bodies of one square. For large ones, it goes by the line between their `at` squares.
    """

    range: Vector
    walk: Vector  # The metres to get there.
    to_sight: Vector  # The metres after which it would see the square. This is 0 only if it does now.


@inline
def metres_to_close(separation: Separation, within: Number) -> Vector:
    """An estimate of its walk, to have each square in sight and `within` range. It is 0 only if it has."""
    ranges, walk, to_sight = separation
    metres = maximum(maximum(where(broadcast(within) <= MAX_REACH, walk, ranges) - within, to_sight), 1)
    return where((to_sight == 0) & (ranges <= within), 0, metres)


@inline
def metres_by_survey(fight: Fight, who: int, group_number: int, within: Number) -> Vector:
    """As `metres_to_close`, for each of a group, with any detours that have been found."""
    survey = survey_of(fight, who, group_number)
    metres = metres_to_close(Separation(survey.range, survey.walk, survey.to_sight), within)
    return where(metres > 0, maximum(metres + survey.detour, 1), 0)


@inline
def survey_of(fight: Fight, who: int, group_number: int) -> Survey:
    survey = fight.paths.surveys[who * group_count(fight) + group_number]
    if survey.version != fight.paths.version:
        _fill_survey(fight, survey, who, WIDTH * group_number)
    return survey


@noinline
def _fill_survey(fight: Fight, survey: Survey, who: int, first: int) -> None:
    x = load_integers(pointer_address(fight.positions.x) + 4 * first)
    y, used = load_integers(pointer_address(fight.positions.y) + 4 * first), lane_numbers() < fight.setup.count - first
    extents = load_integers(pointer_address(fight.map.extents) + 4 * first)
    ranges, walk, to_sight = _measure(fight, who, x, y, extents, used, mask_of(0), True)
    doors = bits_of(used) if is_door(fight, who) else fight.map.door_bits[first // WIDTH]
    while doors:  # A door can be got at from both its sides.
        lane, other, doors = mask_of(doors & -doors), first + lowest_bit(doors), doors & doors - 1
        cell, other_cell = cell_of(fight, fight.combatants[who]), cell_of(fight, fight.combatants[other])
        seen = range_between(fight, who, cell, other, other_cell, fight.map.longest_range)
        ranges, to_sight = where(lane & (seen < UNREACHABLE), seen, ranges), where(lane, seen == UNREACHABLE, to_sight)
    survey.range, survey.walk = where(used, ranges, FAR_METRES), where(used, walk, FAR_METRES)
    survey.to_sight, survey.detour = where(used, to_sight, FAR_METRES), broadcast(0)
    survey.version = fight.paths.version


@noinline
def separation_from_squares(fight: Fight, who: int, x: Vector, y: Vector, mover: int, opens: int) -> Separation:
    """To the mover, if it stood on each square. Walks that are not near count as just beyond.

    `opens` has a bit for each square to which it would open a door. For those, every door counts as open.
    """
    return _measure(fight, who, x, y, broadcast(extent_of(fight, mover)), mask_of(-1), mask_of(opens), False)


@inline
def _measure(
    fight: Fight, who: int, x: Vector, y: Vector, extents: Vector, used: Mask, opens: Mask, goes_far: bool
) -> Separation:
    """Read all the lanes from the table at once. Beyond the range of anything in the fight, sight does not matter."""
    source, (from_x, from_y) = cell_of(fight, fight.combatants[who]), square_of(fight, fight.combatants[who])
    tables, table, across, down = tables_of(fight), pin_table(fight, source), x - from_x, y - from_y
    between_ats = maximum(absolute(across), absolute(down))
    ranges = maximum(maximum(across, down) - extent_of(fight, who), maximum(-minimum(across, down) - extents, 0))
    indices = where(
        between_ats <= NEAR_METRES, (down + NEAR_METRES) * NEAR_WIDTH + across + NEAR_METRES, NEAR_ENTRIES - 1
    )
    address = pointer_address(tables.near[table])
    walk, to_sight = gather_field(address, indices, 0, 0xFF) - 1, gather_field(address, indices, 8, 0xFF) - 1
    codes, is_near = gather_field(address, indices, 16, 0xFFFF), walk >= 0
    update_views(fight)
    view = gather_field(pointer_address(tables.views), codes, 0, 0xFF)
    is_known = (view == View.OPEN.value) | ((view == View.BARRED.value) & ((to_sight >= 0) | ~is_near))
    if unlikely(bits_of(used & ~is_near) != 0):
        far = maximum(between_ats, NEAR_METRES + 1)
        if goes_far:
            cells = where(used, (y - fight.map.top) * fight.map.width + (x - fight.map.left), 0)
            far = maximum(far, gather_field(pointer_address(tables.far[far_table(fight, table)].walks), cells, 0, -1))
        is_too_far = ~is_near & (ranges > fight.map.longest_range)
        view, is_known = where(is_too_far, View.BARRED.value, view), is_known | is_too_far
        to_sight = where(is_near, to_sight, where(far < UNREACHABLE, far - LAST_LEG_METRES, ranges))
        walk = where(is_near, walk, where(far < UNREACHABLE, far, FAR_METRES))
    to_sight, lanes = where(view == View.OPEN.value, 0, maximum(to_sight, 1)), bits_of(used & ~is_known)
    while unlikely(lanes != 0):  # The table has yet to learn these.
        lane, lanes = lowest_bit(lanes), lanes & lanes - 1
        until = _learn_sight(fight, table, source, cell_at(fight, int(at(x, lane)), int(at(y, lane))))
        to_sight = where(mask_of((until != NONE) << lane), until, to_sight)
    if unlikely(bits_of(opens) != 0):
        is_in_range = is_near | (ranges <= fight.map.longest_range)
        to_sight = where(
            opens & is_in_range & (gather_field(address, indices, 16, 0xFFFF) >= UNLISTED_DOORS), 0, to_sight
        )
    return Separation(ranges, maximum(walk - (between_ats - ranges), ranges), to_sight)


@noinline
def _learn_sight(fight: Fight, table: int, source: int, cell: int) -> int:
    """Its `to_sight`, or NONE if it is out of sight and not near."""
    if sees(fight, source, cell):
        return 0
    return NONE if near_walk(fight, table, source, cell) == NONE else max(1, walk_to_sight(fight, table, source, cell))
