"""The state of a search for cheapest ways on a map."""

from typing import Annotated, Final

from fracas_sim.kernel.compiler.structs import (
    Bool,
    Int32,
    Int64,
    UInt16,
    UInt64,
    record,
    resize,
)
from fracas_sim.kernel.model.maps.segments import DIRECTIONS
from fracas_sim.kernel.model.setup import Rect

QUEUE_BUCKETS: Final = 64  # More than the cost of any one step.
UNREACHABLE: Final = 1 << 22  # Metres: more than any route costs.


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


def allocate_search(search: PathSearch, cells: int) -> None:
    resize(search, nodes=cells, settled=cells, entries=(DIRECTIONS + 1) * cells)
