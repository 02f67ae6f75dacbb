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
    where,
)
from fracas_sim.kernel.geometry.grid import square_of
from fracas_sim.kernel.geometry.maps.bodies import is_plain, range_between
from fracas_sim.kernel.geometry.maps.cells import cell_at, cell_of, cell_range
from fracas_sim.kernel.geometry.maps.distances import far_table, far_walk, near_walk, pin_table, walk_to_sight
from fracas_sim.kernel.geometry.maps.sight import sees_by_entry, update_views
from fracas_sim.kernel.geometry.maps.tables import entry_of, tables_of
from fracas_sim.kernel.model.pathfinding import (
    FAR_METRES,
    NEAR_ENTRIES,
    NEAR_METRES,
    NEAR_WIDTH,
    UNREACHABLE,
    Survey,
    View,
)
from fracas_sim.kernel.model.setup import NONE
from fracas_sim.kernel.model.state import Fight

MAX_REACH: Final = 2  # A weapon with a longer range is assumed to gain nothing by following the way round a wall.
LAST_LEG_METRES: Final = 6  # A guess at how much of a long walk is in sight of its end.


class Separation(NamedTuple):
    """From a combatant to each of some squares. On open ground, the walk is the range and everything is in sight."""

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
    separation = _measure(fight, who, x, y, used, NONE, first, fight.map.irregular[first // WIDTH])
    survey.range, survey.walk = where(used, separation.range, FAR_METRES), where(used, separation.walk, FAR_METRES)
    survey.to_sight, survey.detour = where(used, separation.to_sight, FAR_METRES), broadcast(0)
    survey.version = fight.paths.version


@noinline
def separation_from_squares(fight: Fight, who: int, x: Vector, y: Vector, mover: int) -> Separation:
    """To the mover, if it stood on each square. Walks that are not near count as just beyond."""
    return _measure(fight, who, x, y, mask_of(-1), mover, 0, 0 if is_plain(fight, mover) else -1)


@inline
def _measure(
    fight: Fight, who: int, x: Vector, y: Vector, used: Mask, mover: int, first: int, irregular: int
) -> Separation:
    """Read all the lanes from the table at once, and then see to those that it does not settle, one by one.

    On them is the mover, or if that is NONE, each combatant from `first` on. `irregular` has a bit for any not plain.
    """
    source, (from_x, from_y) = cell_of(fight, fight.combatants[who]), square_of(fight, fight.combatants[who])
    tables, table = tables_of(fight), pin_table(fight, source)
    ranges = maximum(absolute(x - from_x), absolute(y - from_y))
    indices = (y - (from_y - NEAR_METRES)) * NEAR_WIDTH + (x - (from_x - NEAR_METRES))
    address, indices = pointer_address(tables.near[table]), where(ranges <= NEAR_METRES, indices, NEAR_ENTRIES - 1)
    walk, to_sight = gather_field(address, indices, 0, 0xFF) - 1, gather_field(address, indices, 8, 0xFF) - 1
    update_views(fight)
    view = gather_field(pointer_address(tables.views), gather_field(address, indices, 16, 0xFFFF), 0, 0xFF)
    is_near = walk >= 0
    is_known = is_near & ((view == View.OPEN.value) | ((view == View.BARRED.value) & (to_sight >= 0)))
    to_sight = where(view == View.OPEN.value, 0, maximum(to_sight, 1))
    if unlikely(bits_of(used & ~is_near) != 0):
        far = maximum(ranges, NEAR_METRES + 1)
        if mover == NONE:
            cells = where(used, (y - fight.map.top) * fight.map.width + (x - fight.map.left), 0)
            far = maximum(far, gather_field(pointer_address(tables.far[far_table(fight, table)].walks), cells, 0, -1))
        is_known |= ~is_near & ((ranges > fight.map.longest_range) | (view == View.BARRED.value))
        to_sight = where(is_near, to_sight, where(far < UNREACHABLE, far - LAST_LEG_METRES, maximum(ranges, 1)))
        walk = where(is_near, walk, where(far < UNREACHABLE, far, FAR_METRES))
    irregular = irregular if is_plain(fight, who) else -1
    lanes = bits_of(used & (~is_known | mask_of(irregular)))
    while lanes:
        lane, cell = lowest_bit(lanes), cell_at(fight, int(at(x, lowest_bit(lanes))), int(at(y, lowest_bit(lanes))))
        same = used & (x == at(x, lane)) & (y == at(y, lane)) if mover != NONE else mask_of(1 << lane)
        if unlikely((irregular | bits_of(~is_near)) >> lane & 1 != 0):
            other = first + lane if mover == NONE else mover
            metres, steps, until = _measure_in_full(fight, table, who, source, other, cell, mover == NONE)
            ranges, walk = where(same, metres, ranges), where(same, steps, walk)
        elif sees_by_entry(fight, entry_of(fight, table, source, cell), source, cell):
            until = 0
        else:
            until = max(1, walk_to_sight(fight, table, source, cell))
        to_sight, lanes = where(same, until, to_sight), lanes & ~bits_of(same)
    return Separation(ranges, walk, to_sight)


@noinline
def _measure_in_full(
    fight: Fight, table: int, who: int, source: int, other: int, cell: int, is_far: bool
) -> tuple[int, int, int]:
    """For large bodies, doors and long walks. Beyond the range of anything in the fight, sight does not matter."""
    walk, metres = near_walk(fight, table, source, cell), range_between(fight, other, cell, who, source, NONE)
    if walk != NONE:
        to_sight = walk_to_sight(fight, table, source, cell)
    else:
        walk = far_walk(fight, table, source, cell) if is_far else max(NEAR_METRES + 1, metres)
        walk, to_sight = (FAR_METRES, metres) if walk >= UNREACHABLE else (walk, walk - LAST_LEG_METRES)
    walk = max(metres, walk - (cell_range(fight, source, cell) - metres))
    seen = range_between(fight, other, cell, who, source, fight.map.longest_range)
    return (metres, walk, max(1, min(to_sight, walk))) if seen == UNREACHABLE else (seen, max(seen, walk), 0)
