"""A caller that soon gives up, and notes the longest that the work went without asking."""

import sys
import time
import traceback

from fracas_sim.cancelling import Cancel


class Watch(Cancel):
    """It counts this process's processor time, so a busy machine does not make work look deaf."""

    def __init__(self, patience: float) -> None:
        super().__init__()
        self._asked = time.process_time()
        self._deadline = self._asked + patience
        self.longest_gap, self.gap_ended_at = 0.0, ""

    def is_set(self) -> bool:
        now = time.process_time()
        gap, self._asked = now - self._asked, now
        if gap > self.longest_gap:
            self.longest_gap = gap
            if gap > 0.1:
                self.gap_ended_at = "".join(traceback.format_stack(sys._getframe(1), limit=6))
        if now > self._deadline:
            self.set()
        return super().is_set()
