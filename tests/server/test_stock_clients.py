"""What a stock gRPC client receives, and what the server logs and counts."""

import json
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import grpc
import pytest
from grpc_health.v1 import health_pb2

from fracas.v1 import job_pb2
from fracas.v1 import simulator_pb2 as pb
from support.token_server import TEXT, Stubs, bearer, rpc_error, scrape, token_server

RETRY_POLICY = {
    "maxAttempts": 5,
    "initialBackoff": "0.01s",
    "maxBackoff": "0.01s",
    "backoffMultiplier": 1,
    "retryableStatusCodes": ["RESOURCE_EXHAUSTED"],
}
RETRYING = [("grpc.service_config", json.dumps({"methodConfig": [{"name": [{}], "retryPolicy": RETRY_POLICY}]}))]
VALIDATE, PLAY = "/fracas.v1.SimulatorService/Validate", "/fracas.v1.AgentService/Play"


@pytest.fixture(scope="module")
def running():
    with token_server("--max-calls", "1", "--max-call-time", "1s", "--metrics", "0") as pair:
        yield pair


def tagged(request_id, timeout=60):
    return {"metadata": [*bearer("bot")["metadata"], ("x-request-id", request_id)], "timeout": timeout}


def logged(server, request_id):
    return server.wait_for(rf"code=(\w+) .*request_id={request_id}\b", 10)[1]


def test_a_retry_policy_waits_as_long_as_the_server_asks(running):
    server, stubs = running
    watch = job_pb2.WatchJobRequest(name=stubs.submit("bot", 10**12))
    next(occupying := stubs.WatchJob(watch, **bearer("bot")))
    assert dict(rpc_error(stubs.WatchJob, watch, **bearer("bot")).trailing_metadata())["retry-after"] == "2"
    with grpc.insecure_channel(server.address, RETRYING) as channel:
        threading.Timer(1, occupying.cancel).start()  # By then the policy alone has spent its five tries.
        assert next(Stubs(channel).WatchJob(watch, **tagged("waits"))).job.name == watch.name
    stubs.DeleteJob(job_pb2.DeleteJobRequest(name=watch.name), **bearer("bot"))
    assert len([line for line in server.log if "RESOURCE_EXHAUSTED" in line and "request_id=waits" in line]) == 1


def test_a_retry_policy_does_not_repeat_a_call_that_played_too_long(running):
    server, _ = running
    with grpc.insecure_channel(server.address, RETRYING) as channel:
        error = rpc_error(
            Stubs(channel).Estimate, pb.EstimateRequest(scenario_text=TEXT, fights=10**8), **bearer("bot")
        )
    assert "submit it as a job" in error.details()
    assert scrape(server)["fracas_calls_total", "RESOURCE_EXHAUSTED", "Estimate"] == 1


@pytest.mark.parametrize(
    ("path", "size", "compression"),
    [(VALIDATE, 5, None), (VALIDATE, 50, None), (VALIDATE, 5, grpc.Compression.Gzip), (PLAY, 5, None)],
)
def test_a_request_that_is_too_large_is_logged_and_counted_as_it_was_sent(running, path, size, compression):
    server, stubs = running
    request_id, series = f"large-{time.time_ns()}", ("fracas_calls_total", "RESOURCE_EXHAUSTED", path.split("/")[2])
    before = scrape(server).get(series, 0)
    error = rpc_error(
        stubs.channel.unary_unary(path), bytes(size * 10**6), compression=compression, **tagged(request_id)
    )
    assert error.code().name == logged(server, request_id) == "RESOURCE_EXHAUSTED"
    assert scrape(server)[series] == before + 1


@pytest.mark.parametrize(
    ("path", "code"),
    [
        (VALIDATE, "INVALID_ARGUMENT"),
        (VALIDATE, "CANCELLED"),
        (VALIDATE, "DEADLINE_EXCEEDED"),
        (PLAY, "CANCELLED"),
        (PLAY, "DEADLINE_EXCEEDED"),
    ],
)
def test_a_call_with_no_request_is_logged_as_it_ended(running, path, code):
    server, stubs = running
    request_id, is_over = f"none-{time.time_ns()}", threading.Event()

    def requests():
        if code != "INVALID_ARGUMENT":
            is_over.wait(10)
        yield from ()

    call = stubs.channel.stream_stream(path)(requests(), **tagged(request_id, 0.5 if code[0] == "D" else 60))
    if code == "CANCELLED":
        time.sleep(0.3)
        call.cancel()
    assert call.code().name == logged(server, request_id) == code
    is_over.set()


@pytest.mark.heavy
@pytest.mark.parametrize(("request_bytes", "code"), [(b"", "OK"), (b"\xff", "INVALID_ARGUMENT")])
def test_a_deadline_that_passes_as_the_status_is_sent_logs_no_error(request_bytes, code):
    """Up to two calls in a thousand end at that moment."""
    with token_server() as (server, stubs), ThreadPoolExecutor(8) as pool:
        check = stubs.channel.unary_unary("/grpc.health.v1.Health/Check")
        timeouts = [0.0005 * (1 + number % 20) for number in range(6_000)] + [60]
        codes = set(pool.map(lambda timeout: check.future(request_bytes, timeout).code().name, timeouts))
    assert codes >= {code, "DEADLINE_EXCEEDED"}
    assert not [line for line in server.log if "[error" in line]


def test_health_lists_every_service_without_a_token(running):
    statuses = running[1].List(health_pb2.HealthListRequest(), timeout=10).statuses
    names = "", "fracas.v1.SimulatorService", "fracas.v1.AgentService", "fracas.v1.JobService"
    assert dict(statuses) == dict.fromkeys(names, health_pb2.HealthCheckResponse(status="SERVING"))


@pytest.mark.heavy
def test_pings_are_accepted_during_a_silent_call_and_between_calls(running):
    """gRPC's default is to hang up at the fourth ping in five minutes."""
    pinging = {
        "grpc.keepalive_time_ms": 1_200,
        "grpc.keepalive_permit_without_calls": 1,
        "grpc.http2.max_pings_without_data": 0,
        "grpc.use_local_subchannel_pool": 1,
    }
    with (
        grpc.insecure_channel(running[0].address, pinging.items()) as calling,
        grpc.insecure_channel(running[0].address, pinging.items()) as idle,
    ):
        grpc.channel_ready_future(idle).result(10)
        idle.subscribe((states := []).append)
        next(watch := Stubs(calling).Watch(health_pb2.HealthCheckRequest(), timeout=8))
        assert rpc_error(lambda: watch).code() == grpc.StatusCode.DEADLINE_EXCEEDED
        assert set(states) == {grpc.ChannelConnectivity.READY}
