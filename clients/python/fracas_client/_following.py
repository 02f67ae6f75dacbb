"""How both clients follow a job: through a restart of the server, and to its result."""

import contextlib
import logging
import secrets
import time
from collections.abc import Iterator
from typing import Any, cast

import grpc

from fracas.v1.findings_pb2 import StudyProgress
from fracas.v1.job_pb2 import JOB_STATE_CANCELLED, JOB_STATE_FAILED, Job
from fracas_client._attempts import Deadline
from fracas_sim.scenario.problems import InvalidInput, plain

PATIENCE_SECONDS = 60.0  # For a server to come back.
RETRY_SECONDS = 0.1
DELETE_SECONDS = 5.0
LOOKUP_SECONDS = 1.0  # To find a job whose name never arrived.

_log = logging.getLogger("fracas_client")


class JobFailed(Exception):
    """The job behind `run_study` or `stream_study` failed, or someone else cancelled it. `job` is how it ended."""

    def __init__(self, job: Job) -> None:
        super().__init__(job)
        self.job = job

    def __str__(self) -> str:
        return f"{self.job.name} failed: {self.job.error}" if self.job.error else f"{self.job.name} was cancelled"


class Vigil(Deadline):
    """One deadline over several calls, and the patience to make them again."""

    def __init__(self, timeout: float | None) -> None:
        super().__init__(timeout)
        self._has_heard, self._lost_at = False, float("inf")

    def heard(self, job: Job) -> Job:
        self._has_heard, self._lost_at = True, float("inf")
        return job

    def bears(self, error: grpc.RpcError) -> bool:
        """Whether to try again. A server that never answered is more likely a wrong address than a restart."""
        self._lost_at = min(self._lost_at, time.monotonic())
        is_away = cast(Any, error).code() == grpc.StatusCode.UNAVAILABLE
        return is_away and self._has_heard and time.monotonic() < self._lost_at + PATIENCE_SECONDS


class Reports:
    """A job, as the library would report its study."""

    def __init__(self) -> None:
        self._progress, self._obstacle = 0.0, ""

    def note(self, job: Job) -> None:
        """Raises if the job has ended without a result."""
        if job.faults:
            raise InvalidInput(job.faults)
        if job.state in (JOB_STATE_FAILED, JOB_STATE_CANCELLED):
            raise JobFailed(job)
        if job.obstacle not in ("", self._obstacle):  # Or the caller would wait without knowing why.
            _log.warning("%s is held up: %s", job.name, plain(job.obstacle))
        self._progress, self._obstacle = max(self._progress, job.progress), job.obstacle

    def of(self, job: Job) -> StudyProgress | None:
        """Only the last report is complete, though a whole result may be seen while it waits to be saved."""
        self.note(job)
        if job.HasField("result") and job.result.complete == job.HasField("end_time"):
            return StudyProgress(progress=self._progress, result=job.result)
        return None


class TemporaryJobs:
    """The jobs that a client made for itself, and must delete. A request id finds one whose submit was not answered."""

    def __init__(self) -> None:
        self._names: dict[str, str | None] = {}

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def add(self) -> str:
        """Returns the new job's request id."""
        self._names[request_id := f"temporary-{secrets.token_hex(16)}"] = None
        return request_id

    @contextlib.contextmanager
    def submitting(self, request_id: str) -> Iterator[None]:
        """Around the submit. One that is refused leaves nothing to delete."""
        try:
            yield
        except Exception as error:
            if _was_refused(error):
                self.pop(request_id)
            raise

    def set_name(self, request_id: str, name: str) -> None:
        if request_id in self._names:  # Or the client has been closed meanwhile.
            self._names[request_id] = name

    def pop(self, request_id: str) -> str | None:
        """The job's name. None if it never arrived, and empty if there is nothing to delete."""
        return self._names.pop(request_id, "")


def _was_refused(error: Exception) -> bool:
    """Whether a submit that failed is known to have made no job."""
    unanswered = grpc.StatusCode.DEADLINE_EXCEEDED, grpc.StatusCode.CANCELLED, grpc.StatusCode.UNAVAILABLE
    return not isinstance(error, grpc.RpcError) or cast(Any, error).code() not in unanswered


@contextlib.contextmanager
def leaving(name: str) -> Iterator[None]:
    """Around the deleting of a job, which must not hide its result or the reason for giving it up."""
    try:
        yield
    except grpc.RpcError as error:
        if cast(Any, error).code() != grpc.StatusCode.NOT_FOUND:
            _log.warning("%s could not be deleted, and may stay on the server; try: fracas job delete %s", name, name)
