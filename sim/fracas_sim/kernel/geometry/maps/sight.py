"""Line of sight (M3). What lies between two squares is cached, and only the state of a door is looked up afresh."""

from typing import Final

from fracas_sim.kernel.compiler.intrinsics import unlikely
from fracas_sim.kernel.compiler.jit import inline, noinline
from fracas_sim.kernel.geometry.maps.cells import cell_range, is_shut
from fracas_sim.kernel.geometry.maps.tables import entry_of, near_table
from fracas_sim.kernel.model import segments
from fracas_sim.kernel.model.map import Point, Segment
from fracas_sim.kernel.model.pathfinding import NEAR_METRES, NearEntry
from fracas_sim.kernel.model.segments import BUCKET_METRES
from fracas_sim.kernel.model.setup import NONE
from fracas_sim.kernel.model.state import Fight

# What a table says of a line. For one door and nothing else, it is `FIRST_DOOR` plus that door's number.
UNKNOWN: Final = 0
CLEAR: Final = 1
WALL: Final = 2
SEVERAL_DOORS: Final = 3
FIRST_DOOR: Final = 4

_MARGIN: Final = 0.01  # Metres. A segment that is farther than this from a line needs no exact test.
_meets = noinline(segments.meets)


@noinline
def sees(fight: Fight, cell: int, other: int) -> bool:
    if cell_range(fight, cell, other) > NEAR_METRES:
        return _is_clear_now(fight, cell, other)
    return sees_by_entry(fight, entry_of(fight, near_table(fight, cell), cell, other), cell, other)


@inline
def sees_by_entry(fight: Fight, entry: NearEntry, cell: int, other: int) -> bool:
    if unlikely((entry.sight != CLEAR) & (entry.sight != WALL)):
        return _sees_past_doors(fight, entry, cell, other)
    return entry.sight == CLEAR


@noinline
def _sees_past_doors(fight: Fight, entry: NearEntry, cell: int, other: int) -> bool:
    if entry.sight == UNKNOWN:
        count = trace(fight, cell, other)
        doors = FIRST_DOOR + fight.paths.doors_met[0] if count == 1 else SEVERAL_DOORS
        entry.sight = WALL if count == NONE else CLEAR if count == 0 else doors
    if entry.sight >= FIRST_DOOR:
        return not is_shut(fight, entry.sight - FIRST_DOOR)
    return entry.sight == CLEAR or (entry.sight == SEVERAL_DOORS and _is_clear_now(fight, cell, other))


@noinline
def _is_clear_now(fight: Fight, cell: int, other: int) -> bool:
    count = trace(fight, cell, other)
    for number in range(count):
        if is_shut(fight, fight.paths.doors_met[number]):
            return False
    return count != NONE


@noinline
def trace(fight: Fight, cell: int, other: int) -> int:
    """NONE if the line between their centres meets a wall. Otherwise a count of the doors, in `paths.doors_met`."""
    layout, count = fight.map, 0
    a, b = layout.centres[min(cell, other)], layout.centres[max(cell, other)]  # So that rounding is the same both ways.
    low_x, high_x = min(a.x, b.x), max(a.x, b.x)
    slope = (b.y - a.y) / (b.x - a.x) if high_x > low_x else 0.0
    columns = int(high_x) // BUCKET_METRES + 1 if len(layout.segments) > 0 and cell != other else 0
    for column in range(int(low_x) // BUCKET_METRES, columns):
        enters = a.y + slope * (max(low_x, column * BUCKET_METRES) - a.x)
        leaves = a.y + slope * (min(high_x, (column + 1) * BUCKET_METRES) - a.x) if high_x > low_x else b.y
        for row in range(int(min(enters, leaves)) // BUCKET_METRES, int(max(enters, leaves)) // BUCKET_METRES + 1):
            bucket = row * layout.bucket_columns + column
            for number in range(layout.bucket_starts[bucket], layout.bucket_starts[bucket + 1]):
                index = layout.bucket_segments[number]
                if _line_meets(a, b, layout.segments[index]):
                    if index >= len(layout.doors):
                        return NONE
                    count = _add_door(fight, count, index)
    return count


@inline
def _line_meets(a: Point, b: Point, segment: Segment) -> bool:
    along_x, along_y = b.x - a.x, b.y - a.y
    first = along_x * (segment.y1 - a.y) - along_y * (segment.x1 - a.x)
    second = along_x * (segment.y2 - a.y) - along_y * (segment.x2 - a.x)
    margin = _MARGIN * (abs(along_x) + abs(along_y))
    if (min(first, second) > margin) | (max(first, second) < -margin):  # It lies wholly to one side.
        return False
    return bool(_meets(a.x, a.y, b.x, b.y, segment.x1, segment.y1, segment.x2, segment.y2))


@inline
def _add_door(fight: Fight, count: int, door: int) -> int:
    """A door is listed in every bucket that it crosses, so it may have been met already."""
    for number in range(count):
        if fight.paths.doors_met[number] == door:
            return count
    fight.paths.doors_met[count] = door
    return count + 1
