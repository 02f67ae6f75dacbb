"""What stands out in a sweep. A line is the variants that differ in one axis alone."""

import itertools
import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from fracas.v1.findings_pb2 import Outlier, SweepResult
from fracas_sim.cancelling import Cancel
from fracas_sim.studies import statistics
from fracas_sim.studies.balance import words
from fracas_sim.studies.balance.measures import WIN, for_all

ALWAYS, NEVER, LEAD, NEGLIGIBLE, CLIFF = 0.97, 0.03, 0.05, 0.01, 0.25
_ENOUGH_VARIANTS, _MOST_CLIFFS = 5, 3


class _Point(NamedTuple):
    win: float
    variant: int


Line = dict[int, _Point]  # By the place of its value.


def in_words(sweep: SweepResult, setting: Sequence[int], without: int = -1) -> str:
    """An axis with one value goes without saying, unless all are so."""
    varied = [n for n, axis in enumerate(sweep.axes) if len(axis.values) > 1] or range(len(setting))
    return ", ".join(f"{sweep.axes[n].name} = {sweep.axes[n].values[setting[n]].label}" for n in varied if n != without)


def sum_up_values(sweep: SweepResult) -> None:
    wins = defaultdict[tuple[int, int], list[float]](list)
    for variant in sweep.variants:
        if not variant.fault and not variant.probe:
            win = variant.figures.win.value
            for key in enumerate(variant.values):
                wins[key].append(win)
    for (axis, place), chances in wins.items():
        value = sweep.axes[axis].values[place]
        value.variants, value.mean_win = len(chances), math.fsum(chances) / len(chances)
        value.least_win, value.most_win = min(chances), max(chances)


def is_one_sided(sweep: SweepResult) -> bool:
    wins = [variant.figures.win.value for variant in sweep.variants if not variant.fault]
    return not wins or min(wins) >= ALWAYS or max(wins) <= NEVER


def find(sweep: SweepResult, confidence: float, cancel: Cancel) -> Iterator[Outlier]:
    if is_one_sided(sweep):
        return
    for number, axis in enumerate(sweep.axes):
        cancel.check()
        if len(axis.values) > 1:
            judge = _Judge(sweep, number, confidence)
            yield from judge.foregone()
            yield from judge.cliffs() if axis.ordered else judge.dominant()
            yield from judge.idle()


class _Judge:
    """Of one axis."""

    def __init__(self, sweep: SweepResult, number: int, confidence: float) -> None:
        self._sweep, self._number, self._axis, self._confidence = sweep, number, sweep.axes[number], confidence
        self._z = statistics.normal_quantile(for_all(confidence, len(sweep.variants) * len(sweep.axes)))
        lines = defaultdict[tuple[int, ...], Line](dict)
        for index, variant in enumerate(sweep.variants):
            if not variant.fault:
                rest = list(variant.values)
                place = rest.pop(number)
                lines[tuple(rest)][place] = _Point(variant.figures.win.value, index)
        self._lines = [line for line in lines.values() if len(line) > 1]

    def foregone(self) -> Iterator[Outlier]:
        """In a sample, a value that came up only once or twice proves nothing. Nor do a few fights."""
        if statistics.most_unseen(self._confidence) > NEVER * self._sweep.fights:
            return
        enough = _ENOUGH_VARIANTS if self._sweep.sampled and len(self._sweep.axes) > 1 else 1
        tried = {place: value for place, value in enumerate(self._axis.values) if value.variants >= enough}
        for kind, places, how in (
            (Outlier.KIND_ALWAYS_WINS, [p for p, v in tried.items() if v.least_win >= ALWAYS], f"{ALWAYS:.0%} or more"),
            (Outlier.KIND_ALWAYS_LOSES, [p for p, v in tried.items() if v.most_win <= NEVER], f"{NEVER:.0%} or less"),
        ):
            if 0 < len(places) < len(tried):
                rest = " in every variant drawn" if self._sweep.sampled else ", whatever else is varied"
                rest *= len(self._sweep.axes) > 1
                yield self._outlier(kind, places, f"With {self._named(places)}, the party wins {how}{rest}.")

    def dominant(self) -> Iterator[Outlier]:
        means = self._means()
        if len(means) > 1 and self._axis.name != "foe":
            best, second = sorted(means, key=means.__getitem__, reverse=True)[:2]
            lines, lead = [line for line in self._lines if best in line], means[best] - means[second]
            is_beaten = any(self._clear_gap(max(line.values()), line[best]) > 0 for line in lines)
            is_clear = any(self._clear_gap(line[best], line[second]) > 0 for line in lines if second in line)
            if lead >= LEAD and is_clear and not is_beaten:
                leads = f"leads {self._axis.values[second].label} by {100 * lead:.1f} points on average"
                yield self._outlier(
                    Outlier.KIND_DOMINANT, [best], f"{self._named([best])} is never beaten, and {leads}."
                )

    def idle(self) -> Iterator[Outlier]:
        """A gap that is not clear may still be there, so this needs enough fights to rule one out."""
        if self._lines and all(self._widest_possible_gap(line) <= NEGLIGIBLE for line in self._lines):
            widest = max(max(line.values()).win - min(line.values()).win for line in self._lines)
            is_inert = all(map(self._has_the_same_figures, self._lines))
            moves = (
                "changes no result" if is_inert else f"moves the party's chance by {100 * widest:.1f} points at most"
            )
            yield self._outlier(Outlier.KIND_NEVER_MATTERS, [], f"{self._axis.name} never matters: it {moves}.")

    def cliffs(self) -> Iterator[Outlier]:
        steepest: dict[int, tuple[float, _Point, _Point]] = {}
        for line in self._lines:
            for place in (place for place in line if place + 1 in line):
                low, high = sorted(pair := (line[place], line[place + 1]))
                if self._clear_gap(high, low) >= CLIFF and high.win - low.win > steepest.get(place, (0,))[0]:
                    steepest[place] = (high.win - low.win, *pair)
        for place in sorted(sorted(steepest, key=lambda place: -steepest[place][0])[:_MOST_CLIFFS]):
            _, before, after = steepest[place]
            first, second = (self._axis.values[p].label for p in (place, place + 1))
            rest = in_words(self._sweep, self._sweep.variants[before.variant].values, without=self._number)
            chances = f"from {words.amount(WIN, before.win)} to {words.amount(WIN, after.win)}"
            message = (
                f"There is a cliff in {self._axis.name}: from {first} to {second}, the party's chance goes {chances}"
            )
            outlier = self._outlier(
                Outlier.KIND_CLIFF, [place, place + 1], f"{message}{f', with {rest}' * bool(rest)}."
            )
            outlier.variants.extend([before.variant, after.variant])
            yield outlier

    def _means(self) -> dict[int, float]:
        """Each value's mean chance over the fullest lines, so that like is compared with like."""
        fullest = max(self._lines, key=len, default={})
        lines = [line for line in self._lines if line.keys() >= fullest.keys()]
        return {place: math.fsum(line[place].win for line in lines) / len(lines) for place in fullest}

    def _clear_gap(self, high: _Point, low: _Point) -> float:
        """The least by which one is above the other. Shared seeds only narrow the truth, so they are left out."""
        return high.win - low.win - self._z * self._standard_error(high, low)

    def _widest_possible_gap(self, line: Line) -> float:
        """Every line must pass, so none needs a stricter confidence. Where no fight differed, few ever can."""
        if self._has_the_same_figures(line):
            return statistics.most_unseen(self._confidence) / self._sweep.fights
        high, low = max(line.values()), min(line.values())
        return high.win - low.win + statistics.normal_quantile(self._confidence) * self._standard_error(high, low)

    def _has_the_same_figures(self, line: Line) -> bool:
        first, *others = (self._sweep.variants[point.variant].figures for point in line.values())
        return all(figures == first for figures in others)

    def _standard_error(self, *points: _Point) -> float:
        fights = self._sweep.fights
        variance = sum(p * (1 - p) for p in ((point.win * fights + 1) / (fights + 2) for point in points))
        return math.sqrt(variance / fights)

    def _named(self, places: list[int]) -> str:
        labels = [self._axis.values[place].label for place in places]
        is_a_run = self._axis.ordered and len(places) > 2 and all(b - a == 1 for a, b in itertools.pairwise(places))
        return f"{self._axis.name} = {f'{labels[0]} to {labels[-1]}' if is_a_run else words.some(labels)}"

    def _outlier(self, kind: Outlier.Kind.ValueType, places: list[int], message: str) -> Outlier:
        return Outlier(kind=kind, axis=self._number, values=places, message=message)
