"""TLS, tokens, settings, logs and metrics, on a real server."""

import json
import socket
import urllib.error

import grpc
import pytest
import trustme
from google.protobuf import descriptor_pool
from grpc_health.v1.health_pb2 import HealthCheckRequest, HealthCheckResponse
from typer.testing import CliRunner

from fracas.v1 import job_pb2
from fracas.v1 import simulator_pb2 as pb
from fracas_cli.main import app
from fracas_server import serve
from fracas_server.settings import Address
from fracas_server.tokens import Tokens
from fracas_sim import InvalidInput
from support.token_server import TEXT, TOKENS, Stubs, bearer, rpc_error, scrape, token_server

AUTHORITY = trustme.CA()
LONG = "0123456789abcdef"
AUTHENTICATED_PATHS = [
    f"/{service}/{method.name}"
    for service in (serve.SIMULATOR, serve.JOBS, serve.AGENTS, serve.REFLECTION)
    for method in descriptor_pool.Default().FindServiceByName(service).methods
]


@pytest.fixture(scope="module")
def pems(tmp_path_factory):
    folder, ours = tmp_path_factory.mktemp("tls"), AUTHORITY.issue_cert("127.0.0.1")
    ours.cert_chain_pems[0].write_to_path(folder / "cert")
    ours.private_key_pem.write_to_path(folder / "key")
    AUTHORITY.issue_cert("127.0.0.1").private_key_pem.write_to_path(folder / "other")
    (folder / "tokens").write_text(f"bot: {LONG}\nsecret-of-nobody is not an entry\n")
    return folder


@pytest.fixture(scope="module")
def tls_server(pems):
    """Its settings all come from the environment."""
    env = {"FRACAS_TLS_CERT": str(pems / "cert"), "FRACAS_TLS_KEY": str(pems / "key"), "FRACAS_METRICS": "0"}
    with token_server(authority=AUTHORITY, FRACAS_LOG_FORMAT="JSON", **env) as running:
        yield running


@pytest.mark.parametrize("header", [None, "Bearer secret-of-nobody-0123456789", TOKENS["bot"], "Bearer ", "Basic x"])
def test_every_rpc_but_health_needs_a_known_token(tls_server, header):
    metadata = [("authorization", header)] if header else []
    for path in AUTHENTICATED_PATHS:
        error = rpc_error(tls_server[1].channel.stream_stream(path), iter([b""]), metadata=metadata, timeout=60)
        assert (error.code(), "secret" in error.details()) == (grpc.StatusCode.UNAUTHENTICATED, False)
    assert tls_server[1].Check(HealthCheckRequest(), metadata=metadata).status == HealthCheckResponse.SERVING
    assert next(tls_server[1].Watch(HealthCheckRequest(), metadata=metadata)).status == HealthCheckResponse.SERVING


def test_a_token_opens_calls_and_streams_but_only_over_tls(tls_server):
    server, stubs = tls_server
    request = pb.EstimateRequest(scenario_text=TEXT, fights=50)
    [last] = [r for r in stubs.StreamEstimate(pb.StreamEstimateRequest(request=request), **bearer("bot")) if r.done]
    assert stubs.Estimate(request, **bearer("designer")).estimate == last.estimate
    with grpc.insecure_channel(server.address) as plain:
        assert rpc_error(Stubs(plain).Estimate, request, **bearer("bot")).code() == grpc.StatusCode.UNAVAILABLE


def test_a_token_sees_only_its_own_jobs(tls_server):
    _, stubs = tls_server
    ended, running = stubs.submit("designer", request_id="same"), stubs.submit("designer", 10**12)
    assert list(stubs.WatchJob(job_pb2.WatchJobRequest(name=ended), **bearer("designer")))[-1].job.progress == 1
    for method in "GetJob", "WatchJob", "CancelJob", "DeleteJob":
        for name in ended, running:
            error = rpc_error(getattr(stubs, method), getattr(job_pb2, f"{method}Request")(name=name), **bearer("bot"))
            assert error.code() == grpc.StatusCode.NOT_FOUND
    own = stubs.submit("bot", request_id="same")
    seen = {name: [j.name for j in stubs.ListJobs(job_pb2.ListJobsRequest(), **bearer(name)).jobs] for name in TOKENS}
    assert seen == {"bot": [own], "designer": [running, ended], "newcomer": []}
    stubs.DeleteJob(job_pb2.DeleteJobRequest(name=running), **bearer("designer"))


@pytest.mark.parametrize("sent", [[b"\xff\xff\xff"], []])
def test_what_is_not_a_request_is_refused_cleanly(tls_server, sent):
    call = tls_server[1].channel.stream_stream("/fracas.v1.SimulatorService/Estimate")
    assert rpc_error(call, iter(sent), **bearer("bot")).code() == grpc.StatusCode.INVALID_ARGUMENT


def test_logs_are_json_and_metrics_count_calls(tls_server):
    server, stubs = tls_server
    for _ in range(3):
        stubs.ListRulesets(pb.ListRulesetsRequest(), **bearer("newcomer"))
    message = json.loads(server.wait_for(r".*ListRulesets.*newcomer.*", 30)[0])
    assert (message["event"], message["level"], message["code"], message["caller"]) == (
        "call",
        "info",
        "OK",
        "newcomer",
    )
    assert all("timestamp" in json.loads(line) for line in server.log)
    metrics = scrape(server, authority=AUTHORITY)
    assert metrics["fracas_calls_total", "OK", "ListRulesets"] == 3
    assert metrics["fracas_call_seconds_count", "ListRulesets"] == 3
    assert metrics[("fracas_fight_threads",)] == 2
    with pytest.raises(urllib.error.HTTPError, match="401"):
        scrape(server, "nobody", AUTHORITY)


@pytest.mark.heavy
def test_stopping_during_a_scrape_logs_no_traceback():
    with socket.socket() as idle, token_server("--metrics", "0") as (server, _):
        idle.connect(Address.of(server.wait_for(r"metrics=(\S+)")[1]))
        scrape(server)  # By now the idle one has been accepted.
        server.process.terminate()
        server.wait_for("stopped", 30)


@pytest.mark.parametrize(
    ("flags", "env", "cause"),
    [
        ("--tls-cert cert", {}, "give both"),
        ("--tls-cert cert --tls-key other", {}, "do not match"),
        ("--tls-cert key --tls-key cert", {}, "PEM"),
        ("--tokens tokens", {}, "line 2: write NAME: TOKEN"),
        ("--tokens secret-of-a-careless-user", {}, "no such file"),
        ("", {"FRACAS_TOKENS": ""}, "FRACAS_TOKENS: there are no tokens"),
        ("--allow-anonymous", {"FRACAS_TOKENS": LONG}, "either"),
    ],
)
def test_invalid_settings_prevent_startup(pems, flags, env, cause, monkeypatch):
    monkeypatch.chdir(pems)
    monkeypatch.setattr(serve, "serve", lambda *_: pytest.fail("it started"))
    run = CliRunner().invoke(app, ["serve", *flags.split()], env=env)
    assert (run.exit_code, cause in run.stderr, "secret" in run.stderr) == (2, True, False)


@pytest.mark.parametrize("port", ["--listen", "--http", "--metrics"])
def test_listening_beyond_loopback_needs_tokens_or_allow_anonymous(monkeypatch, port):
    started = []
    monkeypatch.setattr(serve, "serve", lambda settings, *_: started.append(settings.exposed))  # Nothing listens.
    command = ["serve", port, "0.0.0.0:50051"]
    rejected = CliRunner().invoke(app, command)
    assert (rejected.exit_code, "--allow-anonymous" in rejected.stderr, started) == (2, True, [])
    CliRunner().invoke(app, [*command, "--allow-anonymous"])
    CliRunner().invoke(app, command, env={"FRACAS_TOKENS": LONG})
    assert started == [[Address("0.0.0.0", 50051)]] * 2


def test_tokens_are_read_as_people_write_them():
    tokens = Tokens(f"# ours\r\n\r\n bot : 'a{LONG}' # chat\nbot\tb{LONG}==,vtt:c{LONG},\nd{LONG}\ne{LONG}")
    owners = [tokens.owner_of(f" bearer  {token}") for token in (f"a{LONG}", f"b{LONG}==", f"c{LONG}", LONG)]
    assert owners == ["bot", "bot", "vtt", None]
    assert len({tokens.owner_of(f"Bearer {first}{LONG}") for first in "de"} - {None}) == 2


@pytest.mark.parametrize(
    ("text", "cause"),
    [(f"{LONG} bot", "at least 16"), (f"a:{LONG},b:{LONG}", "another name"), (f"a{LONG} b{LONG}", "a comma")],
)
def test_an_invalid_token_is_not_quoted(text, cause):
    with pytest.raises(InvalidInput, match=cause) as rejected:
        Tokens(text)
    assert LONG not in str(rejected.value)
