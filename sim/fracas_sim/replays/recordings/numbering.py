"""Numbers the fights of a match or a tournament, and reads `Recording.outcomes`."""

import itertools
from typing import Final

from fracas.v1.record_pb2 import FightResult, Recording
from fracas_sim import limits
from fracas_sim.errors import invalid_input

DICE_NUMBERS_PER_MATCHUP: Final = 10**9  # No two matchups or scenarios share dice, so their results are independent.
FIRST_WINNER, FIRST_FORFEITER, DRAW = b"0a-"  # The characters of `Recording.outcomes`. Later sides count up.


class Numbering:
    """A cycle is one pair of fights for every two players in each scenario. Longer runs only add numbers."""

    def __init__(self, players: int, scenarios: int) -> None:
        self.matchups, self._scenarios = list(itertools.combinations(range(players), 2)), scenarios
        self.fights_per_cycle = 2 * scenarios * len(self.matchups) or 1

    def fights(self, matchup: int, scenario: int, is_swapped: bool, cycles: range) -> range:
        """The numbers that users know."""
        return _in_cycles(2 * (scenario * len(self.matchups) + matchup) + is_swapped, self.fights_per_cycle, cycles)

    def dice_numbers(self, matchup: int, scenario: int, cycles: range) -> range:
        """The numbers that the kernel knows, which are the same for both fights of a pair."""
        return _in_cycles(matchup * DICE_NUMBERS_PER_MATCHUP + scenario, self._scenarios, cycles)

    def locate(self, fight: int) -> tuple[int, tuple[int, ...], int]:
        """A fight's scenario, the player of each side, and its dice number. A match has no matchups."""
        if not self.matchups:
            return 0, (), fight
        rest, matchup = divmod(fight // 2, len(self.matchups))
        cycle, scenario = divmod(rest, self._scenarios)
        (dice_number,) = self.dice_numbers(matchup, scenario, range(cycle, cycle + 1))
        return scenario, self.matchups[matchup][:: -1 if fight % 2 else 1], dice_number


def _in_cycles(first: int, per_cycle: int, cycles: range) -> range:
    return range(first + cycles.start * per_cycle, first + cycles.stop * per_cycle, cycles.step * per_cycle)


def numbering_of(recording: Recording) -> Numbering:
    """Raises `InvalidInput` for a recording that no match or tournament gives."""
    players, scenarios = len(recording.players), len(recording.scenarios)
    if recording.HasField("agent_side"):
        if (players, scenarios) != (1, 1):
            raise invalid_input("a match has one player and one scenario", "recording")
    elif not (2 <= players <= limits.PLAYERS and 1 <= scenarios <= limits.TOURNAMENT_SCENARIOS):
        cause = f"a tournament has 2 to {limits.PLAYERS} players and 1 to {limits.TOURNAMENT_SCENARIOS} scenarios"
        raise invalid_input(cause, "recording")
    if not 1 <= recording.fights <= limits.FIGHTS:
        raise invalid_input(f"this must be from 1 to the limit of {limits.FIGHTS:,}", "recording.fights")
    return Numbering(players, scenarios)


def fight_result(numbering: Numbering, fight: int, outcome: str) -> FightResult:
    """`outcome` is the fight's character in `Recording.outcomes`."""
    (scenario, players, _dice_number), code = numbering.locate(fight), ord(outcome)
    result = FightResult(fight=fight, scenario=scenario, players=players)
    if 0 <= code - FIRST_WINNER < limits.SIDES:
        result.winner = code - FIRST_WINNER
    elif 0 <= code - FIRST_FORFEITER < limits.SIDES:
        result.forfeited_by = code - FIRST_FORFEITER
    elif code != DRAW:
        raise invalid_input(f"the character for fight {fight} is not an outcome", "recording.outcomes")
    return result
