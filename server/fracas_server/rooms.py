"""How many calls of each kind may be under way. Each kind has a room of its own, so that none can crowd out another."""

import contextlib
import enum
from collections import Counter
from collections.abc import Iterator

from fracas_server.errors import Busy
from fracas_sim.studies.contests import limits


class Kind(enum.StrEnum):
    CALLS = "calls"
    STREAMS = "streams"
    LONG = "long calls"  # These also have a place among the calls or the streams.
    LOOKUPS = "lookups"
    WATCHES = "watches"
    AGENTS = "agents' streams"
    HEALTH = "health checks"
    HEALTH_WATCHES = "health watches"


OPEN_TO_ALL = Kind.HEALTH, Kind.HEALTH_WATCHES  # They need no token.

_RETRY_SECONDS = {Kind.CALLS: 0.5, Kind.STREAMS: 0.5, Kind.LOOKUPS: 0.2}


def has_room(mine: int, in_all: int, each: int) -> bool:
    """One caller alone may hold `each`, and all together twice that.

    A caller never holds more than it leaves free, so greedy ones get less as they multiply, and a newcomer gets in.
    """
    return mine < 2 * each - in_all


class Room:
    """Only for the event loop."""

    def __init__(self, kind: Kind, each: int) -> None:
        self.kind, self.each, self.in_all, self._held = kind, each, 0, Counter[str]()

    @contextlib.contextmanager
    def place(self, caller: str) -> Iterator[None]:
        if not has_room(self._held[caller], self.in_all, self.each):
            cause = f"the server is at its limit of {self.kind}: it has {self.in_all}, of which {self._held[caller]}"
            raise Busy(self.kind.name.lower(), f"{cause} are yours", _RETRY_SECONDS.get(self.kind, 2))
        self._held[caller] += 1
        self.in_all += 1
        try:
            yield
        finally:
            self._held -= Counter([caller])  # Which forgets a caller who holds nothing.
            self.in_all -= 1


def open_rooms(max_calls: int) -> dict[Kind, Room]:
    sizes = {Kind.LONG: max(1, max_calls // 2), Kind.AGENTS: limits.STREAMS, Kind.HEALTH: 256}
    return {kind: Room(kind, sizes.get(kind, max_calls)) for kind in Kind}
