"""How figures read: chances as percentages, and differences in points with a sign."""

import math
from collections.abc import Iterable, Iterator, Sequence
from typing import TypeVar

from fracas.v1.changes_pb2 import Change
from fracas.v1.estimate_pb2 import Chance, Interval
from fracas.v1.findings_pb2 import Figures
from fracas.v1.study_pb2 import Measure
from fracas_cli.reports.parts import Note, Range, Span
from fracas_cli.summary_tables import risk

T = TypeVar("T")

MEASURES = [field.name for field in Figures.DESCRIPTOR.fields]
CHANCES = "win", "draw", "wipe", "lose_anyone"
PERCENTAGES: Range = 0, 100
_WORDS = {
    "win": "wins",
    "draw": "draws",
    "wipe": "wiped out",
    "lose_anyone": "anyone goes down",
    "bullets": "bullets fired",
}


def measure_name(measure: Measure.ValueType) -> str:
    """Its field in `Figures`."""
    return Measure.Name(measure or Measure.MEASURE_WIN).removeprefix("MEASURE_").lower()


def words(measure: str) -> str:
    return _WORDS.get(measure, measure.replace("_", " "))


def unit(measure: str, *, signed: bool = False) -> str:
    if signed:
        return f"change in {words(measure)}" + " (points)" * (measure in CHANCES)
    return words(measure) + " (%)" * (measure in CHANCES)


def limits(measure: str) -> Range:
    return PERCENTAGES if measure in CHANCES else (None, None)


def scale(measure: str) -> int:
    return 100 if measure in CHANCES else 1


def span(found: Interval | Chance, measure: str = "win") -> Span:
    times = scale(measure)
    return times * found.value, times * found.low, times * found.high


def amount(found: Interval | Chance, measure: str = "win") -> str:
    return risk(found) if measure in CHANCES else f"{found.value:,.2f}"


def interval(found: Interval | Chance, measure: str = "win") -> str:
    if measure in CHANCES:  # It never rounds to a certainty.
        return f"{min(found.low, 0.999):.1%} to {max(found.high, 0.001):.1%}"
    return f"{found.low:,.2f} to {found.high:,.2f}"


def signed(found: Interval, measure: str) -> tuple[str, str]:
    """A difference and its interval, with enough decimals to tell the interval's ends apart."""
    value, low, high = span(found, measure)
    places = 1 if measure in CHANCES else 2
    if 0 < high - low < 1:
        places = max(places, min(5, math.ceil(-math.log10((high - low) / 2))))
    value_text, low_text, high_text = (f"{n:+,.{places}f}" if n else "0" for n in (value, low, high))
    return value_text, f"{low_text} to {high_text}"


def is_clear(difference: Interval) -> bool:
    return difference.low > 0 or difference.high < 0


def nonzero(everything: Sequence[Figures]) -> list[str]:
    return [measure for measure in MEASURES if any(getattr(figures, measure).value for figures in everything)]


def setting(changes: Iterable[Change]) -> str:
    return ", ".join(f"{change.path} {change.value}" for change in changes) or "as written"


def spread(items: Sequence[T], most: int) -> list[T]:
    """Up to `most` of them at even steps, with the first and the last."""
    if len(items) <= most:
        return list(items)
    return [items[round(n * (len(items) - 1) / (most - 1))] for n in range(most)]


def ends(items: Sequence[T], most: int) -> list[T]:
    """Up to `most` of them, from the two ends."""
    return list(items) if len(items) <= most else [*items[: most - most // 2], *items[-(most // 2) :]]


def left_out(shown: int, total: int, what: str) -> Iterator[Note]:
    if shown < total:
        yield Note(f"These are {shown:,} of {total:,} {what}. --csv and --json give them all.")
