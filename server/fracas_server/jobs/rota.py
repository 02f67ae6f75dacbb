"""Whose turn it is. A few jobs play at once, shared between owners, and a long one gives way to a newer one."""

import contextlib
import threading
from collections import Counter

from fracas.v1.job_pb2 import JOB_STATE_QUEUED
from fracas_server.jobs import limits
from fracas_server.jobs.database import StoreError
from fracas_server.jobs.live import LiveJob
from fracas_server.jobs.turns import Hire, take_turn
from fracas_server.logs import log


class Rota:
    """Its threads only deal work to the crew. One more saves the jobs, so that the dealing never waits for the disk."""

    def __init__(self, hire: Hire) -> None:
        self._hire, self._changed, self._stopping = hire, threading.Condition(), threading.Event()
        self._live: dict[str, LiveJob] = {}
        self._waiting: list[LiveJob] = []
        self._playing = Counter[str]()  # By owner.
        self._coming = 0  # Threads that are free, or about to be.
        self._threads: list[threading.Thread] = []

    def start(self) -> None:
        self._coming = limits.AT_ONCE
        for work in self._keep_saving, *[self._keep_playing] * limits.AT_ONCE:
            self._threads.append(thread := threading.Thread(target=work, name="fracas-jobs"))
            thread.start()

    def stop(self) -> None:
        """The jobs stay unfinished, for the next server."""
        with self._changed:
            self._stopping.set()
            self._changed.notify_all()
            for live in self._live.values():
                live.cancel.set()
        for thread in self._threads:
            thread.join()
        self._save(everything=True)

    def add(self, live: LiveJob) -> None:
        with self._changed:
            self._live[live.name] = live
            self._waiting.append(live)
            self._changed.notify()

    def find(self, name: str) -> LiveJob | None:
        live = self._live.get(name)
        return None if live is None or live.is_closed else live

    def owners(self) -> Counter[str]:
        """How many unfinished jobs each has."""
        with self._changed:
            return Counter(live.owner for live in self._live.values() if not live.is_closed)

    def _keep_playing(self) -> None:
        while live := self._next():
            self._play(live)

    def _next(self) -> LiveJob | None:
        with self._changed:
            self._changed.wait_for(lambda: self._waiting or self._stopping.is_set())
            if self._stopping.is_set():
                return None
            live = min(self._waiting, key=lambda waiting: (self._playing[waiting.owner], waiting.seconds))
            self._waiting.remove(live)
            self._playing[live.owner] += 1
            self._coming -= 1
            return live

    def _play(self, live: LiveJob) -> None:
        gave_way = False

        def gives_way() -> bool:
            nonlocal gave_way
            with self._changed:
                gave_way = sum(self._goes_before(other, live) for other in self._waiting) > self._coming
                self._coming += gave_way
            return gave_way

        if not live.cancel.is_set():
            take_turn(live, self._hire, gives_way)
        live.update(state=JOB_STATE_QUEUED)
        with self._changed:
            self._playing -= Counter([live.owner])
            self._coming += not gave_way
            if not live.cancel.is_set():
                self._waiting.append(live)
        _try_to_save(live)

    def _goes_before(self, waiting: LiveJob, playing: LiveJob) -> bool:
        """Each turn lost doubles the wait for the next, so that little time goes on catching up."""
        theirs = self._playing[waiting.owner] - (waiting.owner == playing.owner)
        is_ahead = (theirs, 2 * waiting.seconds) < (self._playing[playing.owner] - 1, playing.seconds)
        return is_ahead and not waiting.cancel.is_set()

    def _keep_saving(self) -> None:
        while not self._stopping.wait(limits.SAVE_SECONDS):
            self._save(everything=False)

    def _save(self, *, everything: bool) -> None:
        with self._changed:
            self._live = {name: live for name, live in self._live.items() if not live.is_closed}
            self._waiting = [live for live in self._waiting if not live.is_closed]
            unfinished = list(self._live.values())
        for live in unfinished:
            _try_to_save(live, everything=everything)


def _try_to_save(live: LiveJob, *, everything: bool = False) -> None:
    try:
        with contextlib.suppress(StoreError):  # The job shows it as its obstacle.
            live.save(everything=everything)
    except Exception:  # Such as a lack of memory, which must not end the thread.
        log.exception("job not saved", job=live.name)
