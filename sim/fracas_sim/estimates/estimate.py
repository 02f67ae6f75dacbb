"""Runs an estimate: decides how many fights to play in each style, and reports progress."""

import contextlib
import math
import time
from collections.abc import Generator, Iterator
from typing import NamedTuple

from fracas.v1.estimate_pb2 import Estimate, Falls
from fracas.v1.simulator_pb2 import EstimateRequest, StreamEstimateResponse
from fracas.v1.tactics_pb2 import Tactics
from fracas_sim.cancellation import Cancel
from fracas_sim.errors import Problems
from fracas_sim.estimates import falls
from fracas_sim.estimates.by_skill import add_skill_level, party_plays_as, with_party_as
from fracas_sim.estimates.result import event_counts, summarise
from fracas_sim.execution.backend import Backend, ThreadBackend
from fracas_sim.execution.estimate_run import EstimateRun, wait_for_capacity
from fracas_sim.execution.fights_work import FightsWork
from fracas_sim.execution.progress import finish, rescaled
from fracas_sim.execution.runner import Runner
from fracas_sim.execution.thread_pool import REPORT_SECONDS, ThreadPool
from fracas_sim.kernel.compiler import loader
from fracas_sim.planning.encounters import Planned, choices_of, plan_encounter, planning_fights, plans_of
from fracas_sim.planning.planner import PLANNING_SHARE
from fracas_sim.planning.search import max_fights
from fracas_sim.request_options import SKILL_LEVELS, RunOptions, read_run_options
from fracas_sim.scenario.bestiary.bestiary import BestiaryChain
from fracas_sim.scenario.cache import prepare_and_pack
from fracas_sim.scenario.pack.scenario import pack
from fracas_sim.scenario.plans.choices import searching_styles
from fracas_sim.scenario.prepare import BUILT_IN_BESTIARIES
from fracas_sim.statistics import fights_for, wilson

PILOT_THRESHOLD = 10_000  # For fewer fights, stopping every thread to read a pilot costs more than it usually saves.
PILOT_FIGHTS = 1_000
PILOT_CONFIDENCE = 0.9999

_AS_WRITTEN = Tactics.STYLE_UNSPECIFIED
_REPORTED_LEVELS = (*SKILL_LEVELS[:-1], Tactics.STYLE_LOOKAHEAD, SKILL_LEVELS[-1])
_MAX_BRIEF_FIGHTS = 100
_MIN_SECONDS = 1e-3
_UNTIMED_SECONDS = 1.0  # The weight of a run with no time budget in the overall progress.
_THREAD_TASK_SECONDS = 0.04  # Fights count only when their task ends, so short tasks keep reports up to date.


class Estimation:
    """A validated request. The constructor raises `InvalidInput`, and plays nothing."""

    def __init__(
        self,
        request: EstimateRequest,
        cancel: Cancel,
        chain: BestiaryChain = BUILT_IN_BESTIARIES,
        *,
        in_batch: bool = False,
    ) -> None:
        problems, self._cancel = Problems(cancel), cancel
        self.options = read_run_options(request, problems)
        is_brief = self.options.max_fights <= _MAX_BRIEF_FIGHTS and not in_batch
        packed = prepare_and_pack(request, problems, chain, is_brief=is_brief)
        self.encounter, self._template, self._is_shared = packed
        self.counts_falls = request.falls if in_batch else falls.are_wanted(request, self.encounter)
        self._falls: Falls | None = None

    def run(self, workers: ThreadPool | Backend, estimate: Estimate) -> None:
        """Play the fights, and fill in an empty estimate."""
        runs: list[_StyleRun] = []
        for _progress in self._play(workers, runs):
            pass
        self._finish(runs, estimate)

    def run_if_small(self, estimate: Estimate) -> bool:
        """As `run`, but on this thread, and only if the whole run is about one time slice. Returns whether it ran.

        After it has run, this estimation is spent.
        """
        options, encounter, template = self.options, self.encounter, self._template
        if options.seconds or options.by_skill or self.counts_falls or searching_styles(encounter.scenario):
            return False
        work = FightsWork(encounter.scenario.SerializeToString(), options.seed, template)
        if options.max_fights > min(PILOT_THRESHOLD, work.fights_per_slice()):
            return False
        totals = finish(work.open(self._cancel, in_place=not self._is_shared).play(0, options.max_fights))
        planned = Planned(encounter, template, None, plans_of(encounter.scenario, choices_of(encounter)), {})
        summarise(planned, totals, options.seed, options.confidence, estimate)
        return True

    def stream(self, workers: ThreadPool | Backend) -> Generator[StreamEstimateResponse, None, None]:
        """Play the fights, with a report about ten times a second. Closing the generator stops them."""
        runs: list[_StyleRun] = []
        for progress in self._play(workers, runs):
            report = StreamEstimateResponse(progress=progress)
            self._summarise(runs, report.estimate)
            yield report
        report = StreamEstimateResponse(progress=1, done=True)
        self._finish(runs, report.estimate)
        yield report

    @property
    def total_fights(self) -> int:
        """The most that it can play, planning included, or 0 with a time budget."""
        options, scenario = self.options, self.encounter.scenario
        planning = planning_fights(scenario, options.effort, responses=True)
        planning += options.by_skill * len(SKILL_LEVELS) * max_fights(options.effort)
        replayed = self.counts_falls * min(options.max_fights, falls.MAX_FIGHTS)
        return options.total_fights + (planning + replayed) * (not options.seconds)

    def _play(self, workers: ThreadPool | Backend, runs: list["_StyleRun"]) -> Iterator[float]:
        """Play the scenario as written, and then each skill level that differs. Each run is appended as it starts."""
        options, encounter = self.options, self.encounter
        backend = ThreadBackend(workers, options.threads) if isinstance(workers, ThreadPool) else workers
        if isinstance(backend, ThreadBackend):
            if options.seconds or options.lookahead_seconds:
                loader.load()  # Neither this nor waiting for a cluster counts against a time budget.
            else:
                loader.load_for(self._template)  # On this thread, so that Ctrl-C stops a compile.
            backend.seconds = _THREAD_TASK_SECONDS
        yield from (0.0 for _tick in wait_for_capacity(backend, self._cancel))
        levels = [style for style in SKILL_LEVELS if options.by_skill and not party_plays_as(encounter, style)]
        shared = options._replace(seconds=options.seconds / (1 + len(levels)))
        by_style = dict.fromkeys((_AS_WRITTEN, *levels), shared)
        if options.lookahead_seconds:
            by_style[Tactics.STYLE_LOOKAHEAD] = options._replace(precision=0.0, seconds=options.lookahead_seconds)
        weights = [own.seconds or _UNTIMED_SECONDS for own in by_style.values()]
        for index, (style, own) in enumerate(by_style.items()):
            low, high = (sum(weights[:end]) / sum(weights) for end in (index, index + 1))
            yield from rescaled(self._play_style(backend, style, own, runs), low, high)

    def _play_style(
        self, backend: Backend, style: Tactics.Style.ValueType, options: RunOptions, runs: list["_StyleRun"]
    ) -> Generator[float, None, None]:
        """Plan, and then play the counted fights. Only the first plans may be shortened, and the rest follow those."""
        played = with_party_as(self.encounter, style) if style else self.encounter
        template, began = pack(played, self._cancel) if style else self._template, time.monotonic()
        effort = next((run.planned.effort for run in runs if run.planned.effort is not None), None)
        seconds = PLANNING_SHARE * options.seconds * (effort is None and bool(self.options.seconds))
        share = PLANNING_SHARE * bool(searching_styles(played.scenario))
        runner, effort = Runner(backend, self._cancel), options.effort if effort is None else effort
        planning = plan_encounter(runner, played, template, effort, responses=not style, seconds=seconds)
        planned = yield from rescaled(planning, 0, share, min_seconds=REPORT_SECONDS)
        if options.seconds and style != Tactics.STYLE_LOOKAHEAD:
            options = options._replace(seconds=max(_MIN_SECONDS, options.seconds - (time.monotonic() - began)))
        work = FightsWork(planned.encounter.scenario.SerializeToString(), options.seed, planned.template)
        replayed = falls.MAX_FIGHTS * (self.counts_falls and not style)
        runs.append(_StyleRun(style, planned, options, run := EstimateRun(work, backend, self._cancel, replayed)))
        end = 1 - (1 - share) * falls.share_of_work(options.max_fights) * bool(replayed)
        yield from rescaled(runs[-1].play(), share, end)
        if replayed and run.totals:
            counting = falls.count_falls(runner, planned, options.seed, run.totals)
            self._falls = yield from rescaled(counting, end, 1, min_seconds=REPORT_SECONDS)

    def _summarise(self, runs: list["_StyleRun"], estimate: Estimate, *, is_final: bool = False) -> None:
        if not runs:
            return
        runs[0].summarise(estimate, distributions=is_final)
        played = {run.style: run.summarise(Estimate()) for run in runs[1:]}
        for style in _REPORTED_LEVELS if self.options.by_skill else ():
            is_as_written = style in SKILL_LEVELS and party_plays_as(self.encounter, style)
            level = estimate if is_as_written else played.get(style)
            if level is not None and level.fights:
                add_skill_level(estimate, style, level)

    def _finish(self, runs: list["_StyleRun"], estimate: Estimate) -> None:
        self._summarise(runs, estimate, is_final=True)
        if self._falls is not None:
            estimate.falls.CopyFrom(self._falls)
        if self.options.lookahead_seconds and runs[-1].run.totals is None:
            estimate.by_skill.add(style=Tactics.STYLE_LOOKAHEAD)
            estimate.by_skill.sort(key=lambda level: _REPORTED_LEVELS.index(level.style))
            cause = "this ran out before the first lookahead fight ended, so that level has no odds; allow more time"
            estimate.warnings.add(field="lookahead_budget", message=cause)


class _StyleRun(NamedTuple):
    """The fights that are played with the party in one style."""

    style: Tactics.Style.ValueType
    planned: Planned
    options: RunOptions
    run: EstimateRun

    def summarise(self, estimate: Estimate, *, distributions: bool = False) -> Estimate:
        if totals := self.run.totals:
            summarise(
                self.planned, totals, self.options.seed, self.options.confidence, estimate, distributions=distributions
            )
        return estimate

    def play(self) -> Generator[float, None, None]:
        """Yields the fraction of the work that is done, which never decreases."""
        options, run, fraction, began = self.options, self.run, 0.0, time.monotonic()
        deadline = began + (options.seconds or math.inf)
        with contextlib.closing(run):
            for goal, expected in self._goals():
                for _tick in run.play(goal, deadline, at_least_one=self.style != Tactics.STYLE_LOOKAHEAD):
                    done = totals.stop / expected if (totals := run.totals) else 0.0
                    spent = (time.monotonic() - began) / options.seconds if options.seconds else 0.0
                    fraction = min(1.0, max(fraction, done, spent))
                    yield fraction

    def _goals(self) -> Iterator[tuple[int, int]]:
        """Each count of fights to reach, with the count expected in the end.

        Stopping as soon as an interval looks narrow would bias it, so a precision takes its count from a pilot run.
        If the interval is still too wide after that count, the run goes on to the count that suffices for any chance.
        """
        options, run = self.options, self.run
        if options.precision and options.max_fights > PILOT_THRESHOLD:
            pilot = max(PILOT_FIGHTS, options.max_fights // 20)
            yield pilot, options.max_fights
            chance = min(0.5, _most_uncertain(run, PILOT_CONFIDENCE)[1] + options.precision)
            enough = max(pilot, fights_for(options.precision, options.confidence, chance))
            if enough < options.max_fights:
                yield enough, enough
                value, high = _most_uncertain(run, options.confidence)
                if high - value <= options.precision:
                    return
        yield options.max_fights, options.max_fights


def _most_uncertain(run: EstimateRun, confidence: float) -> tuple[float, float]:
    """The reported chance nearest to a half, as the smaller of p and 1 - p, and the upper end of its interval."""
    assert run.totals is not None
    totals = run.totals.decode()
    times = max(min(times, totals.fights - times) for times in event_counts(totals))
    return times / totals.fights, wilson(times, totals.fights, confidence)[1]
