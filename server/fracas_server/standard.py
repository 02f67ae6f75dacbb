"""gRPC's standard services: health and reflection."""

import asyncio
from collections.abc import AsyncIterator, Iterable
from typing import Any, cast

from google.protobuf.message import Message
from grpc import StatusCode
from grpc_health.v1 import health_pb2
from grpc_health.v1.health_pb2 import HealthCheckRequest, HealthCheckResponse
from grpc_reflection.v1alpha import reflection

from fracas_server.calls import Call
from fracas_server.errors import Ended
from fracas_server.rooms import Kind
from fracas_server.routes import rpc


class Health:
    """The packaged servicer is tied to gRPC's own context, so it could not answer over HTTP."""

    def __init__(self, services: Iterable[str]) -> None:
        self._serving, self._changed = dict.fromkeys(["", *services], False), asyncio.Event()
        self._is_stopping = False

    def report_serving(self, *services: str) -> None:
        self._serving |= dict.fromkeys(services, True)
        self._tell()

    def report_stopping(self) -> None:
        self._is_stopping = True
        self._tell()

    def is_serving(self, service: str = "") -> bool:
        return self._serving[service] and not self._is_stopping

    @rpc(Kind.HEALTH)
    async def List(self, _request: Message, _call: Call) -> Any:
        statuses = {service: self._status(service) for service in self._serving}
        return cast(Any, health_pb2).HealthListResponse(statuses=statuses)  # The type stubs lack it.

    @rpc(Kind.HEALTH)
    async def Check(self, request: HealthCheckRequest, _call: Call) -> HealthCheckResponse:
        if request.service not in self._serving:
            raise Ended(StatusCode.NOT_FOUND, "the server has no such service")
        return self._status(request.service)

    @rpc(Kind.HEALTH_WATCHES)
    async def Watch(self, request: HealthCheckRequest, _call: Call) -> AsyncIterator[HealthCheckResponse]:
        """It ends when the server stops, so as not to use up the grace period."""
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

    def _tell(self) -> None:
        self._changed.set()
        self._changed = asyncio.Event()


class Reflection:
    def __init__(self, services: Iterable[str]) -> None:
        self._packaged = cast(Any, reflection).aio.ReflectionServicer(list(services))

    @rpc(Kind.LOOKUPS)
    def ServerReflectionInfo(self, requests: AsyncIterator[Any], _call: Call) -> Any:
        return self._packaged.ServerReflectionInfo(requests, None)
