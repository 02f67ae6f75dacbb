"""Admission control. Every call is authenticated, given a slot or quickly rejected, and then logged."""

import asyncio
import contextlib
import time
from collections.abc import AsyncIterator

from grpc import StatusCode

from fracas_server.call_context import CallContext, ServerResources
from fracas_server.concurrency_limits import UNAUTHENTICATED_KINDS, CallKind
from fracas_server.errors import BusyError, RpcError, invalid_input_to_rpc_error
from fracas_server.jobs.database import StoreCorrupted, StoreError, StoreFull
from fracas_server.logging_setup import log
from fracas_server.metrics import Metrics
from fracas_server.routes import Route
from fracas_server.settings import Settings
from fracas_sim.errors import InvalidInput
from fracas_sim.execution.backend import ClusterError, TaskFailed

MAX_QUEUE_WAIT_SECONDS = 1.0  # So that a chat bot with a three-second deadline gets a response or a rejection.

_CODES = {  # A subclass comes before its base.
    TaskFailed: StatusCode.INTERNAL,  # Not UNAVAILABLE, which clients retry.
    ClusterError: StatusCode.UNAVAILABLE,
    StoreFull: StatusCode.RESOURCE_EXHAUSTED,
    StoreCorrupted: StatusCode.DATA_LOSS,
    StoreError: StatusCode.FAILED_PRECONDITION,
}


class Admission:
    def __init__(self, resources: ServerResources, settings: Settings, metrics: Metrics) -> None:
        self._resources, self._metrics = resources, metrics
        self._tokens, self._max_call_seconds = settings.tokens, settings.max_call_seconds

    @contextlib.asynccontextmanager
    async def admit(self, route: Route, call: CallContext) -> AsyncIterator[None]:
        """Enter it before reading the request, and leave it after writing the response.

        Every failure becomes an `RpcError`. A transport cancels the task on a disconnect or at the call's deadline.
        """
        start_time, code = time.monotonic(), StatusCode.OK
        try:
            async with self._enforce_limits(route, call):
                yield
        except asyncio.CancelledError:
            code = StatusCode.CANCELLED
            raise
        except Exception as error:
            code = (rpc_error := _to_rpc_error(error, route, call)).code
            if isinstance(rpc_error, BusyError):
                self._metrics.rejections.labels(rpc_error.bound).inc()
            raise rpc_error from None
        finally:  # Deferred until the transport has sent the status, so that the caller does not wait for the log.
            if code is StatusCode.CANCELLED and call.deadline - time.monotonic() < 0.01:
                code = StatusCode.DEADLINE_EXCEEDED
            asyncio.get_running_loop().call_soon(self._record, route, call, code, time.monotonic() - start_time)

    @contextlib.asynccontextmanager
    async def _enforce_limits(self, route: Route, call: CallContext) -> AsyncIterator[None]:
        if self._tokens and route.kind not in UNAUTHENTICATED_KINDS:
            call.owner = self._tokens.owner_of(call.authorization) or ""
            if not call.owner:
                cause = "does not know this token" if call.authorization else "needs a token"
                raise RpcError(StatusCode.UNAUTHENTICATED, f"the server {cause}; send authorization: Bearer TOKEN")
        is_compute = route.kind in (CallKind.CALLS, CallKind.STREAMS)
        if is_compute and (wait := self._resources.pool.estimate_wait(call.caller)) > MAX_QUEUE_WAIT_SECONDS:
            raise BusyError("queue", f"the server has about {wait:.1f} s of your estimates waiting", wait / 2)
        try:
            with call.hold_slot(self._resources, route.kind):
                async with asyncio.timeout(self._max_call_seconds if is_compute else None) as timeout:
                    yield
        except TimeoutError:
            if not timeout.expired():
                raise
            cause = f"the call passed the server's limit of {self._max_call_seconds:g} seconds; submit it as a job"
            raise RpcError(StatusCode.RESOURCE_EXHAUSTED, cause) from None

    def _record(self, route: Route, call: CallContext, code: StatusCode, seconds: float) -> None:
        method, ms = route.method.name, round(1000 * seconds, 1)
        self._metrics.calls.labels(method, code.name).inc()
        if code is StatusCode.OK:
            self._metrics.latency.labels(method).observe(seconds)
        if route.kind not in UNAUTHENTICATED_KINDS:  # Health probes would flood the log.
            log.info("call", method=method, code=code.name, ms=ms, request_id=call.request_id, caller=call.caller)


def _to_rpc_error(error: Exception, route: Route, call: CallContext) -> RpcError:
    if isinstance(error, RpcError):
        return error
    if isinstance(error, InvalidInput):
        return invalid_input_to_rpc_error(error, route.can_validate)
    for kind, code in _CODES.items():
        if isinstance(error, kind):
            return RpcError(code, str(error))
    log.exception("failed", method=route.method.name, request_id=call.request_id)
    return RpcError(StatusCode.INTERNAL, f"the server failed; its log has request id {call.request_id}")
