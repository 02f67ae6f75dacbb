"""The best of many looks better than it is, so a pick is played again on fresh seeds."""

from collections.abc import Iterator

from fracas.v1.findings_pb2 import Confirmation
from fracas.v1.scenario_pb2 import Scenario
from fracas.v1.study_pb2 import Study
from fracas_sim.run.runner import Runner
from fracas_sim.studies.balance.measures import Arm
from fracas_sim.studies.balance.pairs import fights_of


class Confirming:
    def __init__(self, study: Study) -> None:
        self._study, self._arms = study, list[Arm]()
        self._seed = (study.seed + 1) % 2**53  # Seeds are hashed, so it shares no fight. JavaScript can hold it.
        self.index = 0

    @property
    def arm(self) -> Arm | None:
        return self._arms[-1] if self._arms else None

    @property
    def fights(self) -> int:
        return len(self._arms) * self._study.fights

    def play(self, runner: Runner, index: int, *scenarios: Scenario) -> Iterator[float]:
        """The pick is the last scenario. One before it is what to compare it with."""
        self.index = index
        for report in runner.play([fights_of(*scenarios, seed=self._seed, stop=self._study.fights)]):
            self._arms = report.sums.arms() if report.done and report.sums else []
            yield report.sums.fights / self._study.fights if report.sums else 0.0

    def write(self, confirmation: Confirmation) -> None:
        if arm := self.arm:
            confirmation.index, confirmation.seed, confirmation.fights = self.index, self._seed, arm.fights
            arm.write_figures(confirmation.figures, self._study.confidence)
            if len(self._arms) > 1:
                arm.write_differences(confirmation.difference, self._study.confidence)
