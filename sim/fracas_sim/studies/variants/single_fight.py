"""The `Subject` that is one scenario."""

from collections.abc import Iterable
from dataclasses import dataclass

from fracas.v1.scenario_pb2 import Scenario
from fracas_sim.cancellation import Cancel
from fracas_sim.execution.fights_work import PreparedFight, validate_resolved
from fracas_sim.kernel.model.state import Fight
from fracas_sim.planning import planner
from fracas_sim.planning.games import ScenarioGame
from fracas_sim.planning.search import SearchState
from fracas_sim.studies.variants import paths
from fracas_sim.studies.variants.changes import AxisValue, Edit, apply_edits
from fracas_sim.studies.variants.subject import Validated


@dataclass(frozen=True)
class SingleFight:
    scenario: Scenario

    @property
    def fights(self) -> list[Scenario]:
        return [self.scenario]

    def changed(self, edits: Iterable[AxisValue]) -> "SingleFight":
        return SingleFight(apply_edits(self.scenario, edits))

    def count_changes(self, edit: Edit) -> int:
        return edit.apply(apply_edits(self.scenario, ()))

    def find(self, path: str) -> list[paths.Match]:
        return [paths.Match(paths.find(apply_edits(self.scenario, ()), path))]

    def validate(self, cancel: Cancel, *, warns: bool = True) -> Validated:
        return Validated([validate_resolved(apply_edits(self.scenario, ()), cancel, warns=warns)])

    def game(self) -> ScenarioGame:
        return ScenarioGame(self.scenario.SerializeToString())

    def with_plans(self, state: SearchState | None) -> "SingleFight":
        return SingleFight(planner.with_plans(self.scenario, state))

    def rows(self) -> "_FightRows":
        return _FightRows(self.scenario.SerializeToString())


@dataclass(frozen=True)
class _FightRows:
    scenario: bytes
    fights = 1

    def open(self, seed: int, cancel: Cancel) -> "_PreparedFightRows":
        return _PreparedFightRows(self.scenario, seed, cancel)


class _PreparedFightRows(PreparedFight):
    @property
    def record(self) -> Fight:
        return self.fight

    def take_out_of_time(self) -> int:
        counts = self.fight.tally.counts
        out_of_time, counts.out_of_time = counts.out_of_time, 0
        return out_of_time
