"""The order of turns, which is set once for a fight (C6)."""

import itertools
import math
from functools import cache

from tools.exact.case import Case, Combatant
from tools.exact.dice import dice_distribution, step_dice
from tools.exact.distributions import Distribution, certain, total, uniform

Order = tuple[Combatant, ...]


def turn_orders(case: Case) -> Distribution[Order]:
    if case.first is not None:
        return certain(_starting_with_side(case, case.first))
    sides = range(case.side_count)
    match case.rules.order:
        case "listed":  # P4
            return certain(case.combatants)
        case "random_side":  # D2
            return uniform([_starting_with_side(case, side) for side in sides])
        case "speed":  # F5
            return certain(_fastest_first(case.combatants))
        case "speed_then_random":  # F5, in the wasteland blend
            return uniform([_fastest_first(_starting_with_side(case, side)) for side in sides])
        case "initiative":  # S2
            return {order: _initiative_chance(order, math.inf) for order in itertools.permutations(case.combatants)}


def _starting_with_side(case: Case, side: int) -> Order:
    """That side, and then the following sides, wrapping round, each in listed order."""
    return tuple(sorted(case.combatants, key=lambda combatant: (combatant.side - side) % case.side_count))


def _fastest_first(order: Order) -> Order:
    """Equals keep their order."""
    return tuple(sorted(order, key=lambda combatant: -combatant.speed))


@cache
def _initiative(combatant: Combatant) -> Distribution[int]:
    return total(*(dice_distribution(step_dice(combatant.attributes[name])) for name in ("agility", "alertness")))


@cache
def _initiative_chance(order: Order, below: float) -> float:
    """The chance that all of these roll less than `below`, and act in this order."""
    if not order:
        return 1
    chance = 0.0
    for top in _initiative(order[0]):
        if top < below:
            # The first few may tie on the top roll. Ties are settled at random, so each order of them is as likely.
            for tied in range(1, len(order) + 1):
                tie_chance = math.prod(_initiative(combatant).get(top, 0) for combatant in order[:tied])
                chance += tie_chance / math.factorial(tied) * _initiative_chance(order[tied:], top)
    return chance
