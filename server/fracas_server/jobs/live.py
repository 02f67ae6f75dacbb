"""An unfinished job in memory, which runs a little ahead of its copy on disk."""

import contextlib
import threading
import time
from datetime import UTC, datetime
from typing import Any, NamedTuple

from fracas.v1.job_pb2 import JOB_STATE_CANCELLED, Job, JobState
from fracas_server.jobs.database import StoreError
from fracas_server.jobs.store import Entry, Part, Store
from fracas_server.logs import log
from fracas_server.pacing import Paced

_RESULT_BYTES_A_SECOND = 200_000  # So a large partial result is saved seldom. The ledger can always rebuild it.


class View(NamedTuple):
    """How a job stands. Neither is ever changed, so any thread may read them."""

    job: Job
    result: bytes = b""  # A `StudyResult`.

    def write_to(self, job: Job, *, omit_result: bool) -> None:
        job.CopyFrom(self.job)
        if self.result and not omit_result:
            job.result.MergeFromString(self.result)


def changed(job: Job, **fields: Any) -> Job:
    return Job(**{**{field.name: value for field, value in job.ListFields()}, **fields})


class LiveJob:
    """It is also its own `Ledger`. Callers never see it end before that is on disk."""

    def __init__(self, store: Store, owner: str, view: View) -> None:
        self.store, self.owner, self.name, self.view = store, owner, view.job.name, view
        self.cancel = Paced()
        self.is_closed = False  # Its end is on disk, or it was deleted.
        self.seconds = 0.0  # For which this server has played it.
        self._lock, self._saving = threading.RLock(), threading.Lock()
        self._saved, self._result_due = view, 0.0
        self._ending: Job | None = None
        self._disk_obstacle = ""
        self._unsaved: dict[bytes, Entry] = {}
        self._stored_keys: set[bytes] | None = None

    def read(self, key: bytes) -> Entry | None:
        if entry := self._unsaved.get(key):
            return entry
        with contextlib.suppress(StoreError):  # What cannot be read is played again.
            if self._stored_keys is None:
                with self._saving:
                    self._stored_keys = self.store.ledger_keys(self.name)
            if key in self._stored_keys:  # So that new work never waits for the disk.
                return self.store.ledger_entry(self.name, key)
        return None

    def write(self, key: bytes, stop: int, sums: bytes) -> None:
        with self._lock:
            self._unsaved[key] = stop, sums

    def update(self, result: bytes | None = None, **fields: Any) -> None:
        with self._lock:
            if self._ending is None:
                self.view = View(changed(self.view.job, **fields), self.view.result if result is None else result)

    def end(self, state: JobState.ValueType, result: bytes | None = None, **fields: Any) -> None:
        """The first end counts. It stops the work, and takes effect when it is saved."""
        with self._lock:
            self.update(result)
            if self._ending is None:
                self._ending = changed(self.view.job, state=state, end_time=datetime.now(UTC), obstacle="", **fields)
        self.cancel.set()

    def save(self, *, everything: bool = False) -> None:
        """Raises `StoreError`, and then keeps all that it would have written for the next time."""
        with self._saving:
            with self._lock:
                view, ending, entries = self.view, self._ending, dict(self._unsaved)
            is_due = everything or ending is not None or time.monotonic() >= self._result_due
            parts = {Part.RESULT: view.result} if is_due and view.result is not self._saved.result else {}
            if self.is_closed or not (ending or entries or parts or view.job is not self._saved.job):
                return
            try:
                self.store.save(self.owner, ending or view.job, parts, None if ending else entries)
            except StoreError as error:
                self._note_disk(f"{error}; the job is safe, and will be saved when that is put right")
                raise
            self._note_disk("")
            self._saved = view if parts else self._saved._replace(job=view.job)
            if parts:
                self._result_due = time.monotonic() + len(view.result) / _RESULT_BYTES_A_SECOND
            if ending:
                self.view, self.is_closed = View(ending, view.result), True
                log.info("job ended", job=self.name, state=JobState.Name(ending.state).removeprefix("JOB_STATE_"))
            self._forget(entries)

    def start_again(self, cause: str, engine_version: int, library: bytes) -> None:
        """Forget every fight. The new version goes to disk in the commit that drops the old one's sums."""
        with self._saving:
            job = self.view.job
            notes = [*job.notes, f"started again, because {cause}"] if job.progress else job.notes
            fields = {"progress": 0, "engine_version": engine_version, "notes": list(notes)}
            self.cancel.check()
            self.store.save(self.owner, changed(job, **fields), {Part.LIBRARY: library, Part.RESULT: b""}, None)
            self.update(b"", **fields)
        log.info("job started again", job=self.name, cause=cause)

    def delete(self) -> None:
        """Raises `StoreError`, as on a full disk, and then leaves the job cancelled."""
        with self._saving:
            try:
                self.store.delete(self.name)
            except StoreError:
                self.end(JOB_STATE_CANCELLED)
                raise
            self.is_closed = True
            self.cancel.set()

    def _forget(self, entries: dict[bytes, Entry]) -> None:
        with self._lock:
            if self._stored_keys is not None:
                self._stored_keys.update(entries)
            self._unsaved = {key: entry for key, entry in self._unsaved.items() if entry is not entries.get(key)}

    def _note_disk(self, obstacle: str) -> None:
        if obstacle and obstacle != self._disk_obstacle:
            log.warning("job not saved", job=self.name, cause=obstacle)
        with self._lock:
            if obstacle or self.view.job.obstacle == self._disk_obstacle != "":
                self.view = self.view._replace(job=changed(self.view.job, obstacle=obstacle))
        self._disk_obstacle = obstacle
