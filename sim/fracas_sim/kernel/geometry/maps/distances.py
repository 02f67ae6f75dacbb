"""Estimates of walking distance, from tables that ignore bodies and closed doors.

A near table is exact for the squares around its source. Beyond it, many sources share the far table of one landmark.
So the memory and the time for a map grow with its area, and not with the square of that.
"""

from typing import Final

from fracas_sim.kernel.compiler.intrinsics import lowest_bit, unlikely
from fracas_sim.kernel.compiler.jit import inline, noinline
from fracas_sim.kernel.geometry.maps.cells import cell_range, neighbour, square_of_cell
from fracas_sim.kernel.geometry.maps.search import cost_to, nth_cell, start_search
from fracas_sim.kernel.geometry.maps.sight import trace
from fracas_sim.kernel.geometry.maps.tables import entry_index, entry_of, has_key, near_table, tables_of
from fracas_sim.kernel.model.maps.map_tables import FAR_TABLES, NEAR_METRES, WAYS, Way
from fracas_sim.kernel.model.maps.path_search import UNREACHABLE, PathSearch
from fracas_sim.kernel.model.setup import NONE
from fracas_sim.kernel.model.state import Fight

LANDMARK_METRES: Final = 8  # The farthest that a source is from its landmark.


@inline
def pin_table(fight: Fight, source: int) -> int:
    """The source's near table, with its walks filled in. It stays valid until the next call."""
    tables = tables_of(fight)
    tables.pinned = near_table(fight, source)
    if unlikely(tables.near_keys[tables.pinned].landmark == 0):
        _fill_near_table(fight, tables.pinned, source)
    return tables.pinned


@inline
def near_walk(fight: Fight, table: int, source: int, cell: int) -> int:
    """NONE if it is over `NEAR_METRES`."""
    return entry_of(fight, table, source, cell).walk - 1 if cell_range(fight, source, cell) <= NEAR_METRES else NONE


@noinline
def far_walk(fight: Fight, table: int, source: int, cell: int) -> int:
    """For a cell that is not near. `UNREACHABLE` if there is no way."""
    tables = tables_of(fight)
    walk = tables.far[far_table(fight, table)].walks[cell]
    return max(NEAR_METRES + 1, cell_range(fight, source, cell), walk)


@noinline
def walk_between(fight: Fight, source: int, cell: int) -> int:
    table = pin_table(fight, source)
    walk = near_walk(fight, table, source, cell)
    return far_walk(fight, table, source, cell) if walk == NONE else walk


@noinline
def guide_toward(fight: Fight, goal: int, start: int) -> None:
    """Get the tables ready for `guided_estimate`."""
    tables, table = tables_of(fight), pin_table(fight, goal)
    landmark, tables.guide = tables.near_keys[table].landmark - 1, NONE
    if near_walk(fight, table, goal, start) == NONE:
        tables.guide, tables.guide_offset = far_table(fight, table), near_walk(fight, table, goal, landmark)


@inline
def walk_to_sight(fight: Fight, table: int, source: int, cell: int) -> int:
    """The metres after which someone walking from the source to that near cell would see it, past no door."""
    entry = entry_of(fight, table, source, cell)
    if unlikely(entry.to_sight == 0):
        entry.to_sight = 1 + _find_first_sight(fight, table, source, cell)
    return entry.to_sight - 1


@noinline
def _find_first_sight(fight: Fight, table: int, source: int, cell: int) -> int:
    """Follow the way back from the cell, for as long as that stays in sight."""
    here, walk = cell, near_walk(fight, table, source, cell)
    while walk > 0:
        direction = tables_of(fight).near[table].ways[WAYS * entry_index(fight, source, here) + Way.TOWARD] - 1
        here = neighbour(fight, here, direction)
        if trace(fight, here, cell) != 0:
            break
        walk = near_walk(fight, table, source, here)
    return walk


@noinline
def search_for_table(fight: Fight, source: int, limit: int) -> int:
    """Run the tables' search, and return how many cells it settles within that many metres."""
    search, count = tables_of(fight).search, 0
    start_search(fight, search, NONE, source, False, limit, NONE)
    while nth_cell(fight, search, count) != NONE and cost_to(search, search.settled[count]) <= limit:
        count += 1
    return count


@noinline
def _fill_near_table(fight: Fight, table: int, source: int) -> None:
    """Its landmark is the nearby square with the roundest coordinates, so that its neighbours tend to share that."""
    tables, best = tables_of(fight), -1
    for number in range(search_for_table(fight, source, NEAR_METRES)):
        cell = tables.search.settled[number]
        walk, (x, y) = cost_to(tables.search, cell), square_of_cell(fight, cell)
        entry_of(fight, table, source, cell).walk = 1 + walk
        tables.near[table].ways[WAYS * entry_index(fight, source, cell) + Way.TOWARD] = _way_back(tables.search, cell)
        best = max(best, (lowest_bit(x | y | 1 << 8) * UNREACHABLE + cell) if walk <= LANDMARK_METRES else -1)
    tables.near_keys[table].landmark, tables.near_keys[table].filled_ways = (
        1 + best % UNREACHABLE,
        1 << Way.TOWARD.value,
    )


@inline
def _way_back(search: PathSearch, cell: int) -> int:
    return 1 + (search.nodes[cell].direction ^ 4) if 0 < cost_to(search, cell) < UNREACHABLE else 0


@inline
def far_table(fight: Fight, table: int) -> int:
    """The one for that near table's landmark."""
    tables, key = tables_of(fight), tables_of(fight).near_keys[table]
    if not has_key(fight, tables.far_keys[key.far], key.landmark - 1):
        key.far = _find_far_table(fight, key.landmark - 1)
    return key.far


@noinline
def _find_far_table(fight: Fight, landmark: int) -> int:
    tables = tables_of(fight)
    for number in range(FAR_TABLES):
        if has_key(fight, tables.far_keys[number], landmark):
            return number
    number, tables.next_far = tables.next_far, (tables.next_far + 1) % FAR_TABLES
    tables.far_keys[number].cell, tables.far_keys[number].locks = landmark + 1, fight.now.locks
    search_for_table(fight, landmark, UNREACHABLE - 1)
    for cell in range(len(tables.search.nodes)):
        tables.far[number].walks[cell] = min(UNREACHABLE, cost_to(tables.search, cell))
        tables.far[number].ways[cell] = _way_back(tables.search, cell)
    return number
