"""Keeps heavy Python, such as reading a huge scenario, from hogging the interpreter that every call needs."""

import contextlib
import threading
import time
from collections.abc import Iterator

from fracas_sim.cancelling import Cancel

LIGHT_SECONDS = 0.03  # Of processor time. A usual call takes a tenth of that, outside its fights.
HEAVY_SHARE = 0.25  # Of the time, for all heavy work together, while light work is under way.

_STEP_SECONDS = 0.002


class _Pacer:
    """Books heavy work into one timetable, so that any number of threads load the interpreter like one."""

    def __init__(self) -> None:
        self._lock, self._booked_until, self._light = threading.Lock(), 0.0, set["Paced"]()

    def note(self, work: "Paced", *, is_light: bool) -> None:
        (self._light.add if is_light else self._light.discard)(work)

    def book(self, seconds: float) -> float:
        """How long to rest after working for so long."""
        with self._lock:
            now = time.monotonic()
            self._booked_until = max(self._booked_until, now - seconds) + seconds / (HEAVY_SHARE if self._light else 1)
            return self._booked_until - now


_pacer = _Pacer()  # There is one interpreter.


class Paced(Cancel):
    """Work already checks every few milliseconds whether it is still wanted. Heavy work also rests there."""

    def __init__(self) -> None:
        super().__init__()
        self._seconds, self._thread, self._mark = 0.0, 0, 0.0

    @contextlib.contextmanager
    def pacing(self, *, is_light: bool) -> Iterator[None]:
        """Only this thread is paced, and not those that play fights for it."""
        self._thread, self._mark = threading.get_ident(), time.thread_time()
        _pacer.note(self, is_light=is_light and self._seconds < LIGHT_SECONDS)
        try:
            yield
            self._account(0)
        finally:
            self._thread = 0
            _pacer.note(self, is_light=False)

    def check(self) -> None:
        if self._thread == threading.get_ident():
            self._account(_STEP_SECONDS)
        super().check()

    def _account(self, least: float) -> None:
        if (seconds := time.thread_time() - self._mark) > least:
            self._seconds, self._mark = self._seconds + seconds, self._mark + seconds
            if self._seconds > LIGHT_SECONDS:
                _pacer.note(self, is_light=False)
                self.wait(_pacer.book(seconds))
