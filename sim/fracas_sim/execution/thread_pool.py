"""The threads that play fights, shared by cooperative multitasking.

Work pauses after each time slice. If other work is waiting, it goes to the back of the pool's queue.
"""

import os
import threading
from collections.abc import Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait

from fracas_sim.cancellation import Cancel

REPORT_SECONDS = 0.1  # How often a thread that waits for the pool reports progress and checks for cancellation.

PausableTask = Iterator[None]
"""It yields every few milliseconds, and may resume in another thread."""


def count_threads(wanted: int | None) -> int:
    """By default, one for each core that this process may use."""
    return wanted or (len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()) or 1


class ThreadPool(ThreadPoolExecutor):
    def __init__(self, threads: int | None = None) -> None:
        self.threads = count_threads(threads)
        super().__init__(self.threads, thread_name_prefix="fracas-fights")

    def __exit__(self, *_exception: object) -> None:
        """The garbage collector may close a dropped stream on one of these threads, which cannot wait for itself."""
        self.shutdown(wait=threading.current_thread() not in self._threads)

    def should_yield(self) -> bool:
        """Whether other work is waiting for a thread, or the pool is closing."""
        return self._shutdown or not self._work_queue.empty()


def run_pausable(tasks: Iterable[PausableTask], pool: ThreadPool, threads: int, cancel: Cancel) -> None:
    """Run every task to completion, at most `threads` at once. `tasks` is read lazily, in this thread."""
    running: dict[Future[bool], PausableTask] = {}

    def wait_until_at_most(count: int) -> None:
        while len(running) > count:
            paused, _ = wait(running, REPORT_SECONDS, FIRST_COMPLETED)
            cancel.check()
            for future in paused:
                task = running.pop(future)
                if not future.result():
                    running[pool.submit(_run_until_preempted, task, pool, cancel)] = task

    for task in tasks:
        wait_until_at_most(min(threads, pool.threads) - 1)
        running[pool.submit(_run_until_preempted, task, pool, cancel)] = task
    wait_until_at_most(0)


def _run_until_preempted(task: PausableTask, pool: ThreadPool, cancel: Cancel) -> bool:
    """Returns whether the task has finished."""
    return not any(cancel.is_set() or pool.should_yield() for _pause in task)
