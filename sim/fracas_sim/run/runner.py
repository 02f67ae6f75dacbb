"""Cuts portions of work into bundles for a crew, and gives back their sums in order."""

import itertools
import time
from collections import deque
from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from typing import Any, Generic, NamedTuple

from fracas_sim.cancelling import Cancel
from fracas_sim.run.crews import Crew
from fracas_sim.run.ledger import Ledger, key_of
from fracas_sim.run.work import FIRST_STEP, Bundle, Played, Portion, S
from fracas_sim.scenario.problems import InvalidInput

_TICK_SECONDS = 0.05
_OPENING_SECONDS = 0.003  # About what it takes to check and pack a scenario.
_MOST_OPEN = 20_000  # Portions begun and not yet reported, while the first of them holds up the rest.
_MOST_STEPS = 1_000  # Portions taken from the ledger between two looks at the clock.


class Report(NamedTuple, Generic[S]):
    """How the first unfinished portion stands. Each portion's last report is `done`, with its sums or its refusal."""

    number: int
    sums: S | None  # Of an unbroken stretch from its start.
    done: bool
    refusal: InvalidInput | None = None


class Runner:
    def __init__(self, crew: Crew, cancel: Cancel, ledger: Ledger | None = None) -> None:
        self._crew, self._cancel, self._ledger = crew, cancel, ledger
        self._pace = _Pace()

    def play(self, portions: Iterable[Portion[S]]) -> Generator[Report[S], None, None]:
        """Reports at least twenty times a second. Portions are read as there is room; closing it stops the work."""
        dealer, stop = _Dealer(iter(portions), self._ledger, self._pace), Cancel()
        running: dict[Future[Played], list[_Share]] = {}
        try:
            for number in itertools.count():
                while True:
                    self._cancel.check()
                    for future in [future for future in running if future.done()]:
                        dealer.take_back(running.pop(future), future.result())
                    room, seconds = self._crew.room(), self._crew.seconds
                    while len(running) < room and (shares := dealer.deal(seconds, room)):
                        bundle = Bundle([share.portion for share in shares], 2 * seconds)
                        running[self._crew.submit(bundle, stop)] = shares
                    if (first := dealer.first()) is None:
                        return
                    if first.is_done:
                        dealer.drop_first()
                        yield Report(number, first.sums, True, first.refusal)
                        break
                    yield Report(number, first.sums, False)
                    if running:
                        wait(running, _TICK_SECONDS, FIRST_COMPLETED)
                    else:
                        time.sleep(_TICK_SECONDS)  # The crew has no room.
        finally:
            stop.set()
            for future in running:
                future.cancel()


class _Account:
    """One portion: how much of it has been dealt, and the stretches that have come back."""

    def __init__(self, portion: Portion[Any], ledger: Ledger | None) -> None:
        self.portion, self._ledger, self._key = portion, ledger, key_of(portion) if ledger else b""
        self.reached, self.sums = portion.start, None
        self.refusal: InvalidInput | None = None
        self._ahead: dict[int, tuple[int, Any]] = {}  # By their starts, each with its stop.
        if ledger and (kept := ledger.read(self._key)):
            self.reached, self.sums = kept[0], portion.work.from_bytes(kept[1])

    @property
    def is_done(self) -> bool:
        return self.reached >= self.portion.stop or self.refusal is not None

    def add(self, start: int, stop: int, sums: Any) -> None:
        """Neighbouring stretches are joined at once, so that few are kept."""
        if isinstance(sums, InvalidInput):
            self.refusal = sums
            return
        if stop in self._ahead:
            stop, later = self._ahead.pop(stop)
            sums = sums.followed_by(later)
        if start == self.reached:
            self.reached, self.sums = stop, sums if self.sums is None else self.sums.followed_by(sums)
            if self._ledger:
                self._ledger.write(self._key, stop, self.sums.to_bytes())  # type: ignore[attr-defined]
            return
        for before, (end, earlier) in self._ahead.items():
            if end == start:
                start, sums = before, earlier.followed_by(sums)
                break
        self._ahead[start] = stop, sums


class _Share(NamedTuple):
    account: _Account
    portion: Portion[Any]

    def within(self, start: int, stop: int) -> "_Share":
        return _Share(self.account, Portion(self.portion.work, start, stop))


class _Pace:
    """What fights have cost of late."""

    fights = seconds = 0.0

    def note(self, fights: int, seconds: float) -> None:
        self.fights, self.seconds = self.fights / 2 + fights, self.seconds / 2 + seconds


class _Dealer:
    def __init__(self, portions: Iterator[Portion[Any]], ledger: Ledger | None, pace: _Pace) -> None:
        self._portions, self._ledger, self._pace = portions, ledger, pace
        self._open = deque[_Account]()
        self._undealt = deque[_Share]()
        self._has_more = True

    def first(self) -> _Account | None:
        if not self._open:
            self._read_one()
        return self._open[0] if self._open else None

    def drop_first(self) -> None:
        self._open.popleft()

    def deal(self, seconds: float, room: int) -> list[_Share]:
        """About that much work. The last portion is cut small enough to go round."""
        shares: list[_Share] = []
        while seconds > _OPENING_SECONDS and self._read_ahead():
            share = self._undealt.popleft()
            (work, start, stop), whole = share.portion, share.account.portion
            if share.account.refusal:
                continue
            cost = work.weight * self._pace.seconds / self._pace.fights if self._pace.fights else seconds / FIRST_STEP
            count = stop - start if (stop - start) * cost < 1.5 * seconds else int(seconds / cost)
            if not self._undealt and not self._has_more:
                count = min(count, -(-(whole.stop - whole.start) // room))
            elif shares and count < stop - start:  # Cutting it would mean opening it twice.
                self._undealt.appendleft(share)
                break
            cut = min(stop, start + max(1, count))
            if cut < stop:
                self._undealt.appendleft(share.within(cut, stop))
            shares.append(share.within(start, cut))
            seconds = seconds - (cut - start) * cost - _OPENING_SECONDS if cut == stop else 0
        return shares

    def take_back(self, shares: list[_Share], played: Played) -> None:
        fights, left = 0, shares[len(played.stops) :]
        for share, stop, sums in reversed(list(zip(shares, played.stops, played.sums, strict=False))):
            work, start, end = share.portion
            share.account.add(start, stop, sums)
            fights += 0 if isinstance(sums, InvalidInput) else (stop - start) * work.weight
            if stop < end:
                left.insert(0, share.within(stop, end))
        self._undealt.extendleft(reversed(left))
        self._pace.note(fights, played.seconds)

    def _read_ahead(self) -> bool:
        """Whether there is anything to deal. It reads one further, to know the last portion when it comes."""
        for _ in range(_MOST_STEPS):
            if len(self._undealt) > 1 or len(self._open) >= _MOST_OPEN or not self._read_one():
                break
        return bool(self._undealt)

    def _read_one(self) -> bool:
        if (portion := next(self._portions, None)) is None:
            self._has_more = False
            return False
        self._open.append(account := _Account(portion, self._ledger))
        if not account.is_done:
            self._undealt.append(_Share(account, portion._replace(start=account.reached)))
        return True
