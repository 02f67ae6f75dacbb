"""Work that plays several scenarios on the same seeds, and adds up their rows."""

import itertools
import operator
from collections.abc import Generator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fracas.v1.scenario_pb2 import Scenario
from fracas_sim.cancelling import Cancel
from fracas_sim.kernel.records import bytes_of, resize
from fracas_sim.kernel.reports import KEPT_ROWS
from fracas_sim.run.work import Portion
from fracas_sim.studies.balance.measures import NAMES, Moments
from fracas_sim.studies.playing import Table

_SMALL = 2**26  # The squares of a block of figures under this add up in 64 bits.


@dataclass(frozen=True)
class Pairs:
    scenarios: tuple[bytes, ...]
    seed: int

    @property
    def weight(self) -> int:
        return len(self.scenarios)

    def open(self, cancel: Cancel) -> "_Pairer":
        return _Pairer([Table(scenario, self.seed, cancel) for scenario in self.scenarios])

    def from_bytes(self, data: bytes) -> Moments:
        return Moments.from_bytes(data)


def fights_of(*scenarios: Scenario, seed: int, stop: int, start: int = 0) -> Portion[Moments]:
    return Portion(Pairs(tuple(scenario.SerializeToString() for scenario in scenarios), seed), start, stop)


class _Pairer:
    def __init__(self, tables: list[Table]) -> None:
        self._tables = tables
        for table in tables:
            resize(table.fight, rows=KEPT_ROWS)
        self._rows = [np.frombuffer(bytes_of(t.fight.rows), np.int64).reshape(KEPT_ROWS, len(NAMES)) for t in tables]

    def play(self, start: int, stop: int) -> Generator[None, None, Moments]:
        """The kernel adds up each scenario's rows. Only pairing them has to stop whenever their ring is full."""
        gap_squares, first = [[0] * len(NAMES) for _ in self._tables], start
        while start < stop:
            at = start % KEPT_ROWS
            count = min(stop - start, KEPT_ROWS - at) if len(self._tables) > 1 else stop - start
            for table in self._tables:
                for _reached in table.slices(start, start + count):
                    yield
            for squares, rows in zip(gap_squares[1:], self._rows[1:], strict=True):
                squares[:] = map(
                    operator.add, squares, _squares(rows[at : at + count] - self._rows[0][at : at + count])
                )
            start += count
        sums = map(_take_sums, self._tables, gap_squares)
        return Moments(stop - first, tuple(itertools.chain.from_iterable(sums)))


def _take_sums(table: Table, gap_squares: list[int]) -> list[int]:
    """One scenario's part of `Moments`. The kernel's sums start again from nothing."""
    sums, counts = table.fight.row_sums, table.fight.tally.counts
    taken = [wide.total for wide in sums] + [wide.squares_high << 64 | wide.squares_low for wide in sums]
    memory = bytes_of(sums)
    memory[:] = bytes(len(memory))
    out_of_time, counts.out_of_time = counts.out_of_time, 0
    return [*taken, *gap_squares, out_of_time]


def _squares(gaps: NDArray[Any]) -> list[int]:
    exact = gaps.astype(object) if np.abs(gaps).max() >= _SMALL else gaps
    return list(np.einsum("ij,ij->j", exact, exact).tolist())
