"""Measures range, walk and sight on a map from one combatant to many squares, for the AI's vectors."""

from typing import Final, NamedTuple

from fracas_sim.kernel.accessors import group_count
from fracas_sim.kernel.compiler.intrinsics import unlikely
from fracas_sim.kernel.compiler.jit import inline, noinline
from fracas_sim.kernel.compiler.struct_types import pointer_address
from fracas_sim.kernel.compiler.structs import WIDTH, Vector
from fracas_sim.kernel.compiler.vectors import Number, broadcast, lane_numbers, load_integers, maximum, where
from fracas_sim.kernel.geometry.maps.bodies import is_plain, range_between
from fracas_sim.kernel.geometry.maps.cells import cell_of, cell_range
from fracas_sim.kernel.geometry.maps.distances import far_walk, near_walk, pin_table, walk_to_sight
from fracas_sim.kernel.geometry.maps.sight import sees_by_entry
from fracas_sim.kernel.geometry.maps.tables import entry_of
from fracas_sim.kernel.model.pathfinding import NEAR_METRES, UNREACHABLE, Survey
from fracas_sim.kernel.model.setup import NONE
from fracas_sim.kernel.model.state import Fight

MAX_REACH: Final = 2  # A weapon with a longer range is assumed to gain nothing by following the way round a wall.
LAST_LEG_METRES: Final = 6  # A guess at how much of a long walk is in sight of its end.
FAR_METRES: Final = 1_000  # In place of a walk that there is no way to make.

# The parts of `paths.lanes`. The cells are the input.
CELLS: Final = 0
_RANGES, _WALKS, _TO_SIGHT = WIDTH, 2 * WIDTH, 3 * WIDTH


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
    count, source = min(WIDTH, fight.setup.count - first), cell_of(fight, fight.combatants[who])
    table = pin_table(fight, source)
    for lane in range(count):
        _measure(fight, table, who, source, first + lane, cell_of(fight, fight.combatants[first + lane]), lane, True)
    (ranges, walk, to_sight), is_used = _measured(fight), lane_numbers() < count
    survey.range, survey.walk = where(is_used, ranges, FAR_METRES), where(is_used, walk, FAR_METRES)
    survey.to_sight, survey.detour = where(is_used, to_sight, FAR_METRES), broadcast(0)
    survey.version = fight.paths.version


@noinline
def separation_from_cells(fight: Fight, who: int, mover: int) -> Separation:
    """To the mover, if it stood on each of the cells in `paths.lanes`. Walks that are not near count as just beyond."""
    lanes, source = fight.paths.lanes, cell_of(fight, fight.combatants[who])
    table = pin_table(fight, source)
    for lane in range(WIDTH):
        _measure(fight, table, who, source, mover, lanes[CELLS + lane], lane, False)
    return _measured(fight)


@inline
def _measured(fight: Fight) -> Separation:
    address = pointer_address(fight.paths.lanes)
    ranges, walk = load_integers(address + 4 * _RANGES), load_integers(address + 4 * _WALKS)
    return Separation(ranges, walk, load_integers(address + 4 * _TO_SIGHT))


@inline
def _measure(fight: Fight, table: int, who: int, source: int, other: int, cell: int, lane: int, is_far: bool) -> None:
    metres, walk, lanes = cell_range(fight, source, cell), near_walk(fight, table, source, cell), fight.paths.lanes
    if unlikely((walk == NONE) | (not is_plain(fight, who)) | (not is_plain(fight, other))):
        metres, walk, to_sight = _measure_in_full(fight, table, who, source, other, cell, is_far)
    elif sees_by_entry(fight, entry_of(fight, table, source, cell), source, cell):
        to_sight = 0
    else:
        to_sight = max(1, walk_to_sight(fight, table, source, cell))
    lanes[_RANGES + lane], lanes[_WALKS + lane], lanes[_TO_SIGHT + lane] = metres, walk, to_sight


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
