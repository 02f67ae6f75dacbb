"""How dangerous is this encounter?"""

import time
from collections.abc import Generator, Iterator
from typing import NamedTuple

from fracas.v1.estimate_pb2 import Estimate
from fracas.v1.simulator_pb2 import EstimateRequest, StreamEstimateResponse
from fracas.v1.tactics_pb2 import Tactics
from fracas_sim.cancelling import Cancel
from fracas_sim.kernel import engine
from fracas_sim.run.crews import Crew
from fracas_sim.run.threads import Run, Workers
from fracas_sim.scenario.bestiary import Shelf
from fracas_sim.scenario.encounter import BUILT_IN, Encounter
from fracas_sim.scenario.pack import pack
from fracas_sim.scenario.problems import Problems
from fracas_sim.scenario.recent import prepare_and_pack
from fracas_sim.studies import skill, statistics, summary
from fracas_sim.studies.crew_run import CrewRun, muster
from fracas_sim.studies.options import Plan, read_plan

WORTH_A_PILOT = 10_000  # For fewer fights, stopping every thread to read a pilot costs more than it usually saves.
PILOT_FIGHTS = 1_000
PILOT_CONFIDENCE = 0.9999

_AS_WRITTEN = Tactics.STYLE_UNSPECIFIED
_UNTIMED_SECONDS = 1.0  # What a run with no time budget counts as, in the progress of several.


class Estimation:
    """A request that has passed its checks. Making one raises `InvalidInput`, and plays nothing."""

    def __init__(self, request: EstimateRequest, cancel: Cancel, shelf: Shelf = BUILT_IN) -> None:
        problems, self._cancel = Problems(cancel), cancel
        self.plan = read_plan(request, problems)
        self.encounter, self._template = prepare_and_pack(request, problems, shelf)

    def run(self, workers: Workers | Crew, estimate: Estimate) -> None:
        """Play the fights, and fill in an empty estimate."""
        parts: list[_Part] = []
        for _progress in self._play(workers, parts):
            pass
        self._conclude(parts, estimate)

    def stream(self, workers: Workers | Crew) -> Generator[StreamEstimateResponse, None, None]:
        """Play the fights, with a report about ten times a second. Closing the generator stops them."""
        parts: list[_Part] = []
        for progress in self._play(workers, parts):
            report = StreamEstimateResponse(progress=progress)
            self._summarise(parts, report.estimate)
            yield report
        report = StreamEstimateResponse(progress=1, done=True)
        self._conclude(parts, report.estimate)
        yield report

    def _play(self, workers: Workers | Crew, parts: list["_Part"]) -> Iterator[float]:
        """Play the scenario as written, and then each rung that differs from it. Each joins `parts` as it starts."""
        if isinstance(workers, Workers):  # Get ready now, so that it is not charged to a time budget.
            engine.load()
        else:
            yield from (0.0 for _tick in muster(workers, self._cancel))
        plan, encounter = self.plan, self.encounter
        rungs = [style for style in skill.RUNGS if plan.by_skill and not skill.party_plays_as(encounter, style)]
        shared = plan._replace(seconds=plan.seconds / (1 + len(rungs)))
        plans = dict.fromkeys((_AS_WRITTEN, *rungs), shared)
        if plan.lookahead_seconds:
            plans[Tactics.STYLE_LOOKAHEAD] = plan._replace(precision=0.0, seconds=plan.lookahead_seconds)
        weights = [part.seconds or _UNTIMED_SECONDS for part in plans.values()]
        for place, (style, own_plan) in enumerate(plans.items()):
            played = skill.with_party_as(encounter, style) if style else encounter
            parts.append(_Part(style, played, own_plan, self._run_of(played, workers)))
            for share in parts[-1].play():
                yield (sum(weights[:place]) + share * weights[place]) / sum(weights)

    def _run_of(self, played: Encounter, workers: Workers | Crew) -> Run | CrewRun:
        if not isinstance(workers, Workers):
            return CrewRun(played.scenario, self.plan.seed, workers, self._cancel)
        template = self._template if played is self.encounter else pack(played, self._cancel)
        return Run(template, self.plan.seed, workers, self.plan.threads, self._cancel)

    def _summarise(self, parts: list["_Part"], estimate: Estimate) -> None:
        if not parts:
            return
        parts[0].summarise(estimate)
        played = {part.style: part.summarise(Estimate()) for part in parts[1:]}
        for style in (*skill.RUNGS, Tactics.STYLE_LOOKAHEAD) if self.plan.by_skill else ():
            is_as_written = style in skill.RUNGS and skill.party_plays_as(self.encounter, style)
            rung = estimate if is_as_written else played.get(style)
            if rung is not None and rung.fights:
                skill.add_rung(estimate, style, rung)

    def _conclude(self, parts: list["_Part"], estimate: Estimate) -> None:
        self._summarise(parts, estimate)
        if self.plan.lookahead_seconds and parts[-1].run.totals is None:
            estimate.by_skill.add(style=Tactics.STYLE_LOOKAHEAD)
            cause = "this ran out before the first lookahead fight ended, so that level has no odds; allow more time"
            estimate.warnings.add(field="lookahead_budget", message=cause)


class _Part(NamedTuple):
    """One run of an estimation."""

    style: Tactics.Style.ValueType  # The party's.
    encounter: Encounter
    plan: Plan
    run: Run | CrewRun

    def summarise(self, estimate: Estimate) -> Estimate:
        if totals := self.run.totals:
            summary.summarise(self.encounter, totals, self.plan.seed, self.plan.confidence, estimate)
        return estimate

    def play(self) -> Iterator[float]:
        """Yields the share of the work that is done, which never falls."""
        plan, run, share, began = self.plan, self.run, 0.0, time.monotonic()
        deadline = began + plan.seconds if plan.seconds else float("inf")
        for goal, expected in self._goals():
            for _tick in run.play(goal, deadline, at_least_one=self.style != Tactics.STYLE_LOOKAHEAD):
                done = totals.stop / expected if (totals := run.totals) else 0.0
                spent = (time.monotonic() - began) / plan.seconds if plan.seconds else 0.0
                share = min(1.0, max(share, done, spent))
                yield share

    def _goals(self) -> Iterator[tuple[int, int]]:
        """Each count of fights to reach, with the count expected in the end.

        Stopping as soon as an interval looks narrow would make it lie, so a precision takes its count from a pilot.
        If the pilot misled after all, the run goes on to the count that suffices for any chance.
        """
        plan, run = self.plan, self.run
        if plan.precision and plan.most_fights > WORTH_A_PILOT:
            pilot = max(PILOT_FIGHTS, plan.most_fights // 20)
            yield pilot, plan.most_fights
            chance = min(0.5, _most_uncertain(run, PILOT_CONFIDENCE)[1] + plan.precision)
            enough = max(pilot, statistics.fights_for(plan.precision, plan.confidence, chance))
            if enough < plan.most_fights:
                yield enough, enough
                value, high = _most_uncertain(run, plan.confidence)
                if high - value <= plan.precision:
                    return
        yield plan.most_fights, plan.most_fights


def _most_uncertain(run: Run | CrewRun, confidence: float) -> tuple[float, float]:
    """The reported chance nearest to a half, turned to be at most a half, and the upper end of its interval."""
    assert run.totals is not None
    figures = run.totals.figures()
    times = max(min(times, figures.fights - times) for times in summary.chances_counted(figures))
    return times / figures.fights, statistics.wilson(times, figures.fights, confidence)[1]
