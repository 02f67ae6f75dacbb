"""The fuzz targets that call a local server over gRPC. They include the methods that need the job store."""

import contextlib
import queue
from collections.abc import Iterator
from functools import partial
from random import Random
from typing import Any

import grpc
from google.protobuf.message_factory import GetMessageClass

from fracas.v1 import job_pb2
from fracas.v1.agent_pb2 import PlayRequest
from fracas_sim.cancellation import Cancel, Cancelled
from fracas_sim.errors import invalid_input
from tools.fuzz import inputs
from tools.fuzz.targets import Target, check_response
from tools.local_server import LocalServer

_TIMEOUT_SECONDS = 1
_CANCELLED_CODES = ("DEADLINE_EXCEEDED", "CANCELLED")
_REJECTED_CODES = ("INVALID_ARGUMENT", "FAILED_PRECONDITION", "NOT_FOUND", "ALREADY_EXISTS", "RESOURCE_EXHAUSTED")
_MAX_STORED_JOBS = 5


def server_targets(server: LocalServer, channel: grpc.Channel) -> dict[str, Target]:
    attempt = _Client(server, channel).attempt
    return {name: Target(partial(inputs.random_request, name), partial(attempt, name)) for name in inputs.METHODS}


class _Client:
    def __init__(self, server: LocalServer, channel: grpc.Channel) -> None:
        self._server, self._channel, self._jobs = server, channel, list[str]()

    def attempt(self, method: str, request: Any, random: Random, _cancel: Cancel) -> None:
        if self._jobs and hasattr(request, "name") and random.random() < 0.5:
            request.name = random.choice(self._jobs)
        try:
            for response in self._call(method, request, random):
                check_response(response)
                if method == "SubmitJob":
                    self._watch_and_cancel(response.job.name, random)
        except grpc.RpcError as error:
            assert self._server.process.poll() is None, "the server died"
            if error.code().name in _CANCELLED_CODES:
                raise Cancelled from None
            if error.code().name not in _REJECTED_CODES:
                raise AssertionError("".join(self._server.log[-30:])) from error
            raise invalid_input(error.details() or "") from None

    def _watch_and_cancel(self, name: str, random: Random) -> None:
        """Watch the job briefly, and leave nothing running."""
        self._jobs.append(name)
        try:
            for response in self._call("WatchJob", job_pb2.WatchJobRequest(name=name), random):
                assert response.job.state != job_pb2.JOB_STATE_FAILED, response.job.error
        finally:
            list(self._call("CancelJob", job_pb2.CancelJobRequest(name=name), random))
            if len(self._jobs) > _MAX_STORED_JOBS:
                with contextlib.suppress(grpc.RpcError):  # A fuzzed call may have deleted it.
                    list(self._call("DeleteJob", job_pb2.DeleteJobRequest(name=self._jobs.pop(0)), random))

    def _call(self, name: str, request: Any, random: Random) -> Iterator[Any]:
        """On the wire, every call is a bidirectional stream."""
        method, requests = inputs.METHODS[name], queue.SimpleQueue[Any]()
        call = self._channel.stream_stream(
            f"/{method.containing_service.full_name}/{name}",
            type(request).SerializeToString,
            GetMessageClass(method.output_type).FromString,
        )
        requests.put(request)
        try:
            sent = iter(requests.get, None) if method.client_streaming else iter([request])
            response: Any
            for response in call(sent, timeout=_TIMEOUT_SECONDS):
                yield response
                if method.client_streaming and response.batch:
                    requests.put(PlayRequest(answers=inputs.random_answers(response, random)))
        finally:
            requests.put(None)
