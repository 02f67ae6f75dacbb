"""Plays a study's fight ranges on a backend, and reports their sums in order."""

import contextlib
import math
from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import Future
from queue import Empty, SimpleQueue
from typing import Any, Generic, NamedTuple

from fracas_sim.cancellation import Cancel
from fracas_sim.errors import InvalidInput
from fracas_sim.execution.backend import Backend
from fracas_sim.execution.checkpoints import CheckpointStore
from fracas_sim.execution.scheduler import CostModel, Scheduler
from fracas_sim.execution.work import FightRange, S, TaskResult

TICK_SECONDS = 0.05


class RangeReport(NamedTuple, Generic[S]):
    """The progress of the first unfinished range. Each range's last report is `done`, with its sums or its error."""

    number: int
    sums: S | None  # Of consecutive fights from its start.
    done: bool
    error: InvalidInput | None = None


class _Run(NamedTuple):
    """One open call of `Runner.play`."""

    ranges: Iterator[FightRange[Any]]
    scheduler: Scheduler
    max_seconds: float


class Runner:
    """Not thread-safe. Several of its runs may be open at once, and they share the backend's capacity."""

    def __init__(self, backend: Backend, cancel: Cancel, checkpoints: CheckpointStore | None = None) -> None:
        self._backend, self._cancel, self._checkpoints, self._costs = backend, cancel, checkpoints, CostModel()
        self._runs, self._finished = list[_Run](), SimpleQueue[Future[TaskResult]]()
        self._last_read: Scheduler | None = None

    def play(
        self, ranges: Iterable[FightRange[S]], max_seconds: float = math.inf
    ) -> Generator[RangeReport[S], None, None]:
        """Reports about twenty times a second or more. Closing it stops its tasks.

        Ranges are read ahead of their reports. Tasks are sized to take at most `max_seconds`. While it is not read, it
        submits tasks only on the capacity that a run which is read leaves idle.
        """
        scheduler, number, timeout = Scheduler(self._backend, self._costs, Cancel(), self._checkpoints), 0, 0.0
        self._runs.append(run := _Run(iter(ranges), scheduler, max_seconds))
        try:
            while True:
                self._record_finished(timeout if self._last_read is scheduler else 0.0)
                self._last_read = scheduler
                self._cancel.check()
                has_read_enough = self._submit_tasks(run)
                if not scheduler.pending:
                    return
                first = scheduler.pending[0]
                report = RangeReport(number, first.sums, first.is_done, first.error)
                timeout = TICK_SECONDS if has_read_enough and not first.is_done else 0.0
                if first.is_done:
                    scheduler.pending.popleft()
                    number += 1
                else:
                    for other in self._runs:
                        if other is not run:
                            self._submit_tasks(other)
                yield report
        finally:
            self._runs.remove(run)
            scheduler.close()

    def _submit_tasks(self, run: _Run) -> bool:
        """Returns whether it has read far enough ahead."""
        capacity, seconds = self._backend.capacity(), min(self._backend.seconds, run.max_seconds)
        has_read_enough = run.scheduler.read_ahead(run.ranges, 2 * seconds * max(1, capacity))
        taken = sum(len(other.scheduler.running) for other in self._runs if other is not run)
        run.scheduler.submit_tasks(seconds, capacity, self._finished.put, taken)
        return has_read_enough

    def _record_finished(self, timeout: float) -> None:
        for future in _drain(self._finished, timeout):
            for run in self._runs:
                if future in run.scheduler.running:
                    run.scheduler.record(future)


def _drain(finished: SimpleQueue[Future[TaskResult]], timeout: float) -> Iterator[Future[TaskResult]]:
    """Everything in the queue. It waits only for the first."""
    with contextlib.suppress(Empty):
        yield finished.get(timeout=timeout)
        while True:
            yield finished.get_nowait()
