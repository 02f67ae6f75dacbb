"""One call, as a service sees it, whatever carries it."""

import asyncio
import contextlib
import math
import re
import secrets
from collections.abc import AsyncIterator, Callable, Iterable, Iterator
from concurrent.futures import Executor
from typing import NamedTuple, ParamSpec, TypeVar

from grpc import StatusCode

from fracas_server.errors import Ended
from fracas_server.pacing import Paced
from fracas_server.pool import Pool, Share
from fracas_server.rooms import Kind, Room

P = ParamSpec("P")
T = TypeVar("T")

REQUEST_ID = "x-request-id"
REQUEST_SECONDS = 30

_TAME_ID = re.compile(r"[\w.:-]{1,64}", re.ASCII)


class House(NamedTuple):
    """What all calls share. `pool` plays the fights. `clerks` read requests, wait for the pool and write results."""

    pool: Pool
    clerks: Executor
    rooms: dict[Kind, Room]


class Patience(NamedTuple):
    """How long to wait for the caller, and what to say when that has passed."""

    seconds: float
    missing: str
    advice: str = ""


class Call:
    """A transport makes it, and the door lets it in."""

    cancel: Paced  # Set when the call ends, for any cause.
    share: Share

    def __init__(self, headers: Iterable[tuple[str, str | bytes]], peer: str) -> None:
        """Headers have lower-case keys. `peer` is the caller's host."""
        texts = {key: value for key, value in headers if isinstance(value, str)}
        given = texts.get(REQUEST_ID, "")
        self.request_id = given if _TAME_ID.fullmatch(given) else secrets.token_hex(8)
        self.authorization, self.peer = texts.get("authorization", ""), peer
        self.owner = ""  # The name of its token.
        self.deadline = math.inf  # On the monotonic clock. It only tells the log why a caller left.
        self.patience: Patience | None = Patience(REQUEST_SECONDS, "no request came")

    @property
    def caller(self) -> str:
        """Who it counts against."""
        return self.owner or self.peer

    def trailers(self, ended: Ended | None = None) -> list[tuple[str, str]]:
        seconds = ended and ended.retry_seconds
        return [(REQUEST_ID, self.request_id), *([("retry-after", str(math.ceil(seconds)))] if seconds else [])]

    @contextlib.contextmanager
    def inside(self, house: House, kind: Kind) -> Iterator[None]:
        """Raises `Busy`. Leaving stops its work."""
        self._house, self._held = house, contextlib.ExitStack()
        with house.rooms[kind].place(self.caller), self._held:
            self.cancel, self.share = Paced(), Share(house.pool, self.caller, is_long=kind == Kind.AGENTS)
            try:
                yield
            finally:
                self.cancel.set()
                house.pool.note_ended(self.share)

    def expect_to_be_long(self) -> None:
        """Raises `Busy`."""
        self._held.enter_context(self._house.rooms[Kind.LONG].place(self.caller))
        self.share.is_long, self.share.looked_short = True, False

    async def off_loop(self, work: Callable[P, T], *arguments: P.args, **keywords: P.kwargs) -> T:
        def paced() -> T:
            with self.cancel.pacing(is_light=not self.share.is_long):
                return work(*arguments, **keywords)

        return await asyncio.get_running_loop().run_in_executor(self._house.clerks, paced)

    @contextlib.asynccontextmanager
    async def patiently(self) -> AsyncIterator[None]:
        """Goes round each wait for the caller to send or to read."""
        patience = self.patience
        try:
            async with asyncio.timeout(patience and patience.seconds):
                yield
        except TimeoutError:
            assert patience is not None
            cause = f"{patience.missing} within {patience.seconds:g} seconds{patience.advice}"
            raise Ended(StatusCode.DEADLINE_EXCEEDED, cause) from None
