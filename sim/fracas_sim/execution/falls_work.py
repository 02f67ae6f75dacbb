"""The `Work` that plays fights one at a time, and counts the squares on which combatants end them down."""

import json
import time
from collections import Counter
from collections.abc import Generator
from dataclasses import dataclass, field
from typing import NamedTuple

from fracas_sim.cancellation import Cancel
from fracas_sim.execution.fights_work import PreparedFight
from fracas_sim.kernel.compiler import loader
from fracas_sim.kernel.model.state import Fight

_PAUSE_SECONDS = 0.005  # About one time slice.

Bounds = tuple[int, int, int, int]  # The least x and y, and the greatest.


class FallCounts(NamedTuple):
    """The result of consecutive fights."""

    fights: int
    counts: Counter[tuple[int, int, int]]  # By side, x and y.
    bounds: Bounds  # It holds the field of every fight.
    starts: list[tuple[int, int]]  # Each combatant's square at the start of the first fight.

    def followed_by(self, later: "FallCounts") -> "FallCounts":
        bounds = _union(self.bounds, later.bounds)
        return FallCounts(self.fights + later.fights, self.counts + later.counts, bounds, self.starts)

    def to_bytes(self) -> bytes:
        counts = [[*key, count] for key, count in self.counts.items()]
        return json.dumps([self.fights, counts, self.bounds, self.starts], separators=(",", ":")).encode()

    @classmethod
    def from_bytes(cls, data: bytes) -> "FallCounts":
        fights, rows, bounds, starts = json.loads(data)
        counts = Counter({(side, x, y): count for side, x, y, count in rows})
        return cls(fights, counts, tuple(bounds), [(x, y) for x, y in starts])


def _union(one: Bounds, other: Bounds) -> Bounds:
    return min(one[0], other[0]), min(one[1], other[1]), max(one[2], other[2]), max(one[3], other[3])


@dataclass(frozen=True)
class FallsWork:
    scenario: bytes
    seed: int
    template: Fight | None = field(default=None, compare=False, repr=False)  # As in `FightsWork`.
    weight = 1

    def open(self, cancel: Cancel) -> "_PreparedFallsWork":
        return _PreparedFallsWork(PreparedFight(self.scenario, self.seed, cancel, self.template))

    def from_bytes(self, data: bytes) -> FallCounts:
        return FallCounts.from_bytes(data)

    def __reduce__(self) -> tuple[object, ...]:
        return FallsWork, (self.scenario, self.seed)


class _PreparedFallsWork:
    """The downed never move, so where they are after a fight is where they fell."""

    def __init__(self, prepared: PreparedFight) -> None:
        self._prepared, fight = prepared, prepared.fight
        standing = (who for who, fresh in enumerate(fight.fresh) if fresh.health and not fresh.is_object)
        self._counted = [(who, fight.fresh[who].side, fight.combatants[who]) for who in standing]

    def play(self, start: int, stop: int) -> Generator[None, None, FallCounts]:
        fight, counts = self._prepared.fight, Counter[tuple[int, int, int]]()
        now, xs, ys, count = fight.now, fight.positions.x, fight.positions.y, fight.setup.count
        now.number, now.last_number, now.budget = start, start + 1, 0
        loader.play(fight)  # With no budget, it only sets the fight up.
        starts, bounds = list(zip(xs[:count], ys[:count], strict=True)), self._bounds()
        pause_at = time.monotonic() + _PAUSE_SECONDS
        for number in range(start, stop):
            for _reached in self._prepared.slices(number, number + 1):
                if time.monotonic() >= pause_at:
                    yield
                    pause_at = time.monotonic() + _PAUSE_SECONDS
            # Those who left, or never came, have their health back by now.
            counts.update((side, xs[who], ys[who]) for who, side, combatant in self._counted if not combatant.health)
            bounds = _union(bounds, self._bounds())
        return FallCounts(stop - start, counts, bounds, starts)

    def _bounds(self) -> Bounds:
        bounds = self._prepared.fight.now.bounds
        return bounds.west, bounds.south, bounds.east, bounds.north
