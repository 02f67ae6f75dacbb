"""Has a crew play portions of work, and gives back their sums in order."""

import contextlib
import math
from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import Future
from queue import Empty, SimpleQueue
from typing import Generic, NamedTuple

from fracas_sim.cancelling import Cancel
from fracas_sim.run.crews import Crew
from fracas_sim.run.dealing import Dealer, Pace, Share
from fracas_sim.run.ledger import Ledger
from fracas_sim.run.work import Bundle, Played, Portion, S, release_finished_work
from fracas_sim.scenario.problems import InvalidInput

TICK_SECONDS = 0.05
_SCOUTS = 8  # Bundles under way while nobody knows what a fight costs. Each is of one fight.


class Report(NamedTuple, Generic[S]):
    """How the first unfinished portion stands. Each portion's last report is `done`, with its sums or its refusal."""

    number: int
    sums: S | None  # Of an unbroken stretch from its start.
    done: bool
    refusal: InvalidInput | None = None


class Runner:
    def __init__(self, crew: Crew, cancel: Cancel, ledger: Ledger | None = None) -> None:
        self._crew, self._cancel, self._ledger = crew, cancel, ledger
        self._pace = Pace()

    def play(self, portions: Iterable[Portion[S]], longest: float = math.inf) -> Generator[Report[S], None, None]:
        """Reports about twenty times a second, or oftener. Closing it stops the work.

        Portions are read ahead of their reports. No bundle is meant to take more than `longest` seconds.
        """
        dealer, stop = Dealer(iter(portions), self._ledger, self._pace), Cancel()
        running: dict[Future[Played], list[Share]] = {}
        ended, number, patience = SimpleQueue[Future[Played]](), 0, 0.0
        try:
            while True:
                for future in _drain(ended, patience):
                    dealer.take_back(running.pop(future), future.result())
                self._cancel.check()
                room, seconds = self._crew.room(), min(self._crew.seconds, longest)
                is_stocked = dealer.read_ahead(2 * seconds * max(1, room))
                most = room if self._pace.is_known else min(room, _SCOUTS)
                while len(running) < most and (shares := dealer.deal(seconds, room)):
                    future = self._crew.submit(Bundle([share.portion for share in shares], 2 * seconds), stop)
                    running[future] = shares
                    future.add_done_callback(ended.put)
                if not dealer.open:
                    return
                first = dealer.open[0]
                report = Report(number, first.sums, first.is_done, first.refusal)
                patience = TICK_SECONDS if is_stocked and not first.is_done else 0.0
                if first.is_done:
                    dealer.open.popleft()
                    number += 1
                yield report
        finally:
            stop.set()
            for future in running:
                future.cancel()
            release_finished_work()


def _drain(ended: SimpleQueue[Future[Played]], seconds: float) -> Iterator[Future[Played]]:
    """All that have ended. It waits that long for the first."""
    with contextlib.suppress(Empty):
        yield ended.get(timeout=seconds)
        while True:
            yield ended.get_nowait()
