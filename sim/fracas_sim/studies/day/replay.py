"""One day of a run, played again step by step, with the events of each fight."""

from collections.abc import Generator, Iterator
from typing import Any, cast

from fracas.v1.day_replay_pb2 import DayStarted, Holding, ReplayDayRequest, ReplayDayResponse, StepEnded
from fracas.v1.replay_pb2 import FightStarted
from fracas_sim import limits
from fracas_sim.cancellation import Cancel
from fracas_sim.errors import Problems, invalid_input
from fracas_sim.execution.backend import ThreadBackend
from fracas_sim.execution.progress import finish
from fracas_sim.execution.runner import Runner
from fracas_sim.execution.thread_pool import ThreadPool
from fracas_sim.kernel import ENGINE_VERSION
from fracas_sim.kernel.model.day import ProfitPart, Resource, StepSums
from fracas_sim.kernel.model.starting_health import starting_health
from fracas_sim.kernel.model.state import Fight
from fracas_sim.planning.encounters import Planned, choices_of, plans_of
from fracas_sim.replays.playback import Playback
from fracas_sim.replays.replay import replay_pages
from fracas_sim.scenario.bestiary.bestiary import BestiaryChain
from fracas_sim.scenario.prepare import BUILT_IN_BESTIARIES, Encounter
from fracas_sim.scenario.validate.ranges import validate_ranges
from fracas_sim.studies.base import StudySpec
from fracas_sim.studies.day.money import money_of
from fracas_sim.studies.day.result import DayOutline
from fracas_sim.studies.day.study import outline_of
from fracas_sim.studies.day.totals import DaySums
from fracas_sim.studies.day.variant import DayVariant
from fracas_sim.studies.day.work import PreparedDay
from fracas_sim.studies.request import read_spec
from fracas_sim.studies.variants.change_lists import Edits
from fracas_sim.studies.variants.plans import find_full_plans

DAWN = -1
MAX_SCENARIO_BYTES = 2 << 20  # With a page of events, it must fit in gRPC's 4 MB.
MAX_WARNINGS = 100


def replay_day(
    request: ReplayDayRequest, pool: ThreadPool, cancel: Cancel, chain: BestiaryChain = BUILT_IN_BESTIARIES
) -> Generator[ReplayDayResponse, None, None]:
    """Nothing is played ahead of the reader. Raises `InvalidInput`."""
    spec, variant = _read_request(request, cancel, chain)
    study, number = spec.study, request.day
    (state,) = finish(find_full_plans(Runner(ThreadBackend(pool), cancel), study.effort, [variant]))
    variant = variant.with_plans(state)
    day, outline = PreparedDay(variant.day, variant.dawn, cancel), outline_of(variant, cancel)
    day.set_seed(study.seed)
    holdings, fights = _Holdings(outline, day), iter(day.fights)
    started = DayStarted(name=spec.name, seed=study.seed, day=number, engine_version=ENGINE_VERSION)
    started.money.CopyFrom(money_of(variant.day, variant.scenario))
    started.warnings.extend(spec.warnings()[:MAX_WARNINGS])
    for step, (name, is_fight) in enumerate([("dawn", False), *outline.steps], DAWN):
        header: dict[str, Any] = {"step": step, "name": name, "is_fight": is_fight}
        if is_fight:
            encounter, record = next(fights)
            for part in _fight_parts(day, encounter, record, number, study.effort if state else None, cancel):
                part.MergeFrom(ReplayDayResponse(**header))
                yield part
        words = _finish(day.play_step(step - DAWN, number, number + 1), cancel)
        ended = holdings.after(DaySums([words]).as_structs()[0])
        yield ReplayDayResponse(**header, step_ended=ended, day_started=started if step == DAWN else None)
        if not ended.survived:
            return


def _read_request(request: ReplayDayRequest, cancel: Cancel, chain: BestiaryChain) -> tuple[StudySpec, DayVariant]:
    spec = read_spec(request.study, cancel, chain)
    spec.problems.raise_errors()
    if not spec.is_day:
        raise invalid_input("this study has no day to replay; a scenario's fights are replayed by their own numbers")
    if request.day >= limits.FIGHT_NUMBERS:
        raise invalid_input(f"days are numbered from 0 to the limit of {limits.FIGHT_NUMBERS - 1:,}", "day")
    changes, own = ReplayDayRequest(set=request.set, add=request.add), spec._replace(problems=Problems(cancel))
    validate_ranges(changes, "", own.problems)
    own.problems.raise_errors()
    edits = Edits(changes, "", own)
    variant = edits.validate(spec.subject) if edits.edits else spec.subject
    own.problems.raise_errors()
    return spec, cast(DayVariant, variant)


def _finish(slices: Generator[None, None, list[int]], cancel: Cancel) -> list[int]:
    while True:
        cancel.check()
        try:
            next(slices)
        except StopIteration as end:
            return cast(list[int], end.value)


def _fight_parts(
    day: PreparedDay, encounter: Encounter, record: Fight, number: int, effort: int | None, cancel: Cancel
) -> Iterator[ReplayDayResponse]:
    """A second record plays the fight with a log. It reads what the party carries, and leaves that as it is."""
    logged = day.pack_fight(encounter)
    logged.step.first_day = number
    planned = Planned(encounter, logged, effort, plans_of(encounter.scenario, choices_of(encounter)), {})
    playback = Playback(encounter, planned, logged, record.now.seed, number, cancel)
    party = zip(logged.step.party_members[: logged.step.member_count], day.batch.carried, strict=False)
    health = {member.combatant: starting_health(logged, member, carried) for member, carried in party}
    if not any(health.values()):
        return
    thresholds = {who: logged.combatants[who].threshold for who in health}
    for index, page in enumerate(replay_pages(playback, cancel)):
        part = ReplayDayResponse(events=page.events)
        if index == 0:
            _write_carried_state(part.events[0].fight_started, health, thresholds)
            if encounter.scenario.ByteSize() <= MAX_SCENARIO_BYTES:
                part.scenario.CopyFrom(encounter.scenario)
        yield part


def _write_carried_state(started: FightStarted, health: dict[int, int], thresholds: dict[int, int]) -> None:
    del started.warnings[:]  # Dawn has given them.
    for who, left in health.items():
        started.combatants[who].health, started.combatants[who].threshold = left, thresholds[who]


class _Holdings:
    """Reads what the party has from the sums of one day, and compares it with what it had a step earlier."""

    def __init__(self, outline: DayOutline, day: PreparedDay) -> None:
        self._outline, self._party = outline, day.batch.parties[0]
        self._before: StepSums | None = None
        self._profit = dict.fromkeys(ProfitPart, 0)

    def after(self, sums: StepSums) -> StepEnded:
        before, self._before = self._before or sums, sums
        ended = StepEnded(survived=bool(sums.survived), won=bool(sums.won), went_short=bool(sums.went_short))
        ended.party.extend(_holding(what, before, sums) for what in self._outline.resources)
        for number, (name, resources) in enumerate(self._outline.members):
            was, now = before.members[number], sums.members[number]
            ended.members.add(name=name, dead=bool(now.dead), holdings=[_holding(what, was, now) for what in resources])
        for part in ProfitPart:
            gain, self._profit[part] = self._party.profit[part] - self._profit[part], self._party.profit[part]
            if gain and part != ProfitPart.TOTAL:
                ended.profit.add(part=part.name.lower(), chips=gain)
        return ended


def _holding(resource: Resource, before: Any, after: Any) -> Holding:
    had, left = (sums.stocks[resource].left.total for sums in (before, after))
    return Holding(resource=cast(Any, resource.value), left=left, change=left - had)
