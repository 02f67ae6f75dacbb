"""The thread pool that plays fights, with weighted fair queueing between callers.

Each caller has a queue of short work and a queue of long work. A free thread serves the queue with the lowest cost so
far, and long work costs more. So callers get equal shares, short work has priority, and long work never starves.
"""

import heapq
import itertools
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import Any, NamedTuple, ParamSpec, TypeVar

from fracas_sim.execution.thread_pool import ThreadPool, count_threads

P = ParamSpec("P")
T = TypeVar("T")

MAX_SHORT_SECONDS = 0.5  # Of thread time. Work that has used more counts as long, whatever it started as.
LONG_COST_FACTOR = 4

# Short work runs in order of arrival, but is delayed for each stage of time it has used, so cheap calls overtake.
_STAGE_SECONDS, _STAGE_DELAY_SECONDS = 0.1, 0.25
_MAX_SAMPLE_SECONDS = 1.0  # So that one very expensive call does not get the next cheap ones rejected.
_OVERDUE_SECONDS = 0.03  # A spare thread takes over from one that has not checked `should_yield` for this long.


class _Task(NamedTuple):
    order: tuple[float, int]
    handle: "PoolHandle"
    run: Callable[[], Any]
    future: Future[Any]


@dataclass
class _Queue:
    cost: float
    tasks: list[_Task] = field(default_factory=list)  # A heap.
    running: int = 0


@dataclass
class _RunningTask:
    queue: _Queue
    handle: "PoolHandle"
    charged_until: float


class FairPool:
    def __init__(self, threads: int | None) -> None:
        self.threads, self._sequence = count_threads(threads), itertools.count()
        self.seconds = {False: 0.0, True: 0.0}  # Thread time used, keyed by whether the work was long.
        self._changed, self._is_closing = threading.Condition(), False
        self._queues: dict[tuple[str, bool], _Queue] = {}  # Only those with work.
        self._running: dict[int, _RunningTask] = {}  # By thread id.
        self._waiting, self._average_cost = 0, _STAGE_SECONDS  # A guess, until calls have been measured.
        self._workers = [threading.Thread(target=self._work, name="fracas-fights") for _ in range(2 * self.threads)]
        for worker in self._workers:
            worker.start()

    def close(self) -> None:
        with self._changed:
            self._is_closing = True
            self._changed.notify_all()
        for worker in self._workers:
            worker.join()

    def add(self, handle: "PoolHandle", run: Callable[[], T]) -> Future[T]:
        with self._changed:
            if self._is_closing:
                raise RuntimeError("the pool is closed")
            if (key := (handle.caller, handle.is_long)) not in self._queues:  # Start level with the lowest cost.
                self._queues[key] = _Queue(min((queue.cost for queue in self._queues.values()), default=0.0))
            due = 0 if handle.is_long else handle.start_time + handle.seconds // _STAGE_SECONDS * _STAGE_DELAY_SECONDS
            heapq.heappush(self._queues[key].tasks, task := _Task((due, next(self._sequence)), handle, run, Future()))
            self._waiting += 1
            if threading.get_ident() not in self._running:  # A pool thread that yields is about to be free itself.
                self._changed.notify()
            return task.future

    def should_yield(self) -> bool:
        with self._changed:
            self._charge(self._running[threading.get_ident()])
            return self._is_closing or self._waiting > 0 or len(self._running) > self.threads

    def record_cost(self, handle: "PoolHandle") -> None:
        """Updates a moving average. It rises faster than it falls, since an underestimate admits too many calls."""
        if handle.seconds and handle.started_short:
            change = min(handle.seconds, _MAX_SAMPLE_SECONDS) - self._average_cost
            self._average_cost += change / (2 if change > 0 else 8)

    def estimate_wait(self, caller: str) -> float:
        """Roughly how many seconds this caller's queued calls will take, counting those that started short."""
        with self._changed:
            queues = [queue for (owner, _), queue in self._queues.items() if owner == caller]
            calls = len({task.handle for queue in queues for task in queue.tasks if task.handle.started_short})
            others = sum(1 / LONG_COST_FACTOR if is_long else 1 for owner, is_long in self._queues if owner != caller)
        return calls * self._average_cost * (1 + others) / self.threads

    def _work(self) -> None:
        while task := self._next_task():
            if task.future.set_running_or_notify_cancel():
                try:
                    task.future.set_result(task.run())
                except BaseException as error:
                    task.future.set_exception(error)
            del task  # So that an idle thread holds no reference to a call.

    def _next_task(self) -> _Task | None:
        with self._changed:
            if running_task := self._running.pop(threading.get_ident(), None):
                self._charge(running_task)
                running_task.queue.running -= 1
                self._queues = {key: queue for key, queue in self._queues.items() if queue.tasks or queue.running}
                del running_task  # So that an idle thread holds no reference to a call.
            while not self._waiting or self._is_full():
                if self._is_closing and not self._waiting:
                    return None
                self._changed.wait(_OVERDUE_SECONDS if self._waiting else None)
            queue = min((queue for queue in self._queues.values() if queue.tasks), key=lambda queue: queue.cost)
            task = heapq.heappop(queue.tasks)
            self._waiting, queue.running = self._waiting - 1, queue.running + 1
            self._running[threading.get_ident()] = _RunningTask(queue, task.handle, time.monotonic())
            if self._waiting and not self._is_full():
                self._changed.notify()
            return task

    def _is_full(self) -> bool:
        cutoff = time.monotonic() - _OVERDUE_SECONDS
        return sum(running_task.charged_until > cutoff for running_task in self._running.values()) >= self.threads

    def _charge(self, running_task: _RunningTask) -> None:
        handle, now = running_task.handle, time.monotonic()
        seconds, running_task.charged_until = now - running_task.charged_until, now
        running_task.queue.cost += seconds * (LONG_COST_FACTOR if handle.is_long else 1)
        self.seconds[handle.is_long] += seconds
        handle.seconds += seconds
        handle.is_long |= handle.seconds > MAX_SHORT_SECONDS


class PoolHandle(ThreadPool):
    """One call's or job's view of the pool. It starts no threads of its own."""

    def __init__(self, pool: FairPool, caller: str, *, is_long: bool) -> None:
        super().__init__(pool.threads)
        self._pool, self.caller, self.is_long, self.started_short = pool, caller, is_long, not is_long
        self.start_time, self.seconds = time.monotonic(), 0.0

    def submit(self, fn: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> Future[T]:
        return self._pool.add(self, lambda: fn(*args, **kwargs))

    def should_yield(self) -> bool:
        return self._pool.should_yield()
