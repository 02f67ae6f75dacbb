"""Formats measures for reports: chances as percentages, and differences as signed percentage points."""

import math
from collections.abc import Iterable, Iterator, Sequence
from typing import TypeVar

from fracas.v1.advice_pb2 import Advice, Review
from fracas.v1.agent_pb2 import Match
from fracas.v1.changes_pb2 import Change
from fracas.v1.estimate_pb2 import Chance, Interval
from fracas.v1.findings_pb2 import Figures, StudyResult
from fracas.v1.study_pb2 import Measure
from fracas.v1.tournament_pb2 import Tournament
from fracas_cli.reports.model import Note, Range, Span
from fracas_cli.reports.terminal.estimate_tables import format_chance
from fracas_sim.request_options import DEFAULT_EFFORT

T = TypeVar("T")

MEASURES = [field.name for field in Figures.DESCRIPTOR.fields]
CHANCES = "win", "draw", "wipe", "lose_anyone", "anyone_dies"
PERCENTAGES: Range = 0, 100


def title(name: str, subject: str) -> str:
    return f"{name}: {subject}" if name else capitalise(subject)


def capitalise(text: str) -> str:
    """Unlike `str.capitalize`, it leaves the capitals of names alone."""
    return text[:1].upper() + text[1:]


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def run_settings(result: StudyResult | Tournament | Match | Advice | Review) -> str:
    """A sentence that leaves out the effort if a repeat would have it anyway."""
    used = DEFAULT_EFFORT if isinstance(result, Review) or not result.HasField("effort") else result.effort
    effort = f", effort {used}" * (used != DEFAULT_EFFORT)
    intervals = f"{100 * result.confidence:g}% intervals"
    return f"Seed {result.seed}{effort}, engine version {result.engine_version}, {intervals}."


def measure_name(measure: Measure.ValueType) -> str:
    """Its field in `Figures`."""
    return Measure.Name(measure or Measure.MEASURE_WIN).removeprefix("MEASURE_").lower()


def axis_limits(measure: str) -> Range:
    return PERCENTAGES if measure in CHANCES else (None, None)


def scale(measure: str) -> int:
    return 100 if measure in CHANCES else 1


def to_span(estimate: Interval | Chance, measure: str = "win") -> Span:
    factor = scale(measure)
    return factor * estimate.value, factor * estimate.low, factor * estimate.high


def value(estimate: Interval | Chance, measure: str = "win") -> str:
    return format_chance(estimate) if measure in CHANCES else f"{estimate.value:,.2f}"


def interval(estimate: Interval | Chance, measure: str = "win") -> str:
    if measure in CHANCES:  # It never rounds to a certainty.
        return f"{min(estimate.low, 0.999):.1%} to {max(estimate.high, 0.001):.1%}"
    return f"{estimate.low:,.2f} to {estimate.high:,.2f}"


def difference(estimate: Interval, measure: str) -> tuple[str, str]:
    """A difference and its interval, with enough decimals to tell the interval's ends apart."""
    value, low, high = to_span(estimate, measure)
    places = 1 if measure in CHANCES else 2
    if 0 < high - low < 1:
        places = max(places, min(5, math.ceil(-math.log10((high - low) / 2))))
    value_text, low_text, high_text = (f"{n:+,.{places}f}" if n else "0" for n in (value, low, high))
    return value_text, f"{low_text} to {high_text}"


def is_significant(difference: Interval) -> bool:
    return difference.low > 0 or difference.high < 0


def nonzero_measures(results: Sequence[Figures]) -> list[str]:
    return [measure for measure in MEASURES if any(getattr(result, measure).value for result in results)]


def changes(changes: Iterable[Change]) -> str:
    return ", ".join(f"{change.path} {change.value}" for change in changes) or "as written"


def sample_evenly(items: Sequence[T], count: int) -> list[T]:
    """Up to `count` of them at even steps, with the first and the last."""
    if len(items) <= count:
        return list(items)
    return [items[round(n * (len(items) - 1) / (count - 1))] for n in range(count)]


def take_ends(items: Sequence[T], count: int) -> list[T]:
    """Up to `count` of them, from the two ends."""
    return list(items) if len(items) <= count else [*items[: count - count // 2], *items[-(count // 2) :]]


def truncation_note(shown: int, total: int, what: str) -> Iterator[Note]:
    if shown < total:
        yield Note(f"These are {shown:,} of {total:,} {what}. --csv and --json give them all.")
