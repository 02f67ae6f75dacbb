"""Blocking I/O behind the channel's coroutine interface. Nothing here may suspend."""

import queue
import threading
from collections.abc import AsyncIterator, Callable
from typing import Any

import grpc

from fracas_client._channel import RetryingChannel
from fracas_client._credentials import ChannelConfig
from fracas_client._retry import RetryState


class BlockingChannel(RetryingChannel):
    def __init__(self, config: ChannelConfig, retries: int) -> None:
        super().__init__(config.channel(), config, retries)
        self._closed = threading.Event()

    async def bidi_stream(self, method: Any, first: Any, reply_to: Callable[[Any], Any], timeout: float | None) -> Any:
        retry, response = RetryState(timeout, self._retries), None
        while True:
            requests = queue.SimpleQueue[Any]()
            requests.put(first)
            call = method(iter(requests.get, None), timeout=retry.timeout, metadata=self._metadata)
            try:
                for response in call:
                    retry.has_response = True
                    if (reply := reply_to(response)) is not None:
                        requests.put(reply)
                return response
            except grpc.RpcError as error:
                await self._wait_or_raise(error, retry)
            finally:
                call.cancel()
                requests.put(None)

    async def wait_for_close(self, seconds: float) -> bool:
        return self._closed.wait(seconds)

    async def close(self) -> None:
        self._closed.set()
        self.grpc_channel.close()

    async def _result(self, call: Any) -> Any:
        return call

    async def _messages(self, call: Any) -> AsyncIterator[Any]:
        for response in call:
            yield response
