"""The channel that every call goes through. It attaches the token, and retries a call that a busy server rejects."""

import abc
import contextlib
from collections.abc import AsyncGenerator, AsyncIterator, Callable
from typing import Any, TypeVar

import grpc

from fracas_client._credentials import ChannelConfig
from fracas_client._retry import RetryState

Request = TypeVar("Request")
Response = TypeVar("Response")


class RetryingChannel(abc.ABC):
    """Subclasses do the I/O. The blocking one's coroutines block and never suspend, so they need no event loop.

    A `method` is from a stub on `grpc_channel`. Its annotation is the blocking kind, which the asyncio stubs inherit.
    """

    def __init__(self, grpc_channel: Any, config: ChannelConfig, retries: int) -> None:
        self.grpc_channel, self._metadata, self._retries = grpc_channel, config.metadata, retries

    async def unary(
        self, method: "grpc.UnaryUnaryMultiCallable[Request, Response]", request: Request, timeout: float | None
    ) -> Response:
        retry = RetryState(timeout, self._retries)
        while True:
            try:
                response: Response = await self._result(method(request, timeout=retry.timeout, metadata=self._metadata))
                return response
            except grpc.RpcError as error:
                await self._wait_or_raise(error, retry)

    def server_stream(
        self, method: "grpc.UnaryStreamMultiCallable[Request, Response]", request: Request, timeout: float | None
    ) -> contextlib.aclosing[AsyncGenerator[Response, None]]:
        """A context manager for the responses. Leaving its block cancels the call."""

        async def responses() -> AsyncGenerator[Response, None]:
            retry = RetryState(timeout, self._retries)
            while True:
                call = method(request, timeout=retry.timeout, metadata=self._metadata)
                try:
                    async for response in self._messages(call):
                        retry.has_response = True
                        yield response
                    return
                except grpc.RpcError as error:
                    await self._wait_or_raise(error, retry)
                finally:
                    call.cancel()

        return contextlib.aclosing(responses())

    @abc.abstractmethod
    async def bidi_stream(self, method: Any, first: Any, reply_to: Callable[[Any], Any], timeout: float | None) -> Any:
        """Send `first`, and then each reply that is not None. Returns the last response, if there was one."""

    @abc.abstractmethod
    async def wait_for_close(self, seconds: float) -> bool:
        """Sleep for that long, or until the channel is closed. Returns whether it is closed."""

    @abc.abstractmethod
    async def close(self) -> None: ...

    @abc.abstractmethod
    async def _result(self, call: Any) -> Any:
        """The response, given what a unary method returned."""

    @abc.abstractmethod
    def _messages(self, call: Any) -> AsyncIterator[Any]:
        """The responses of a streaming call."""

    async def _wait_or_raise(self, error: grpc.RpcError, retry: RetryState) -> None:
        if await self.wait_for_close(retry.next_delay(error)):
            raise error
