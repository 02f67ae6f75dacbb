"""Plays bundles on the workers of a Dask scheduler. Importing this imports Dask; `hiring` does so when asked."""

import asyncio
import contextlib
import logging
import pickle
import ssl
import threading
from concurrent.futures import Future
from typing import Any, NamedTuple, Self

import distributed

from fracas_sim.run.crews import ClusterError
from fracas_sim.run.hands import Failed, Gone, Hand
from fracas_sim.run.ledger import fingerprint
from fracas_sim.run.work import Bundle, Played
from fracas_sim.scenario.problems import plain

CONNECT_SECONDS = 4.0
ANSWER_SECONDS = 10.0  # A scheduler that is silent for this long is lost.

_ROLL_SECONDS = 0.5
_TRIES = 3  # Of a bundle that raises an error.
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
        failures = 0
        while True:
            ready = (hand for hand in self._hands.values() if hand.is_ready)
            if (hand := min(ready, key=lambda hand: hand.tasks / hand.threads, default=None)) is None:
                await asyncio.sleep(_ROLL_SECONDS)
                continue
            try:
                played: Played = pickle.loads(await hand.call("play", self._source, bundle))
                return played
            except Gone:
                pass
            except Failed as cause:
                hand.dismiss()
                if (failures := failures + 1) == _TRIES:
                    raise ClusterError(plain(f"the worker at {hand.address} failed with {cause}")) from None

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
        self._hands = {address: known.get(address) or Hand(client, address, threads[address]) for address in threads}
        refusals = [hand.refusal for hand in self._hands.values()]
        if self.threads:
            self._has_played = True
            self._note(None)
        elif not refusals:
            self._note(Trouble(f"the cluster at {self.address} has no workers", False))
        elif all(refusals):
            cause = f"the cluster at {self.address} has no worker that will do; {refusals[0]}"
            self._note(Trouble(cause, not self._has_played))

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
