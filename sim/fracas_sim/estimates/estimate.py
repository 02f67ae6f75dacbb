"""Runs an estimate: decides how many fights to play in each style, and reports progress."""

import contextlib
import math
import time
from collections.abc import Generator, Iterator
from typing import NamedTuple

from fracas.v1.estimate_pb2 import Estimate
from fracas.v1.simulator_pb2 import EstimateRequest, StreamEstimateResponse
from fracas.v1.tactics_pb2 import Tactics
from fracas_sim.cancellation import Cancel
from fracas_sim.errors import Problems
from fracas_sim.estimates.by_skill import add_skill_level, party_plays_as, with_party_as
from fracas_sim.estimates.result import event_counts, summarise
from fracas_sim.execution.backend import Backend, ThreadBackend
from fracas_sim.execution.estimate_run import EstimateRun, wait_for_capacity
from fracas_sim.execution.fights_work import FightsWork
from fracas_sim.execution.thread_pool import ThreadPool
from fracas_sim.kernel.compiler import loader
from fracas_sim.request_options import SKILL_LEVELS, Plan, read_plan
from fracas_sim.scenario.bestiary.bestiary import BestiaryChain
from fracas_sim.scenario.cache import prepare_and_pack
from fracas_sim.scenario.pack.scenario import pack
from fracas_sim.scenario.prepare import BUILT_IN_BESTIARIES, Encounter
from fracas_sim.statistics import fights_for, wilson

PILOT_THRESHOLD = 10_000  # For fewer fights, stopping every thread to read a pilot costs more than it usually saves.
PILOT_FIGHTS = 1_000
PILOT_CONFIDENCE = 0.9999

_AS_WRITTEN = Tactics.STYLE_UNSPECIFIED
_UNTIMED_SECONDS = 1.0  # The weight of a run with no time budget in the overall progress.
_THREAD_TASK_SECONDS = 0.04  # Fights count only when their task ends, so short tasks keep reports up to date.


class Estimation:
    """A validated request. The constructor raises `InvalidInput`, and plays nothing."""

    def __init__(self, request: EstimateRequest, cancel: Cancel, chain: BestiaryChain = BUILT_IN_BESTIARIES) -> None:
        problems, self._cancel = Problems(cancel), cancel
        self.plan = read_plan(request, problems)
        self.encounter, self._template = prepare_and_pack(request, problems, chain)

    def run(self, workers: ThreadPool | Backend, estimate: Estimate) -> None:
        """Play the fights, and fill in an empty estimate."""
        runs: list[_StyleRun] = []
        for _progress in self._play(workers, runs):
            pass
        self._finish(runs, estimate)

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

    def _play(self, workers: ThreadPool | Backend, runs: list["_StyleRun"]) -> Iterator[float]:
        """Play the scenario as written, and then each skill level that differs. Each run is appended as it starts."""
        plan, encounter = self.plan, self.encounter
        backend = ThreadBackend(workers, plan.threads) if isinstance(workers, ThreadPool) else workers
        if isinstance(backend, ThreadBackend):
            loader.load()  # Neither this nor waiting for a cluster counts against a time budget.
            backend.seconds = _THREAD_TASK_SECONDS
        yield from (0.0 for _tick in wait_for_capacity(backend, self._cancel))
        levels = [style for style in SKILL_LEVELS if plan.by_skill and not party_plays_as(encounter, style)]
        shared = plan._replace(seconds=plan.seconds / (1 + len(levels)))
        plans = dict.fromkeys((_AS_WRITTEN, *levels), shared)
        if plan.lookahead_seconds:
            plans[Tactics.STYLE_LOOKAHEAD] = plan._replace(precision=0.0, seconds=plan.lookahead_seconds)
        weights = [own_plan.seconds or _UNTIMED_SECONDS for own_plan in plans.values()]
        for index, (style, own_plan) in enumerate(plans.items()):
            played = with_party_as(encounter, style) if style else encounter
            template = pack(played, self._cancel) if style else self._template
            work = FightsWork(played.scenario.SerializeToString(), plan.seed, template)
            runs.append(_StyleRun(style, played, own_plan, EstimateRun(work, backend, self._cancel)))
            for fraction in runs[-1].play():
                yield (sum(weights[:index]) + fraction * weights[index]) / sum(weights)

    def _summarise(self, runs: list["_StyleRun"], estimate: Estimate) -> None:
        if not runs:
            return
        runs[0].summarise(estimate)
        played = {run.style: run.summarise(Estimate()) for run in runs[1:]}
        for style in (*SKILL_LEVELS, Tactics.STYLE_LOOKAHEAD) if self.plan.by_skill else ():
            is_as_written = style in SKILL_LEVELS and party_plays_as(self.encounter, style)
            level = estimate if is_as_written else played.get(style)
            if level is not None and level.fights:
                add_skill_level(estimate, style, level)

    def _finish(self, runs: list["_StyleRun"], estimate: Estimate) -> None:
        self._summarise(runs, estimate)
        if self.plan.lookahead_seconds and runs[-1].run.totals is None:
            estimate.by_skill.add(style=Tactics.STYLE_LOOKAHEAD)
            cause = "this ran out before the first lookahead fight ended, so that level has no odds; allow more time"
            estimate.warnings.add(field="lookahead_budget", message=cause)


class _StyleRun(NamedTuple):
    """The fights that are played with the party in one style."""

    style: Tactics.Style.ValueType
    encounter: Encounter
    plan: Plan
    run: EstimateRun

    def summarise(self, estimate: Estimate) -> Estimate:
        if totals := self.run.totals:
            summarise(self.encounter, totals, self.plan.seed, self.plan.confidence, estimate)
        return estimate

    def play(self) -> Iterator[float]:
        """Yields the fraction of the work that is done, which never decreases."""
        plan, run, fraction, began = self.plan, self.run, 0.0, time.monotonic()
        deadline = began + (plan.seconds or math.inf)
        with contextlib.closing(run):
            for goal, expected in self._goals():
                for _tick in run.play(goal, deadline, at_least_one=self.style != Tactics.STYLE_LOOKAHEAD):
                    done = totals.stop / expected if (totals := run.totals) else 0.0
                    spent = (time.monotonic() - began) / plan.seconds if plan.seconds else 0.0
                    fraction = min(1.0, max(fraction, done, spent))
                    yield fraction

    def _goals(self) -> Iterator[tuple[int, int]]:
        """Each count of fights to reach, with the count expected in the end.

        Stopping as soon as an interval looks narrow would bias it, so a precision takes its count from a pilot run.
        If the interval is still too wide after that count, the run goes on to the count that suffices for any chance.
        """
        plan, run = self.plan, self.run
        if plan.precision and plan.max_fights > PILOT_THRESHOLD:
            pilot = max(PILOT_FIGHTS, plan.max_fights // 20)
            yield pilot, plan.max_fights
            chance = min(0.5, _most_uncertain(run, PILOT_CONFIDENCE)[1] + plan.precision)
            enough = max(pilot, fights_for(plan.precision, plan.confidence, chance))
            if enough < plan.max_fights:
                yield enough, enough
                value, high = _most_uncertain(run, plan.confidence)
                if high - value <= plan.precision:
                    return
        yield plan.max_fights, plan.max_fights


def _most_uncertain(run: EstimateRun, confidence: float) -> tuple[float, float]:
    """The reported chance nearest to a half, as the smaller of p and 1 - p, and the upper end of its interval."""
    assert run.totals is not None
    totals = run.totals.decode()
    times = max(min(times, totals.fights - times) for times in event_counts(totals))
    return times / totals.fights, wilson(times, totals.fights, confidence)[1]
