"""A short seeded run of the fuzzer, and proof that it can find something."""

import time

import grpc
import pytest

from fracas_sim.run.threads import Workers
from tools.fuzz import inputs
from tools.fuzz.running import Fuzzer
from tools.fuzz.served import served
from tools.fuzz.targets import Target, in_process
from tools.local_server import local_server

NO_LIMIT = float("inf")


def fuzzed(targets, inputs_each, deafness=NO_LIMIT):
    fuzzer = Fuzzer(targets, 1, deafness)
    for name in targets:
        for number in range(inputs_each):
            fuzzer.attempt(name, number)
    return fuzzer


def causes(fuzzer):
    return [f"{found.target} --case {found.number}: {found.cause}" for found in fuzzer.findings.values()]


def test_odd_inputs_are_answered_or_refused():
    with Workers(1) as workers:
        fuzzer = fuzzed(in_process(workers), 25)
    assert causes(fuzzer) == []
    assert all(fuzzer.counts[name]["answered"] for name in fuzzer.counts.keys() & inputs.METHODS)
    assert sum(counts["refused"] for counts in fuzzer.counts.values()) > 100


def test_a_server_answers_or_refuses_them_too():
    with local_server("--threads", "1") as server, grpc.insecure_channel(server.address) as channel:
        fuzzer = fuzzed(served(server, channel), 5)
    assert causes(fuzzer) == []
    assert sum(counts["answered"] for counts in fuzzer.counts.values()) > 10


def deaf(*_given):
    until = time.process_time() + 0.2
    while time.process_time() < until:
        pass


@pytest.mark.parametrize(
    ("attempt", "cause"), [(lambda *_given: 1 // 0, "ZeroDivisionError"), (deaf, "deaf to Cancel")]
)
def test_a_fault_is_found_and_told_once(attempt, cause):
    (found,) = causes(fuzzed({"broken": Target(lambda random: random.random(), attempt)}, 2, deafness=0.1))
    assert cause in found
