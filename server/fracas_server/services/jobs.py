"""`JobService`: passes each request to the job manager, off the event loop. A token's name owns its jobs."""

import asyncio
from collections.abc import AsyncIterator, Callable

from grpc import StatusCode

from fracas.v1 import job_pb2 as pb
from fracas_server.call_context import CallContext
from fracas_server.concurrency_limits import CallKind
from fracas_server.errors import RpcError
from fracas_server.jobs import limits
from fracas_server.jobs.active_job import ActiveJob, JobSnapshot
from fracas_server.jobs.manager import JobManager, NoSuchJob
from fracas_server.routes import rpc


class JobService:
    """`manager` raises `StoreError` for as long as the store cannot be opened."""

    def __init__(self, manager: Callable[[], JobManager]) -> None:
        self._manager, self.is_stopping = manager, False

    @rpc(CallKind.LOOKUPS)
    async def SubmitJob(self, request: pb.SubmitJobRequest, call: CallContext) -> pb.SubmitJobResponse:
        study, request_id = request.request, request.request_id
        job = await call.to_thread(lambda: self._manager().submit(call.owner, study, request_id, call.cancel))
        return pb.SubmitJobResponse(job=job)

    @rpc(CallKind.LOOKUPS)
    async def GetJob(self, request: pb.GetJobRequest, call: CallContext) -> pb.GetJobResponse:
        found, response = await self._find(request, call), pb.GetJobResponse()
        await call.to_thread(_snapshot_of(found).write_to, response.job, omit_result=request.omit_result)
        return response

    @rpc(CallKind.WATCHES)
    async def WatchJob(self, request: pb.WatchJobRequest, call: CallContext) -> AsyncIterator[pb.WatchJobResponse]:
        async for snapshot in self._poll_changes(await self._find(request, call), request.omit_result):
            response = pb.WatchJobResponse()
            await call.to_thread(snapshot.write_to, response.job, omit_result=request.omit_result)
            yield response

    @rpc(CallKind.LOOKUPS)
    async def ListJobs(self, request: pb.ListJobsRequest, call: CallContext) -> pb.ListJobsResponse:
        return await call.to_thread(lambda: self._manager().list(call.owner, request))

    @rpc(CallKind.LOOKUPS)
    async def CancelJob(self, request: pb.CancelJobRequest, call: CallContext) -> pb.CancelJobResponse:
        job = await call.to_thread(lambda: self._manager().cancel(call.owner, request.name))
        return pb.CancelJobResponse(job=job)

    @rpc(CallKind.LOOKUPS)
    async def DeleteJob(self, request: pb.DeleteJobRequest, call: CallContext) -> pb.DeleteJobResponse:
        await call.to_thread(lambda: self._manager().delete(call.owner, request.name))
        return pb.DeleteJobResponse()

    async def _poll_changes(self, found: ActiveJob | JobSnapshot, omit_result: bool) -> AsyncIterator[JobSnapshot]:
        """Polling means that a slow watcher costs the job nothing and holds no thread."""
        yield (sent := _snapshot_of(found))
        pause = 0.005  # Short at first, so that the end of a short job is seen quickly.
        while isinstance(found, ActiveJob) and not sent.job.HasField("end_time"):
            await asyncio.sleep(pause := min(1.2 * pause, limits.REPORT_SECONDS))
            is_closed, snapshot = found.is_closed, found.snapshot
            if is_closed and not snapshot.job.HasField("end_time"):
                raise NoSuchJob(found.name)
            if _should_send(snapshot, sent, omit_result):
                yield (sent := snapshot)
            elif self.is_stopping:
                raise RpcError(StatusCode.UNAVAILABLE, "the server is stopping; the job resumes when it is back")

    async def _find(self, request: pb.GetJobRequest | pb.WatchJobRequest, call: CallContext) -> ActiveJob | JobSnapshot:
        name, omit_result = request.name, request.omit_result
        return await call.to_thread(lambda: self._manager().find(call.owner, name, omit_result=omit_result))


def _snapshot_of(found: ActiveJob | JobSnapshot) -> JobSnapshot:
    return found.snapshot if isinstance(found, ActiveJob) else found


def _should_send(snapshot: JobSnapshot, sent: JobSnapshot, omit_result: bool) -> bool:
    """Progress alone is not worth sending a large result again."""
    if omit_result or len(snapshot.result) < limits.SMALL_RESULT_BYTES:
        return snapshot.job != sent.job
    job = snapshot.job
    return snapshot.result is not sent.result or (job.state, job.obstacle) != (sent.job.state, sent.job.obstacle)
