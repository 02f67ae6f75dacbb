"""Valid requests with their headers, framing or bodies mutated at random."""

import contextlib
import gzip
import random
import socket
from collections import Counter

from google.protobuf import json_format
from grpc_health.v1 import health_pb2

from fracas.v1 import job_pb2
from fracas.v1 import simulator_pb2 as pb
from support.helpers import armed, fight
from support.http_client import PROTOCOLS, call, envelope, is_enveloped, path_of

CASES = 400
ESTIMATE = pb.EstimateRequest(scenario_text=fight(armed("1d6")), fights=2)
REQUESTS = {
    "Estimate": ESTIMATE,
    "StreamEstimate": pb.StreamEstimateRequest(request=ESTIMATE),
    "Replay": pb.ReplayRequest(scenario_text=ESTIMATE.scenario_text),
    "ListJobs": job_pb2.ListJobsRequest(page_size=1),
    "Check": health_pb2.HealthCheckRequest(),
}
HEADERS = (
    *("content-type", "content-encoding", "connect-content-encoding", "grpc-encoding", "transfer-encoding", "expect"),
    *(
        "connect-timeout-ms",
        "grpc-timeout",
        "connect-protocol-version",
        "authorization",
        "x-request-id",
        "origin",
        "host",
    ),
)
VALUES = "", "gzip", "br", "0", "-1", "1", "1n", "9" * 5000, "99999999H", "²", "\xff\x00", "[::1", "chunked", "%zz"


def mutate(data, rng):
    at = rng.choice([rng.randrange(6), rng.randrange(len(data) + 1)])
    return data[:at] + rng.randbytes(rng.randrange(3)) + data[at + rng.choice([0, 1, 2, len(data)]) :]


def mutated_request(rng):
    name, protocol = rng.choice(list(REQUESTS)), rng.choice(PROTOCOLS)
    codec, is_packed, framed = protocol.partition("+")[2], rng.random() < 0.3, is_enveloped(name, protocol)
    body = json_format.MessageToJson(REQUESTS[name]).encode() if codec == "json" else REQUESTS[name].SerializeToString()
    steps = [lambda data: data, *[gzip.compress] * is_packed, *[lambda data: envelope(data, is_packed)] * framed]
    for step in steps:
        body = mutate(step(body), rng) if rng.random() < 0.25 else step(body)
    headers = {"host": "localhost", "connection": "close", "content-length": len(body)}
    headers["content-type"] = f"application/{protocol if framed else codec}"
    headers |= dict.fromkeys(HEADERS[1:4] * is_packed, "gzip")
    headers |= {rng.choice(HEADERS): rng.choice(VALUES) for _ in range(rng.randrange(2))}
    lines = [f"POST {path_of(name)} HTTP/1.1", *(f"{key}: {value}" for key, value in headers.items())]
    return "\r\n".join([*lines, "", ""]).encode("latin-1") + body


def test_no_request_causes_an_internal_error(http):
    host, port = http.split(":")
    statuses = Counter()
    for case in range(CASES):
        answer = b""
        with (
            socket.create_connection((host, int(port)), timeout=30) as connection,
            contextlib.suppress(ConnectionError),
        ):
            connection.sendall(request := mutated_request(random.Random(case)))
            if b"transfer-encoding: chunked" in request:  # The server would wait for the rest.
                connection.shutdown(socket.SHUT_WR)
            answer = connection.makefile("rb").read()
        assert b"the server failed" not in answer, case
        statuses[answer[9:12]] += 1
    assert (statuses[b"500"], statuses[b"200"] > CASES / 4, statuses[b"400"] > CASES / 20) == (0, True, True)
    assert call(http, "Estimate", ESTIMATE).messages[0].estimate.fights == 2
