"""Where combatants can be placed: an open field or a map."""

import functools
from collections.abc import Iterable, Iterator

import numpy as np

from fracas.v1.scenario_pb2 import Door, Map
from fracas_sim.cancellation import Cancel
from fracas_sim.kernel.model.maps.segments import DIRECTIONS, STEP_X, STEP_Y
from fracas_sim.scenario.maps.footprints import ROW_BITS, footprints_of, steps_without
from fracas_sim.scenario.maps.layout import Layout, Position


class Space:
    """A rectangle of open ground, corners included."""

    noun = "field"

    def __init__(self, low: Position, high: Position) -> None:
        self.low, self.high = low, high

    def contains(self, x: int, y: int) -> bool:
        return self.low[0] <= x <= self.high[0] and self.low[1] <= y <= self.high[1]

    def why_unusable(self, x: int, y: int) -> str | None:
        """Words that follow "is", if nothing can be on that square."""
        if self.contains(x, y):
            return None
        return f"off the {self.noun}, whose squares run from {list(self.low)} to {list(self.high)}"

    def body(self, x: int, y: int, size: int) -> list[Position]:
        """The squares that a body takes with its `at` there."""
        return [(x + dx, y + dy) for dy in range(size) for dx in range(size) if self.contains(x + dx, y + dy)]

    def neighbours(self, x: int, y: int) -> Iterable[Position]:
        """The squares one step away as the fight starts."""
        return [(x + dx, y + dy) for dx, dy in zip(STEP_X, STEP_Y, strict=True) if self.contains(x + dx, y + dy)]

    def nearest_first(self, x: int, y: int, cancel: Cancel) -> Iterator[Position]:
        """The squares that can be walked to, by steps, then by distance in a straight line, then by y and x."""
        seen, ring = {(x, y)}, {(x, y)}
        while ring:
            cancel.check()
            yield from sorted(ring, key=lambda to: ((to[0] - x) ** 2 + (to[1] - y) ** 2, to[1], to[0]))
            ring = {neighbour for square in ring for neighbour in self.neighbours(*square)} - seen
            seen |= ring


class MapSpace(Space):
    noun = "map"

    def __init__(self, resolved: Map, layout: Layout) -> None:
        super().__init__((0, 0), (layout.width - 1, layout.height - 1))
        self.map, self.layout = resolved, layout

    def why_unusable(self, x: int, y: int) -> str | None:
        if self.contains(x, y) and self.layout.walled[y * self.layout.width + x]:
            return "inside a wall"
        return super().why_unusable(x, y)

    def body(self, x: int, y: int, size: int) -> list[Position]:
        if size == 1:
            return [(x, y)]
        taken = int(footprints_of(self.layout, size).taken[y * self.layout.width + x])
        return [(x + dx, y + dy) for dy in range(size) for dx in range(size) if taken >> (ROW_BITS * dy + dx) & 1]

    def neighbours(self, x: int, y: int) -> Iterable[Position]:
        steps = self._steps[y * self.layout.width + x]
        return [(x + STEP_X[d], y + STEP_Y[d]) for d in range(DIRECTIONS) if steps >> d & 1]

    @functools.cached_property
    def _steps(self) -> bytes:
        is_closed = np.array([door.state != Door.STATE_OPEN for door in self.map.doors], np.bool_)
        door_steps = self.layout.door_steps
        return steps_without(self.layout, door_steps[is_closed[door_steps[:, 2]]]).tobytes()
