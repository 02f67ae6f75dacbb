"""Runs inputs and counts the outcomes. An input depends only on its target, the seed and its number."""

import traceback
from collections import Counter, defaultdict
from collections.abc import Mapping
from random import Random
from typing import Any, NamedTuple

from fracas_server.errors import invalid_input_to_rpc_error
from fracas_sim.cancellation import Cancelled
from fracas_sim.errors import InvalidInput
from tools.fuzz.cancel_monitor import CancelMonitor
from tools.fuzz.targets import Target

OUTCOMES = ("answered", "rejected", "cancelled", "FAILED")
_TIMEOUT_SECONDS = 0.4


class Finding(NamedTuple):
    target: str
    number: int
    input_data: Any
    cause: str


class Fuzzer:
    """Work that goes more than `max_poll_gap` seconds without polling `Cancel` is a finding too."""

    def __init__(self, targets: Mapping[str, Target], seed: int, max_poll_gap: float) -> None:
        self._targets, self._seed, self._max_poll_gap = targets, seed, max_poll_gap
        self.counts = defaultdict[str, Counter[str]](Counter)
        self.findings: dict[str, Finding] = {}  # The first from each place in the code.

    def attempt(self, name: str, number: int) -> None:
        target, random = self._targets[name], Random(f"{self._seed} {name} {number}")
        input_data, monitor, outcome = target.make(random), CancelMonitor(_TIMEOUT_SECONDS), "answered"
        try:
            try:
                target.attempt(input_data, random, monitor)
            except InvalidInput as rejection:
                outcome = "rejected"
                invalid_input_to_rpc_error(rejection, can_validate=True).status.SerializeToString()
            except Cancelled:
                outcome = "cancelled"
        except Exception as error:
            outcome, place = "FAILED", traceback.format_tb(error.__traceback__)[-1]
            self.findings.setdefault(place, Finding(name, number, input_data, traceback.format_exc(-6)))
        monitor.is_set()  # This poll measures the last gap.
        monitor.set()
        if monitor.longest_gap > self._max_poll_gap:
            outcome, place = "FAILED", monitor.gap_ended_at
            cause = f"it did not poll Cancel for {monitor.longest_gap:.1f} s, until\n{place}"
            self.findings.setdefault(place, Finding(name, number, input_data, cause))
        self.counts[name][outcome] += 1
