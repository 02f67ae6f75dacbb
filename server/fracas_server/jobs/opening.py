"""Where the store is, and what a server does when it cannot have it."""

import threading
from collections.abc import Callable
from pathlib import Path

import platformdirs

from fracas_server.jobs.database import StoreError
from fracas_server.jobs.limits import Quota
from fracas_server.jobs.office import Office
from fracas_server.jobs.rota import Rota
from fracas_server.logs import log
from fracas_sim.scenario.bestiary import Shelf


class Opener:
    """A store that was asked for must open. Without the default one a server still serves all but jobs."""

    def __init__(self, path: Path | None, rota: Rota, shelf: Shelf, quota: Quota) -> None:
        self._path, self.rota, self._shelf, self._quota, self._lock = path, rota, shelf, quota, threading.Lock()
        self._office: Office | None = None
        self.on_opening: Callable[[], object] = lambda: None

    @property
    def is_open(self) -> bool:
        return self._office is not None

    def open_at_start(self) -> None:
        try:
            self.office()
        except StoreError as error:
            if self._path:
                raise
            log.warning("serving without jobs", cause=str(error))

    def office(self) -> Office:
        """Each call tries again, since the server that held the store may have stopped."""
        with self._lock:
            if self._office is None:
                path = self._path or Path(platformdirs.user_data_dir("fracas"), "jobs.sqlite")
                try:
                    self._office = Office(path, self.rota, self._shelf, self._quota)
                except StoreError as error:
                    raise type(error)(f"{error}. To use another store: fracas serve --store FILE") from None
                log.info("keeping jobs", store=str(path))
                self.on_opening()
            return self._office

    def close(self) -> None:
        self.rota.stop()
        if self._office:
            self._office.close()
