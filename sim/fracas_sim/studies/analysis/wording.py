"""Formats measures and their values for a study's conclusions."""

import math
from decimal import Decimal

from fracas_sim.studies.analysis.measures import NAMES, ConfidenceInterval, is_chance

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


def measure_name(measure: int) -> str:
    return _PHRASES[NAMES[measure]]


def format_value(measure: int, value: float) -> str:
    """A small value keeps two significant digits, so it is never rounded to 0, nor a chance to 100%."""
    if not is_chance(measure):
        return f"{value:,.{_decimals(value, 2)}f}"
    return f"{value:.{_decimals(100 * min(value, 1 - value), 1)}%}"


def _decimals(size: float, usual: int) -> int:
    return 1 - math.floor(math.log10(size)) if 0 < size < 10**-usual else usual


def format_exact(measure: int, value: float) -> str:
    """Format a bound or a target without rounding it."""
    number = Decimal(f"{value:.15g}").scaleb(2 * is_chance(measure))
    return f"{number:,f}" + "%" * is_chance(measure)


def format_interval(measure: int, interval: ConfidenceInterval) -> str:
    value, low, high = (format_value(measure, number) for number in interval)
    return f"{value} ({low} to {high})"


def format_difference(measure: int, interval: ConfidenceInterval) -> str:
    value, low, high = (f"{100 * diff:+.1f}" if is_chance(measure) else f"{diff:+,.2f}" for diff in interval)
    return f"{value}{' points' * is_chance(measure)} ({low} to {high})"
