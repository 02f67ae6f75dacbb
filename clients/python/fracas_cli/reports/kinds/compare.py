"""A comparison: each variant's difference from the first, and whether it holds in the repeats."""

from collections.abc import Iterator, Sequence

from fracas.v1.estimate_pb2 import Interval
from fracas.v1.findings_pb2 import CompareResult, Comparison, VariantResult
from fracas_cli.reports import number_format as fmt
from fracas_cli.reports.model import Heading, IntervalPlot, IntervalRow, Note, Part, Table
from fracas_cli.reports.terms import Terms

MAX_REPEAT_CHARTS = 6


def describe(result: CompareResult, max_rows: int, terms: Terms) -> Iterator[Part]:
    if not result.comparisons or not result.comparisons[0].variants:
        return
    measure, base = fmt.measure_name(result.measure), result.comparisons[0]
    yield from _variants(base, measure, max_rows, terms)
    if result.HasField("best"):
        best = result.best
        found = getattr(best.figures, measure)
        lead, interval = fmt.difference(getattr(best.difference, measure), measure)
        difference = f", a difference of {lead} ({interval})" * bool(best.index)
        yield Note(
            f"The best is {_name(base.variants[best.index])}. On {terms.count(best.fights, 'fresh')}, "
            f"{terms.name(measure)} is {fmt.value(found, measure)}{difference}."
        )
    yield from _other_measures(base, measure, max_rows, terms)
    settings = [
        (
            comparison.label or fmt.changes(comparison.setting),
            [getattr(v.difference, measure) for v in comparison.variants[1:]],
        )
        for comparison in result.comparisons
    ]
    yield from describe_repeats([*map(_name, base.variants[1:])], settings, measure, max_rows, terms)


def _name(variant: VariantResult) -> str:
    return variant.label or variant.name


def difference_row(name: str, found: Interval, measure: str, *, highlighted: bool = False) -> IntervalRow:
    return IntervalRow(name, fmt.to_span(found, measure), fmt.difference(found, measure)[0], highlighted=highlighted)


def _variants(base: Comparison, measure: str, max_rows: int, terms: Terms) -> Iterator[Part]:
    first, *others = base.variants[:max_rows]
    yield Heading(f"Variants, at {terms.count(base.fights)} each")
    levels = [(_name(v), getattr(v.figures, measure)) for v in (first, *others)]
    plot_rows = [IntervalRow(name, fmt.to_span(found, measure), fmt.value(found, measure)) for name, found in levels]
    yield IntervalPlot("Each variant", terms.axis(measure), plot_rows, bars=True, limits=fmt.axis_limits(measure))
    plot_rows = [difference_row(_name(v), getattr(v.difference, measure), measure) for v in others]
    yield IntervalPlot(f"Difference from {_name(first)}", terms.change(measure), plot_rows, line_at=0)
    differences = [("", ""), *(fmt.difference(getattr(v.difference, measure), measure) for v in others)]
    rows = [
        [name, fmt.value(found, measure), fmt.interval(found, measure), *difference]
        for (name, found), difference in zip(levels, differences, strict=True)
    ]
    change = "change" + " (points)" * (measure in fmt.CHANCES)
    yield Table(["variant", terms.label(measure), "interval", change, "interval"], rows)
    yield from fmt.truncation_note(len(rows), len(base.variants), "variants")


def _other_measures(base: Comparison, main: str, max_rows: int, terms: Terms) -> Iterator[Part]:
    first, *others = base.variants[: max_rows // 2]
    if measures := [m for m in fmt.nonzero_measures([v.figures for v in base.variants]) if m != main]:
        yield Heading("What else changes for the party")
        rows = [[_name(first), *(fmt.value(getattr(first.figures, m), m) for m in measures)]]
        rows += [[_name(v), *(_format_with_star(getattr(v.difference, m), m) for m in measures)] for v in others]
        yield Table(["variant", *map(terms.label, measures)], rows)
        yield Note("The later rows are differences from the first, in points for a chance. * marks a clear one.")
        yield from fmt.truncation_note(len(rows), len(base.variants), "variants")


def _format_with_star(difference: Interval, measure: str) -> str:
    return fmt.difference(difference, measure)[0] + ("*" if fmt.is_significant(difference) else " ")


def describe_repeats(
    names: Sequence[str], settings: Sequence[tuple[str, Sequence[Interval]]], measure: str, max_rows: int, terms: Terms
) -> Iterator[Part]:
    """Each setting has a difference for each name. The first setting is the study as written."""
    settings = [(setting, found) for setting, found in settings if len(found) == len(names)]
    if len(settings) < 2 or not names:
        return
    yield Heading(f"In other settings: the {terms.change(measure)}")
    series = [(name, [(setting, found[n]) for setting, found in settings]) for n, name in enumerate(names)]
    series.sort(key=lambda item: not _reverses([found for _, found in item[1]]))
    for name, differences in series[:MAX_REPEAT_CHARTS]:
        base = differences[0][1].value
        plot_rows = [
            difference_row(setting, found, measure, highlighted=fmt.is_significant(found) and found.value * base < 0)
            for setting, found in _most_extreme(differences, max_rows)
        ]
        yield IntervalPlot(fmt.capitalise(name), terms.change(measure), plot_rows, line_at=0)
    if len(names) == 1:
        rows = [[setting, *fmt.difference(found, measure)] for setting, found in _most_extreme(series[0][1], max_rows)]
        yield Table(["setting", names[0], "interval"], rows)
        yield from fmt.truncation_note(len(rows), len(settings), "settings, the most extreme")
    else:
        rows = [[name, *_summary_cells([found for _, found in pairs], measure)] for name, pairs in series[:max_rows]]
        yield Table(["", "as written", "least", "most", "clearly up", "clearly down"], rows)
        yield Note(f"The last two columns count settings, of {len(settings):,}.")
        yield from fmt.truncation_note(len(rows), len(names), "rows")


def _reverses(differences: Sequence[Interval]) -> bool:
    return any(found.low > 0 for found in differences) and any(found.high < 0 for found in differences)


def _most_extreme(differences: Sequence[tuple[str, Interval]], max_rows: int) -> list[tuple[str, Interval]]:
    """As written, and the repeats with the least and greatest differences, in the study's order."""
    by_size = sorted(range(1, len(differences)), key=lambda n: differences[n][1].value)
    return [differences[n] for n in (0, *sorted(fmt.take_ends(by_size, max_rows - 1)))]


def _summary_cells(differences: Sequence[Interval], measure: str) -> list[str]:
    by_size = sorted(differences, key=lambda found: found.value)
    counts = sum(found.low > 0 for found in differences), sum(found.high < 0 for found in differences)
    return [*(fmt.difference(f, measure)[0] for f in (differences[0], by_size[0], by_size[-1])), *map(str, counts)]
