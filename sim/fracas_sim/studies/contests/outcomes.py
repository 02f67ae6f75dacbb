"""How fights ended for a player, counted by pairs."""

from enum import IntEnum
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fracas.v1.tournament_pb2 import Outcomes
from fracas_sim.kernel.sheets import NOBODY

Counts = NDArray[np.int64]


class Result(IntEnum):
    """In such an order that the opponent's result is the same place from the other end."""

    FORFEIT = 0
    LOSS = 1
    DRAW = 2
    WIN = 3
    WIN_BY_FORFEIT = 4


RESULTS = len(Result)
_HALF_POINTS = np.array([0, 0, 1, 2, 2])


def results_for(side: int, winners: NDArray[Any], forfeiters: NDArray[Any] | None = None) -> Counts:
    """Each fight's result, from the side that won it and any that forfeited it."""
    played = np.where(winners == NOBODY, Result.DRAW, np.where(winners == side, Result.WIN, Result.LOSS))
    if forfeiters is None:
        return played
    return np.where(forfeiters == NOBODY, played, np.where(forfeiters == side, Result.FORFEIT, Result.WIN_BY_FORFEIT))


def count_pairs(as_first_side: Counts, as_second_side: Counts) -> Counts:
    """A square of counts: the result on the first side down, and that on the second across."""
    return np.bincount(as_first_side * RESULTS + as_second_side, minlength=RESULTS**2).reshape(RESULTS, RESULTS)


def pairs_by_points(square: Counts) -> list[int]:
    halves = _HALF_POINTS[:, None] + _HALF_POINTS
    return [int(square[halves == count].sum()) for count in range(5)]


def fights_by_result(square: Counts) -> Counts:
    fights: Counts = square.sum(0) + square.sum(1)
    return fights


def outcomes_of(fights: Counts) -> Outcomes:
    forfeits, losses, draws, wins, wins_by_forfeit = fights.tolist()
    return Outcomes(wins=wins, draws=draws, losses=losses, forfeits=forfeits, wins_by_forfeit=wins_by_forfeit)


class Ends:
    """Some fights by their numbers, and how each has ended."""

    def __init__(self, numbers: range) -> None:
        self.numbers = numbers
        self.winners, self.forfeiters = np.full((2, len(numbers)), NOBODY, np.int8)
        self.out_of_time = 0  # How many reached the round limit.

    def results_for(self, side: int) -> Counts:
        return results_for(side, self.winners, self.forfeiters)
