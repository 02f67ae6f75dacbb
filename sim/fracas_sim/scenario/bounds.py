"""Checks each value of a message on its own: ranges, lengths and required fields."""

import functools
from collections.abc import Callable
from typing import Any, TypeVar, cast

from google.protobuf.descriptor import Descriptor, FieldDescriptor
from google.protobuf.message import Message

from fracas.v1.scenario_pb2 import Member
from fracas_sim import limits
from fracas_sim.scenario import fields, spelling
from fracas_sim.scenario.problems import Problems, join
from fracas_sim.scenario.text import too_large

M = TypeVar("M", bound=Message)
_Check = Callable[[Any, str, Problems], None]


def known_copy(given: M, path: str, problems: Problems) -> M:
    """Fields from a newer version are refused, since ignoring them would play another fight than the one meant."""
    size = given.ByteSize()
    if size > limits.SCENARIO_BYTES:
        raise too_large(path)
    copy = type(given)()
    copy.CopyFrom(given)
    copy.DiscardUnknownFields()
    if copy.ByteSize() != size:
        problems.fault(path, "this has fields that this version does not know; it needs a newer Fracas")
    return copy


def check_bounds(message: Message, path: str, problems: Problems) -> None:
    """Note each value that is out of bounds. Lists that are too long are cut, so that later checks stay quick."""
    problems.cancel.check()
    for required in fields.REQUIRED.get(type(message).__name__, ()):
        if not message.HasField(required):
            problems.fault(join(path, required), f"{required} is required")
    for field, value in message.ListFields():
        name, check = _check_for(field)
        check(value, join(path, name), problems)


@functools.cache
def _check_for(field: FieldDescriptor) -> tuple[str, _Check]:
    key = f"{field.full_name.split('.')[-2]}.{field.name}"
    check: _Check
    if field.message_type is not None:
        check = _check_member if field.is_repeated and field.message_type.name == "Member" else check_bounds
    elif field.name == "omit":
        check = functools.partial(_check_omitted, cast(Descriptor, field.containing_type))
    elif field.enum_type is not None:
        check = functools.partial(_check_enum, frozenset(field.enum_type.values_by_number))
    elif field.type == FieldDescriptor.TYPE_INT32:
        check = functools.partial(_check_whole, key, *fields.range_of(key))
    elif field.name in fields.LONGEST_TEXTS:
        check = functools.partial(_check_length, fields.LONGEST_TEXTS[field.name])
    else:
        check = _check_size if key == "Member.size" else _accept
    if field.is_repeated:
        check = functools.partial(_check_list, check, *fields.LONGEST_LISTS[key])
    return field.name, check


def _check_list(check: _Check, longest: int, what: str, items: Any, path: str, problems: Problems) -> None:
    if len(items) > longest:
        problems.fault(path, f"this is over the limit of {longest} {what}")
        del items[longest:]
    for number, item in enumerate(items):
        check(item, f"{path}[{number}]", problems)


def _check_member(member: Member, path: str, problems: Problems) -> None:
    if member.HasField("count") and len(member.ListFields()) == 1 and not problems.has_faults_within(path):
        advice = "if that belongs to the item above, take away the dash before it, and otherwise give it a name"
        problems.fault(path, f"this item has only a count; {advice}")
    check_bounds(member, path, problems)


def _check_omitted(message: Descriptor, name: str, path: str, problems: Problems) -> None:
    keys = [field.name for field in message.fields if field.name not in ("base", "omit")]
    if name not in keys:
        problems.fault(path, spelling.unknown("key", name, keys))


def _check_whole(key: str, least: int, most: int, value: int, path: str, problems: Problems) -> None:
    if value < least:
        why = f", or {fields.WHY_NOT_LESS[key]}" if key in fields.WHY_NOT_LESS else ""
        problems.fault(path, f"this must be at least {least:,}{why}")
    elif value > most and key.endswith(".format_version"):
        problems.fault(path, f"this Fracas reads formats up to {most}; this needs a newer one")
    elif value > most:
        problems.fault(path, f"this is over the limit of {most:,}")


def _check_enum(known: frozenset[int], value: int, path: str, problems: Problems) -> None:
    if value not in known:
        problems.fault(path, f"this version does not know the value {value}")


def _check_length(longest: int, value: str, path: str, problems: Problems) -> None:
    if len(value) > longest:
        problems.fault(path, f"this is over the limit of {longest:,} characters")


def _check_size(value: float, path: str, problems: Problems) -> None:
    if not (0 < value < 1 or (1 <= value <= limits.FIGURE and value.is_integer())):
        problems.fault(
            path, f"a size is a fraction such as 1/2, or a whole number from 1 to the limit of {limits.FIGURE:,}"
        )


def _accept(_value: object, _path: str, _problems: Problems) -> None:
    """Any switch will do, and other text is checked by what reads it."""
