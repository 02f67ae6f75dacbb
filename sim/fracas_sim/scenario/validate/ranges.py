"""Validates each value of a message on its own: ranges, lengths and required fields."""

import functools
from collections.abc import Callable
from typing import Any, NamedTuple, cast

from google.protobuf.descriptor import Descriptor, FieldDescriptor
from google.protobuf.message import Message

from fracas.v1.scenario_pb2 import Member
from fracas_sim import limits
from fracas_sim.errors import Problems, finds_nothing, join_path
from fracas_sim.formats import field_specs, scalars
from fracas_sim.scenario import member_cache

_Validator = Callable[[Any, str, Problems], None]


class _FieldRule(NamedTuple):
    name: str
    validate: _Validator
    valid_integers: range  # These need no call of `validate`. It is empty for other kinds of field.


def validate_ranges(message: Message, path: str, problems: Problems) -> None:
    """Record each value that is out of range. Over-long lists are truncated, so that later validation is fast."""
    for required in field_specs.REQUIRED.get(type(message).__name__, ()):
        if not message.HasField(required):
            problems.add_error(join_path(path, required), f"{required} is required")
    for field, value in message.ListFields():
        name, validate, valid_integers = _rule_for(field)
        if not (valid_integers and value in valid_integers):
            validate(value, join_path(path, name), problems)


@functools.cache
def _rule_for(field: FieldDescriptor) -> _FieldRule:
    key, valid_integers = f"{field.full_name.split('.')[-2]}.{field.name}", range(0)
    validate: _Validator
    if field.message_type is not None:
        validate = _validate_member if field.is_repeated and field.message_type.name == "Member" else validate_ranges
    elif field.name == "omit":
        validate = functools.partial(_validate_omitted, cast(Descriptor, field.containing_type))
    elif field.enum_type is not None:
        validate = functools.partial(_validate_enum, frozenset(field.enum_type.values_by_number))
    elif field.type == FieldDescriptor.TYPE_INT32:
        low, high = field_specs.range_of(key)
        validate, valid_integers = functools.partial(_validate_int, key, low, high), range(low, high + 1)
    elif field.name in field_specs.MAX_TEXT_LENGTHS:
        validate = functools.partial(_validate_length, field_specs.MAX_TEXT_LENGTHS[field.name])
    else:
        validate = _validate_size if key == "Member.size" else _accept
    if field.is_repeated:
        validate = functools.partial(_validate_list, validate, *field_specs.MAX_LIST_LENGTHS[key])
    return _FieldRule(field.name, validate, range(0) if field.is_repeated else valid_integers)


def _validate_list(validate: _Validator, limit: int, what: str, items: Any, path: str, problems: Problems) -> None:
    if len(items) > limit:
        problems.add_error(path, f"this is over the limit of {limit} {what}")
        del items[limit:]
    for number, item in enumerate(items[:]) if validate is not _accept else ():
        problems.cancel.check()
        validate(item, f"{path}[{number}]", problems)


def _validate_member(member: Member, path: str, problems: Problems) -> None:
    if member.HasField("count") and len(member.ListFields()) == 1 and not problems.has_errors_within(path):
        advice = "if that belongs to the item above, remove the dash before it, and otherwise give it a name"
        problems.add_error(path, f"this item has only a count; {advice}")
    if not _is_in_range(member):
        validate_ranges(member, path, problems)
        return
    for name in member_cache.POSITION_FIELDS:
        if member.HasField(name):
            validate_ranges(getattr(member, name), f"{path}.{name}", problems)


@member_cache.cached
def _is_in_range(member: Member) -> bool:
    return finds_nothing(lambda problems: validate_ranges(member, "", problems))


def _validate_omitted(message: Descriptor, name: str, path: str, problems: Problems) -> None:
    keys = [field.name for field in message.fields if field.name not in ("base", "omit")]
    if name not in keys:
        problems.add_error(path, scalars.format_unknown("key", name, keys))


def _validate_int(key: str, low: int, high: int, value: int, path: str, problems: Problems) -> None:
    if value < low:
        why = f", or {field_specs.MINIMUM_REASONS[key]}" if key in field_specs.MINIMUM_REASONS else ""
        problems.add_error(path, f"this must be at least {low:,}{why}")
    elif value > high and key.endswith(".format_version"):
        problems.add_error(path, f"this Fracas reads formats up to {high}; this needs a newer one")
    elif value > high:
        problems.add_error(path, f"this is over the limit of {high:,}")


def _validate_enum(known: frozenset[int], value: int, path: str, problems: Problems) -> None:
    if value not in known:
        problems.add_error(path, f"this version does not know the value {value}")


def _validate_length(limit: int, value: str, path: str, problems: Problems) -> None:
    if len(value) > limit:
        problems.add_error(path, f"this is over the limit of {limit:,} characters")


def _validate_size(value: float, path: str, problems: Problems) -> None:
    if not (0 < value < 1 or (1 <= value <= limits.FIGURE and value.is_integer())):
        message = f"a size is a fraction such as 1/2, or a whole number from 1 to the limit of {limits.FIGURE:,}"
        problems.add_error(path, message)


def _accept(_value: object, _path: str, _problems: Problems) -> None:
    """Any boolean is valid, and other text is validated by the code that parses it."""
