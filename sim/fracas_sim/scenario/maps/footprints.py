"""The squares that a large body takes, and where it squeezes (M5)."""

import itertools

import numpy as np
from numpy.typing import NDArray

from fracas_sim.kernel.model.maps.segments import DIRECTIONS, STEP_X, STEP_Y
from fracas_sim.scenario.maps import geometry_cache
from fracas_sim.scenario.maps.layout import Footprints, Layout

ROW_BITS = 8  # Of `Footprints.taken`.

_GREATER_Y, _GREATER_X = 0, 2  # Directions.


def footprints_of(layout: Layout, size: int) -> Footprints:
    return geometry_cache.cached((layout.key, size), lambda: Footprints(_taken(layout, size), _squeezes(layout, size)))


def steps_without(layout: Layout, door_steps: NDArray[np.int64]) -> NDArray[np.uint8]:
    """The layout's steps, less those in these rows of its `door_steps`."""
    steps = layout.steps.copy()
    np.bitwise_and.at(steps, door_steps[:, 0], ~(1 << door_steps[:, 1]).astype(np.uint8))
    return steps


def _by_offset(layout: Layout, steps: NDArray[np.uint8], size: int) -> NDArray[np.uint8]:
    """Item [dy, dx, y, x] is the steps from (x + dx, y + dy). There are none from off the map."""
    padded = np.zeros((layout.height + size - 1, layout.width + size - 1), np.uint8)
    padded[: layout.height, : layout.width] = steps.reshape(layout.height, layout.width)
    return np.lib.stride_tricks.sliding_window_view(padded, (layout.height, layout.width))


def _taken(layout: Layout, size: int) -> NDArray[np.uint64]:
    steps = _by_offset(layout, steps_without(layout, layout.door_steps), size)
    reached, taken = np.zeros(steps.shape, np.uint8), np.zeros(steps.shape[2:], np.uint64)
    reached[0, 0] = 1
    for dy, dx in itertools.product(range(size), repeat=2):
        if dx:
            reached[dy, dx] |= reached[dy, dx - 1] & (steps[dy, dx - 1] >> _GREATER_X)
        if dy:
            reached[dy, dx] |= reached[dy - 1, dx] & (steps[dy - 1, dx] >> _GREATER_Y)
        taken |= reached[dy, dx].astype(np.uint64) << np.uint64(ROW_BITS * dy + dx)
    return taken.ravel()


def _squeezes(layout: Layout, size: int) -> NDArray[np.bool_]:
    steps = _by_offset(layout, layout.steps, size)
    squeezes = np.zeros(steps.shape[2:], np.bool_)
    for dy, dx in itertools.product(range(size), repeat=2):
        within = sum(1 << d for d in range(DIRECTIONS) if 0 <= dx + STEP_X[d] < size and 0 <= dy + STEP_Y[d] < size)
        squeezes |= (steps[dy, dx] & within) != within
    return squeezes.ravel()
