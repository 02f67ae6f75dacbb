"""Counts of how fights, and pairs of fights, ended for a player."""

from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from fracas.v1.tournament_pb2 import Outcomes
from fracas_sim.kernel.model.setup import NONE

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
    """How each fight in a range of fight numbers ended."""

    def __init__(self, numbers: range) -> None:
        self.numbers = numbers
        self.winners, self.forfeiters = np.full((2, len(numbers)), NONE, np.int8)
        self.out_of_time = 0  # How many reached the round limit.

    def results_for(self, side: int) -> Counts:
        played = np.where(self.winners == NONE, Result.DRAW, np.where(self.winners == side, Result.WIN, Result.LOSS))
        forfeited = np.where(self.forfeiters == side, Result.FORFEIT, Result.WIN_BY_FORFEIT)
        return np.where(self.forfeiters == NONE, played, forfeited)
