"""The operations on jobs. Every method may block on the disk, so do not call them on the event loop."""

import base64
import contextlib
import secrets
import threading
from pathlib import Path

from grpc import StatusCode

from fracas.v1 import job_pb2 as pb
from fracas.v1.study_pb2 import StudyRequest
from fracas_server.concurrency_limits import has_capacity
from fracas_server.errors import BusyError, RpcError
from fracas_server.jobs import limits
from fracas_server.jobs.active_job import ActiveJob, JobSnapshot, copy_with
from fracas_server.jobs.database import StoreCorrupted
from fracas_server.jobs.scheduler import JobScheduler
from fracas_server.jobs.store import JobStore, Part, Row
from fracas_server.logging_setup import log
from fracas_sim.cancellation import Cancel
from fracas_sim.errors import invalid_input, quote
from fracas_sim.execution.checkpoints import fingerprint
from fracas_sim.kernel import ENGINE_VERSION
from fracas_sim.scenario.bestiary.bestiary import BestiaryChain
from fracas_sim.studies.run import StudyRun

_PREFIX = "jobs/"


class NoSuchJob(RpcError):
    def __init__(self, name: str) -> None:
        super().__init__(StatusCode.NOT_FOUND, f"there is no job {quote(name)}; it may have been deleted")


class JobManager:
    """Creating it passes every unfinished job to the scheduler. An owner sees only its own jobs."""

    def __init__(self, path: Path, scheduler: JobScheduler, bestiaries: BestiaryChain, quota: limits.Quota) -> None:
        self._scheduler, self._bestiaries, self._quota = scheduler, bestiaries, quota
        self._submit_lock = threading.Lock()
        self._fingerprint = fingerprint()  # Computed at once, while the source on disk is the source that runs.
        self._store = JobStore(path)
        try:
            unfinished = [self._restore(row) for row in self._store.unfinished()]
        except BaseException:
            self._store.close()
            raise
        for active in unfinished:
            log.info("job resumed", job=active.name, progress=round(active.snapshot.job.progress, 4))
            scheduler.add(active)

    def close(self) -> None:
        self._store.close()

    def submit(self, owner: str, request: StudyRequest, request_id: str, cancel: Cancel) -> pb.Job:
        if len(request_id) > limits.MAX_REQUEST_ID_LENGTH or not request_id.isprintable():
            raise invalid_input(f"must be up to {limits.MAX_REQUEST_ID_LENGTH} printable characters", "request_id")
        if existing := self._find_repeat(owner, request, request_id):  # First: after an upgrade it may not validate.
            return existing
        self._check_quota(owner)  # Before the cost of parsing the study, and again after it.
        job, parts = self._build_job(request, request_id, cancel)
        with self._submit_lock:
            if existing := self._find_repeat(owner, request, request_id):
                return existing
            self._check_quota(owner)
            cancel.check()  # A caller that has disconnected would never learn the job's name.
            self._store.add(owner, job, parts)
            self._scheduler.add(ActiveJob(self._store, owner, JobSnapshot(job)))
        log.info("job accepted", job=job.name, kind=job.kind, owner=owner)
        return job

    def find(self, owner: str, name: str, *, omit_result: bool) -> ActiveJob | JobSnapshot:
        """Returns an unfinished job, or the snapshot of a finished one."""
        found = self._find(owner, name)
        if isinstance(found, ActiveJob):
            return found
        if found.is_corrupted:
            raise StoreCorrupted(found.job.error)
        try:
            return JobSnapshot(found.job, b"" if omit_result else self._store.read_part(found.job.name, Part.RESULT))
        except StoreCorrupted:
            self._find(owner, name)  # Raises `NoSuchJob` if it has only been deleted meanwhile.
            raise

    def list(self, owner: str, request: pb.ListJobsRequest) -> pb.ListJobsResponse:
        if request.page_size < 0:
            raise invalid_input("must not be negative", "page_size")
        size = min(request.page_size or limits.DEFAULT_PAGE_SIZE, limits.MAX_PAGE_SIZE)
        rows = self._store.page(owner, _parse_page_token(request.page_token), size + 1)
        token = base64.urlsafe_b64encode(rows[size - 1].number.to_bytes(6)).decode() if len(rows) > size else ""
        jobs = [copy_with(self._current(row), faults=[]) for row in rows[:size]]
        return pb.ListJobsResponse(jobs=jobs, next_page_token=token)

    def cancel(self, owner: str, name: str) -> pb.Job:
        found = self.find(owner, name, omit_result=True)
        if isinstance(found, JobSnapshot):
            return found.job
        found.end(pb.JOB_STATE_CANCELLED)
        found.save()
        return found.snapshot.job

    def delete(self, owner: str, name: str) -> None:
        found = self._find(owner, name)
        if isinstance(found, ActiveJob):
            found.delete()
        else:
            self._store.delete(found.job.name)

    def _check_quota(self, owner: str) -> None:
        unfinished = self._scheduler.count_by_owner()
        if not has_capacity(unfinished[owner], unfinished.total(), limits.MAX_UNFINISHED):
            counts = f"it has {unfinished.total()}, of which {unfinished[owner]} are yours"
            raise BusyError("unfinished_jobs", f"the server is at its limit of unfinished jobs: {counts}", 5)
        own, total, size = self._store.usage(owner)
        if not has_capacity(own, total, self._quota.jobs):
            counts = f"it has {total}, of which {own} are yours"
            raise BusyError("stored_jobs", f"the server is at its limit of stored jobs: {counts}, so delete some", 60)
        if size >= self._quota.size:
            limit = f"{self._quota.size >> 20:,} MiB"
            raise BusyError("store_size", f"the job store is at its limit of {limit}, so delete some jobs", 60)

    def _find(self, owner: str, name: str) -> ActiveJob | Row:
        if not name.strip():
            raise invalid_input("is required", "name")
        name = _PREFIX + name.strip().lower().removeprefix(_PREFIX)
        if (active := self._scheduler.find(name)) and active.owner == owner:
            return active
        with self._submit_lock:  # Otherwise a job might be in the store but not yet in the scheduler.
            active, row = self._scheduler.find(name), self._store.find_by_name(owner, name)
        if row is None:
            raise NoSuchJob(name)
        return active or row

    def _current(self, row: Row) -> pb.Job:
        return active.snapshot.job if (active := self._scheduler.find(row.job.name)) else row.job

    def _find_repeat(self, owner: str, request: StudyRequest, request_id: str) -> pb.Job | None:
        if not request_id or (row := self._store.find_by_request_id(owner, request_id)) is None:
            return None
        if row.is_corrupted:
            raise StoreCorrupted(row.job.error)
        if StudyRequest.FromString(self._store.read_part(row.job.name, Part.REQUEST)) != request:
            cause = f"the request id {quote(request_id)} belongs to {row.job.name}, which was submitted with another"
            advice = "choose a new id, or delete that job"
            raise RpcError(StatusCode.ALREADY_EXISTS, f"{cause} study or other options; {advice}")
        return self._current(row)

    def _build_job(self, request: StudyRequest, request_id: str, cancel: Cancel) -> tuple[pb.Job, dict[Part, bytes]]:
        study_run = StudyRun(request, cancel, self._bestiaries)
        resolved = StudyRequest(study=study_run.study, bestiaries=study_run.bestiaries)
        for option in "threads", "engine_version":
            if request.HasField(option):
                setattr(resolved, option, getattr(request, option))
        job = pb.Job(
            name=_PREFIX + secrets.token_hex(8),
            request_id=request_id,
            display_name=study_run.result().name,
            kind=study_run.study.WhichOneof("kind") or "estimate",
            state=pb.JOB_STATE_QUEUED,
            engine_version=ENGINE_VERSION,
        )
        job.create_time.GetCurrentTime()
        parts = {Part.STUDY: resolved.SerializeToString(), Part.LIBRARY: self._fingerprint, Part.RESULT: b""}
        return job, parts | ({Part.REQUEST: request.SerializeToString()} if request_id else {})

    def _restore(self, row: Row) -> ActiveJob:
        """It only reads, so it works on a full disk."""
        result = b""
        with contextlib.suppress(StoreCorrupted):  # Checkpoints can rebuild a partial result.
            result = self._store.read_part(row.job.name, Part.RESULT)
        job = copy_with(row.job, state=pb.JOB_STATE_QUEUED, obstacle="")
        return ActiveJob(self._store, row.owner, JobSnapshot(job, result))


def _parse_page_token(token: str) -> int:
    """Returns the exclusive upper bound on the row numbers of the page."""
    if not token:
        return 1 << 62
    with contextlib.suppress(ValueError):
        if len(number := base64.b64decode(token, b"-_", validate=True)) == 6 and not number[0]:
            return int.from_bytes(number)
    raise invalid_input("is not a token that this server gave", "page_token")
