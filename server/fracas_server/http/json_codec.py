"""Protobuf's JSON, through `json_format`, with size limits, stricter types, field paths and cancellation."""

import codecs
import copy
import functools
import itertools
import json
import re
from collections.abc import Callable, Iterator
from typing import Any

from google.protobuf import json_format, message_factory
from google.protobuf.message import Message

from fracas.v1.scenario_pb2 import Problem
from fracas_sim import limits
from fracas_sim.cancellation import Cancel
from fracas_sim.errors import InvalidInput, escape_unprintable, invalid_input, join_path, quote
from fracas_sim.formats.scalars import format_unknown

MAX_PARTS = 300_000  # Objects and list items. 4 MiB could hold nine times as many, and each is slow to read.
MAX_DEPTH = 4 * limits.NESTING  # Of objects and lists.
MAX_KEYS = 1_000  # In one object. No message has as many fields, and no study as many files.
MAX_PROBLEMS = 20

Step = Callable[[], None]
"""Called for each small piece of work. It may pause, or raise `Cancelled`."""

_CHUNK_BYTES = 1 << 14
_TOKEN = re.compile(r'"(?:[^"\\]++|\\.)*+"?|\[\s*+]|[][{},]', re.DOTALL)  # A string, an empty list, or punctuation.


def read_json(data: bytes, kind: type[Message], cancel: Cancel) -> Message:
    """Raises `InvalidInput`. An empty body is an empty object."""
    steps = itertools.count()

    def step() -> None:
        if next(steps) % 64 == 0:  # A check costs more than a step does.
            cancel.check()

    document, message = _load(data, step), kind()
    find_problems = functools.partial(_find_problems, document, kind.DESCRIPTOR, "", step)
    problems = list(itertools.islice(find_problems(try_values=False), MAX_PROBLEMS))
    if not problems and (cause := _parse_into(message, document)):
        cancel.check()  # The failure may have been a cancellation.
        problems = [next(find_problems(try_values=True), Problem(message=cause))]
    if problems:
        raise InvalidInput(problems)
    return message


def write_json(message: Message, cancel: Cancel) -> bytes:
    """A large message is written one submessage at a time, since `json.dumps` holds the GIL until it returns."""
    cancel.check()
    rest, members = message, list[bytes]()
    if message.ByteSize() > _CHUNK_BYTES:
        rest = copy.copy(message)
        for field, value in message.ListFields():
            if field.message_type and not _is_map(field):
                rest.ClearField(field.name)
                parts = b",".join(write_json(part, cancel) for part in (value if field.is_repeated else [value]))
                members.append((b'"%s":[%s]' if field.is_repeated else b'"%s":%s') % (field.json_name.encode(), parts))
    text = json.dumps(json_format.MessageToDict(rest), ensure_ascii=False, separators=(",", ":")).encode()
    return b"{%s}" % b",".join(filter(None, [text[1:-1], *members])) if members else text


def _load(data: bytes, step: Step) -> Any:
    def to_object(pairs: list[tuple[str, Any]]) -> _Object:
        step()
        members = _Object()
        members.step = step
        for key, value in pairs:
            if key in members:
                raise invalid_input(f"{quote(key)} is given twice in one object")
            members[key] = value
        return members

    encoding = "utf-16" if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else "utf-8-sig"
    try:
        _check_bounds(text := data.decode(encoding) if data.strip() else "{}", step)
        return json.loads(text, object_pairs_hook=to_object)
    except json.JSONDecodeError as error:
        raise invalid_input(f"the request is not JSON: {error}") from None
    except InvalidInput:
        raise
    except ValueError:
        raise invalid_input("the request is not UTF-8, or has a number that is too long") from None


class _Object(dict[str, Any]):
    """`json_format` has no hooks. But it iterates over every object, so there it can be slowed or cancelled."""

    __slots__ = ("step",)
    step: Step

    def __iter__(self) -> Iterator[str]:
        self.step()
        return super().__iter__()


def _check_bounds(text: str, step: Step) -> None:
    """Runs before `json.loads`, which holds the GIL until an object ends: over half a second for 4 MiB of lists."""
    parts, keys = 0, [0]  # For each open object, its keys so far; 0 for a list.
    for token in (match[0] for match in _TOKEN.finditer(text)):
        step()
        if token in ("[", "{"):
            parts += 1
            keys.append(int(token == "{"))
        elif token in ("]", "}") and len(keys) > 1:
            keys.pop()
        elif token == "," and keys[-1]:
            keys[-1] += 1
        elif token == ",":
            parts += 1
        if parts > MAX_PARTS:
            raise invalid_input(f"the JSON is over the limit of {MAX_PARTS:,} objects and list items; send binary")
        if keys[-1] > MAX_KEYS:
            raise invalid_input(f"an object is over the limit of {MAX_KEYS:,} keys")
        if len(keys) - 1 > MAX_DEPTH:
            raise invalid_input(f"the request is nested too deeply: the limit is {MAX_DEPTH} objects and lists")


def _find_problems(document: Any, descriptor: Any, path: str, step: Step, try_values: bool) -> Iterator[Problem]:
    """`json_format` accepts `[]` for a message, `true` for a number and 1.5 for an enum, and reports no field paths.

    With `try_values`, which is slow, each value is also parsed alone, to find one that `json_format` has rejected.
    """
    if not isinstance(document, dict):
        example = f' such as {{"{descriptor.fields[0].json_name}": ...}}' if descriptor.fields else ""
        yield Problem(field=path, message=f"expected an object{example}, not {_describe_value(document)}")
        return
    for key, value in document.items():
        if (field := _fields_by_name(descriptor).get(key)) is None:
            known = [each.json_name for each in descriptor.fields]
            cause = format_unknown("field", key, known) if known else f"unknown field {quote(key)}; there are none"
            yield Problem(field=path, message=cause)
            continue
        field_path = join_path(path, field.name)
        if key != field.name and field.name in document:
            yield Problem(field=field_path, message=f"it is also given as {quote(key)}")
        elif value is None or (field.is_repeated and _is_map(field)):
            continue
        elif not field.is_repeated:
            yield from _find_value_problems(value, field, field_path, step, try_values)
        elif isinstance(value, list):
            for index, item in enumerate(value):
                yield from _find_value_problems(item, field, f"{field_path}[{index}]", step, try_values)
        else:
            yield Problem(field=field_path, message=f"expected a list, not {_describe_value(value)}")


def _find_value_problems(value: Any, field: Any, path: str, step: Step, try_values: bool) -> Iterator[Problem]:
    step()
    if field.message_type and field.message_type.file.package != "google.protobuf":
        yield from _find_problems(value, field.message_type, path, step, try_values)
    elif field.enum_type and isinstance(value, str):
        if value not in (names := field.enum_type.values_by_name.keys()):
            yield Problem(field=path, message=format_unknown("value", value, names))
    elif (
        isinstance(value, bool) is not (field.type == field.TYPE_BOOL)
        or (field.enum_type and not isinstance(value, int))
        or (try_values and not _is_parsable(value, field))
    ):
        yield Problem(field=path, message=f"expected {_describe_type(field)}, not {_describe_value(value)}")


@functools.cache
def _fields_by_name(descriptor: Any) -> dict[str, Any]:
    return {name: field for field in descriptor.fields for name in (field.name, field.json_name)}


def _is_map(field: Any) -> bool:
    return bool(field.message_type and field.message_type.GetOptions().map_entry)


def _is_parsable(value: Any, field: Any) -> bool:
    alone = message_factory.GetMessageClass(field.containing_type)()
    return not _parse_into(alone, {field.name: [value] if field.is_repeated else value})


def _parse_into(message: Message, document: Any) -> str:
    """Fills the message. Returns protobuf's error text, or an empty string on success."""
    try:
        json_format.ParseDict(document, message, max_recursion_depth=2 * limits.NESTING + 1)
    except Exception as error:  # Some values get past its checks, and raise other errors than `ParseError`.
        while isinstance(error.__cause__, json_format.ParseError):
            error = error.__cause__
        return escape_unprintable(str(error)[:300]) or "the request does not fit its message"
    return ""


def _describe_type(field: Any) -> str:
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


def _describe_value(value: Any) -> str:
    if isinstance(value, dict | list):
        return "an object" if isinstance(value, dict) else "a list"
    return quote(value) if isinstance(value, str) else json.dumps(value)[:60]
