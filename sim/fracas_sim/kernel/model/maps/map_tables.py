"""Caches of sight and walking distance on a map, which belong to a thread.

A table holds only what follows from the map and from which doors are locked, so whether it has been filled in never
changes a result.
"""

import threading
from enum import IntEnum
from typing import Annotated, Any, Final, cast

from fracas_sim.kernel.compiler.structs import (
    Int32,
    UInt8,
    UInt16,
    UInt64,
    allocate,
    record,
    resize,
)
from fracas_sim.kernel.model.maps.path_search import PathSearch, allocate_search

NEAR_METRES: Final = 31  # A near table covers the squares within this range of its source.
NEAR_WIDTH: Final = 2 * NEAR_METRES + 1
NEAR_ENTRIES: Final = NEAR_WIDTH * NEAR_WIDTH + 1  # The last stands for any other square, and stays 0.
MAX_NEAR_TABLES: Final = 2_048  # Of 35 KiB each. Memory is used only as they are filled in.
FAR_TABLES: Final = 64
MAX_SIGHT_CODES: Final = 1_024


class Way(IntEnum):
    """Where a flow field of a near table leads, in relation to that table's source."""

    TOWARD = 0
    AWAY = 1
    OUT_OF_SIGHT = 2
    INTO_SIGHT = 3
    DOORWAY = 4  # To just behind an opening that is 1 m wide.


class View(IntEnum):
    """Whether a line is open to sight now."""

    UNKNOWN = 0
    OPEN = 1
    BARRED = 2


WAYS: Final = len(Way)


@record()
class NearEntry:
    """Each field is 0 until it is known."""

    walk: UInt8  # 1 more than the metres from the source.
    to_sight: UInt8  # 1 more than those after which someone walking from the source would see the square.
    sight: UInt16  # A code from `geometry/maps/sight.py`.


@record()
class NearTable:
    entries: Annotated[list[NearEntry], NEAR_ENTRIES]
    ways: Annotated[list[UInt8], WAYS * NEAR_ENTRIES]  # For each square and `Way`, 1 more than a direction, or 0.


@record()
class FarTable:
    walks: list[Int32]  # For each cell.
    ways: list[UInt8]  # Toward its landmark.


@record()
class DoorSet:
    """The doors that a line meets: one, and the sight code of the rest."""

    door: UInt16
    rest: UInt16


@record()
class TableKey:
    cell: Int32  # 1 more than its source, or 0 if the table is unused.
    landmark: Int32  # 1 more than the cell whose far table serves for it, or 0 until the walks are filled in.
    far: Int32  # Where that far table was last found.
    filled_ways: Int32  # A bit for each.
    locks: UInt64


@record()
class Tables:
    """Caches of sight and walking distance, filled on demand. When one is full, the oldest table is reused."""

    next_near: Int32
    next_far: Int32
    pinned: Int32  # The near table in use, which must not be reused.
    guide: Int32  # The far table that guides a search, or NONE.
    guide_offset: Int32  # The metres from its landmark to the goal.
    near_index: list[UInt16]  # By the hash of a key. Its length is a power of 2.
    near_keys: list[TableKey]
    near: list[NearTable]
    far_keys: Annotated[list[TableKey], FAR_TABLES]
    far: Annotated[list[FarTable], FAR_TABLES]
    code_count: Int32  # Of sight codes in use, or 0 before the first.
    door_sets: Annotated[list[DoorSet], MAX_SIGHT_CODES]  # By sight code.
    shut_doors: UInt64  # The hash of the doors for which `views` is right.
    views: Annotated[list[Int32], MAX_SIGHT_CODES]  # By sight code, a `View`.
    search: PathSearch  # This and the rest are for filling in a table.
    scratch: Annotated[list[Int32], NEAR_ENTRIES]
    depths: Annotated[list[UInt8], NEAR_ENTRIES]


class TablesByThread(threading.local):
    """Every record of one map shares them, so a study or a search for plans fills them only once for each thread."""

    def __init__(self, cells: int, has_locks: bool) -> None:
        self._cells, self._near = cells, max(2, min(MAX_NEAR_TABLES, cells * (1 + 3 * has_locks)))
        self._tables: list[Tables] = []

    def get(self) -> list[Tables]:
        if not self._tables:
            self._tables = allocate(cast(Any, Tables) * 1)
            tables = self._tables[0]
            resize(tables, near=self._near, near_keys=self._near, near_index=8 << self._cells.bit_length())
            for table in tables.far:
                resize(table, walks=self._cells, ways=self._cells)
            allocate_search(tables.search, self._cells)
        return self._tables
