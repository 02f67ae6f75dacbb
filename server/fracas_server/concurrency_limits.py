"""Limits on concurrent calls. Each kind of call has its own limit, so that none can crowd out another."""

import contextlib
import enum
from collections import Counter
from collections.abc import Iterator

from fracas_server.errors import BusyError
from fracas_sim.tournaments import limits


class CallKind(enum.StrEnum):
    CALLS = "calls"
    STREAMS = "streams"
    LONG = "long calls"  # These also hold a slot of CALLS or STREAMS.
    LOOKUPS = "lookups"
    WATCHES = "watches"
    AGENTS = "agent streams"
    HEALTH = "health checks"
    HEALTH_WATCHES = "health watches"


UNAUTHENTICATED_KINDS = CallKind.HEALTH, CallKind.HEALTH_WATCHES

_RETRY_SECONDS = {CallKind.CALLS: 0.5, CallKind.STREAMS: 0.5, CallKind.LOOKUPS: 0.2}


def has_capacity(own: int, total: int, per_caller: int) -> bool:
    """One caller alone may hold `per_caller` slots, and all callers together twice that.

    A caller never holds more than it leaves free, so each greedy caller gets fewer, and a new one still gets in.
    """
    return own < 2 * per_caller - total


class ConcurrencyLimit:
    """Not thread-safe: use it only on the event loop."""

    def __init__(self, kind: CallKind, per_caller: int) -> None:
        self.kind, self.per_caller, self.total, self._held = kind, per_caller, 0, Counter[str]()

    @contextlib.contextmanager
    def acquire(self, caller: str) -> Iterator[None]:
        if not has_capacity(self._held[caller], self.total, self.per_caller):
            cause = f"the server is at its limit of {self.kind}: it has {self.total}, of which {self._held[caller]}"
            raise BusyError(self.kind.name.lower(), f"{cause} are yours", _RETRY_SECONDS.get(self.kind, 2))
        self._held[caller] += 1
        self.total += 1
        try:
            yield
        finally:
            self._held -= Counter([caller])  # Subtraction also drops a count of zero.
            self.total -= 1


def build_concurrency_limits(max_calls: int) -> dict[CallKind, ConcurrencyLimit]:
    sizes = {CallKind.LONG: max(1, max_calls // 2), CallKind.AGENTS: limits.MAX_STREAMS, CallKind.HEALTH: 256}
    return {kind: ConcurrencyLimit(kind, sizes.get(kind, max_calls)) for kind in CallKind}
