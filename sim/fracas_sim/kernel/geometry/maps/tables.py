"""Finds a cell's near table in the thread's cache, and a square's entry in that table."""

from fracas_sim.kernel.compiler.intrinsics import i64, u64, unlikely
from fracas_sim.kernel.compiler.jit import inline, noinline
from fracas_sim.kernel.geometry.maps.cells import square_of_cell
from fracas_sim.kernel.model.maps.map_tables import NEAR_METRES, NEAR_WIDTH, WAYS, NearEntry, TableKey, Tables
from fracas_sim.kernel.model.state import Fight


@inline
def tables_of(fight: Fight) -> Tables:
    return fight.paths.tables[0]


@inline
def has_key(fight: Fight, key: TableKey, cell: int) -> bool:
    return (key.cell == cell + 1) & (key.locks == fight.now.locks)


@inline
def near_table(fight: Fight, source: int) -> int:
    """Its number. Unless it is pinned, that is valid only until the next call."""
    tables = tables_of(fight)
    hashed = i64(u64(source) + fight.now.locks) & len(tables.near_index) - 1
    if unlikely(not has_key(fight, tables.near_keys[tables.near_index[hashed]], source)):
        tables.near_index[hashed] = _take_near_table(fight, source)
    return tables.near_index[hashed]


@noinline
def _take_near_table(fight: Fight, source: int) -> int:
    tables = tables_of(fight)
    number = (tables.next_near + (tables.next_near == tables.pinned)) % len(tables.near)
    key, entries, tables.next_near = tables.near_keys[number], tables.near[number].entries, number + 1
    tables.next_near %= len(tables.near)
    for index in range(len(entries) if key.cell != 0 else 0):
        entries[index].walk = entries[index].to_sight = entries[index].sight = 0
        for way in range(WAYS):
            tables.near[number].ways[WAYS * index + way] = 0
    key.cell, key.landmark, key.filled_ways, key.locks = source + 1, 0, 0, fight.now.locks
    return number


@inline
def entry_index(fight: Fight, source: int, cell: int) -> int:
    """The cell must be within `NEAR_METRES` of the table's source."""
    (from_x, from_y), (x, y) = square_of_cell(fight, source), square_of_cell(fight, cell)
    return (y - from_y + NEAR_METRES) * NEAR_WIDTH + x - from_x + NEAR_METRES


@inline
def entry_of(fight: Fight, table: int, source: int, cell: int) -> NearEntry:
    return tables_of(fight).near[table].entries[entry_index(fight, source, cell)]
