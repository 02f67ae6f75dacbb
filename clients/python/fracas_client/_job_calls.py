"""The clients' methods for jobs, and for studies, which run as temporary jobs. `Calls` adds the rest."""

import contextlib
import logging
import secrets
from collections.abc import AsyncGenerator, AsyncIterator
from typing import Unpack

import grpc

from fracas.v1 import job_pb2 as pb
from fracas.v1.findings_pb2 import StudyProgress, StudyResult
from fracas.v1.job_pb2_grpc import JobServiceStub
from fracas_client._channel import RetryingChannel
from fracas_client._job_watch import ProgressTracker, WatchRetry
from fracas_sim.request_builders.study import StudyOptions, StudySource, study_request

RETRY_SECONDS = 0.1  # Between attempts to resume a watch.
DELETE_SECONDS = 5.0
LOOKUP_SECONDS = 1.0  # To find a job whose name never arrived.

# A submit that fails with one of these may still have made a job.
_UNANSWERED = grpc.StatusCode.DEADLINE_EXCEEDED, grpc.StatusCode.CANCELLED, grpc.StatusCode.UNAVAILABLE
_log = logging.getLogger("fracas_client")


class JobCalls:
    def __init__(self, channel: RetryingChannel) -> None:
        self._channel = channel
        self._temporary_jobs: dict[str, str | None] = {}  # Names by request id. None until the submit is answered.
        self._jobs: JobServiceStub = JobServiceStub(channel.grpc_channel)

    async def run_study(
        self, study: StudySource, *, timeout: float | None = None, **options: Unpack[StudyOptions]
    ) -> StudyResult:
        """Run a study as a job, and wait for its result. The job is deleted, however the call ends."""
        retry, tracker = WatchRetry(timeout), ProgressTracker()
        async with self._temporary_job(study, options, retry) as name:
            for omit_result in True, False:  # The second watch is of a job that has ended, and fetches its result.
                async with contextlib.aclosing(self._watch(name, omit_result, retry)) as jobs:
                    async for job in jobs:
                        tracker.update(job)
        return job.result

    async def stream_study(
        self, study: StudySource, *, timeout: float | None = None, **options: Unpack[StudyOptions]
    ) -> AsyncGenerator[StudyProgress, None]:
        """As `run_study`, with partial results on the way. Closing the stream stops and deletes the job."""
        retry, tracker = WatchRetry(timeout), ProgressTracker()
        async with (
            self._temporary_job(study, options, retry) as name,
            contextlib.aclosing(self._watch(name, False, retry)) as jobs,
        ):
            async for job in jobs:
                if (report := tracker.report(job)) and not report.result.complete:
                    yield report
        if report:  # After the job is deleted, since a caller may stop iterating at the last report.
            yield report

    async def submit_job(
        self,
        study: StudySource,
        *,
        request_id: str | None = None,
        timeout: float | None = None,
        **options: Unpack[StudyOptions],
    ) -> pb.Job:
        """Start a study as a durable job. Submitting it again with the same `request_id` gives the same job."""
        request = pb.SubmitJobRequest(request=study_request(study, options), request_id=request_id)
        return (await self._channel.unary(self._jobs.SubmitJob, request, timeout)).job

    async def get_job(self, name: str, *, omit_result: bool = False, timeout: float | None = None) -> pb.Job:
        """A job's state, with its result so far."""
        request = pb.GetJobRequest(name=name, omit_result=omit_result)
        return (await self._channel.unary(self._jobs.GetJob, request, timeout)).job

    def watch_job(
        self, name: str, *, omit_result: bool = False, timeout: float | None = None
    ) -> AsyncGenerator[pb.Job, None]:
        """The job as it changes, until it ends, even if the server restarts. Closing the stream does not stop it."""
        return self._watch(name, omit_result, WatchRetry(timeout))

    async def list_jobs(
        self, *, page_size: int | None = None, page_token: str | None = None, timeout: float | None = None
    ) -> pb.ListJobsResponse:
        """A page of `jobs`, newest first and without results, and the `next_page_token` if there are more."""
        request = pb.ListJobsRequest(page_size=page_size, page_token=page_token)
        return await self._channel.unary(self._jobs.ListJobs, request, timeout)

    async def cancel_job(self, name: str, *, timeout: float | None = None) -> pb.Job:
        """Stop a job permanently, and keep its partial result."""
        return (await self._channel.unary(self._jobs.CancelJob, pb.CancelJobRequest(name=name), timeout)).job

    async def delete_job(self, name: str, *, timeout: float | None = None) -> None:
        """Stop a job, and delete it with its result."""
        await self._channel.unary(self._jobs.DeleteJob, pb.DeleteJobRequest(name=name), timeout)

    async def _watch(self, name: str, omit_result: bool, retry: WatchRetry) -> AsyncGenerator[pb.Job, None]:
        request = pb.WatchJobRequest(name=name, omit_result=omit_result)
        while True:
            try:
                async with self._channel.server_stream(self._jobs.WatchJob, request, retry.timeout) as responses:
                    async for response in responses:
                        retry.record_response()
                        yield response.job
                return
            except grpc.RpcError as error:
                if not retry.should_retry(error):
                    raise
            await self._channel.wait_for_close(RETRY_SECONDS)

    @contextlib.asynccontextmanager
    async def _temporary_job(self, study: StudySource, options: StudyOptions, retry: WatchRetry) -> AsyncIterator[str]:
        """The name of a job that is deleted when the block ends."""
        request_id = f"temporary-{secrets.token_hex(16)}"
        self._temporary_jobs[request_id] = None
        try:
            try:
                job = await self.submit_job(study, request_id=request_id, timeout=retry.timeout, **options)
            except Exception as error:
                if not isinstance(error, grpc.RpcError) or error.code() not in _UNANSWERED:
                    self._temporary_jobs.pop(request_id, None)  # It was rejected, so there is nothing to delete.
                raise
            if request_id in self._temporary_jobs:  # Or the client has been closed meanwhile.
                self._temporary_jobs[request_id] = job.name
            retry.record_response()
            yield job.name
        finally:
            await self._delete_temporary_job(request_id)

    async def _delete_temporary_job(self, request_id: str) -> None:
        """A failure is only logged, since it must not hide the study's result or the error that ended it."""
        name = self._temporary_jobs.pop(request_id, "")
        if name is None:
            with contextlib.suppress(grpc.RpcError):
                newest = await self.list_jobs(timeout=LOOKUP_SECONDS)
                name = next((job.name for job in newest.jobs if job.request_id == request_id), None)
        if not name:
            return
        try:
            await self.delete_job(name, timeout=DELETE_SECONDS)
        except grpc.RpcError as error:
            if error.code() != grpc.StatusCode.NOT_FOUND:
                message = "%s could not be deleted, and may stay on the server; try: fracas job delete %s"
                _log.warning(message, name, name)
