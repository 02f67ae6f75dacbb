"""The benchmark fight, and changes to it."""

import fracas_sim
from benchmarks.race import AMBUSH
from fracas.v1.scenario_pb2 import Scenario
from fracas.v1.tactics_pb2 import Tactics


def ambush(*, style: Tactics.Style.ValueType | None = None, times: int = 1) -> Scenario:
    scenario = fracas_sim.load_scenario(AMBUSH)
    for side in scenario.sides:
        if style is not None:
            side.tactics.CopyFrom(Tactics(style=style))
        for member in side.members:
            member.count = times * (member.count or 1)
    return scenario
