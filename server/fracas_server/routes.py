"""The table of RPCs that both transports serve."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple, TypeVar

from google.protobuf import descriptor_pool, message_factory
from google.protobuf.descriptor import MethodDescriptor
from google.protobuf.message import DecodeError, Message

from fracas_server.call_context import CallContext
from fracas_server.concurrency_limits import CallKind
from fracas_sim.errors import invalid_input

F = TypeVar("F", bound=Callable[..., Any])


class Route(NamedTuple):
    """`handler` is a coroutine function, or for a streamed response an async generator function.

    It takes a request and a `CallContext`. On a bidirectional stream, the request is an async iterator of them.
    """

    method: MethodDescriptor
    handler: Callable[[Any, CallContext], Any]
    kind: CallKind
    can_validate: bool  # Whether `Validate` takes the same input.

    @property
    def request_type(self) -> type[Message]:
        return message_factory.GetMessageClass(self.method.input_type)

    def parse(self, data: bytes) -> Message:
        try:
            return self.request_type.FromString(data)
        except DecodeError:
            raise invalid_input(f"the request is not a {self.method.input_type.full_name} message") from None


def rpc(kind: CallKind, *, can_validate: bool = False) -> Callable[[F], F]:
    """Marks a service's method, which is named after its RPC, with the kind of concurrency limit that applies."""

    def mark(handler: F) -> F:
        vars(handler)["rpc"] = kind, can_validate
        return handler

    return mark


def build_routes(service: str, servicer: object) -> Iterator[Route]:
    for method in descriptor_pool.Default().FindServiceByName(service).methods:
        if handler := getattr(servicer, method.name, None):
            yield Route(method, handler, *handler.rpc)
