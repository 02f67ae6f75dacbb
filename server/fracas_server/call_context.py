"""The state of one call, as a service sees it over either transport."""

import asyncio
import contextlib
import math
import re
import secrets
from collections.abc import AsyncIterator, Callable, Iterable, Iterator
from concurrent.futures import Executor
from typing import NamedTuple, ParamSpec, TypeVar

from grpc import StatusCode

from fracas_server.concurrency_limits import CallKind, ConcurrencyLimit
from fracas_server.errors import RpcError
from fracas_server.fair_pool import FairPool, PoolHandle
from fracas_server.gil_throttle import ThrottledCancel

P = ParamSpec("P")
T = TypeVar("T")

REQUEST_ID_HEADER = "x-request-id"
REQUEST_TIMEOUT_SECONDS = 30

_VALID_REQUEST_ID = re.compile(r"[\w.:-]{1,64}", re.ASCII)


class ServerResources(NamedTuple):
    """Shared by all calls. `pool` plays fights. `io_executor` parses requests, waits for the pool, builds results."""

    pool: FairPool
    io_executor: Executor
    call_limits: dict[CallKind, ConcurrencyLimit]


class WaitTimeout(NamedTuple):
    """How long to wait for the caller to send or read, and the parts of the error message on a timeout."""

    seconds: float
    message: str
    advice: str = ""


class CallContext:
    """Created by a transport. `cancel` and `pool` exist once the call has been admitted."""

    cancel: ThrottledCancel  # Set when the call ends, for any reason.
    pool: PoolHandle

    def __init__(self, headers: Iterable[tuple[str, str | bytes]], peer: str) -> None:
        """Headers have lower-case keys. `peer` is the caller's host."""
        texts = {key: value for key, value in headers if isinstance(value, str)}
        supplied_id = texts.get(REQUEST_ID_HEADER, "")
        self.request_id = supplied_id if _VALID_REQUEST_ID.fullmatch(supplied_id) else secrets.token_hex(8)
        self.authorization, self.peer = texts.get("authorization", ""), peer
        self.owner = ""  # The name of its token.
        self.deadline = math.inf  # On the monotonic clock. Only used to log why a call was cancelled.
        self.wait_timeout: WaitTimeout | None = WaitTimeout(REQUEST_TIMEOUT_SECONDS, "no request came")

    @property
    def caller(self) -> str:
        """The identity that limits and fair scheduling apply to."""
        return self.owner or self.peer

    def trailers(self, error: RpcError | None = None) -> list[tuple[str, str]]:
        seconds = error and error.retry_seconds
        return [(REQUEST_ID_HEADER, self.request_id), *([("retry-after", str(math.ceil(seconds)))] if seconds else [])]

    @contextlib.contextmanager
    def hold_slot(self, resources: ServerResources, kind: CallKind) -> Iterator[None]:
        """Raises `BusyError` if no slot is free. Leaving the block cancels the call's work."""
        self._resources, self._slots = resources, contextlib.ExitStack()
        with resources.call_limits[kind].acquire(self.caller), self._slots:
            self.cancel = ThrottledCancel()
            self.pool = PoolHandle(resources.pool, self.caller, is_long=kind == CallKind.AGENTS)
            try:
                yield
            finally:
                self.cancel.set()
                resources.pool.record_cost(self.pool)

    def mark_long(self) -> None:
        """Raises `BusyError` if the caller has too many long calls."""
        self._slots.enter_context(self._resources.call_limits[CallKind.LONG].acquire(self.caller))
        self.pool.is_long, self.pool.started_short = True, False

    async def to_thread(self, work: Callable[P, T], *arguments: P.args, **keywords: P.kwargs) -> T:
        def run() -> T:
            with self.cancel.throttled(is_light=not self.pool.is_long):
                return work(*arguments, **keywords)

        return await asyncio.get_running_loop().run_in_executor(self._resources.io_executor, run)

    @contextlib.asynccontextmanager
    async def waiting_for_caller(self) -> AsyncIterator[None]:
        """Applies `wait_timeout` to one read from the caller or write to it."""
        wait_timeout = self.wait_timeout
        try:
            async with asyncio.timeout(wait_timeout and wait_timeout.seconds):
                yield
        except TimeoutError:
            assert wait_timeout is not None
            cause = f"{wait_timeout.message} within {wait_timeout.seconds:g} seconds{wait_timeout.advice}"
            raise RpcError(StatusCode.DEADLINE_EXCEEDED, cause) from None
