"""Plays an estimate's fights, on threads or on a cluster.

Each finished task submits the next from its callback. So, unlike under a study's `Runner`, the fights go on while the
caller builds a progress report, or waits for a slow reader.
"""

import math
import threading
import time
from collections.abc import Iterator
from concurrent.futures import Future

from fracas_sim.cancellation import Cancel
from fracas_sim.execution.backend import Backend
from fracas_sim.execution.fights_work import FightsWork
from fracas_sim.execution.scheduler import CostModel, Scheduler
from fracas_sim.execution.thread_pool import REPORT_SECONDS
from fracas_sim.execution.totals import Totals
from fracas_sim.execution.work import FightRange, TaskResult

_GRACE_SECONDS = 0.02  # Tasks that are still in flight this long after a deadline are lost.
_FRACTION_OF_TIME_LEFT = 1 / 4  # So tasks get shorter as the deadline approaches,
_MIN_TASK_SECONDS = 0.005  # down to about one time slice.
_TIMED_DIVISOR = 16  # With a deadline the first tasks are smaller, in case the fights are unexpectedly long.
_POLLS_PER_REPORT = 10


def wait_for_capacity(backend: Backend, cancel: Cancel) -> Iterator[None]:
    """Wait until the backend has a worker. Yields ten times a second."""
    while True:
        for _ in range(_POLLS_PER_REPORT):
            if backend.capacity():
                return
            cancel.wait(REPORT_SECONDS / _POLLS_PER_REPORT)
            cancel.check()
        yield


class _StopSignal(Cancel):
    """Also reads as set once the caller has cancelled, or the deadline has passed."""

    def __init__(self, caller: Cancel) -> None:
        super().__init__()
        self._caller, self.deadline = caller, math.inf

    def is_set(self) -> bool:
        return super().is_set() or self._caller.is_set() or time.monotonic() >= self.deadline


class EstimateRun:
    """Fights 0, 1, 2 and so on of one scenario and seed. `totals` always covers consecutive fights from 0."""

    def __init__(self, work: FightsWork, backend: Backend, cancel: Cancel, replayed: int = 0) -> None:
        """With a deadline, it stops early enough for the caller to play up to `replayed` of its fights again."""
        self._replayed = replayed
        self._work, self._backend, self._cancel, self._stop = work, backend, cancel, _StopSignal(cancel)
        self._scheduler = Scheduler(backend, CostModel(prepare_seconds=0), self._stop)
        self._changed = threading.Condition()
        self._error: BaseException | None = None
        self.totals: Totals | None = None

    def play(self, goal: int, deadline: float = math.inf, *, at_least_one: bool = True) -> Iterator[None]:
        """Play on to `goal` fights in all, or to a deadline on the monotonic clock. Yields ten times a second.

        Fights that are unfinished at the deadline are dropped, but with `at_least_one` it waits for the first.
        """
        self._deadline, self._at_least_one = deadline, at_least_one
        self._began, self._given_deadline = time.monotonic(), deadline
        self._progress = self._scheduler.add(FightRange(self._work, self.totals.stop if self.totals else 0, goal))
        self._progress.sums, guess = self.totals, self._work.fights_per_slice()
        self._scheduler.min_fights = guess if deadline == math.inf else guess // _TIMED_DIVISOR
        while True:
            with self._changed:
                self._submit_tasks()
                is_finished = self._changed.wait_for(self._is_finished, REPORT_SECONDS)
            self._cancel.check()
            if error := self._error or self._progress.error:
                raise error
            if is_finished:
                return
            yield

    def close(self) -> None:
        with self._changed:
            self._scheduler.close()
            self._error = None  # Its traceback would keep this run alive.

    def _is_finished(self) -> bool:
        return self._progress.is_done or self._stop.is_set() or (self._is_out_of_time() and not self._scheduler.running)

    def _is_out_of_time(self) -> bool:
        return time.monotonic() >= self._stop.deadline - _GRACE_SECONDS

    def _submit_tasks(self) -> None:
        if self._replayed and self.totals:  # It only ever moves earlier, since tasks that see it pass give up.
            reserved = (time.monotonic() - self._began) * min(1, self._replayed / self.totals.stop)
            self._deadline = min(self._deadline, self._given_deadline - reserved)
        if self.totals or not self._at_least_one:
            self._stop.deadline = self._deadline + _GRACE_SECONDS
        if not self._is_finished() and not self._is_out_of_time():
            max_seconds = max(_MIN_TASK_SECONDS, (self._deadline - time.monotonic()) * _FRACTION_OF_TIME_LEFT)
            seconds, capacity = min(self._backend.seconds, max_seconds), self._backend.capacity()
            self._scheduler.submit_tasks(seconds, capacity, self._on_task_done)

    def _on_task_done(self, future: Future[TaskResult]) -> None:
        with self._changed:
            try:
                if not self._stop.is_set():
                    self._scheduler.record(future)
                    self.totals = self._progress.sums
                    self._submit_tasks()
            except BaseException as error:
                self._error = error
                self._stop.set()
            if self._is_finished():
                self._changed.notify()
