"""What never changes about a map: what lies between any two squares, and which squares a body takes."""

import functools
from typing import NamedTuple

from fracas.v1.scenario_pb2 import Map
from referee.maps.segments import METRE, is_near, meets, read_segment
from referee.squares import block, neighbours, within


class Between(NamedTuple):
    """What the line between two centres meets. Doors count whether they are open or not."""

    wall: bool
    window: bool
    doors: frozenset


def _outline(area):
    west, east = METRE * area.min.x, METRE * (area.max.x + 1)
    top, bottom = METRE * area.min.y, METRE * (area.max.y + 1)
    corners = [(west, top), (east, top), (east, bottom), (west, bottom)]
    return [(corners[n - 1], corners[n]) for n in range(4)]


class FloorPlan:
    def __init__(self, spec, edges):
        self.edges = edges
        self.walls = [*map(read_segment, spec.walls), *(side for area in spec.solid for side in _outline(area))]
        self.windows = [*map(read_segment, spec.windows)]
        self.doors = [read_segment(door.line) for door in spec.doors]
        for name in "centre", "between", "steps", "door_squares", "footprint", "squeezes":
            setattr(self, name, functools.cache(getattr(self, name)))

    def centre(self, at):
        """M1."""
        x, y = (METRE * value + METRE // 2 for value in at)
        is_moved = any(is_near((x, y), segment) for segment in (*self.walls, *self.windows, *self.doors))
        return (x + 5 * METRE // 100, y + 2 * METRE // 100) if is_moved else (x, y)

    def between(self, one, other):
        if one == other:
            return Between(False, False, frozenset())
        if other < one:
            return self.between(other, one)
        line = self.centre(one), self.centre(other)
        wall, window = (any(meets(line, segment) for segment in kind) for kind in (self.walls, self.windows))
        return Between(wall, window, frozenset(n for n, door in enumerate(self.doors) if meets(line, door)))

    def steps(self, at):
        """M2: each square that is a step away when every door is open, with the doors on the way."""
        around = {to: self.between(at, to) for to in neighbours(at) if within(to, *self.edges)}
        return {to: met.doors for to, met in around.items() if not met.wall and not met.window}

    def doors_at(self, at):
        """M4: those that can be opened or closed from this square."""
        return frozenset().union(*self.steps(at).values())

    def door_squares(self, door):
        (x1, x2), (y1, y2) = (sorted(end[axis] // METRE for end in self.doors[door]) for axis in (0, 1))
        near = [(x, y) for x in range(x1 - 2, x2 + 3) for y in range(y1 - 2, y2 + 3) if within((x, y), *self.edges)]
        return [at for at in near if door in self.doors_at(at)]

    def footprint(self, at, size):
        taken = {at}
        for x, y in block(at, size):
            if any(before in taken and self._is_clear(before, (x, y)) for before in ((x - 1, y), (x, y - 1))):
                taken.add((x, y))
        return frozenset(taken)

    def _is_clear(self, at, to):
        return to in self.steps(at) and not self.steps(at)[to]

    def squeezes(self, at, size):
        """A square that is off the map is no step from any other."""
        inside = set(block(at, size))
        return any(to in inside and to not in self.steps(one) for one in inside for to in neighbours(one))


@functools.lru_cache(maxsize=4)
def _floor_plan(serialized, edges):
    return FloorPlan(Map.FromString(serialized), edges)


def floor_plan(spec, edges):
    """The fights of one scenario share it."""
    return _floor_plan(spec.SerializeToString(), edges)
