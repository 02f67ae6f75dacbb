"""`JobService`: hands each request to the office, off the event loop."""

import asyncio
import contextlib
import functools
from collections.abc import AsyncIterator, Callable
from concurrent.futures import Executor
from typing import ParamSpec, TypeVar

import grpc

from fracas.v1 import job_pb2 as pb
from fracas_server.calls import Context, Ended, handling
from fracas_server.jobs import limits
from fracas_server.jobs.database import Damaged, Full, StoreError
from fracas_server.jobs.live import LiveJob, View
from fracas_server.jobs.office import NoSuchJob, Office, RequestIdTaken
from fracas_sim.cancelling import Cancel

P = ParamSpec("P")
T = TypeVar("T")

OWNER = ""  # Callers are not told apart.

_CODES = {
    NoSuchJob: grpc.StatusCode.NOT_FOUND,
    RequestIdTaken: grpc.StatusCode.ALREADY_EXISTS,
    Full: grpc.StatusCode.RESOURCE_EXHAUSTED,
    Damaged: grpc.StatusCode.DATA_LOSS,
    StoreError: grpc.StatusCode.FAILED_PRECONDITION,
}


class Jobs:
    """`office` raises `StoreError` for as long as the store cannot be opened."""

    def __init__(self, office: Callable[[], Office], clerks: Executor) -> None:
        self._office, self._clerks = office, clerks
        self.is_stopping = False

    async def SubmitJob(self, request: pb.SubmitJobRequest, context: Context) -> pb.SubmitJobResponse:
        async with self._handling("SubmitJob", context) as (office, cancel):
            job = await self._off_loop(office.submit, OWNER, request.request, request.request_id, cancel)
            return pb.SubmitJobResponse(job=job)

    async def GetJob(self, request: pb.GetJobRequest, context: Context) -> pb.GetJobResponse:
        async with self._handling("GetJob", context) as (office, _):
            found = await self._off_loop(office.find, OWNER, request.name, omit_result=request.omit_result)
            response = pb.GetJobResponse()
            await self._off_loop(_view(found).write_to, response.job, omit_result=request.omit_result)
            return response

    async def WatchJob(self, request: pb.WatchJobRequest, context: Context) -> None:
        async with self._handling("WatchJob", context) as (office, _):
            found = await self._off_loop(office.find, OWNER, request.name, omit_result=request.omit_result)
            async for view in self._changes(found, request.omit_result):
                response = pb.WatchJobResponse()
                await self._off_loop(view.write_to, response.job, omit_result=request.omit_result)
                await context.write(response)

    async def ListJobs(self, request: pb.ListJobsRequest, context: Context) -> pb.ListJobsResponse:
        async with self._handling("ListJobs", context) as (office, _):
            return await self._off_loop(office.list, OWNER, request)

    async def CancelJob(self, request: pb.CancelJobRequest, context: Context) -> pb.CancelJobResponse:
        async with self._handling("CancelJob", context) as (office, _):
            return pb.CancelJobResponse(job=await self._off_loop(office.cancel, OWNER, request.name))

    async def DeleteJob(self, request: pb.DeleteJobRequest, context: Context) -> pb.DeleteJobResponse:
        async with self._handling("DeleteJob", context) as (office, _):
            await self._off_loop(office.delete, OWNER, request.name)
            return pb.DeleteJobResponse()

    async def _changes(self, found: LiveJob | View, omit_result: bool) -> AsyncIterator[View]:
        """A watcher looks rather than being told, so a slow one costs the job nothing and holds no thread."""
        yield (sent := _view(found))
        pause = 0.005  # A short job is seen to end soon.
        while isinstance(found, LiveJob) and not sent.job.HasField("end_time"):
            await asyncio.sleep(pause := min(1.2 * pause, limits.REPORT_SECONDS))
            is_closed, view = found.is_closed, found.view
            if is_closed and not view.job.HasField("end_time"):
                raise NoSuchJob(found.name)
            if _is_news(view, sent, omit_result):
                yield (sent := view)
            elif self.is_stopping:
                raise Ended(grpc.StatusCode.UNAVAILABLE, "the server is stopping; the job goes on when it is back")

    @contextlib.asynccontextmanager
    async def _handling(self, method: str, context: Context) -> AsyncIterator[tuple[Office, Cancel]]:
        async with handling(method, context, can_validate=False) as cancel:
            try:
                yield await self._off_loop(self._office), cancel
            except (NoSuchJob, RequestIdTaken, StoreError) as error:
                raise Ended(_CODES[type(error)], str(error)) from None

    async def _off_loop(self, work: Callable[P, T], *arguments: P.args, **keywords: P.kwargs) -> T:
        call = functools.partial(work, *arguments, **keywords)
        return await asyncio.get_running_loop().run_in_executor(self._clerks, call)


def _view(found: LiveJob | View) -> View:
    return found.view if isinstance(found, LiveJob) else found


def _is_news(view: View, sent: View, omit_result: bool) -> bool:
    """Progress alone is not worth sending a large result again."""
    if omit_result or len(view.result) < limits.SMALL_RESULT_BYTES:
        return view.job != sent.job
    return view.result is not sent.result or (view.job.state, view.job.obstacle) != (sent.job.state, sent.job.obstacle)
