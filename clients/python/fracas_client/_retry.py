"""Deadlines, and backoff with jitter for calls that a busy server rejects."""

import math
import random
import time

import grpc

from fracas_client._errors import raise_if_invalid_input, retry_delay

DEFAULT_RETRIES = 6
MAX_WAIT_SECONDS = 30.0  # The sum of one call's delays.
MIN_DELAY_SECONDS = 0.01

_jitter = random.SystemRandom()  # Callers that give `random` the same seed must not all retry at once.


class Deadline:
    """One timeout over several calls."""

    def __init__(self, timeout: float | None) -> None:
        self._deadline = None if timeout is None else time.monotonic() + timeout

    @property
    def timeout(self) -> float | None:
        return None if self._deadline is None else max(0, self._deadline - time.monotonic())


class RetryState(Deadline):
    """The retries of one call. A stream sets `has_response` at its first message, and is never retried after that."""

    def __init__(self, timeout: float | None, retries: int) -> None:
        super().__init__(timeout)
        self.has_response = False
        self._retries, self._backoff, self._waited = retries, 1.0, 0.0

    def next_delay(self, error: grpc.RpcError) -> float:
        """Seconds to wait, never fewer than the server asked for. Raises if the call is not to be retried."""
        raise_if_invalid_input(error)
        asked, timeout = retry_delay(error), self.timeout
        if asked is None or self.has_response or self._retries <= 0:
            raise error
        minimum = max(asked, MIN_DELAY_SECONDS)
        remaining = min(MAX_WAIT_SECONDS - self._waited, math.inf if timeout is None else timeout)
        if minimum >= remaining:
            raise error
        self._retries, self._backoff = self._retries - 1, 2 * self._backoff
        maximum = min(minimum * self._backoff, (minimum + remaining) / 2)  # Leave time for the call itself.
        delay = _jitter.uniform(minimum, maximum)
        self._waited += delay
        return delay
