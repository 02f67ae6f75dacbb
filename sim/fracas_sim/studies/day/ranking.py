"""Ranks days from the party's view, to name the best, the worst and a typical one."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fracas_sim.kernel.model.tally import MEASURE_COUNT, ROW_BUFFER_SIZE, SAMPLED_FIGHTS, Measure

# Each weight is more than all the later measures can add up to.
_WEIGHTS = np.zeros(MEASURE_COUNT, np.int64)
_WEIGHTS[[Measure.WIN, Measure.DEAD, Measure.DOWN, Measure.HEALTH_LOST]] = 1 << 62, -(1 << 52), -(1 << 38), -1


class Ranking(NamedTuple):
    """Of consecutive days. Each day is its rank, which is higher if it is better, and its number."""

    best: tuple[int, int]
    worst: tuple[int, int]
    sample: list[tuple[int, int]]  # Those among the first days of the run.

    def followed_by(self, later: "Ranking") -> "Ranking":
        best = later.best if later.best[0] > self.best[0] else self.best
        return Ranking(best, min(self.worst, later.worst), self.sample + later.sample)

    @property
    def typical(self) -> int:
        """The earliest day of the sample that has its median rank."""
        median = sorted(self.sample)[len(self.sample) // 2][0]
        return next(number for rank, number in self.sample if rank == median)


def rank_days(rows: NDArray[np.int64], first: int, stop: int) -> Ranking:
    """`rows` is the ring buffer, which must still hold those days."""
    ranks = np.roll(rows @ _WEIGHTS, -(first % ROW_BUFFER_SIZE))[: stop - first]
    best, worst = ((int(ranks[at]), first + int(at)) for at in (ranks.argmax(), ranks.argmin()))
    return Ranking(best, worst, list(zip(ranks[:SAMPLED_FIGHTS].tolist(), range(first, SAMPLED_FIGHTS), strict=False)))
