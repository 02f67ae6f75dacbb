"""Carries one call from its request, through the door, to its status."""

import asyncio
import contextlib
import time

from google.protobuf.message import Message
from grpc import StatusCode

from fracas_server.calls import Call
from fracas_server.door import Door
from fracas_server.errors import Ended
from fracas_server.routes import Route
from fracas_server.web import bodies
from fracas_server.web.dialects import FRAME_HEAD, Dialect, connect_error, http_status
from fracas_server.web.exchange import Exchange


class Carrier:
    def __init__(self, exchange: Exchange, route: Route, dialect: Dialect) -> None:
        self._exchange, self._route, self._dialect = exchange, route, dialect
        self._call = Call(exchange.asked.items(), exchange.peer)
        self._time_limit = asyncio.timeout(None)  # A caller who leaves brings it forward to now.

    async def carry(self, door: Door) -> None:
        """gRPC's trailers go as headers, for that is where curl and proxies look for `retry-after`."""
        self._exchange.headers |= {"content-type": self._dialect.content_type, **dict(self._call.trailers())}
        try:
            async with self._time_limit, door.admit(self._route, self._call):
                if (seconds := self._dialect.seconds_allowed(self._exchange.asked)) is not None:
                    self._call.deadline = time.monotonic() + seconds
                    self._end_in(seconds)
                await self._answer(await self._read())
        except TimeoutError:
            await self._fail(Ended(StatusCode.DEADLINE_EXCEEDED, "the call's deadline has passed"))
        except Ended as ended:
            await self._fail(ended)

    async def _read(self) -> bytes:
        framing = FRAME_HEAD.size * self._dialect.is_framed
        bodies.check_size(int(self._exchange.asked.get("content-length", 0)) - framing, self._route)
        body = bytearray()
        try:
            async with self._call.patiently():
                async for piece in self._exchange.body():
                    body += piece
                    bodies.check_size(len(body) - framing, self._route)
        except ConnectionError:
            raise Ended(StatusCode.CANCELLED, "the caller left") from None
        return bytes(body)

    async def _answer(self, body: bytes) -> None:
        route, call, dialect = self._route, self._call, self._dialect
        watching = asyncio.create_task(self._watch())
        try:
            data, is_gzipped = dialect.unwrap(body, self._exchange.asked)
            request = await bodies.decode(data, route, call, is_json=dialect.is_json, is_gzipped=is_gzipped)
            if route.method.server_streaming:
                async with contextlib.aclosing(route.answer(request, call)) as responses:
                    async for response in responses:
                        await self._write(response)
            else:
                await self._write(await route.answer(request, call))
            if dialect.is_framed:
                await self._exchange.write(dialect.last_frame(None), is_last=True)
        finally:
            watching.cancel()

    async def _write(self, response: Message) -> None:
        data = await bodies.encode(response, self._call, as_json=self._dialect.is_json)
        if self._dialect.is_framed:
            await self._exchange.write(self._dialect.wrap(data))
        else:
            await self._exchange.reply(200, self._dialect.content_type, data)

    async def _fail(self, ended: Ended) -> None:
        self._exchange.headers |= self._call.trailers(ended)
        if ended.code is StatusCode.UNAUTHENTICATED:
            self._exchange.headers["www-authenticate"] = "Bearer"
        if self._dialect.is_framed:
            await self._exchange.write(self._dialect.last_frame(ended), is_last=True)
        else:
            await self._exchange.reply(http_status(ended), "application/json", connect_error(ended))

    async def _watch(self) -> None:
        await self._exchange.until_closed()
        self._end_in(0)

    def _end_in(self, seconds: float) -> None:
        if not self._time_limit.expired():
            self._time_limit.reschedule(asyncio.get_running_loop().time() + seconds)
