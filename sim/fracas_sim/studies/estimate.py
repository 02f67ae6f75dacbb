"""How dangerous is this encounter?"""

import time
from collections.abc import Generator, Iterator

from fracas.v1.estimate_pb2 import Estimate
from fracas.v1.simulator_pb2 import EstimateRequest, StreamEstimateResponse
from fracas_sim.cancelling import Cancel
from fracas_sim.kernel import engine
from fracas_sim.run.threads import Run, Workers
from fracas_sim.scenario.bestiary import Shelf
from fracas_sim.scenario.encounter import BUILT_IN
from fracas_sim.scenario.problems import Problems
from fracas_sim.scenario.recent import prepare_and_pack
from fracas_sim.studies import statistics, summary
from fracas_sim.studies.options import read_plan

WORTH_A_PILOT = 10_000  # For fewer fights, stopping every thread to read a pilot costs more than it usually saves.
PILOT_FIGHTS = 1_000
PILOT_CONFIDENCE = 0.9999


class Estimation:
    """A request that has passed its checks. Making one raises `InvalidInput`, and plays nothing."""

    def __init__(self, request: EstimateRequest, cancel: Cancel, shelf: Shelf = BUILT_IN) -> None:
        problems, self._cancel = Problems(cancel), cancel
        self.plan = read_plan(request, problems)
        self.encounter, self._template = prepare_and_pack(request, problems, shelf)

    def run(self, workers: Workers, estimate: Estimate) -> None:
        """Play the fights, and fill in an empty estimate."""
        run = self._start(workers)
        for _progress in self._play(run):
            pass
        self._summarise(run, estimate)

    def stream(self, workers: Workers) -> Generator[StreamEstimateResponse, None, None]:
        """Play the fights, with a report about ten times a second. Closing the generator stops them."""
        run = self._start(workers)
        for progress in self._play(run):
            report = StreamEstimateResponse(progress=progress)
            self._summarise(run, report.estimate)
            yield report
        report = StreamEstimateResponse(progress=1, done=True)
        self._summarise(run, report.estimate)
        yield report

    def _start(self, workers: Workers) -> Run:
        engine.load()  # Now, so that it is not charged to a time budget.
        return Run(self._template, self.plan.seed, workers, self.plan.threads, self._cancel)

    def _summarise(self, run: Run, estimate: Estimate) -> None:
        if totals := run.totals:
            summary.summarise(self.encounter, totals, self.plan.seed, self.plan.confidence, estimate)

    def _play(self, run: Run) -> Iterator[float]:
        """Yields the share of the work that is done, which never falls."""
        plan, share, began = self.plan, 0.0, time.monotonic()
        deadline = began + plan.seconds if plan.seconds else float("inf")
        for goal, expected in self._goals(run):
            for _tick in run.play(goal, deadline):
                done = totals.stop / expected if (totals := run.totals) else 0.0
                spent = (time.monotonic() - began) / plan.seconds if plan.seconds else 0.0
                share = min(1.0, max(share, done, spent))
                yield share

    def _goals(self, run: Run) -> Iterator[tuple[int, int]]:
        """Each count of fights to reach, with the count expected in the end.

        Stopping as soon as an interval looks narrow would make it lie, so a precision takes its count from a pilot.
        If the pilot misled after all, the run goes on to the count that suffices for any chance.
        """
        plan = self.plan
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


def _most_uncertain(run: Run, confidence: float) -> tuple[float, float]:
    """The reported chance nearest to a half, turned to be at most a half, and the upper end of its interval."""
    assert run.totals is not None
    figures = run.totals.figures()
    times = max(min(times, figures.fights - times) for times in summary.chances_counted(figures))
    return times / figures.fights, statistics.wilson(times, figures.fights, confidence)[1]
