"""The interface to whatever runs tasks, and its implementation on threads."""

from collections.abc import Generator
from concurrent.futures import Future
from typing import Protocol

from fracas_sim.cancellation import Cancel, Cancelled
from fracas_sim.execution.thread_pool import ThreadPool
from fracas_sim.execution.work import Task, TaskResult, run_task


class ClusterError(ConnectionError):
    """The cluster is unreachable, or has no usable worker."""


class TaskFailed(ClusterError):
    """A task kept raising errors or killing its workers, so waiting for the cluster would not help."""


class Backend(Protocol):
    @property
    def obstacle(self) -> str:
        """Why it cannot run tasks at the moment, or else empty."""

    @property
    def seconds(self) -> float:
        """How long a task should take."""

    def capacity(self) -> int:
        """How many tasks to keep in flight. It is called many times a second, and may raise `ClusterError`."""

    def submit(self, task: Task, cancel: Cancel) -> Future[TaskResult]:
        """When the result is no longer wanted, `cancel` is set and the future is cancelled."""


class ThreadBackend:
    """Runs tasks on at most `threads` of a pool's threads."""

    seconds = 0.1
    obstacle = ""

    def __init__(self, pool: ThreadPool, threads: int | None = None) -> None:
        self._pool, self._threads = pool, min(threads or pool.threads, pool.threads)

    def capacity(self) -> int:
        return self._threads

    def submit(self, task: Task, cancel: Cancel) -> Future[TaskResult]:
        future = Future[TaskResult]()
        future.set_running_or_notify_cancel()
        self._pool.submit(self._resume, run_task(task, cancel), future, cancel)
        return future

    def _resume(self, steps: Generator[None, None, TaskResult], future: Future[TaskResult], cancel: Cancel) -> None:
        try:
            while not cancel.is_set():
                next(steps)
                if self._pool.should_yield():
                    self._pool.submit(self._resume, steps, future, cancel)
                    return
            raise Cancelled
        except StopIteration as end:
            future.set_result(end.value)
        except BaseException as error:  # Its traceback makes a reference cycle, which would keep the fight's memory.
            future.set_exception(Cancelled() if cancel.is_set() else error)
