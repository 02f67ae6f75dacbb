"""Plays bundles on the workers of a Dask scheduler. Importing this imports Dask; `hiring` does so when asked."""

import asyncio
import contextlib
import logging
import pickle
import ssl
import threading
from collections.abc import AsyncIterator
from concurrent.futures import Future
from typing import Any, NamedTuple, Self

import dask.config
import distributed

from fracas_sim.run.crews import TaskFailed
from fracas_sim.run.hands import Failed, Gone, Hand, WorkerDied
from fracas_sim.run.ledger import fingerprint
from fracas_sim.run.work import Bundle, Played
from fracas_sim.scenario.problems import plain

CONNECT_SECONDS = 4.0
ANSWER_SECONDS = 10.0  # A scheduler that is silent for this long is lost.

_ROLL_SECONDS = 0.5
_TRIES = 3  # Of a bundle that raises an error.
_ALLOWED_FAILURES = "distributed.scheduler.allowed-failures"
_ADVICE = "see their logs, and check that they have enough memory"
_THREAD = "fracas-cluster"
_log = logging.getLogger("fracas")

for _part in "batched", "client", "comm", "comm.tcp", "core":  # We say what went wrong with our own connection.
    logging.getLogger(f"distributed.{_part}").addFilter(lambda record: record.threadName != _THREAD)


class Trouble(NamedTuple):
    """Why nothing can be played."""

    cause: str
    is_grave: bool  # Otherwise the cluster only lacks workers.


class Cluster:
    """A connection that mends itself, in a thread of its own. A bundle waits for as long as there is no worker."""

    def __init__(self, address: str, *, is_lasting: bool = False) -> None:
        """One that lasts logs its grave troubles too, since no caller may be there to hear of them."""
        self.address, self._is_lasting, self._source = address, is_lasting, fingerprint().hex()
        self.trouble: Trouble | None = None
        self._hands: dict[str, Hand] = {}  # Other threads read it, so it is replaced and never changed.
        self._has_played, self._closing = False, asyncio.Event()
        self._allowed_deaths: int = dask.config.get(_ALLOWED_FAILURES)  # Until the scheduler gives its own.
        self._startup_deaths = 0  # Since a worker was last ready.
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._live, name=_THREAD, daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_error: object) -> None:
        self._loop.call_soon_threadsafe(self._closing.set)
        self._thread.join(CONNECT_SECONDS)

    @property
    def threads(self) -> int:
        """Of the workers that are ready."""
        return sum(hand.threads for hand in self._hands.values() if hand.is_ready)

    def submit(self, bundle: Bundle) -> Future[Played]:
        return asyncio.run_coroutine_threadsafe(self._play(pickle.dumps(bundle)), self._loop)

    async def _play(self, bundle: bytes) -> Played:
        """Dask counts no more than one death for a task that is pinned to a worker, so we count them."""
        failures = deaths = 0
        while True:
            hand = await self._least_busy()
            try:
                # Bundles that wait on a worker die with the one that kills it, so the last try is made alone.
                is_last = 0 < self._allowed_deaths <= deaths
                async with _alone_on(hand) if is_last else contextlib.nullcontext():
                    played: Played = pickle.loads(await hand.call("play", self._source, bundle))
                return played
            except WorkerDied:
                if (deaths := deaths + 1) > self._allowed_deaths:
                    raise TaskFailed(plain(_killed(deaths, hand.address))) from None
            except Gone:
                pass
            except Failed as cause:
                failures += await hand.has_our_source()  # An upgrade of the workers is no fault of the bundle's.
                hand.dismiss()
                if failures == _TRIES:
                    raise TaskFailed(plain(f"the worker at {hand.address} failed with {cause}")) from None

    async def _least_busy(self) -> Hand:
        while True:
            if ready := [hand for hand in self._hands.values() if hand.is_ready and not hand.is_reserved]:
                return min(ready, key=lambda hand: hand.tasks / hand.threads)
            await asyncio.sleep(_ROLL_SECONDS)

    def _live(self) -> None:
        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.run(self._live_until_closed())

    async def _live_until_closed(self) -> None:
        connected = asyncio.create_task(self._stay_connected())
        await self._closing.wait()
        connected.cancel()
        await asyncio.wait([connected])

    async def _stay_connected(self) -> None:
        while True:
            client, was_reached = None, False
            try:
                async with asyncio.timeout(CONNECT_SECONDS + 1):
                    client = _Client(self.address, timeout=CONNECT_SECONDS, set_as_default=False, asynchronous=True)
                    await client
                was_reached = True
                with contextlib.suppress(ValueError):  # A scheduler may be set to run no functions.
                    async with asyncio.timeout(ANSWER_SECONDS):
                        self._allowed_deaths = await client.run_on_scheduler(dask.config.get, _ALLOWED_FAILURES)
                while client.status == "running" and client.scheduler is not None:
                    async with asyncio.timeout(ANSWER_SECONDS):
                        self._call_roll(client, await client.scheduler.ncores_running())
                    await asyncio.sleep(_ROLL_SECONDS)
                raise ConnectionError
            except Exception as error:
                lost = f"the Dask scheduler at {self.address} has stopped, or no longer answers"
                self._note(Trouble(lost if was_reached else _unreached(self.address, error), True))
            finally:
                self._call_off()
                if client is not None:
                    with contextlib.suppress(Exception):
                        await client.close(timeout=1)
            await asyncio.sleep(_ROLL_SECONDS)

    def _call_roll(self, client: Any, threads: dict[str, int]) -> None:
        for address, hand in self._hands.items():
            if address not in threads:
                hand.dismiss()
        known = {address: hand for address, hand in self._hands.items() if not hand.is_gone}
        self._hands = {
            address: known.get(address) or Hand(client, address, count, self._count_startup_death)
            for address, count in threads.items()
        }
        refusals = [hand.refusal for hand in self._hands.values()]
        if self.threads:
            self._has_played, self._startup_deaths = True, 0
            self._note(None)
        elif self._startup_deaths > self._allowed_deaths:
            cause = f"the workers of the cluster at {self.address} die while they load the fight kernel; {_ADVICE}"
            self._note(Trouble(cause, not self._has_played))
        elif not refusals:
            self._note(Trouble(f"the cluster at {self.address} has no workers", False))
        elif all(refusals):
            cause = f"the cluster at {self.address} has no worker that will do; {refusals[0]}"
            self._note(Trouble(cause, not self._has_played))

    def _count_startup_death(self) -> None:
        self._startup_deaths += 1

    def _call_off(self) -> None:
        for hand in self._hands.values():
            hand.dismiss()
        self._hands = {}

    def _note(self, trouble: Trouble | None) -> None:
        if trouble != self.trouble:
            if trouble is None:
                _log.warning("The cluster at %s has workers now.", self.address)
            elif not trouble.is_grave:
                _log.warning("T%s. Waiting for one: dask worker %s", trouble.cause[1:], self.address)
            elif self._is_lasting:
                _log.warning("T%s. Trying again.", trouble.cause[1:])
            self.trouble = trouble


class _Client(distributed.Client):
    async def _reconnect(self) -> None:
        """We do that ourselves. Dask's own tries end in a traceback."""
        await self._close()

    def _graph_to_futures(self, *arguments: Any, **keywords: Any) -> Any:
        """The scheduler would keep a note of every task for ever."""
        return super()._graph_to_futures(*arguments, **{**keywords, "span_metadata": {"collections": []}})


@contextlib.asynccontextmanager
async def _alone_on(hand: Hand) -> AsyncIterator[None]:
    hand.is_reserved = True
    try:
        while hand.tasks:  # noqa: ASYNC110 - it is too rare to need an event
            await asyncio.sleep(_ROLL_SECONDS)
        yield
    finally:
        hand.is_reserved = False


def _killed(deaths: int, address: str) -> str:
    count = f"{deaths} worker{'s' * (deaths > 1)} died with the same task, the last at {address}"
    return f"{count}, which is more than Dask's {_ALLOWED_FAILURES}; {_ADVICE}"


def _unreached(address: str, error: BaseException) -> str:
    if "ssl_context" in str(error):
        return f"the Dask scheduler at {address} needs certificates: set distributed.comm.tls in Dask's configuration"
    while error.__cause__ is not None:
        error = error.__cause__
    cause = str(error) or "nothing answers there"
    if isinstance(error, ssl.SSLError | ConnectionResetError):
        is_tls = address.startswith("tls")
        cause += "; check that it uses TLS, and your certificates" if is_tls else "; if it uses TLS, write tls://"
    return plain(f"the Dask scheduler at {address} cannot be reached: {cause}")
