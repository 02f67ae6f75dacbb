"""The blocking client's jobs and studies."""

import contextlib
import time
from collections.abc import Generator, Iterator
from typing import Unpack

import grpc

from fracas.v1 import job_pb2 as pb
from fracas.v1.findings_pb2 import StudyProgress, StudyResult
from fracas.v1.job_pb2_grpc import JobServiceStub
from fracas_client import _following
from fracas_client._blocking_line import Line
from fracas_client._following import Reports, TemporaryJobs, Vigil
from fracas_sim._studies import StudyOptions, StudySource, study_request


class BlockingJobs:
    def __init__(self, line: Line) -> None:
        self._line, self._jobs = line, JobServiceStub(line.channel)
        self._studies = TemporaryJobs()

    def run_study(
        self, study: StudySource, *, timeout: float | None = None, **options: Unpack[StudyOptions]
    ) -> StudyResult:
        """Play a study as a job, and wait for its result. The job is deleted, however the call ends."""
        vigil, reports = Vigil(timeout), Reports()
        with self._studying(study, options, vigil) as name:
            for omit_result in True, False:  # The second watch is of a job that has ended.
                for job in self._watch(name, omit_result, vigil):
                    reports.note(job)
        return job.result

    def stream_study(
        self, study: StudySource, *, timeout: float | None = None, **options: Unpack[StudyOptions]
    ) -> Iterator[StudyProgress]:
        """As `run_study`, with partial results on the way. Dropping the iterator stops and deletes the job."""
        vigil, reports = Vigil(timeout), Reports()
        with self._studying(study, options, vigil) as name:
            for job in self._watch(name, False, vigil):
                if (report := reports.of(job)) and not report.result.complete:
                    yield report
        if report:  # After the job is deleted, since a caller may never ask for more than the last report.
            yield report

    def submit_job(
        self,
        study: StudySource,
        *,
        request_id: str | None = None,
        timeout: float | None = None,
        **options: Unpack[StudyOptions],
    ) -> pb.Job:
        """Leave a study with the server. Submitting it again with the same `request_id` gives the same job."""
        request = pb.SubmitJobRequest(request=study_request(study, options), request_id=request_id)
        return self._line.ask(self._jobs.SubmitJob, request, timeout).job

    def get_job(self, name: str, *, omit_result: bool = False, timeout: float | None = None) -> pb.Job:
        """How a job stands, with its result so far."""
        return self._line.ask(self._jobs.GetJob, pb.GetJobRequest(name=name, omit_result=omit_result), timeout).job

    def watch_job(self, name: str, *, omit_result: bool = False, timeout: float | None = None) -> Iterator[pb.Job]:
        """The job as it changes, until it has ended, even if the server restarts. Leaving does not stop it."""
        return self._watch(name, omit_result, Vigil(timeout))

    def list_jobs(
        self, *, page_size: int | None = None, page_token: str | None = None, timeout: float | None = None
    ) -> pb.ListJobsResponse:
        """A page of `jobs`, newest first and without results, and the `next_page_token` if there are more."""
        return self._line.ask(
            self._jobs.ListJobs, pb.ListJobsRequest(page_size=page_size, page_token=page_token), timeout
        )

    def cancel_job(self, name: str, *, timeout: float | None = None) -> pb.Job:
        """Stop a job for good, and keep its partial result."""
        return self._line.ask(self._jobs.CancelJob, pb.CancelJobRequest(name=name), timeout).job

    def delete_job(self, name: str, *, timeout: float | None = None) -> None:
        """Stop a job, and forget it."""
        self._line.ask(self._jobs.DeleteJob, pb.DeleteJobRequest(name=name), timeout)

    def _watch(self, name: str, omit_result: bool, vigil: Vigil) -> Generator[pb.Job, None, None]:
        request = pb.WatchJobRequest(name=name, omit_result=omit_result)
        while True:
            try:
                for response in self._line.read(self._jobs.WatchJob, request, vigil.timeout):
                    yield vigil.heard(response.job)
                return
            except grpc.RpcError as error:
                if not vigil.bears(error):
                    raise
            time.sleep(_following.RETRY_SECONDS)

    @contextlib.contextmanager
    def _studying(self, study: StudySource, options: StudyOptions, vigil: Vigil) -> Iterator[str]:
        """The name of a job that is deleted when the block ends."""
        request_id = self._studies.add()
        try:
            with self._studies.submitting(request_id):
                job = self.submit_job(study, request_id=request_id, timeout=vigil.timeout, **options)
            self._studies.set_name(request_id, job.name)
            yield vigil.heard(job).name
        finally:
            self._abandon(request_id)

    def _abandon(self, *request_ids: str) -> None:
        for request_id in request_ids:
            name = self._studies.pop(request_id)
            if name is None:
                with contextlib.suppress(grpc.RpcError):
                    newest = self.list_jobs(timeout=_following.LOOKUP_SECONDS)
                    name = next((job.name for job in newest.jobs if job.request_id == request_id), None)
            if name:
                with _following.leaving(name):
                    self.delete_job(name, timeout=_following.DELETE_SECONDS)
