"""How many tries a task takes (D9, P9)."""

from collections.abc import Iterator

from fracas_sim.exact_odds.dice import negative_binomial
from fracas_sim.exact_odds.distribution import NEGLIGIBLE, Distribution, WorkBudget

EFFORT_DIE = 6


def tries_for_successes(successes: int, chance: float, budget: WorkBudget) -> Distribution:
    return negative_binomial(successes, chance, budget).shifted(successes)


def tries_for_effort(effort: int, chance: float, budget: WorkBudget) -> Distribution:
    parts = (tries_for_successes(n, chance, budget).scaled(weight) for n, weight in _dice_to_reach(effort, budget))
    return budget.distribution({}).union(parts)


def _dice_to_reach(effort: int, budget: WorkBudget) -> Iterator[tuple[int, float]]:
    """Each number of dice, with the chance that the last of them is the one that reaches the effort."""
    sums = [budget.constant(0).plus_die(EFFORT_DIE)]  # The totals of 1, 2, 4 ... dice.
    while 2 * (sums[-1].low + len(sums[-1])) < effort:
        sums.append(sums[-1].plus(sums[-1]).trimmed())
    total, dice = budget.constant(0), 0
    for power, part in reversed(list(enumerate(sums))):  # Skip dice that cannot reach the effort yet.
        while total.low + len(total) + part.low + len(part) < effort:
            total, dice = total.plus(part).trimmed(), dice + (1 << power)
    while total.chance > NEGLIGIBLE:
        (total, reached), dice = total.plus(sums[0]).split(effort), dice + 1
        if reached.chance > NEGLIGIBLE:
            yield dice, reached.chance
