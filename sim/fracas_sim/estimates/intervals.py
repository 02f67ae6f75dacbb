"""Writes chances and means with their confidence intervals."""

import bisect
from collections.abc import Sequence

from fracas.v1.estimate_pb2 import Chance, Mean, Rounds
from fracas_sim import statistics


class IntervalWriter:
    def __init__(self, fights: int, confidence: float) -> None:
        self.fights, self._confidence = fights, confidence
        self._interval = statistics.mean_intervals(fights, confidence)

    def chance(self, chance: Chance, times: int) -> None:
        chance.value = times / self.fights
        chance.low, chance.high = statistics.wilson(times, self.fights, self._confidence)

    def mean(self, mean: Mean | Rounds, total: int, squares: int) -> None:
        if self.fights > 1:
            mean.low, mean.mean, mean.high = self._interval(total, squares)
        else:
            mean.mean = total


class ChanceCache(dict[int, Chance]):
    """The chance for each count of fights. Along a curve the counts repeat, and copying a message is quicker."""

    def __init__(self, write: IntervalWriter) -> None:
        self._write = write

    def __missing__(self, times: int) -> Chance:
        self[times] = chance = Chance()
        self._write.chance(chance, times)
        return chance


def percentile_indices(cumulative: Sequence[int]) -> list[int]:
    """Where running counts of fights first reach a tenth, a half and nine tenths of them all."""
    return [bisect.bisect_left(cumulative, -(-cumulative[-1] * tenths // 10)) for tenths in (1, 5, 9)]
