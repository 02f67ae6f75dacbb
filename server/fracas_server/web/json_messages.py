"""Messages as protobuf's JSON. A request is read strictly, and each fault comes with the path to its field."""

import functools
import itertools
import json
from collections.abc import Iterator
from typing import Any

from google.protobuf import json_format, message_factory
from google.protobuf.message import Message

from fracas.v1.scenario_pb2 import Problem
from fracas_sim import limits
from fracas_sim.scenario.problems import InvalidInput, join, plain, quote, refusal
from fracas_sim.scenario.spelling import unknown

_MOST_FAULTS = 20
_MOST_DEPTH = 2 * limits.NESTING


def write_json(message: Message) -> bytes:
    # Unlike `dumps`, `iterencode` lets other threads run.
    pieces = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).iterencode(json_format.MessageToDict(message))
    return "".join(pieces).encode()


def read_json(data: bytes, kind: type[Message]) -> Message:
    """An empty body is an empty message."""
    try:
        document = json.loads(data.strip() or b"{}", object_pairs_hook=_without_repeats)
    except json.JSONDecodeError as error:
        raise refusal(f"the body is not JSON: {error}") from None
    except InvalidInput:
        raise
    except (ValueError, RecursionError):
        raise refusal("the body is not UTF-8, is nested too deeply, or has a number that is too long") from None
    message, cause = kind(), ""
    faults = _first_faults(document, kind, closely=False)
    if faults or (cause := _cause_against(document, message)):
        raise InvalidInput(faults or _first_faults(document, kind, closely=True) or [Problem(message=cause)])
    return message


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    members: dict[str, Any] = {}
    for key, value in pairs:
        if key in members:
            raise refusal(f"{quote(key)} is given twice in one object")
        members[key] = value
    return members


def _cause_against(document: Any, message: Message) -> str:
    """Fills the message, or says in protobuf's words why it cannot."""
    try:
        json_format.ParseDict(document, message, max_recursion_depth=_MOST_DEPTH)
    except Exception as error:  # Some values get past its checks, and raise whatever they will.
        while isinstance(error.__cause__, json_format.ParseError):
            error = error.__cause__
        return plain(str(error)[:300]) or "the body does not fit the request"
    return ""


def _first_faults(document: Any, kind: type[Message], *, closely: bool) -> list[Problem]:
    """Protobuf takes `[]` for a message and `true` for a number, stops at one fault, and words it for its makers.

    So we look first. Only `closely`, which is slow, is each value tried in its field.
    """

    def in_message(value: Any, shape: Any, path: str, depth: int) -> Iterator[Problem]:
        if not isinstance(value, dict):
            example = f' such as {{"{shape.fields[0].json_name}": ...}}' if shape.fields else ""
            yield Problem(field=path, message=f"expected an object{example}, not {_show(value)}")
        elif depth > _MOST_DEPTH:
            yield Problem(message=f"the request is nested more than {_MOST_DEPTH} deep")
        else:
            for key, held in value.items():
                if not (field := _fields(shape).get(key)):
                    yield Problem(field=path, message=unknown("field", key, (each.json_name for each in shape.fields)))
                elif held is not None:
                    yield from in_field(held, field, join(path, field.name), depth)

    def in_field(value: Any, field: Any, path: str, depth: int) -> Iterator[Problem]:
        if not field.is_repeated:
            yield from in_value(value, field, path, depth)
        elif field.message_type and field.message_type.GetOptions().map_entry:
            return
        elif isinstance(value, list):
            for index, item in enumerate(value):
                yield from in_value(item, field, f"{path}[{index}]", depth)
        else:
            yield Problem(field=path, message=f"expected a list, not {_show(value)}")

    def in_value(value: Any, field: Any, path: str, depth: int) -> Iterator[Problem]:
        if field.message_type and field.message_type.file.package != "google.protobuf":
            yield from in_message(value, field.message_type, path, depth + 1)
        elif field.enum_type and isinstance(value, str):
            if value not in (names := _names(field.enum_type)):
                yield Problem(field=path, message=unknown("value", value, names))
        elif _is_of_another_type(value, field) or (closely and not _fits(value, field)):
            yield Problem(field=path, message=f"expected {_expected(field)}, not {_show(value)}")

    return list(itertools.islice(in_message(document, kind.DESCRIPTOR, "", 1), _MOST_FAULTS))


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
