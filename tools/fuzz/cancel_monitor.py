"""A `Cancel` that sets itself after a timeout, and records the longest gap between two polls."""

import sys
import time
import traceback

from fracas_sim.cancellation import Cancel


class CancelMonitor(Cancel):
    """It measures this process's CPU time, so a busy machine does not lengthen the gaps."""

    def __init__(self, timeout: float) -> None:
        super().__init__()
        self._last_poll = time.process_time()
        self._deadline = self._last_poll + timeout
        self.longest_gap, self.gap_ended_at = 0.0, ""

    def is_set(self) -> bool:
        now = time.process_time()
        gap, self._last_poll = now - self._last_poll, now
        if gap > self.longest_gap:
            self.longest_gap = gap
            if gap > 0.1:
                self.gap_ended_at = "".join(traceback.format_stack(sys._getframe(1), limit=6))
        if now > self._deadline:
            self.set()
        return super().is_set()
