"""What callers can do with jobs. Every method may wait for the disk, so none is for the event loop."""

import base64
import contextlib
import secrets
import threading
from pathlib import Path

from fracas.v1 import job_pb2 as pb
from fracas.v1.study_pb2 import StudyRequest
from fracas_server.errors import Busy
from fracas_server.jobs import limits
from fracas_server.jobs.database import Damaged
from fracas_server.jobs.live import LiveJob, View, changed
from fracas_server.jobs.rota import Rota
from fracas_server.jobs.store import Part, Row, Store
from fracas_server.logs import log
from fracas_server.rooms import has_room
from fracas_sim.cancelling import Cancel
from fracas_sim.kernel import ENGINE_VERSION
from fracas_sim.run.ledger import fingerprint
from fracas_sim.scenario.bestiary import Shelf
from fracas_sim.scenario.problems import quote, refusal
from fracas_sim.studies.balance.studying import Studying

_PREFIX = "jobs/"


class NoSuchJob(Exception):
    def __init__(self, name: str) -> None:
        super().__init__(f"there is no job {quote(name)}; it may have been deleted")


class RequestIdTaken(Exception):
    pass


class Office:
    """Opening it hands every unfinished job to the rota. An owner sees only its own jobs."""

    def __init__(self, path: Path, rota: Rota, shelf: Shelf, quota: limits.Quota) -> None:
        self._rota, self._shelf, self._quota, self._admitting = rota, shelf, quota, threading.Lock()
        self._library = fingerprint()  # Now, while the source on disk is the source that runs.
        self._store = Store(path)
        try:
            unfinished = [self._revive(row) for row in self._store.unfinished()]
        except BaseException:
            self._store.close()
            raise
        for live in unfinished:
            log.info("job resumed", job=live.name, progress=round(live.view.job.progress, 4))
            rota.add(live)

    def close(self) -> None:
        self._store.close()

    def submit(self, owner: str, request: StudyRequest, request_id: str, cancel: Cancel) -> pb.Job:
        if len(request_id) > limits.REQUEST_ID_LENGTH or not request_id.isprintable():
            raise refusal(f"must be up to {limits.REQUEST_ID_LENGTH} printable characters", "request_id")
        if earlier := self._earlier(owner, request, request_id):  # First, since an upgraded server might refuse it.
            return earlier
        self._check_room(owner)  # Before the work of reading the study, and again after it.
        job, parts = self._draft(request, request_id, cancel)
        with self._admitting:
            if earlier := self._earlier(owner, request, request_id):
                return earlier
            self._check_room(owner)
            cancel.check()  # A caller that has left would never learn the job's name.
            self._store.add(owner, job, parts)
            self._rota.add(LiveJob(self._store, owner, View(job)))
        log.info("job accepted", job=job.name, kind=job.kind, owner=owner)
        return job

    def find(self, owner: str, name: str, *, omit_result: bool) -> LiveJob | View:
        """A job that may still change, or how it ended."""
        found = self._find(owner, name)
        if isinstance(found, LiveJob):
            return found
        if found.is_damaged:
            raise Damaged(found.job.error)
        try:
            return View(found.job, b"" if omit_result else self._store.part(found.job.name, Part.RESULT))
        except Damaged:
            self._find(owner, name)  # It may only have been deleted meanwhile.
            raise

    def list(self, owner: str, request: pb.ListJobsRequest) -> pb.ListJobsResponse:
        if request.page_size < 0:
            raise refusal("must not be negative", "page_size")
        size = min(request.page_size or limits.PAGE_SIZE, limits.MOST_PAGE_SIZE)
        rows = self._store.page(owner, _read_token(request.page_token), size + 1)
        token = base64.urlsafe_b64encode(rows[size - 1].number.to_bytes(6)).decode() if len(rows) > size else ""
        return pb.ListJobsResponse(
            jobs=[changed(self._now(row), faults=[]) for row in rows[:size]], next_page_token=token
        )

    def cancel(self, owner: str, name: str) -> pb.Job:
        found = self.find(owner, name, omit_result=True)
        if isinstance(found, View):
            return found.job
        found.end(pb.JOB_STATE_CANCELLED)
        found.save()
        return found.view.job

    def delete(self, owner: str, name: str) -> None:
        found = self._find(owner, name)
        if isinstance(found, LiveJob):
            found.delete()
        else:
            self._store.delete(found.job.name)

    def _check_room(self, owner: str) -> None:
        owners = self._rota.owners()
        if not has_room(owners[owner], owners.total(), limits.UNFINISHED):
            counts = f"it has {owners.total()}, of which {owners[owner]} are yours"
            raise Busy("unfinished_jobs", f"the server is at its limit of unfinished jobs: {counts}", 5)
        mine, in_all, size = self._store.usage(owner)
        if not has_room(mine, in_all, self._quota.jobs):
            counts = f"it has {in_all}, of which {mine} are yours"
            raise Busy("stored_jobs", f"the server is at its limit of stored jobs: {counts}, so delete some", 60)
        if size >= self._quota.size:
            limit = f"{self._quota.size >> 20:,} MiB"
            raise Busy("store_size", f"the job store is at its limit of {limit}, so delete some jobs", 60)

    def _find(self, owner: str, name: str) -> LiveJob | Row:
        if not name.strip():
            raise refusal("is required", "name")
        name = _PREFIX + name.strip().lower().removeprefix(_PREFIX)
        if (live := self._rota.find(name)) and live.owner == owner:
            return live
        with self._admitting:  # Or a job might be in the store, and not yet on the rota.
            live, row = self._rota.find(name), self._store.named(owner, name)
        if row is None:
            raise NoSuchJob(name)
        return live or row

    def _now(self, row: Row) -> pb.Job:
        return live.view.job if (live := self._rota.find(row.job.name)) else row.job

    def _earlier(self, owner: str, request: StudyRequest, request_id: str) -> pb.Job | None:
        if not request_id or (row := self._store.requested(owner, request_id)) is None:
            return None
        if row.is_damaged:
            raise Damaged(row.job.error)
        if StudyRequest.FromString(self._store.part(row.job.name, Part.REQUEST)) != request:
            raise RequestIdTaken(
                f"the request id {quote(request_id)} belongs to {row.job.name}, which was submitted with another "
                "study or other options; choose a new id, or delete that job"
            )
        return self._now(row)

    def _draft(self, request: StudyRequest, request_id: str, cancel: Cancel) -> tuple[pb.Job, dict[Part, bytes]]:
        studying = Studying(request, cancel, self._shelf)
        resolved = StudyRequest(study=studying.study, bestiaries=studying.bestiaries)
        for option in "threads", "engine_version":
            if request.HasField(option):
                setattr(resolved, option, getattr(request, option))
        job = pb.Job(
            name=_PREFIX + secrets.token_hex(8),
            request_id=request_id,
            display_name=studying.result().name,
            kind=studying.study.WhichOneof("kind") or "estimate",
            state=pb.JOB_STATE_QUEUED,
            engine_version=ENGINE_VERSION,
        )
        job.create_time.GetCurrentTime()
        parts = {Part.STUDY: resolved.SerializeToString(), Part.LIBRARY: self._library, Part.RESULT: b""}
        return job, parts | ({Part.REQUEST: request.SerializeToString()} if request_id else {})

    def _revive(self, row: Row) -> LiveJob:
        """It only reads, so it works on a full disk."""
        result = b""
        with contextlib.suppress(Damaged):  # The ledger rebuilds a partial result.
            result = self._store.part(row.job.name, Part.RESULT)
        return LiveJob(self._store, row.owner, View(changed(row.job, state=pb.JOB_STATE_QUEUED, obstacle=""), result))


def _read_token(token: str) -> int:
    """The number that the page's jobs are below."""
    if not token:
        return 1 << 62
    with contextlib.suppress(ValueError):
        if len(number := base64.b64decode(token, b"-_", validate=True)) == 6 and not number[0]:
            return int.from_bytes(number)
    raise refusal("is not a token that this server gave", "page_token")
