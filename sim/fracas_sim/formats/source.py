"""Reads the scenario or other subject of a request, which is given as a message or as file text."""

from typing import TypeVar

from google.protobuf.message import Message

from fracas_sim import limits
from fracas_sim.errors import Problems, invalid_input
from fracas_sim.formats.files import too_large_error
from fracas_sim.formats.reader import read_message

M = TypeVar("M", bound=Message)


def read_source(request: Message, field: str, kind: type[M], problems: Problems) -> M:
    """Return a new message, copied from the request's `field` or parsed from its `{field}_text`."""
    given = request.WhichOneof("source")
    if given is None:
        raise invalid_input(f"give a {field} or a {field}_text", field)
    if given != field:
        return read_message(getattr(request, given), kind, "", problems)
    message: M = getattr(request, field)
    return strict_copy(message, field, problems)


def strict_copy(given: M, path: str, problems: Problems) -> M:
    """Copy a message. Fields from a newer version are errors, since ignoring them would play a different fight."""
    size = given.ByteSize()
    if size > limits.SCENARIO_BYTES:
        raise too_large_error(path)
    copy = type(given)()
    copy.CopyFrom(given)
    copy.DiscardUnknownFields()
    if copy.ByteSize() != size:
        problems.add_error(path, "this has fields that this version does not know; it needs a newer Fracas")
    return copy
