"""Every call of the asyncio client goes through here, and so carries the token and waits for a busy server."""

import asyncio
import contextlib
from collections.abc import AsyncGenerator, Callable
from typing import TypeVar

import grpc

from fracas_client._access import Access
from fracas_client._attempts import Attempts

Q = TypeVar("Q")
T = TypeVar("T")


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
        attempts, response = Attempts(timeout, self._retries), None
        while True:
            call = method(timeout=attempts.timeout, metadata=self._metadata)
            try:
                await _write(call, opening)
                async for response in call:
                    attempts.is_answered = True
                    if (reply := reply_to(response)) is not None:
                        await _write(call, reply)
                return response
            except grpc.RpcError as error:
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
        pause = attempts.pause_after(error)
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(self._closed.wait(), pause)
        if self._closed.is_set():
            raise error


async def _write(call: "grpc.aio.StreamStreamCall[Q, T]", request: Q) -> None:
    with contextlib.suppress(asyncio.InvalidStateError):  # The call has ended, and the next read says why.
        await call.write(request)
