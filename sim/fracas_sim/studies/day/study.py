"""Plays and reports one day in full: as a study of its own, or as the value that a tune has chosen."""

from collections.abc import Generator, Iterator
from typing import cast

from fracas.v1.day_pb2 import DayResult
from fracas.v1.findings_pb2 import StudyResult
from fracas_sim import rulesets
from fracas_sim.cancellation import Cancel
from fracas_sim.errors import quote
from fracas_sim.estimates.result import round_limit_warning
from fracas_sim.execution.fights_work import validate_resolved
from fracas_sim.execution.progress import rescaled
from fracas_sim.execution.runner import Runner
from fracas_sim.execution.work import FightRange
from fracas_sim.planning.encounters import choices_of, plans_of
from fracas_sim.planning.planner import PLANNING_SHARE
from fracas_sim.planning.sentences import describe_plan
from fracas_sim.studies.base import StudySpec
from fracas_sim.studies.day import pack, party
from fracas_sim.studies.day.conclusions import conclusions
from fracas_sim.studies.day.money import money_of
from fracas_sim.studies.day.result import DayOutline, summarise
from fracas_sim.studies.day.totals import DayTotals
from fracas_sim.studies.day.variant import DayVariant
from fracas_sim.studies.day.work import DayWork
from fracas_sim.studies.variants.plans import find_full_plans
from fracas_sim.studies.variants.subject import styles_to_search


def outline_of(variant: DayVariant, cancel: Cancel) -> DayOutline:
    written = variant.written
    is_as_written = variant.scenario is written.base.scenario
    base, dawn = (
        (written.base, written.dawn)
        if is_as_written
        else (validate_resolved(scenario, cancel, warns=False) for scenario in (variant.scenario, variant.dawn))
    )
    labels = [entry.label for _index, entry in party.roster_entries(base)]
    steps = [(name, step.is_fight) for name, step in zip(variant.step_names, written.names, strict=True)]
    members = list(zip(labels, pack.member_resources(dawn), strict=True))
    return DayOutline(steps, pack.party_resources(variant.day, dawn), members)


class DayRun:
    """`planned` has its plans."""

    def __init__(self, planned: DayVariant, seed: int, cancel: Cancel) -> None:
        self._day, self._seed, self._outline = planned, seed, outline_of(planned, cancel)
        self._totals: DayTotals | None = None
        encounters = (validate_resolved(scenario, cancel, warns=False) for scenario in planned.fights)
        self._plans = [plans_of(encounter.scenario, choices_of(encounter))[0] for encounter in encounters]

    def play(self, runner: Runner, days: int) -> Generator[float, None, None]:
        for report in runner.play([FightRange(DayWork(self._day.rows(), self._seed), 0, days)]):
            self._totals = report.sums
            yield report.sums.moments.fights / days if report.sums else 0.0

    def report(self, result: StudyResult, day: DayResult, field: str) -> None:
        """`field` is the study's that holds the day."""
        if (totals := self._totals) is None:
            return
        summarise(self._outline, totals, result.confidence, day)
        day.notable.seed = self._seed
        day.money.CopyFrom(money_of(self._day.day, self._day.scenario))
        for played, plan in zip((step for step in day.steps if step.is_fight), self._plans, strict=True):
            if plan is not None:
                played.plan.CopyFrom(plan)
                played.plan_summary = describe_plan(plan)
        steps = totals.sums.as_structs()[1:]
        for number, scenario in self._day.fights_by_step.items():
            if cause := round_limit_warning(scenario, steps[number].out_of_time, steps[number].days):
                path, name = f"{field}.steps[{number}].fight", quote(self._day.step_names[number])
                result.warnings.add(field=path, message=f"in {name}, {cause}; whoever is standing then survives")
        can_kill = any(rulesets.can_kill(rulesets.rules_in_force(scenario)) for scenario in self._day.fights)
        result.conclusions.extend(conclusions(day, can_kill) if result.complete else ())


class DayStudy:
    def __init__(self, spec: StudySpec) -> None:
        self._spec, self.max_fights = spec, spec.study.fights
        self._run: DayRun | None = None
        self.topic = f"a day of {count} fights" if (count := len(spec.subject.fights)) > 1 else "a day of one fight"

    def play(self, runner: Runner) -> Iterator[float]:
        study, day = self._spec.study, cast(DayVariant, self._spec.subject)
        share = PLANNING_SHARE * bool(styles_to_search(day))
        (state,) = yield from rescaled(find_full_plans(runner, study.effort, [day]), 0, share)
        self._run = DayRun(day.with_plans(state), study.seed, self._spec.problems.cancel)
        yield from rescaled(self._run.play(runner, study.fights), share, 1)

    def report(self, result: StudyResult) -> None:
        if self._run is not None:
            self._run.report(result, result.day, "day")
            result.fights = result.day.days
