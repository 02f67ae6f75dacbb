"""The odds of a single check or hit, cached by their terms, for callers that ask many times a second."""

import array
import functools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from fracas_sim.cancellation import Cancel
from fracas_sim.errors import InvalidInput
from fracas_sim.exact_odds.attack import ToHit, damage_of_hits, roll_to_hit
from fracas_sim.exact_odds.checks import CheckTerms, DiceRoller
from fracas_sim.exact_odds.dice import dice_total
from fracas_sim.exact_odds.distribution import Distribution, WorkBudget, too_large_error
from fracas_sim.exact_odds.modifiers import HitTerms
from fracas_sim.formats.dice_notation import Expression, mean_and_variance

MAX_VALUES = 4_000  # In one distribution. With the sizes of the caches, this bounds their memory.
MAX_STEPS = 30_000_000  # A few milliseconds' worth.
TAIL_CUTOFF = 1e-15

_NEVER_CANCELLED = Cancel()


class HitOdds(NamedTuple):
    """All that is independent of the target's health."""

    hit: float
    deadly: float  # The part of `hit` that kills outright. The other fields leave it out.
    mean: float
    low: int
    at_least: Sequence[float]  # The chance of a hit for `low` damage or more, then for `low + 1` or more, and so on.

    def against(self, health: int, threshold: int, carried: int) -> tuple[float, float, float]:
        """The mean damage, the mean health lost, and the chance to go down, for a standing target (F4, D6)."""
        to_drop = health * threshold - carried
        certain = min(health, (self.low + carried) // threshold)  # Every hit costs at least this much health.
        first, last = (certain + 1) * threshold - carried - self.low, to_drop - self.low
        lost = certain * self.at_least[0] + sum(self.at_least[first : max(0, last + 1) : threshold])
        down = self.at_least[max(0, last)] if last < len(self.at_least) else 0.0
        return self.mean + self.deadly * to_drop, lost + self.deadly * health, min(1.0, down + self.deadly)


@functools.lru_cache(maxsize=4_096)
def chance_of_success(terms: CheckTerms) -> float:
    return _CachingRoller().success(terms)


@functools.lru_cache(maxsize=256)
def chance_of_escape(terms: CheckTerms) -> float:
    return _CachingRoller().escape(terms)


@functools.lru_cache(maxsize=4_096)
def hit_odds(terms: HitTerms) -> HitOdds | None:
    """None if the dice are too large."""
    roller = _CachingRoller()
    try:
        to_hit = _roll_to_hit(terms.to_hit, terms.min_margin, terms.deadly_criticals)
        first, *others = damage_of_hits(roller, terms, to_hit.added.charged_to(roller.budget)).values()
        damage = first.union(others)
    except InvalidInput:
        return None
    at_least = damage.chances[::-1].cumsum()[::-1] if damage else np.zeros(1)
    mean = float(damage.low * at_least[0] + at_least[1:].sum())
    kept = array.array("d", at_least[: max(1, np.count_nonzero(at_least >= TAIL_CUTOFF))].tobytes())
    hit = min(1.0, to_hit.added.chance + to_hit.deadly)
    return HitOdds(hit, to_hit.deadly, mean, damage.low if damage else 0, kept)


def average(dice: Expression) -> float | None:
    """None if it keeps only some of its dice, and they are too large."""
    if not any(term.keep for term in dice.dice):
        return mean_and_variance(dice)[0]
    total = _total(dice)
    return None if total is None else sum(value * chance for value, chance in total.items())


class _CachingRoller(DiceRoller):
    def __init__(self) -> None:
        super().__init__(_new_budget())

    def total(self, dice: Expression) -> Distribution:
        if (total := _total(dice)) is None:
            raise too_large_error("one action's odds")
        return total.charged_to(self.budget)


def _new_budget() -> WorkBudget:
    return WorkBudget(_NEVER_CANCELLED, max_values=MAX_VALUES, max_steps=MAX_STEPS)


@functools.lru_cache(maxsize=1_024)
def _total(dice: Expression) -> Distribution | None:
    try:
        return dice_total(dice, _new_budget())
    except InvalidInput:
        return None


@functools.lru_cache(maxsize=2_048)
def _roll_to_hit(check: CheckTerms | None, min_margin: int, deadly_criticals: bool) -> ToHit:
    return roll_to_hit(_CachingRoller(), check, min_margin, deadly_criticals)
