"""Every call of the asyncio client goes through here, and so carries the token and waits for a busy server."""

import asyncio
import contextlib
import time
from collections.abc import AsyncGenerator, Callable
from typing import TypeVar

import grpc

from fracas_client._access import Access
from fracas_client._attempts import Attempts

Q = TypeVar("Q")
T = TypeVar("T")

_LOST_STATUS = "Internal error from Core"
_WARY_SECONDS = 1.0
_SLOW_SECONDS = 0.05


class AsyncLine:
    def __init__(self, access: Access, retries: int) -> None:
        self.channel = access.asyncio_channel()
        self._metadata, self._retries, self._closed = access.metadata, retries, asyncio.Event()

    async def close(self) -> None:
        self._closed.set()
        await self.channel.close()

    async def ask(self, method: "grpc.aio.UnaryUnaryMultiCallable[Q, T]", request: Q, timeout: float | None) -> T:
        attempts = Attempts(timeout, self._retries)
        while True:
            try:
                return await method(request, timeout=attempts.timeout, metadata=self._metadata)
            except grpc.RpcError as error:
                await self._bear(error, attempts)

    def reading(
        self, method: "grpc.aio.UnaryStreamMultiCallable[Q, T]", request: Q, timeout: float | None
    ) -> contextlib.aclosing[AsyncGenerator[T, None]]:
        """Leaving the block cancels the call."""
        return contextlib.aclosing(self._read(method, request, Attempts(timeout, self._retries)))

    async def converse(
        self,
        method: "grpc.aio.StreamStreamMultiCallable[Q, T]",
        opening: Q,
        reply_to: Callable[[T], Q | None],
        timeout: float | None,
    ) -> T | None:
        """The last response."""
        attempts, response, is_wary = Attempts(timeout, self._retries), None, False
        while True:
            call = method(timeout=attempts.timeout, metadata=self._metadata)
            try:
                if is_wary:
                    await _listen(call, _WARY_SECONDS)
                await _write(call, opening)
                async for response in call:
                    attempts.is_answered, began = True, time.monotonic()
                    if (reply := reply_to(response)) is not None:
                        if time.monotonic() - began > _SLOW_SECONDS:  # The call may have ended meanwhile, unheard.
                            await _listen(call, _SLOW_SECONDS / 10)
                        await _write(call, reply)
                return response
            except grpc.RpcError as error:
                # If our first write crossed a refusal, ask again, and listen before writing.
                is_wary = error.details() == _LOST_STATUS and not attempts.is_answered and not is_wary
                if not is_wary or self._closed.is_set():
                    await self._bear(error, attempts)
            finally:
                call.cancel()

    async def _read(
        self, method: "grpc.aio.UnaryStreamMultiCallable[Q, T]", request: Q, attempts: Attempts
    ) -> AsyncGenerator[T, None]:
        while True:
            call = method(request, timeout=attempts.timeout, metadata=self._metadata)
            try:
                async for response in call:
                    attempts.is_answered = True
                    yield response
                return
            except grpc.RpcError as error:
                await self._bear(error, attempts)
            finally:
                call.cancel()

    async def _bear(self, error: grpc.RpcError, attempts: Attempts) -> None:
        await _wait(self._closed, attempts.pause_after(error))
        if self._closed.is_set():
            raise error


async def _listen(call: grpc.aio.Call, seconds: float) -> None:
    """Wait a while for the call to end. A write that crosses a call's status makes gRPC lose that status."""
    ended = asyncio.Event()
    call.add_done_callback(lambda _call: ended.set())
    await _wait(ended, seconds)


async def _wait(event: asyncio.Event, seconds: float) -> None:
    with contextlib.suppress(TimeoutError):
        await asyncio.wait_for(event.wait(), seconds)


async def _write(call: "grpc.aio.StreamStreamCall[Q, T]", request: Q) -> None:
    with contextlib.suppress(asyncio.InvalidStateError):  # The call has ended, and the next read says why.
        await call.write(request)
