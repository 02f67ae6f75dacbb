"""The threads that play fights, shared fairly.

Each caller has a queue of short work and a queue of long work. A free thread serves the queue that has been charged
least, and long work is charged more. So callers get equal shares, short work goes ahead, and long work never starves.
"""

import heapq
import itertools
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import Any, NamedTuple, ParamSpec, TypeVar

from fracas_sim.run.threads import Workers, count_threads

P = ParamSpec("P")
T = TypeVar("T")

SHORT_SECONDS = 0.5  # Of the threads' time. Work that has had more is long, whatever it looked like.
LONG_CHARGE = 4

# Short work goes in order of arrival. Each stage that it has had puts it back a little, so cheap calls pass dear ones.
_STAGE_SECONDS, _SETBACK_SECONDS = 0.1, 0.25
_DEAREST_SECONDS = 1.0  # So that one very dear call does not get the next cheap ones refused.
_OVERDUE_SECONDS = 0.03  # A thread that has not looked up for so long, say from a huge scenario, gets a stand-in.


class _Task(NamedTuple):
    order: tuple[float, int]
    share: "Share"
    run: Callable[[], Any]
    future: Future[Any]


@dataclass
class _Queue:
    charged: float
    tasks: list[_Task] = field(default_factory=list)  # A heap.
    playing: int = 0


@dataclass
class _Turn:
    queue: _Queue
    share: "Share"
    since: float


class Pool:
    def __init__(self, threads: int | None) -> None:
        self.threads, self._numbers = count_threads(threads), itertools.count()
        self.seconds = {False: 0.0, True: 0.0}  # Played so far, by whether the work was long.
        self._changed, self._is_closing = threading.Condition(), False
        self._queues: dict[tuple[str, bool], _Queue] = {}  # Only those with work.
        self._turns: dict[int, _Turn] = {}  # By thread.
        self._waiting, self._usual_seconds = 0, _STAGE_SECONDS  # Until calls show what they cost.
        self._hands = [threading.Thread(target=self._work, name="fracas-fights") for _ in range(2 * self.threads)]
        for hand in self._hands:
            hand.start()

    def close(self) -> None:
        with self._changed:
            self._is_closing = True
            self._changed.notify_all()
        for hand in self._hands:
            hand.join()

    def add(self, share: "Share", run: Callable[[], T]) -> Future[T]:
        with self._changed:
            if self._is_closing:
                raise RuntimeError("the pool is closed")
            if (key := (share.caller, share.is_long)) not in self._queues:  # It has no credit, and no debt.
                self._queues[key] = _Queue(min((queue.charged for queue in self._queues.values()), default=0.0))
            due = 0 if share.is_long else share.began + share.seconds // _STAGE_SECONDS * _SETBACK_SECONDS
            heapq.heappush(self._queues[key].tasks, task := _Task((due, next(self._numbers)), share, run, Future()))
            self._waiting += 1
            if threading.get_ident() not in self._turns:  # Or this thread is giving way, and is about to be free.
                self._changed.notify()
            return task.future

    def is_sought(self) -> bool:
        with self._changed:
            self._charge(self._turns[threading.get_ident()])
            return self._is_closing or self._waiting > 0 or len(self._turns) > self.threads

    def note_ended(self, share: "Share") -> None:
        """A rise counts sooner, since hoping for cheap calls lets in more dear ones than can end in time."""
        if share.seconds and share.looked_short:
            change = min(share.seconds, _DEAREST_SECONDS) - self._usual_seconds
            self._usual_seconds += change / (2 if change > 0 else 8)

    def seconds_to_wait(self, caller: str) -> float:
        """Roughly how long this caller's calls will take, of those that looked short."""
        with self._changed:
            waiting = (
                task.share for (whose, _), queue in self._queues.items() if whose == caller for task in queue.tasks
            )
            calls = len({share for share in waiting if share.looked_short})
            rivals = sum(1 / LONG_CHARGE if is_long else 1 for whose, is_long in self._queues if whose != caller)
        return calls * self._usual_seconds * (1 + rivals) / self.threads

    def _work(self) -> None:
        while self._take_turn():
            pass

    def _take_turn(self) -> bool:
        if (task := self._next()) is None:
            return False
        if task.future.set_running_or_notify_cancel():
            try:
                task.future.set_result(task.run())
            except BaseException as error:
                task.future.set_exception(error)
        return True

    def _next(self) -> _Task | None:
        with self._changed:
            if turn := self._turns.pop(threading.get_ident(), None):
                self._charge(turn)
                turn.queue.playing -= 1
                self._queues = {key: queue for key, queue in self._queues.items() if queue.tasks or queue.playing}
                del turn  # An idle thread keeps nothing of a call alive.
            while not self._waiting or self._is_full():
                if self._is_closing and not self._waiting:
                    return None
                self._changed.wait(_OVERDUE_SECONDS if self._waiting else None)
            queue = min((queue for queue in self._queues.values() if queue.tasks), key=lambda queue: queue.charged)
            task = heapq.heappop(queue.tasks)
            self._waiting, queue.playing = self._waiting - 1, queue.playing + 1
            self._turns[threading.get_ident()] = _Turn(queue, task.share, time.monotonic())
            if self._waiting and not self._is_full():
                self._changed.notify()
            return task

    def _is_full(self) -> bool:
        lately = time.monotonic() - _OVERDUE_SECONDS
        return sum(turn.since > lately for turn in self._turns.values()) >= self.threads

    def _charge(self, turn: _Turn) -> None:
        share, now = turn.share, time.monotonic()
        seconds, turn.since = now - turn.since, now
        turn.queue.charged += seconds * (LONG_CHARGE if share.is_long else 1)
        self.seconds[share.is_long] += seconds
        share.seconds += seconds
        share.is_long |= share.seconds > SHORT_SECONDS


class Share(Workers):
    """The pool, as one call or job sees it. It starts no threads of its own."""

    def __init__(self, pool: Pool, caller: str, *, is_long: bool) -> None:
        super().__init__(pool.threads)
        self._pool, self.caller, self.is_long, self.looked_short = pool, caller, is_long, not is_long
        self.began, self.seconds = time.monotonic(), 0.0

    def submit(self, fn: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> Future[T]:
        return self._pool.add(self, lambda: fn(*args, **kwargs))

    def is_sought(self) -> bool:
        return self._pool.is_sought()
