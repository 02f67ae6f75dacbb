"""`fracas loadtest`, against mock servers whose delays and rejections are known, and against the real one."""

import contextlib
import json
import math
import random
import signal
import subprocess
import threading
import time

import grpc
import numpy
import pytest
from typer.testing import CliRunner

from fracas.v1.simulator_pb2 import EstimateRequest
from fracas_cli.loadtest.driver import LoadDriver
from fracas_cli.loadtest.stats import LatencyHistogram
from fracas_cli.main import app
from fracas_client._credentials import ChannelConfig
from support.helpers import ROOT
from support.mock_server import mock_server, reject
from tools.local_server import FRACAS


def loadtest(address, *flags, stdin=None):
    arguments = ["loadtest", "--server", address, *map(str, flags)]
    return CliRunner().invoke(app, arguments, input=stdin, catch_exceptions=False)


def load_stats(address, *flags, code=0):
    run = loadtest(address, "--json", *flags)
    assert run.exit_code == code, run.output
    return json.loads(run.stdout)


def mixed(number, context):
    """After the call that warms up: of every five, one is refused, one fails each way, and two take 100 ms."""
    if number % 5 == 1:
        reject(context, 0.001)
    elif number % 5 == 2:
        reject(context)
    elif number % 5 == 3:
        context.abort(grpc.StatusCode.INTERNAL, "a bug")
    time.sleep(0.1)


def test_each_call_is_sent_once_and_counted_by_how_it_ended():
    with mock_server(mixed) as mock:
        got = load_stats(mock.address, "--rate", "50/s", "--time", "400ms", "--fights", "2k", code=1)
    assert (got["calls"], got["answered"], got["refused"], len(mock.calls)) == (20, 8, 4, 21)
    assert got["failed"] == {"RESOURCE_EXHAUSTED": 4, "INTERNAL": 4}
    assert got["answered_ms"]["p50"] >= 100 > 0 < got["refused_ms"]["p50"] < got["answered_ms"]["p50"]
    assert 0 < got["throughput"] <= 8 / 0.48  # The last call is due at 380 ms.
    sent = EstimateRequest.FromString(mock.requests[-1])
    assert (sent.fights, sent.scenario_text) == (2000, (ROOT / "examples/ambush.yaml").read_text())


def test_the_table():
    with mock_server(mixed) as mock:
        lines = loadtest(mock.address, "--rate", 50, "--time", 0.1).stdout.splitlines()
    assert lines[0] == "5 calls at 50 a second for 0.1 s"
    assert lines[3].split() == ["calls", "share", "p50", "p90", "p99", "max"]
    rows = {tuple(line.split()[:3]): line.count(" ms") for line in lines[4:8]}
    failed = {("INTERNAL", "1", "20.0%"): 0, ("RESOURCE_EXHAUSTED", "1", "20.0%"): 0}
    assert rows == {("answered", "2", "40.0%"): 4, ("refused", "1", "20.0%"): 4, **failed}
    assert "The first INTERNAL: a bug" in lines
    assert lines[-1].startswith("The driver ")


def test_calls_do_not_wait_for_answers():
    barrier = threading.Barrier(10)
    with mock_server(lambda number, _context: number and barrier.wait(10), threads=10) as mock:
        got = load_stats(mock.address, "--rate", 50, "--time", 0.2)
    assert (got["answered"], got["refused_ms"]) == (10, None)
    assert got["answered_ms"]["max"] >= 180  # The first waited for the tenth to fall due.


def test_a_queue_shows_in_the_latency_and_the_throughput():
    with mock_server(lambda _number, _context: time.sleep(0.05), threads=1) as mock:
        got = load_stats(mock.address, "--rate", 100, "--time", 0.1)
    assert got["answered_ms"]["max"] >= 10 * 50 - 90
    assert got["throughput"] <= 20


def stalled_run(seconds):
    """Ten calls are due in 100 ms, and the driver stalls as it sends the first."""
    with mock_server() as mock:
        driver = LoadDriver(ChannelConfig(mock.address, None, None), EstimateRequest(), 10)
        send, stalls = driver._send, iter([seconds])
        driver._send = lambda: time.sleep(next(stalls, 0)) or send()
        with contextlib.closing(driver):
            return driver.run(100, 0.1).as_dict()


def test_a_driver_that_stalls_says_so_and_still_times_from_when_calls_were_due():
    got = stalled_run(0.3)
    assert (got["answered"], got["driver_fell_behind"]) == (10, True)
    assert got["answered_ms"]["p50"] >= 250 <= got["driver_late_ms"]["max"]


def test_calls_that_are_too_late_are_left_out(monkeypatch):
    monkeypatch.setattr("fracas_cli.loadtest.driver.MAX_LATE_SECONDS", 0.2)
    got = stalled_run(0.3)
    assert (got["answered"], got["unsent"], got["driver_fell_behind"]) == (1, 9, True)


@pytest.mark.parametrize(("bound", "value"), [("MAX_IN_FLIGHT", 3), ("MAX_BYTES_IN_FLIGHT", 3_500)])
def test_calls_in_flight_are_bounded_and_time_out(monkeypatch, bound, value):
    monkeypatch.setattr(f"fracas_cli.loadtest.driver.{bound}", value)
    over = threading.Event()
    with mock_server(lambda number, _context: number and over.wait(10)) as mock:
        run = loadtest(mock.address, "-", "--rate", 200, "--time", 0.05, "--timeout", 0.4, "--json", stdin="#" * 1000)
        over.set()
    got = json.loads(run.stdout)
    assert (got["failed"], got["unsent"], got["driver_fell_behind"]) == ({"DEADLINE_EXCEEDED": 3}, 7, True)


def test_a_server_that_is_busy_from_the_start_is_still_measured():
    with mock_server(lambda _number, context: reject(context, 1)) as mock:
        got = load_stats(mock.address, "--rate", 100, "--time", 0.05)
    assert (got["refused"], got["throughput"], got["answered_ms"]) == (5, 0, None)


@pytest.mark.heavy
def test_ctrl_c_prints_the_results_so_far():
    stuck, over = threading.Event(), threading.Event()

    def hang(number, _context):
        if number == 3:
            stuck.set()
            over.wait(30)

    with mock_server(hang) as mock:
        flags = "--server", mock.address, "--rate", "20", "--time", "1min", "--timeout", "1min", "--json"
        with subprocess.Popen([*FRACAS, "loadtest", *flags], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
            assert stuck.wait(30)
            process.send_signal(signal.SIGINT)
            out, err = process.communicate(timeout=20)
        over.set()
    got = json.loads(out)
    assert (process.returncode, err, got["interrupted"]) == (130, b"", True)
    assert got["calls"] == got["answered"] + got["abandoned"]
    assert (got["answered"] >= 1, got["abandoned"] >= 1, got["seconds"] < 30) == (True, True, True)


def test_percentiles_agree_with_numpy_in_bounded_memory():
    rng, times = random.Random(1), LatencyHistogram()
    assert math.isnan(times.percentile(99))
    samples = [rng.lognormvariate(-4, 1.5) for _ in range(50_000)]
    for seconds in samples:
        times.add(seconds)
    exact = 1000 * numpy.percentile(samples, [50, 90, 99, 100], method="inverted_cdf")
    assert list(times.summary().values()) == pytest.approx(exact, rel=0.005)
    assert len(times._milliseconds) < 5_000


def test_the_real_server(server):
    got = load_stats(server.address, "--rate", 20, "--time", 0.5, "--fights", 100)
    assert (got["calls"], got["answered"], got["failed"], got["interrupted"]) == (10, 10, {}, False)


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        (("--rate", 0), "--rate: must be from 0.01 to 10,000"),
        (("--rate", 10_001), "--rate: must be"),
        (("--rate", "fast"), "is not a number"),
        (("--time", "61min"), "--time: must be"),
        (("--timeout", -1), "--timeout: must be"),
        (("--fights", "1e12"), "--fights: "),
        (("-",), "standard input:1: "),
        (("missing.yaml",), "missing.yaml"),
    ],
)
def test_invalid_input(server, flags, expected):
    run = loadtest(server.address, *flags, stdin="sides: 3")
    assert (run.exit_code, run.stdout) == (2, "")
    assert expected in run.stderr


def test_there_is_no_default_server():
    run = CliRunner().invoke(app, ["loadtest", "--help"])
    assert "[required]" in run.stdout.partition("--server")[2].partition("--rate")[0]
