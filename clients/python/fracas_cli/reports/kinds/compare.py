"""A comparison: each variant's difference from the first, and whether it holds in the repeats."""

from collections.abc import Iterator, Sequence

from fracas.v1.estimate_pb2 import Interval
from fracas.v1.findings_pb2 import CompareResult, Comparison
from fracas_cli.reports import figures
from fracas_cli.reports.parts import Heading, Mark, Marks, Note, Part, Table

MOST_REPEAT_CHARTS = 6


def describe(result: CompareResult, room: int) -> Iterator[Part]:
    if not result.comparisons or not result.comparisons[0].variants:
        return
    measure, written = figures.measure_name(result.measure), result.comparisons[0]
    yield from _as_written(written, measure, room)
    if result.HasField("best"):
        best = result.best
        found, (lead, interval) = (
            getattr(best.figures, measure),
            figures.signed(getattr(best.difference, measure), measure),
        )
        yield Note(
            f"The best, {written.variants[best.index].name}, on {best.fights:,} fresh fights: "
            f"{figures.words(measure)} {figures.amount(found, measure)}, a difference of {lead} ({interval})."
        )
    yield from _other_measures(written, measure, room)
    settings = [
        (figures.setting(comparison.setting), [getattr(v.difference, measure) for v in comparison.variants[1:]])
        for comparison in result.comparisons
    ]
    yield from repeats([variant.name for variant in written.variants[1:]], settings, measure, room)


def difference_mark(name: str, found: Interval, measure: str, *, alarming: bool = False) -> Mark:
    return Mark(name, figures.span(found, measure), figures.signed(found, measure)[0], alarming=alarming)


def _as_written(written: Comparison, measure: str, room: int) -> Iterator[Part]:
    first, *others = written.variants[:room]
    yield Heading(f"Variants, at {written.fights:,} fights each")
    levels = [(v.name, getattr(v.figures, measure)) for v in (first, *others)]
    marks = [Mark(name, figures.span(found, measure), figures.amount(found, measure)) for name, found in levels]
    yield Marks("Each variant", figures.unit(measure), marks, bars=True, limits=figures.limits(measure))
    marks = [difference_mark(v.name, getattr(v.difference, measure), measure) for v in others]
    yield Marks(f"Difference from {first.name}", figures.unit(measure, signed=True), marks, line_at=0)
    differences = [("", ""), *(figures.signed(getattr(v.difference, measure), measure) for v in others)]
    rows = [
        [name, figures.amount(found, measure), figures.interval(found, measure), *difference]
        for (name, found), difference in zip(levels, differences, strict=True)
    ]
    change = "change" + " (points)" * (measure in figures.CHANCES)
    yield Table(["variant", figures.words(measure), "interval", change, "interval"], rows)
    yield from figures.left_out(len(rows), len(written.variants), "variants")


def _other_measures(written: Comparison, main: str, room: int) -> Iterator[Part]:
    first, *others = written.variants[: room // 2]
    if measures := [m for m in figures.nonzero([v.figures for v in written.variants]) if m != main]:
        yield Heading("What else changes for the party")
        rows = [[first.name, *(figures.amount(getattr(first.figures, m), m) for m in measures)]]
        rows += [[v.name, *(_starred(getattr(v.difference, m), m) for m in measures)] for v in others]
        yield Table(["variant", *map(figures.words, measures)], rows)
        yield Note("The later rows are differences from the first, in points for a chance. * marks a clear one.")
        yield from figures.left_out(len(rows), len(written.variants), "variants")


def _starred(difference: Interval, measure: str) -> str:
    return figures.signed(difference, measure)[0] + ("*" if figures.is_clear(difference) else " ")


def repeats(
    names: Sequence[str], settings: Sequence[tuple[str, Sequence[Interval]]], measure: str, room: int
) -> Iterator[Part]:
    """Each setting has a difference for each name. The first setting is the study as written."""
    settings = [(setting, found) for setting, found in settings if len(found) == len(names)]
    if len(settings) < 2 or not names:
        return
    yield Heading(f"Repeats: {figures.unit(measure, signed=True)}")
    series = [(name, [(setting, found[n]) for setting, found in settings]) for n, name in enumerate(names)]
    series.sort(key=lambda one: not _reverses([found for _, found in one[1]]))
    for name, differences in series[:MOST_REPEAT_CHARTS]:
        written = differences[0][1].value
        marks = [
            difference_mark(setting, found, measure, alarming=figures.is_clear(found) and found.value * written < 0)
            for setting, found in _telling(differences, room)
        ]
        yield Marks(name, figures.unit(measure, signed=True), marks, line_at=0)
    if len(names) == 1:
        rows = [[setting, *figures.signed(found, measure)] for setting, found in _telling(series[0][1], room)]
        yield Table(["setting", names[0], "interval"], rows)
        yield from figures.left_out(len(rows), len(settings), "settings, the most extreme")
    else:
        rows = [[name, *_extremes([found for _, found in differences], measure)] for name, differences in series[:room]]
        yield Table(["", "as written", "least", "most", "clearly up", "clearly down"], rows)
        yield Note(f"The last two columns count settings, of {len(settings):,}.")
        yield from figures.left_out(len(rows), len(names), "rows")


def _reverses(differences: Sequence[Interval]) -> bool:
    return any(found.low > 0 for found in differences) and any(found.high < 0 for found in differences)


def _telling(differences: Sequence[tuple[str, Interval]], room: int) -> list[tuple[str, Interval]]:
    """As written, and the repeats with the least and greatest differences, in the study's order."""
    by_size = sorted(range(1, len(differences)), key=lambda n: differences[n][1].value)
    return [differences[n] for n in (0, *sorted(figures.ends(by_size, room - 1)))]


def _extremes(differences: Sequence[Interval], measure: str) -> list[str]:
    by_size = sorted(differences, key=lambda found: found.value)
    counts = sum(found.low > 0 for found in differences), sum(found.high < 0 for found in differences)
    return [*(figures.signed(f, measure)[0] for f in (differences[0], by_size[0], by_size[-1])), *map(str, counts)]
