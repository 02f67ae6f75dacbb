"""gRPC's standard reflection service."""

from collections.abc import AsyncIterator
from typing import Any, cast

from grpc_reflection.v1alpha import reflection

from fracas_server.call_context import CallContext
from fracas_server.concurrency_limits import CallKind
from fracas_server.routes import rpc


class ReflectionService:
    def __init__(self, services: list[str]) -> None:
        self._servicer = cast(Any, reflection).aio.ReflectionServicer(services)

    @rpc(CallKind.LOOKUPS)
    def ServerReflectionInfo(self, requests: AsyncIterator[Any], _call: CallContext) -> Any:
        return self._servicer.ServerReflectionInfo(requests, None)
