"""Discrete probability distributions. Nothing here knows the rules."""

import itertools
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from typing import Any, Protocol, TypeVar

T = TypeVar("T")
Distribution = Mapping[T, float]


def certain(value: T) -> Distribution[T]:
    return {value: 1.0}


def merge(outcomes: Iterable[tuple[T, float]]) -> Distribution[T]:
    """Add up the chances of equal outcomes."""
    chances: defaultdict[T, float] = defaultdict(float)
    for outcome, chance in outcomes:
        chances[outcome] += chance
    return dict(chances)


def uniform(values: Sequence[T]) -> Distribution[T]:
    return merge((value, 1 / len(values)) for value in values)


def negate(numbers: Distribution[int]) -> Distribution[int]:
    return {-number: chance for number, chance in numbers.items()}


def total(*terms: Distribution[int]) -> Distribution[int]:
    """The sum of independent numbers, which is 0 if there are none."""
    sums = certain(0)
    for term in terms:
        pairs = itertools.product(sums.items(), term.items())
        sums = merge((subtotal + number, chance * term_chance) for (subtotal, chance), (number, term_chance) in pairs)
    return sums


def highest(numbers: Distribution[int], rolls: int) -> Distribution[int]:
    """The highest of several independent rolls."""
    chances, below = {}, 0.0
    for number, chance in sorted(numbers.items()):
        chances[number] = (below + chance) ** rolls - below**rolls
        below += chance
    return chances


def lowest(numbers: Distribution[int], rolls: int) -> Distribution[int]:
    return negate(highest(negate(numbers), rolls))


class Roll(Protocol):
    """Gives one outcome of a distribution, as rolling dice would."""

    def __call__(self, distribution: Distribution[T], /) -> T: ...


def outcomes(rule: Callable[[Roll], T]) -> Distribution[T]:
    """The distribution of what `rule` returns, found by calling it once for each way that its rolls can fall.

    A rule can thus be written as it is played at the table, one roll after another. It must have no side effects.
    """
    results: defaultdict[T, float] = defaultdict(float)
    rolls: tuple[Any, ...] = ()  # What the first rolls of the present call give.
    chance, used = 1.0, 0  # Their joint chance, and how many of them the call has asked for.
    pending = [(rolls, chance)]

    def roll(distribution: Distribution[Any], /) -> Any:
        nonlocal rolls, chance, used
        if used == len(rolls):  # A new roll: go on with one outcome, and leave the others for later calls.
            pending.extend(((*rolls, value), chance * value_chance) for value, value_chance in distribution.items())
            rolls, chance = pending.pop()
        used += 1
        return rolls[used - 1]

    while pending:
        rolls, chance = pending.pop()
        used = 0
        result = rule(roll)
        results[result] += chance
    return dict(results)


def cached_outcomes(rule: Callable[..., T]) -> Callable[..., Distribution[T]]:
    """Turns `rule(roll, *arguments)` into a cached function of the arguments, which returns its `outcomes`."""
    return cache(lambda *arguments: outcomes(lambda roll: rule(roll, *arguments)))
