"""The distribution of the total of a dice expression."""

import math

import numpy as np

from fracas_sim.exact_odds.distribution import MAX_VALUES, NEGLIGIBLE, Distribution, WorkBudget
from fracas_sim.formats.dice_notation import Dice, Expression


def dice_total(expression: Expression, budget: WorkBudget) -> Distribution:
    total = budget.constant(expression.bonus)
    for dice in expression.dice:
        total = _add_dice(dice, total.negated()).negated() if dice.subtracted else _add_dice(dice, total)
    return total


def _add_dice(dice: Dice, total: Distribution) -> Distribution:
    """An exploding die is modelled as zero or more rolls of its top face, and then one of its other faces."""
    for _ in range(dice.number):
        total = total.plus_die(dice.faces - dice.explodes)
    if not dice.explodes:
        return total
    tops = negative_binomial(dice.number, 1 - 1 / dice.faces, total.budget)
    extra = total.budget.distribution({count * dice.faces: chance for count, chance in tops.items()})
    return total.plus(extra).trimmed()


def negative_binomial(successes: int, chance: float, budget: WorkBudget) -> Distribution:
    """The failures before `successes`. Built outward from the mode by ratios of terms, to avoid overflow."""
    if chance >= 1:
        return budget.constant(0)
    fail = 1 - chance
    mode = int((successes - 1) * fail / chance)
    width = 12 * math.sqrt(successes * fail) / chance + 1 + math.log(NEGLIGIBLE) / math.log1p(-chance)
    low, high = max(0, mode - int(min(width, MAX_VALUES))), mode + int(min(width, MAX_VALUES))
    budget.charge(high - low + 1, 30 * (high - low))
    counts = np.arange(low, high, dtype=np.float64)
    ratios = fail * (counts + successes) / (counts + 1)
    rising, falling = ratios[: mode - low], ratios[mode - low :]
    chances = np.concatenate(((1 / rising[::-1]).cumprod()[::-1], [1.0], falling.cumprod()))
    return Distribution(low, chances / chances.sum(), budget).trimmed()
