"""A line-up: a scenario with a player assigned to each side, packed and ready to play."""

from typing import NamedTuple

from fracas_sim.kernel.model.state import Fight
from fracas_sim.scenario.prepare import Encounter


class Lineup(NamedTuple):
    scenario_index: int
    encounter: Encounter
    template: Fight
    agents: dict[int, int]  # The player's index, for each side that an agent plays.
