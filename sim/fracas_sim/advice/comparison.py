"""Plays a few options on the same fresh fights, and gives their chances and gaps with intervals."""

import math
import time
from typing import Final

import numpy as np

from fracas.v1.estimate_pb2 import Chance, Interval
from fracas_sim.advice.options import Option
from fracas_sim.advice.rollouts import MAX_RESULTS, Rollouts
from fracas_sim.statistics import fights_for, normal_quantile, paired_difference, wilson

PILOT_SHARE: Final = 8  # The pilot is the first of this many parts of the fights that a chance of a half needs.
MARGIN: Final = 1.1  # On the fights that the pilot calls for, so that more are seldom needed.


class Comparison:
    def __init__(self, rollouts: Rollouts, options: list[Option], confidence: float) -> None:
        """`confidence` is that of each interval alone."""
        self.options, self.fights, self._rollouts, self._confidence = options, 0, rollouts, confidence
        self._both_won, self._leads = np.zeros((len(options), len(options)), np.int64), np.zeros(len(options))

    def play_to(self, fights: int) -> None:
        while self.fights < fights:
            stop = min(fights, self.fights + MAX_RESULTS // len(self.options))
            won, leads = self._rollouts.play(self.options, range(self.fights, stop))
            self._both_won += [np.count_nonzero(won & row, 1) for row in won]
            self._leads, self.fights = self._leads + leads.sum(1), stop

    def play_to_precision(self, precision: float, *, of_wins: bool = True) -> None:
        """Stopping as soon as the intervals look narrow would bias them, so the count comes from a pilot."""
        self.play_to(max(1, fights_for(precision, self._confidence) // PILOT_SHARE))
        scale = normal_quantile(self._confidence) / precision
        self.play_to(math.ceil(max(MARGIN * (self._widest(of_wins) / precision) ** 2 * self.fights, scale)))
        while (widest := self._widest(of_wins)) > precision:
            self.play_to(math.ceil(MARGIN * (widest / precision) ** 2 * self.fights))

    def play_until(self, deadline: float, max_fights: int) -> None:
        """At least one fight. Each run is sized by the one before, to take half of the time that is left."""
        step = 1
        while step > 0 and self.fights < max_fights:
            began = time.monotonic()
            self.play_to(min(max_fights, self.fights + step))
            now = time.monotonic()
            step = min(8 * step, int(0.5 * step * (deadline - now) / max(1e-6, now - began)))

    def ranking(self) -> list[int]:
        """By wins, and then by the strength that is left."""
        return sorted(range(len(self.options)), key=lambda n: (-self._both_won[n, n], -self._leads[n]))

    def win(self, number: int) -> Chance:
        low, high = wilson(wins := int(self._both_won[number, number]), self.fights, self._confidence)
        return Chance(value=wins / self.fights, low=low, high=high)

    def gap(self, first: int, second: int) -> Interval:
        """The chance to win after the first, less that after the second."""
        if first == second:
            return Interval()
        both = self._both_won
        only_first, only_second = (int(both[n, n] - both[first, second]) for n in (first, second))
        lead, disagreements = only_first - only_second, only_first + only_second
        value, low, high = paired_difference(lead, disagreements, self.fights, self._confidence)
        return Interval(value=value, low=low, high=high)

    def _widest(self, of_wins: bool) -> float:
        best, numbers = self.ranking()[0], range(len(self.options))
        spans: list[Chance | Interval] = [self.gap(best, number) for number in numbers]
        spans += map(self.win, numbers if of_wins else ())
        return max(max(span.high - span.value, span.value - span.low) for span in spans)
