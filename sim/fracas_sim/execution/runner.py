"""Plays a study's fight ranges on a backend, and reports their sums in order."""

import contextlib
import math
from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import Future
from queue import Empty, SimpleQueue
from typing import Generic, NamedTuple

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


class Runner:
    def __init__(self, backend: Backend, cancel: Cancel, checkpoints: CheckpointStore | None = None) -> None:
        self._backend, self._cancel, self._checkpoints, self._costs = backend, cancel, checkpoints, CostModel()

    def play(
        self, ranges: Iterable[FightRange[S]], max_seconds: float = math.inf
    ) -> Generator[RangeReport[S], None, None]:
        """Reports about twenty times a second or more, and submits tasks only while it is read. Closing it stops them.

        Ranges are read ahead of their reports. Tasks are sized to take at most `max_seconds`.
        """
        ranges, scheduler = iter(ranges), Scheduler(self._backend, self._costs, Cancel(), self._checkpoints)
        finished, number, timeout = SimpleQueue[Future[TaskResult]](), 0, 0.0
        with contextlib.closing(scheduler):
            while True:
                for future in _drain(finished, timeout):
                    scheduler.record(future)
                self._cancel.check()
                capacity, seconds = self._backend.capacity(), min(self._backend.seconds, max_seconds)
                has_read_enough = scheduler.read_ahead(ranges, 2 * seconds * max(1, capacity))
                scheduler.submit_tasks(seconds, capacity, finished.put)
                if not scheduler.pending:
                    return
                first = scheduler.pending[0]
                report = RangeReport(number, first.sums, first.is_done, first.error)
                timeout = TICK_SECONDS if has_read_enough and not first.is_done else 0.0
                if first.is_done:
                    scheduler.pending.popleft()
                    number += 1
                yield report


def _drain(finished: SimpleQueue[Future[TaskResult]], timeout: float) -> Iterator[Future[TaskResult]]:
    """Everything in the queue. It waits only for the first."""
    with contextlib.suppress(Empty):
        yield finished.get(timeout=timeout)
        while True:
            yield finished.get_nowait()
