"""The RPCs, as every transport sees them."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple, TypeVar

from google.protobuf import message_factory
from google.protobuf.descriptor import MethodDescriptor, ServiceDescriptor
from google.protobuf.message import DecodeError, Message

from fracas_server.calls import Call
from fracas_server.rooms import Kind
from fracas_sim.scenario.problems import refusal

F = TypeVar("F", bound=Callable[..., Any])


class Route(NamedTuple):
    """`answer` takes a request and a `Call`. It is a coroutine function, or for a stream an async generator function.

    On a two-way stream, the request is an async iterator of them.
    """

    method: MethodDescriptor
    answer: Callable[[Any, Call], Any]
    kind: Kind
    can_validate: bool  # Whether `Validate` takes the same input.

    @property
    def path(self) -> str:
        return f"/{self.method.containing_service.full_name}/{self.method.name}"

    @property
    def request_type(self) -> type[Message]:
        return message_factory.GetMessageClass(self.method.input_type)

    def parse(self, data: bytes) -> Message:
        try:
            return self.request_type.FromString(data)
        except DecodeError:
            raise refusal(f"the request is not a {self.method.input_type.full_name} message") from None


def rpc(kind: Kind, *, can_validate: bool = False) -> Callable[[F], F]:
    """Marks a service's method, which has the name of its RPC, with the room that its calls go to."""

    def mark(answer: F) -> F:
        vars(answer)["rpc"] = kind, can_validate
        return answer

    return mark


def routes_of(service: ServiceDescriptor, servicer: object) -> Iterator[Route]:
    for method in service.methods:
        if answer := getattr(servicer, method.name, None):
            yield Route(method, answer, *answer.rpc)
