"""An estimate's fights on a crew, with the same face as `threads.Run`."""

import contextlib
import math
import time
from collections.abc import Iterator

from fracas.v1.scenario_pb2 import Scenario
from fracas_sim.cancelling import Cancel
from fracas_sim.run.crews import Crew
from fracas_sim.run.runner import Runner
from fracas_sim.run.threads import REPORT_SECONDS
from fracas_sim.run.totals import Totals
from fracas_sim.run.work import Portion
from fracas_sim.studies.playing import Fights

_BUNDLES_IN_A_BUDGET = 20  # Those under way at the deadline are lost.
_SHORTEST_BUNDLE_SECONDS = 0.02
_LOOKS_A_REPORT = 10


def muster(crew: Crew, cancel: Cancel) -> Iterator[None]:
    """Wait until somebody can play. Yields ten times a second."""
    while True:
        for _ in range(_LOOKS_A_REPORT):
            if crew.room():
                return
            cancel.wait(REPORT_SECONDS / _LOOKS_A_REPORT)
            cancel.check()
        yield


class CrewRun:
    """Fights 0, 1, 2 and so on of one scenario and seed. `totals` is of an unbroken stretch from fight 0."""

    def __init__(self, scenario: Scenario, seed: int, crew: Crew, cancel: Cancel) -> None:
        self._work, self._runner = Fights(scenario.SerializeToString(), seed), Runner(crew, cancel)
        self.totals: Totals | None = None

    def play(self, goal: int, deadline: float = math.inf, *, at_least_one: bool = True) -> Iterator[None]:
        """As `Run.play`."""
        before, reported = self.totals, time.monotonic()
        longest = max(_SHORTEST_BUNDLE_SECONDS, (deadline - reported) / _BUNDLES_IN_A_BUDGET)
        portion = Portion(self._work, before.stop if before else 0, goal)
        with contextlib.closing(self._runner.play([portion], longest)) as reports:
            for report in reports:
                if report.refusal is not None:
                    raise report.refusal
                if report.sums is not None:
                    self.totals = before.followed_by(report.sums) if before else report.sums
                now = time.monotonic()
                if now >= deadline and (self.totals is not None or not at_least_one):
                    return
                if now >= reported + REPORT_SECONDS and not report.done:
                    reported = now
                    yield
