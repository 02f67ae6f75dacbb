"""Replays a selected variant on fresh seeds, with a full search, because the best of many is biased upward."""

from collections.abc import Iterator

from fracas.v1.findings_pb2 import Confirmation
from fracas.v1.study_pb2 import Study
from fracas_sim.execution.progress import rescaled
from fracas_sim.execution.runner import Runner
from fracas_sim.planning.planner import PLANNING_SHARE
from fracas_sim.studies.analysis import difficulty
from fracas_sim.studies.analysis.measures import Arm
from fracas_sim.studies.analysis.paired_runs import paired_fights
from fracas_sim.studies.variants.plans import find_full_plans
from fracas_sim.studies.variants.subject import Subject, styles_to_search


class ConfirmationRun:
    def __init__(self, study: Study) -> None:
        self._study, self.index, self.fights = study, 0, 0
        self.seed = (study.seed + 1) % 2**53  # Seeds are hashed, so no fight is shared. It fits a JavaScript number.
        self.arm: Arm | None = None  # The selected variant's results, once all its fights are played.
        self.planned: Subject | None = None  # The selected variant, with its plans.

    def play(self, runner: Runner, index: int, *subjects: Subject) -> Iterator[float]:
        """The last subject is the selected variant. One before it is the baseline to compare it with."""
        self.index = index
        share = PLANNING_SHARE * any(map(styles_to_search, subjects))
        states = yield from rescaled(find_full_plans(runner, self._study.effort, subjects), 0, share)
        planned = [subject.with_plans(state) for subject, state in zip(subjects, states, strict=True)]
        self.planned = planned[-1]
        for report in runner.play([paired_fights(*planned, seed=self.seed, stop=self._study.fights)]):
            if report.done and report.sums:
                self.arm, self.fights = report.sums.arms()[-1], len(subjects) * report.sums.fights
            yield share + (1 - share) * (report.sums.fights / self._study.fights if report.sums else 0.0)

    def write(self, confirmation: Confirmation) -> None:
        if arm := self.arm:
            confirmation.index, confirmation.seed, confirmation.fights = self.index, self.seed, arm.fights
            arm.write_figures(confirmation.figures, self._study.confidence)
            confirmation.difficulty = difficulty.label_of(arm)
            if self.fights > arm.fights:  # A baseline was played too.
                arm.write_differences(confirmation.difference, self._study.confidence)
