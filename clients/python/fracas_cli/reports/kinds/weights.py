"""Weights: what a point of each stat is worth, and a chip of each item."""

from collections.abc import Iterator, Sequence

from fracas.v1.findings_pb2 import Weight, WeightsResult
from fracas_cli.reports import figures
from fracas_cli.reports.kinds.compare import difference_mark, repeats
from fracas_cli.reports.parts import Heading, Marks, Note, Part, Table


def describe(result: WeightsResult, room: int) -> Iterator[Part]:
    if not result.weighings:
        return
    measure, written = figures.measure_name(result.measure), result.weighings[0]
    base = getattr(written.figures, measure)
    yield Note(
        f"As written: {figures.words(measure)} {figures.amount(base, measure)} ({figures.interval(base, measure)}). "
        f"Each change played the same {written.fights:,} fights."
    )
    yield from _weights("Stats", "point", written.stats, measure, room)
    yield from _weights("Gear", "chip", written.gear, measure, room)
    settings = [
        (figures.setting(weighing.setting), [weight.difference for weight in (*weighing.stats, *weighing.gear)])
        for weighing in result.weighings
    ]
    yield from repeats([weight.name for weight in (*written.stats, *written.gear)], settings, measure, room)


def _weights(title: str, each: str, weights: Sequence[Weight], measure: str, room: int) -> Iterator[Part]:
    if not weights:
        return
    unit = figures.unit(measure, signed=True)
    shown = figures.ends(sorted(weights, key=lambda w: (not w.HasField("per_unit"), -w.per_unit.value)), room)
    yield Heading(f"{title}: {unit}")
    marks = [difference_mark(w.name, w.per_unit, measure) for w in shown if w.HasField("per_unit")]
    yield Marks(f"For each {each}", unit, marks, bars=True, line_at=0)
    if any(weight.units != 1 for weight in shown):
        marks = [difference_mark(w.name, w.difference, measure) for w in shown]
        yield Marks("In all", unit, marks, bars=True, line_at=0)
    rows = [
        [
            weight.name,
            *(figures.signed(weight.per_unit, measure) if weight.HasField("per_unit") else ("", "")),
            f"{weight.units:+,}",
            figures.signed(weight.difference, measure)[0],
        ]
        for weight in shown
    ]
    yield Table(["", f"per {each}", "interval", f"{each}s added", "in all"], rows)
    yield from figures.left_out(len(rows), len(weights), "weights, the highest and the lowest")
