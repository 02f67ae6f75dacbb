"""Line of sight (M3). What lies between two squares is cached, and only the state of a door is looked up afresh."""

from typing import Final

from fracas_sim.kernel.compiler.intrinsics import unlikely
from fracas_sim.kernel.compiler.jit import inline, noinline
from fracas_sim.kernel.geometry.maps.cells import cell_range, is_shut
from fracas_sim.kernel.geometry.maps.tables import entry_of, near_table, tables_of
from fracas_sim.kernel.model.maps import segments
from fracas_sim.kernel.model.maps.map import Point, Segment
from fracas_sim.kernel.model.maps.map_tables import NEAR_METRES, NearEntry, View
from fracas_sim.kernel.model.maps.segments import BUCKET_METRES
from fracas_sim.kernel.model.setup import NONE
from fracas_sim.kernel.model.state import Fight

# What a table says of a line. From `FIRST_DOOR_SET` on, each code is a set of doors that it meets.
UNKNOWN: Final = 0
CLEAR: Final = 1
WALL: Final = 2
UNLISTED_DOORS: Final = 3  # There was no room for their set.
FIRST_DOOR_SET: Final = 4

_MARGIN: Final = 0.01  # Metres. A segment that is farther than this from a line needs no exact test.
_meets = noinline(segments.meets)


@inline
def sees(fight: Fight, cell: int, other: int) -> bool:
    if cell_range(fight, cell, other) > NEAR_METRES:
        return _is_clear_now(fight, cell, other)
    return sees_by_entry(fight, entry_of(fight, near_table(fight, cell), cell, other), cell, other)


@inline
def sees_by_entry(fight: Fight, entry: NearEntry, cell: int, other: int) -> bool:
    update_views(fight)
    view = tables_of(fight).views[entry.sight]
    return _sees_unknown(fight, entry, cell, other) if unlikely(view == View.UNKNOWN) else view == View.OPEN


@noinline
def _sees_unknown(fight: Fight, entry: NearEntry, cell: int, other: int) -> bool:
    code = sight_code(fight, entry, cell, other)
    return _is_clear_now(fight, cell, other) if code == UNLISTED_DOORS else tables_of(fight).views[code] == View.OPEN


@inline
def update_views(fight: Fight) -> None:
    if unlikely(tables_of(fight).shut_doors != fight.now.shut_doors):
        _fill_views(fight)


@noinline
def _fill_views(fight: Fight) -> None:
    tables = tables_of(fight)
    tables.views[CLEAR], tables.views[WALL], tables.shut_doors = (
        View.OPEN.value,
        View.BARRED.value,
        fight.now.shut_doors,
    )
    for code in range(FIRST_DOOR_SET, tables.code_count):
        door, rest = tables.door_sets[code].door, tables.door_sets[code].rest
        tables.views[code] = View.BARRED.value if is_shut(fight, door) else tables.views[rest]


@inline
def sight_code(fight: Fight, entry: NearEntry, cell: int, other: int) -> int:
    if unlikely(entry.sight == UNKNOWN):
        entry.sight = _code_for_line(fight, cell, other)
    return entry.sight


@noinline
def _code_for_line(fight: Fight, cell: int, other: int) -> int:
    tables, count, code = tables_of(fight), trace(fight, cell, other), CLEAR
    for met in range(count):
        door, rest, code = fight.paths.doors_met[met], code, FIRST_DOOR_SET
        while code < tables.code_count and (tables.door_sets[code].door, tables.door_sets[code].rest) != (door, rest):
            code += 1
        if code == len(tables.door_sets):
            return UNLISTED_DOORS
        if code >= tables.code_count:
            tables.door_sets[code].door, tables.door_sets[code].rest, tables.code_count = door, rest, code + 1
            _fill_views(fight)
    return WALL if count == NONE else code


@noinline
def doors_between(fight: Fight, cell: int, other: int) -> int:
    """As `trace`, from the table if it can. The doors come in no fixed order."""
    code, door_sets, count = UNLISTED_DOORS, tables_of(fight).door_sets, 0
    if cell_range(fight, cell, other) <= NEAR_METRES:
        code = sight_code(fight, entry_of(fight, near_table(fight, cell), cell, other), cell, other)
    while code >= FIRST_DOOR_SET:
        fight.paths.doors_met[count], count = door_sets[code].door, count + 1
        code = door_sets[code].rest
    return NONE if code == WALL else count if code == CLEAR else trace(fight, cell, other)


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
