"""What a servicer sees of an HTTP call: as much of gRPC's `ServicerContext` as the servicers use."""

import asyncio
from collections.abc import Callable, Iterable
from typing import Any, NoReturn

import grpc
from connectrpc.code import Code
from connectrpc.errors import ConnectError, ErrorDetail
from connectrpc.request import RequestContext
from google.protobuf.message import Message
from google.rpc import status_pb2
from protobuf.wkt import Any as Packed

Metadata = Iterable[tuple[str, Any]]

_DETAILS = "grpc-status-details-bin"


class HttpContext:
    """Make it in the task of its request. What the servicer writes comes out of `written`."""

    def __init__(self, call: RequestContext[Any, Any]) -> None:
        self._call, self._request, self._has_written = call, asyncio.current_task(), False
        self.written = asyncio.Queue[Message | None]()

    def invocation_metadata(self) -> tuple[tuple[str, str], ...]:
        return tuple(self._call.request_headers.allitems())

    def peer(self) -> str:
        """As gRPC spells it, so that a caller is the same caller on both transports."""
        host, _, port = (self._call.client_address or "").rpartition(":")
        return f"ipv6:%5B{host}%5D:{port}" if ":" in host else f"ipv4:{host}:{port}"

    def time_remaining(self) -> float | None:
        left = self._call.timeout_ms
        return None if left is None else max(left / 1000, 0)

    def set_trailing_metadata(self, metadata: Metadata) -> None:
        """They go as headers while they can, for that is where curl and proxies look for `retry-after`."""
        headers = self._call.response_headers
        for key, value in metadata:
            if key != _DETAILS and headers.get(key) != value:
                (self._call.response_trailers if self._has_written else headers)[key] = value

    def add_done_callback(self, callback: Callable[["HttpContext"], object]) -> None:
        assert self._request is not None
        self._request.add_done_callback(lambda _request: callback(self))

    async def write(self, message: Message) -> None:
        """Returns when the connection has taken the message."""
        self._has_written = True
        self.written.put_nowait(message)
        await self.written.join()

    async def abort(self, code: grpc.StatusCode, details: str = "", trailing_metadata: Metadata = ()) -> NoReturn:
        trailers = dict(trailing_metadata)
        self.set_trailing_metadata(trailers.items())
        status = status_pb2.Status.FromString(trailers.get(_DETAILS, b""))
        packed = [ErrorDetail(Packed(type_url=detail.type_url, value=detail.value)) for detail in status.details]
        raise ConnectError(Code.CANCELED if code is grpc.StatusCode.CANCELLED else Code[code.name], details, packed)
