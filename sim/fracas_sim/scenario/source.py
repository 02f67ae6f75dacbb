"""What a request is about, which comes as a message or as the text of a file."""

from typing import TypeVar

from google.protobuf.message import Message

from fracas_sim.scenario.bounds import known_copy
from fracas_sim.scenario.problems import Problems, refusal
from fracas_sim.scenario.reader import read_message

M = TypeVar("M", bound=Message)


def read_source(request: Message, field: str, kind: type[M], problems: Problems) -> M:
    """A message of our own, from the request's `field` or from its twin that ends in `_text`."""
    given = request.WhichOneof("source")
    if given is None:
        raise refusal(f"give a {field} or a {field}_text", field)
    if given != field:
        return read_message(getattr(request, given), kind, "", problems)
    message: M = getattr(request, field)
    return known_copy(message, field, problems)
