"""Whether any square of one region sees any square of another, with every door open (M3)."""

import functools

import numpy as np

from fracas_sim.cancellation import Cancel
from fracas_sim.kernel.model.maps.segments import STEP_X, STEP_Y
from fracas_sim.scenario.maps import enclosure
from fracas_sim.scenario.maps.layout import Layout
from fracas_sim.scenario.maps.lines import lines_meet
from fracas_sim.scenario.maps.raster import CHUNK, Ints

MAX_WORK = 6_000_000  # In tests of one line against one wall. It takes about half a second.

_CALL_WORK = 2_000  # What a call on empty arrays costs.
_LINES_AT_ONCE = 4 * CHUNK


class RegionSight:
    """Its questions share one budget of work. Once that is spent it assumes sight, so no valid fight is refused."""

    def __init__(self, layout: Layout, cancel: Cancel) -> None:
        self._layout, self._cancel, self._work = layout, cancel, 0
        self._walls = layout.segments[layout.door_count :]
        self._lengths = np.abs(self._walls[:, 2:] - self._walls[:, :2]).sum(axis=1)
        self._known: dict[frozenset[int], bool] = {}

    def may_see(self, region: int, other: int) -> bool:
        if (pair := frozenset((region, other))) not in self._known:
            self._known[pair] = not self._spend(len(self._layout.regions) // 64) or self._search(region, other)
        return self._known[pair]

    def _spend(self, work: int) -> bool:
        """Returns whether the budget allows it."""
        self._cancel.check()
        self._work += work + _CALL_WORK
        return self._work <= MAX_WORK

    @functools.cached_property
    def _graph(self) -> enclosure.WallGraph | None:
        return enclosure.build_wall_graph(self._layout, self._cancel)

    def _are_sealed_apart(self, region: int, other: int) -> bool:
        if self._graph is None or not self._spend(4 * len(self._graph.firsts)):
            return False
        return enclosure.are_sealed_apart(self._graph, self._layout.centres[region], self._layout.centres[other])

    def _search(self, region: int, other: int) -> bool:
        layout = self._layout
        if self._are_sealed_apart(region, other):
            return False
        here, there = np.flatnonzero(layout.regions == region), np.flatnonzero(layout.regions == other)
        if self._may_be_clear(*self._neighbours_in(other, here)):  # As across a window.
            return True
        for first in range(0, len(here) * len(there), _LINES_AT_ONCE):
            starts, ends = np.divmod(np.arange(first, min(first + _LINES_AT_ONCE, len(here) * len(there))), len(there))
            if self._may_be_clear(here[starts], there[ends]):
                return True
        return False

    def _neighbours_in(self, region: int, squares: Ints) -> tuple[Ints, Ints]:
        """Each pair of one of the squares and a square of the region that is next to it."""
        layout = self._layout
        ys, xs = np.divmod(squares[:, None], layout.width)
        beside = (ys + STEP_Y).clip(0, layout.height - 1) * layout.width + (xs + STEP_X).clip(0, layout.width - 1)
        is_in_region = layout.regions[beside] == region
        return squares[np.nonzero(is_in_region)[0]], beside[is_in_region]

    def _may_be_clear(self, from_squares: Ints, to_squares: Ints) -> bool:
        """Find the longest wall that bars one of the lines, drop every line that it bars, and repeat."""
        starts, ends, walls = self._layout.centres[from_squares], self._layout.centres[to_squares], self._walls
        while len(starts):
            if not self._spend(len(walls) + len(starts) + _CALL_WORK):
                return True
            start, end = (np.broadcast_to(points[len(points) // 2], (len(walls), 2)) for points in (starts, ends))
            if not len(barring := np.flatnonzero(lines_meet(start, end, walls))):
                return True
            wall = walls[barring[np.argmax(self._lengths[barring])]]
            is_left = ~lines_meet(starts, ends, np.broadcast_to(wall, (len(starts), 4)))
            starts, ends = starts[is_left], ends[is_left]
        return False
