"""A gRPC server on loopback that does what a test tells it to."""

import contextlib
import time
from concurrent.futures import ThreadPoolExecutor

import grpc
from google.rpc import code_pb2, error_details_pb2, status_pb2
from grpc_status import rpc_status

from fracas.v1 import agent_pb2, job_pb2, simulator_pb2

_DONE = job_pb2.Job(name="jobs/1", state=job_pb2.JOB_STATE_SUCCEEDED, result={"complete": True}, end_time={})
_RESPONSES = {
    "Estimate": simulator_pb2.EstimateResponse(estimate={"fights": 7}),
    "SubmitJob": job_pb2.SubmitJobResponse(job=_DONE),
    "WatchJob": job_pb2.WatchJobResponse(job=_DONE),
    "Play": agent_pb2.PlayResponse(match={}),
}


def reject(context, seconds=None):
    """End the call as a busy server does, or with no `seconds` as for a request that is too large."""
    status = status_pb2.Status(code=code_pb2.RESOURCE_EXHAUSTED, message="busy")
    if seconds is not None:
        status.details.add().Pack(
            error_details_pb2.RetryInfo(retry_delay={"nanos": int(seconds % 1 * 1e9), "seconds": int(seconds)})
        )
    context.abort_with_status(rpc_status.to_status(status))


class MockServer(grpc.GenericRpcHandler):
    """Answers every method with one message. `before` and `after` get the call's number, from 0, and its context."""

    def __init__(self, before, after):
        self.before, self.after = before, after
        self.rejects_early = False  # Whether `before` also runs before the request is read.
        self.port, self.address = 0, ""
        self.calls, self.times, self.requests = [], [], []  # Each call is its method and its authorization.

    def service(self, details):
        method, number = details.method.rpartition("/")[2], len(self.calls)
        self.calls.append((method, dict(details.invocation_metadata).get("authorization")))
        self.times.append(time.monotonic())

        def answer(requests, context):
            if self.rejects_early:
                self.before(number, context)
            self.requests.append(next(requests))
            self.before(number, context)
            yield _RESPONSES[method].SerializeToString() if method in _RESPONSES else b""
            self.after(number, context)

        return grpc.stream_stream_rpc_method_handler(answer)  # On the wire, any call is a bidirectional stream.


def _nothing(_number, _context):
    pass


@contextlib.contextmanager
def mock_server(before=_nothing, after=_nothing, certificate=None, threads=8):
    mock = MockServer(before, after)
    with ThreadPoolExecutor(threads) as pool:
        server = grpc.server(pool, [mock])
        if certificate is None:
            mock.port = server.add_insecure_port("127.0.0.1:0")
        else:
            pair = certificate.private_key_pem.bytes(), certificate.cert_chain_pems[0].bytes()
            mock.port = server.add_secure_port("127.0.0.1:0", grpc.ssl_server_credentials([pair]))
        mock.address = f"{'tls://' * bool(certificate)}127.0.0.1:{mock.port}"
        server.start()
        try:
            yield mock
        finally:
            server.stop(None).wait()
