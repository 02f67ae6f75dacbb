"""Sums of each measure over many fights, and their intervals. An `int` called `measure` is the kernel's `Measure`."""

import json
import operator
from typing import NamedTuple

from fracas.v1.estimate_pb2 import Interval
from fracas.v1.findings_pb2 import DIRECTION_HIGHER, DIRECTION_LOWER, DIRECTION_UNCLEAR, Direction, Figures
from fracas.v1.study_pb2 import Measure
from fracas_sim import statistics
from fracas_sim.kernel.model import tally

NAMES = [measure.name.lower() for measure in tally.Measure]  # The fields of `Figures`.
WIN, DRAW, WIPE = tally.Measure.WIN, tally.Measure.DRAW, tally.Measure.WIPE
LOSE_ANYONE, ANYONE_DIES = tally.Measure.LOSE_ANYONE, tally.Measure.ANYONE_DIES
_CHANCES = frozenset({WIN, DRAW, WIPE, LOSE_ANYONE, ANYONE_DIES})
_COUNT = len(NAMES)
_STRIDE = 3 * _COUNT + 1  # The number of sums for each scenario in `Moments`.


def index_of(measure: Measure.ValueType) -> int:
    return max(0, measure - 1)


def measure_at(index: int) -> Measure.ValueType:
    return Measure.ValueType(index + 1)


def is_chance(measure: int) -> bool:
    return measure in _CHANCES


def benefit_sign(measure: int) -> int:
    """1 if more of the measure is better for the party, and -1 if less is."""
    return 1 if measure == WIN else -1


class ConfidenceInterval(NamedTuple):
    value: float
    low: float
    high: float

    @property
    def direction(self) -> Direction.ValueType:
        return DIRECTION_HIGHER if self.low > 0 else DIRECTION_LOWER if self.high < 0 else DIRECTION_UNCLEAR

    def scaled(self, factor: float) -> "ConfidenceInterval":
        low, high = sorted((self.low * factor + 0.0, self.high * factor + 0.0))  # Adding 0 turns -0 into 0.
        return ConfidenceInterval(self.value * factor + 0.0, low, high)

    @classmethod
    def from_message(cls, interval: Interval) -> "ConfidenceInterval":
        return cls(interval.value, interval.low, interval.high)

    def write(self, interval: Interval) -> None:
        interval.value, interval.low, interval.high = self


class Arm(NamedTuple):
    """One arm of an experiment: a scenario's sums, and its differences from the first scenario on the same seeds."""

    fights: int
    totals: tuple[int, ...]
    squares: tuple[int, ...]
    diffs: tuple[int, ...]
    diff_squares: tuple[int, ...]
    out_of_time: int = 0  # Fights that ran out of time, whether drawn or lost by an attacker.

    def mean(self, measure: int) -> float:
        return self.totals[measure] / self.fights

    def interval(self, measure: int, confidence: float, *, exact: bool = False) -> ConfidenceInterval:
        """For a chance, Wilson's interval, or Clopper and Pearson's if `exact`. For a mean, Student's."""
        if is_chance(measure):
            method = statistics.clopper_pearson if exact else statistics.wilson
            return ConfidenceInterval(self.mean(measure), *method(self.totals[measure], self.fights, confidence))
        value, low, high = self._mean_interval(self.totals[measure], self.squares[measure], confidence)
        return ConfidenceInterval(value, max(0.0, low), high)

    def difference(self, measure: int, confidence: float) -> ConfidenceInterval:
        diff, squares = self.diffs[measure], self.diff_squares[measure]
        if not is_chance(measure):
            return self._mean_interval(diff, squares, confidence)
        return ConfidenceInterval(*statistics.paired_difference(diff, squares, self.fights, confidence))

    def write_figures(self, figures: Figures, confidence: float) -> None:
        for measure, name in enumerate(NAMES):
            self.interval(measure, confidence).write(getattr(figures, name))

    def write_differences(self, figures: Figures, confidence: float) -> None:
        for measure, name in enumerate(NAMES):
            self.difference(measure, confidence).write(getattr(figures, name))

    def _mean_interval(self, total: int, squares: int, confidence: float) -> ConfidenceInterval:
        mean, margin = total / self.fights, statistics.mean_margin(total, squares, self.fights, confidence)
        return ConfidenceInterval(mean, mean - margin, mean + margin)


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
        return [self._arm(self.sums[at : at + _STRIDE]) for at in range(0, len(self.sums), _STRIDE)]

    def _arm(self, sums: tuple[int, ...]) -> Arm:
        totals, squares, diff_squares = sums[:_COUNT], sums[_COUNT : 2 * _COUNT], sums[2 * _COUNT : -1]
        diffs = tuple(map(operator.sub, totals, self.sums[:_COUNT]))
        return Arm(self.fights, totals, squares, diffs, diff_squares, out_of_time=sums[-1])
