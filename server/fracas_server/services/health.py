"""gRPC's standard health service."""

import asyncio
from collections.abc import AsyncIterator, Iterable
from typing import Any, cast

from google.protobuf.message import Message
from grpc import StatusCode
from grpc_health.v1 import health_pb2
from grpc_health.v1.health_pb2 import HealthCheckRequest, HealthCheckResponse

from fracas_server.call_context import CallContext
from fracas_server.concurrency_limits import CallKind
from fracas_server.errors import RpcError
from fracas_server.routes import rpc


class HealthService:
    """grpcio-health-checking's servicer is tied to gRPC's context, so it could not serve HTTP."""

    def __init__(self, services: Iterable[str]) -> None:
        self._serving, self._changed = dict.fromkeys(["", *services], False), asyncio.Event()
        self._is_stopping = False

    def report_serving(self, *services: str) -> None:
        self._serving |= dict.fromkeys(services, True)
        self._notify_watchers()

    def report_stopping(self) -> None:
        self._is_stopping = True
        self._notify_watchers()

    def is_serving(self, service: str = "") -> bool:
        return self._serving[service] and not self._is_stopping

    @rpc(CallKind.HEALTH)
    async def List(self, _request: Message, _call: CallContext) -> Any:
        statuses = {service: self._status(service) for service in self._serving}
        return cast(Any, health_pb2).HealthListResponse(statuses=statuses)  # The type stubs lack it.

    @rpc(CallKind.HEALTH)
    async def Check(self, request: HealthCheckRequest, _call: CallContext) -> HealthCheckResponse:
        if request.service not in self._serving:
            raise RpcError(StatusCode.NOT_FOUND, "the server has no such service")
        return self._status(request.service)

    @rpc(CallKind.HEALTH_WATCHES)
    async def Watch(self, request: HealthCheckRequest, _call: CallContext) -> AsyncIterator[HealthCheckResponse]:
        """Ends when the server stops, so as not to use up the grace period."""
        sent = None
        while True:
            changed, is_last = self._changed, self._is_stopping
            if (status := self._status(request.service)) != sent:
                yield (sent := status)
            if is_last:
                return
            await changed.wait()

    def _status(self, service: str) -> HealthCheckResponse:
        if service not in self._serving:
            return HealthCheckResponse(status="SERVICE_UNKNOWN")
        return HealthCheckResponse(status="SERVING" if self.is_serving(service) else "NOT_SERVING")

    def _notify_watchers(self) -> None:
        self._changed.set()
        self._changed = asyncio.Event()
