"""A short seeded run of the fuzzer, and proof that it can find something."""

import time

import grpc
import pytest

from fracas_sim.execution.thread_pool import ThreadPool
from tools.fuzz import inputs
from tools.fuzz.fuzzer import Fuzzer
from tools.fuzz.server_targets import server_targets
from tools.fuzz.targets import Target, in_process_targets
from tools.local_server import local_server

NO_LIMIT = float("inf")


def run_fuzzer(targets, inputs_each, max_poll_gap=NO_LIMIT):
    fuzzer = Fuzzer(targets, 1, max_poll_gap)
    for name in targets:
        for number in range(inputs_each):
            fuzzer.attempt(name, number)
    return fuzzer


def causes(fuzzer):
    return [f"{found.target} --case {found.number}: {found.cause}" for found in fuzzer.findings.values()]


def test_a_few_fuzzed_inputs_are_answered_or_rejected():
    with ThreadPool(1) as workers:
        assert causes(run_fuzzer(in_process_targets(workers), 4)) == []


@pytest.mark.heavy
def test_fuzzed_inputs_are_answered_or_rejected():
    with ThreadPool(1) as workers:
        fuzzer = run_fuzzer(in_process_targets(workers), 25)
    assert causes(fuzzer) == []
    assert all(fuzzer.counts[name]["answered"] for name in fuzzer.counts.keys() & inputs.METHODS)
    assert sum(counts["rejected"] for counts in fuzzer.counts.values()) > 100


@pytest.mark.heavy
def test_a_server_answers_or_rejects_them_too():
    with local_server("--threads", "1") as server, grpc.insecure_channel(server.address) as channel:
        fuzzer = run_fuzzer(server_targets(server, channel), 5)
    assert causes(fuzzer) == []
    assert sum(counts["answered"] for counts in fuzzer.counts.values()) > 10


def ignore_cancel(*_args):
    until = time.process_time() + 0.2
    while time.process_time() < until:
        pass


@pytest.mark.parametrize(
    ("attempt", "cause"), [(lambda *_args: 1 // 0, "ZeroDivisionError"), (ignore_cancel, "did not poll Cancel")]
)
def test_a_bug_is_found_and_reported_once(attempt, cause):
    (found,) = causes(run_fuzzer({"broken": Target(lambda random: random.random(), attempt)}, 2, max_poll_gap=0.1))
    assert cause in found
