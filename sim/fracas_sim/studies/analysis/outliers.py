"""Finds the outliers of a sweep. A "line" is a set of variants that differ in only one axis."""

import itertools
import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from fracas.v1.findings_pb2 import Outlier, SweepResult
from fracas_sim import statistics
from fracas_sim.cancellation import Cancel
from fracas_sim.errors import join_names
from fracas_sim.statistics import bonferroni
from fracas_sim.studies.analysis.measures import WIN
from fracas_sim.studies.analysis.wording import format_value
from fracas_sim.studies.variants.axes import ResolvedAxis

ALWAYS, NEVER, MIN_LEAD, NEGLIGIBLE, MIN_CLIFF = 0.97, 0.03, 0.05, 0.01, 0.25
_MIN_SAMPLED_VARIANTS, _MAX_CLIFFS = 5, 3


class _Point(NamedTuple):
    win: float
    variant: int


Line = dict[int, _Point]  # By the index of the value on the axis that varies.


def describe_setting(axes: Sequence[ResolvedAxis], setting: Sequence[int], without: int = -1) -> str:
    """Leaves out the axis `without`, and axes with a single value unless there are no others."""
    varied = [n for n, axis in enumerate(axes) if len(axis.values) > 1] or range(len(setting))
    return join_names((axes[n].describe(axes[n].values[setting[n]].label) for n in varied if n != without), len(axes))


def summarise_values(sweep: SweepResult) -> None:
    wins = defaultdict[tuple[int, int], list[float]](list)
    for variant in sweep.variants:
        if not variant.fault and not variant.probe:
            win = variant.figures.win.value
            for key in enumerate(variant.values):
                wins[key].append(win)
    for (axis, index), chances in wins.items():
        value = sweep.axes[axis].values[index]
        value.variants, value.mean_win = len(chances), math.fsum(chances) / len(chances)
        value.least_win, value.most_win = min(chances), max(chances)


def is_one_sided(sweep: SweepResult) -> bool:
    wins = [variant.figures.win.value for variant in sweep.variants if not variant.fault]
    return not wins or min(wins) >= ALWAYS or max(wins) <= NEVER


def find(
    sweep: SweepResult, axes: Sequence[ResolvedAxis], is_day: bool, confidence: float, cancel: Cancel
) -> Iterator[Outlier]:
    if is_one_sided(sweep):
        return
    for number, axis in enumerate(sweep.axes):
        cancel.check()
        if len(axis.values) > 1:
            analysis = _AxisAnalysis(sweep, axes, number, is_day, confidence)
            yield from analysis.always_wins_or_loses()
            yield from analysis.cliffs() if axis.ordered else analysis.dominant()
            yield from analysis.never_matters()


class _AxisAnalysis:
    def __init__(
        self, sweep: SweepResult, axes: Sequence[ResolvedAxis], number: int, is_day: bool, confidence: float
    ) -> None:
        self._axes, self._wins = axes, "survives" if is_day else "wins"
        self._sweep, self._axis_index, self._axis, self._confidence = sweep, number, sweep.axes[number], confidence
        self._z = statistics.normal_quantile(bonferroni(confidence, len(sweep.variants) * len(sweep.axes)))
        lines = defaultdict[tuple[int, ...], Line](dict)
        for position, variant in enumerate(sweep.variants):
            if not variant.fault:
                rest = list(variant.values)
                index = rest.pop(number)
                lines[tuple(rest)][index] = _Point(variant.figures.win.value, position)
        self._lines = [line for line in lines.values() if len(line) > 1]

    def always_wins_or_loses(self) -> Iterator[Outlier]:
        """Skipped with too few fights, and for values that a sample drew too rarely."""
        if statistics.max_unseen(self._confidence) > NEVER * self._sweep.fights:
            return
        enough = _MIN_SAMPLED_VARIANTS if self._sweep.sampled and len(self._sweep.axes) > 1 else 1
        tried = {index: value for index, value in enumerate(self._axis.values) if value.variants >= enough}
        for kind, indices, how in (
            (Outlier.KIND_ALWAYS_WINS, [p for p, v in tried.items() if v.least_win >= ALWAYS], f"{ALWAYS:.0%} or more"),
            (Outlier.KIND_ALWAYS_LOSES, [p for p, v in tried.items() if v.most_win <= NEVER], f"{NEVER:.0%} or less"),
        ):
            if 0 < len(indices) < len(tried):
                rest = " in every variant drawn" if self._sweep.sampled else ", whatever else is varied"
                rest *= len(self._sweep.axes) > 1
                yield self._outlier(
                    kind, indices, f"With {self._describe(indices)}, the party {self._wins} {how}{rest}."
                )

    def dominant(self) -> Iterator[Outlier]:
        means = self._means()
        if len(means) > 1 and self._axis.name != "foe":
            best, second = sorted(means, key=means.__getitem__, reverse=True)[:2]
            lines, lead = [line for line in self._lines if best in line], means[best] - means[second]
            is_beaten = any(self._min_gap(max(line.values()), line[best]) > 0 for line in lines)
            is_clear = any(self._min_gap(line[best], line[second]) > 0 for line in lines if second in line)
            if lead >= MIN_LEAD and is_clear and not is_beaten:
                leads = f"leads {self._axis.values[second].label} by {100 * lead:.1f} points on average"
                message = f"For {self._axis.label}, {self._axis.values[best].label} is never beaten, and {leads}."
                yield self._outlier(Outlier.KIND_DOMINANT, [best], message)

    def never_matters(self) -> Iterator[Outlier]:
        """Needs enough fights to rule out an effect: failing to detect one is not enough."""
        if self._lines and all(self._max_gap(line) <= NEGLIGIBLE for line in self._lines):
            widest = max(max(line.values()).win - min(line.values()).win for line in self._lines)
            moves = f"moves the party's chance by {100 * widest:.1f} points at most"
            effect = "changes no result" if all(map(self._has_identical_results, self._lines)) else moves
            yield self._outlier(
                Outlier.KIND_NEVER_MATTERS, [], f"Changing {self._axis.label} never matters: it {effect}."
            )

    def cliffs(self) -> Iterator[Outlier]:
        steepest: dict[int, tuple[float, _Point, _Point]] = {}
        for line in self._lines:
            for index in (index for index in line if index + 1 in line):
                low, high = sorted(pair := (line[index], line[index + 1]))
                if self._min_gap(high, low) >= MIN_CLIFF and high.win - low.win > steepest.get(index, (0,))[0]:
                    steepest[index] = (high.win - low.win, *pair)
        for index in sorted(sorted(steepest, key=lambda index: -steepest[index][0])[:_MAX_CLIFFS]):
            _, before, after = steepest[index]
            first, second = (self._axis.values[p].label for p in (index, index + 1))
            rest = describe_setting(self._axes, self._sweep.variants[before.variant].values, without=self._axis_index)
            chances = f"from {format_value(WIN, before.win)} to {format_value(WIN, after.win)}"
            message = f"There is a cliff in {self._axis.label}: from {first} to {second}, "
            message += f"the party's chance goes {chances}{f', with {rest}' * bool(rest)}."
            yield self._outlier(Outlier.KIND_CLIFF, [index, index + 1], message, before.variant, after.variant)

    def _means(self) -> dict[int, float]:
        """Each value's mean chance over the most complete lines, so that all are averaged over the same settings."""
        fullest = max(self._lines, key=len, default={})
        lines = [line for line in self._lines if line.keys() >= fullest.keys()]
        return {index: math.fsum(line[index].win for line in lines) / len(lines) for index in fullest}

    def _min_gap(self, high: _Point, low: _Point) -> float:
        """A lower bound on `high` - `low`. It ignores the shared seeds, which is conservative."""
        return high.win - low.win - self._z * self._standard_error(high, low)

    def _max_gap(self, line: Line) -> float:
        """An upper bound on the range of a line. Every line must pass, so no Bonferroni correction is needed."""
        if self._has_identical_results(line):
            return statistics.max_unseen(self._confidence) / self._sweep.fights
        high, low = max(line.values()), min(line.values())
        return high.win - low.win + statistics.normal_quantile(self._confidence) * self._standard_error(high, low)

    def _has_identical_results(self, line: Line) -> bool:
        first, *others = (self._sweep.variants[point.variant].figures for point in line.values())
        return all(figures == first for figures in others)

    def _standard_error(self, *points: _Point) -> float:
        fights = self._sweep.fights
        variance = sum(p * (1 - p) for p in ((point.win * fights + 1) / (fights + 2) for point in points))
        return math.sqrt(variance / fights)

    def _describe(self, indices: list[int]) -> str:
        labels = [self._axis.values[index].label for index in indices]
        is_range = self._axis.ordered and len(indices) > 2 and all(b - a == 1 for a, b in itertools.pairwise(indices))
        values = (
            f"{labels[0]} to {labels[-1]}"
            if is_range
            else " or ".join(join_names(labels).rsplit(" and ", len(labels) > 1))
        )
        axis = self._axes[self._axis_index]
        return f"{axis.label} changed by {values}" if axis.adds and len(labels) > 1 else axis.describe(values)

    def _outlier(self, kind: Outlier.Kind.ValueType, indices: list[int], message: str, *variants: int) -> Outlier:
        return Outlier(kind=kind, axis=self._axis_index, values=indices, message=message, variants=variants)
