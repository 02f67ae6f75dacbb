"""What a server's error says beyond its code: the faults of the input, or when to call again."""

import contextlib
import re
from collections.abc import Iterator
from typing import Any, cast

import grpc
from google.protobuf.message import DecodeError
from google.rpc import error_details_pb2, status_pb2

from fracas.v1.scenario_pb2 import Problem
from fracas_sim.scenario.problems import InvalidInput

_LINE = re.compile(r"line (\d+): (.*)", re.DOTALL)


def raise_faults(error: grpc.RpcError) -> None:
    """Raise the `InvalidInput` that the library would raise, if that is what the error stands for."""
    requests = _details(error, error_details_pb2.BadRequest)
    if problems := [_problem(violation) for request in requests for violation in request.field_violations]:
        raise InvalidInput(problems) from error


def retry_delay(error: grpc.RpcError) -> float | None:
    """The seconds that a busy server asks for. None for any other error, such as a request that is too large."""
    if error.code() == grpc.StatusCode.RESOURCE_EXHAUSTED:
        for info in _details(error, error_details_pb2.RetryInfo):
            return max(0.0, float(info.retry_delay.seconds + info.retry_delay.nanos / 1e9))
    return None


def _details(error: grpc.RpcError, kind: type) -> Iterator[Any]:
    for key, value in cast(Any, error).trailing_metadata() or ():
        if key == "grpc-status-details-bin":
            with contextlib.suppress(DecodeError):  # The code and the words still stand.
                for detail in status_pb2.Status.FromString(value).details:
                    if detail.Unpack(message := kind()):
                        yield message


def _problem(violation: Any) -> Problem:
    if placed := _LINE.fullmatch(violation.description):
        return Problem(field=violation.field, line=int(placed[1]), message=placed[2])
    return Problem(field=violation.field, message=violation.description)
