"""`--server` with tokens and TLS, and the command's messages when it cannot connect."""

import datetime
from concurrent.futures import ThreadPoolExecutor

import grpc
import pytest
import trustme
from typer.testing import CliRunner

from fracas_cli.main import app
from fracas_client import Client
from support.helpers import AMBUSH
from support.mock_server import mock_server, reject
from tools.local_server import local_server

TOKEN = "s3cret-t0ken"
AUTHORITY = trustme.CA()
CERTIFICATE = AUTHORITY.issue_cert("127.0.0.1")
COMMANDS = [
    *((name, AMBUSH) for name in ("estimate", "replay", "validate", "gear", "study", "loadtest")),
    *((name,) for name in ("rules", "bestiary")),
    *(("job", name, "jobs/1") for name in ("get", "watch", "cancel", "delete")),
    ("job", "submit", AMBUSH),
    ("job", "list"),
    ("odds", "d6"),
    ("tournament", "simple", "tactical"),
]


def fracas(server, *arguments, token=None, ca=None):
    env = {"FRACAS_TOKEN": token, "FRACAS_CA": ca and str(ca)}
    run = CliRunner().invoke(
        app, [*map(str, arguments or ["rules"]), "--server", server], env=env, catch_exceptions=False
    )
    assert TOKEN not in run.output
    return run.exit_code, run.stderr


@pytest.fixture
def ca(tmp_path):
    AUTHORITY.cert_pem.write_to_path(file := tmp_path / "ca.pem")
    return file


def deny(_number, context):
    context.abort(grpc.StatusCode.UNAUTHENTICATED, "who?")


@pytest.mark.parametrize("command", COMMANDS, ids=lambda command: " ".join(map(str, command[:2])).split(" /")[0])
def test_every_command_takes_its_token_and_authority_from_the_environment(command, ca):
    with mock_server(deny, certificate=CERTIFICATE) as mock:
        stderr = fracas(mock.address, *command, token=f" {TOKEN}\n", ca=ca)
    assert stderr == (1, f"error: the server at {mock.address} does not accept the token in FRACAS_TOKEN\n")
    assert [authorization for _, authorization in mock.calls] == [f"Bearer {TOKEN}"]


@pytest.mark.parametrize("token", [None, " "])
def test_a_missing_token(token):
    with mock_server(deny) as mock:
        assert fracas(mock.address, token=token)[1].endswith("needs a token; put yours in FRACAS_TOKEN\n")


@pytest.mark.parametrize(
    ("certificate", "scheme", "trusts", "expected"),
    [
        (CERTIFICATE, "tls://", False, "name its authority's PEM file in FRACAS_CA"),
        (CERTIFICATE, "", True, "if it uses TLS, write tls://127.0.0.1:"),
        (None, "tls://", True, "does not use TLS"),
        (AUTHORITY.issue_cert("other.test"), "tls://", True, "a certificate for another name than 127.0.0.1\n"),
        (
            AUTHORITY.issue_cert("127.0.0.1", not_after=datetime.datetime(2020, 1, 1)),
            "tls://",
            True,
            "not trusted (certificate has expired)\n",
        ),
    ],
    ids=["untrusted", "plain text to TLS", "TLS to plain text", "wrong hostname", "expired"],
)
def test_a_handshake_that_fails(certificate, scheme, trusts, expected, ca):
    with mock_server(certificate=certificate) as mock:
        code, stderr = fracas(f"{scheme}127.0.0.1:{mock.port}", token=TOKEN, ca=ca if trusts else None)
    assert (code, mock.calls) == (1, [])
    assert expected in stderr


def test_a_busy_server_is_waited_for_and_then_named():
    with mock_server(lambda number, context: number == 1 or reject(context, 90 if number else 0.01)) as mock:
        assert fracas(mock.address) == (0, "")
        assert fracas(mock.address) == (
            1,
            f"error: the server at {mock.address} is busy, and asks for another try in 90 s: busy\n",
        )
    with mock_server(lambda _number, context: reject(context)) as mock:
        assert fracas(mock.address)[1].endswith("answered RESOURCE_EXHAUSTED: busy\n")


def test_settings_that_are_refused_before_any_call(tmp_path):
    with mock_server() as mock:
        for address, settings, expected in (
            (f"0.0.0.0:{mock.port}", {"token": TOKEN}, "FRACAS_TOKEN: it would cross the network unencrypted"),
            (mock.address, {"token": f"{TOKEN} and more"}, "FRACAS_TOKEN: it must be one word"),
            (f"tls://{mock.address}", {"ca": tmp_path / "none.pem"}, "FRACAS_CA: "),
            (f"https://{mock.address}", {}, "is not HOST:PORT or tls://HOST:PORT"),
            (f"tls://{TOKEN}@{mock.address}", {}, "a token goes in FRACAS_TOKEN"),
        ):
            code, stderr = fracas(address, **settings)
            assert (code, expected in stderr) == (2, True), stderr
    assert not mock.calls


def test_addresses_as_typed(ca):
    with mock_server(certificate=CERTIFICATE) as secure, mock_server() as plain:
        for address in (
            f" TLS://127.0.0.1:{secure.port}/ ",
            f"tls://:{secure.port}",
            f"plaintext://0.0.0.0:{plain.port}",
        ):
            assert fracas(address, token=TOKEN, ca=ca) == (0, "")
    assert (len(secure.calls), len(plain.calls)) == (2, 1)


@pytest.mark.heavy
def test_the_real_server_with_tls_a_token_and_a_limit_of_one_call(ca, tmp_path):
    token = TOKEN * 2
    CERTIFICATE.private_key_and_cert_chain_pem.write_to_path(pem := tmp_path / "server.pem")
    (tokens := tmp_path / "tokens").write_text(token)
    flags = "--tls-cert", pem, "--tls-key", pem, "--tokens", tokens, "--max-calls", 1
    with (
        local_server(*map(str, flags)) as server,
        Client(address := f"tls://{server.address}", token=token, ca=ca) as client,
    ):
        for command in ("study", AMBUSH, "--fights", 10), ("loadtest", "--time", 0.1, "--fights", 10):
            assert fracas(address, *command, token=token, ca=ca)[0] == 0
        assert "does not accept the token" in fracas(address, token=TOKEN, ca=ca)[1]
        assert "needs a token" in fracas(address, ca=ca)[1]
        assert "if it uses TLS" in fracas(server.address, token=token)[1]

        reports = client.stream_estimate(AMBUSH, fights=10**8)
        next(reports)
        with ThreadPoolExecutor(1) as pool:
            waiting = pool.submit(list, client.replay(AMBUSH))
            server.wait_for("code=RESOURCE_EXHAUSTED", 10)
            reports.close()
            assert waiting.result()[0].HasField("fight_started")
    assert TOKEN not in "".join(server.log)
