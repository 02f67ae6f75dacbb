"""A sweep: the party's chance along each axis and over pairs of axes, and the variants at its extremes."""

import itertools
import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from statistics import fmean

from fracas.v1.findings_pb2 import SweepAxis, SweepResult, SweepValue, SweepVariant
from fracas_cli.reports import figures
from fracas_cli.reports.parts import Curve, Heading, Heat, Mark, Marks, Note, Part, Span, Table

MOST_MAPS, MOST_MAP_SIDE, MOST_FAULTS = 6, 40, 3
_WINS = figures.unit("win")


def describe(result: SweepResult, room: int) -> Iterator[Part]:
    played = [variant for variant in result.variants if variant.HasField("figures")]
    proper = [variant for variant in played if not variant.probe]
    which = f"{len(proper):,} {'sampled ' * result.sampled}variant{'s' * (len(proper) != 1)}"
    probes = f" and {len(played) - len(proper):,} probes" * (len(played) > len(proper))
    yield Note(f"{which}{probes} played {result.fights:,} fights each.")
    for fault, count in Counter(v.fault for v in result.variants if v.fault).most_common(MOST_FAULTS):
        yield Note(f"{count:,} cannot be played: {fault}")
    if not proper:
        return
    yield from _extremes(result)
    yield Heading("The party's chance to win, by each value")
    varied = [(place, axis) for place, axis in enumerate(result.axes) if len(axis.values) > 1]
    yield from (_along(axis, place, proper, room // 4) for place, axis in varied)
    yield from (_heat(result, down, across, proper) for down, across in _pairs(result.axes)[:MOST_MAPS])
    for _, axis in varied or enumerate(result.axes):
        yield from _values(axis, max(3, room // max(1, len(varied))))
    if result.sampled or len(varied) > 1:
        yield Note("Each mean is over the variants with that value.")


def _pairs(axes: Sequence[SweepAxis]) -> list[tuple[int, int]]:
    """Parties against foes come first, and then the axes with the most effect."""
    by_effect = sorted((n for n, axis in enumerate(axes) if len(axis.values) > 1), key=lambda n: -_effect(axes[n]))
    pairs = [(min(pair), max(pair)) for pair in itertools.combinations(by_effect, 2)]
    return sorted(pairs, key=lambda pair: [axes[n].name for n in pair] != ["party", "foe"])


def _extremes(result: SweepResult) -> Iterator[Part]:
    picks = [(name, getattr(result, name)) for name in ("best", "worst") if result.HasField(name)]
    if not picks:
        return
    yield Heading("The best and the worst variant, played again on fresh seeds")
    rows = [
        [axis.name, *(axis.values[result.variants[pick.index].values[n]].label for _, pick in picks)]
        for n, axis in enumerate(result.axes)
    ]
    rows.append(["wins", *(figures.amount(pick.figures.win) for _, pick in picks)])
    rows.append(["interval", *(figures.interval(pick.figures.win) for _, pick in picks)])
    yield Table(["", *(name for name, _ in picks)], rows, words=3)


def _effect(axis: SweepAxis) -> float:
    means = [value.mean_win for value in axis.values if value.variants]
    return max(means, default=0) - min(means, default=0)


def _places(axis: SweepAxis, most: int) -> list[int]:
    """The values to show: at even steps along an ordered axis, and otherwise the best and the worst."""
    places = [n for n, value in enumerate(axis.values) if value.variants]
    if axis.ordered:
        return figures.spread(places, most)
    return figures.ends(sorted(places, key=lambda n: -axis.values[n].mean_win), most)


def _values(axis: SweepAxis, room: int) -> Iterator[Part]:
    shown = [axis.values[n] for n in _places(axis, room)]
    rows = [[v.label, f"{v.mean_win:.1%}", f"{v.least_win:.1%}", f"{v.most_win:.1%}", f"{v.variants:,}"] for v in shown]
    if any(value.variants > 1 for value in shown):
        yield Table([axis.name, "mean", "least", "most", "variants"], rows)
    else:
        yield Table([axis.name, "wins"], [row[:2] for row in rows])
    yield from figures.left_out(len(shown), sum(bool(value.variants) for value in axis.values), "values")


def _along(axis: SweepAxis, place: int, variants: list[SweepVariant], room: int) -> Part:
    """With one variant to a value the band is its interval. With more it runs from the least to the most."""
    alone = all(value.variants <= 1 for value in axis.values)
    intervals = {v.values[place]: figures.span(v.figures.win) for v in variants} if alone else {}
    spans = [intervals.get(n) or _range(value) for n, value in enumerate(axis.values)]
    title = f"{axis.name}: " + ("wins, with the interval" if alone else "the mean, and the range over its variants")
    if axis.ordered:
        steps = [value.label for value in axis.values]
        return Curve(title, axis.name, _WINS, steps, spans, figures.PERCENTAGES)
    marks = [Mark(axis.values[n].label, span, f"{span[0]:.1f}%") for n in _places(axis, room) if (span := spans[n])]
    title += f". These are the {len(marks)} most extreme values" * (sum(map(bool, spans)) > len(marks))
    return Marks(title, _WINS, marks, limits=figures.PERCENTAGES)


def _range(value: SweepValue) -> Span | None:
    return (100 * value.mean_win, 100 * value.least_win, 100 * value.most_win) if value.variants else None


def _groups(axis: SweepAxis, most: int) -> list[list[int]]:
    """The values in each row or column of a map. Neighbours along a long ordered axis share one."""
    if not axis.ordered:
        return [[place] for place in _places(axis, most)]
    places = range(len(axis.values))
    step = math.ceil(len(places) / most)
    return [list(places[start : start + step]) for start in places[::step]]


def _heat(result: SweepResult, down: int, across: int, variants: list[SweepVariant]) -> Heat:
    if len(result.axes[across].values) > len(result.axes[down].values):  # A page has more height than width.
        down, across = across, down
    side, top = result.axes[down], result.axes[across]
    most = min(MOST_MAP_SIDE, 4 + math.isqrt(len(variants) // 4)) if result.sampled else MOST_MAP_SIDE
    rows, columns = _groups(side, most), _groups(top, most)
    row_of, column_of = ({place: n for n, group in enumerate(groups) for place in group} for groups in (rows, columns))
    wins: defaultdict[tuple[int | None, int | None], list[float]] = defaultdict(list)
    for one in variants:
        wins[row_of.get(one.values[down]), column_of.get(one.values[across])].append(100 * one.figures.win.value)
    cells = [[fmean(wins[r, c]) if (r, c) in wins else None for c in range(len(columns))] for r in range(len(rows))]

    others = sum(len(axis.values) > 1 for axis in result.axes) > 2
    long = [axis for axis in (side, top) if len(axis.values) > most]
    title = f"Wins (%) by {side.name} and {top.name}" + ", as a mean over the rest" * others
    title += ". Neighbouring values share a cell, labelled with the first" * any(axis.ordered for axis in long)
    title += "".join(f". Of {axis.name}, only the extremes are shown" for axis in long if not axis.ordered)
    title += ". A blank cell was not played" * any(None in row for row in cells)
    labels = [side.values[group[0]].label for group in rows], [top.values[group[0]].label for group in columns]
    return Heat(title, side.name, top.name, *labels, cells)
