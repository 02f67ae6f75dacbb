"""The state for watching a job: reconnecting after a server restart, and reporting progress."""

import logging
import time

import grpc

from fracas.v1.findings_pb2 import StudyProgress
from fracas.v1.job_pb2 import JOB_STATE_CANCELLED, JOB_STATE_FAILED, Job
from fracas_client._retry import Deadline
from fracas_sim.errors import InvalidInput, escape_unprintable

RECONNECT_SECONDS = 60.0  # How long a watch waits for a server to come back.

_log = logging.getLogger("fracas_client")


class JobFailed(Exception):
    """The job behind `run_study` or `stream_study` failed, or someone else cancelled it. `job` is how it ended."""

    def __init__(self, job: Job) -> None:
        super().__init__(job)
        self.job = job

    def __str__(self) -> str:
        return f"{self.job.name} failed: {self.job.error}" if self.job.error else f"{self.job.name} was cancelled"


class WatchRetry(Deadline):
    """Decides whether to resume a watch that has failed. One deadline covers all the attempts."""

    def __init__(self, timeout: float | None) -> None:
        super().__init__(timeout)
        self._has_response, self._lost_at = False, float("inf")

    def record_response(self) -> None:
        self._has_response, self._lost_at = True, float("inf")

    def should_retry(self, error: grpc.RpcError) -> bool:
        """A server that never answered is more likely a wrong address than a restart."""
        self._lost_at = min(self._lost_at, time.monotonic())
        is_unavailable = error.code() == grpc.StatusCode.UNAVAILABLE
        return is_unavailable and self._has_response and time.monotonic() < self._lost_at + RECONNECT_SECONDS


class ProgressTracker:
    """Turns a job's updates into the progress reports that the library gives for a study."""

    def __init__(self) -> None:
        self._progress, self._obstacle = 0.0, ""

    def update(self, job: Job) -> None:
        """Raises if the job has ended without a result."""
        if job.faults:
            raise InvalidInput(job.faults)
        if job.state in (JOB_STATE_FAILED, JOB_STATE_CANCELLED):
            raise JobFailed(job)
        if job.obstacle not in ("", self._obstacle):  # Or the caller would wait without knowing why.
            _log.warning("%s is held up: %s", job.name, escape_unprintable(job.obstacle))
        self._progress, self._obstacle = max(self._progress, job.progress), job.obstacle

    def report(self, job: Job) -> StudyProgress | None:
        """Only the last report is complete, though a job may show its full result while that waits to be saved."""
        self.update(job)
        if job.HasField("result") and job.result.complete == job.HasField("end_time"):
            return StudyProgress(progress=self._progress, result=job.result)
        return None
