"""Measures and figures in sentences."""

import math
from collections.abc import Iterable, Sequence
from decimal import Decimal

from fracas_sim.scenario.problems import quote
from fracas_sim.studies.balance.measures import NAMES, WIN, Span, is_chance

_PHRASES = {
    "win": "the party's chance to win",
    "draw": "the chance of a draw",
    "wipe": "the chance of a wipe",
    "lose_anyone": "the chance that anyone goes down",
    "rounds": "the number of rounds",
    "down": "the number who go down",
    "dead": "the number who die",
    "health_lost": "the health lost",
    "bullets": "the bullets fired",
    "armour_lost": "the armour lost",
    "chips_lost": "the chips lost",
    "grit_spent": "the grit spent",
    "luck_spent": "the luck spent",
}


def phrase(place: int) -> str:
    return _PHRASES[NAMES[place]]


def merit(place: int) -> int:
    """1 where more is better for the party, and -1 where less is."""
    return 1 if place == WIN else -1


def amount(place: int, value: float) -> str:
    """What is rare keeps two digits, and is never rounded to nothing or to a certainty."""
    if not is_chance(place):
        return f"{value:,.{decimals(value, 2)}f}"
    return f"{value:.{decimals(100 * min(value, 1 - value), 1)}%}"


def decimals(size: float, usual: int) -> int:
    return 1 - math.floor(math.log10(size)) if 0 < size < 10**-usual else usual


def as_given(place: int, value: float) -> str:
    """A bound or a target, unrounded."""
    number = Decimal(f"{value:.15g}").scaleb(2 * is_chance(place))
    return f"{number:,f}" + "%" * is_chance(place)


def figure(place: int, span: Span) -> str:
    return f"{amount(place, span.value)} ({amount(place, span.low)} to {amount(place, span.high)})"


def step(place: int, value: float) -> str:
    return f"{100 * value:+.1f}" if is_chance(place) else f"{value:+,.2f}"


def gap(place: int, span: Span) -> str:
    ends = f"({step(place, span.low)} to {step(place, span.high)})"
    return f"{step(place, span.value)}{' points' * is_chance(place)} {ends}"


def some(names: Iterable[str], most: int = 6) -> str:
    """Such as "a, b and 3 more"."""
    listed = list(names)
    if len(listed) > most:
        listed[most - 1 :] = [f"{len(listed) - most + 1:,} more"]
    return " and ".join(filter(None, [", ".join(listed[:-1]), *listed[-1:]]))


def rivals(names: Sequence[str], merits: Sequence[Span], best: int) -> str:
    """A sentence to follow the naming of the best, if its lead is not clear."""
    close = [quote(name) for n, name in enumerate(names) if n != best and merits[n].high >= merits[best].low]
    return f" But {some(close, 3)} may be as good." if close else ""
