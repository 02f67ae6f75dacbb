"""Working memory for maps: searches and routes, which belong to a record, and tables, which belong to a thread.

None of it is part of a snapshot. A table holds only what follows from the map and from which doors are locked, so
whether it has been filled in never changes a result.
"""

import threading
from enum import IntEnum
from typing import Annotated, Any, Final, cast

from fracas_sim import limits
from fracas_sim.kernel.compiler.structs import (
    WIDTH,
    Bool,
    Int32,
    Int64,
    UInt8,
    UInt16,
    UInt64,
    Vector,
    allocate,
    record,
    resize,
)
from fracas_sim.kernel.model.segments import DIRECTIONS
from fracas_sim.kernel.model.setup import Rect

QUEUE_BUCKETS: Final = 64  # More than the cost of any one step.
NEAR_METRES: Final = 31  # A near table covers the squares within this range of its source.
NEAR_WIDTH: Final = 2 * NEAR_METRES + 1
NEAR_ENTRIES: Final = NEAR_WIDTH * NEAR_WIDTH + 1  # The last stands for any other square, and stays 0.
MAX_NEAR_TABLES: Final = 2_048  # Of 35 KiB each. Memory is used only as they are filled in.
FAR_TABLES: Final = 64
MAX_SIGHT_CODES: Final = 1_024
UNREACHABLE: Final = 1 << 22  # Metres: more than any route costs.
FAR_METRES: Final = 1_000  # What the AI counts for a walk that there is no way to make.


class Place(IntEnum):
    """A kind of square that a route can lead to."""

    EDGE = 0
    GROUND = 1  # One rectangle of it.
    COVER = 2
    DOOR = 3  # From which one door can be opened.
    SHUT_DOOR = 4  # Any.
    OPEN_DOOR = 5
    OUT_OF_SIGHT = 6
    DOORWAY = 7  # Just behind a narrow opening through which one enemy must come.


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
class Node:
    key: Int64  # Its cost so far, plus the search's `base`.
    direction: UInt16  # Of the step that leads to it.
    is_settled: Bool


@record()
class QueueEntry:
    cell: Int32
    next: Int32


@record()
class PathSearch:
    """Dijkstra's search from one cell, or A* if it has a goal. It goes only as far as it is asked to."""

    base: Int64  # It falls with each search, so that the keys of earlier ones count as not reached.
    version: Int64
    mover: Int32  # Or NONE for a table, which ignores bodies and closed doors.
    opens_doors: Bool
    limit: Int32  # It takes no step from a cell that costs this much.
    goal: Int32  # The cell that A* heads for, or NONE.
    uses_tables: Bool  # For its heuristic. Otherwise that is the range to `aim`, which never overestimates.
    aim: Rect
    settled_count: Int32
    expanded_count: Int32
    entry_count: Int32
    priority: Int64  # The lowest in the queue.
    filled: UInt64  # A bit for each bucket that has entries.
    buckets: Annotated[list[Int32], QUEUE_BUCKETS]
    nodes: list[Node]
    settled: list[Int32]
    entries: list[QueueEntry]


@record()
class RouteStep:
    """A step, or the opening of a door. Each figure is the total from the start."""

    cell: Int32
    door: Int32  # The door that is opened, or NONE for a step.
    metres: Int32  # Of movement.
    doors: Int32
    cost: Int32  # In metres, with what doors and climbs are expected to cost.


@record()
class Route:
    """The first of its steps is where the mover stands."""

    version: Int64
    mover: Int32
    target: Int32  # This and the next are what `tactical` asked for, or NONE.
    within: Int32
    last: Int32  # The index of its last step.
    last_open: Int32  # Of the last before any door.
    cost: Int32  # To the goal, with an estimate for any part that it leaves out.
    arrives: Bool
    is_blocked: Bool  # There is no way, so it leads as near as the mover can get.
    steps: list[RouteStep]


@record()
class Stops:
    """The squares on which `tactical` considers ending its move, one in each lane. See `Candidates`."""

    x: Vector
    y: Vector
    metres: Vector
    points: Vector
    remaining: Vector
    sources: Annotated[list[Int32], WIDTH]  # This and the next are for a square that is not on its route.
    ways: Annotated[list[Int32], WIDTH]  # NONE if a search found it.


@record()
class Survey:
    """How far each of a group is from one combatant. See `Separation`."""

    range: Vector
    walk: Vector
    to_sight: Vector
    detour: Vector  # The metres that bodies and doors have been found to add.
    version: Int64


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


@record()
class Pathfinding:
    version: Int64  # It rises whenever a body or a door changes, which puts all that follows out of date.
    occupants_version: Int64
    occupied_count: Int32
    occupants: list[UInt16]  # For each cell, 1 more than the index of whoever stands there, or 0.
    occupied: list[Int32]
    search: PathSearch
    route: Route
    side_route: Route  # One that is only being considered.
    stops: Stops
    surveys: list[Survey]
    tables: list[Tables]  # One: that of the thread that is playing.
    doors_met: Annotated[list[UInt16], limits.MAP_DOORS]  # This and the rest are scratch space.
    costs: Annotated[list[Int32], limits.COMBATANTS]
    floors: Annotated[list[Int32], limits.COMBATANTS]
    ranges: Annotated[list[Int32], limits.COMBATANTS]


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
            _allocate_search(tables.search, self._cells)
        return self._tables


def allocate_pathfinding(paths: Pathfinding, cells: int, surveys: int) -> None:
    resize(paths, occupants=cells, occupied=cells, surveys=surveys)
    for route in paths.route, paths.side_route:
        resize(route, steps=2 * cells + 2)
    _allocate_search(paths.search, cells)


def _allocate_search(search: PathSearch, cells: int) -> None:
    resize(search, nodes=cells, settled=cells, entries=(DIRECTIONS + 1) * cells)
