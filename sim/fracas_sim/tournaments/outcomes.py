"""Counts of how fights, and pairs of fights, ended for a player."""

from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from fracas.v1.tournament_pb2 import Outcomes
from fracas_sim.execution.observation_parts import Features
from fracas_sim.kernel.model.setup import NONE
from fracas_sim.replays.recordings.numbering import DRAW, FIRST_FORFEITER, FIRST_WINNER
from fracas_sim.tournaments.limits import MAX_LISTED_FIGHTS
from fracas_sim.tournaments.margins import HealthMargins

Counts = NDArray[np.int64]


class Result(IntEnum):
    """Symmetric, so that reversing an array of counts gives the opponent's counts."""

    FORFEIT = 0
    LOSS = 1
    DRAW = 2
    WIN = 3
    WIN_BY_FORFEIT = 4


RESULT_COUNT = len(Result)
_HALF_POINTS = np.array([0, 0, 1, 2, 2])


def count_pairs(first_side: Counts, second_side: Counts) -> Counts:
    """A matrix of pair counts. The row is the result on the first side, and the column the result on the second."""
    return np.bincount(first_side * RESULT_COUNT + second_side, minlength=RESULT_COUNT**2).reshape(RESULT_COUNT, -1)


def pairs_by_points(matrix: Counts) -> list[int]:
    halves = _HALF_POINTS[:, None] + _HALF_POINTS
    return [int(matrix[halves == count].sum()) for count in range(5)]


def fights_by_result(matrix: Counts) -> Counts:
    fights: Counts = matrix.sum(0) + matrix.sum(1)
    return fights


def outcomes_message(fights: Counts) -> Outcomes:
    forfeits, losses, draws, wins, wins_by_forfeit = fights.tolist()
    return Outcomes(wins=wins, draws=draws, losses=losses, forfeits=forfeits, wins_by_forfeit=wins_by_forfeit)


class FightOutcomes:
    """How each fight in a range ended. `numbers` decide their dice, and users know them by `fights`."""

    def __init__(self, numbers: range, fights: range, margin_side: int = 0) -> None:
        self.numbers, self.fights, self.margin_side = numbers, fights, margin_side
        self.winners, self.forfeiters = np.full((2, len(numbers)), NONE, np.int8)
        self.out_of_time = 0  # How many reached the round limit.
        self.listed_count = len(range(fights.start, min(fights.stop, MAX_LISTED_FIGHTS), fights.step))
        self.margins = np.zeros(self.listed_count)  # As in `NotableFight`, for `margin_side`.

    def measure_margins(self, first: int, margins: HealthMargins, observations: Features) -> None:
        """From the last observations of the fights from index `first` on."""
        if (stop := min(first + len(observations), self.listed_count)) > first:
            self.margins[first:stop] = margins.measure(observations[: stop - first])

    def characters(self) -> NDArray[np.int8]:
        """For `Recording.outcomes`."""
        winners, forfeiters = self.winners[: self.listed_count], self.forfeiters[: self.listed_count]
        played = np.where(winners == NONE, DRAW, FIRST_WINNER + winners)
        return np.where(forfeiters == NONE, played, FIRST_FORFEITER + forfeiters)

    def results_for(self, side: int) -> Counts:
        played = np.where(self.winners == NONE, Result.DRAW, np.where(self.winners == side, Result.WIN, Result.LOSS))
        forfeited = np.where(self.forfeiters == side, Result.FORFEIT, Result.WIN_BY_FORFEIT)
        return np.where(self.forfeiters == NONE, played, forfeited)
