"""Handles one HTTP call: admits it, reads its request, and writes its responses and status."""

import asyncio
import contextlib
import time
import zlib

from google.protobuf.message import Message
from grpc import StatusCode

from fracas_server.admission import Admission
from fracas_server.call_context import CallContext
from fracas_server.concurrency_limits import UNAUTHENTICATED_KINDS
from fracas_server.errors import RpcError
from fracas_server.http.asgi import Exchange
from fracas_server.http.json_codec import read_json, write_json
from fracas_server.http.protocols import FRAME_HEADER, HTTP_STATUSES, WireProtocol, encode_connect_error, frame
from fracas_server.routes import Route
from fracas_sim import limits
from fracas_sim.errors import invalid_input

MAX_HEALTH_BYTES = 1 << 10  # Anyone may send these, without a token.


class CallHandler:
    def __init__(self, exchange: Exchange, route: Route, protocol: WireProtocol) -> None:
        self._exchange, self._route, self._protocol = exchange, route, protocol
        self._call = CallContext(exchange.request_headers.items(), exchange.peer)
        self._max_bytes = MAX_HEALTH_BYTES if route.kind in UNAUTHENTICATED_KINDS else limits.REQUEST_BYTES
        self._time_limit = asyncio.timeout(None)  # Expires at the deadline, or on a disconnect.

    async def handle(self, admission: Admission) -> None:
        """gRPC's trailers are sent as headers, which is where curl and proxies look for `retry-after`."""
        self._exchange.response_headers |= {"content-type": self._protocol.content_type, **dict(self._call.trailers())}
        try:
            async with self._time_limit, admission.admit(self._route, self._call):
                if (seconds := self._protocol.parse_timeout(self._exchange.request_headers)) is not None:
                    self._call.deadline = time.monotonic() + seconds
                    self._expire_in(seconds)
                await self._respond(await self._read())
        except TimeoutError:
            await self._fail(RpcError(StatusCode.DEADLINE_EXCEEDED, "the call's deadline has passed"))
        except RpcError as error:
            await self._fail(error)

    async def _read(self) -> bytes:
        framing = FRAME_HEADER.size * self._protocol.is_framed
        self._check_size(int(self._exchange.request_headers.get("content-length", 0)) - framing)
        body = bytearray()
        try:
            async with self._call.waiting_for_caller():
                async for chunk in self._exchange.body():
                    body += chunk
                    self._check_size(len(body) - framing)
        except ConnectionError:
            raise RpcError(StatusCode.CANCELLED, "the caller disconnected") from None
        return bytes(body)

    def _check_size(self, size: int, when: str = "") -> None:
        if size > (limit := self._max_bytes):
            raise RpcError(StatusCode.RESOURCE_EXHAUSTED, f"the request is over the limit of {limit:,} bytes{when}")

    def _inflate(self, data: bytes) -> bytes:
        inflater = zlib.decompressobj(16 + zlib.MAX_WBITS)
        try:
            inflated = inflater.decompress(data, self._max_bytes + 1)
        except zlib.error:
            raise invalid_input("the request is not gzip") from None
        self._check_size(len(inflated), " once it is inflated")
        if data and (inflater.unused_data or not inflater.eof):
            raise invalid_input("the request is not one whole gzip stream")
        return inflated

    async def _respond(self, body: bytes) -> None:
        route, call, protocol = self._route, self._call, self._protocol
        watcher = asyncio.create_task(self._watch_disconnect())
        try:
            data, is_gzipped = protocol.unwrap(body, self._exchange.request_headers)
            if is_gzipped:
                data = await call.to_thread(self._inflate, data)
            if protocol.is_json:
                request = await call.to_thread(read_json, data, route.request_type, call.cancel)
            else:
                request = route.parse(data)
            if route.method.server_streaming:
                async with contextlib.aclosing(route.handler(request, call)) as responses:
                    async for response in responses:
                        await self._write(response)
            else:
                await self._write(await route.handler(request, call))
            if protocol.is_framed:
                await self._exchange.write(protocol.last_frame(None), is_last=True)
        finally:
            watcher.cancel()

    async def _write(self, response: Message) -> None:
        call, is_json = self._call, self._protocol.is_json
        data = await call.to_thread(write_json, response, call.cancel) if is_json else response.SerializeToString()
        if self._protocol.is_framed:
            await self._exchange.write(frame(0, data))
        else:
            await self._exchange.reply(200, self._protocol.content_type, data)

    async def _fail(self, error: RpcError) -> None:
        self._exchange.response_headers |= self._call.trailers(error)
        if error.code is StatusCode.UNAUTHENTICATED:
            self._exchange.response_headers["www-authenticate"] = "Bearer"
        if self._protocol.is_framed:
            await self._exchange.write(self._protocol.last_frame(error), is_last=True)
        else:
            await self._exchange.reply(
                HTTP_STATUSES.get(error.code, 500), "application/json", encode_connect_error(error)
            )

    async def _watch_disconnect(self) -> None:
        await self._exchange.until_closed()
        self._expire_in(0)

    def _expire_in(self, seconds: float) -> None:
        if not self._time_limit.expired():
            self._time_limit.reschedule(asyncio.get_running_loop().time() + seconds)
