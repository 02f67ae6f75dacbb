"""Sends one request at a fixed rate, whether or not the answers keep up, and never sends it again for a refusal."""

import contextlib
import functools
import math
import queue
import time
from typing import Any

import grpc

from fracas.v1.simulator_pb2 import DESCRIPTOR, EstimateRequest
from fracas_cli.loadtest_figures import Figures
from fracas_client._access import Access
from fracas_client._statuses import raise_faults, retry_delay

MOST_IN_FLIGHT = 2_000
MOST_BYTES_IN_FLIGHT = 64 << 20
MOST_LATE_SECONDS = 1.0  # A call that is later than this is left out, so that a slow driver still ends on time.

_ESTIMATE = f"/{DESCRIPTOR.services_by_name['SimulatorService'].full_name}/Estimate"


class Driver:
    """For one run. The request is encoded once and no answer is decoded, since the server may share our cores."""

    def __init__(self, access: Access, request: EstimateRequest, timeout: float) -> None:
        self._channel, encoded = access.channel(), request.SerializeToString()
        method: Any = self._channel.unary_unary(_ESTIMATE)
        self._send = functools.partial(method.future, encoded, timeout=timeout, metadata=access.metadata)
        self._most_in_flight = max(1, min(MOST_IN_FLIGHT, MOST_BYTES_IN_FLIGHT // max(1, len(encoded))))
        # Calls that have ended, with when each was due and when it ended. A signal handler may use such a queue.
        self._ended = queue.SimpleQueue[tuple[Any, float, float] | None]()
        self._in_flight, self._began = 0, 0.0

    def close(self) -> None:
        """Cancel any calls under way."""
        self._channel.close()

    def warm_up(self) -> None:
        """Connect, with one call that is not counted. Raises if it fails for any cause but load."""
        if (error := self._send().exception()) is not None:
            raise_faults(error)
            if retry_delay(error) is None and error.code() != grpc.StatusCode.DEADLINE_EXCEEDED:
                raise error

    def interrupt(self) -> None:
        """End the run at once, from any thread or a signal handler."""
        self._ended.put(None)

    def run(self, rate: float, seconds: float) -> Figures:
        """`rate` is in calls a second. It returns when the last call has ended."""
        figures, self._began = Figures(rate), time.perf_counter()
        with contextlib.suppress(InterruptedError):
            for number in range(max(1, math.ceil(round(rate * seconds, 6)))):
                due = number / rate
                while self._collect(figures, max(0, due - self._now())) or self._now() < due:
                    pass
                self._start(figures, due)
            while self._in_flight:
                self._collect(figures, None)
            figures.seconds = seconds
            return figures
        figures.seconds, figures.is_interrupted, figures.abandoned = min(seconds, self._now()), True, self._in_flight
        return figures

    def _now(self) -> float:
        return time.perf_counter() - self._began

    def _start(self, figures: Figures, due: float) -> None:
        late = self._now() - due
        figures.lateness.add(late)
        if late > MOST_LATE_SECONDS or self._in_flight >= self._most_in_flight:
            figures.unsent += 1
        else:
            self._in_flight += 1
            self._send().add_done_callback(lambda call: self._ended.put((call, due, self._now())))

    def _collect(self, figures: Figures, patience: float | None) -> bool:
        """Count a call, if one ends in time."""
        try:
            ended = self._ended.get(timeout=patience)
        except queue.Empty:
            return False
        if ended is None:
            raise InterruptedError
        call, due, end = ended
        self._in_flight -= 1
        if call.code() == grpc.StatusCode.OK:
            figures.answered.add(end - due)
            figures.last_answer = max(figures.last_answer, end)
        elif retry_delay(call) is not None:
            figures.refused.add(end - due)
        else:
            figures.failed[call.code().name] += 1
            figures.causes.setdefault(call.code().name, call.details())
        return True
