"""A line-up: a scenario with a player assigned to each side, packed and ready to play."""

from collections.abc import Mapping
from typing import NamedTuple

from fracas.v1.scenario_pb2 import Scenario
from fracas.v1.simulator_pb2 import ValidateRequest
from fracas.v1.tactics_pb2 import Tactics
from fracas_sim.errors import Problems
from fracas_sim.kernel.model.state import Fight
from fracas_sim.scenario.prepare import Encounter, prepare


class Lineup(NamedTuple):
    scenario_index: int
    encounter: Encounter
    template: Fight
    agents: dict[int, int]  # The player's index, for each side that an agent plays.


def prepare_with_tactics(scenario: Scenario, tactics: Mapping[int, Tactics], problems: Problems) -> Encounter:
    """Replace all the tactics of some sides. The scenario has its bestiary entries filled in already."""
    request = ValidateRequest(scenario=scenario)
    for number, given in tactics.items():
        side = request.scenario.sides[number]
        side.tactics.CopyFrom(given)
        for member in side.members:
            member.ClearField("tactics")
    return prepare(request, problems)
