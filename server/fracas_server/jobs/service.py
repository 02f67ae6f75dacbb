"""`JobService`: hands each request to the office, off the event loop. A token's name owns its jobs."""

import asyncio
from collections.abc import AsyncIterator, Callable
from typing import TypeVar

import grpc

from fracas.v1 import job_pb2 as pb
from fracas_server.calls import Call
from fracas_server.errors import Ended
from fracas_server.jobs import limits
from fracas_server.jobs.database import Damaged, Full, StoreError
from fracas_server.jobs.live import LiveJob, View
from fracas_server.jobs.office import NoSuchJob, Office, RequestIdTaken
from fracas_server.rooms import Kind
from fracas_server.routes import rpc

T = TypeVar("T")

_CODES = {
    NoSuchJob: grpc.StatusCode.NOT_FOUND,
    RequestIdTaken: grpc.StatusCode.ALREADY_EXISTS,
    Full: grpc.StatusCode.RESOURCE_EXHAUSTED,
    Damaged: grpc.StatusCode.DATA_LOSS,
    StoreError: grpc.StatusCode.FAILED_PRECONDITION,
}


class Jobs:
    """`office` raises `StoreError` for as long as the store cannot be opened."""

    def __init__(self, office: Callable[[], Office]) -> None:
        self._office, self.is_stopping = office, False

    @rpc(Kind.LOOKUPS)
    async def SubmitJob(self, request: pb.SubmitJobRequest, call: Call) -> pb.SubmitJobResponse:
        study, request_id = request.request, request.request_id
        job = await self._ask(call, lambda office: office.submit(call.owner, study, request_id, call.cancel))
        return pb.SubmitJobResponse(job=job)

    @rpc(Kind.LOOKUPS)
    async def GetJob(self, request: pb.GetJobRequest, call: Call) -> pb.GetJobResponse:
        found, response = await self._find(request, call), pb.GetJobResponse()
        await call.off_loop(_view(found).write_to, response.job, omit_result=request.omit_result)
        return response

    @rpc(Kind.WATCHES)
    async def WatchJob(self, request: pb.WatchJobRequest, call: Call) -> AsyncIterator[pb.WatchJobResponse]:
        async for view in self._changes(await self._find(request, call), request.omit_result):
            response = pb.WatchJobResponse()
            await call.off_loop(view.write_to, response.job, omit_result=request.omit_result)
            yield response

    @rpc(Kind.LOOKUPS)
    async def ListJobs(self, request: pb.ListJobsRequest, call: Call) -> pb.ListJobsResponse:
        return await self._ask(call, lambda office: office.list(call.owner, request))

    @rpc(Kind.LOOKUPS)
    async def CancelJob(self, request: pb.CancelJobRequest, call: Call) -> pb.CancelJobResponse:
        return pb.CancelJobResponse(job=await self._ask(call, lambda office: office.cancel(call.owner, request.name)))

    @rpc(Kind.LOOKUPS)
    async def DeleteJob(self, request: pb.DeleteJobRequest, call: Call) -> pb.DeleteJobResponse:
        await self._ask(call, lambda office: office.delete(call.owner, request.name))
        return pb.DeleteJobResponse()

    async def _changes(self, found: LiveJob | View, omit_result: bool) -> AsyncIterator[View]:
        """A watcher looks rather than being told, so a slow one costs the job nothing and holds no thread."""
        yield (sent := _view(found))
        pause = 0.005  # A short job is seen to end soon.
        while isinstance(found, LiveJob) and not sent.job.HasField("end_time"):
            await asyncio.sleep(pause := min(1.2 * pause, limits.REPORT_SECONDS))
            is_closed, view = found.is_closed, found.view
            if is_closed and not view.job.HasField("end_time"):
                raise _ended(NoSuchJob(found.name))
            if _is_news(view, sent, omit_result):
                yield (sent := view)
            elif self.is_stopping:
                raise Ended(grpc.StatusCode.UNAVAILABLE, "the server is stopping; the job goes on when it is back")

    async def _find(self, request: pb.GetJobRequest | pb.WatchJobRequest, call: Call) -> LiveJob | View:
        name, omit_result = request.name, request.omit_result
        return await self._ask(call, lambda office: office.find(call.owner, name, omit_result=omit_result))

    async def _ask(self, call: Call, question: Callable[[Office], T]) -> T:
        try:
            return await call.off_loop(lambda: question(self._office()))
        except (NoSuchJob, RequestIdTaken, StoreError) as error:
            raise _ended(error) from None


def _ended(error: Exception) -> Ended:
    return Ended(_CODES[type(error)], str(error))


def _view(found: LiveJob | View) -> View:
    return found.view if isinstance(found, LiveJob) else found


def _is_news(view: View, sent: View, omit_result: bool) -> bool:
    """Progress alone is not worth sending a large result again."""
    if omit_result or len(view.result) < limits.SMALL_RESULT_BYTES:
        return view.job != sent.job
    return view.result is not sent.result or (view.job.state, view.job.obstacle) != (sent.job.state, sent.job.obstacle)
