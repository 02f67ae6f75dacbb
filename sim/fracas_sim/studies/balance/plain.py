"""A study with no kind: the scenario's estimate."""

from collections.abc import Iterator

from fracas.v1.findings_pb2 import StudyResult
from fracas_sim.run.runner import Runner
from fracas_sim.run.totals import Totals
from fracas_sim.run.work import Portion
from fracas_sim.studies.balance.inquiry import Brief
from fracas_sim.studies.playing import Fights
from fracas_sim.studies.summary import summarise


class Estimating:
    def __init__(self, brief: Brief) -> None:
        self._brief, self.most_fights = brief, brief.study.fights
        self._totals: Totals | None = None

    def play(self, runner: Runner) -> Iterator[float]:
        work = Fights(self._brief.base.scenario.SerializeToString(), self._brief.study.seed)
        for report in runner.play([Portion(work, 0, self.most_fights)]):
            self._totals = report.sums
            yield report.sums.stop / self.most_fights if report.sums else 0.0

    def report(self, result: StudyResult) -> None:
        if self._totals is not None:
            summarise(self._brief.base, self._totals, result.seed, result.confidence, result.estimate)
            result.fights = result.estimate.fights
            result.warnings.extend(result.estimate.warnings[len(self._brief.base.warnings) :])
            result.conclusions.extend([result.estimate.difficulty.reason] * result.complete)
