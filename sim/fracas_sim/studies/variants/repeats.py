"""Plays variants on the same seeds, as written and then in each setting of `repeat_over`."""

import itertools
import math
from collections import defaultdict
from collections.abc import Generator, Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from fracas.v1.changes_pb2 import Axis, Change
from fracas.v1.findings_pb2 import DIRECTION_UNCLEAR, StudyResult
from fracas.v1.scenario_pb2 import Scenario
from fracas.v1.study_pb2 import Compare, Weights
from fracas_sim import limits
from fracas_sim.errors import ParseError, join_names
from fracas_sim.execution.progress import rescaled
from fracas_sim.execution.runner import Runner
from fracas_sim.execution.work import FightRange
from fracas_sim.formats import scalars
from fracas_sim.planning.planner import PLANNING_SHARE
from fracas_sim.scenario.resolve import defaults
from fracas_sim.studies.analysis import draws, measures
from fracas_sim.studies.analysis.paired_runs import paired_fights
from fracas_sim.studies.base import StudySpec
from fracas_sim.studies.variants import axes
from fracas_sim.studies.variants.changes import Edit, first_error
from fracas_sim.studies.variants.plans import VariantPlanner
from fracas_sim.studies.variants.subject import Subject, styles_to_search

_GROUP_SIZE = 15  # Variants paired with the first at one time. Each needs its own kernel record in memory.
_DEFAULT_DISTANCES = ("2", "6", "12", "24")


@dataclass
class Setting:
    changes: list[Change]
    label: str
    groups: list[list[measures.Arm]] = field(default_factory=list)
    error: str = ""

    def __str__(self) -> str:
        return self.label

    @property
    def arms(self) -> list[measures.Arm]:
        """One for each variant played so far. Every group repeats the first variant, which is listed only once."""
        return [arm for n, group in enumerate(self.groups) for arm in group[n > 0 :]]


class _Group(NamedTuple):
    """Some of a setting's variants, after its first."""

    setting: Setting
    number: int
    variants: list[Subject]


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
        """A group that needs plans is planned and then played. The rest are played as they are built."""
        done = 0
        for needs_plans, groups in itertools.groupby(
            self._all_groups(), lambda g: any(map(styles_to_search, g.variants))
        ):
            for batch in ([group] for group in groups) if needs_plans else [groups]:
                share = PLANNING_SHARE * needs_plans
                if needs_plans:
                    planning = self._plan(runner, *batch)
                    batch = [(yield from rescaled(planning, self._share(done), self._share(done + share)))]
                owners: list[_Group] = []
                for report in runner.play(self._ranges(batch, owners)):
                    setting, number = owners[report.number][:2]
                    if report.error:
                        setting.error = first_error(report.error)
                    elif report.sums and report.sums.fights > 1 and (report.done or number == 0):
                        setting.groups[number:] = [report.sums.arms()]
                    played = report.sums.fights / self.spec.study.fights if report.sums else 0
                    yield self._share(done + report.number + share + (1 - share) * played)
                done += len(owners)

    def _share(self, groups: float) -> float:
        return groups / (self._count * len(self._groups))

    def _plan(self, runner: Runner, group: _Group) -> Generator[float, None, _Group]:
        """Each setting's first variant has a full search, which later groups find in the cache."""
        planner = VariantPlanner(runner, self.spec.study, verifies=self.spec.is_day)
        planned = yield from planner.plan([((), variant) for variant in group.variants])
        return group._replace(variants=planned)

    def _ranges(self, groups: Iterable[_Group], owners: list[_Group]) -> Iterator[FightRange[measures.Moments]]:
        for group in groups:
            owners.append(group._replace(variants=[]))
            yield paired_fights(*group.variants, seed=self.spec.study.seed, stop=self.spec.study.fights)

    def _all_groups(self) -> Iterator[_Group]:
        for values in [(), *itertools.product(*(axis.values for axis in self._axes))][: self._count]:
            changes = [Change(path=axis.name, value=v.label) for axis, v in zip(self._axes, values, strict=False)]
            phrases = [axis.describe(change.value) for axis, change in zip(self._axes, changes, strict=False)]
            label = f"with {join_names(phrases, limits.AXES)}" if changes else "as written"
            self._settings.append(setting := Setting(changes, label))
            try:
                subject = self.spec.subject.changed(values)
                first = subject.changed(self._variants[0])
                for number, at in enumerate(self._groups):
                    others = [subject.changed(edits) for edits in self._variants[at : at + _GROUP_SIZE]]
                    yield _Group(setting, number, [first, *others])
            except ParseError as cause:
                setting.error = str(cause)

    def warn(self, result: StudyResult) -> None:
        if invalid := [setting for setting in self._settings if setting.error]:
            more = f", and so were {len(invalid) - 1:,} more" * (len(invalid) > 1)
            message = f"the repeat {invalid[0]} was left out{more}: {invalid[0].error}"
            result.warnings.add(field=self._path, message=message)
        for setting in self.played:
            if drawn := _first_affected_by_draws(setting.arms, self.measure, result.confidence):
                cause = draws.describe(drawn, self.measure, self.spec.is_day)
                result.warnings.add(message=f"{setting}, in one variant {cause}")
                break
        for number, axis in enumerate(self._axes):
            if self._has_no_effect(number):
                message = f"repeating over {axis.label} tests nothing, because it changes no result here"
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
            return Axis(path="tactics.style", values=["simple", "tactical", "adaptive"])
        case "distance":
            return Axis(path="distance", values=_DEFAULT_DISTANCES)
        case "first":
            return Axis(path="first", values=[defaults.side_name(side, k) for k, side in enumerate(scenario.sides)])
    return axis
