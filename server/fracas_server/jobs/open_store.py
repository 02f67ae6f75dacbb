"""Locates and opens the job store, and retries if it is unavailable."""

import threading
from collections.abc import Callable
from pathlib import Path

import platformdirs

from fracas_server.jobs.database import StoreError
from fracas_server.jobs.limits import Quota
from fracas_server.jobs.manager import JobManager
from fracas_server.jobs.scheduler import JobScheduler
from fracas_server.logging_setup import log
from fracas_sim.scenario.bestiary.bestiary import BestiaryChain


class StoreOpener:
    """`manager` is None until `open` has succeeded."""

    def __init__(self, path: Path | None, scheduler: JobScheduler, bestiaries: BestiaryChain, quota: Quota) -> None:
        self._path, self.scheduler, self._bestiaries, self._quota = path, scheduler, bestiaries, quota
        self._lock = threading.Lock()
        self.manager: JobManager | None = None
        self.on_open: Callable[[], object] = lambda: None

    def open(self) -> JobManager:
        """Each call retries, since the server that held the store may have stopped."""
        with self._lock:
            if self.manager is None:
                path = self._path or Path(platformdirs.user_data_dir("fracas"), "jobs.sqlite")
                try:
                    self.manager = JobManager(path, self.scheduler, self._bestiaries, self._quota)
                except StoreError as error:
                    raise type(error)(f"{error}. To use another store: fracas serve --store FILE") from None
                log.info("keeping jobs", store=str(path))
                self.on_open()
            return self.manager

    def close(self) -> None:
        self.scheduler.stop()
        if self.manager:
            self.manager.close()
