"""Turns a drawing in text into solid rectangles, doors, windows and areas."""

import itertools
import math
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from fracas.v1.scenario_pb2 import Door, Map, Segment, Square
from fracas_sim import limits
from fracas_sim.errors import ParseError, Problems
from fracas_sim.scenario.maps import rectangles
from fracas_sim.scenario.maps.drawing.rows import CLOSED_DOOR, LOCKED_DOOR, OPEN_DOOR, WALL, WINDOW, position, read_rows

_DOOR_STATES = {CLOSED_DOOR: Door.STATE_CLOSED, OPEN_DOOR: Door.STATE_OPEN, LOCKED_DOOR: Door.STATE_LOCKED}


def whole_metres(squares: float, square: float) -> int:
    """Rounded down, but not by the error of a product such as 100 * 0.29."""
    return math.floor(squares * square + 1e-9)


def read_drawing(drawing: str, square: float, path: str, problems: Problems) -> Map:
    """Raises `ParseError`. The edges of each character are rounded down to whole metres, so no wall is off the grid."""
    cells = np.array([list(row) for row in read_rows(drawing, path, problems)])
    height, width = cells.shape
    edges = [whole_metres(index, square) for index in range(max(width, height) + 1)]
    drawn = Map(width=edges[width], height=edges[height])

    def corners(marked: NDArray[np.bool_]) -> Iterator[tuple[Square, Square]]:
        for left, top, right, bottom in rectangles.cover(marked):
            yield Square(x=edges[left], y=edges[top]), Square(x=edges[right] - 1, y=edges[bottom] - 1)

    for low, high in corners(cells == WALL):
        drawn.solid.add(min=low, max=high)
    for name in filter(str.isalnum, np.unique(cells).tolist()):
        for low, high in corners(cells == name):
            drawn.areas.add(name=name, min=low, max=high)
        if len(drawn.areas) > limits.MAP_AREAS:
            raise ParseError(f"its letters are over the limit of {limits.MAP_AREAS:,} rectangles of areas")
    _warn_of_letters_in_walls(cells, path, problems)
    for (top, left, bottom, right), character, is_horizontal in sorted(_openings(cells)):
        x1, y1, x2, y2 = edges[left], edges[top], edges[right], edges[bottom]
        first = Segment(x1=x1, y1=y1, x2=x2 if is_horizontal else x1, y2=y1 if is_horizontal else y2)
        second = Segment(x1=x1 if is_horizontal else x2, y1=y2 if is_horizontal else y1, x2=x2, y2=y2)
        if character == WINDOW:
            drawn.windows.extend([first, second])  # On both faces of the wall, so that nobody walks into it.
        else:
            is_on_edge = (top if is_horizontal else left) == 0  # There the first face would bar no step.
            drawn.doors.add(line=second if is_on_edge else first, state=_DOOR_STATES[character])
    return drawn


def _warn_of_letters_in_walls(cells: NDArray[np.str_], path: str, problems: Problems) -> None:
    """A D or a W in a wall is probably meant as a door or a window, and would leave a gap."""
    for letter, meant in ("D", f"a door is {CLOSED_DOOR}"), ("W", f"a window is {WINDOW}"):
        is_letter = np.isin(cells, [letter, letter.lower()])
        in_wall = _between_walls(is_letter, cells == WALL) != _between_walls(is_letter.T, cells.T == WALL).T
        if is_letter.any() and (in_wall == is_letter).all():
            y, x = np.argwhere(is_letter)[0].tolist()
            problems.warn(path, f"{position(x, y)}: {cells[y, x]} is open floor in an area; {meant}")


def _openings(cells: NDArray[np.str_]) -> Iterator[tuple[tuple[int, int, int, int], str, bool]]:
    """Each door and window: its top, left, bottom and right, its character, and whether its wall runs along a row."""
    is_opening = np.isin(cells, [WINDOW, *_DOOR_STATES])
    in_row = _between_walls(is_opening, cells == WALL)
    in_column = _between_walls(is_opening.T, cells.T == WALL).T
    for y, x in np.argwhere(is_opening & (in_row == in_column))[:1].tolist():
        what = "window" if cells[y, x] == WINDOW else "door"
        cause = "has walls on all four sides" if in_row[y, x] else "needs a wall at each end, in its row or its column"
        raise ParseError(f"{position(x, y)}: this {what} ({cells[y, x]}) {cause}")
    for is_horizontal, grid, marked in (True, cells, in_row), (False, cells.T, in_column.T):
        for row, start, end in rectangles.row_runs(marked):
            stop = start
            for character, run in itertools.groupby(grid[row, start:end].tolist()):
                first, stop = stop, stop + len(list(run))
                bounds = (row, first, row + 1, stop) if is_horizontal else (first, row, stop, row + 1)
                yield bounds, character, is_horizontal


def _between_walls(is_opening: NDArray[np.bool_], is_wall: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """The openings whose run along a row has a wall, or the map's edge, at both ends."""
    between, is_end = np.zeros_like(is_opening), np.pad(is_wall, ((0, 0), (1, 1)), constant_values=True)
    for row, start, end in rectangles.row_runs(is_opening):
        between[row, start:end] = is_end[row, start] and is_end[row, end + 1]
    return between
