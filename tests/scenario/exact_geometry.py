"""M1 to M5 in exact arithmetic, square by square, and seeded random maps to try them on."""

import itertools
import random
from fractions import Fraction

from fracas.v1.scenario_pb2 import Map, Segment

STEPS = [(0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1)]
UNITS = 10_000  # In a metre. Every coordinate is a whole number of them.
TOLERANCE = 10


def random_map(seed, width=9, height=7, walls=7, windows=2, doors=3):
    """Segments on grid lines, through centres, just inside and outside 1 mm of those, anywhere, and off the map."""
    rng = random.Random(seed)

    def coordinate(extent):
        on_grid = rng.randint(-2, 2 * extent + 2) * UNITS // 2
        return rng.choice([on_grid] * 3 + [on_grid + rng.choice([-12, -7, 7, 12]), rng.randint(0, extent * UNITS)])

    def segment():
        x1, y1, x2, y2 = (coordinate(extent) / UNITS for extent in (width, height) * 2)
        x2, y2 = rng.choice([(x2, y2), (x2, y1), (x1, y2), (x2, y1), (x1, y2), (x1 + 1, y1 + 1), (x1, y1)])
        return Segment(x1=x1, y1=y1, x2=x2, y2=y2)

    lists = {"walls": [segment() for _ in range(walls)], "windows": [segment() for _ in range(windows)]}
    return Map(width=width, height=height, doors=[{"line": segment()} for _ in range(doors)], **lists)


def ends(segment):
    x1, y1, x2, y2 = (round(value * UNITS) for value in (segment.x1, segment.y1, segment.x2, segment.y2))
    return (x1, y1), (x2, y2)


def _turn(a, b, c):
    return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])


def _gap_squared(point, a, b):
    length = (b[0] - a[0]) ** 2 + (b[1] - a[1]) ** 2
    along = (point[0] - a[0]) * (b[0] - a[0]) + (point[1] - a[1]) * (b[1] - a[1])
    if 0 < along < length:
        return Fraction(_turn(a, b, point) ** 2, length)
    return min((point[0] - x) ** 2 + (point[1] - y) ** 2 for x, y in (a, b))


def meets(a, b, c, d, tolerance=TOLERANCE):
    if _turn(a, b, c) * _turn(a, b, d) < 0 and _turn(c, d, a) * _turn(c, d, b) < 0:
        return True
    return any(_gap_squared(*points) <= tolerance**2 for points in ((a, c, d), (b, c, d), (c, a, b), (d, a, b)))


class ExactMap:
    def __init__(self, given):
        self.walls, self.windows = list(map(ends, given.walls)), list(map(ends, given.windows))
        self.doors = [ends(door.line) for door in given.doors]
        self.centres = {}
        for y, x in itertools.product(range(given.height), range(given.width)):
            centre = x * UNITS + UNITS // 2, y * UNITS + UNITS // 2
            is_met = any(meets(centre, centre, *line) for line in self.walls + self.windows + self.doors)
            self.centres[x, y] = (centre[0] + 500, centre[1] + 200) if is_met else centre
        pairs = [((x, y), (x + dx, y + dy)) for x, y in self.centres for dx, dy in STEPS]
        self.steps = {(a, b) for a, b in pairs if b in self.centres and not self.met(a, b, self.walls + self.windows)}
        self.door_steps = {(a, b): doors for a, b in self.steps if (doors := self.met(a, b, self.doors))}

    def met(self, start, end, segments):
        return [n for n, line in enumerate(segments) if meets(self.centres[start], self.centres[end], *line)]

    def sees(self, start, end):
        return not any(meets(self.centres[start], self.centres[end], *line) for line in self.walls)

    def region(self, square):
        found = [square]
        for x, y in found:
            beside = [(x + dx, y + dy) for dx, dy in STEPS]
            found += [to for to in beside if ((x, y), to) in self.steps and to not in found]
        return found

    def taken(self, at, size):
        found = [at]
        for x, y in found:
            for to in (x + 1, y), (x, y + 1):
                is_open = ((x, y), to) in self.steps and ((x, y), to) not in self.door_steps
                if is_open and to[0] < at[0] + size and to[1] < at[1] + size and to not in found:
                    found.append(to)
        return set(found)

    def squeezes(self, at, size):
        block = {(at[0] + dx, at[1] + dy) for dx in range(size) for dy in range(size)}
        pairs = [((x, y), (x + dx, y + dy)) for x, y in block for dx, dy in STEPS if (x + dx, y + dy) in block]
        return not self.steps.issuperset(pairs)
