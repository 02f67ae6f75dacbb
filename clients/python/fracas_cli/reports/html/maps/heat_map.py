"""Draws where people fell: for each side, the scene with its squares shaded. All the sides share one scale."""

import bisect
import itertools
from collections import Counter, defaultdict
from collections.abc import Iterator

import numpy as np

from fracas.v1.estimate_pb2 import Falls, StartingSquare
from fracas.v1.scenario_pb2 import Square
from fracas_cli.reports.html.maps import legend, terrain
from fracas_cli.reports.html.maps.scene import Box, enclosing, number, scene_of
from fracas_cli.reports.html.maps.viewport import WIDTH, Viewport
from fracas_cli.reports.html.markup import escape, tag
from fracas_cli.reports.model import FallsMap
from fracas_cli.reports.terminal.falls_table import format_rate

SHADES, FIRST_DARK_SHADE, MAX_TOOLTIPS = 6, 4, 200
MAX_SHARE_OUT_OF_VIEW = 0.02  # Of a side's falls.

_THRESHOLDS = 0.3, 1, 3, 10, 30, 100, 300, 1000  # Between shades, in falls in 100 fights.
_MIN_CELL, _MIN_NUMBERED_CELL, _MIN_MARK = 3, 13, 3  # Pixels.


def draw(part: FallsMap) -> str:
    figures = _Figures(part.falls)
    drawn = [figures.draw(side, part.sides[side]) for side in sorted(figures.cells)]
    starts = [
        (f'<circle class="start side{side}" cx=".5" cy=".5" r=".4"/>', f"start of {part.sides[side]}")
        for side in sorted({start.side for start in part.falls.starts})
    ]
    shades = legend.draw(figures.shade_entries(), f"Falls on {figures.cell_name} in 100 fights:")
    symbols = legend.draw([*starts, *legend.scene_entries(figures.scene)])
    return f'{figures.definitions()}\n<div class="charts falls">\n{"".join(drawn)}</div>\n{shades}\n{symbols}'


def _usual_corners(falls: Falls) -> Iterator[Square]:
    """For each side, two corners around all but its outermost falls, so that those do not shrink the rest."""
    for side in {square.side for square in falls.squares}:
        xs, ys, counts = zip(*((s.at.x, s.at.y, s.count) for s in falls.squares if s.side == side), strict=True)
        for share in MAX_SHARE_OUT_OF_VIEW / 4, 1 - MAX_SHARE_OUT_OF_VIEW / 4:
            x, y = (int(np.quantile(values, share, weights=counts, method="inverted_cdf")) for values in (xs, ys))
            yield Square(x=x, y=y)


class _Figures:
    """Where squares would be too small to see, a cell is a block of `size` squares each way."""

    def __init__(self, falls: Falls) -> None:
        self._falls, self.scene = falls, scene_of(falls, falls.tasks)
        subject = [self.scene.square(at) for at in (*_usual_corners(falls), *(task.at for task in falls.tasks))]
        subject += [self.scene.square(start.at, start.size) for start in falls.starts]
        self.viewport = Viewport(self.scene, enclosing(subject))
        self._size = size = 1 if self.viewport.scale >= _MIN_CELL else self.viewport.step(2 * _MIN_CELL)
        self.cells = defaultdict[int, Counter[tuple[int, int]]](Counter)
        for square in falls.squares:
            self.cells[square.side][square.at.x // size * size, square.at.y // size * size] += square.count
        highest = self._rate(max(max(cells.values()) for cells in self.cells.values()))
        self._thresholds = [rate for rate in _THRESHOLDS if self._rate(1) < rate <= highest][1 - SHADES :]
        self.cell_name = "a square" if size == 1 else f"a block of {size:,} by {size:,} m"

    def definitions(self) -> str:
        """The scene is in the page once, however many figures show it."""
        layers = (
            f'<g id="lower">{terrain.lower_layer(self.scene)}</g><g id="upper">{terrain.upper_layer(self.scene)}</g>'
        )
        frame = f'<clipPath id="frame"><rect {self.viewport.frame.grown(2, 2).attributes()}/></clipPath>'
        shared = terrain.definitions(self.scene) + frame + layers
        return f'<svg class="definitions" aria-hidden="true"><defs>{shared}</defs></svg>'

    def draw(self, side: int, name: str) -> str:
        viewport, cells = self.viewport, self.cells[side]
        unseen = sum(count for cell, count in cells.items() if not viewport.view.overlaps(self._box(cell)))
        title = f"{name}: {cells.total():,} falls" if cells.total() > 1 else f"{name}: 1 fall"
        title += f", {unseen:,} of them out of view" * bool(unseen)
        content = (
            f'<rect class="beyond" {viewport.frame.attributes()}/>'
            + viewport.in_metres('<use href="#lower"/>' + "".join(self._shading(side)))
            + viewport.grid()
            + viewport.in_metres('<use href="#upper"/>' + "".join(map(self._start, self._falls.starts)))
            + "".join(self._numbers(side))
        )
        size = f'width="{WIDTH}" height="{viewport.height}" viewBox="0 0 {WIDTH} {viewport.height}"'
        image = f'<g clip-path="url(#frame)">{content}</g>{viewport.axes()}'
        image = f'<svg class="fits" role="img" aria-label="{escape(title)}" {size}>{image}</svg>'
        return f"<figure>{tag('figcaption', title)}{image}</figure>\n"

    def shade_entries(self) -> Iterator[legend.Entry]:
        for low, high in itertools.pairwise([0, *self._thresholds, 0]):
            text = f"{low:g} to {high:g}" if low and high else f"under {high:g}" if high else f"{low:g} or more"
            yield f'<rect class="heat{self._shade(low)}" width="1" height="1"/>', text if low or high else "any"

    def _rate(self, count: int) -> float:
        return 100 * count / self._falls.fights

    def _shade(self, rate: float) -> int:
        """The highest rates are always the darkest."""
        return SHADES - 1 - len(self._thresholds) + bisect.bisect_right(self._thresholds, rate)

    def _box(self, cell: tuple[int, int]) -> Box:
        return self.scene.square(Square(x=cell[0], y=cell[1]), self._size)

    def _shading(self, side: int) -> Iterator[str]:
        """The likeliest cells have tooltips, and the rest share a path for each shade."""
        cells, last = self.cells[side].most_common(), self._size - 1
        for (x, y), count in cells[:MAX_TOOLTIPS]:
            where = f"[{x}, {y}]" + f" to [{x + last}, {y + last}]" * bool(last)
            title = tag("title", f"{where}: {format_rate(count, self._falls)} in 100 fights")
            yield f'<rect class="heat{self._shade(self._rate(count))}" {self._box((x, y)).attributes()}>{title}</rect>'
        for shade, rest in itertools.groupby(cells[MAX_TOOLTIPS:], lambda item: self._shade(self._rate(item[1]))):
            yield f'<path class="heat{shade}" d="{"".join(self._box(cell).outline() for cell, _count in rest)}"/>'

    def _numbers(self, side: int) -> Iterator[str]:
        for cell, count in self.cells[side].items() if self.viewport.scale >= _MIN_NUMBERED_CELL else ():
            if (rate := self._rate(count)) >= 1:
                x, y = map(number, self.viewport.to_pixels(*self._box(cell).centre))
                kind = "share" + " on-dark" * (self._shade(rate) >= FIRST_DARK_SHADE)
                yield f'<text class="{kind}" x="{x}" y="{y}">{rate:.0f}</text>'

    def _start(self, start: StartingSquare) -> str:
        """A ring, or for an object a square."""
        box = self.scene.square(start.at, start.size)
        radius = max(box.width / 2 - 0.07, _MIN_MARK / self.viewport.scale)
        mark = Box(*box.centre, *box.centre).grown(radius, radius)
        shape = f'{mark.attributes()} rx="{number(0 if start.object else radius)}"'
        return f'<rect class="start side{start.side}" {shape}>{tag("title", f"{start.label} starts here")}</rect>'
