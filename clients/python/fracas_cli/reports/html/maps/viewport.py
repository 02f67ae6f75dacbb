"""The part of a scene that a figure with no script shows, with its scale, its grid and its axes."""

import itertools
import math
from collections.abc import Iterator

from fracas_cli.reports.html.maps.scene import Box, Scene, number

WIDTH, MAX_HEIGHT = 432, 520  # Pixels. It is as wide as a chart.
MAX_WHOLE_MAP = 40  # Metres each way. Of a larger map, only the part around the subject is shown.

_MARGIN, _MIN_WIDTH, _MIN_ASPECT = 2, 16, 0.55
_TOP, _EDGE, _DIGIT, _MIN_GRID = 16, 10, 6.5, 7  # Pixels.


class Viewport:
    def __init__(self, scene: Scene, subject: Box) -> None:
        self._is_map, self.view = scene.map is not None, _view_of(scene, subject)
        view = self.view
        self._left = _EDGE + _DIGIT * max(len(str(self._row(y))) for y in (view.top, view.bottom - 1))
        self.scale = min((WIDTH - self._left - _EDGE) / view.width, MAX_HEIGHT / view.height)  # Pixels in a metre.
        self.frame = Box(self._left, _TOP, *self.to_pixels(view.right, view.bottom))
        self.height = math.ceil(self.frame.bottom + _EDGE / 2)

    def to_pixels(self, x: float, y: float) -> tuple[float, float]:
        return self._left + (x - self.view.left) * self.scale, _TOP + (y - self.view.top) * self.scale

    def in_metres(self, content: str) -> str:
        """Content in the drawing's coordinates, placed in the figure's."""
        x, y = map(number, self.to_pixels(0, 0))
        place = f'transform="translate({x} {y}) scale({self.scale:.9g})" style="--px:{1 / self.scale:.6f}"'
        return f"<g {place}>{content}</g>"

    def step(self, min_pixels: float) -> int:
        """The least of 1, 2, 5, 10, 20 and so on metres that is at least that long."""
        steps: Iterator[int] = (digit * 10**power for power in itertools.count() for digit in (1, 2, 5))
        return next(metres for metres in steps if metres * self.scale >= min_pixels)

    def grid(self) -> str:
        view, frame, step = self.view, self.frame, self.step(_MIN_GRID)
        across = (self.to_pixels(x, 0)[0] for x in _multiples(view.left, view.right, step))
        down = (self.to_pixels(0, y)[1] for y in _multiples(view.top, view.bottom, step))
        path = "".join(f"M{number(x)} {number(frame.top)}V{number(frame.bottom)}" for x in across)
        path += "".join(f"M{number(frame.left)} {number(y)}H{number(frame.right)}" for y in down)
        return f'<path class="grid" d="{path}"/>'

    def axes(self) -> str:
        """Each number is level with the middle of its squares."""
        view, labels = self.view, []
        digits = max(len(str(int(x))) for x in (view.left, view.right))
        for x in _multiples(view.left, view.right, self.step(_EDGE + _DIGIT * digits)):
            labels.append(f'<text class="x" x="{number(self.to_pixels(x + 0.5, 0)[0])}" y="{_TOP - 5}">{x}</text>')
        low, high = sorted((self._row(view.top), self._row(view.bottom - 1)))
        for y in _multiples(low, high + 1, self.step(18)):
            level = self.to_pixels(0, self._row(y) + 0.5)[1]
            labels.append(f'<text class="y" x="{number(self._left - 5)}" y="{number(level)}">{y}</text>')
        return f'<g class="axis">{"".join(labels)}</g>'

    def _row(self, y: float) -> int:
        """Converts the top of a square in the drawing to that square's y, and back."""
        return int(y if self._is_map else -y - 1)


def _view_of(scene: Scene, subject: Box) -> Box:
    floor = scene.floor if scene.map else None
    if floor and max(floor.width, floor.height) <= MAX_WHOLE_MAP:
        return floor
    margin = max(_MARGIN, math.ceil(max(subject.width, subject.height) / 25))
    view = subject.grown(margin, margin)
    view = view.grown(max(0, math.ceil((max(_MIN_WIDTH, _MIN_ASPECT * view.height) - view.width) / 2)), 0)
    view = view.grown(0, max(0, math.ceil((_MIN_ASPECT * view.width - view.height) / 2)))
    if floor:
        return Box(max(0, view.left), max(0, view.top), min(floor.right, view.right), min(floor.bottom, view.bottom))
    return view


def _multiples(start: float, stop: float, step: int) -> range:
    return range(math.ceil(start / step) * step, math.ceil(stop), step)
