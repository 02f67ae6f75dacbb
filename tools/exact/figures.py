"""From the ways that a fight can end to the figures of an estimate. Averages include draws (C11)."""

import math
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from tools.exact import gear, harm
from tools.exact.case import Case
from tools.exact.distributions import Distribution, certain, merged
from tools.exact.state import State, standing_sides


class Ending(NamedTuple):
    state: State
    rounds: int


class Figure(NamedTuple):
    mean: float
    deviation: float  # The standard deviation of one fight.


Answer = dict[str, Figure]  # By each figure's path in an estimate, such as sides.0.win.value.


def figures(case: Case, endings: Distribution[Ending]) -> Answer:
    values: defaultdict[str, defaultdict[int, float]] = defaultdict(lambda: defaultdict(float))
    for ending, chance in endings.items():
        values["rounds.mean"][ending.rounds] += chance
    for state, chance in merged((ending.state, chance) for ending, chance in endings.items()).items():
        for path, distribution in _values(case, state):
            for value, value_chance in distribution.items():
                values[path][value] += chance * value_chance
    return {path: _figure(distribution) for path, distribution in values.items()}


def _values(case: Case, state: State) -> Iterator[tuple[str, Distribution[int]]]:
    """Each figure for a fight that ends in this state. Dying and wear are rolled after it, so they are uncertain."""
    sides_left = standing_sides(case, state)
    yield "draw.value", certain(len(sides_left) != 1)
    for side in range(len(case.sides)):
        won = sides_left == {side}
        yield f"sides.{side}.win.value", certain(won)
        for row, member in enumerate(combatant for combatant in case.combatants if combatant.side == side):
            path, status = f"sides.{side}.members.{row}", state.of(member)
            yield f"{path}.down.value", certain(not status.health)
            death = harm.death_chance(case.rules, member, status, won)
            yield f"{path}.dead.value", {0: 1 - death, 1: death}
            if member.bullets is not None and status.bullets is not None:
                yield f"{path}.bullets_spent.mean", certain(member.bullets - status.bullets)
            if member.armour.durability and status.armour is not None:
                sacrificed, wear = member.armour.durability - status.armour, gear.wear_chance(status)
                yield f"{path}.armour_lost.mean", {sacrificed: 1 - wear, sacrificed + 1: wear}


def _figure(values: Distribution[int]) -> Figure:
    whole = sum(values.values())  # 1, but for rounding.
    mean = sum(value * chance for value, chance in values.items()) / whole
    variance = sum((value - mean) ** 2 * chance for value, chance in values.items()) / whole
    return Figure(round(mean, 9), round(math.sqrt(max(0, variance)), 6))
