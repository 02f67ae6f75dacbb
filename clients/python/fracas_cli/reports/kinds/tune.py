"""A tune study: the response to each value that was tried, against the target."""

from collections.abc import Iterator

from fracas.v1.findings_pb2 import TuneResult
from fracas_cli.reports import number_format as fmt
from fracas_cli.reports.model import Heading, LinePlot, Note, Part, Table


def describe(result: TuneResult, max_rows: int) -> Iterator[Part]:
    if not result.points:
        return
    measure = fmt.measure_name(result.measure)
    found = [getattr(point.figures, measure) for point in result.points]
    target, tolerance = (fmt.scale(measure) * number for number in (result.target, result.tolerance))
    target_text = f"{target:g} ± {tolerance:g}"
    if measure in fmt.CHANCES:
        target_text = f"{target:g}%, give or take {tolerance:g} points"
    yield Heading(f"Values tried, at {result.fights:,} fights each")
    steps, spans = [point.value for point in result.points], [fmt.to_span(value, measure) for value in found]
    title, band = f"The target is {target_text}", (target, target - tolerance, target + tolerance)
    yield LinePlot(title, result.path, fmt.axis_label(measure), steps, spans, fmt.axis_limits(measure), band)
    others = [other for other in ("win", "lose_anyone", "rounds") if other != measure]
    others = [other for other in fmt.nonzero_measures([point.figures for point in result.points]) if other in others]
    nearest = sorted(range(len(found)), key=lambda n: abs(found[n].value - result.target))[:max_rows]
    rows = []
    for n in sorted(nearest):
        name = steps[n] + " (nearest)" * (steps[n] == result.value)
        other_values = (fmt.value(getattr(result.points[n].figures, other), other) for other in others)
        rows.append([name, fmt.value(found[n], measure), fmt.interval(found[n], measure), *other_values])
    yield Table([result.path, fmt.label(measure), "interval", *map(fmt.label, others)], rows)
    yield from fmt.truncation_note(len(rows), len(found), "values, the nearest to the target")
    if result.HasField("confirmation"):
        confirmed = getattr(result.confirmation.figures, measure)
        yield Note(
            f"{result.value} on {result.confirmation.fights:,} fresh fights: {fmt.label(measure)} "
            f"{fmt.value(confirmed, measure)} ({fmt.interval(confirmed, measure)})."
        )
