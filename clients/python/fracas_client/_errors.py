"""Reads the details of a gRPC status: the errors in the input, or the delay before a retry."""

import contextlib
import re
from collections.abc import Iterator
from typing import Any, cast

import grpc
from google.protobuf.message import DecodeError
from google.rpc import error_details_pb2, status_pb2

from fracas.v1.scenario_pb2 import Problem
from fracas_sim.errors import InvalidInput

_LINE = re.compile(r"line (\d+): (.*)", re.DOTALL)


def raise_if_invalid_input(error: grpc.RpcError) -> None:
    """Raise the `InvalidInput` that the library would raise, if that is what the error stands for."""
    requests = _status_details(error, error_details_pb2.BadRequest)
    if problems := [_parse_violation(violation) for request in requests for violation in request.field_violations]:
        raise InvalidInput(problems) from error


def retry_delay(error: grpc.RpcError) -> float | None:
    """The seconds that a busy server asks for. None for any other error, such as a request that is too large."""
    if error.code() == grpc.StatusCode.RESOURCE_EXHAUSTED:
        for info in _status_details(error, error_details_pb2.RetryInfo):
            return max(0.0, float(info.retry_delay.seconds + info.retry_delay.nanos / 1e9))
    return None


def _status_details(error: grpc.RpcError, kind: type) -> Iterator[Any]:
    for key, value in cast(Any, error).trailing_metadata() or ():
        if key == "grpc-status-details-bin":
            with contextlib.suppress(DecodeError):  # The status code and message are still usable.
                for detail in status_pb2.Status.FromString(value).details:
                    if detail.Unpack(message := kind()):
                        yield message


def _parse_violation(violation: Any) -> Problem:
    if with_line := _LINE.fullmatch(violation.description):
        return Problem(field=violation.field, line=int(with_line[1]), message=with_line[2])
    return Problem(field=violation.field, message=violation.description)
