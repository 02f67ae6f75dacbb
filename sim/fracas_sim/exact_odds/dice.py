"""The distribution of the total of a dice expression."""

import math

import numpy as np

from fracas_sim.exact_odds.distribution import MAX_VALUES, NEGLIGIBLE, Distribution, WorkBudget
from fracas_sim.exact_odds.kept_dice import kept_total
from fracas_sim.formats.dice_notation import Dice, Expression


def dice_total(expression: Expression, budget: WorkBudget) -> Distribution:
    total = budget.constant(expression.bonus)
    for dice in expression.dice:
        if dice.keep or abs(dice.factor) > 1:
            total = total.plus(_dice_alone(dice, budget).times(dice.factor))
        else:
            total = _add_dice(dice, total.times(dice.factor)).times(dice.factor)
    return total


def _dice_alone(dice: Dice, budget: WorkBudget) -> Distribution:
    if not dice.keep:
        return _add_dice(dice, budget.constant(0))
    kept = kept_total(_add_dice(dice._replace(number=1), budget.constant(0)), dice.number, dice.keep)
    return kept.trimmed() if dice.explodes else kept


def _add_dice(dice: Dice, total: Distribution) -> Distribution:
    """An exploding die is modelled as zero or more rolls of its top face, and then one of its other faces."""
    for _ in range(dice.number):
        total = _add_rerolled_die(dice, total) if dice.reroll_low else total.plus_die(dice.faces - dice.explodes)
    if not dice.explodes or dice.reroll_low:
        return total
    tops = negative_binomial(dice.number, 1 - 1 / dice.faces, total.budget)
    return total.plus(tops.times(dice.faces)).trimmed()


def _add_rerolled_die(dice: Dice, total: Distribution) -> Distribution:
    """The faces below, in and above the rerolled range are each uniform. Explosions are never rerolled."""
    faces, low, high, budget = dice.faces, dice.reroll_low, dice.reroll_high, total.budget
    rerolled = high - low + 1
    inside = 0.0 if dice.rerolls_again else rerolled / faces**2
    outside = 1 / (faces - rerolled) if dice.rerolls_again else 1 / faces + inside
    result = budget.distribution({})
    for first, last, chance in (1, low - 1, outside), (low, high, inside), (high + 1, faces, outside):
        if chance and (count := min(last, faces - dice.explodes) - first + 1) > 0:
            result |= total.plus_die(count).shifted(first - 1).scaled(count * chance)
    if not dice.explodes:
        return result
    exploded = _add_dice(Dice(1, faces, explodes=True), total).shifted(faces)
    return (result | exploded.scaled(inside if high == faces else outside)).trimmed()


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
