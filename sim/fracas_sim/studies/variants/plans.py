"""Gives a study's variants their plans.

A fresh search for each would add its noise to every difference. So only one has a full search, and each of the others
goes on briefly from the plans of its nearest neighbour. A change that has no effect keeps those exactly.
"""

from collections import deque
from collections.abc import Generator, Sequence
from typing import NamedTuple

from fracas.v1.scenario_pb2 import Scenario
from fracas.v1.study_pb2 import Study
from fracas_sim.execution.runner import Runner
from fracas_sim.planning.games import ScenarioGame
from fracas_sim.planning.planner import MIN_EFFORT, Search, find_plans, run_searches, with_plans
from fracas_sim.planning.search import Phase, SearchState
from fracas_sim.scenario.plans.choices import searching_styles

Position = tuple[int, ...]  # A variant's index on each axis.

MAX_EFFORT_SHARE = 0.25
EFFORT_PER_FIGHT = 0.02  # So that adapting a variant takes about half as long as playing it.
MAX_NEIGHBOURS = 256
_MIN_BATCH, _MAX_BATCH = 4, 128


class _Neighbour(NamedTuple):
    position: Position
    state: SearchState


def with_full_plans(
    runner: Runner, study: Study, scenarios: Sequence[Scenario]
) -> Generator[float, None, list[Scenario]]:
    """Each scenario, with the plans that an estimate would give it."""
    states = yield from find_plans(runner, [(_game(each), searching_styles(each)) for each in scenarios], study.effort)
    return list(map(with_plans, scenarios, states))


class VariantPlanner:
    """The plans depend on how the variants are batched, so `batch_size` never depends on the machine."""

    def __init__(self, runner: Runner, study: Study) -> None:
        self._runner, self._full_effort, self._count = runner, study.effort, 0
        self._effort = int(min(MAX_EFFORT_SHARE * study.effort, EFFORT_PER_FIGHT * study.fights))
        self._neighbours = deque[_Neighbour](maxlen=MAX_NEIGHBOURS)

    @property
    def batch_size(self) -> int:
        """Larger batches keep more threads busy, but their variants cannot start from one another."""
        return max(_MIN_BATCH, min(_MAX_BATCH, self._count // 2))

    def plan(self, variants: Sequence[tuple[Position, Scenario]]) -> Generator[float, None, list[Scenario]]:
        """The scenarios with their plans. One that cannot be played is left as it is."""
        planned, waiting = (
            [scenario for _, scenario in variants],
            deque(n for n, (_, s) in enumerate(variants) if searching_styles(s)),
        )
        while waiting and not self._neighbours:
            position, scenario = variants[number := waiting.popleft()]
            game = _game(scenario), searching_styles(scenario)
            (state,) = yield from find_plans(self._runner, [game], self._full_effort, is_sampled=self._can_adapt)
            planned[number] = self._keep(position, scenario, state)
        searches = [
            Search(
                _game(scenario),
                Phase.VARIANT,
                self._effort * self._can_adapt,
                self._nearest(position),
                is_sampled=self._can_adapt,
            )
            for position, scenario in map(variants.__getitem__, waiting)
        ]
        states = yield from run_searches(self._runner, searches, is_cached=False)
        for number, state in zip(waiting, states, strict=True):
            planned[number] = self._keep(*variants[number], state)
        return planned

    @property
    def _can_adapt(self) -> bool:
        return self._effort >= MIN_EFFORT

    def _nearest(self, position: Position) -> SearchState:
        """The one that differs on the fewest axes, and then by the fewest steps. Among equals, the earliest."""

        def distance(neighbour: _Neighbour) -> tuple[int, int]:
            steps = [abs(a - b) for a, b in zip(position, neighbour.position, strict=True)]
            return sum(map(bool, steps)), sum(steps)

        return min(self._neighbours, key=distance).state

    def _keep(self, position: Position, scenario: Scenario, state: SearchState | None) -> Scenario:
        self._count += 1
        if state is not None and (position or not self._neighbours):
            self._neighbours.append(_Neighbour(position, state._replace(plans=[])))
        return with_plans(scenario, state)


def _game(scenario: Scenario) -> ScenarioGame:
    return ScenarioGame(scenario.SerializeToString())
