"""Writes chances and means with their confidence intervals."""

import bisect
from collections.abc import Sequence

from fracas.v1.estimate_pb2 import Chance, Mean, Rounds
from fracas_sim import statistics


class IntervalWriter:
    def __init__(self, fights: int, confidence: float) -> None:
        self.fights, self.chances = fights, ChanceCache(fights, confidence)
        self._interval = statistics.mean_intervals(fights, confidence)

    def chance(self, chance: Chance, times: int) -> None:
        chance.CopyFrom(self.chances[times])

    def mean(self, mean: Mean | Rounds, total: int, squares: int) -> None:
        if self.fights > 1:
            mean.low, mean.mean, mean.high = self._interval(total, squares)
        else:
            mean.mean = total


class ChanceCache(dict[int, Chance]):
    """The chance for each count of fights. In a result the counts repeat, and copying a message is quicker."""

    def __init__(self, fights: int, confidence: float) -> None:
        self._fights, self._confidence = fights, confidence

    def __missing__(self, times: int) -> Chance:
        low, high = statistics.wilson(times, self._fights, self._confidence)
        self[times] = chance = Chance(value=times / self._fights, low=low, high=high)
        return chance


def percentile_indices(cumulative: Sequence[int]) -> list[int]:
    """Where running counts of fights first reach a tenth, a half and nine tenths of them all."""
    return [bisect.bisect_left(cumulative, -(-cumulative[-1] * tenths // 10)) for tenths in (1, 5, 9)]
