"""Formats measures and their values for a study's conclusions."""

import math
from decimal import Decimal

from fracas.v1.estimate_pb2 import Difficulty
from fracas.v1.study_pb2 import DifficultyRange
from fracas_sim.errors import escape_unprintable, truncate
from fracas_sim.formats.scalars import enum_word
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
    "anyone_dies": "the chance that anyone dies",
}
_DAY_PHRASES = _PHRASES | {"win": "the party's chance to survive the day", "draw": "the chance of a drawn fight"}
_MAX_QUOTED = 160


def measure_name(measure: int, is_day: bool = False) -> str:
    return (_DAY_PHRASES if is_day else _PHRASES)[NAMES[measure]]


def quote_label(label: str) -> str:
    """Like `quote`, with room for changes that are put into words."""
    return f'"{escape_unprintable(truncate(label, _MAX_QUOTED))}"'


def format_label(label: int) -> str:
    return "unrated" if label == Difficulty.LABEL_WITHHELD else enum_word(Difficulty.Label.DESCRIPTOR, label)


def format_labels(labels: DifficultyRange) -> str:
    """Such as "hard", or "moderate to hard"."""
    return " to ".join(map(format_label, dict.fromkeys((labels.min, labels.max))))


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
