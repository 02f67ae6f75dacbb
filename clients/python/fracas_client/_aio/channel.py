"""The channel's I/O on `grpc.aio`."""

import asyncio
import contextlib
import time
from collections.abc import AsyncIterator, Callable
from typing import Any

import grpc

from fracas_client._channel import RetryingChannel
from fracas_client._credentials import ChannelConfig
from fracas_client._retry import RetryState

_LOST_STATUS = "Internal error from Core"
_STATUS_WAIT_SECONDS = 1.0
_SLOW_REPLY_SECONDS = 0.05


class AsyncChannel(RetryingChannel):
    def __init__(self, config: ChannelConfig, retries: int) -> None:
        super().__init__(config.asyncio_channel(), config, retries)
        self._closed = asyncio.Event()

    async def bidi_stream(self, method: Any, first: Any, reply_to: Callable[[Any], Any], timeout: float | None) -> Any:
        retry, response, lost_status = RetryState(timeout, self._retries), None, False
        while True:
            call = method(timeout=retry.timeout, metadata=self._metadata)
            try:
                if lost_status:
                    await _wait_for_status(call, _STATUS_WAIT_SECONDS)
                await _write(call, first)
                async for response in call:
                    retry.has_response, began = True, time.monotonic()
                    if (reply := reply_to(response)) is not None:
                        if time.monotonic() - began > _SLOW_REPLY_SECONDS:  # The call may have ended meanwhile.
                            await _wait_for_status(call, _SLOW_REPLY_SECONDS / 10)
                        await _write(call, reply)
                return response
            except grpc.RpcError as error:
                # If our first write raced with a rejection, call once more, and wait for a status before writing.
                lost_status = error.details() == _LOST_STATUS and not retry.has_response and not lost_status
                if not lost_status or self._closed.is_set():
                    await self._wait_or_raise(error, retry)
            finally:
                call.cancel()

    async def wait_for_close(self, seconds: float) -> bool:
        return await _wait(self._closed, seconds)

    async def close(self) -> None:
        self._closed.set()
        await self.grpc_channel.close()

    async def _result(self, call: Any) -> Any:
        return await call

    def _messages(self, call: AsyncIterator[Any]) -> AsyncIterator[Any]:
        return call


async def _wait_for_status(call: grpc.aio.Call, seconds: float) -> None:
    """Give the call time to end. gRPC loses a call's status if a write races with it."""
    ended = asyncio.Event()
    call.add_done_callback(lambda _call: ended.set())
    await _wait(ended, seconds)


async def _wait(event: asyncio.Event, seconds: float) -> bool:
    with contextlib.suppress(TimeoutError):
        await asyncio.wait_for(event.wait(), seconds)
    return event.is_set()


async def _write(call: "grpc.aio.StreamStreamCall[Any, Any]", request: Any) -> None:
    with contextlib.suppress(asyncio.InvalidStateError):  # The call has ended, and the next read says why.
        await call.write(request)
