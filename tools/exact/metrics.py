"""The metrics of an estimate, from the distribution of a fight's endings. Averages include draws (C11)."""

import math
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from tools.exact import gear, health
from tools.exact.case import Case
from tools.exact.distributions import Distribution, certain, merge
from tools.exact.state import State, standing_sides


class Metric(NamedTuple):
    mean: float
    deviation: float  # The standard deviation of one fight.


Answer = dict[str, Metric]  # By each metric's path in an estimate, such as sides.0.win.value.


def compute_metrics(case: Case, endings: Distribution[tuple[State, int]]) -> Answer:
    """An ending is the last state, and the number of rounds."""
    values: defaultdict[str, defaultdict[int, float]] = defaultdict(lambda: defaultdict(float))
    for (_, rounds), chance in endings.items():
        values["rounds.mean"][rounds] += chance
    for state, chance in merge((state, chance) for (state, _), chance in endings.items()).items():
        for path, distribution in _metric_values(case, state):
            for value, value_chance in distribution.items():
                values[path][value] += chance * value_chance
    return {path: _summarise(distribution) for path, distribution in values.items()}


def _metric_values(case: Case, state: State) -> Iterator[tuple[str, Distribution[int]]]:
    """Each metric for a fight that ends in this state. Dying and wear are rolled after it, so they are uncertain."""
    sides_left = standing_sides(case, state)
    yield "draw.value", certain(len(sides_left) != 1)
    for side in range(case.side_count):
        won = sides_left == {side}
        yield f"sides.{side}.win.value", certain(won)
        for row, member in enumerate(combatant for combatant in case.combatants if combatant.side == side):
            path, status = f"sides.{side}.members.{row}", state.of(member)
            yield f"{path}.down.value", certain(not status.health)
            death = health.death_chance(case.rules, member, status, won)
            yield f"{path}.dead.value", {0: 1 - death, 1: death}
            if member.bullets is not None and status.bullets is not None:
                yield f"{path}.bullets_spent.mean", certain(member.bullets - status.bullets)
            if member.armour.durability and status.armour is not None:
                sacrificed, wear = member.armour.durability - status.armour, gear.wear_chance(status)
                yield f"{path}.armour_lost.mean", {sacrificed: 1 - wear, sacrificed + 1: wear}


def _summarise(values: Distribution[int]) -> Metric:
    whole = sum(values.values())  # 1, but for rounding.
    mean = sum(value * chance for value, chance in values.items()) / whole
    variance = sum((value - mean) ** 2 * chance for value, chance in values.items()) / whole
    return Metric(round(mean, 9), round(math.sqrt(max(0, variance)), 6))
