"""A tuning: the response to each value that was tried, against the target."""

from collections.abc import Iterator

from fracas.v1.findings_pb2 import TuneResult
from fracas_cli.reports import figures
from fracas_cli.reports.parts import Curve, Heading, Note, Part, Table


def describe(result: TuneResult, room: int) -> Iterator[Part]:
    if not result.points:
        return
    measure = figures.measure_name(result.measure)
    found = [getattr(point.figures, measure) for point in result.points]
    target, tolerance = (figures.scale(measure) * figure for figure in (result.target, result.tolerance))
    aim = (
        f"{target:g}%, give or take {tolerance:g} points"
        if measure in figures.CHANCES
        else f"{target:g} ± {tolerance:g}"
    )
    yield Heading(f"Values tried, at {result.fights:,} fights each")
    yield Curve(
        f"The target is {aim}",
        result.path,
        figures.unit(measure),
        [point.value for point in result.points],
        [figures.span(one, measure) for one in found],
        figures.limits(measure),
        (target, target - tolerance, target + tolerance),
    )
    others = [other for other in ("win", "lose_anyone", "rounds") if other != measure]
    others = [other for other in figures.nonzero([point.figures for point in result.points]) if other in others]
    nearest = sorted(range(len(found)), key=lambda n: abs(found[n].value - result.target))[:room]
    rows = [
        [
            result.points[n].value + " (nearest)" * (result.points[n].value == result.value),
            figures.amount(found[n], measure),
            figures.interval(found[n], measure),
            *(figures.amount(getattr(result.points[n].figures, other), other) for other in others),
        ]
        for n in sorted(nearest)
    ]
    yield Table([result.path, figures.words(measure), "interval", *map(figures.words, others)], rows)
    yield from figures.left_out(len(rows), len(found), "values, the nearest to the target")
    if result.HasField("confirmation"):
        fresh = getattr(result.confirmation.figures, measure)
        yield Note(
            f"{result.value} on {result.confirmation.fights:,} fresh fights: {figures.words(measure)} "
            f"{figures.amount(fresh, measure)} ({figures.interval(fresh, measure)})."
        )
