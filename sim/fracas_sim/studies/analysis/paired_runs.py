"""Work that plays several variants on the same seeds, and sums the kernel's rows of measures, one per fight or day."""

import itertools
import operator
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fracas.v1.scenario_pb2 import Scenario
from fracas.v1.study_pb2 import Study
from fracas_sim.cancellation import Cancel
from fracas_sim.errors import ParseError
from fracas_sim.execution.progress import rescaled
from fracas_sim.execution.runner import Runner
from fracas_sim.execution.work import FightRange
from fracas_sim.kernel.model.tally import ROW_BUFFER_SIZE
from fracas_sim.planning.planner import PLANNING_SHARE
from fracas_sim.studies.analysis.measures import NAMES, Arm, Moments
from fracas_sim.studies.analysis.rows import add_rows, take_row_sums
from fracas_sim.studies.variants.changes import first_error
from fracas_sim.studies.variants.plans import Position, VariantPlanner
from fracas_sim.studies.variants.single_fight import SingleFight
from fracas_sim.studies.variants.subject import PreparedRows, RowSource, Subject, styles_to_search

Outcome = Arm | str  # A variant's results, or why it cannot be played.
_MAX_INT64_SAFE = 2**26  # The squares of a full buffer of values below this can be summed in 64 bits.


@dataclass(frozen=True)
class PairedWork:
    variants: tuple[RowSource, ...]
    seed: int

    @property
    def weight(self) -> int:
        return sum(variant.fights for variant in self.variants)

    def open(self, cancel: Cancel) -> "_PreparedPairs":
        return _PreparedPairs([variant.open(self.seed, cancel) for variant in self.variants])

    def from_bytes(self, data: bytes) -> Moments:
        return Moments.from_bytes(data)


def paired_fights(*subjects: Subject, seed: int, stop: int, start: int = 0) -> FightRange[Moments]:
    return FightRange(PairedWork(tuple(subject.rows() for subject in subjects), seed), start, stop)


def play_variants(
    runner: Runner,
    study: Study,
    planner: VariantPlanner,
    positions: Iterable[Position],
    build: Callable[[Position], Subject],
    save: Callable[[Position, Outcome], None],
) -> Iterator[float]:
    """Play `build(position)` for each, and `save` its results or its error.

    It yields the work that is done on those not yet saved, in variants.
    """

    def attempt(position: Position) -> _Variant:
        try:
            return _Variant(position, build(position), "")
        except ParseError as cause:
            return _Variant(position, SingleFight(Scenario()), str(cause))

    for needs_plans, run in itertools.groupby(map(attempt, positions), lambda v: bool(styles_to_search(v.subject))):
        if needs_plans:
            yield from _plan_and_play(runner, study, planner, run, save)
        else:
            yield from _play(runner, study, run, save)


class _Variant(NamedTuple):
    position: Position
    subject: Subject
    error: str


def _plan_and_play(
    runner: Runner,
    study: Study,
    planner: VariantPlanner,
    variants: Iterator[_Variant],
    save: Callable[[Position, Outcome], None],
) -> Iterator[float]:
    """A batch at a time. Searches often leave threads idle, so those play the batch before."""
    playing, done = _play(runner, study, (), save), 0.0
    try:
        while batch := list(itertools.islice(variants, planner.batch_size)):
            planning, share = planner.plan([variant[:2] for variant in batch]), PLANNING_SHARE * len(batch)
            subjects = yield from rescaled(planning, done, done + share)
            yield from rescaled(playing, share, share + 1)
            planned = [variant._replace(subject=subject) for variant, subject in zip(batch, subjects, strict=True)]
            playing = _play(runner, study, planned, save, len(batch))
            yield (done := next(playing))
        yield from playing
    finally:
        playing.close()


def _play(
    runner: Runner,
    study: Study,
    variants: Iterable[_Variant],
    save: Callable[[Position, Outcome], None],
    planned: int = 0,
) -> Generator[float, None, None]:
    share, pending = PLANNING_SHARE * bool(planned), deque[tuple[Position, str]]()

    def fight_range(variant: _Variant) -> FightRange[Moments]:
        """One with an error gets an empty range, which keeps the reports in order."""
        pending.append((variant.position, variant.error))
        return paired_fights(variant.subject, seed=study.seed, stop=0 if variant.error else study.fights)

    for report in runner.play(map(fight_range, variants)):
        if report.done:
            position, error = pending.popleft()
            save(
                position, first_error(report.error) if report.error else report.sums.arms()[0] if report.sums else error
            )
        played = report.sums.fights / study.fights if report.sums and not report.done else 0.0
        yield share * (planned - report.number - report.done) + (1 - share) * played


class _PreparedPairs:
    def __init__(self, variants: list[PreparedRows]) -> None:
        self._variants, self._rows = variants, [add_rows(prepared.record) for prepared in variants]

    def play(self, start: int, stop: int) -> Generator[None, None, Moments]:
        """The kernel sums each variant's rows. Paired differences are summed here, whenever the ring buffer fills."""
        diff_squares, first = [[0] * len(NAMES) for _ in self._variants], start
        while start < stop:
            at = start % ROW_BUFFER_SIZE
            count = min(stop - start, ROW_BUFFER_SIZE - at) if len(self._variants) > 1 else stop - start
            for prepared in self._variants:
                for _reached in prepared.slices(start, start + count):
                    yield
            for squares, rows in zip(diff_squares[1:], self._rows[1:], strict=True):
                diffs = rows[at : at + count] - self._rows[0][at : at + count]
                squares[:] = map(operator.add, squares, _sum_squares(diffs))
            start += count
        sums = map(_take_sums, self._variants, diff_squares)
        return Moments(stop - first, tuple(itertools.chain.from_iterable(sums)))


def _take_sums(prepared: PreparedRows, diff_squares: list[int]) -> list[int]:
    """Return one variant's part of `Moments`, and reset the kernel's sums."""
    return [*take_row_sums(prepared.record), *diff_squares, prepared.take_out_of_time()]


def _sum_squares(diffs: NDArray[Any]) -> list[int]:
    exact = diffs.astype(object) if np.abs(diffs).max() >= _MAX_INT64_SAFE else diffs
    return list(np.einsum("ij,ij->j", exact, exact).tolist())
