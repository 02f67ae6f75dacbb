"""The default study, when no kind is given: the scenario's estimate."""

from collections.abc import Iterator

from fracas.v1.estimate_pb2 import Falls
from fracas.v1.findings_pb2 import StudyResult
from fracas_sim.estimates import falls
from fracas_sim.estimates.result import summarise
from fracas_sim.execution.fights_work import FightsWork
from fracas_sim.execution.progress import rescaled
from fracas_sim.execution.runner import Runner
from fracas_sim.execution.totals import Totals
from fracas_sim.execution.work import FightRange
from fracas_sim.planning.encounters import plan_encounter, planning_fights
from fracas_sim.scenario.pack.scenario import pack
from fracas_sim.studies.base import StudySpec


class EstimateStudy:
    topic = ""

    def __init__(self, spec: StudySpec) -> None:
        self._spec, self.max_fights = spec, spec.study.fights
        self._totals: Totals | None = None
        self._falls: Falls | None = None

    def play(self, runner: Runner) -> Iterator[float]:
        base, study = self._spec.base, self._spec.study
        share = (planned := planning_fights(base.scenario, study.effort, responses=True)) / (planned + self.max_fights)
        planning = plan_encounter(runner, base, pack(base, self._spec.problems.cancel), study.effort, responses=True)
        self._planned = yield from rescaled(planning, 0, share)
        work = FightsWork(self._planned.encounter.scenario.SerializeToString(), study.seed)
        counts_falls = falls.are_wanted(study, base)
        end = 1 - (1 - share) * falls.share_of_work(self.max_fights) * counts_falls
        for report in runner.play([FightRange(work, 0, self.max_fights)]):
            self._totals = report.sums
            yield share + (end - share) * (report.sums.stop / self.max_fights if report.sums else 0.0)
        if counts_falls and self._totals:
            counting = falls.count_falls(runner, self._planned, study.seed, self._totals)
            self._falls = yield from rescaled(counting, end, 1)

    def report(self, result: StudyResult) -> None:
        if self._totals is not None:
            summarise(self._planned, self._totals, result.seed, result.confidence, result.estimate)
            if self._falls is not None:
                result.estimate.falls.CopyFrom(self._falls)
            result.fights = result.estimate.fights
            result.warnings.extend(result.estimate.warnings[len(self._spec.base.warnings) :])
            result.conclusions.extend([result.estimate.difficulty.reason] * result.complete)
