"""An open-loop load generator: it sends one request at a fixed rate, however slow the answers, and never retries."""

import contextlib
import functools
import math
import queue
import time
from typing import Any

import grpc

from fracas.v1.simulator_pb2 import DESCRIPTOR, EstimateRequest
from fracas_cli.loadtest.stats import LoadStats
from fracas_client._credentials import ChannelConfig
from fracas_client._errors import raise_if_invalid_input, retry_delay

MAX_IN_FLIGHT = 2_000
MAX_BYTES_IN_FLIGHT = 64 << 20
MAX_LATE_SECONDS = 1.0  # A call that is later than this is left out, so that a slow driver still ends on time.

_ESTIMATE = f"/{DESCRIPTOR.services_by_name['SimulatorService'].full_name}/Estimate"


class LoadDriver:
    """For one run. The request is encoded once and no answer is decoded, since the server may share our cores."""

    def __init__(self, config: ChannelConfig, request: EstimateRequest, timeout: float) -> None:
        self._channel, encoded = config.channel(), request.SerializeToString()
        method: Any = self._channel.unary_unary(_ESTIMATE)
        self._send = functools.partial(method.future, encoded, timeout=timeout, metadata=config.metadata)
        self._max_in_flight = max(1, min(MAX_IN_FLIGHT, MAX_BYTES_IN_FLIGHT // max(1, len(encoded))))
        # Calls that have ended, with when each was due and when it ended. SimpleQueue is safe in a signal handler.
        self._ended = queue.SimpleQueue[tuple[Any, float, float] | None]()
        self._in_flight, self._began = 0, 0.0

    def close(self) -> None:
        """Cancel any calls in flight."""
        self._channel.close()

    def warm_up(self) -> None:
        """Connect, with one call that is not counted. Raises if it fails for any cause but load."""
        if (error := self._send().exception()) is not None:
            raise_if_invalid_input(error)
            if retry_delay(error) is None and error.code() != grpc.StatusCode.DEADLINE_EXCEEDED:
                raise error

    def interrupt(self) -> None:
        """End the run at once, from any thread or a signal handler."""
        self._ended.put(None)

    def run(self, rate: float, seconds: float) -> LoadStats:
        """`rate` is in calls a second. It returns when the last call has ended."""
        stats, self._began = LoadStats(rate), time.perf_counter()
        with contextlib.suppress(InterruptedError):
            for number in range(max(1, math.ceil(round(rate * seconds, 6)))):
                due = number / rate
                while self._collect(stats, max(0, due - self._now())) or self._now() < due:
                    pass
                self._start(stats, due)
            while self._in_flight:
                self._collect(stats, None)
            stats.seconds = seconds
            return stats
        stats.seconds, stats.is_interrupted, stats.abandoned = min(seconds, self._now()), True, self._in_flight
        return stats

    def _now(self) -> float:
        return time.perf_counter() - self._began

    def _start(self, stats: LoadStats, due: float) -> None:
        late = self._now() - due
        stats.lateness.add(late)
        if late > MAX_LATE_SECONDS or self._in_flight >= self._max_in_flight:
            stats.unsent += 1
        else:
            self._in_flight += 1
            self._send().add_done_callback(lambda call: self._ended.put((call, due, self._now())))

    def _collect(self, stats: LoadStats, timeout: float | None) -> bool:
        """Count a call, if one ends in time."""
        try:
            ended = self._ended.get(timeout=timeout)
        except queue.Empty:
            return False
        if ended is None:
            raise InterruptedError
        call, due, end = ended
        self._in_flight -= 1
        if call.code() == grpc.StatusCode.OK:
            stats.answered.add(end - due)
            stats.last_answer = max(stats.last_answer, end)
        elif retry_delay(call) is not None:
            stats.refused.add(end - due)
        else:
            stats.failed[call.code().name] += 1
            stats.causes.setdefault(call.code().name, call.details())
        return True
