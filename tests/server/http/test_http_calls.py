"""Calls over Connect and gRPC-Web, against the same calls over gRPC."""

import gzip
import json
import signal

import grpc
import pytest
from google.protobuf import json_format
from grpc_health.v1.health_pb2 import HealthCheckRequest, HealthCheckResponse
from grpc_status import rpc_status

import fracas_sim
from fracas.v1 import job_pb2
from fracas.v1 import simulator_pb2 as pb
from fracas.v1.tournament_pb2 import PlayTournamentRequest
from fracas_server.http.json_codec import write_json
from fracas_sim.cancellation import Cancel, Cancelled
from support.helpers import AMBUSH, EVERYTHING, becomes_idle
from support.http_client import (
    PROTOCOLS,
    SERVICES,
    call,
    connection_to,
    envelopes,
    over_grpc,
    raw_request,
    receive,
    send,
)
from support.vtt_files import vtt
from tools.local_server import local_server

TEXT = AMBUSH.read_text().replace("Crew", "Équipe <b>⚔")
SHORT = pb.EstimateRequest(scenario_text=TEXT, fights=200, seed=2**64 - 1)
ENDLESS = pb.EstimateRequest(scenario_text=TEXT, fights=10**8)
REQUESTS = {
    "Estimate": pb.EstimateRequest(scenario=fracas_sim.load_scenario(EVERYTHING), fights=50),
    "BatchEstimate": pb.BatchEstimateRequest(requests=[SHORT] * 5 + [{}]),
    "Validate": pb.ValidateRequest(scenario_text=TEXT),
    "Replay": pb.ReplayRequest(scenario_text=TEXT, fight=3),
    "ExportTurn": pb.ExportTurnRequest(replay={"scenario_text": TEXT}, turn=2),
    "CalculateOdds": pb.CalculateOddsRequest(question_text="2d6!+1"),
    "AppraiseGear": pb.AppraiseGearRequest(scenario_text=TEXT),
    "ImportMap": pb.ImportMapRequest(vtt_text=vtt(), square=1.5),
    "ListRulesets": pb.ListRulesetsRequest(),
    "ListBestiaries": pb.ListBestiariesRequest(),
    "GetServerInfo": pb.GetServerInfoRequest(),
    "Check": HealthCheckRequest(),
}


@pytest.mark.parametrize("name", REQUESTS)
def test_a_response_matches_grpc(web, http, name):
    expected = over_grpc(web.address, name, REQUESTS[name])
    for protocol in PROTOCOLS:
        answer = call(http, name, REQUESTS[name], protocol)
        assert (answer.status, answer.code, answer.messages) == (200, "ok", expected)


@pytest.mark.parametrize(
    ("name", "request_", "status"),
    [
        ("Estimate", pb.EstimateRequest(scenario_text=TEXT.replace("health: 5", "h€alth%: 5")), 400),
        ("Estimate", pb.EstimateRequest(scenario_text=TEXT, engine_version=9999), 400),
        ("Replay", pb.ReplayRequest(), 200),
        ("PlayTournament", PlayTournamentRequest(), 400),
        ("GetJob", job_pb2.GetJobRequest(name="jobs/none"), 404),
        ("Check", HealthCheckRequest(service="none"), 404),
    ],
)
def test_an_error_matches_grpc(web, http, name, request_, status):
    with pytest.raises(grpc.RpcError) as raised:
        over_grpc(web.address, name, request_)
    expected = rpc_status.from_call(raised.value)
    for protocol in PROTOCOLS:
        answer = call(http, name, request_, protocol, {"x-request-id": "mine"})
        assert (answer.code, answer.cause) == (raised.value.code().name.lower(), expected.message)
        assert answer.details == {detail.TypeName(): detail.value for detail in expected.details}
        assert (answer.status, answer.headers["x-request-id"]) == (status if "connect" in protocol else 200, "mine")


def test_a_stream_reports_as_it_goes_and_ends_with_the_estimate(web, http, protocol):
    request = pb.StreamEstimateRequest(request={"scenario_text": TEXT, "time_budget": {"nanos": 250_000_000}})
    *_, last = call(http, "StreamEstimate", request, protocol).messages
    [expected] = over_grpc(web.address, "Estimate", pb.EstimateRequest(scenario_text=TEXT, fights=last.estimate.fights))
    assert (last.done, last.estimate) == (True, expected.estimate)


def test_a_job_is_submitted_watched_and_deleted(web, http, protocol):
    study = {"scenario": {"scenario": fracas_sim.load_scenario(AMBUSH)}, "fights": 20}
    study["sweep"] = {"vary": [{"path": "distance", "values": ["1..3"]}]}
    name = call(http, "SubmitJob", job_pb2.SubmitJobRequest(request={"study": study}), protocol).messages[0].job.name
    job = call(http, "WatchJob", job_pb2.WatchJobRequest(name=name), protocol).messages[-1].job
    assert job.state == job_pb2.JOB_STATE_SUCCEEDED
    assert job == over_grpc(web.address, "GetJob", job_pb2.GetJobRequest(name=name))[0].job
    deletion = job_pb2.DeleteJobRequest(name=name)
    assert [call(http, "DeleteJob", deletion, protocol).code for _ in range(2)] == ["ok", "not_found"]


def test_untidy_requests_just_work(web, http):
    [expected] = over_grpc(web.address, "Estimate", SHORT)
    text = json.dumps({"scenario_text": TEXT, "fights": 2e2, "seed": str(SHORT.seed), "threads": None})
    for body, headers in [
        (b"\xef\xbb\xbf" + text.encode(), {"content-type": "Application/JSON; charset=utf-8"}),
        (text.encode("utf-16"), {"user-agent": "caf\xe9", "accept-encoding": "gzip, br"}),
        (gzip.compress(text.encode()), {"content-encoding": "gzip"}),
    ]:
        assert call(http, "Estimate", body, headers=headers).messages == [expected]
    zipped = gzip.compress(SHORT.SerializeToString())
    assert call(http, "Estimate", zipped, "grpc-web+proto", {"grpc-encoding": "gzip"}, flags=1).messages == [expected]
    assert call(http, "GetServerInfo", b"").messages[0].threads == 2


def test_one_connection_carries_many_calls_and_survives_errors(http):
    with connection_to(http) as connection:
        codes, ends = [], set()
        for body in b"{}", b"{", bytes(5 << 20), b"{}":
            send(connection, "GetServerInfo", body)
            codes.append(receive(connection, "GetServerInfo").code)
            ends.add(connection.sock.getsockname())
    assert (codes, len(ends)) == (["ok", "invalid_argument", "resource_exhausted", "ok"], 1)


def test_a_large_answer_is_written_in_parts_as_protobuf_writes_it_whole(web):
    [batch] = over_grpc(web.address, "BatchEstimate", pb.BatchEstimateRequest(requests=[SHORT] * 10))
    study = job_pb2.SubmitJobRequest(request={"files": {"a": "b" * 50_000}, "study": {"name": "c"}, "seed": 1})
    cancel = Cancel()
    for message in batch, study:
        assert message.ByteSize() > 30_000
        assert json.loads(write_json(message, cancel)) == json_format.MessageToDict(message)
    cancel.set()
    with pytest.raises(Cancelled):
        write_json(batch, cancel)


@pytest.mark.parametrize("name", ["Estimate", "StreamEstimate"])
def test_a_deadline_stops_the_work(web, http, name):
    request = ENDLESS if name == "Estimate" else pb.StreamEstimateRequest(request=ENDLESS)
    for protocol, header in (
        ("connect+json", {"connect-timeout-ms": "200"}),
        ("grpc-web+proto", {"grpc-timeout": "200m"}),
    ):
        answer = call(http, name, request, protocol, header)
        assert answer.code == "deadline_exceeded"
        web.wait_for(f"code=DEADLINE_EXCEEDED .*request_id={answer.headers['x-request-id']}", 10)
    assert becomes_idle(web)


@pytest.mark.parametrize("name", ["Estimate", "StreamEstimate"])
def test_a_dropped_connection_stops_the_work(web, http, name):
    padded = pb.EstimateRequest(scenario_text=f"{TEXT}#{'.' * 300_000}", fights=10**8)  # Reading pauses for so much.
    with connection_to(http) as connection:
        request = padded if name == "Estimate" else pb.StreamEstimateRequest(request=padded)
        send(connection, name, request, headers={"x-request-id": f"dropped-{name}"})
        assert call(http, "Estimate", SHORT).code == "ok"
    web.wait_for(f"code=CANCELLED .*request_id=dropped-{name}", 10)
    assert becomes_idle(web)


def test_only_the_two_way_streams_are_missing(http):
    for path in "/fracas.v1.AgentService/Play", "/grpc.reflection.v1alpha.ServerReflection/ServerReflectionInfo", "/":
        status, _, text = raw_request(http, "POST", path, b"", {"content-type": "application/connect+json"})
        assert (status, json.loads(text)["code"]) == (404, "unimplemented")
        assert all(service.full_name in text for service in SERVICES)


@pytest.mark.heavy
def test_a_stop_lets_calls_finish_and_cuts_off_those_that_outlast_the_grace():
    with (
        local_server("--http", "127.0.0.1:0", "--grace", "2") as server,
        connection_to(server.http_address) as watching,
        connection_to(server.http_address) as brief,
        connection_to(server.http_address) as endless,
    ):
        send(watching, "Watch", HealthCheckRequest(), "connect+proto")
        statuses = envelopes(watching.getresponse())
        assert HealthCheckResponse.FromString(next(statuses)[1]).status == HealthCheckResponse.SERVING
        send(endless, "Estimate", ENDLESS)
        budget = {"scenario_text": TEXT, "time_budget": {"nanos": 500_000_000}}
        send(brief, "StreamEstimate", pb.StreamEstimateRequest(request=budget))
        reports = envelopes(brief.getresponse())
        server.process.send_signal(signal.SIGTERM)
        assert HealthCheckResponse.FromString(next(statuses)[1]).status == HealthCheckResponse.NOT_SERVING
        *_, (_, last), (_, end) = reports
        assert (json.loads(last)["done"], end) == (True, b"{}")
        with pytest.raises(ConnectionError):
            receive(endless, "Estimate")
        assert server.process.wait(30) == 0
        server.wait_for("stopped")
        assert not [line for line in server.log if "Traceback" in line or "[error" in line]
