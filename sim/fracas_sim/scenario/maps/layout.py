"""The squares of a map, or of an open field with `blocking`, and the steps between them (M1, M2)."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fracas.v1.scenario_pb2 import Map

Position = tuple[int, int]  # The x and y of a square.


class Layout(NamedTuple):
    """Square (x, y) has the number `(y - top) * width + (x - left)`. It is shared, so nothing may change it."""

    left: int  # This and the next are 0 on a map.
    top: int
    width: int
    height: int
    centres: NDArray[np.float64]  # For each square, x and y.
    steps: NDArray[np.uint8]  # For each square, a bit for each direction that stays on the map past no wall or window.
    door_steps: NDArray[np.int64]  # Sorted rows of (square, direction, door): steps that a door meets and no wall does.
    segments: NDArray[np.float64]  # Rows of x1, y1, x2, y2: all that can bar sight. The doors come first, then walls.
    door_count: int
    bucket_starts: NDArray[np.int64]  # For each bucket, row by row, where its segments start; and then the last's end.
    bucket_segments: NDArray[np.int64]  # All that come within 1 cm of each bucket.
    walled: NDArray[np.bool_]  # For each square, whether it is inside a wall: it is solid, or has no step out.
    regions: NDArray[np.int64]  # For each square, the first square that it could walk to if every door were open.
    key: bytes  # A digest of its geometry, under which whatever is derived from it is cached.


class Footprints(NamedTuple):
    """For a body of one size, by the square of its `at` (M5)."""

    taken: NDArray[np.uint64]  # Bit `8 * dy + dx` for each square that it takes.
    squeezes: NDArray[np.bool_]


class Arena(NamedTuple):
    """Where a fight on a map, or with `blocking`, takes place."""

    map: Map | None  # With no drawing or file, and every door's line, name and state. None on an open field.
    layout: Layout
    footprints: dict[int, Footprints]  # For each size of 2 or more in `sizes`.
    sizes: list[int]  # For each combatant, the squares that it takes each way.
    squares: list[tuple[int | None, int]]  # Where each starts. With no x, that is its side's number times the distance.
    door_objects: list[int | None]  # For each door, the combatant that it is.
