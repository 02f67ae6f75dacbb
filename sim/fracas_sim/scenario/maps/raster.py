"""Finds the cells of a grid that segments pass through, so that a test against a segment need try only those."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from fracas_sim.cancellation import Cancel

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]

CHUNK = 8_192  # About how many items are worked on at once, which bounds the memory and the time between cancel checks.


def expand_ranges(starts: Ints, stops: Ints) -> tuple[Ints, Ints]:
    """Every number in each of the ranges, after the index of its range."""
    counts = np.maximum(stops - starts, 0)
    owners = np.repeat(np.arange(len(counts)), counts)
    return owners, np.arange(len(owners)) + (starts - np.cumsum(counts) + counts)[owners]


def chunks(costs: Floats | Ints) -> list[Ints]:
    """The indices of the items, split into runs that each cost about `CHUNK`."""
    return np.split(np.arange(len(costs)), np.flatnonzero(np.diff(np.cumsum(costs) // CHUNK)) + 1)


def cells_near(
    segments: Floats, width: int, height: int, margin: float, cancel: Cancel, cell: int = 1
) -> Iterator[tuple[Ints, Ints, Ints]]:
    """Yield (segment, column, row) in chunks, for each cell that a segment comes within `margin` of in x and y.

    The grid runs from 0, 0 to `width`, `height`, in cells that are `cell` metres each way.
    """
    lengths = np.minimum(np.abs(segments[:, 2:] - segments[:, :2]), (width, height)).sum(axis=1)
    for chunk in chunks(lengths / cell + 4):
        cancel.check()
        x1, y1, x2, y2 = segments[chunk].T
        owners, columns = _cells_between(np.minimum(x1, x2) - margin, np.maximum(x1, x2) + margin, width, cell)
        x1, y1, x2, y2 = x1[owners], y1[owners], x2[owners], y2[owners]
        edges = np.stack([columns * cell - margin, np.minimum(columns * cell + cell, width) + margin])
        is_vertical = np.abs(x2 - x1) < 1e-9
        shares = np.where(is_vertical, [[0], [1]], (edges - x1) / np.where(is_vertical, 1, x2 - x1)).clip(0, 1)
        ys = y1 + shares * (y2 - y1)
        in_column, rows = _cells_between(ys.min(axis=0) - margin, ys.max(axis=0) + margin, height, cell)
        yield chunk[owners[in_column]], columns[in_column], rows


def _cells_between(low: Floats, high: Floats, extent: int, cell: int) -> tuple[Ints, Ints]:
    """Along one axis, the cells that each interval overlaps."""
    starts, last = ((np.floor(ends).astype(np.int64).clip(0, extent - 1) // cell) for ends in (low, high))
    return expand_ranges(starts, np.where((high < 0) | (low > extent), 0, last + 1))
