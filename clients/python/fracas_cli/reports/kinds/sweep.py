"""A sweep: the party's chance along each axis and over pairs of axes, and the variants at its extremes."""

import itertools
import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from statistics import fmean

from fracas.v1.findings_pb2 import SweepAxis, SweepResult, SweepValue, SweepVariant
from fracas_cli.reports import number_format as fmt
from fracas_cli.reports.model import Heading, Heatmap, IntervalPlot, IntervalRow, LinePlot, Note, Part, Span, Table
from fracas_cli.reports.terms import Terms

MAX_HEATMAPS, MAX_HEATMAP_SIDE, MAX_ERRORS = 6, 40, 3


def describe(result: SweepResult, max_rows: int, terms: Terms) -> Iterator[Part]:
    played = [variant for variant in result.variants if variant.HasField("figures")]
    regular = [variant for variant in played if not variant.probe]
    which = f"{len(regular):,} {'sampled ' * result.sampled}variant{'s' * (len(regular) != 1)}"
    probes = f" and {len(played) - len(regular):,} probes" * (len(played) > len(regular))
    yield Note(f"{which}{probes} played {terms.count(result.fights)} each.")
    for error, count in Counter(v.fault for v in result.variants if v.fault).most_common(MAX_ERRORS):
        yield Note(f"{count:,} cannot be played: {error}")
    if not regular:
        return
    yield from _extremes(result, terms)
    yield Heading(f"What moves {terms.name('win')}")
    varied = [(index, axis) for index, axis in enumerate(result.axes) if len(axis.values) > 1]
    yield from (_axis_plot(axis, index, regular, max_rows // 4, terms) for index, axis in varied)
    yield from (
        _heatmap(result, y_axis, x_axis, regular, terms) for y_axis, x_axis in _axis_pairs(result.axes)[:MAX_HEATMAPS]
    )
    for _, axis in varied or enumerate(result.axes):
        yield from _axis_table(axis, max(3, max_rows // max(1, len(varied))), terms)
    if result.sampled or len(varied) > 1:
        yield Note("Each mean is over the variants with that value.")


def _name(axis: SweepAxis) -> str:
    return axis.label or axis.name


def _axis_pairs(axes: Sequence[SweepAxis]) -> list[tuple[int, int]]:
    """Parties against foes come first, and then the axes with the most effect."""
    by_effect = sorted((n for n, axis in enumerate(axes) if len(axis.values) > 1), key=lambda n: -_effect(axes[n]))
    pairs = [(min(pair), max(pair)) for pair in itertools.combinations(by_effect, 2)]
    return sorted(pairs, key=lambda pair: [axes[n].name for n in pair] != ["party", "foe"])


def _extremes(result: SweepResult, terms: Terms) -> Iterator[Part]:
    picks = [(name, getattr(result, name)) for name in ("best", "worst") if result.HasField(name)]
    if not picks:
        return
    yield Heading("The best and the worst variant, played again on fresh seeds")
    rows = [
        [_name(axis), *(axis.values[result.variants[pick.index].values[n]].label for _, pick in picks)]
        for n, axis in enumerate(result.axes)
    ]
    rows.append([terms.label("win"), *(fmt.value(pick.figures.win) for _, pick in picks)])
    rows.append(["interval", *(fmt.interval(pick.figures.win) for _, pick in picks)])
    yield Table(["", *(name for name, _ in picks)], rows, text_columns=3)


def _effect(axis: SweepAxis) -> float:
    means = [value.mean_win for value in axis.values if value.variants]
    return max(means, default=0) - min(means, default=0)


def _shown_indices(axis: SweepAxis, limit: int) -> list[int]:
    """The values to show: at even steps along an ordered axis, and otherwise the best and the worst."""
    indices = [n for n, value in enumerate(axis.values) if value.variants]
    if axis.ordered:
        return fmt.sample_evenly(indices, limit)
    return fmt.take_ends(sorted(indices, key=lambda n: -axis.values[n].mean_win), limit)


def _axis_table(axis: SweepAxis, max_rows: int, terms: Terms) -> Iterator[Part]:
    shown = [axis.values[n] for n in _shown_indices(axis, max_rows)]
    rows = [[v.label, f"{v.mean_win:.1%}", f"{v.least_win:.1%}", f"{v.most_win:.1%}", f"{v.variants:,}"] for v in shown]
    if any(value.variants > 1 for value in shown):
        yield Table([_name(axis), "mean", "least", "most", "variants"], rows)
    else:
        yield Table([_name(axis), terms.label("win")], [row[:2] for row in rows])
    yield from fmt.truncation_note(len(shown), sum(bool(value.variants) for value in axis.values), "values")


def _axis_plot(axis: SweepAxis, index: int, variants: list[SweepVariant], max_rows: int, terms: Terms) -> Part:
    """With one variant to a value the band is its interval. With more it runs from the least to the most."""
    is_single = all(value.variants <= 1 for value in axis.values)
    intervals = {v.values[index]: fmt.to_span(v.figures.win) for v in variants} if is_single else {}
    spans = [intervals.get(n) or _range(value) for n, value in enumerate(axis.values)]
    title = f"By {_name(axis)}" + ": the mean, and the range over its variants" * (not is_single)
    if axis.ordered:
        steps = [value.label for value in axis.values]
        return LinePlot(title, _name(axis), terms.axis("win"), steps, spans, fmt.PERCENTAGES)
    shown = _shown_indices(axis, max_rows)
    plot_rows = [IntervalRow(axis.values[n].label, span, f"{span[0]:.1f}%") for n in shown if (span := spans[n])]
    title += f". These are the {len(plot_rows)} most extreme values" * (sum(map(bool, spans)) > len(plot_rows))
    return IntervalPlot(title, terms.axis("win"), plot_rows, limits=fmt.PERCENTAGES)


def _range(value: SweepValue) -> Span | None:
    return (100 * value.mean_win, 100 * value.least_win, 100 * value.most_win) if value.variants else None


def _heatmap_bins(axis: SweepAxis, limit: int) -> list[list[int]]:
    """The values in each row or column of a heatmap. Neighbours along a long ordered axis share one."""
    if not axis.ordered:
        return [[index] for index in _shown_indices(axis, limit)]
    indices = range(len(axis.values))
    step = math.ceil(len(indices) / limit)
    return [list(indices[start : start + step]) for start in indices[::step]]


def _heatmap(result: SweepResult, y_axis: int, x_axis: int, variants: list[SweepVariant], terms: Terms) -> Heatmap:
    if len(result.axes[x_axis].values) > len(result.axes[y_axis].values):  # A page has more height than width.
        y_axis, x_axis = x_axis, y_axis
    side, top = result.axes[y_axis], result.axes[x_axis]
    limit = min(MAX_HEATMAP_SIDE, 4 + math.isqrt(len(variants) // 4)) if result.sampled else MAX_HEATMAP_SIDE
    rows, columns = _heatmap_bins(side, limit), _heatmap_bins(top, limit)
    row_of, column_of = ({index: n for n, group in enumerate(groups) for index in group} for groups in (rows, columns))
    wins: defaultdict[tuple[int | None, int | None], list[float]] = defaultdict(list)
    for variant in variants:
        cell = row_of.get(variant.values[y_axis]), column_of.get(variant.values[x_axis])
        wins[cell].append(100 * variant.figures.win.value)
    cells = [[fmean(wins[r, c]) if (r, c) in wins else None for c in range(len(columns))] for r in range(len(rows))]

    others = sum(len(axis.values) > 1 for axis in result.axes) > 2
    long = [axis for axis in (side, top) if len(axis.values) > limit]
    title = (
        f"{fmt.capitalise(terms.axis('win'))} by {_name(side)} and {_name(top)}" + ", as a mean over the rest" * others
    )
    title += ". Neighbouring values share a cell, labelled with the first" * any(axis.ordered for axis in long)
    title += "".join(f". Of {_name(axis)}, only the extremes are shown" for axis in long if not axis.ordered)
    title += ". A blank cell was not played" * any(None in row for row in cells)
    labels = [side.values[group[0]].label for group in rows], [top.values[group[0]].label for group in columns]
    return Heatmap(title, _name(side), _name(top), *labels, cells)
