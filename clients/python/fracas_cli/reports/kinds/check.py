"""A suite of expectations: what was found, against the bounds. Those that did not pass come first."""

from collections.abc import Iterator
from typing import Final

from fracas.v1.findings_pb2 import CheckResult, ExpectationResult
from fracas_cli.reports import number_format as fmt
from fracas_cli.reports.model import Heading, IntervalPlot, IntervalRow, Part, Range, Table
from fracas_cli.reports.terms import Terms
from fracas_sim.studies.analysis import wording

_BOUNDS: Final = "min", "max"
_VERDICTS = {
    CheckResult.VERDICT_FAILED: "FAILED",
    CheckResult.VERDICT_TOO_CLOSE: "too close",
    CheckResult.VERDICT_UNSPECIFIED: "undecided",
    CheckResult.VERDICT_PASSED: "passed",
}


def describe(result: CheckResult, max_rows: int, terms: Terms) -> Iterator[Part]:
    if not result.expectations:
        return
    shown = sorted(result.expectations, key=lambda item: list(_VERDICTS).index(item.verdict))[:max_rows]
    measures = [fmt.measure_name(item.measure) for item in shown]
    yield Heading("Expectations")
    for measure in dict.fromkeys(measures):
        items = [item for item in shown if fmt.measure_name(item.measure) == measure]
        plot_rows = [_plot_row(item, measure) for item in items if item.fights and not item.HasField("difficulty")]
        title = f"{fmt.capitalise(terms.name(measure))}, with what is allowed shaded"
        yield IntervalPlot(title, terms.axis(measure), plot_rows, limits=fmt.axis_limits(measure))
    rows = []
    for item, measure in zip(shown, measures, strict=True):
        if item.HasField("difficulty"):
            expected, found = wording.format_labels(item.difficulty), ("", "")
            found = (wording.format_labels(item.found_difficulty), "") if item.fights else found
        else:
            expected = f"{terms.label(measure)} {_format_expected(item, measure)}"
            found = _format_found(item, measure) if item.fights else ("", "")
        rows.append([_VERDICTS[item.verdict], item.label or item.name, expected, *found, f"{item.fights:,}"])
    yield Table(["verdict", "", "expected", "found", "interval", f"{terms.unit}s"], rows, text_columns=3)
    yield from fmt.truncation_note(len(rows), len(result.expectations), "expectations")


def _allowed(item: ExpectationResult, measure: str) -> Range:
    bounds, factor = item.bounds, fmt.scale(measure)
    low, high = (factor * getattr(bounds, end) if bounds.HasField(end) else None for end in _BOUNDS)
    return low, high


def _format_expected(item: ExpectationResult, measure: str) -> str:
    index, bounds = fmt.MEASURES.index(measure), item.bounds
    low, high = (wording.format_exact(index, getattr(bounds, end)) if bounds.HasField(end) else "" for end in _BOUNDS)
    return f"{low} to {high}" if low and high else f"at least {low}" if low else f"at most {high}"


def _format_found(item: ExpectationResult, measure: str) -> tuple[str, str]:
    """With enough digits to compare with a bound on a rare event."""
    index, found = fmt.MEASURES.index(measure), item.found
    value, low, high = (wording.format_value(index, number) for number in (found.value, found.low, found.high))
    return value, f"{low} to {high}"


def _plot_row(item: ExpectationResult, measure: str) -> IntervalRow:
    text = f"{_format_found(item, measure)[0]}, {_VERDICTS[item.verdict]}"
    highlighted = item.verdict in (CheckResult.VERDICT_FAILED, CheckResult.VERDICT_TOO_CLOSE)
    return IntervalRow(
        item.label or item.name, fmt.to_span(item.found, measure), text, _allowed(item, measure), highlighted
    )
