"""Converts between marked squares, rectangles that cover them, and the segments of their outline."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from fracas.v1.scenario_pb2 import Area

Rectangle = tuple[int, int, int, int]  # Left, top, right and bottom, as grid lines.


def row_runs(marked: NDArray[np.bool_]) -> list[tuple[int, int, int]]:
    """The row, start and end of each run of marked squares, row by row. The end is exclusive."""
    rows, columns = np.nonzero(np.diff(marked, axis=1, prepend=False, append=False))
    return list(zip(rows[::2].tolist(), columns[::2].tolist(), columns[1::2].tolist(), strict=True))


def cover(marked: NDArray[np.bool_]) -> list[Rectangle]:
    """Disjoint rectangles that cover the marked squares. Equal runs in consecutive rows are one rectangle."""
    rectangles, by_bottom_edge = list[Rectangle](), dict[tuple[int, int, int], int]()
    for row, left, right in row_runs(marked):
        index = by_bottom_edge.pop((row, left, right), len(rectangles))
        if index == len(rectangles):
            rectangles.append((left, row, right, row + 1))
        else:
            rectangles[index] = left, rectangles[index][1], right, row + 1
        by_bottom_edge[row + 1, left, right] = index
    return rectangles


def mark(areas: Iterable[Area], width: int, height: int) -> NDArray[np.bool_]:
    """The squares in any of these rectangles, by row and column. They must be on the map."""
    marked = np.zeros((height, width), np.bool_)
    for area in areas:
        marked[area.min.y : area.max.y + 1, area.min.x : area.max.x + 1] = True
    return marked


def outline(marked: NDArray[np.bool_]) -> list[tuple[int, int, int, int]]:
    """The edges between marked and unmarked squares, joined into the longest segments: x1, y1, x2, y2."""
    horizontal = row_runs(np.diff(marked, axis=0, prepend=False, append=False))
    vertical = row_runs(np.diff(marked.T, axis=0, prepend=False, append=False))
    return [(x1, y, x2, y) for y, x1, x2 in horizontal] + [(x, y1, x, y2) for x, y1, y2 in vertical]
