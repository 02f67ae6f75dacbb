"""Chances over whole numbers, and sums of them.

Chances are only ever multiplied and added, never taken from one another, so even the smallest keep their precision.
"""

from collections.abc import Iterator, Mapping
from typing import Self

import numpy as np
from numpy.typing import NDArray

from fracas_sim.cancelling import Cancel
from fracas_sim.scenario.problems import InvalidInput, refusal

Chances = NDArray[np.float64]

NEGLIGIBLE = 1e-30  # Tails below this are dropped on the way. They change no digit of a chance above 1e-12.
MOST_STEPS = 4 * 10**9  # Multiplications, about a second's worth.
MOST_VALUES = 500_000  # In one spread.

_STEPS_A_CALL, _STEPS_A_VALUE, _STEPS_A_SLICE = 30_000, 6, 20_000_000


def too_large(limit: str) -> InvalidInput:
    advice = "try smaller dice, fewer attacks or an easier task"
    return refusal(f"this is too large to work out exactly, over the limit of {limit}; {advice}")


class Meter:
    """Counts one question's work before it is done, so that it is bounded, and stops when the caller gives up."""

    def __init__(self, cancel: Cancel) -> None:
        self.cancel, self._steps = cancel, 0

    def charge(self, values: int, steps: int = 0) -> None:
        self.cancel.check()
        self._steps += _STEPS_A_CALL + _STEPS_A_VALUE * values + steps
        if values > MOST_VALUES:
            raise too_large(f"{MOST_VALUES:,} values along the way")
        if self._steps > MOST_STEPS:
            raise too_large(f"{MOST_STEPS:,} steps of arithmetic")

    def spread(self, chances: Mapping[int, float]) -> "Spread":
        least = min(chances, default=0)
        dense = self.zeros(max(chances, default=-1) - least + 1)
        dense[[value - least for value in chances]] = list(chances.values())
        return Spread(least, dense, self)

    def certain(self, value: int) -> "Spread":
        return self.spread({value: 1})

    def zeros(self, values: int) -> Chances:
        self.charge(values)
        return np.zeros(values)


class Spread:
    """The chance of `least`, of the next number, and so on. For a part of what can happen, the sum is under 1."""

    def __init__(self, least: int, chances: Chances, meter: Meter) -> None:
        self.least, self.chances, self.meter = least, chances, meter

    def __len__(self) -> int:
        return len(self.chances)

    def _like(self, least: int, chances: Chances) -> Self:
        self.meter.charge(len(chances))
        return type(self)(least, chances, self.meter)

    @property
    def chance(self) -> float:
        """Of any of its values."""
        return float(self.chances.sum())

    def items(self) -> Iterator[tuple[int, float]]:
        return ((self.least + n, chance) for n, chance in enumerate(self.chances.tolist()) if chance)

    def shifted(self, by: int) -> "Spread":
        return Spread(self.least + by, self.chances, self.meter)

    def negated(self) -> "Spread":
        return Spread(1 - self.least - len(self), self.chances[::-1], self.meter)

    def given(self, chance: float) -> "Spread":
        """As a part of something larger, in which it comes about with this chance."""
        return self._like(self.least, self.chances * chance if chance else self.chances[:0])

    def split(self, at: int) -> tuple["Spread", "Spread"]:
        """The part below a value, and the part from it on."""
        place = max(0, min(at - self.least, len(self)))
        return self._like(self.least, self.chances[:place]), self._like(self.least + place, self.chances[place:])

    def __or__(self, other: "Spread") -> "Spread":
        """Two parts that cannot both happen, together."""
        if not self or not other:
            return self or other
        least = min(self.least, other.least)
        both = self.meter.zeros(max(self.least + len(self), other.least + len(other)) - least)
        for part in self, other:
            both[part.least - least :][: len(part)] += part.chances
        return Spread(least, both, self.meter)

    def floored(self) -> "Spread":
        """With 0 in place of anything less."""
        negative, rest = self.split(0)
        return self.meter.certain(0).given(negative.chance) | rest

    def divided(self, by: int) -> "Spread":
        """Rounding down."""
        values = np.arange(self.least, self.least + len(self)) // by
        return self._like(self.least // by, np.bincount(values - self.least // by, self.chances).astype(np.float64))

    def plus(self, other: "Spread") -> "Spread":
        """The sum of two independent numbers."""
        if not self or not other:
            return self and other
        total = self.meter.zeros(len(self) + len(other) - 1)
        few, many = sorted((self.chances, other.chances), key=lambda part: np.count_nonzero(part) / len(part))
        places = np.flatnonzero(few).tolist()
        if (sparse := len(places) * (_STEPS_A_CALL // 4 + _STEPS_A_VALUE * len(many))) < len(few) * len(many):
            self.meter.charge(0, sparse)
            for place in places:
                self.meter.cancel.check()
                total[place:][: len(many)] += few[place] * many
        else:
            few, many = sorted((few, many), key=len)
            self.meter.charge(0, (len(few) + 30) * len(many))
            size = max(1, _STEPS_A_SLICE // (len(few) + 30))
            for place in range(0, len(many), size):
                self.meter.cancel.check()
                part = np.convolve(many[place : place + size], few)
                total[place:][: len(part)] += part
        return Spread(self.least + other.least, total, self.meter)

    def plus_die(self, faces: int) -> "Spread":
        """Adds up runs of 1, 2, 4 ... faces, which takes far fewer steps than `plus`."""
        total, run, done = self.meter.spread({}), self.given(1 / faces), 0
        for bit in range(faces.bit_length()):
            if bit:
                run |= run.shifted(1 << bit - 1)
            if faces >> bit & 1:
                total, done = total | run.shifted(done + 1), done + (1 << bit)
        return total

    def best_of(self, rolls: int) -> "Spread":
        """The highest of several rolls, or for a negative number the lowest."""
        if rolls < 0:
            return self.negated().best_of(-rolls).negated()
        up_to = self.chances.cumsum()
        under = np.concatenate(([0.0], up_to[:-1]))
        self.meter.charge(len(self), 2 * _STEPS_A_VALUE * rolls * len(self))
        return self._like(self.least, self.chances * sum(up_to**n * under ** (rolls - 1 - n) for n in range(rolls)))

    def trimmed(self, low: float = NEGLIGIBLE, high: float = NEGLIGIBLE) -> "Spread":
        """Without the longest tails whose chances stay below these."""
        self.meter.charge(len(self), 2 * _STEPS_A_VALUE * len(self))
        start = int(np.searchsorted(self.chances.cumsum(), low))
        stop = len(self) - int(np.searchsorted(self.chances[::-1].cumsum(), high))
        return Spread(self.least + start, self.chances[start:stop], self.meter)
