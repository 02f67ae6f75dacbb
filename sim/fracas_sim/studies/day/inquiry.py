"""A day as a study: checked, played and reported."""

from collections.abc import Iterator

from fracas.v1.day_pb2 import Day, DayFight, DayStop
from fracas.v1.findings_pb2 import StudyResult
from fracas_sim import limits
from fracas_sim.kernel.travel import MOST_ORDERS
from fracas_sim.run.runner import Runner
from fracas_sim.run.work import Portion
from fracas_sim.scenario import defaults
from fracas_sim.scenario.problems import Unreadable, quote
from fracas_sim.studies.balance.inquiry import Brief, check_study_size
from fracas_sim.studies.day import fights, pack, party
from fracas_sim.studies.day.conclusions import conclusions
from fracas_sim.studies.day.market import Market
from fracas_sim.studies.day.report import Outline, summarise
from fracas_sim.studies.day.sums import DaySums
from fracas_sim.studies.day.work import Days
from fracas_sim.studies.playing import checked
from fracas_sim.studies.summary import round_limit_warning


class Marching:
    def __init__(self, brief: Brief) -> None:
        day, problems = brief.study.day, brief.problems
        self._brief, self._camp = brief, checked(party.camp_of(brief.base), problems.cancel)
        self._market = Market(day, self._camp)
        self._sums: DaySums | None = None
        self._plan, self._steps = Day(stores=day.stores, prices=day.prices), list[tuple[str, bool]]()
        self._labels = [seat.label for _who, seat in party.travellers_in(brief.base)]
        self._fights = sum(not step.HasField("stop") for step in day.steps)
        self.most_fights = brief.study.fights * self._fights
        if not self._fights and not problems.has_faults_within("day"):
            problems.fault("day.steps", "a day needs at least one fight; for the study's scenario, write: - fight")
        if len(self._labels) * len(day.steps) > limits.MEMBER_STEPS:
            size = f"{len(self._labels)} members times {len(day.steps)} steps"
            problems.fault("day.steps", f"{size} is over the limit of {limits.MEMBER_STEPS:,}")
            return
        for number, step in enumerate(day.steps):
            if step.HasField("stop"):
                self._add_stop(step.stop, f"day.steps[{number}].stop")
            else:
                self._add_fight(step.fight, f"day.steps[{number}].fight")

    def _add_fight(self, fight: DayFight, path: str) -> None:
        encounter = fights.encounter_of(fight, path, self._brief)
        self._steps.append((fights.name_of(fight, 1 + sum(is_fight for _name, is_fight in self._steps)), True))
        if encounter is not None:
            self._plan.steps.add().fight.scenario.scenario.CopyFrom(encounter.scenario)
            self._brief.pass_on_warnings(encounter, path)
        check_study_size(max(self._plan.ByteSize(), self._brief.study.ByteSize()))

    def _add_stop(self, stop: DayStop, path: str) -> None:
        problems, orders = self._brief.problems, 0
        self._steps.append((stop.name or f"stop {1 + sum(not is_fight for _name, is_fight in self._steps)}", False))
        self._plan.steps.add(stop=stop)
        for field, dice in stop.loot.ListFields():
            problems.attempt(f"{path}.loot.{field.name}", self._check_amount, dice)
        if stop.HasField("patch_up"):
            problems.attempt(f"{path}.patch_up", self._check_amount, stop.patch_up)
        for how in "buy", "craft":
            for number, wish in enumerate(getattr(stop, how)):
                wanted = problems.attempt(f"{path}.{how}[{number}]", self._market.orders, wish, how == "craft")
                orders += len(wanted or ())
        if orders > MOST_ORDERS:
            problems.fault(
                path, f"this buys and crafts {orders:,} of the party's items, over the limit of {MOST_ORDERS:,}"
            )
        if stop.recover and not pack.has_grit(self._camp):
            problems.warn(f"{path}.recover", "recover does nothing, since only harm: health_and_grit has grit")
        if all(field.name == "name" for field, _value in stop.ListFields()):
            problems.warn(path, "this stop does nothing; say what happens there, as in stop: {rest: 2}")

    def _check_amount(self, dice: str) -> None:
        """Raises `Unreadable`."""
        amount = defaults.amount(dice, self._camp.rules)
        if amount.bonus < 0 and not amount.dice:
            raise Unreadable("this must be at least 0")

    def play(self, runner: Runner) -> Iterator[float]:
        study = self._brief.study
        work = Days(self._plan.SerializeToString(), self._camp.scenario.SerializeToString(), study.seed, self._fights)
        for report in runner.play([Portion(work, 0, study.fights)]):
            self._sums = report.sums
            yield report.sums.days / study.fights if report.sums else 0.0

    def report(self, result: StudyResult) -> None:
        for warning in self._brief.problems.warnings():  # Without its line, which a stored job does not know.
            result.warnings.add(field=warning.field, message=warning.message)
        if self._sums is None:
            return
        members = list(zip(self._labels, pack.member_resources(self._camp), strict=True))
        outline = Outline(self._steps, pack.party_resources(self._plan, self._camp), members)
        summarise(outline, self._sums, result.confidence, result.day)
        result.fights = result.day.days * self._fights
        for number, (step, sums) in enumerate(zip(self._plan.steps, self._sums.named()[1:], strict=True)):
            if cause := round_limit_warning(step.fight.scenario.scenario, sums.out_of_time, sums.days):
                path, name = f"day.steps[{number}].fight", quote(self._steps[number][0])
                message = f"in {name}, {cause}; whoever is standing then survives"
                result.warnings.add(field=path, message=message)
        result.conclusions.extend(conclusions(result.day) if result.complete else ())
