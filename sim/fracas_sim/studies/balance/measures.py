"""Sums over the rows that the kernel keeps for each fight, and their intervals."""

import json
import math
import operator
from typing import NamedTuple

from fracas.v1.estimate_pb2 import Interval
from fracas.v1.findings_pb2 import (
    DIRECTION_HIGHER,
    DIRECTION_LOWER,
    DIRECTION_UNCLEAR,
    Direction,
    Figures,
)
from fracas.v1.study_pb2 import Measure
from fracas_sim.studies import statistics

NAMES = [field.name for field in Figures.DESCRIPTOR.fields]  # In the order of `Measure`, and of the kernel's `Row`.
WIN, DRAW, ROUNDS = (NAMES.index(name) for name in ("win", "draw", "rounds"))
_COUNT = len(NAMES)
_SUMS = 3 * _COUNT + 1  # Of one scenario.


def place_of(measure: Measure.ValueType) -> int:
    return max(0, measure - 1)


def measure_at(place: int) -> Measure.ValueType:
    return Measure.ValueType(place + 1)


def is_chance(place: int) -> bool:
    return place < ROUNDS


class Span(NamedTuple):
    value: float
    low: float
    high: float

    @property
    def direction(self) -> Direction.ValueType:
        return DIRECTION_HIGHER if self.low > 0 else DIRECTION_LOWER if self.high < 0 else DIRECTION_UNCLEAR

    def times(self, factor: float) -> "Span":
        low, high = sorted((self.low * factor + 0.0, self.high * factor + 0.0))  # Adding 0 turns -0 into 0.
        return Span(self.value * factor + 0.0, low, high)

    def write(self, interval: Interval) -> None:
        interval.value, interval.low, interval.high = self


class Arm(NamedTuple):
    """One scenario's fights, and their differences from the first scenario's on the same seeds."""

    fights: int
    totals: tuple[int, ...]
    squares: tuple[int, ...]
    gaps: tuple[int, ...]
    gap_squares: tuple[int, ...]
    out_of_time: int = 0  # Fights that ran out of time, whether drawn or lost by an attacker.

    def mean(self, place: int) -> float:
        return self.totals[place] / self.fights

    def figure(self, place: int, confidence: float) -> Span:
        if is_chance(place):
            return Span(self.mean(place), *statistics.wilson(self.totals[place], self.fights, confidence))
        value, low, high = self._around(self.totals[place], self.squares[place], confidence)
        return Span(value, max(0.0, low), high)

    def verdict_figure(self, place: int, confidence: float) -> Span:
        """As `figure`, with an exact interval for a chance."""
        if is_chance(place):
            return Span(self.mean(place), *statistics.clopper_pearson(self.totals[place], self.fights, confidence))
        return self.figure(place, confidence)

    def difference(self, place: int, confidence: float) -> Span:
        gap, squares = self.gaps[place], self.gap_squares[place]
        if not is_chance(place):
            return self._around(gap, squares, confidence)
        # Bonett and Price's interval for paired chances: one more fight goes each way, so that it is never a point.
        pairs = self.fights + 2
        middle = gap / pairs
        margin = statistics.normal_quantile(confidence) * math.sqrt(((squares + 2) / pairs - middle * middle) / pairs)
        value = gap / self.fights
        return Span(value, max(-1.0, min(value, middle - margin)), min(1.0, max(value, middle + margin)))

    def write_figures(self, figures: Figures, confidence: float) -> None:
        for place, name in enumerate(NAMES):
            self.figure(place, confidence).write(getattr(figures, name))

    def write_differences(self, figures: Figures, confidence: float) -> None:
        for place, name in enumerate(NAMES):
            self.difference(place, confidence).write(getattr(figures, name))

    def _around(self, total: int, squares: int, confidence: float) -> Span:
        mean, margin = total / self.fights, statistics.mean_margin(total, squares, self.fights, confidence)
        return Span(mean, mean - margin, mean + margin)


class Moments(NamedTuple):
    """For each scenario in turn, three sums for each measure, and then how many fights ran out of time.

    The sums are the total, the sum of squares, and the sum of squares of the difference from the first scenario.
    """

    fights: int
    sums: tuple[int, ...]

    def followed_by(self, later: "Moments") -> "Moments":
        return Moments(self.fights + later.fights, tuple(map(operator.add, self.sums, later.sums)))

    def to_bytes(self) -> bytes:
        return json.dumps([self.fights, *self.sums], separators=(",", ":")).encode()

    @classmethod
    def from_bytes(cls, data: bytes) -> "Moments":
        fights, *sums = json.loads(data)
        return cls(fights, tuple(sums))

    def arms(self) -> list[Arm]:
        return [self._arm(self.sums[at : at + _SUMS]) for at in range(0, len(self.sums), _SUMS)]

    def _arm(self, sums: tuple[int, ...]) -> Arm:
        totals, squares, gap_squares = sums[:_COUNT], sums[_COUNT : 2 * _COUNT], sums[2 * _COUNT : -1]
        gaps = tuple(map(operator.sub, totals, self.sums[:_COUNT]))
        return Arm(self.fights, totals, squares, gaps, gap_squares, out_of_time=sums[-1])


def for_all(confidence: float, claims: int) -> float:
    """The confidence that each of so many claims needs, for all of them to hold together (Bonferroni)."""
    return 1 - (1 - confidence) / max(1, claims)
