"""The job scheduler. A few jobs run at once, shared fairly between owners, and a long one yields to a newer one."""

import contextlib
import threading
from collections import Counter

from fracas.v1.job_pb2 import JOB_STATE_QUEUED
from fracas_server.jobs import limits
from fracas_server.jobs.active_job import ActiveJob
from fracas_server.jobs.database import StoreError
from fracas_server.jobs.worker import BackendFactory, run_quantum
from fracas_server.logging_setup import log


class JobScheduler:
    """Its workers only submit tasks to a backend. A separate thread saves the jobs, so they never wait for the disk."""

    def __init__(self, make_backend: BackendFactory) -> None:
        self._make_backend, self._changed, self._stopping = make_backend, threading.Condition(), threading.Event()
        self._active: dict[str, ActiveJob] = {}
        self._waiting: list[ActiveJob] = []
        self._running = Counter[str]()  # By owner.
        self._free_threads = 0  # Including those that are about to be free.
        self._threads: list[threading.Thread] = []

    def start(self) -> None:
        self._free_threads = limits.MAX_RUNNING
        for work in self._save_loop, *[self._worker_loop] * limits.MAX_RUNNING:
            self._threads.append(thread := threading.Thread(target=work, name="fracas-jobs"))
            thread.start()

    def stop(self) -> None:
        """The jobs stay unfinished, for the next server."""
        with self._changed:
            self._stopping.set()
            self._changed.notify_all()
            for active in self._active.values():
                active.cancel.set()
        for thread in self._threads:
            thread.join()
        self._save(force=True)

    def add(self, active: ActiveJob) -> None:
        with self._changed:
            self._active[active.name] = active
            self._waiting.append(active)
            self._changed.notify()

    def find(self, name: str) -> ActiveJob | None:
        active = self._active.get(name)
        return None if active is None or active.is_closed else active

    def count_by_owner(self) -> Counter[str]:
        with self._changed:
            return Counter(active.owner for active in self._active.values() if not active.is_closed)

    def _worker_loop(self) -> None:
        while active := self._next_job():
            self._run(active)

    def _next_job(self) -> ActiveJob | None:
        with self._changed:
            self._changed.wait_for(lambda: self._waiting or self._stopping.is_set())
            if self._stopping.is_set():
                return None
            active = min(self._waiting, key=lambda waiting: (self._running[waiting.owner], waiting.seconds))
            self._waiting.remove(active)
            self._running[active.owner] += 1
            self._free_threads -= 1
            return active

    def _run(self, active: ActiveJob) -> None:
        has_yielded = False

        def should_yield() -> bool:
            nonlocal has_yielded
            with self._changed:
                has_yielded = sum(self._has_priority(other, active) for other in self._waiting) > self._free_threads
                self._free_threads += has_yielded
            return has_yielded

        if not active.cancel.is_set():
            run_quantum(active, self._make_backend, should_yield)
        active.update(state=JOB_STATE_QUEUED)
        with self._changed:
            self._running -= Counter([active.owner])
            self._free_threads += not has_yielded
            if not active.cancel.is_set():
                self._waiting.append(active)
        _try_to_save(active)

    def _has_priority(self, waiting: ActiveJob, running: ActiveJob) -> bool:
        """Fewer running jobs for its owner, or else under half the run time. The factor of two keeps resumes rare."""
        owner_running = self._running[waiting.owner] - (waiting.owner == running.owner)
        is_ahead = (owner_running, 2 * waiting.seconds) < (self._running[running.owner] - 1, running.seconds)
        return is_ahead and not waiting.cancel.is_set()

    def _save_loop(self) -> None:
        while not self._stopping.wait(limits.SAVE_SECONDS):
            self._save(force=False)

    def _save(self, *, force: bool) -> None:
        with self._changed:
            self._active = {name: active for name, active in self._active.items() if not active.is_closed}
            self._waiting = [active for active in self._waiting if not active.is_closed]
            unfinished = list(self._active.values())
        for active in unfinished:
            _try_to_save(active, force=force)


def _try_to_save(active: ActiveJob, *, force: bool = False) -> None:
    try:
        with contextlib.suppress(StoreError):  # The job reports it in `obstacle`.
            active.save(force=force)
    except Exception:  # Such as `MemoryError`, which must not end the thread.
        log.exception("job not saved", job=active.name)
