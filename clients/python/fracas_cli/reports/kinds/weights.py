"""Weights: what a point of each stat is worth, and a chip of each item."""

from collections.abc import Iterator, Sequence

from fracas.v1.findings_pb2 import Weight, WeightsResult
from fracas_cli.reports import number_format as fmt
from fracas_cli.reports.kinds.compare import describe_repeats, difference_row
from fracas_cli.reports.model import Heading, IntervalPlot, Note, Part, Table


def describe(result: WeightsResult, max_rows: int) -> Iterator[Part]:
    if not result.weighings:
        return
    measure, unchanged = fmt.measure_name(result.measure), result.weighings[0]
    base = getattr(unchanged.figures, measure)
    yield Note(
        f"As written: {fmt.label(measure)} {fmt.value(base, measure)} ({fmt.interval(base, measure)}). "
        f"Each change played the same {unchanged.fights:,} fights."
    )
    yield from _weights("Stats", "point", unchanged.stats, measure, max_rows)
    yield from _weights("Gear", "chip", unchanged.gear, measure, max_rows)
    settings = [
        (fmt.changes(weighing.setting), [weight.difference for weight in (*weighing.stats, *weighing.gear)])
        for weighing in result.weighings
    ]
    names = [weight.name for weight in (*unchanged.stats, *unchanged.gear)]
    yield from describe_repeats(names, settings, measure, max_rows)


def _weights(title: str, unit_name: str, weights: Sequence[Weight], measure: str, max_rows: int) -> Iterator[Part]:
    if not weights:
        return
    unit = fmt.axis_label(measure, signed=True)
    shown = fmt.take_ends(sorted(weights, key=lambda w: (not w.HasField("per_unit"), -w.per_unit.value)), max_rows)
    yield Heading(f"{title}: {unit}")
    plot_rows = [difference_row(w.name, w.per_unit, measure) for w in shown if w.HasField("per_unit")]
    yield IntervalPlot(f"For each {unit_name}", unit, plot_rows, bars=True, line_at=0)
    if any(weight.units != 1 for weight in shown):
        plot_rows = [difference_row(w.name, w.difference, measure) for w in shown]
        yield IntervalPlot("In all", unit, plot_rows, bars=True, line_at=0)
    rows = []
    for weight in shown:
        per_unit = fmt.difference(weight.per_unit, measure) if weight.HasField("per_unit") else ("", "")
        rows.append([weight.name, *per_unit, f"{weight.units:+,}", fmt.difference(weight.difference, measure)[0]])
    yield Table(["", f"per {unit_name}", "interval", f"{unit_name}s added", "in all"], rows)
    yield from fmt.truncation_note(len(rows), len(weights), "weights, the highest and the lowest")
