"""The totals of dice."""

import math

import numpy as np

from fracas_sim.scenario.notation import Dice, Expression
from fracas_sim.studies.odds.spread import MOST_VALUES, NEGLIGIBLE, Meter, Spread


def total_of(expression: Expression, meter: Meter) -> Spread:
    total = meter.certain(expression.bonus)
    for dice in expression.dice:
        total = _add(dice, total.negated()).negated() if dice.subtracted else _add(dice, total)
    return total


def _add(dice: Dice, total: Spread) -> Spread:
    """Each exploding die shows some top faces, and then one of the others."""
    for _ in range(dice.number):
        total = total.plus_die(dice.faces - dice.explodes)
    if not dice.explodes:
        return total
    tops = failures_before(dice.number, 1 - 1 / dice.faces, total.meter)
    return total.plus(total.meter.spread({count * dice.faces: chance for count, chance in tops.items()})).trimmed()


def failures_before(successes: int, chance: float, meter: Meter) -> Spread:
    """The negative binomial, from the ratios of neighbours outward from its peak, so that nothing overflows."""
    if chance >= 1:
        return meter.certain(0)
    fail = 1 - chance
    peak = int((successes - 1) * fail / chance)
    reach = 12 * math.sqrt(successes * fail) / chance + 1 + math.log(NEGLIGIBLE) / math.log1p(-chance)
    least, most = max(0, peak - int(min(reach, MOST_VALUES))), peak + int(min(reach, MOST_VALUES))
    meter.charge(most - least + 1, 30 * (most - least))
    counts = np.arange(least, most, dtype=np.float64)
    ratios = fail * (counts + successes) / (counts + 1)
    rising, falling = ratios[: peak - least], ratios[peak - least :]
    chances = np.concatenate(((1 / rising[::-1]).cumprod()[::-1], [1.0], falling.cumprod()))
    return Spread(least, chances / chances.sum(), meter).trimmed()
