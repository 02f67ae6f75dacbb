"""The units of execution. Work can be split at any fight and played on any machine, and its sums stay the same."""

import os
import threading
import time
from collections.abc import Generator, Hashable
from typing import Any, Generic, NamedTuple, Protocol, Self, TypeVar

from fracas_sim.cancellation import Cancel
from fracas_sim.errors import InvalidInput

STEP_GROWTH = 32  # A task plays a range in steps, and checks the time only between them. Each may be this much longer.

_MAX_CACHED = 2 * (os.cpu_count() or 1) + 2
_MAX_UNPAUSED_SECONDS = 0.001  # After quicker preparation a task keeps its thread, so a small call queues only once.


class Sums(Protocol):
    """The mergeable result of consecutive fights."""

    def followed_by(self, later: Self) -> Self: ...
    def to_bytes(self) -> bytes: ...


S = TypeVar("S", bound=Sums)
S_co = TypeVar("S_co", bound=Sums, covariant=True)


class PreparedWork(Protocol[S_co]):
    """Work that is ready to play. One thread uses it at a time."""

    def play(self, start: int, stop: int) -> Generator[None, None, S_co]:
        """Play fights `start` to `stop` - 1, yielding every few milliseconds."""


class Work(Hashable, Protocol[S_co]):
    """A frozen dataclass of bytes and numbers. It is pickled for a cluster, and its `repr` keys its checkpoints."""

    @property
    def weight(self) -> int:
        """How many fights each number in its ranges stands for."""

    def open(self, cancel: Cancel) -> PreparedWork[S_co]:
        """Raises `InvalidInput` if it cannot be played."""

    def from_bytes(self, data: bytes) -> S_co: ...


class FightRange(NamedTuple, Generic[S]):
    """Fights `start` to `stop` - 1 of some work."""

    work: Work[S]
    start: int
    stop: int


class Task(NamedTuple):
    """What one thread or worker runs. Fights that it has not started after `seconds` are left for another task."""

    ranges: list[FightRange[Any]]
    seconds: float
    first_step: int = 1  # In fights.


class TaskResult(NamedTuple):
    """For each range that a task started: how far it got, and its sums or its `InvalidInput`."""

    stops: list[int]
    sums: list[Any]
    seconds: float  # Spent on fights, not on preparing or waiting.


def run_task(task: Task, cancel: Cancel) -> Generator[None, None, TaskResult]:
    """Plays at least one step, and yields every few milliseconds."""
    stopwatch, prepare_seconds, stops, results = _Stopwatch(), 0.0, list[int](), list[Any]()
    for work, start, stop in task.ranges:
        if stops and stopwatch.seconds + prepare_seconds >= task.seconds:
            break
        began, prepared = time.perf_counter(), _acquire(work, cancel)
        prepare_seconds += time.perf_counter() - began
        if stops or prepare_seconds > _MAX_UNPAUSED_SECONDS:
            yield
        if isinstance(prepared, InvalidInput):
            stops.append(stop)
            results.append(prepared)
            continue
        sums, step = None, task.first_step
        while start < stop and (sums is None or stopwatch.seconds < task.seconds):
            if sums is not None:
                yield
            began, end = stopwatch.seconds, min(stop, start + step)
            more = yield from stopwatch.time(prepared.play(start, end))
            fits = (end - start) * (task.seconds - stopwatch.seconds) / (stopwatch.seconds - began + 1e-9)
            sums, start = more if sums is None else sums.followed_by(more), end
            step = max(1, min(step * STEP_GROWTH, int(fits)))
        _release(work, prepared, cancel)
        stops.append(start)
        results.append(sums)
    return TaskResult(stops, results, stopwatch.seconds)


class _Stopwatch:
    """Times generators, leaving out the time that they are suspended."""

    seconds = 0.0

    def time(self, steps: Generator[None, None, S]) -> Generator[None, None, S]:
        while True:
            began = time.perf_counter()
            try:
                next(steps)
            except StopIteration as end:
                return end.value  # type: ignore[no-any-return]
            finally:
                self.seconds += time.perf_counter() - began
            yield


# Long work spans many tasks, and preparing it is expensive. Each idle entry is kept with the `Cancel` of its run.
_cache: list[tuple[Work[Any], PreparedWork[Any], Cancel]] = []
_lock = threading.Lock()


def _acquire(work: Work[S], cancel: Cancel) -> PreparedWork[S] | InvalidInput:
    with _lock:
        for index, (cached, _prepared, _cancel) in enumerate(_cache):
            if cached == work:
                return _cache.pop(index)[1]
    try:
        return work.open(cancel)
    except InvalidInput as error:
        return error.with_traceback(None)  # Its frames hold the whole scenario.


def _release(work: Work[S], prepared: PreparedWork[S], cancel: Cancel) -> None:
    with _lock:
        _cache.append((work, prepared, cancel))
    release_finished_work()


def release_finished_work() -> None:
    """Free the memory of the runs that have ended."""
    with _lock:
        _cache[:] = [entry for entry in _cache if not entry[2].is_set()][-_MAX_CACHED:]
