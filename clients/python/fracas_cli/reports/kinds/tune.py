"""A tune study: the response to each value that was tried, against the target."""

from collections.abc import Iterator

from fracas.v1.findings_pb2 import TuneResult
from fracas_cli.reports import number_format as fmt
from fracas_cli.reports.kinds import day
from fracas_cli.reports.model import Heading, LinePlot, Note, Part, Table
from fracas_cli.reports.terms import Terms, difficulty_word


def describe(result: TuneResult, max_rows: int, terms: Terms) -> Iterator[Part]:
    if not result.points:
        return
    measure, name = fmt.measure_name(result.measure), result.label or result.path
    yield Heading(f"Values tried, at {terms.count(result.fights)} each")
    target, tolerance = (fmt.scale(measure) * number for number in (result.target, result.tolerance))
    steps = [point.value for point in result.points]
    spans = [fmt.to_span(getattr(point.figures, measure), measure) for point in result.points]
    title, band = _state_target(result, measure), (target, target - tolerance, target + tolerance)
    yield LinePlot(title, name, terms.axis(measure), steps, spans, fmt.axis_limits(measure), band)
    yield from _values_table(result, name, measure, max_rows, terms)
    if result.HasField("confirmation"):
        confirmation, confirmed = result.confirmation, getattr(result.confirmation.figures, measure)
        label = f", and the difficulty is {difficulty_word(confirmation.difficulty)}" * bool(result.difficulty)
        yield Note(
            f"At {result.value}, on {terms.count(confirmation.fights, 'fresh')}, {terms.name(measure)} is "
            f"{fmt.value(confirmed, measure)} ({fmt.interval(confirmed, measure)}){label}."
        )
    if result.HasField("day"):
        yield from day.describe(result.day, max_rows)


def _state_target(result: TuneResult, measure: str) -> str:
    if result.difficulty:
        has_deaths = any(point.figures.anyone_dies.value for point in result.points)
        caveat = ". Deaths can make a label harder than its band" * has_deaths
        return f"The target is {difficulty_word(result.difficulty)}{caveat}"
    if measure in fmt.CHANCES:
        return f"The target is {100 * result.target:g}%, give or take {100 * result.tolerance:g} points"
    return f"The target is {result.target:g} ± {result.tolerance:g}"


def _values_table(result: TuneResult, name: str, measure: str, max_rows: int, terms: Terms) -> Iterator[Part]:
    points, has_labels = result.points, any(point.difficulty for point in result.points)
    nonzero = fmt.nonzero_measures([point.figures for point in points])
    others = [
        other for other in ("win", "lose_anyone", "anyone_dies", "rounds") if other != measure and other in nonzero
    ]
    found = [getattr(point.figures, measure) for point in points]
    nearest = sorted(
        range(len(points)), key=lambda n: (points[n].value != result.value, abs(found[n].value - result.target))
    )
    rows = []
    for n in sorted(nearest[:max_rows]):
        value = points[n].value + " (nearest)" * (points[n].value == result.value)
        other_values = (fmt.value(getattr(points[n].figures, other), other) for other in others)
        label = [difficulty_word(points[n].difficulty)] * has_labels
        rows.append([value, fmt.value(found[n], measure), fmt.interval(found[n], measure), *other_values, *label])
    yield Table([name, terms.label(measure), "interval", *map(terms.label, others), *["difficulty"] * has_labels], rows)
    yield from fmt.truncation_note(len(rows), len(points), "values, the nearest to the target")
