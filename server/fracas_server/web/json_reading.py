"""A request from protobuf's JSON. It is read strictly, and each fault comes with the path to its field."""

import functools
import itertools
import json
from collections.abc import Iterator
from typing import Any

from google.protobuf import json_format, message_factory
from google.protobuf.message import Message

from fracas.v1.scenario_pb2 import Problem
from fracas_server.web.json_parsing import Meter, parse
from fracas_sim import limits
from fracas_sim.cancelling import Cancel
from fracas_sim.scenario.problems import InvalidInput, join, plain, quote
from fracas_sim.scenario.spelling import unknown

_MOST_FAULTS = 20
_MOST_DEPTH = 2 * limits.NESTING


def read_json(data: bytes, kind: type[Message], cancel: Cancel) -> Message:
    document = parse(data, meter := Meter(cancel))
    if faults := _Inspection(meter, is_close=False).faults(document, kind):
        raise InvalidInput(faults)
    if cause := _cause_against(document, message := kind()):
        cancel.check()  # That may have been the cause.
        raise InvalidInput(_Inspection(meter, is_close=True).faults(document, kind) or [Problem(message=cause)])
    return message


class _Inspection:
    """Protobuf takes `[]` for a message and `true` for a number, stops at one fault, and words it for its makers.

    So we look first. Only a close look, which is slow, tries each value in its field.
    """

    def __init__(self, meter: Meter, *, is_close: bool) -> None:
        self._meter, self._is_close = meter, is_close

    def faults(self, document: Any, kind: type[Message]) -> list[Problem]:
        return list(itertools.islice(self._message(document, kind.DESCRIPTOR, "", 1), _MOST_FAULTS))

    def _message(self, value: Any, shape: Any, path: str, depth: int) -> Iterator[Problem]:
        if not isinstance(value, dict):
            example = f' such as {{"{shape.fields[0].json_name}": ...}}' if shape.fields else ""
            yield Problem(field=path, message=f"expected an object{example}, not {_show(value)}")
        elif depth > _MOST_DEPTH:
            yield Problem(message=f"the request is nested more than {_MOST_DEPTH} deep")
        else:
            for key, held in value.items():
                if not (field := _fields(shape).get(key)):
                    known = [each.json_name for each in shape.fields]
                    cause = unknown("field", key, known) if known else f"unknown field {quote(key)}; there are none"
                    yield Problem(field=path, message=cause)
                elif key != field.name and field.name in value:
                    yield Problem(field=join(path, field.name), message=f"it is also given as {quote(key)}")
                elif held is not None:
                    yield from self._field(held, field, join(path, field.name), depth)

    def _field(self, value: Any, field: Any, path: str, depth: int) -> Iterator[Problem]:
        if not field.is_repeated:
            yield from self._value(value, field, path, depth)
        elif field.message_type and field.message_type.GetOptions().map_entry:
            return
        elif isinstance(value, list):
            for index, item in enumerate(value):
                yield from self._value(item, field, f"{path}[{index}]", depth)
        else:
            yield Problem(field=path, message=f"expected a list, not {_show(value)}")

    def _value(self, value: Any, field: Any, path: str, depth: int) -> Iterator[Problem]:
        self._meter.step()
        if field.message_type and field.message_type.file.package != "google.protobuf":
            yield from self._message(value, field.message_type, path, depth + 1)
        elif field.enum_type and isinstance(value, str):
            if value not in (names := _names(field.enum_type)):
                yield Problem(field=path, message=unknown("value", value, names))
        elif _is_of_another_type(value, field) or (self._is_close and not _fits(value, field)):
            yield Problem(field=path, message=f"expected {_expected(field)}, not {_show(value)}")


def _cause_against(document: Any, message: Message) -> str:
    """Fills the message, or says in protobuf's words why it cannot."""
    try:
        json_format.ParseDict(document, message, max_recursion_depth=_MOST_DEPTH + 1)
    except Exception as error:  # Some values get past its checks, and raise whatever they will.
        while isinstance(error.__cause__, json_format.ParseError):
            error = error.__cause__
        return plain(str(error)[:300]) or "the request does not fit its message"
    return ""


@functools.cache
def _fields(shape: Any) -> dict[str, Any]:
    return {name: field for field in shape.fields for name in (field.name, field.json_name)}


@functools.cache
def _names(enum: Any) -> list[str]:
    return [value.name for value in enum.values]


def _is_of_another_type(value: Any, field: Any) -> bool:
    if field.enum_type:
        return type(value) is not int
    return isinstance(value, bool) is not (field.cpp_type == field.CPPTYPE_BOOL)


def _fits(value: Any, field: Any) -> bool:
    alone = message_factory.GetMessageClass(field.containing_type)()
    return not _cause_against({field.name: [value] if field.is_repeated else value}, alone)


def _expected(field: Any) -> str:
    if field.message_type:
        return 'seconds, as in "1.5s"' if field.message_type.name == "Duration" else f"a {field.message_type.name}"
    return {
        field.CPPTYPE_BOOL: "true or false",
        field.CPPTYPE_STRING: "Unicode text",
        field.CPPTYPE_ENUM: "the name of a value",
        field.CPPTYPE_INT32: "a whole number that fits in 32 bits",
        field.CPPTYPE_INT64: "a whole number that fits in 64 bits",
        field.CPPTYPE_UINT32: "a whole number from 0 that fits in 32 bits",
        field.CPPTYPE_UINT64: "a whole number from 0 that fits in 64 bits",
    }.get(field.cpp_type, "a number")


def _show(value: Any) -> str:
    if isinstance(value, dict | list):
        return "an object" if isinstance(value, dict) else "a list"
    return quote(value) if isinstance(value, str) else json.dumps(value)[:60]
