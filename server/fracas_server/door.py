"""What every call goes through: its token is checked, it gets a place or a quick refusal, and it is logged."""

import asyncio
import contextlib
import time
from collections.abc import AsyncIterator

from grpc import StatusCode

from fracas_server.calls import Call, House
from fracas_server.errors import Busy, Ended, bad_input
from fracas_server.logs import log
from fracas_server.metrics import Metrics
from fracas_server.rooms import OPEN_TO_ALL, Kind
from fracas_server.routes import Route
from fracas_server.tokens import Tokens
from fracas_sim.run.crews import ClusterError, TaskFailed
from fracas_sim.scenario.problems import InvalidInput

LONGEST_WAIT_SECONDS = 1.0  # In the queue, so that a chat bot with three seconds gets its answer or its refusal.

_WORKING = Kind.CALLS, Kind.STREAMS


class Door:
    def __init__(self, house: House, tokens: Tokens | None, max_call_seconds: float, metrics: Metrics) -> None:
        self._house, self._tokens, self._max_call_seconds, self._metrics = house, tokens, max_call_seconds, metrics

    @contextlib.asynccontextmanager
    async def admit(self, route: Route, call: Call) -> AsyncIterator[None]:
        """Enter it before reading the request, and leave it after writing the answer.

        Every failure comes out as `Ended`. A transport cancels the task when the caller leaves or its deadline passes.
        """
        began, code = time.monotonic(), StatusCode.OK
        try:
            async with self._inside(route, call):
                yield
        except asyncio.CancelledError:
            code = StatusCode.CANCELLED
            raise
        except Exception as error:
            code = (ended := _ending(error, route, call)).code
            if isinstance(ended, Busy):
                self._metrics.refusals.labels(ended.bound).inc()
            raise ended from None
        finally:  # Once the transport has sent the status, so that the caller does not wait for the log.
            if code is StatusCode.CANCELLED and call.deadline - time.monotonic() < 0.01:
                code = StatusCode.DEADLINE_EXCEEDED
            asyncio.get_running_loop().call_soon(self._record, route, call, code, time.monotonic() - began)

    @contextlib.asynccontextmanager
    async def _inside(self, route: Route, call: Call) -> AsyncIterator[None]:
        if self._tokens and route.kind not in OPEN_TO_ALL:
            call.owner = self._tokens.owner_of(call.authorization) or ""
            if not call.owner:
                cause = "does not know this token" if call.authorization else "needs a token"
                raise Ended(StatusCode.UNAUTHENTICATED, f"the server {cause}; send authorization: Bearer TOKEN")
        is_work = route.kind in _WORKING
        if is_work and (wait := self._house.pool.seconds_to_wait(call.caller)) > LONGEST_WAIT_SECONDS:
            raise Busy("queue", f"the server has about {wait:.1f} s of your estimates waiting", wait / 2)
        try:
            with call.inside(self._house, route.kind):
                async with asyncio.timeout(self._max_call_seconds if is_work else None) as allowed:
                    yield
        except TimeoutError:
            if not allowed.expired():
                raise
            cause = f"the call passed the server's limit of {self._max_call_seconds:g} seconds; submit it as a job"
            raise Ended(StatusCode.RESOURCE_EXHAUSTED, cause) from None

    def _record(self, route: Route, call: Call, code: StatusCode, seconds: float) -> None:
        method, milliseconds = route.method.name, round(1000 * seconds, 1)
        self._metrics.count(method, code.name, seconds)
        if route.kind not in OPEN_TO_ALL:  # Probes would drown the rest.
            log.info(
                "call", method=method, code=code.name, ms=milliseconds, request_id=call.request_id, caller=call.caller
            )


def _ending(error: Exception, route: Route, call: Call) -> Ended:
    match error:
        case Ended():
            return error
        case InvalidInput():
            return bad_input(error, route.can_validate)
        case TaskFailed():  # Not UNAVAILABLE, which callers try again.
            return Ended(StatusCode.INTERNAL, str(error))
        case ClusterError():
            return Ended(StatusCode.UNAVAILABLE, str(error))
    log.exception("failed", method=route.method.name, request_id=call.request_id)
    return Ended(StatusCode.INTERNAL, f"the server failed; its log has request id {call.request_id}")
