"""Flow fields in the near tables: from each square, the first step of a `Way`. Following one needs no search."""

from typing import Final

from fracas_sim.kernel.compiler.intrinsics import unlikely
from fracas_sim.kernel.compiler.jit import inline, noinline
from fracas_sim.kernel.geometry.maps.cells import direction_toward, neighbour
from fracas_sim.kernel.geometry.maps.distances import near_walk, search_for_table
from fracas_sim.kernel.geometry.maps.search import add_start, cost_to, nth_cell, start_search
from fracas_sim.kernel.geometry.maps.sight import WALL, sight_code
from fracas_sim.kernel.geometry.maps.tables import entry_index, entry_of, tables_of
from fracas_sim.kernel.model.maps.map_tables import NEAR_METRES, WAYS, Way
from fracas_sim.kernel.model.maps.segments import DIRECTIONS
from fracas_sim.kernel.model.setup import NONE
from fracas_sim.kernel.model.state import Fight

MAX_WAY_METRES: Final = 15  # To a doorway, or into or out of sight.


@inline
def way_from(fight: Fight, table: int, source: int, cell: int, way: int) -> int:
    """The direction of its first step from a near cell, or NONE. Call `fill_way` first, for any but `Way.TOWARD`."""
    return tables_of(fight).near[table].ways[WAYS * entry_index(fight, source, cell) + way] - 1


@inline
def fill_way(fight: Fight, table: int, source: int, way: int) -> None:
    if unlikely(tables_of(fight).near_keys[table].filled_ways >> way & 1 == 0):
        _fill_way(fight, table, source, way)


@inline
def facing_width(fight: Fight, table: int, source: int, cell: int) -> int:
    """That of the narrow opening through which someone from the source would step into a near cell, or else 0."""
    direction = way_from(fight, table, source, cell, Way.TOWARD.value)
    return 0 if direction & 1 else fight.map.cells[cell].doorways >> direction & 3


@noinline
def _fill_way(fight: Fight, table: int, source: int, way: int) -> None:
    tables = tables_of(fight)
    count = search_for_table(fight, source, NEAR_METRES)
    tables.near_keys[table].filled_ways |= 1 << way
    for number in range(count):
        tables.scratch[number] = tables.search.settled[number]
    if way == Way.AWAY:
        _fill_away(fight, table, source, count)
        return
    start_search(fight, tables.search, NONE, NONE, False, MAX_WAY_METRES, NONE)
    for number in range(count):
        if _is_end_of_way(fight, table, source, tables.scratch[number], way):
            add_start(tables.search, tables.scratch[number], 0)
    cell, number = nth_cell(fight, tables.search, 0), 1
    while cell != NONE:
        if cost_to(tables.search, cell) > 0 and near_walk(fight, table, source, cell) != NONE:
            _set_way(fight, table, source, cell, way, tables.search.nodes[cell].direction ^ 4)
        cell, number = nth_cell(fight, tables.search, number), number + 1


@inline
def _is_end_of_way(fight: Fight, table: int, source: int, cell: int, way: int) -> bool:
    """Sight here is as if every door were open."""
    if way == Way.DOORWAY:
        return facing_width(fight, table, source, cell) == 1
    return (sight_code(fight, entry_of(fight, table, source, cell), source, cell) == WALL) == (way == Way.OUT_OF_SIGHT)


@inline
def _fill_away(fight: Fight, table: int, source: int, count: int) -> None:
    """Each step leads toward the farthest square that it can get to without coming nearer, and so avoids dead ends."""
    tables = tables_of(fight)
    for number in range(count - 1, -1, -1):
        cell = tables.scratch[number]
        walk, heading = near_walk(fight, table, source, cell), direction_toward(fight, source, cell)
        farthest = walk
        for turn in range(DIRECTIONS):
            direction = heading + ((turn + 1) >> 1 if turn & 1 else -(turn >> 1)) & 7  # The straightest first.
            to = neighbour(fight, cell, direction)
            is_farther = fight.map.cells[cell].steps >> direction & 1 and near_walk(fight, table, source, to) > walk
            if is_farther and tables.depths[entry_index(fight, source, to)] > farthest:
                farthest = tables.depths[entry_index(fight, source, to)]
                _set_way(fight, table, source, cell, Way.AWAY.value, direction)
        tables.depths[entry_index(fight, source, cell)] = farthest


@inline
def _set_way(fight: Fight, table: int, source: int, cell: int, way: int, direction: int) -> None:
    tables_of(fight).near[table].ways[WAYS * entry_index(fight, source, cell) + way] = 1 + direction
