"""The geometry of a map that Python and the kernel share: the eight steps, and when a line meets a segment (M1)."""

from typing import Any, Final

DIRECTIONS: Final = 8  # Clockwise from north, which is toward greater y. Direction d + 4 is the opposite of d.
STEP_X: Final = (0, 1, 1, 1, 0, -1, -1, -1)
STEP_Y: Final = (1, 1, 0, -1, -1, -1, 0, 1)
TOLERANCE: Final = 1e-3  # Metres.
BUCKET_METRES: Final = 4  # Segments are indexed by blocks of this many squares each way.


def meets(ax: Any, ay: Any, bx: Any, by: Any, cx: Any, cy: Any, dx: Any, dy: Any) -> Any:
    """Whether the line from a to b crosses the segment from c to d, or comes within `TOLERANCE` of it.

    Either may have no length. It is plain arithmetic, so that NumPy can run it on arrays and the kernel on floats.
    """
    is_near, crosses = ax != ax, ax == ax  # False and true, in the shape of the arguments.
    for x, y, to_x, to_y, ends in ((ax, ay, bx, by, ((cx, cy), (dx, dy))), (cx, cy, dx, dy, ((ax, ay), (bx, by)))):
        along_x, along_y, sides = to_x - x, to_y - y, 1.0
        for end_x, end_y in ends:
            off_x, off_y = end_x - x, end_y - y
            share = (off_x * along_x + off_y * along_y) / (along_x * along_x + along_y * along_y + 1e-300)
            share = share * ((share > 0) & (share < 1)) + (share >= 1)
            gap_x, gap_y = off_x - share * along_x, off_y - share * along_y
            is_near = is_near | (gap_x * gap_x + gap_y * gap_y <= TOLERANCE * TOLERANCE)
            side = along_x * off_y - along_y * off_x
            sides = sides * side * (abs(side) > 1e-9)  # Rounding must not make lines that are in line cross.
        crosses = crosses & (sides < 0)
    return is_near | crosses
