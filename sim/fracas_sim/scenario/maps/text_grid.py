"""Draws a map's squares, and between them whatever bars a step, as rows of text with coordinates."""

from collections.abc import Iterator, Mapping

from fracas.v1.scenario_pb2 import Door, Map
from fracas_sim.cancellation import Cancel
from fracas_sim.kernel.model.maps.segments import STEP_X, STEP_Y
from fracas_sim.scenario.maps.build_layout import map_layout
from fracas_sim.scenario.maps.drawing.rows import CLOSED_DOOR, FLOOR, LOCKED_DOOR, OPEN_DOOR, WALL, WINDOW
from fracas_sim.scenario.maps.layout import Position

LEGEND = (
    "│ ─ wall   ## inside a wall   = window   x a diagonal step is barred\n"
    "+ closed door   / open door   * locked door   letter: area   number: combatant"
)
TO_ASCII = str.maketrans("│╵╷─╴╶┌┐└┘├┤┬┴┼", "|||------------")

_DOORS = {Door.STATE_OPEN: OPEN_DOOR, Door.STATE_CLOSED: CLOSED_DOOR, Door.STATE_LOCKED: LOCKED_DOOR}
_JUNCTIONS = " ╵╷│╴┘┐┤╶└┌├─┴┬┼"  # By the sum of 1 for a line upward, 2 downward, 4 to the left and 8 to the right.
_DIRECTIONS = {step: direction for direction, step in enumerate(zip(STEP_X, STEP_Y, strict=True))}
_SQUARE_COLUMNS, _MARGIN_COLUMNS, _LINE, _CLEAR = 3, 4, "│", " "


class MapGrid:
    """Each square takes two characters, with one more to its right and a row below it for what lies between."""

    def __init__(self, resolved: Map) -> None:
        self.layout = map_layout(resolved, Cancel())
        without_windows = Map()
        without_windows.CopyFrom(resolved)
        without_windows.ClearField("windows")
        self._steps, self._walled = self.layout.steps.tolist(), self.layout.walled.tolist()
        self._steps_past_windows = map_layout(without_windows, Cancel()).steps.tolist()
        self._doors = dict[tuple[int, int], str]()
        for square, direction, door in self.layout.door_steps.tolist():
            if self._doors.get((square, direction), OPEN_DOOR) == OPEN_DOOR:
                self._doors[square, direction] = _DOORS[resolved.doors[door].state]

    def lines(self, marks: Mapping[Position, str], columns: int) -> Iterator[str]:
        """`marks` are up to two characters each. A map that is wider than `columns` is drawn in strips."""
        width, height = self.layout.width, self.layout.height
        strips = -(-width // max(10, (columns - _MARGIN_COLUMNS - 1) // _SQUARE_COLUMNS))
        per_strip = -(-width // strips)
        for first in range(0, width, per_strip):
            xs = range(first, min(first + per_strip, width))
            if strips > 1:
                yield f"x from {xs[0]} to {xs[-1]}"
            ruler = "y\\x " + "".join(f" {x % 100:02}" if x >= 100 else f" {x:2}" for x in xs)
            yield ruler
            for y in range(height):
                squares = (f"{self._square(x, y, marks)}{self._beside(x, y)}" for x in xs)
                yield f"{y:3} {self._beside(first - 1, y)}{''.join(squares)}".rstrip()
                if y + 1 < height:
                    edges = (f"{self._below(x, y).replace(_LINE, '─') * 2}{self._corner(x, y)}" for x in xs)
                    yield f"    {self._corner(first - 1, y)}{''.join(edges)}".rstrip()
            yield from (ruler, "") if height > 10 else ("",)

    def _square(self, x: int, y: int, marks: Mapping[Position, str]) -> str:
        return WALL * 2 if self._walled[y * self.layout.width + x] else f"{marks.get((x, y), FLOOR):>2}"

    def _beside(self, x: int, y: int) -> str:
        return self._barrier(x, y, 1, 0)

    def _below(self, x: int, y: int) -> str:
        return self._barrier(x, y, 0, 1)

    def _barrier(self, x: int, y: int, dx: int, dy: int) -> str:
        """What bars the step from a square. Nothing is drawn at the map's edge."""
        width, direction = self.layout.width, _DIRECTIONS[dx, dy]
        if not (0 <= min(x, x + dx) <= max(x, x + dx) < width):
            return _CLEAR
        square = y * width + x
        if self._steps[square] >> direction & 1:
            return self._doors.get((square, direction), _CLEAR)
        if self._steps_past_windows[square] >> direction & 1:
            return WINDOW
        return WALL if self._walled[square] and self._walled[square + dy * width + dx] else _LINE

    def _corner(self, x: int, y: int) -> str:
        """Where a square meets those to its right and below it."""
        if not 0 <= x < self.layout.width - 1:
            return _CLEAR
        edges = self._beside(x, y), self._beside(x, y + 1), self._below(x, y), self._below(x + 1, y)
        if set(edges) == {WALL}:
            return WALL
        diagonals = {self._barrier(x, y, 1, 1), self._barrier(x + 1, y, -1, 1)} - {_CLEAR}
        if narrow_openings := diagonals - {_LINE, WALL, *edges}:  # Those that lie across no straight step.
            return min(narrow_openings)
        lines = sum(1 << index for index, edge in enumerate(edges) if edge not in (_CLEAR, WALL))
        return "x" if diagonals and not lines else _JUNCTIONS[lines]
