"""Tries inputs, and keeps count. An input hangs only on its target, the seed and its number."""

import traceback
from collections import Counter, defaultdict
from collections.abc import Mapping
from random import Random
from typing import Any, NamedTuple

from fracas_server.errors import bad_input
from fracas_sim.cancelling import Cancelled
from fracas_sim.scenario.problems import InvalidInput
from tools.fuzz.targets import Target
from tools.fuzz.watch import Watch

OUTCOMES = ("answered", "refused", "given up", "FAILED")
_PATIENCE = 0.4


class Finding(NamedTuple):
    target: str
    number: int
    given: Any
    cause: str


class Fuzzer:
    """Work that goes more than `deafness` seconds without asking whether it is cancelled is a finding too."""

    def __init__(self, targets: Mapping[str, Target], seed: int, deafness: float) -> None:
        self._targets, self._seed, self._deafness = targets, seed, deafness
        self.counts = defaultdict[str, Counter[str]](Counter)
        self.findings: dict[str, Finding] = {}  # The first from each place in the code.

    def attempt(self, name: str, number: int) -> None:
        target, random = self._targets[name], Random(f"{self._seed} {name} {number}")
        given, watch, outcome = target.make(random), Watch(_PATIENCE), "answered"
        try:
            try:
                target.attempt(given, random, watch)
            except InvalidInput as refused:
                outcome = "refused"
                bad_input(refused, can_validate=True).status.SerializeToString()
            except Cancelled:
                outcome = "given up"
        except Exception as error:
            outcome, place = "FAILED", traceback.format_tb(error.__traceback__)[-1]
            self.findings.setdefault(place, Finding(name, number, given, traceback.format_exc(-6)))
        watch.is_set()
        watch.set()
        if watch.longest_gap > self._deafness:
            outcome, cause = "FAILED", f"it was deaf to Cancel for {watch.longest_gap:.1f} s, until\n"
            self.findings.setdefault(watch.gap_ended_at, Finding(name, number, given, cause + watch.gap_ended_at))
        self.counts[name][outcome] += 1
