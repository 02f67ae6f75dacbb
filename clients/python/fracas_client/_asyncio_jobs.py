"""The asyncio client's jobs and studies."""

import asyncio
import contextlib
from collections.abc import AsyncGenerator, AsyncIterator
from typing import Unpack

import grpc

from fracas.v1 import job_pb2 as pb
from fracas.v1.findings_pb2 import StudyProgress, StudyResult
from fracas.v1.job_pb2_grpc import JobServiceStub
from fracas_client import _following
from fracas_client._asyncio_line import AsyncLine
from fracas_client._following import Reports, TemporaryJobs, Vigil
from fracas_sim._studies import StudyOptions, StudySource, study_request


class AsyncJobs:
    def __init__(self, line: AsyncLine) -> None:
        self._line, self._jobs = line, JobServiceStub(line.channel)
        self._studies = TemporaryJobs()

    async def run_study(
        self, study: StudySource, *, timeout: float | None = None, **options: Unpack[StudyOptions]
    ) -> StudyResult:
        """Play a study as a job, and wait for its result. The job is deleted, however the call ends."""
        vigil, reports = Vigil(timeout), Reports()
        async with self._studying(study, options, vigil) as name:
            for omit_result in True, False:  # The second watch is of a job that has ended.
                async for job in self._watch(name, omit_result, vigil):
                    reports.note(job)
        return job.result

    async def stream_study(
        self, study: StudySource, *, timeout: float | None = None, **options: Unpack[StudyOptions]
    ) -> AsyncGenerator[StudyProgress, None]:
        """As `run_study`, with partial results on the way. Closing the generator stops and deletes the job."""
        vigil, reports = Vigil(timeout), Reports()
        async with (
            self._studying(study, options, vigil) as name,
            contextlib.aclosing(self._watch(name, False, vigil)) as jobs,
        ):
            async for job in jobs:
                if (report := reports.of(job)) and not report.result.complete:
                    yield report
        if report:  # After the job is deleted, since a caller may never ask for more than the last report.
            yield report

    async def submit_job(
        self,
        study: StudySource,
        *,
        request_id: str | None = None,
        timeout: float | None = None,
        **options: Unpack[StudyOptions],
    ) -> pb.Job:
        """Leave a study with the server. Submitting it again with the same `request_id` gives the same job."""
        request = pb.SubmitJobRequest(request=study_request(study, options), request_id=request_id)
        response = await self._line.ask(self._jobs.SubmitJob, request, timeout)
        return response.job

    async def get_job(self, name: str, *, omit_result: bool = False, timeout: float | None = None) -> pb.Job:
        """How a job stands, with its result so far."""
        response = await self._line.ask(
            self._jobs.GetJob, pb.GetJobRequest(name=name, omit_result=omit_result), timeout
        )
        return response.job

    def watch_job(
        self, name: str, *, omit_result: bool = False, timeout: float | None = None
    ) -> AsyncGenerator[pb.Job, None]:
        """The job as it changes, until it has ended, even if the server restarts. Leaving does not stop it."""
        return self._watch(name, omit_result, Vigil(timeout))

    async def list_jobs(
        self, *, page_size: int | None = None, page_token: str | None = None, timeout: float | None = None
    ) -> pb.ListJobsResponse:
        """A page of `jobs`, newest first and without results, and the `next_page_token` if there are more."""
        return await self._line.ask(
            self._jobs.ListJobs, pb.ListJobsRequest(page_size=page_size, page_token=page_token), timeout
        )

    async def cancel_job(self, name: str, *, timeout: float | None = None) -> pb.Job:
        """Stop a job for good, and keep its partial result."""
        response = await self._line.ask(self._jobs.CancelJob, pb.CancelJobRequest(name=name), timeout)
        return response.job

    async def delete_job(self, name: str, *, timeout: float | None = None) -> None:
        """Stop a job, and forget it."""
        await self._line.ask(self._jobs.DeleteJob, pb.DeleteJobRequest(name=name), timeout)

    async def _watch(self, name: str, omit_result: bool, vigil: Vigil) -> AsyncGenerator[pb.Job, None]:
        request = pb.WatchJobRequest(name=name, omit_result=omit_result)
        while True:
            try:
                async with self._line.reading(self._jobs.WatchJob, request, vigil.timeout) as responses:
                    async for response in responses:
                        yield vigil.heard(response.job)
                return
            except grpc.RpcError as error:
                if not vigil.bears(error):
                    raise
            await asyncio.sleep(_following.RETRY_SECONDS)

    @contextlib.asynccontextmanager
    async def _studying(self, study: StudySource, options: StudyOptions, vigil: Vigil) -> AsyncIterator[str]:
        """The name of a job that is deleted when the block ends."""
        request_id = self._studies.add()
        try:
            with self._studies.submitting(request_id):
                job = await self.submit_job(study, request_id=request_id, timeout=vigil.timeout, **options)
            self._studies.set_name(request_id, job.name)
            yield vigil.heard(job).name
        finally:
            await self._abandon(request_id)

    async def _abandon(self, *request_ids: str) -> None:
        for request_id in request_ids:
            name = self._studies.pop(request_id)
            if name is None:
                with contextlib.suppress(grpc.RpcError):
                    newest = await self.list_jobs(timeout=_following.LOOKUP_SECONDS)
                    name = next((job.name for job in newest.jobs if job.request_id == request_id), None)
            if name:
                with _following.leaving(name):
                    await self.delete_job(name, timeout=_following.DELETE_SECONDS)
