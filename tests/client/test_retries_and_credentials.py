"""Tokens, TLS and retries in both clients, against mock servers on real sockets."""

import asyncio
import inspect
import itertools
import pickle
import shutil
import ssl
import subprocess
import threading
import time
import traceback
import typing
from collections.abc import Iterator

import grpc
import pytest
import trustme

from fracas.v1.agent_pb2 import Briefing, Observation
from fracas.v1.replay_pb2 import Event
from fracas_client import AsyncClient, Client, InvalidInput, _retry
from support.helpers import AMBUSH
from support.mock_server import mock_server, reject
from support.vtt_files import vtt

TOKEN = "s3cret-t0ken"
AUTHORITY = trustme.CA()
CERTIFICATE = AUTHORITY.issue_cert("127.0.0.1")

ARGUMENTS = {
    **dict.fromkeys(["estimate", "stream_estimate", "validate", "replay", "appraise_gear"], (AMBUSH,)),
    **dict.fromkeys(["advise", "review", "replay_day"], (AMBUSH,)),
    **dict.fromkeys(["run_study", "stream_study", "submit_job"], (AMBUSH,)),
    **dict.fromkeys(["get_job", "watch_job", "cancel_job", "delete_job"], ("jobs/1",)),
    **dict.fromkeys(["list_rulesets", "list_bestiaries", "list_jobs", "server_info", "generate_parties"], ()),
    "batch_estimate": ([AMBUSH],),
    "export_observation": (Observation(), Briefing()),
    "export_turn": (AMBUSH, 1),
    "import_map": (vtt(),),
    "odds": ("dice: d6",),
    "play_tournament": (["simple", "tactical"],),
    "play_match": (lambda _seen, _briefing: None, AMBUSH),
}
CALL_KINDS = ["estimate", "stream_estimate", "play_match"]


def blocking(address, methods, timeout=None, **settings):
    with Client(address, **settings) as client:
        for method in methods.split():
            result = getattr(client, method)(*ARGUMENTS[method], timeout=timeout)
            result = list(result) if inspect.isgenerator(result) else result
    return result


def awaited(address, methods, timeout=None, **settings):
    async def call():
        async with AsyncClient(address, **settings) as client:
            for method in methods.split():
                result = getattr(client, method)(*ARGUMENTS[method], timeout=timeout)
                result = [item async for item in result] if inspect.isasyncgen(result) else await result
        return result

    return asyncio.run(call())


@pytest.fixture(params=[blocking, awaited])
def call(request):
    return request.param


@pytest.fixture
def ca(tmp_path):
    AUTHORITY.cert_pem.write_to_path(file := tmp_path / "ca.pem")
    return file


def rpc_error(call, *arguments, **settings):
    with pytest.raises(grpc.RpcError) as raised:
        call(*arguments, **settings)
    return raised.value


def always_busy(seconds):
    return lambda _number, context: reject(context, seconds)


def test_every_method_carries_the_token_over_tls_and_is_retried_when_rejected(call, ca):
    for kind in Client, AsyncClient:
        assert {name for name in dir(kind) if not name.startswith("_")} == {*ARGUMENTS, "close"}
    with mock_server(lambda number, context: number % 2 or reject(context, 0), certificate=CERTIFICATE) as mock:
        call(mock.address, " ".join(ARGUMENTS), token=TOKEN, ca=ca)
    assert {authorization for _, authorization in mock.calls} == {f"Bearer {TOKEN}"}
    assert mock.calls[::2] == mock.calls[1::2]
    assert mock.requests[::2] == mock.requests[1::2]
    assert len(mock.calls) == 2 * (len(ARGUMENTS) + 5)  # A study is a submit, one watch or two, and a delete.


@pytest.mark.parametrize("method", CALL_KINDS)
def test_retries_are_bounded_and_never_sooner_than_asked(call, method):
    with mock_server(always_busy(0.02)) as mock:
        error = rpc_error(call, mock.address, method, retries=2)
    assert (error.code(), error.details(), len(mock.calls)) == (grpc.StatusCode.RESOURCE_EXHAUSTED, "busy", 3)
    assert all(later - sooner >= 0.02 for sooner, later in itertools.pairwise(mock.times))


@pytest.mark.parametrize("method", CALL_KINDS)
@pytest.mark.parametrize(
    ("seconds", "settings"),
    [(None, {}), (0.01, {"retries": 0}), (20, {"timeout": 10}), (3600, {})],
    ids=["no RetryInfo", "turned off", "past the timeout", "past the longest wait"],
)
def test_a_rejection_that_is_not_retried(call, method, seconds, settings):
    with mock_server(always_busy(seconds)) as mock:
        assert rpc_error(call, mock.address, method, **settings).code() == grpc.StatusCode.RESOURCE_EXHAUSTED
    assert len(mock.calls) == 1


@pytest.mark.parametrize("method", ["stream_estimate", "play_match", "watch_job"])
def test_a_stream_is_not_retried_after_its_first_message(call, method):
    with mock_server(after=always_busy(0.01)) as mock:
        assert rpc_error(call, mock.address, method).code() == grpc.StatusCode.RESOURCE_EXHAUSTED
    assert len(mock.calls) == 1


def test_an_agents_stream_keeps_a_rejection_that_races_with_its_first_write():
    async def play_many(address):
        async with AsyncClient(address, retries=0) as client:
            matches = (client.play_match(*ARGUMENTS["play_match"]) for _ in range(200))
            return await asyncio.gather(*matches, return_exceptions=True)

    with mock_server(always_busy(1)) as mock:
        mock.rejects_early = True
        assert {error.details() for error in asyncio.run(play_many(mock.address))} == {"busy"}


@pytest.mark.parametrize("method", CALL_KINDS)
def test_a_retry_has_only_what_is_left_of_the_timeout(call, method):
    left = []

    def busy_once(number, context):
        left.append(context.time_remaining())
        return number or reject(context, 0.15)

    with mock_server(busy_once) as mock:
        call(mock.address, method, timeout=5)
    assert left[1] < 4.9  # gRPC rounds a timeout up a little.


def test_an_agent_that_blocks_the_event_loop_gets_the_deadline_error(server):
    async def play_slowly():
        async with AsyncClient(server.address) as client:
            await client.play_match(lambda *_: time.sleep(0.4), AMBUSH, fights=1, answer_time=0.05)

    assert "was not answered within" in rpc_error(asyncio.run, play_slowly()).details()


def test_delays_have_jitter_and_their_sum_is_bounded():
    with mock_server(always_busy(2)) as mock:
        error = rpc_error(blocking, mock.address, "estimate", retries=0)

    def delays():
        retry = _retry.RetryState(None, 1000)
        while True:
            try:
                yield retry.next_delay(error)
            except grpc.RpcError:
                return

    runs = [list(delays()) for _ in range(200)]
    assert all(min(run) >= 2 and 28 <= sum(run) <= 30 for run in runs)
    firsts = sorted(run[0] for run in runs)
    assert firsts[0] < 2.5 < 3.5 < firsts[-1] <= 4


def test_a_blocking_stream_outlives_the_event_loop_that_it_began_in():
    async def begin(stream):
        next(stream)

    with mock_server(after=always_busy(1)) as mock, Client(mock.address) as client:
        asyncio.run(begin(reports := client.stream_estimate(AMBUSH)))
        assert rpc_error(next, reports).details() == "busy"  # Had the loop closed the stream, it would just end.


def test_help_shows_a_blocking_stream_as_an_iterator():
    assert inspect.signature(Client.replay).return_annotation == Iterator[Event]


def test_closing_ends_the_wait():
    async def close_meanwhile(mock):
        async with AsyncClient(mock.address) as client:
            waiting = asyncio.create_task(client.estimate(AMBUSH))
            await asyncio.sleep(0.2)
        await asyncio.wait_for(waiting, 10)

    with mock_server(always_busy(20)) as mock, Client(mock.address) as client:
        began = time.monotonic()
        rpc_error(asyncio.run, close_meanwhile(mock))
        threading.Timer(0.2, client.close).start()
        rpc_error(client.estimate, AMBUSH)
    assert time.monotonic() - began < 20


@pytest.mark.parametrize(
    ("token", "sent"),
    [(f" {TOKEN}\r\n", TOKEN), (f"\ufeff{TOKEN}\u00a0", TOKEN), (f"Bearer {TOKEN}", TOKEN), ("\n", None), (None, None)],
)
def test_a_token_as_pasted(token, sent):
    with mock_server() as mock:
        assert blocking(mock.address, "estimate", token=token).fights == 7
    assert mock.calls == [("Estimate", sent and f"Bearer {sent}")]


@pytest.mark.parametrize("token", [f"{TOKEN} x", f"{TOKEN}\nx: y", f"{TOKEN}é", f"{TOKEN}\0", f"{TOKEN}\u212a"])
def test_a_token_that_cannot_be_a_header_is_refused_without_being_quoted(call, token):
    with mock_server() as mock, pytest.raises(InvalidInput, match=r"^token: it must be one word") as raised:
        call(mock.address, "estimate", token=token)
    assert TOKEN not in "".join(traceback.format_exception(raised.value)) + repr(raised.value)


@pytest.mark.parametrize("method", CALL_KINDS)
def test_a_wrong_token_is_not_retried_or_shown(call, method, caplog):
    caplog.set_level("DEBUG")
    with mock_server(lambda _number, context: context.abort(grpc.StatusCode.UNAUTHENTICATED, "who?")) as mock:
        error = rpc_error(call, mock.address, method, token=TOKEN)
        with Client(mock.address, token=TOKEN) as client:
            shown = f"{client!r} {vars(client)} {error!r} {traceback.format_exception(error)} {caplog.text}"
    assert (error.code(), len(mock.calls)) == (grpc.StatusCode.UNAUTHENTICATED, 1)
    assert TOKEN not in shown


def test_a_token_leaves_loopback_unencrypted_only_when_told_to(call):
    with mock_server() as mock:
        non_loopback = f"0.0.0.0:{mock.port}"  # Not a loopback address, but it reaches the mock.
        with pytest.raises(
            InvalidInput, match=f"unencrypted; write tls://{non_loopback}, or plaintext://{non_loopback}"
        ):
            call(non_loopback, "estimate", token=TOKEN)
        call(non_loopback, "estimate")
        for address in f"plaintext://{non_loopback}", f"localhost:{mock.port}", f"dns:///127.0.0.1:{mock.port}":
            call(address, "estimate", token=TOKEN)
    assert [authorization for _, authorization in mock.calls] == [None] + [f"Bearer {TOKEN}"] * 3


def test_a_token_for_loopback_bypasses_a_proxy(monkeypatch):
    with mock_server() as mock, mock_server() as proxy:
        monkeypatch.setenv("grpc_proxy", f"http://{proxy.address}")
        monkeypatch.setenv("no_grpc_proxy", "none.invalid")
        assert rpc_error(blocking, mock.address, "estimate", timeout=5).code() == grpc.StatusCode.UNAVAILABLE
        assert blocking(mock.address, "estimate", token=TOKEN).fights == 7


def test_tls_trusts_the_given_ca_or_else_the_systems(call, ca, tmp_path, monkeypatch):
    trustme.CA().cert_pem.write_to_path(other_ca := tmp_path / "other_ca.pem")
    with mock_server(certificate=CERTIFICATE) as mock:
        assert "CERTIFICATE_VERIFY_FAILED" in rpc_error(call, mock.address, "estimate", token=TOKEN).details()
        monkeypatch.setenv("SSL_CERT_FILE", str(ca))  # The system's authorities.
        assert "CERTIFICATE_VERIFY_FAILED" in rpc_error(call, mock.address, "estimate", ca=other_ca).details()
        assert not mock.calls
        assert call(mock.address, "estimate").fights == 7
        assert call(mock.address.removeprefix("tls://"), "estimate", ca=str(ca)).fights == 7


@pytest.mark.skipif(not shutil.which("openssl"), reason="it needs `openssl rehash`")
@pytest.mark.parametrize(
    ("variable", "value", "is_trusted"),
    [
        ("SSL_CERT_FILE", "{0}/ca.pem", True),
        ("SSL_CERT_DIR", "{0}/hashed", True),
        ("SSL_CERT_DIR", "{0}/missing:{0}/hashed", True),
        ("SSL_CERT_DIR", "{0}", False),
        ("GRPC_DEFAULT_SSL_ROOTS_FILE_PATH", "{0}/ca.pem", True),
        ("GRPC_DEFAULT_SSL_ROOTS_FILE_PATH", "{0}/missing", False),
    ],
)
def test_tls_trusts_what_ssl_or_grpc_would(call, ca, tmp_path, monkeypatch, variable, value, is_trusted):
    (hashed := tmp_path / "hashed").mkdir()
    shutil.copy(ca, hashed)
    subprocess.run(["openssl", "rehash", hashed], check=True)
    trustme.CA().cert_pem.write_to_path(other_ca := tmp_path / "other_ca.pem")
    for other in "SSL_CERT_FILE", "GRPC_DEFAULT_SSL_ROOTS_FILE_PATH":  # One that is set must not hide another.
        monkeypatch.setenv(other, str(other_ca))
    monkeypatch.setenv(variable, value.format(tmp_path))
    with mock_server(certificate=CERTIFICATE) as mock:
        if is_trusted:
            assert call(mock.address, "estimate").fights == 7
        else:
            assert "CERTIFICATE_VERIFY_FAILED" in rpc_error(call, mock.address, "estimate").details()


def test_tls_trusts_the_systems_store(monkeypatch):
    """No test can add to that store, so this looks at what gRPC is given."""
    for variable in "SSL_CERT_FILE", "SSL_CERT_DIR", "GRPC_DEFAULT_SSL_ROOTS_FILE_PATH":
        monkeypatch.delenv(variable, raising=False)
    if not (system := set(ssl.create_default_context().get_ca_certs(True))):
        pytest.skip("the system trusts no authority")
    given, credentials = [], grpc.ssl_channel_credentials
    monkeypatch.setattr(grpc, "ssl_channel_credentials", lambda roots: given.append(roots) or credentials(roots))
    with mock_server() as mock:
        Client(f"tls://{mock.address}").close()
    assert system <= set(ssl.create_default_context(cadata=given[0].decode("ascii", "ignore")).get_ca_certs(True))


def test_an_unusable_ca_file_is_rejected(ca, tmp_path):
    with mock_server() as mock:
        for scheme, file, cause in (
            ("tls", tmp_path / "none.pem", "cannot be read: No such file"),
            ("tls", tmp_path, "cannot be read: Is a directory"),
            ("tls", AMBUSH, "holds no certificate"),
            ("plaintext", ca, "no certificate to check"),
        ):
            with pytest.raises(InvalidInput, match=f"^ca: .*{cause}"):
                Client(f"{scheme}://{mock.address}", ca=file)


@pytest.mark.parametrize("name", ["close", *ARGUMENTS])
def test_a_blocking_method_shows_no_trace_of_the_coroutine_behind_it(name):
    method, shared = getattr(Client, name), getattr(AsyncClient, name)
    assert (method.__qualname__, method.__doc__) == (f"Client.{name}", shared.__doc__)
    assert inspect.signature(method).parameters == inspect.signature(shared).parameters
    assert "Async" not in f"{typing.get_type_hints(method)['return']} {inspect.signature(method)}"
    assert not inspect.iscoroutinefunction(inspect.unwrap(method))  # Or a mock of the client may be asynchronous.
    assert pickle.loads(pickle.dumps(method)) is method
