"""The rows of the studies that vary a scenario. Each axis has a column."""

from collections.abc import Iterator, Sequence

from fracas.v1.findings_pb2 import (
    CheckResult,
    CompareResult,
    Comparison,
    SweepResult,
    TuneResult,
    Weighing,
    WeightsResult,
)
from fracas_cli.reports.figures import measure_name
from fracas_cli.reports.rows import Cell, Row, Sheet, axis_column, axis_value, measures, row


def _repeats(settings: Sequence[Comparison] | Sequence[Weighing]) -> tuple[list[str], list[Row]]:
    """The columns that tell repeats apart, and their cells for each. Repeat 0 is the study as written."""
    paths = list(dict.fromkeys(change.path for one in settings for change in one.setting))
    values = [{change.path: axis_value(change.value) for change in one.setting} for one in settings]
    return ["repeat", *map(axis_column, paths)], [[n, *map(found.get, paths)] for n, found in enumerate(values)]


def compare(result: CompareResult) -> Sheet:
    columns, settings = _repeats(result.comparisons)

    def rows() -> Iterator[Row]:
        for setting, comparison in zip(settings, result.comparisons, strict=True):
            for variant in comparison.variants:
                yield from measures(("variant", variant.name, *setting), variant.figures, comparison.fights)
                yield from measures(("difference", variant.name, *setting), variant.difference, comparison.fights)
        if result.HasField("best"):
            best = result.best
            keys = result.comparisons[0].variants[best.index].name, *settings[0]
            yield from measures(("best", *keys), best.figures, best.fights)
            yield from measures(("best_difference", *keys), best.difference, best.fights)

    return Sheet(["part", "variant", *columns], rows())


def weights(result: WeightsResult) -> Sheet:
    columns, settings = _repeats(result.weighings)
    measure = measure_name(result.measure)

    def rows() -> Iterator[Row]:
        for setting, weighing in zip(settings, result.weighings, strict=True):
            yield from measures(("unchanged", "", None, *setting), weighing.figures, weighing.fights)
            for part, each, listed in ("stat", "per_point", weighing.stats), ("gear", "per_chip", weighing.gear):
                for weight in listed:
                    keys = weight.name, weight.units, *setting
                    yield row((part, *keys), measure, weight.difference, weighing.fights)
                    if weight.HasField("per_unit"):
                        yield row((each, *keys), measure, weight.per_unit, weighing.fights)

    return Sheet(["part", "name", "units", *columns], rows())


def sweep(result: SweepResult) -> Sheet:
    labels = [
        [value.label if axis.name in ("party", "foe") else axis_value(value.label) for value in axis.values]
        for axis in result.axes
    ]

    def keys(part: str, index: int) -> list[Cell]:
        variant = result.variants[index]
        return [part, index, *(axis[n] for axis, n in zip(labels, variant.values, strict=True)), variant.fault]

    def rows() -> Iterator[Row]:
        for index, variant in enumerate(result.variants):
            if variant.fault:
                yield row(keys("unplayable", index), "", None, 0)
            yield from measures(keys("probe" if variant.probe else "variant", index), variant.figures, result.fights)
        for part, pick in ("best", result.best), ("worst", result.worst):
            if pick.fights:
                yield from measures(keys(part, pick.index), pick.figures, pick.fights)

    return Sheet(["part", "variant", *(axis_column(axis.name) for axis in result.axes), "fault"], rows())


def tune(result: TuneResult) -> Sheet:
    def rows() -> Iterator[Row]:
        for point in result.points:
            yield from measures(("tried", axis_value(point.value)), point.figures, result.fights)
        fresh = result.confirmation
        yield from measures(("confirmed", axis_value(result.value)), fresh.figures, fresh.fights)

    return Sheet(["part", axis_column(result.path)], rows())


def check(result: CheckResult) -> Sheet:
    def rows() -> Iterator[Row]:
        for one in result.expectations:
            verdict = CheckResult.Verdict.Name(one.verdict).removeprefix("VERDICT_").lower() if one.verdict else ""
            bounds = (getattr(one.bounds, end) if one.bounds.HasField(end) else None for end in ("min", "max"))
            found = one.found if one.fights else None
            yield row((one.name, verdict, *bounds), measure_name(one.measure), found, one.fights)

    return Sheet(["expectation", "verdict", "min", "max"], rows())
