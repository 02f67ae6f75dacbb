"""Probability distributions over integers, and a budget that bounds the arithmetic on them.

Chances are only ever multiplied and added, never subtracted, so even the smallest keep their precision.
"""

import functools
from collections.abc import Iterable, Iterator, Mapping

import numpy as np
from numpy.typing import NDArray

from fracas_sim.cancellation import Cancel
from fracas_sim.errors import InvalidInput, invalid_input

Chances = NDArray[np.float64]

NEGLIGIBLE = 1e-30  # Smaller tails are dropped from intermediate results. No digit of a chance above 1e-12 changes.
MAX_STEPS = 4 * 10**9  # Multiplications, about a second's worth.
MAX_VALUES = 500_000  # In one distribution.

_STEPS_PER_CALL, _STEPS_PER_VALUE, _STEPS_PER_SLICE = 30_000, 6, 20_000_000


def too_large_error(limit: str) -> InvalidInput:
    advice = "try smaller dice, fewer attacks or an easier task"
    return invalid_input(f"this is too large to calculate exactly, over the limit of {limit}; {advice}")


class WorkBudget:
    """Limits one question's work, which is charged in advance, and checks for cancellation. Creates distributions."""

    def __init__(self, cancel: Cancel, *, max_values: int = MAX_VALUES, max_steps: int = MAX_STEPS) -> None:
        self.cancel, self._max_values, self._max_steps, self._steps = cancel, max_values, max_steps, 0

    def charge(self, values: int, steps: int = 0) -> None:
        self.cancel.check()
        self._steps += _STEPS_PER_CALL + _STEPS_PER_VALUE * values + steps
        if values > self._max_values:
            raise too_large_error(f"{self._max_values:,} values in an intermediate result")
        if self._steps > self._max_steps:
            raise too_large_error(f"{self._max_steps:,} steps of arithmetic")

    def distribution(self, chances: Mapping[int, float]) -> "Distribution":
        low = min(chances, default=0)
        dense = self.zeros(max(chances, default=-1) - low + 1)
        dense[[value - low for value in chances]] = list(chances.values())
        return Distribution(low, dense, self)

    def constant(self, value: int) -> "Distribution":
        return self.distribution({value: 1})

    def zeros(self, values: int) -> Chances:
        self.charge(values)
        return np.zeros(values)


class Distribution:
    """`chances[n]` is the chance of the value `low + n`. In a partial distribution they add up to less than 1."""

    def __init__(self, low: int, chances: Chances, budget: WorkBudget) -> None:
        self.low, self.chances, self.budget = low, chances, budget

    def __len__(self) -> int:
        return len(self.chances)

    def _derive(self, low: int, chances: Chances) -> "Distribution":
        self.budget.charge(len(chances))
        return Distribution(low, chances, self.budget)

    @property
    def chance(self) -> float:
        """The total probability."""
        return float(self.chances.sum())

    def items(self) -> Iterator[tuple[int, float]]:
        return ((self.low + n, chance) for n, chance in enumerate(self.chances.tolist()) if chance)

    def charged_to(self, budget: WorkBudget) -> "Distribution":
        """The same values, for use in another calculation."""
        return Distribution(self.low, self.chances, budget)

    def shifted(self, by: int) -> "Distribution":
        return Distribution(self.low + by, self.chances, self.budget)

    def negated(self) -> "Distribution":
        return Distribution(1 - self.low - len(self), self.chances[::-1], self.budget)

    def scaled(self, chance: float) -> "Distribution":
        return self._derive(self.low, self.chances * chance if chance else self.chances[:0])

    def split(self, at: int) -> tuple["Distribution", "Distribution"]:
        """The part below `at`, and the part at or above it."""
        index = max(0, min(at - self.low, len(self)))
        return self._derive(self.low, self.chances[:index]), self._derive(self.low + index, self.chances[index:])

    def __or__(self, other: "Distribution") -> "Distribution":
        """The union of two mutually exclusive parts."""
        if not self or not other:
            return self or other
        low = min(self.low, other.low)
        both = self.budget.zeros(max(self.low + len(self), other.low + len(other)) - low)
        for part in self, other:
            both[part.low - low :][: len(part)] += part.chances
        return Distribution(low, both, self.budget)

    def union(self, parts: Iterable["Distribution"]) -> "Distribution":
        return functools.reduce(Distribution.__or__, parts, self)

    def floored(self) -> "Distribution":
        """With negative values replaced by 0."""
        negative, rest = self.split(0)
        return self.budget.constant(0).scaled(negative.chance) | rest

    def times(self, factor: int) -> "Distribution":
        """With each value multiplied by a number other than 0."""
        if factor < 0:
            return self.times(-factor).negated()
        if factor == 1 or not self:
            return self
        spaced = self.budget.zeros((len(self) - 1) * factor + 1)
        spaced[::factor] = self.chances
        return Distribution(self.low * factor, spaced, self.budget)

    def divided(self, by: int) -> "Distribution":
        """With each value divided, rounding down."""
        values = np.arange(self.low, self.low + len(self)) // by
        return self._derive(self.low // by, np.bincount(values - self.low // by, self.chances).astype(np.float64))

    def plus(self, other: "Distribution") -> "Distribution":
        """The sum of two independent variables: a convolution."""
        if not self or not other:
            return self and other
        total = self.budget.zeros(len(self) + len(other) - 1)
        few, many = sorted((self.chances, other.chances), key=lambda part: np.count_nonzero(part) / len(part))
        indices = np.flatnonzero(few).tolist()
        if (sparse := len(indices) * (_STEPS_PER_CALL // 4 + _STEPS_PER_VALUE * len(many))) < len(few) * len(many):
            self.budget.charge(0, sparse)
            for index in indices:
                self.budget.cancel.check()
                total[index:][: len(many)] += few[index] * many
        else:
            few, many = sorted((few, many), key=len)
            self.budget.charge(0, (len(few) + 30) * len(many))
            size = max(1, _STEPS_PER_SLICE // (len(few) + 30))
            for index in range(0, len(many), size):
                self.budget.cancel.check()
                part = np.convolve(many[index : index + size], few)
                total[index:][: len(part)] += part
        return Distribution(self.low + other.low, total, self.budget)

    def plus_die(self, faces: int) -> "Distribution":
        """Adds a die in blocks of 1, 2, 4 ... faces, which takes far fewer steps than `plus`."""
        total, block, done = self.budget.distribution({}), self.scaled(1 / faces), 0
        for bit in range(faces.bit_length()):
            if bit:
                block |= block.shifted(1 << bit - 1)
            if faces >> bit & 1:
                total, done = total | block.shifted(done + 1), done + (1 << bit)
        return total

    def best_of(self, rolls: int) -> "Distribution":
        """The highest of several rolls, or for a negative number the lowest."""
        if rolls < 0:
            return self.negated().best_of(-rolls).negated()
        up_to = self.chances.cumsum()
        under = np.concatenate(([0.0], up_to[:-1]))
        self.budget.charge(len(self), 2 * _STEPS_PER_VALUE * rolls * len(self))
        return self._derive(self.low, self.chances * sum(up_to**n * under ** (rolls - 1 - n) for n in range(rolls)))

    def trimmed(self, low_tail: float = NEGLIGIBLE, high_tail: float = NEGLIGIBLE) -> "Distribution":
        """Without the longest low and high tails whose total chances are below these."""
        self.budget.charge(len(self), 2 * _STEPS_PER_VALUE * len(self))
        start = int(np.searchsorted(self.chances.cumsum(), low_tail))
        stop = len(self) - int(np.searchsorted(self.chances[::-1].cumsum(), high_tail))
        return Distribution(self.low + start, self.chances[start:stop], self.budget)
