"""Every call of the blocking client goes through here, and so carries the token and waits for a busy server."""

import queue
import threading
from collections.abc import Callable, Generator, Iterator
from typing import Any, TypeVar, cast

import grpc

from fracas_client._access import Access
from fracas_client._attempts import Attempts

Q = TypeVar("Q")
T = TypeVar("T")


class Line:
    def __init__(self, access: Access, retries: int) -> None:
        self.channel = access.channel()
        self._metadata, self._retries, self._closed = access.metadata, retries, threading.Event()

    def close(self) -> None:
        self._closed.set()
        self.channel.close()

    def ask(self, method: "grpc.UnaryUnaryMultiCallable[Q, T]", request: Q, timeout: float | None) -> T:
        attempts = Attempts(timeout, self._retries)
        while True:
            try:
                return method(request, timeout=attempts.timeout, metadata=self._metadata)
            except grpc.RpcError as error:
                self._bear(error, attempts)

    def read(
        self, method: "grpc.UnaryStreamMultiCallable[Q, T]", request: Q, timeout: float | None
    ) -> Generator[T, None, None]:
        """Closing the generator cancels the call."""
        attempts = Attempts(timeout, self._retries)
        while True:
            call = method(request, timeout=attempts.timeout, metadata=self._metadata)
            try:
                yield from _responses(call, attempts)
                return
            except grpc.RpcError as error:
                self._bear(error, attempts)
            finally:
                call.cancel()

    def converse(
        self,
        method: "grpc.StreamStreamMultiCallable[Q, T]",
        opening: Q,
        reply_to: Callable[[T], Q | None],
        timeout: float | None,
    ) -> T | None:
        """The last response."""
        attempts, response = Attempts(timeout, self._retries), None
        while True:
            outbox = queue.SimpleQueue[Q | None]()
            outbox.put(opening)
            requests = cast(Iterator[Q], iter(outbox.get, None))
            call = method(requests, timeout=attempts.timeout, metadata=self._metadata)
            try:
                for response in _responses(call, attempts):
                    if (reply := reply_to(response)) is not None:
                        outbox.put(reply)
                return response
            except grpc.RpcError as error:
                self._bear(error, attempts)
            finally:
                cast(Any, call).cancel()
                outbox.put(None)

    def _bear(self, error: grpc.RpcError, attempts: Attempts) -> None:
        if self._closed.wait(attempts.pause_after(error)):
            raise error


def _responses(call: Iterator[T], attempts: Attempts) -> Iterator[T]:
    for response in call:
        attempts.is_answered = True
        yield response
