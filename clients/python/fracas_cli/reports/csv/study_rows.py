"""The rows of the studies that vary a scenario. Each axis has a column."""

from collections.abc import Iterator, Sequence

from fracas.v1 import findings_pb2 as pb
from fracas_cli.reports.csv.rows import Cell, Row, axis_column, axis_value, header, measure_rows, row
from fracas_cli.reports.number_format import measure_name
from fracas_cli.reports.terms import difficulty_word


def _repeat_columns(settings: Sequence[pb.Comparison] | Sequence[pb.Weighing]) -> tuple[list[str], list[Row]]:
    """The columns that tell repeats apart, and their cells for each. Repeat 0 is the study as written."""
    paths = list(dict.fromkeys(change.path for repeat in settings for change in repeat.setting))
    values = [{change.path: axis_value(change.value) for change in repeat.setting} for repeat in settings]
    return ["repeat", *map(axis_column, paths)], [[n, *map(cells.get, paths)] for n, cells in enumerate(values)]


def compare(result: pb.CompareResult) -> Iterator[Row]:
    columns, settings = _repeat_columns(result.comparisons)
    yield header("part", "variant", *columns)
    for setting, comparison in zip(settings, result.comparisons, strict=True):
        for variant in comparison.variants:
            yield from measure_rows(("variant", variant.name, *setting), variant.figures, comparison.fights)
            yield from measure_rows(("difference", variant.name, *setting), variant.difference, comparison.fights)
    if result.HasField("best"):
        best = result.best
        keys = result.comparisons[0].variants[best.index].name, *settings[0]
        yield from measure_rows(("best", *keys), best.figures, best.fights)
        yield from measure_rows(("best_difference", *keys), best.difference, best.fights)


def weights(result: pb.WeightsResult) -> Iterator[Row]:
    columns, settings = _repeat_columns(result.weighings)
    measure = measure_name(result.measure)
    yield header("part", "name", "units", *columns)
    for setting, weighing in zip(settings, result.weighings, strict=True):
        yield from measure_rows(("unchanged", "", None, *setting), weighing.figures, weighing.fights)
        for part, per_unit_part, listed in ("stat", "per_point", weighing.stats), ("gear", "per_chip", weighing.gear):
            for weight in listed:
                keys = weight.name, weight.units, *setting
                yield row((part, *keys), measure, weight.difference, weighing.fights)
                if weight.HasField("per_unit"):
                    yield row((per_unit_part, *keys), measure, weight.per_unit, weighing.fights)


def sweep(result: pb.SweepResult) -> Iterator[Row]:
    labels = [
        [value.label if axis.name in ("party", "foe") else axis_value(value.label) for value in axis.values]
        for axis in result.axes
    ]

    def keys(part: str, index: int) -> list[Cell]:
        variant = result.variants[index]
        return [part, index, *(axis[n] for axis, n in zip(labels, variant.values, strict=True)), variant.fault]

    yield header("part", "variant", *(axis_column(axis.name) for axis in result.axes), "fault")
    for index, variant in enumerate(result.variants):
        if variant.fault:
            yield row(keys("unplayable", index), "", None, 0)
        yield from measure_rows(keys("probe" if variant.probe else "variant", index), variant.figures, result.fights)
    for part, pick in ("best", result.best), ("worst", result.worst):
        if pick.fights:
            yield from measure_rows(keys(part, pick.index), pick.figures, pick.fights)


def tune(result: pb.TuneResult) -> Iterator[Row]:
    yield header("part", axis_column(result.path), "difficulty")
    for point in result.points:
        keys = "tried", axis_value(point.value), difficulty_word(point.difficulty)
        yield from measure_rows(keys, point.figures, result.fights)
    confirmation = result.confirmation
    keys = "confirmed", axis_value(result.value), difficulty_word(confirmation.difficulty)
    yield from measure_rows(keys, confirmation.figures, confirmation.fights)


def check(result: pb.CheckResult) -> Iterator[Row]:
    yield header("expectation", "verdict", "min", "max")
    for item in result.expectations:
        verdict = pb.CheckResult.Verdict.Name(item.verdict).removeprefix("VERDICT_").lower() if item.verdict else ""
        bounds = (getattr(item.bounds, end) if item.bounds.HasField(end) else None for end in ("min", "max"))
        if item.HasField("difficulty"):
            bounds = (difficulty_word(getattr(item.difficulty, end)) for end in ("min", "max"))
        found = item.found if item.fights else None
        yield row((item.name, verdict, *bounds), measure_name(item.measure), found, item.fights)
