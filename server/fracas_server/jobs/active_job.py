"""An unfinished job in memory, which is a little ahead of its copy on disk."""

import contextlib
import threading
import time
from datetime import UTC, datetime
from typing import Any, NamedTuple

from fracas.v1.job_pb2 import JOB_STATE_CANCELLED, Job, JobState
from fracas_server.gil_throttle import ThrottledCancel
from fracas_server.jobs.database import StoreError
from fracas_server.jobs.store import Checkpoint, JobStore, Part
from fracas_server.logging_setup import log

_RESULT_BYTES_PER_SECOND = 200_000  # So a large partial result is rarely saved. Checkpoints can rebuild it.


class JobSnapshot(NamedTuple):
    """A job's state at one moment. Neither field is ever mutated, so any thread may read them."""

    job: Job
    result: bytes = b""  # A `StudyResult`.

    def write_to(self, job: Job, *, omit_result: bool) -> None:
        job.CopyFrom(self.job)
        if self.result and not omit_result:
            job.result.MergeFromString(self.result)


def copy_with(job: Job, **fields: Any) -> Job:
    return Job(**{**{field.name: value for field, value in job.ListFields()}, **fields})


class ActiveJob:
    """Implements `CheckpointStore` for its own work. Callers never see it end before that is on disk."""

    def __init__(self, store: JobStore, owner: str, snapshot: JobSnapshot) -> None:
        self.store, self.owner, self.name, self.snapshot = store, owner, snapshot.job.name, snapshot
        self.cancel = ThrottledCancel()
        self.is_closed = False  # Its final state is on disk, or it was deleted.
        self.seconds = 0.0  # How long this server has run it.
        self._lock, self._save_lock = threading.RLock(), threading.Lock()
        self._saved, self._result_due = snapshot, 0.0
        self._final: Job | None = None
        self._disk_obstacle = ""
        self._unsaved: dict[bytes, Checkpoint] = {}
        self._stored_keys: set[bytes] | None = None

    def read(self, key: bytes) -> Checkpoint | None:
        if checkpoint := self._unsaved.get(key):
            return checkpoint
        with contextlib.suppress(StoreError):  # What cannot be read is played again.
            if self._stored_keys is None:
                with self._save_lock:
                    self._stored_keys = self.store.checkpoint_keys(self.name)
            if key in self._stored_keys:  # So that new work never waits for the disk.
                return self.store.read_checkpoint(self.name, key)
        return None

    def write(self, key: bytes, stop: int, sums: bytes) -> None:
        with self._lock:
            self._unsaved[key] = stop, sums

    def update(self, result: bytes | None = None, **fields: Any) -> None:
        with self._lock:
            if self._final is None:
                result = self.snapshot.result if result is None else result
                self.snapshot = JobSnapshot(copy_with(self.snapshot.job, **fields), result)

    def end(self, state: JobState.ValueType, result: bytes | None = None, **fields: Any) -> None:
        """Stops the work. Only the first call counts, and it takes effect when the job is saved."""
        with self._lock:
            self.update(result)
            if self._final is None:
                now = datetime.now(UTC)
                self._final = copy_with(self.snapshot.job, state=state, end_time=now, obstacle="", **fields)
        self.cancel.set()

    def save(self, *, force: bool = False) -> None:
        """On `StoreError`, keeps the unsaved state for the next attempt. `force` saves a result that is not due."""
        with self._save_lock:
            with self._lock:
                snapshot, final, checkpoints = self.snapshot, self._final, dict(self._unsaved)
            is_due = force or final is not None or time.monotonic() >= self._result_due
            parts = {Part.RESULT: snapshot.result} if is_due and snapshot.result is not self._saved.result else {}
            if self.is_closed or not (final or checkpoints or parts or snapshot.job is not self._saved.job):
                return
            try:
                self.store.save(self.owner, final or snapshot.job, parts, None if final else checkpoints)
            except StoreError as error:
                self._set_disk_obstacle(f"{error}; the job is safe, and will be saved when that is fixed")
                raise
            self._set_disk_obstacle("")
            self._saved = snapshot if parts else self._saved._replace(job=snapshot.job)
            if parts:
                self._result_due = time.monotonic() + len(snapshot.result) / _RESULT_BYTES_PER_SECOND
            if final:
                self.snapshot, self.is_closed = JobSnapshot(final, snapshot.result), True
                log.info("job ended", job=self.name, state=JobState.Name(final.state).removeprefix("JOB_STATE_"))
            self._mark_saved(checkpoints)

    def restart(self, cause: str, engine_version: int, fingerprint: bytes) -> None:
        """Discards all progress. The new version is saved in the same commit that drops the old checkpoints."""
        with self._save_lock:
            job = self.snapshot.job
            notes = [*job.notes, f"started again, because {cause}"] if job.progress else job.notes
            fields = {"progress": 0, "engine_version": engine_version, "notes": list(notes)}
            self.cancel.check()
            self.store.save(self.owner, copy_with(job, **fields), {Part.LIBRARY: fingerprint, Part.RESULT: b""}, None)
            self.update(b"", **fields)
        log.info("job started again", job=self.name, cause=cause)

    def delete(self) -> None:
        """On `StoreError`, as from a full disk, the job is left cancelled."""
        with self._save_lock:
            try:
                self.store.delete(self.name)
            except StoreError:
                self.end(JOB_STATE_CANCELLED)
                raise
            self.is_closed = True
            self.cancel.set()

    def _mark_saved(self, checkpoints: dict[bytes, Checkpoint]) -> None:
        with self._lock:
            if self._stored_keys is not None:
                self._stored_keys.update(checkpoints)
            self._unsaved = {
                key: checkpoint for key, checkpoint in self._unsaved.items() if checkpoint is not checkpoints.get(key)
            }

    def _set_disk_obstacle(self, obstacle: str) -> None:
        if obstacle and obstacle != self._disk_obstacle:
            log.warning("job not saved", job=self.name, cause=obstacle)
        with self._lock:
            if obstacle or self.snapshot.job.obstacle == self._disk_obstacle != "":
                self.snapshot = self.snapshot._replace(job=copy_with(self.snapshot.job, obstacle=obstacle))
        self._disk_obstacle = obstacle
