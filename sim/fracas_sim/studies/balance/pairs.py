"""Work that plays several scenarios on the same seeds, and adds up their rows."""

from collections.abc import Generator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fracas.v1.scenario_pb2 import Scenario
from fracas_sim.cancelling import Cancel
from fracas_sim.kernel.records import bytes_of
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
        self._rows = [np.frombuffer(bytes_of(t.fight.rows), np.int64).reshape(KEPT_ROWS, len(NAMES)) for t in tables]
        for table in tables:
            table.fight.setup.keeps_rows = True

    def play(self, start: int, stop: int) -> Generator[None, None, Moments]:
        moments = Moments(0, (0,) * (3 * len(NAMES) * len(self._tables)))
        while start < stop:
            count = min(stop - start, KEPT_ROWS - (at := start % KEPT_ROWS))
            for table in self._tables:
                for _reached in table.slices(start, start + count):
                    yield
            moments = moments.followed_by(_add_up([rows[at : at + count] for rows in self._rows]))
            start += count
        return moments


def _add_up(blocks: list[NDArray[Any]]) -> Moments:
    if any(block.max() >= _SMALL for block in blocks):
        blocks = [block.astype(object) for block in blocks]
    sums: list[int] = []
    for block in blocks:
        gap_squares = [0] * len(NAMES) if block is blocks[0] else _squares(block - blocks[0])
        sums += [*np.einsum("ij->j", block).tolist(), *_squares(block), *gap_squares]
    return Moments(len(blocks[0]), tuple(sums))


def _squares(block: NDArray[Any]) -> list[int]:
    return list(np.einsum("ij,ij->j", block, block).tolist())
