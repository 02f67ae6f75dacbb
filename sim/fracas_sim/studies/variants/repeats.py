"""Plays variants on the same seeds, as written and then in each setting of `repeat_over`."""

import itertools
import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from fracas.v1.changes_pb2 import Axis, Change
from fracas.v1.findings_pb2 import DIRECTION_UNCLEAR, StudyResult
from fracas.v1.scenario_pb2 import Scenario
from fracas.v1.study_pb2 import Compare, Weights
from fracas_sim import limits
from fracas_sim.errors import ParseError, quote
from fracas_sim.execution.runner import Runner
from fracas_sim.execution.work import FightRange
from fracas_sim.formats import scalars
from fracas_sim.scenario.resolve import defaults
from fracas_sim.studies.analysis import draws, measures
from fracas_sim.studies.analysis.paired_runs import paired_fights
from fracas_sim.studies.base import StudySpec
from fracas_sim.studies.variants import axes
from fracas_sim.studies.variants.changes import Edit, apply_edits, first_error

_GROUP_SIZE = 15  # Variants paired with the first at one time. Each needs its own kernel record in memory.
_DEFAULT_DISTANCES = ("2", "6", "12", "24")


@dataclass
class Setting:
    changes: list[Change]
    groups: list[list[measures.Arm]] = field(default_factory=list)
    error: str = ""

    def __str__(self) -> str:
        return "with " + ", ".join(f"{c.path} = {c.value}" for c in self.changes) if self.changes else "as written"

    @property
    def arms(self) -> list[measures.Arm]:
        """One for each variant played so far. Every group repeats the first variant, which is listed only once."""
        return [arm for n, group in enumerate(self.groups) for arm in group[n > 0 :]]


class Repeats:
    """Each of `variants` is a list of edits, which are applied after those of the setting."""

    def __init__(self, variants: list[list[Edit]], question: Compare | Weights, path: str, spec: StudySpec) -> None:
        self._variants, self._path, self.spec, self.measure = variants, path, spec, measures.index_of(question.measure)
        given = [_with_default_values(axis, spec.base.scenario) for axis in question.repeat_over]
        found = [axes.resolve_axis(axis, f"{path}[{n}]", spec) for n, axis in enumerate(given)]
        self._axes = [axis for axis in found if axis]
        self._count = 1 + axes.count_settings(self._axes) * bool(self._axes)
        if self._count > 1 + limits.REPEATS:
            message = f"this makes {self._count - 1:,} settings, over the limit of {limits.REPEATS:,}"
            spec.problems.add_error(path, message)
        elif self._count * len(variants) > limits.VARIANTS:
            spec.problems.add_error(path, f"with its repeats, this is over the limit of {limits.VARIANTS:,} variants")
        self._groups = range(1, max(2, len(variants)), _GROUP_SIZE)
        self.max_fights = self._count * (len(variants) - 1 + len(self._groups)) * spec.study.fights
        self._settings: list[Setting] = []

    @property
    def played(self) -> list[Setting]:
        return [setting for setting in self._settings if setting.groups and not setting.error]

    @property
    def fights(self) -> int:
        return sum(group[0].fights * len(group) for setting in self._settings for group in setting.groups)

    def play(self, runner: Runner) -> Iterator[float]:
        owners: list[tuple[Setting, int]] = []
        for report in runner.play(self._ranges(owners)):
            setting, group = owners[report.number]
            if report.error:
                setting.error = first_error(report.error)
            elif report.sums and report.sums.fights > 1 and (report.done or group == 0):
                setting.groups[group:] = [report.sums.arms()]
            share = report.sums.fights / self.spec.study.fights if report.sums else 0
            yield (report.number + share) / (self._count * len(self._groups))

    def _ranges(self, owners: list[tuple[Setting, int]]) -> Iterator[FightRange[measures.Moments]]:
        study = self.spec.study
        for values in [(), *itertools.product(*(axis.values for axis in self._axes))][: self._count]:
            changes = [Change(path=axis.name, value=v.label) for axis, v in zip(self._axes, values, strict=False)]
            self._settings.append(setting := Setting(changes))
            try:
                scenario = apply_edits(self.spec.base.scenario, values)
                first = apply_edits(scenario, self._variants[0])
                for group, at in enumerate(self._groups):
                    others = [apply_edits(scenario, edits) for edits in self._variants[at : at + _GROUP_SIZE]]
                    owners.append((setting, group))
                    yield paired_fights(first, *others, seed=study.seed, stop=study.fights)
            except ParseError as cause:
                setting.error = str(cause)

    def warn(self, result: StudyResult) -> None:
        if invalid := [setting for setting in self._settings if setting.error]:
            more = f", and so were {len(invalid) - 1:,} more" * (len(invalid) > 1)
            message = f"the repeat {invalid[0]} was left out{more}: {invalid[0].error}"
            result.warnings.add(field=self._path, message=message)
        for setting in self.played:
            if drawn := _first_affected_by_draws(setting.arms, self.measure, result.confidence):
                result.warnings.add(message=f"{setting}, in one variant {draws.describe(drawn, self.measure)}")
                break
        for number, axis in enumerate(self._axes):
            if self._has_no_effect(number):
                message = f"repeating over {quote(axis.name)} tests nothing, because it changes no result here"
                result.warnings.add(field=f"{self._path}[{number}]", message=message)

    def _has_no_effect(self, axis: int) -> bool:
        """True if, for example, the rules never read the field or every variant overwrites it."""
        lines = defaultdict[tuple[str, ...], list[list[measures.Arm]]](list)
        for setting in (setting for setting in self.played if setting.changes):
            lines[tuple(change.value for n, change in enumerate(setting.changes) if n != axis)].append(setting.arms)
        identical = [line.count(line[0]) == len(line) for line in lines.values() if len(line) > 1]
        return bool(identical) and all(identical)


def _first_affected_by_draws(arms: list[measures.Arm], measure: int, confidence: float) -> measures.Arm | None:
    """The first variant whose draws are common, or could cancel a clear difference."""
    for arm in arms:
        diff = arm.difference(measure, confidence)
        lower = arms[0] if diff.value > 0 else arm
        if draws.affect_result(lower, measure, math.inf if diff.direction == DIRECTION_UNCLEAR else abs(diff.value)):
            return lower
        if draws.affect_result(arm, measure, math.inf):
            return arm
    return None


def _with_default_values(axis: Axis, scenario: Scenario) -> Axis:
    match "" if axis.values or axis.add else scalars.fold(axis.path):
        case "tactics":
            return Axis(path="tactics.style", values=["simple", "tactical"])
        case "distance":
            return Axis(path="distance", values=_DEFAULT_DISTANCES)
        case "first":
            return Axis(path="first", values=[defaults.side_name(side, k) for k, side in enumerate(scenario.sides)])
    return axis
