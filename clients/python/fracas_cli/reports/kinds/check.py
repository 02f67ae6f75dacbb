"""A suite of expectations: what was found, against the bounds. Those that did not pass come first."""

from collections.abc import Iterator
from typing import Final

from fracas.v1.findings_pb2 import CheckResult, ExpectationResult
from fracas_cli.reports import figures
from fracas_cli.reports.parts import Heading, Mark, Marks, Part, Range, Table
from fracas_sim.studies.balance import words

_ENDS: Final = "min", "max"
_VERDICTS = {
    CheckResult.VERDICT_FAILED: "FAILED",
    CheckResult.VERDICT_TOO_CLOSE: "too close",
    CheckResult.VERDICT_UNSPECIFIED: "undecided",
    CheckResult.VERDICT_PASSED: "passed",
}


def describe(result: CheckResult, room: int) -> Iterator[Part]:
    if not result.expectations:
        return
    shown = sorted(result.expectations, key=lambda one: list(_VERDICTS).index(one.verdict))[:room]
    measures = [figures.measure_name(one.measure) for one in shown]
    yield Heading("Expectations")
    for measure in dict.fromkeys(measures):
        marks = [_mark(one, measure) for one, its in zip(shown, measures, strict=True) if its == measure and one.fights]
        title = f"{figures.words(measure).capitalize()}, with what is allowed shaded"
        yield Marks(title, figures.unit(measure), marks, limits=figures.limits(measure))
    rows = [
        [
            _VERDICTS[one.verdict],
            one.name,
            f"{figures.words(measure)} {_expected(one, measure)}",
            *(_found(one, measure) if one.fights else ("", "")),
            f"{one.fights:,}",
        ]
        for one, measure in zip(shown, measures, strict=True)
    ]
    yield Table(["verdict", "", "expected", "found", "interval", "fights"], rows, words=3)
    yield from figures.left_out(len(rows), len(result.expectations), "expectations")


def _allowed(one: ExpectationResult, measure: str) -> Range:
    bounds, times = one.bounds, figures.scale(measure)
    least, most = (times * getattr(bounds, end) if bounds.HasField(end) else None for end in _ENDS)
    return least, most


def _expected(one: ExpectationResult, measure: str) -> str:
    place, bounds = figures.MEASURES.index(measure), one.bounds
    least, most = (words.as_given(place, getattr(bounds, end)) if bounds.HasField(end) else "" for end in _ENDS)
    return f"{least} to {most}" if least and most else f"at least {least}" if least else f"at most {most}"


def _found(one: ExpectationResult, measure: str) -> tuple[str, str]:
    """With enough digits to be set against a bound on something rare."""
    place, found = figures.MEASURES.index(measure), one.found
    value, low, high = (words.amount(place, figure) for figure in (found.value, found.low, found.high))
    return value, f"{low} to {high}"


def _mark(one: ExpectationResult, measure: str) -> Mark:
    figure = f"{_found(one, measure)[0]}, {_VERDICTS[one.verdict]}"
    alarming = one.verdict in (CheckResult.VERDICT_FAILED, CheckResult.VERDICT_TOO_CLOSE)
    return Mark(one.name, figures.span(one.found, measure), figure, _allowed(one, measure), alarming)
