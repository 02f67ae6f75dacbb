"""A scenario with players in charge of its sides."""

from collections.abc import Mapping
from typing import NamedTuple

from fracas.v1.scenario_pb2 import Scenario
from fracas.v1.simulator_pb2 import ValidateRequest
from fracas.v1.tactics_pb2 import Tactics
from fracas_sim.kernel.state import Fight
from fracas_sim.scenario.encounter import Encounter, prepare
from fracas_sim.scenario.problems import Problems


class Lineup(NamedTuple):
    """Ready to play."""

    place: int  # Of its scenario in the tournament.
    encounter: Encounter
    template: Fight
    agents: dict[int, int]  # The player of each side that is decided from outside.


def hand_over(scenario: Scenario, tactics: Mapping[int, Tactics], problems: Problems) -> Encounter:
    """Replace all the tactics of some sides. The scenario has its bestiary entries filled in already."""
    request = ValidateRequest(scenario=scenario)
    for number, given in tactics.items():
        side = request.scenario.sides[number]
        side.tactics.CopyFrom(given)
        for member in side.members:
            member.ClearField("tactics")
    return prepare(request, problems)
