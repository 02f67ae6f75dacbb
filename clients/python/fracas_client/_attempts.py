"""When a call that a busy server has refused is made again."""

import math
import random
import time

import grpc

from fracas_client._statuses import raise_faults, retry_delay

DEFAULT_RETRIES = 6
MOST_WAITING_SECONDS = 30.0  # For one call, in all.
LEAST_DELAY_SECONDS = 0.01

_jitter = random.SystemRandom()  # Callers that seed `random` alike must not all come back at once.


class Deadline:
    """One timeout over several calls."""

    def __init__(self, timeout: float | None) -> None:
        self._deadline = None if timeout is None else time.monotonic() + timeout

    @property
    def timeout(self) -> float | None:
        return None if self._deadline is None else max(0, self._deadline - time.monotonic())


class Attempts(Deadline):
    """The tries of one call. A stream sets `is_answered` at its first message, and is never begun again after that."""

    def __init__(self, timeout: float | None, retries: int) -> None:
        super().__init__(timeout)
        self.is_answered = False
        self._retries, self._spread, self._waited = retries, 1.0, 0.0

    def pause_after(self, error: grpc.RpcError) -> float:
        """Seconds to wait, which are never fewer than the server asked for. Raises if there is to be no other try."""
        raise_faults(error)
        asked, timeout = retry_delay(error), self.timeout
        if asked is None or self.is_answered or self._retries <= 0:
            raise error
        least = max(asked, LEAST_DELAY_SECONDS)
        room = min(MOST_WAITING_SECONDS - self._waited, math.inf if timeout is None else timeout)
        if least >= room:
            raise error
        self._retries, self._spread = self._retries - 1, 2 * self._spread
        pause = _jitter.uniform(least, min(least * self._spread, (least + room) / 2))  # The call needs time too.
        self._waited += pause
        return pause
