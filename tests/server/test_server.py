"""A real server in its own process, over a real socket."""

import asyncio
import contextlib
import itertools
import os
import signal
import subprocess
import sys

import grpc
import pytest
from google.protobuf import descriptor_pool, json_format, message_factory
from google.rpc import error_details_pb2
from grpc_health.v1 import health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha.proto_reflection_descriptor_database import ProtoReflectionDescriptorDatabase
from grpc_status import rpc_status

import fracas_sim
from fracas.v1 import simulator_pb2 as pb
from fracas.v1.simulator_pb2_grpc import SimulatorServiceStub
from fracas_client import AsyncClient, Client, InvalidInput
from fracas_sim import limits
from fracas_sim.estimates.distributions import clear_distributions
from fracas_sim.kernel import ENGINE_VERSION
from support.heavy import heavy
from support.helpers import AMBUSH, EVERYTHING, becomes_idle, crowd, fight, stalemate
from tools.local_server import FRACAS, local_server

TEXT = AMBUSH.read_text()
INVALID = TEXT.replace("health: 5", "healht: 5")


@pytest.fixture
def channel(server):
    with grpc.insecure_channel(server.address) as opened:
        yield opened


@pytest.fixture
def stub(channel):
    return SimulatorServiceStub(channel)


def test_the_server_answers_as_the_library_does(client):
    for source in AMBUSH, TEXT, fracas_sim.load_scenario(AMBUSH):
        assert client.estimate(source) == fracas_sim.estimate(AMBUSH)
    assert client.validate(INVALID) == fracas_sim.validate(INVALID)
    assert list(client.replay(EVERYTHING, seed=4, fight=9)) == list(fracas_sim.replay(EVERYTHING, seed=4, fight=9))
    assert client.export_turn(AMBUSH, 7, fight=3) == fracas_sim.export_turn(AMBUSH, 7, fight=3)


def test_the_asyncio_client_answers_as_the_blocking_one_does(server, client):
    async def ask():
        async with AsyncClient(server.address) as other:
            with pytest.raises(InvalidInput, match="healht"):
                await other.estimate(INVALID)
            with pytest.raises(InvalidInput, match="healht"):
                await anext(other.replay(INVALID))
            estimates = await asyncio.gather(*(other.estimate(AMBUSH, fights=500, seed=seed) for seed in range(20)))
            assert estimates == [
                result.estimate
                for seed in range(20)
                for result in client.batch_estimate([AMBUSH], fights=500, seed=seed)
            ]
            assert [report async for report in other.stream_estimate(AMBUSH)][-1].estimate == client.estimate(AMBUSH)
            assert await other.batch_estimate([TEXT, INVALID]) == client.batch_estimate([TEXT, INVALID])
            assert await other.validate(INVALID) == client.validate(INVALID)
            assert [event async for event in other.replay(AMBUSH)] == list(client.replay(AMBUSH))
            assert await other.export_turn(AMBUSH, 2) == client.export_turn(AMBUSH, 2)
            assert await other.server_info() == client.server_info()

    asyncio.run(ask())


def test_a_stream_reports_growing_prefixes_and_ends_with_the_estimate(client):
    *interim, last = client.stream_estimate(AMBUSH, time_budget=0.6)
    assert interim
    assert (last.done, last.progress, any(report.done for report in interim)) == (True, 1, False)
    assert [report.progress for report in interim] == sorted(report.progress for report in interim)
    assert last.estimate == client.estimate(AMBUSH, fights=last.estimate.fights)
    clear_distributions(prefix := client.estimate(AMBUSH, fights=interim[-1].estimate.fights))
    assert interim[-1].estimate == prefix


def test_one_bad_request_does_not_stop_a_batch(client):
    own = pb.EstimateRequest(scenario_text=TEXT, fights=7)
    good, bad, other = client.batch_estimate([TEXT, INVALID, own], fights=100)
    assert (good.estimate.fights, bad.HasField("estimate"), len(bad.faults), other.estimate.fights) == (
        100,
        False,
        2,
        7,
    )


@pytest.mark.parametrize(
    ("scenarios", "options", "limit"),
    [
        ([TEXT] * 501, {}, "500 requests"),
        ([fight(crowd(255))] * 20, {}, "5,000 combatants"),
        ([TEXT] * 2, {"fights": 6 * 10**7}, "100,000,000 fights"),
        ([TEXT] * 2, {"time_budget": 2000}, "3,600 seconds"),
    ],
    ids=range(4),
)
def test_a_batch_has_limits(client, scenarios, options, limit):
    with pytest.raises(InvalidInput, match=limit):
        client.batch_estimate(scenarios, **options, timeout=30)


def test_a_long_replay_comes_in_pages(stub):
    pages = list(stub.Replay(pb.ReplayRequest(scenario_text=stalemate(rounds=1))))
    assert len(pages) > 10
    assert pages[-1].events[-1].HasField("fight_ended")


def test_bad_input_is_invalid_argument_with_field_paths(stub, client):
    with pytest.raises(grpc.RpcError) as raised:
        stub.Estimate(pb.EstimateRequest(scenario_text=INVALID, fights=0))
    assert raised.value.code() == grpc.StatusCode.INVALID_ARGUMENT
    request = error_details_pb2.BadRequest()
    assert rpc_status.from_call(raised.value).details[1].Unpack(request)
    fields = [violation.field for violation in request.field_violations]
    assert fields == ["fights", "sides[0].members[3].healht", "sides[1].members[2].healht"]
    with pytest.raises(InvalidInput) as typed:
        client.estimate(INVALID)
    assert typed.value.problems == list(client.validate(INVALID).faults)


def test_many_errors_stay_under_4_kb_and_validate_lists_them_all(stub):
    text = "".join(f"{'山' * 70}{n}: 1\n" for n in range(300))
    with pytest.raises(grpc.RpcError) as raised:
        stub.Estimate(pb.EstimateRequest(scenario_text=text))
    assert rpc_status.from_call(raised.value).ByteSize() < 4096
    assert len(stub.Validate(pb.ValidateRequest(scenario_text=text)).faults) == 301


def test_empty_requests_and_another_engine_version(stub):
    calls = {
        lambda: stub.Estimate(pb.EstimateRequest()): "INVALID_ARGUMENT",
        lambda: list(stub.StreamEstimate(pb.StreamEstimateRequest())): "INVALID_ARGUMENT",
        lambda: stub.ExportTurn(pb.ExportTurnRequest()): "INVALID_ARGUMENT",
        lambda: list(stub.Replay(pb.ReplayRequest(scenario_text=TEXT, engine_version=0))): "FAILED_PRECONDITION",
    }
    for call, code in calls.items():
        with pytest.raises(grpc.RpcError) as raised:
            call()
        assert raised.value.code().name == code


def test_the_server_never_reads_a_path_that_a_request_names(stub):
    assert not stub.Validate(pb.ValidateRequest(scenario_text=str(AMBUSH))).valid


def test_versions_and_limits(client):
    info = client.server_info()
    assert (info.engine_version, info.threads, info.limits.fights) == (ENGINE_VERSION, 2, limits.FIGHTS)
    assert len(info.limits.ListFields()) == len(info.limits.DESCRIPTOR.fields)


def test_reflection_alone_is_enough_to_get_an_estimate(channel):
    pool = descriptor_pool.DescriptorPool(ProtoReflectionDescriptorDatabase(channel))
    method = pool.FindServiceByName("fracas.v1.SimulatorService").methods_by_name["Estimate"]
    request, response = (message_factory.GetMessageClass(kind) for kind in (method.input_type, method.output_type))
    call = channel.unary_unary("/fracas.v1.SimulatorService/Estimate", request.SerializeToString, response.FromString)
    assert call(json_format.ParseDict({"scenarioText": TEXT, "fights": 50}, request())).estimate.fights == 50


@pytest.mark.parametrize(("given", "echoed"), [("my-id.7", True), ("spaces and = signs", False)])
def test_a_request_id_is_in_the_trailers_and_the_log(server, stub, given, echoed):
    _, call = stub.GetServerInfo.with_call(pb.GetServerInfoRequest(), metadata=[("x-request-id", given)])
    request_id = dict(call.trailing_metadata())["x-request-id"]
    assert (request_id == given) == echoed
    server.wait_for(f"code=OK method=GetServerInfo .*request_id={request_id}", 10)


@pytest.mark.parametrize("scenario", [TEXT, stalemate(256)], ids=["many short fights", "one long fight"])
@pytest.mark.parametrize("method", ["estimate", "batch_estimate"])
def test_a_deadline_stops_the_work(server, client, scenario, method):
    with pytest.raises(grpc.RpcError) as late:
        getattr(client, method)(scenario if method == "estimate" else [scenario], fights=10**8, timeout=0.3)
    assert late.value.code() == grpc.StatusCode.DEADLINE_EXCEEDED
    assert becomes_idle(server)


def test_dropping_a_stream_stops_the_work(server, client):
    for stream in client.stream_estimate(AMBUSH, fights=10**8), client.replay(stalemate(256)):
        assert len(list(itertools.islice(stream, 2))) == 2
        stream.close()
        assert becomes_idle(server)
    server.wait_for("code=CANCELLED method=StreamEstimate", 10)
    assert not [line for line in server.log if "Traceback" in line]


def test_a_short_call_is_served_beside_a_long_one(client):
    with contextlib.closing(client.stream_estimate(AMBUSH, fights=10**8)) as long:
        next(long)
        assert client.estimate(AMBUSH, timeout=30) == fracas_sim.estimate(AMBUSH)


@pytest.mark.heavy
def test_a_second_server_cannot_share_the_port(server):
    second = subprocess.run([*FRACAS, "serve", "--listen", server.address], capture_output=True, text=True, timeout=60)
    assert (second.returncode, "in use" in second.stderr, "Traceback" in second.stderr) == (1, True, False)


def test_a_graceful_stop_lets_calls_finish_and_tells_health_watchers():
    with local_server() as server, Client(server.address) as client, grpc.insecure_channel(server.address) as channel:
        health = health_pb2_grpc.HealthStub(channel).Watch(health_pb2.HealthCheckRequest(), timeout=60)
        assert next(health).status == health_pb2.HealthCheckResponse.SERVING
        stream = client.stream_estimate(AMBUSH, time_budget=1)
        next(stream)
        server.process.send_signal(signal.SIGTERM)
        assert next(health).status == health_pb2.HealthCheckResponse.NOT_SERVING
        assert list(stream)[-1].done
        assert server.process.wait(30) == 0


@pytest.mark.parametrize(("grace", "signals"), [heavy("0.2", 1), ("600", 2)])
def test_a_stop_ends_calls_after_the_grace_period_or_a_second_signal(grace, signals):
    with local_server("--grace", grace) as server, Client(server.address) as client:
        stream = client.stream_estimate(AMBUSH, fights=10**8)
        next(stream)
        for _ in range(signals):
            server.process.send_signal(signal.SIGINT)
            server.wait_for("stopping")
        with pytest.raises(grpc.RpcError):
            list(stream)
        assert server.process.wait(30) == 0
        server.wait_for("stopped")
        assert not [line for line in server.log if "Traceback" in line]


@pytest.mark.heavy
def test_a_signal_stops_a_server_that_is_still_compiling(tmp_path):
    with local_server(until="listening", env={**os.environ, "FRACAS_CACHE_DIR": str(tmp_path)}) as server:
        server.wait_for("Compiling")
        server.process.send_signal(signal.SIGINT)
        server.wait_for("stopped while compiling")
        assert server.process.wait(30) == 0


def test_the_client_loads_no_compiler(server):
    program = (
        f"import sys, fracas_client; fracas_client.Client({server.address!r}).estimate({TEXT!r}); print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert "grpc" in loaded
    assert not {"numba", "llvmlite", "numpy"} & set(loaded)
