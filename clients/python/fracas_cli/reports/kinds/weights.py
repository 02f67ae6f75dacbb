"""Weights: what a point of each stat is worth, and a chip of each item."""

from collections.abc import Iterator, Sequence

from fracas.v1.findings_pb2 import Weight, WeightsResult
from fracas_cli.reports import number_format as fmt
from fracas_cli.reports.kinds.compare import describe_repeats, difference_row
from fracas_cli.reports.model import Heading, IntervalPlot, Note, Part, Table
from fracas_cli.reports.terms import Terms


def describe(result: WeightsResult, max_rows: int, terms: Terms) -> Iterator[Part]:
    if not result.weighings:
        return
    measure, unchanged = fmt.measure_name(result.measure), result.weighings[0]
    base = getattr(unchanged.figures, measure)
    yield Note(
        f"As written, {terms.name(measure)} is {fmt.value(base, measure)} ({fmt.interval(base, measure)}). "
        f"Each change played the same {terms.count(unchanged.fights)}."
    )
    yield from _weights("Stats", "point", unchanged.stats, measure, max_rows, terms)
    yield from _weights("Gear", "chip", unchanged.gear, measure, max_rows, terms)
    settings = [
        (
            weighing.label or fmt.changes(weighing.setting),
            [weight.difference for weight in (*weighing.stats, *weighing.gear)],
        )
        for weighing in result.weighings
    ]
    names = [_name(weight) for weight in (*unchanged.stats, *unchanged.gear)]
    yield from describe_repeats(names, settings, measure, max_rows, terms)


def _name(weight: Weight) -> str:
    return weight.label or weight.name


def _weights(
    title: str, unit_name: str, weights: Sequence[Weight], measure: str, max_rows: int, terms: Terms
) -> Iterator[Part]:
    if not weights:
        return
    unit = terms.change(measure)
    shown = fmt.take_ends(sorted(weights, key=lambda w: (not w.HasField("per_unit"), -w.per_unit.value)), max_rows)
    yield Heading(f"{title}: the {unit}")
    plot_rows = [difference_row(_name(w), w.per_unit, measure) for w in shown if w.HasField("per_unit")]
    yield IntervalPlot(f"For each {unit_name}", unit, plot_rows, bars=True, line_at=0)
    if any(weight.units != 1 for weight in shown):
        plot_rows = [difference_row(_name(w), w.difference, measure) for w in shown]
        yield IntervalPlot("In all", unit, plot_rows, bars=True, line_at=0)
    rows = []
    for weight in shown:
        per_unit = fmt.difference(weight.per_unit, measure) if weight.HasField("per_unit") else ("", "")
        rows.append([_name(weight), *per_unit, f"{weight.units:+,}", fmt.difference(weight.difference, measure)[0]])
    yield Table(["", f"per {unit_name}", "interval", f"{unit_name}s added", "in all"], rows)
    yield from fmt.truncation_note(len(rows), len(weights), "weights, the highest and the lowest")
