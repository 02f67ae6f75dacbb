"""How many tries a task takes (D9, P9)."""

from collections.abc import Iterator

from fracas_sim.studies.odds.dice import failures_before
from fracas_sim.studies.odds.spread import NEGLIGIBLE, Meter, Spread

EFFORT_DIE = 6


def tries_for_successes(successes: int, chance: float, meter: Meter) -> Spread:
    return failures_before(successes, chance, meter).shifted(successes)


def tries_for_effort(effort: int, chance: float, meter: Meter) -> Spread:
    tries = meter.spread({})
    for successes, likelihood in _dice_to_reach(effort, meter):
        tries |= tries_for_successes(successes, chance, meter).given(likelihood)
    return tries


def _dice_to_reach(effort: int, meter: Meter) -> Iterator[tuple[int, float]]:
    """Each number of dice, with the chance that the last of them is the one that reaches the effort."""
    runs = [meter.certain(0).plus_die(EFFORT_DIE)]  # The totals of 1, 2, 4 ... dice.
    while 2 * (runs[-1].least + len(runs[-1])) < effort:
        runs.append(runs[-1].plus(runs[-1]).trimmed())
    total, dice = meter.certain(0), 0
    for power, run in reversed(list(enumerate(runs))):  # Leap over the dice that cannot be enough.
        while total.least + len(total) + run.least + len(run) < effort:
            total, dice = total.plus(run).trimmed(), dice + (1 << power)
    while total.chance > NEGLIGIBLE:
        (total, reached), dice = total.plus(runs[0]).split(effort), dice + 1
        if reached.chance > NEGLIGIBLE:
            yield dice, reached.chance
