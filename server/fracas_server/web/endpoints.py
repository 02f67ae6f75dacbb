"""Each method of a service's descriptor, as a connectrpc endpoint that calls the servicer that gRPC calls."""

import asyncio
from collections.abc import AsyncIterator, Callable
from typing import Any, cast

from connectrpc.method import IdempotencyLevel, MethodInfo, StreamType
from connectrpc.request import RequestContext
from connectrpc.server import Endpoint
from google.protobuf import message_factory
from google.protobuf.message import Message

from fracas_server.calls import Context, Ended, handling
from fracas_server.web.bodies import Body, Translator
from fracas_server.web.context import HttpContext
from fracas_sim.scenario.problems import InvalidInput

Call = RequestContext[Any, Any]


class Method:
    def __init__(self, described: Any, servicer: object, translator: Translator) -> None:
        self._name, self._service = described.name, described.containing_service.full_name
        self._request_kind = message_factory.GetMessageClass(described.input_type)
        self._handler, self._translator = getattr(servicer, described.name), translator
        self.path, self.streams = f"/{self._service}/{self._name}", described.server_streaming

    def endpoint(self) -> Any:
        info = MethodInfo(
            name=self._name,
            service_name=self._service,
            input=Body,
            output=bytes,
            idempotency_level=IdempotencyLevel.UNKNOWN,
            stream_type=StreamType.SERVER_STREAM if self.streams else StreamType.UNARY,
        )
        return Endpoint.server_stream(info, self._stream) if self.streams else Endpoint.unary(info, self._answer)

    async def _answer(self, body: Body, call: Call) -> bytes:
        """connectrpc cancels this at the deadline, and when the connection drops."""
        context = HttpContext(call)
        response = await self._handler(await self._read(body, context), context)
        return await self._translator.write(response, as_json=body.is_json)

    async def _stream(self, body: Body, call: Call) -> AsyncIterator[bytes]:
        """A servicer pushes its messages and connectrpc pulls them, so the servicer has a task of its own."""
        context = HttpContext(call)
        writing = asyncio.create_task(self._handler(await self._read(body, context), context))
        writing.add_done_callback(lambda _writing: context.written.put_nowait(None))
        try:
            while (message := await context.written.get()) is not None:
                yield await self._translator.write(message, as_json=body.is_json)
                context.written.task_done()
            await writing
        finally:
            writing.cancel()
            await asyncio.gather(writing, return_exceptions=True)

    async def _read(self, body: Body, context: HttpContext) -> Message:
        try:
            return await self._translator.read(body, self._request_kind)
        except (InvalidInput, Ended):
            async with handling(self._name, cast(Context, context), can_validate=False):
                raise


class Screen:
    """An interceptor, which connectrpc runs before it reads a body."""

    def __init__(self, screen: Callable[..., object]) -> None:
        self._screen = screen

    async def on_start(self, call: Call) -> None:
        context = HttpContext(call)
        try:
            self._screen(call.method.name, context.invocation_metadata(), context.peer())
        except Ended:
            async with handling(call.method.name, cast(Context, context)):
                raise

    async def on_end(self, _token: None, _call: Call, _error: Exception | None) -> None:
        pass
