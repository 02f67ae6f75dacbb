"""Cuts portions into bundles by what fights have cost, and joins what comes back, in whatever order it comes."""

import math
import time
from collections import deque
from collections.abc import Iterator
from typing import Any, NamedTuple

from fracas_sim.run.ledger import Ledger, key_of
from fracas_sim.run.work import Played, Portion
from fracas_sim.scenario.problems import InvalidInput

MOST_OPEN = 20_000  # Portions read and not yet reported, while the first of them holds up the rest.

_OPENING_SECONDS = 0.003  # About what it takes to check and pack a scenario.
_READING_SECONDS = 0.01  # Portions can be dear to make, and the crew must be fed meanwhile.
_LEAST_BUNDLE = 1 / 32  # Of a full one.


class Account:
    """One portion, and the stretches of it that have come back."""

    def __init__(self, portion: Portion[Any], ledger: Ledger | None) -> None:
        self._stop, self._ledger, self._key = portion.stop, ledger, b"" if ledger is None else key_of(portion)
        self.reached = portion.start
        self.sums: Any = None
        self.refusal: InvalidInput | None = None
        self._ahead: dict[int, tuple[int, Any]] = {}  # By their starts, each with its stop.
        if ledger is not None and (kept := ledger.read(self._key)):
            self.reached, self.sums = kept[0], portion.work.from_bytes(kept[1])

    @property
    def is_done(self) -> bool:
        return self.reached >= self._stop or self.refusal is not None

    def add(self, start: int, stop: int, sums: Any) -> None:
        """Neighbouring stretches are joined at once, so that few are kept."""
        if stop in self._ahead:
            stop, later = self._ahead.pop(stop)
            sums = sums.followed_by(later)
        if start == self.reached:
            self.reached, self.sums = stop, sums if self.sums is None else self.sums.followed_by(sums)
            if self._ledger is not None:
                self._ledger.write(self._key, stop, self.sums.to_bytes())
            return
        for before, (end, earlier) in self._ahead.items():
            if end == start:
                start, sums = before, earlier.followed_by(sums)
                break
        self._ahead[start] = stop, sums


class Share(NamedTuple):
    account: Account
    portion: Portion[Any]

    @property
    def fights(self) -> int:
        return (self.portion.stop - self.portion.start) * self.portion.work.weight

    def within(self, start: int, stop: int) -> "Share":
        return Share(self.account, Portion(self.portion.work, start, stop))


class Pace:
    """What fights have cost of late."""

    is_known = False
    _fights = _seconds = 0.0

    def note(self, fights: int, seconds: float) -> None:
        if fights:
            self.is_known, self._fights, self._seconds = True, self._fights / 2 + fights, self._seconds / 2 + seconds

    def cost(self, fights: int) -> float:
        """In seconds."""
        return fights * self._seconds / self._fights if self.is_known else math.inf if fights else 0.0


class Dealer:
    def __init__(self, portions: Iterator[Portion[Any]], ledger: Ledger | None, pace: Pace) -> None:
        self._portions, self._ledger, self._pace = portions, ledger, pace
        self.open = deque[Account]()  # In order. The runner takes each away when it has reported it.
        self._undealt, self._undealt_fights = deque[Share](), 0

    def read_ahead(self, seconds: float) -> bool:
        """Read portions until that much work is undealt. False if it had to break off, and wants to go on."""
        until = time.monotonic() + _READING_SECONDS
        while (self._backlog() < seconds and len(self.open) < MOST_OPEN) or not self.open:
            if (portion := next(self._portions, None)) is None:
                break
            self.open.append(account := Account(portion, self._ledger))
            if not account.is_done:
                self._undealt.append(share := Share(account, portion._replace(start=account.reached)))
                self._undealt_fights += share.fights
            elif self.open[0].is_done:
                return False  # Or a resumed job would pile up all that it finds in its ledger.
            if time.monotonic() > until:
                return False
        return True

    def deal(self, seconds: float, room: int) -> list[Share]:
        """About that much work; or less when little is left, so that it goes round and the crew ends together."""
        seconds = min(seconds, max(seconds * _LEAST_BUNDLE, self._backlog() / room))
        shares: list[Share] = []
        while self._undealt:
            share = self._undealt.popleft()
            self._undealt_fights -= share.fights
            if share.account.refusal is not None:
                continue
            (_, start, stop), cost = share.portion, self._pace.cost(share.fights)
            if cost > 1.5 * seconds:
                # Only a bundle's first portion is cut, since each piece has to be opened.
                cut = start if shares else start + max(1, int((stop - start) * seconds / cost))
                self._put_back(share.within(cut, stop))
                return shares or [share.within(start, cut)]
            shares.append(share)
            if (seconds := seconds - cost - _OPENING_SECONDS) <= 0:
                break
        return shares

    def take_back(self, shares: list[Share], played: Played) -> None:
        fights, left = 0, list[Share]()
        for share, reached, sums in zip(shares, played.stops, played.sums, strict=False):
            _, start, stop = share.portion
            if isinstance(sums, InvalidInput):
                share.account.refusal = sums
            else:
                share.account.add(start, reached, sums)
                fights += share.within(start, reached).fights
                left.append(share.within(reached, stop))
        for share in reversed(left + shares[len(played.stops) :]):
            self._put_back(share)
        self._pace.note(fights, played.seconds)

    def _put_back(self, share: Share) -> None:
        if share.portion.start < share.portion.stop:
            self._undealt.appendleft(share)
            self._undealt_fights += share.fights

    def _backlog(self) -> float:
        return self._pace.cost(self._undealt_fights) + len(self._undealt) * _OPENING_SECONDS
