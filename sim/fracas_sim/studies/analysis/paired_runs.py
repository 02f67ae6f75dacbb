"""Work that plays several scenarios on the same seeds, and sums the kernel's rows (one per fight) of measures."""

import itertools
import operator
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from fracas.v1.scenario_pb2 import Scenario
from fracas.v1.study_pb2 import Study
from fracas_sim.cancellation import Cancel
from fracas_sim.errors import ParseError
from fracas_sim.execution.fights_work import PreparedFight
from fracas_sim.execution.runner import Runner
from fracas_sim.execution.work import FightRange
from fracas_sim.kernel.compiler.structs import bytes_of, resize
from fracas_sim.kernel.model.tally import ROW_BUFFER_SIZE
from fracas_sim.studies.analysis.measures import NAMES, Arm, Moments
from fracas_sim.studies.variants.changes import first_error

K = TypeVar("K")
Outcome = Arm | str  # A variant's results, or why it cannot be played.
_MAX_INT64_SAFE = 2**26  # The squares of a full buffer of values below this can be summed in 64 bits.


@dataclass(frozen=True)
class PairedWork:
    scenarios: tuple[bytes, ...]
    seed: int

    @property
    def weight(self) -> int:
        return len(self.scenarios)

    def open(self, cancel: Cancel) -> "_PreparedPairs":
        return _PreparedPairs([PreparedFight(scenario, self.seed, cancel) for scenario in self.scenarios])

    def from_bytes(self, data: bytes) -> Moments:
        return Moments.from_bytes(data)


def paired_fights(*scenarios: Scenario, seed: int, stop: int, start: int = 0) -> FightRange[Moments]:
    return FightRange(PairedWork(tuple(scenario.SerializeToString() for scenario in scenarios), seed), start, stop)


def play_variants(
    runner: Runner, study: Study, keys: Iterable[K], build: Callable[[K], Scenario], save: Callable[[K, Outcome], None]
) -> Iterator[float]:
    """Play `build(key)` for each key, and `save` its results or its error. Yields the current one's progress."""
    pending = deque[tuple[K, str]]()

    def fight_range(key: K) -> FightRange[Moments]:
        try:
            fights, error = paired_fights(build(key), seed=study.seed, stop=study.fights), ""
        except ParseError as cause:  # An empty range keeps the reports in the order of the keys.
            fights, error = paired_fights(seed=study.seed, stop=0), str(cause)
        pending.append((key, error))
        return fights

    for report in runner.play(map(fight_range, keys)):
        if report.done:
            key, error = pending.popleft()
            save(key, first_error(report.error) if report.error else report.sums.arms()[0] if report.sums else error)
        yield report.sums.fights / study.fights if report.sums and not report.done else 0.0


class _PreparedPairs:
    def __init__(self, scenarios: list[PreparedFight]) -> None:
        self._scenarios = scenarios
        for prepared in scenarios:
            resize(prepared.fight, rows=ROW_BUFFER_SIZE)
        self._rows = [np.frombuffer(bytes_of(s.fight.rows), np.int64).reshape(-1, len(NAMES)) for s in scenarios]

    def play(self, start: int, stop: int) -> Generator[None, None, Moments]:
        """The kernel sums each scenario's rows. Paired differences are summed here, whenever the ring buffer fills."""
        diff_squares, first = [[0] * len(NAMES) for _ in self._scenarios], start
        while start < stop:
            at = start % ROW_BUFFER_SIZE
            count = min(stop - start, ROW_BUFFER_SIZE - at) if len(self._scenarios) > 1 else stop - start
            for prepared in self._scenarios:
                for _reached in prepared.slices(start, start + count):
                    yield
            for squares, rows in zip(diff_squares[1:], self._rows[1:], strict=True):
                diffs = rows[at : at + count] - self._rows[0][at : at + count]
                squares[:] = map(operator.add, squares, _sum_squares(diffs))
            start += count
        sums = map(_take_sums, self._scenarios, diff_squares)
        return Moments(stop - first, tuple(itertools.chain.from_iterable(sums)))


def _take_sums(prepared: PreparedFight, diff_squares: list[int]) -> list[int]:
    """Return one scenario's part of `Moments`, and reset the kernel's sums."""
    sums, counts = prepared.fight.row_sums, prepared.fight.tally.counts
    taken = [wide.total for wide in sums] + [wide.squares_high << 64 | wide.squares_low for wide in sums]
    memory = bytes_of(sums)
    memory[:] = bytes(len(memory))
    out_of_time, counts.out_of_time = counts.out_of_time, 0
    return [*taken, *diff_squares, out_of_time]


def _sum_squares(diffs: NDArray[Any]) -> list[int]:
    exact = diffs.astype(object) if np.abs(diffs).max() >= _MAX_INT64_SAFE else diffs
    return list(np.einsum("ij,ij->j", exact, exact).tolist())
