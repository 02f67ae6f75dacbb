"""What the two clients share."""

import contextlib
import re
from collections.abc import AsyncGenerator, Generator, Iterator
from typing import Any, TypeVar, cast

import grpc
from google.rpc import error_details_pb2, status_pb2

from fracas.v1.scenario_pb2 import Problem
from fracas_sim.scenario.problems import InvalidInput

Q = TypeVar("Q")
T = TypeVar("T")

DEFAULT_ADDRESS = "127.0.0.1:50051"
CHANNEL_OPTIONS = [
    ("grpc.max_receive_message_length", 1 << 30),  # A full batch or a large sweep passes the usual 4 MB.
    ("grpc.max_reconnect_backoff_ms", 1_000),  # So that a server that has restarted is soon found again.
]

_LINE = re.compile(r"line (\d+): (.*)", re.DOTALL)


@contextlib.contextmanager
def refusals() -> Iterator[None]:
    """Raise a server's refusal as the `InvalidInput` that the library would raise. Other errors stay gRPC's."""
    try:
        yield
    except grpc.RpcError as error:
        if problems := list(_problems(error)):
            raise InvalidInput(problems) from error
        raise


def read(call: Iterator[T]) -> Generator[T, None, None]:
    try:
        with refusals():
            yield from call
    finally:
        cast(Any, call).cancel()


@contextlib.asynccontextmanager
async def reading(call: "grpc.aio.UnaryStreamCall[Q, T]") -> AsyncGenerator["grpc.aio.UnaryStreamCall[Q, T]", None]:
    try:
        with refusals():
            yield call
    finally:
        call.cancel()


def _problems(error: grpc.RpcError) -> Iterator[Problem]:
    for key, value in cast(Any, error).trailing_metadata() or ():
        if key == "grpc-status-details-bin":
            for detail in status_pb2.Status.FromString(value).details:
                if detail.Unpack(request := error_details_pb2.BadRequest()):
                    yield from map(_problem, request.field_violations)


def _problem(violation: Any) -> Problem:
    if placed := _LINE.fullmatch(violation.description):
        return Problem(field=violation.field, line=int(placed[1]), message=placed[2])
    return Problem(field=violation.field, message=violation.description)
