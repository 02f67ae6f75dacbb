"""Throttles heavy Python work, such as parsing a huge scenario, so that it does not starve other calls of the GIL."""

import contextlib
import threading
import time
from collections.abc import Iterator

from fracas_sim.cancellation import Cancel

MAX_LIGHT_SECONDS = 0.03  # Of CPU time. A typical call takes a tenth of that, apart from its fights.
HEAVY_SHARE = 0.25  # The fraction of time that all heavy work together may use while light work is running.

_STEP_SECONDS = 0.002


class _Throttle:
    """Reserves time for heavy work on one timeline, so that any number of threads load the GIL like one."""

    def __init__(self) -> None:
        self._lock, self._reserved_until, self.light_work = threading.Lock(), 0.0, set["ThrottledCancel"]()

    def reserve(self, seconds: float) -> float:
        """Returns how long to sleep after working for `seconds`."""
        with self._lock:
            now = time.monotonic()
            share = HEAVY_SHARE if self.light_work else 1
            self._reserved_until = max(self._reserved_until, now - seconds) + seconds / share
            return self._reserved_until - now


_throttle = _Throttle()  # Global, like the GIL.


class ThrottledCancel(Cancel):
    """Work already calls `check` every few milliseconds to see if it is cancelled. Heavy work also sleeps there."""

    def __init__(self) -> None:
        super().__init__()
        self._seconds, self._thread, self._last_cpu_time = 0.0, 0, 0.0

    @contextlib.contextmanager
    def throttled(self, *, is_light: bool) -> Iterator[None]:
        """Throttles only this thread, and not those that play fights for it."""
        self._thread, self._last_cpu_time = threading.get_ident(), time.thread_time()
        if is_light and self._seconds < MAX_LIGHT_SECONDS:
            _throttle.light_work.add(self)
        try:
            yield
            self._account(0)
        finally:
            self._thread = 0
            _throttle.light_work.discard(self)

    def check(self) -> None:
        if self._thread == threading.get_ident():
            self._account(_STEP_SECONDS)
        super().check()

    def _account(self, min_seconds: float) -> None:
        if (seconds := time.thread_time() - self._last_cpu_time) > min_seconds:
            self._seconds, self._last_cpu_time = self._seconds + seconds, self._last_cpu_time + seconds
            if self._seconds > MAX_LIGHT_SECONDS:
                _throttle.light_work.discard(self)
                self.wait(_throttle.reserve(seconds))
