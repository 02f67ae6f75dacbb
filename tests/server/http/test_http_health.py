"""Probes, and callers that vanish."""

import os
from pathlib import Path

import pytest
from grpc_health.v1.health_pb2 import HealthCheckRequest, HealthCheckResponse

from support.http_client import call, connection_to, raw_request, send
from tools.local_server import local_server


def test_healthz_is_503_until_the_kernel_is_loaded(tmp_path):
    env = {**os.environ, "FRACAS_CACHE_DIR": str(tmp_path)}
    with local_server("--http", "127.0.0.1:0", until="listening", env=env) as server:
        server.wait_for("Compiling")
        assert raw_request(server.http_address, "GET", "/healthz")[::2] == (503, "NOT_SERVING\n")
        assert raw_request(server.http_address, "HEAD", "/healthz")[::2] == (503, "")
        [listed] = call(server.http_address, "List").messages
        assert {each.status for each in listed.statuses.values()} == {HealthCheckResponse.NOT_SERVING}


@pytest.mark.skipif(not Path("/proc/net/tcp").exists(), reason="only Linux lists its sockets' timers")
def test_a_silent_stream_has_tcp_keepalive(http):
    with connection_to(http) as connection:
        send(connection, "Watch", HealthCheckRequest())
        ends = [f"0100007F:{end[1]:04X}" for end in (connection.sock.getpeername(), connection.sock.getsockname())]
        connection.getresponse().read(5)
        connection.sock.send(b"\r\n")  # It carries the acknowledgement, so the timer is not that of retransmission.
        [timer] = [row[5] for row in map(str.split, Path("/proc/net/tcp").read_text().splitlines()) if row[1:3] == ends]
    kind, ticks = (int(part, 16) for part in timer.split(":"))
    assert (kind, ticks <= 60 * os.sysconf("SC_CLK_TCK")) == (2, True)
