"""The distribution of the sum of the highest or the lowest of several like dice."""

import math

import numpy as np

from fracas_sim.exact_odds.distribution import Chances, Distribution

_STEPS_PER_CONVOLUTION, _STEPS_PER_VALUE = 20_000, 30


def kept_total(die: Distribution, number: int, keep: int) -> Distribution:
    """The highest `keep` of `number` dice, or for a negative `keep` the lowest.

    The cases are split by the value of the last die kept, and by how many dice exceed it. The total is then that
    value for each die kept, plus a sum of independent excesses.
    """
    if abs(keep) == 1:
        return die.best_of(number * keep)
    if keep < 0:
        return kept_total(die.negated(), number, -keep).negated()
    budget, values = die.budget, np.flatnonzero(die.chances).tolist()
    steps = sum(_steps(len(die) - value, keep) for value in values) + 10 * keep * (number - keep + 1) * len(die)
    budget.charge(keep * len(die), steps)
    weights, total = _weights(die.chances, number, keep), budget.zeros(keep * (len(die) - 1) + 1)
    for value in values:
        excess = np.concatenate(([0.0], die.chances[value + 1 :]))
        excesses = weights[-1:, value]
        for weight in weights[-2::-1, value]:  # Horner's rule, with convolution as the product.
            budget.cancel.check()
            excesses = np.convolve(excesses, excess)
            excesses[0] = weight
        total[keep * value :][: len(excesses)] += excesses
    return Distribution(keep * die.low, total, budget)


def _steps(length: int, keep: int) -> int:
    """The work of `keep` - 1 convolutions in a row with an array of this length."""
    lengths = (keep - 1) * (keep - 2) // 2 * length + keep
    return keep * _STEPS_PER_CONVOLUTION + (lengths + keep * _STEPS_PER_VALUE) * length


def _weights(chances: Chances, number: int, keep: int) -> Chances:
    """By `above` and value: the ways to pick `above` dice, times the chance that the rest make that the last kept."""
    under = np.concatenate(([0.0], chances.cumsum()[:-1]))
    powers = np.arange(number + 1)[:, np.newaxis]
    all_equal, all_under = chances**powers, under**powers
    weights = np.zeros((keep, len(chances)))
    for above in range(keep):
        for below in range(number - keep + 1):
            ways = float(math.comb(number, above) * math.comb(number - above, below))
            weights[above] += ways * all_under[below] * all_equal[number - above - below]
    return weights
