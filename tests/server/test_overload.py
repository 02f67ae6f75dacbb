"""Each of the server's bounds, just under and just over."""

import contextlib
import threading
import time

import grpc
import pytest
from grpc_health.v1.health_pb2 import HealthCheckRequest, HealthCheckResponse

from fracas.v1 import job_pb2
from fracas.v1 import simulator_pb2 as pb
from fracas_server.concurrency_limits import has_capacity
from fracas_server.jobs import limits
from fracas_sim.limits import REQUEST_BYTES
from support.helpers import becomes_idle, stalemate
from support.token_server import TEXT, bearer, exceeded_bound, rpc_error, scrape, token_server

SHORT = pb.EstimateRequest(scenario_text=TEXT, fights=100)
ENDLESS = pb.EstimateRequest(scenario_text=TEXT, fights=10**8)


@pytest.fixture(scope="module")
def _small():
    with token_server("--max-calls", "4", "--max-jobs", "2", "--metrics", "0") as running:
        yield running


@pytest.fixture
def small(_small):
    """Every test releases all its slots."""
    yield _small
    wait_until(lambda: not any(n for key, n in scrape(_small[0]).items() if key[0] == "fracas_calls_under_way"))


@pytest.fixture
def hold():
    """Keeps a call until the test ends."""
    with contextlib.ExitStack() as held:
        yield lambda call: held.callback(call.cancel) and call


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def wait_for_slots(server, bound, count):
    wait_until(lambda: scrape(server)["fracas_calls_under_way", bound] == count)


def is_served(stubs, name):
    is_healthy = stubs.Check(HealthCheckRequest(), timeout=60).status == HealthCheckResponse.SERVING
    return is_healthy and stubs.Estimate(SHORT, **bearer(name)).estimate.fights == 100


def test_each_greedy_caller_leaves_half_of_what_is_free():
    held = []
    for _ in range(8):
        held.append(next(own for own in range(99) if not has_capacity(own, sum(held) + own, 32)))
    assert held == [32, 16, 8, 4, 2, 1, 1, 0]


def test_slow_readers_fill_only_their_own_slots(small, hold):
    server, stubs = small
    replay = pb.ReplayRequest(scenario_text=stalemate(256))
    for _ in range(4):
        next(hold(stubs.Replay(replay, **bearer("designer"))))
    assert exceeded_bound(stubs.Replay, replay, **bearer("designer")) == "streams"
    assert next(hold(stubs.Replay(replay, **bearer("bot")))).events
    assert is_served(stubs, "designer")
    assert scrape(server)["fracas_refusals_total", "streams"] == 1


def test_slow_senders_fill_only_their_own_slots(small, hold):
    (server, stubs), ended = small, threading.Event()
    estimate = stubs.channel.stream_stream("/fracas.v1.SimulatorService/Estimate")
    for _ in range(4):
        hold(estimate(iter(ended.wait, True), **bearer("designer")))
    wait_for_slots(server, "calls", 4)
    assert exceeded_bound(stubs.Estimate, SHORT, **bearer("designer")) == "calls"
    assert is_served(stubs, "bot")
    assert stubs.GetServerInfo(pb.GetServerInfoRequest(), **bearer("designer")).threads == 2
    ended.set()


def test_long_calls_leave_room_for_short_ones(small, hold):
    server, stubs = small
    for _ in range(2):
        hold(stubs.Estimate.future(ENDLESS, **bearer("designer")))
    wait_for_slots(server, "long", 2)
    for request in ENDLESS, pb.EstimateRequest(scenario_text=TEXT, time_budget={"seconds": 3}):
        assert exceeded_bound(stubs.Estimate, request, **bearer("designer")) == "long"
    assert is_served(stubs, "designer")


def test_watches_are_bounded(small, hold):
    _, stubs = small
    watch = job_pb2.WatchJobRequest(name=stubs.submit("designer", 10**12))
    for _ in range(4):
        next(hold(stubs.WatchJob(watch, **bearer("designer"))))
        next(hold(stubs.Watch(HealthCheckRequest())))
    assert exceeded_bound(stubs.WatchJob, watch, **bearer("designer")) == "watches"
    assert exceeded_bound(stubs.Watch, HealthCheckRequest()) == "health_watches"
    assert is_served(stubs, "designer")
    stubs.DeleteJob(job_pb2.DeleteJobRequest(name=watch.name), **bearer("designer"))


def test_stored_jobs_are_bounded_and_a_repeat_is_no_new_job(small):
    _, stubs = small
    first, _ = stubs.submit("bot", request_id="first"), stubs.submit("bot")
    assert exceeded_bound(stubs.submit, "bot") == "stored_jobs"
    assert stubs.submit("bot", request_id="first") == first
    stubs.DeleteJob(job_pb2.DeleteJobRequest(name=first), **bearer("bot"))
    assert stubs.submit("bot") != stubs.submit("newcomer")


def test_a_request_may_be_as_large_as_the_limit(small):
    def padded(size):
        request = pb.ValidateRequest(scenario_text="#" * (size - 5))
        assert request.ByteSize() == size
        return request

    assert "limit" in small[1].Validate(padded(REQUEST_BYTES), **bearer("bot")).faults[0].message
    error = rpc_error(small[1].Validate, padded(REQUEST_BYTES + 1), **bearer("bot"))
    assert error.code() == grpc.StatusCode.RESOURCE_EXHAUSTED


@pytest.mark.heavy
def test_unfinished_jobs_are_bounded_and_another_owners_job_gets_past_them():
    with token_server() as (_, stubs):
        for _ in range(limits.MAX_UNFINISHED):
            stubs.submit("designer", 10**12)
        assert exceeded_bound(stubs.submit, "designer") == "unfinished_jobs"
        watch = job_pb2.WatchJobRequest(name=stubs.submit("bot"))
        assert list(stubs.WatchJob(watch, **bearer("bot")))[-1].job.state == job_pb2.JOB_STATE_SUCCEEDED
        jobs = stubs.ListJobs(job_pb2.ListJobsRequest(page_size=500), **bearer("designer")).jobs
        assert sum(job.HasField("start_time") for job in jobs) < limits.MAX_UNFINISHED / 2


def test_the_store_and_a_calls_time_are_bounded():
    with token_server("--max-store", "1", "--max-call-time", "1s") as (server, stubs):
        error = rpc_error(stubs.Estimate, ENDLESS, **bearer("bot"))
        assert (error.code().name, "submit it as a job" in error.details()) == ("RESOURCE_EXHAUSTED", True)
        assert "retry-after" not in dict(error.trailing_metadata())
        assert becomes_idle(server)

        def submit(number):  # With a request id, the request is stored as it came.
            request = {"study_text": f"{TEXT}#{'.' * 600_000}", "fights": 2}
            return stubs.SubmitJob(job_pb2.SubmitJobRequest(request=request, request_id=str(number)), **bearer("bot"))

        names = [submit(number).job.name for number in range(2)]
        assert exceeded_bound(submit, 2) == "store_size"
        stubs.DeleteJob(job_pb2.DeleteJobRequest(name=names[0]), **bearer("bot"))
        assert submit(2).job.name not in names


@pytest.mark.heavy
def test_expensive_estimates_are_rejected_by_their_wait_before_they_fill_the_slots():
    expensive = pb.EstimateRequest(scenario_text=TEXT, fights=40_000)
    with token_server("--max-calls", "200", "--threads", "1") as (_, stubs), contextlib.ExitStack() as held:
        for _ in range(4):
            stubs.Estimate(expensive, **bearer("bot"))
        calls = []
        while not (rejected := [call for call in calls if call.done() and call.exception()]):
            assert len(calls) < 2_000
            calls.append(stubs.Estimate.future(expensive, **bearer("bot")))
            held.callback(calls[-1].cancel)
            time.sleep(0.01)
        assert exceeded_bound(rejected[0].result) == "queue"
        assert is_served(stubs, "newcomer")
