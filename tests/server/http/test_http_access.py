"""Who may call: origins, host names, tokens, TLS, and a server that is busy."""

import contextlib
import os
import socket
import ssl
import subprocess
import sys

import pytest
from google.rpc.error_details_pb2 import RetryInfo

from fracas.v1 import job_pb2
from fracas.v1 import simulator_pb2 as pb
from fracas_server.http.cors import parse_origin
from fracas_sim import InvalidInput, load_scenario
from support.helpers import AMBUSH
from support.http_client import ORIGIN, call, connection_to, path_of, raw_request, receive, send
from tools.local_server import FRACAS, local_server

ANA, BO = ({"authorization": f"Bearer {name * 20}"} for name in "ab")
PREFLIGHT = {"access-control-request-method": "POST", "access-control-request-headers": "authorization,content-type"}
STUDY = {
    "scenario": {"scenario": load_scenario(AMBUSH)},
    "fights": 10,
    "sweep": {"vary": [{"path": "distance", "values": ["1"]}]},
}


@pytest.fixture(scope="module")
def tls_server(tmp_path_factory):
    """A server with tokens and TLS, and a context that trusts it."""
    cert, key = (str(tmp_path_factory.mktemp("tls") / name) for name in ("cert.pem", "key.pem"))
    command = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=fracas -days 1"
    names = "-addext", "subjectAltName=IP:127.0.0.1", "-out", cert, "-keyout", key
    subprocess.run([*command.split(), *names], check=True, capture_output=True)
    flags = "--http", "127.0.0.1:0", "--origin", "*", "--tls-cert", cert, "--tls-key", key, "--max-calls", "1"
    with local_server(*flags, env={**os.environ, "FRACAS_TOKENS": f"ana: {'a' * 20}, bo: {'b' * 20}"}) as server:
        yield server.http_address, ssl.create_default_context(cafile=cert)
    assert not [line for line in server.log if "Traceback" in line or "[error" in line or "a" * 20 in line]


def test_a_listed_origin_may_preflight_call_and_read(http):
    status, headers, _ = raw_request(http, "OPTIONS", path_of("Estimate"), None, {"origin": ORIGIN, **PREFLIGHT})
    assert (status, headers["access-control-allow-origin"]) == (204, ORIGIN)
    assert headers["access-control-allow-headers"] == "authorization,content-type"
    for name, code in ("GetServerInfo", "ok"), ("Estimate", "invalid_argument"):
        answer = call(http, name, headers={"origin": ORIGIN})
        assert (answer.code, answer.headers["access-control-allow-origin"]) == (code, ORIGIN)
        assert answer.headers["access-control-expose-headers"] == "x-request-id, retry-after"
        assert "access-control-allow-credentials" not in answer.headers


@pytest.mark.parametrize("origin", ["null", "", "http://table.example", f"{ORIGIN}:444", f"{ORIGIN}.other.example"])
def test_another_origin_gets_no_work_done(web, http, origin):
    status, headers, _ = raw_request(http, "OPTIONS", path_of("SubmitJob"), None, {"origin": origin, **PREFLIGHT})
    assert (status, [key for key in headers if key.startswith("access-control")]) == (403, [])
    answer = call(http, "SubmitJob", job_pb2.SubmitJobRequest(request={"study": STUDY}), headers={"origin": origin})
    assert (answer.status, answer.code) == (403, "permission_denied")
    assert not call(http, "ListJobs").messages[0].jobs
    web.wait_for(f'refused .*pages from "{origin}"', 10)


def test_no_request_that_a_page_can_send_without_a_preflight_is_a_call(http):
    path = path_of("GetServerInfo")
    for kind in (
        "text/plain",
        "text/plain; application/json",
        "application/x-www-form-urlencoded",
        "multipart/form-data",
    ):
        assert raw_request(http, "POST", path, b"{}", {"content-type": kind})[0] == 415
    assert raw_request(http, "POST", path, b"{}")[0] == 415
    assert [raw_request(http, verb, f"{path}?encoding=json&message=%7B%7D")[0] for verb in ("GET", "HEAD")] == [
        405,
        405,
    ]


def test_an_open_server_on_loopback_answers_to_no_other_sites_name(http, tls_server):
    for host in "localhost:1", "LOCALHOST.", "fracas.localhost", "127.0.0.1", "[::1]:80":
        assert call(http, "GetServerInfo", headers={"host": host}).code == "ok"
    for host in "rebound.example:8080", "localhost.rebound.example", "127.0.0.1.rebound.example", "notlocalhost":
        assert call(http, "GetServerInfo", headers={"host": host}).code == "permission_denied"
    assert (
        call(tls_server[0], "GetServerInfo", headers={"host": "fracas.example", **ANA}, tls=tls_server[1]).code == "ok"
    )


def test_every_call_but_health_needs_a_token(tls_server, protocol):
    address, tls = tls_server
    for name in "GetServerInfo", "Replay", "ListJobs":
        for headers in {}, {"authorization": f"Bearer {'c' * 20}"}:
            assert call(address, name, b"", protocol, headers, tls=tls).code == "unauthenticated"
    assert call(address, "GetServerInfo", b"", protocol, ANA, tls=tls).code == "ok"
    assert call(address, "Check", b"", protocol, tls=tls).code == "ok"


def test_healthz_needs_no_token(tls_server):
    address, tls = tls_server
    assert raw_request(address, "GET", "/healthz", tls=tls)[::2] == (200, "SERVING\n")
    assert raw_request(address, "HEAD", "/healthz?probe=1", tls=tls)[::2] == (200, "")
    status, headers, _ = raw_request(address, "POST", "/healthz", tls=tls)
    assert (status, headers["allow"]) == (405, "GET, HEAD")


def test_the_token_is_checked_before_the_body_comes(tls_server):
    with connection_to(*tls_server) as connection:
        headers = {"content-type": "application/json", "content-length": "1000", "origin": "https://any.example"}
        connection.request("POST", path_of("Estimate"), None, headers)
        answer = receive(connection, "Estimate")
    assert (answer.status, answer.headers["www-authenticate"]) == (401, "Bearer")
    assert answer.headers["access-control-allow-origin"] == "*"


def test_a_token_sees_only_its_own_jobs(tls_server):
    address, tls = tls_server
    submission = job_pb2.SubmitJobRequest(request={"study": STUDY})
    [submitted] = call(address, "SubmitJob", submission, headers=ANA, tls=tls).messages
    request = job_pb2.GetJobRequest(name=submitted.job.name)
    assert [call(address, "GetJob", request, headers=who, tls=tls).code for who in (ANA, BO)] == ["ok", "not_found"]


def test_a_busy_server_says_when_to_retry(tls_server, protocol):
    address, tls = tls_server
    request = pb.StreamEstimateRequest(request={"scenario_text": AMBUSH.read_text(), "fights": 10**8})
    with connection_to(address, tls) as holding:
        send(holding, "StreamEstimate", request, headers=BO)
        with holding.getresponse():
            answer = call(address, "StreamEstimate", request, protocol, BO, tls=tls)
    assert (answer.code, answer.headers["retry-after"]) == ("resource_exhausted", "1")
    assert RetryInfo.FromString(answer.details["google.rpc.RetryInfo"]).retry_delay.ToMilliseconds() == 500


def test_a_tls_port_speaks_nothing_else(tls_server):
    with pytest.raises(ConnectionError):
        call(tls_server[0], "Check")
    with pytest.raises(ssl.SSLCertVerificationError):
        call(tls_server[0], "Check", tls=ssl.create_default_context())


def test_an_origin_is_normalised_as_a_browser_sends_it():
    spellings = {" HTTP://Localhost:80/": "http://localhost", "https://[::1]:80": "https://[::1]:80", "*": "*"}
    assert {text: parse_origin(text) for text in spellings} == spellings
    for text in "table.example", "null", "https://table.example/game", "https://*.example", "https://tablé.example":
        with pytest.raises(InvalidInput, match="is not an origin"):
            parse_origin(text)


@pytest.mark.heavy
def test_a_server_that_cannot_start_says_why():
    without_uvicorn = "import sys; sys.modules['uvicorn'] = None; from fracas_cli.main import main; main()"
    with contextlib.closing(socket.create_server(("127.0.0.1", 0))) as taken:
        address = f"127.0.0.1:{taken.getsockname()[1]}"
        for command, flags, cause in [
            (FRACAS, ["--origin", "table.example"], "is not an origin"),
            (FRACAS, [], f"cannot listen on {address}"),
            ([sys.executable, "-c", without_uvicorn], [], "`http` extra"),
        ]:
            arguments = [*command, "serve", "--listen", "127.0.0.1:0", "--http", address, *flags]
            ran = subprocess.run(arguments, capture_output=True, text=True, timeout=60)
            assert ran.returncode
            assert cause in " ".join(ran.stderr.split())
            assert "Traceback" not in ran.stderr
