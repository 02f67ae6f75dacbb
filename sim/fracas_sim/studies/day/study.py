"""Validates, plays and reports a day study."""

from collections.abc import Iterator

from fracas.v1.day_pb2 import Day, DayFight, DayStop
from fracas.v1.findings_pb2 import StudyResult
from fracas.v1.plan_pb2 import Plan
from fracas.v1.rules_pb2 import HouseRules
from fracas.v1.scenario_pb2 import Scenario
from fracas_sim import limits
from fracas_sim.cancellation import Cancel
from fracas_sim.errors import ParseError, quote
from fracas_sim.estimates.result import round_limit_warning
from fracas_sim.execution.fights_work import validate_resolved
from fracas_sim.execution.progress import rescaled
from fracas_sim.execution.runner import Runner
from fracas_sim.execution.work import FightRange
from fracas_sim.kernel.model.day import MAX_RESTOCK_ORDERS
from fracas_sim.planning.encounters import choices_of, plans_of
from fracas_sim.planning.planner import PLANNING_SHARE, find_plans, with_plans
from fracas_sim.planning.sentences import describe_plan
from fracas_sim.scenario.plans.choices import searching_styles
from fracas_sim.scenario.validate.amounts import parse_amount
from fracas_sim.studies.base import StudySpec, check_study_size
from fracas_sim.studies.day import fights, pack, party
from fracas_sim.studies.day.conclusions import conclusions
from fracas_sim.studies.day.game import DayGame
from fracas_sim.studies.day.market import Market
from fracas_sim.studies.day.result import DayOutline, summarise
from fracas_sim.studies.day.totals import DaySums
from fracas_sim.studies.day.work import DayWork


class DayStudy:
    def __init__(self, spec: StudySpec) -> None:
        day, problems = spec.study.day, spec.problems
        self._spec, self._dawn = spec, validate_resolved(party.build_stop_scenario(spec.base), problems.cancel)
        self._market = Market(day, self._dawn)
        self._sums: DaySums | None = None
        self._plans: list[Plan | None] = []  # The party's, for each fight.
        self._day, self._steps = Day(stores=day.stores, prices=day.prices), list[tuple[str, bool]]()
        self._labels = [entry.label for _index, entry in party.roster_entries(spec.base)]
        self._fights = sum(not step.HasField("stop") for step in day.steps)
        self.max_fights = spec.study.fights * self._fights
        if not self._fights and not problems.has_errors_within("day"):
            problems.add_error("day.steps", "a day needs at least one fight; for the study's scenario, write: - fight")
        if len(self._labels) * len(day.steps) > limits.MEMBER_STEPS:
            size = f"{len(self._labels)} members times {len(day.steps)} steps"
            problems.add_error("day.steps", f"{size} is over the limit of {limits.MEMBER_STEPS:,}")
            return
        for number, step in enumerate(day.steps):
            if step.HasField("stop"):
                self._add_stop(step.stop, f"day.steps[{number}].stop")
            else:
                self._add_fight(step.fight, f"day.steps[{number}].fight")

    def _add_fight(self, fight: DayFight, path: str) -> None:
        encounter = fights.prepare_fight(fight, path, self._spec)
        self._steps.append((fights.fight_name(fight, 1 + sum(is_fight for _name, is_fight in self._steps)), True))
        if encounter is not None:
            self._day.steps.add().fight.scenario.scenario.CopyFrom(encounter.scenario)
            self._spec.forward_warnings(encounter, path)
        check_study_size(max(self._day.ByteSize(), self._spec.study.ByteSize()))

    def _add_stop(self, stop: DayStop, path: str) -> None:
        problems, orders = self._spec.problems, 0
        self._steps.append((stop.name or f"stop {1 + sum(not is_fight for _name, is_fight in self._steps)}", False))
        self._day.steps.add(stop=stop)
        for field, dice in stop.loot.ListFields():
            problems.attempt(f"{path}.loot.{field.name}", self._validate_amount, dice)
        if stop.HasField("patch_up"):
            problems.attempt(f"{path}.patch_up", self._validate_amount, stop.patch_up)
        for how in "buy", "craft":
            for number, restock in enumerate(getattr(stop, how)):
                wanted = problems.attempt(f"{path}.{how}[{number}]", self._market.orders, restock, how == "craft")
                orders += len(wanted or ())
        if orders > MAX_RESTOCK_ORDERS:
            problems.add_error(path, f"this buys and crafts {orders:,} items, over the limit of {MAX_RESTOCK_ORDERS:,}")
        if stop.recover and self._dawn.rules.harm != HouseRules.HARM_HEALTH_AND_GRIT:
            problems.warn(f"{path}.recover", "recover does nothing, since only harm: health_and_grit has grit")
        if all(field.name == "name" for field, _value in stop.ListFields()):
            problems.warn(path, "this stop does nothing; say what happens there, as in stop: {rest: 2}")

    def _validate_amount(self, dice: str) -> None:
        amount = parse_amount(dice, self._dawn.rules)
        if amount.bonus < 0 and not amount.dice:
            raise ParseError("this must be at least 0")

    def play(self, runner: Runner) -> Iterator[float]:
        study, dawn = self._spec.study, self._dawn.scenario
        scenarios = [step.fight.scenario.scenario for step in self._day.steps if not step.HasField("stop")]
        styles, game = (
            set[int]().union(*map(searching_styles, scenarios)),
            DayGame(self._day.SerializeToString(), dawn.SerializeToString()),
        )
        share = PLANNING_SHARE * bool(styles)
        (state,) = yield from rescaled(find_plans(runner, [(game, styles)], study.effort * self._fights), 0, share)
        for number, scenario in enumerate(scenarios if state else ()):
            scenario.CopyFrom(with_plans(scenario, state, number))
        self._plans = [_party_plan(scenario, self._spec.problems.cancel) for scenario in scenarios]
        work = DayWork(self._day.SerializeToString(), dawn.SerializeToString(), study.seed, self._fights)
        for report in runner.play([FightRange(work, 0, study.fights)]):
            self._sums = report.sums
            yield share + (1 - share) * (report.sums.days / study.fights if report.sums else 0.0)

    def report(self, result: StudyResult) -> None:
        if self._sums is None:
            return
        members = list(zip(self._labels, pack.member_resources(self._dawn), strict=True))
        outline = DayOutline(self._steps, pack.party_resources(self._day, self._dawn), members)
        summarise(outline, self._sums, result.confidence, result.day)
        for played, plan in zip((step for step in result.day.steps if step.is_fight), self._plans, strict=True):
            if plan is not None:
                played.plan.CopyFrom(plan)
                played.plan_summary = describe_plan(plan)
        result.fights = result.day.days * self._fights
        for number, (step, sums) in enumerate(zip(self._day.steps, self._sums.as_structs()[1:], strict=True)):
            if cause := round_limit_warning(step.fight.scenario.scenario, sums.out_of_time, sums.days):
                path, name = f"day.steps[{number}].fight", quote(self._steps[number][0])
                result.warnings.add(field=path, message=f"in {name}, {cause}; whoever is standing then survives")
        result.conclusions.extend(conclusions(result.day) if result.complete else ())


def _party_plan(scenario: Scenario, cancel: Cancel) -> Plan | None:
    return plans_of(scenario, choices_of(validate_resolved(scenario, cancel, warns=False)))[0]
