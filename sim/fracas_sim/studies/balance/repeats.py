"""Variants on the same seeds, as written and in each setting of `repeat_over`."""

import itertools
import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from fracas.v1.changes_pb2 import Axis, Change
from fracas.v1.findings_pb2 import DIRECTION_UNCLEAR, StudyResult
from fracas.v1.scenario_pb2 import Scenario
from fracas_sim import limits
from fracas_sim.run.runner import Runner
from fracas_sim.run.work import Portion
from fracas_sim.scenario import defaults, spelling
from fracas_sim.scenario.problems import Unreadable, quote
from fracas_sim.studies.balance import axes, draws
from fracas_sim.studies.balance.changes import Edit, changed, why_refused
from fracas_sim.studies.balance.inquiry import Brief
from fracas_sim.studies.balance.measures import Arm, Moments
from fracas_sim.studies.balance.pairs import fights_of

_GROUP = 15  # Variants that are played beside the first at once. Each needs a record of its own.
_DISTANCES = ("2", "6", "12", "24")


@dataclass
class Setting:
    changes: list[Change]
    groups: list[list[Arm]] = field(default_factory=list)
    fault: str = ""

    def __str__(self) -> str:
        return "with " + ", ".join(f"{c.path} = {c.value}" for c in self.changes) if self.changes else "as written"

    @property
    def arms(self) -> list[Arm]:
        """The first variant's, and those of the others that have been played."""
        return [arm for n, group in enumerate(self.groups) for arm in group[n > 0 :]]


class Repeats:
    """`variants` are lists of edits, made after those of the setting."""

    def __init__(self, variants: list[list[Edit]], repeat_over: Sequence[Axis], path: str, brief: Brief) -> None:
        self._variants, self._brief, self._path, scenario = variants, brief, path, brief.base.scenario
        found = [
            axes.read_axis(_with_usual_values(axis, scenario), f"{path}[{n}]", scenario, brief)
            for n, axis in enumerate(repeat_over)
        ]
        self._axes = [axis for axis in found if axis]
        self._count = 1 + axes.count_settings(self._axes) * bool(self._axes)
        if self._count > 1 + limits.REPEATS:
            brief.problems.fault(path, f"this makes {self._count - 1:,} settings, over the limit of {limits.REPEATS:,}")
        elif self._count * len(variants) > limits.VARIANTS:
            brief.problems.fault(path, f"with its repeats, this is over the limit of {limits.VARIANTS:,} variants")
        self._groups = range(1, max(2, len(variants)), _GROUP)
        self.most_fights = self._count * (len(variants) - 1 + len(self._groups)) * brief.study.fights
        self._settings: list[Setting] = []

    @property
    def played(self) -> list[Setting]:
        return [setting for setting in self._settings if setting.groups and not setting.fault]

    @property
    def fights(self) -> int:
        return sum(group[0].fights * len(group) for setting in self._settings for group in setting.groups)

    def play(self, runner: Runner) -> Iterator[float]:
        owners: list[tuple[Setting, int]] = []
        for report in runner.play(self._portions(owners)):
            setting, group = owners[report.number]
            if report.refusal:
                setting.fault = why_refused(report.refusal)
            elif report.sums and report.sums.fights > 1 and (report.done or group == 0):
                setting.groups[group:] = [report.sums.arms()]
            share = report.sums.fights / self._brief.study.fights if report.sums else 0
            yield (report.number + share) / (self._count * len(self._groups))

    def _portions(self, owners: list[tuple[Setting, int]]) -> Iterator[Portion[Moments]]:
        study = self._brief.study
        for values in [(), *itertools.product(*(axis.values for axis in self._axes))][: self._count]:
            changes = [Change(path=axis.name, value=v.label) for axis, v in zip(self._axes, values, strict=False)]
            self._settings.append(setting := Setting(changes))
            try:
                scenario = changed(self._brief.base.scenario, values)
                first = changed(scenario, self._variants[0])
                for group, at in enumerate(self._groups):
                    others = [changed(scenario, edits) for edits in self._variants[at : at + _GROUP]]
                    owners.append((setting, group))
                    yield fights_of(first, *others, seed=study.seed, stop=study.fights)
            except Unreadable as cause:
                setting.fault = str(cause)

    def warn(self, result: StudyResult, place: int) -> None:
        if refused := [setting for setting in self._settings if setting.fault]:
            more = f", and so were {len(refused) - 1:,} more" * (len(refused) > 1)
            message = f"the repeat {refused[0]} was left out{more}: {refused[0].fault}"
            result.warnings.add(field=self._path, message=message)
        for setting in self.played:
            if drawn := _first_affected_by_draws(setting.arms, place, result.confidence):
                result.warnings.add(message=f"{setting}, in one variant {draws.in_words(drawn, place)}")
                break
        for number, axis in enumerate(self._axes):
            if self._is_idle(number):
                message = f"repeating over {quote(axis.name)} tests nothing, because it changes no result here"
                result.warnings.add(field=f"{self._path}[{number}]", message=message)

    def _is_idle(self, axis: int) -> bool:
        """The scenario may never read it, or every variant may write over it."""
        lines = defaultdict[tuple[str, ...], list[list[Arm]]](list)
        for setting in (setting for setting in self.played if setting.changes):
            lines[tuple(change.value for n, change in enumerate(setting.changes) if n != axis)].append(setting.arms)
        alike = [line.count(line[0]) == len(line) for line in lines.values() if len(line) > 1]
        return bool(alike) and all(alike)


def _first_affected_by_draws(arms: list[Arm], place: int, confidence: float) -> Arm | None:
    """The first variant whose draws are many, or could undo a clear difference."""
    for arm in arms:
        gap = arm.difference(place, confidence)
        lower = arms[0] if gap.value > 0 else arm
        if draws.affect(lower, place, math.inf if gap.direction == DIRECTION_UNCLEAR else abs(gap.value)):
            return lower
        if draws.affect(arm, place, math.inf):
            return arm
    return None


def _with_usual_values(axis: Axis, scenario: Scenario) -> Axis:
    match "" if axis.values or axis.add else spelling.fold(axis.path):
        case "tactics":
            return Axis(path="tactics.style", values=["simple", "tactical"])
        case "distance":
            return Axis(path="distance", values=_DISTANCES)
        case "first":
            return Axis(path="first", values=[defaults.side_name(side, k) for k, side in enumerate(scenario.sides)])
    return axis
