"""A sweep: the party's chance along each axis and over pairs of axes, and the variants at its extremes."""

import itertools
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from fracas.v1.findings_pb2 import SweepAxis, SweepResult, SweepValue, SweepVariant
from fracas_cli.reports import figures
from fracas_cli.reports.parts import Curve, Heading, Heat, Mark, Marks, Note, Part, Span, Table

MOST_MAPS, MOST_MAP_SIDE, MOST_FAULTS = 6, 40, 3
_WINS = figures.unit("win")


def describe(result: SweepResult, room: int) -> Iterator[Part]:
    played = [variant for variant in result.variants if variant.HasField("figures")]
    kind = "sampled variants" if result.sampled else "variants"
    yield Note(f"{len(played):,} {kind} played {result.fights:,} fights each.")
    for fault, count in Counter(v.fault for v in result.variants if v.fault).most_common(MOST_FAULTS):
        yield Note(f"{count:,} cannot be played: {fault}")
    if not played:
        return
    yield from _extremes(result)
    proper = [variant for variant in played if not variant.probe]
    yield Heading("The party's chance to win, by each value")
    yield from (_along(axis, place, proper, room) for place, axis in enumerate(result.axes) if len(axis.values) > 1)
    for axis in result.axes:
        yield from _values(axis, max(3, room // len(result.axes)))
    if result.sampled or sum(len(axis.values) > 1 for axis in result.axes) > 1:
        yield Note("Each mean is over the variants with that value.")
    yield from (_heat(result, down, across, proper) for down, across in _pairs(result.axes)[:MOST_MAPS])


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
    title = f"{axis.name}: " + ("wins, with the interval" if alone else "the mean, from the least to the most")
    if axis.ordered:
        steps = [value.label for value in axis.values]
        return Curve(title, axis.name, _WINS, steps, spans, figures.PERCENTAGES)
    marks = [Mark(axis.values[n].label, span, f"{span[0]:.1f}%") for n in _places(axis, room) if (span := spans[n])]
    return Marks(title, _WINS, marks, limits=figures.PERCENTAGES)


def _range(value: SweepValue) -> Span | None:
    return (100 * value.mean_win, 100 * value.least_win, 100 * value.most_win) if value.variants else None


def _heat(result: SweepResult, down: int, across: int, variants: list[SweepVariant]) -> Heat:
    if len(result.axes[across].values) > len(result.axes[down].values):  # A page has more height than width.
        down, across = across, down
    wins: defaultdict[tuple[int, int], list[float]] = defaultdict(list)
    for variant in variants:
        wins[variant.values[down], variant.values[across]].append(variant.figures.win.value)
    side, top = result.axes[down], result.axes[across]
    rows, columns = _places(side, MOST_MAP_SIDE), _places(top, MOST_MAP_SIDE)
    cells = [[100 * sum(found) / len(found) if (found := wins.get((r, c))) else None for c in columns] for r in rows]
    title = f"Wins (%) by {side.name} and {top.name}" + ", as a mean over the rest" * (len(result.axes) > 2)
    title += f". Only {MOST_MAP_SIDE} values of an axis are shown" * (len(side.values) > MOST_MAP_SIDE)
    labels = [side.values[n].label for n in rows], [top.values[n].label for n in columns]
    return Heat(title, side.name, top.name, *labels, cells)
