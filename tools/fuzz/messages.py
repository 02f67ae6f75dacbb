"""Builds and mutates any message from its descriptor."""

import math
from random import Random
from typing import Any

from google.protobuf.descriptor import FieldDescriptor

from fracas_sim.formats import field_specs
from tools.fuzz import corpus, texts

_INT32 = 2**31 - 1
_EDGE_VALUES: dict[int, tuple[Any, ...]] = {
    FieldDescriptor.TYPE_BOOL: (False, True),
    FieldDescriptor.TYPE_BYTES: (b"", b"\x00", b"\x01\x02", b"\x80", b"\xff" * 12, bytes(range(256))),
    FieldDescriptor.TYPE_DOUBLE: (math.nan, math.inf, -math.inf, 0, -1, 5e-324, 1e-9, 0.5, 1 - 1e-16, 1, 95, 1e308),
    FieldDescriptor.TYPE_ENUM: (-1, 0, 77, _INT32),
    FieldDescriptor.TYPE_INT32: (-_INT32 - 1, -1, 0, 257, _INT32),
    FieldDescriptor.TYPE_INT64: (-(2**63), -1, 0, 1, 3_600, 2**63 - 1),
    FieldDescriptor.TYPE_SINT32: (-_INT32 - 1, -1, 0, 257, _INT32),
    FieldDescriptor.TYPE_UINT32: (0, 1, 2**32 - 1),
    FieldDescriptor.TYPE_UINT64: (0, 1, 2, 3, 10**8, 10**12 - 1, 10**12, 2**53, 2**63, 2**64 - 1),
}
_UNKNOWN_FIELD = b"\xc0\x3e\x01"


def random_scalar(field: Any, random: Random, invalid_rate: float) -> Any:
    """With probability `invalid_rate`, a value that may be invalid. Otherwise a corpus value or a boundary value."""
    is_invalid, samples = random.random() < invalid_rate, corpus.known_values().get(field.full_name)
    if field.type == field.TYPE_STRING:
        if samples and (not is_invalid or random.random() < 0.5):
            return texts.mutate_text(random.choice(samples), random) if is_invalid else random.choice(samples)
        return texts.random_word(random) if is_invalid else texts.random_dice(random)
    if not is_invalid and field.enum_type is not None:
        return random.choice(field.enum_type.values).number
    if not is_invalid and field.type == field.TYPE_INT32:
        low, high = field_specs.range_of(f"{field.containing_type.name}.{field.name}")
        return random.choice((low, high, max(low, 0), min(high, random.randint(1, 9)), *(samples or ())[:2]))
    return random.choice(samples if samples and not is_invalid else _EDGE_VALUES[field.type])


def fill(message: Any, random: Random, invalid_rate: float, depth: int = 3) -> Any:
    """Set a random subset of the message's fields."""
    for field in message.DESCRIPTOR.fields:
        if random.random() < 2.5 / (2 + len(message.DESCRIPTOR.fields)):
            _set_field(message, field, random, invalid_rate, depth)
    return message


def mutate(message: Any, random: Random, invalid_rate: float) -> Any:
    """Change one field of the message or of a submessage. Each message type is equally likely to be picked."""
    kinds: dict[type, list[Any]] = {}
    for part in corpus.walk(message):
        kinds.setdefault(type(part), []).append(part)
    part = random.choice(random.choice(list(kinds.values())))
    if not part.DESCRIPTOR.fields or random.random() < invalid_rate / 20:
        part.MergeFromString(_UNKNOWN_FIELD)
    elif part.ListFields() and random.random() < 0.15:
        part.ClearField(random.choice(part.ListFields())[0].name)
    else:
        _set_field(part, random.choice(part.DESCRIPTOR.fields), random, invalid_rate, depth=2)
    return message


def _set_field(message: Any, field: Any, random: Random, invalid_rate: float, depth: int) -> None:
    current = getattr(message, field.name)
    if corpus.is_map(field):
        current[texts.random_word(random)] = texts.random_word(random)
    elif field.is_repeated:
        for _ in range(random.choice((1, 1, 2))):
            if field.message_type is None:
                current.append(random_scalar(field, random, invalid_rate))
            else:
                _fill_submessage(current.add(), random, invalid_rate, depth)
        if random.random() < invalid_rate / 4:
            longest = field_specs.MAX_LIST_LENGTHS.get(f"{field.containing_type.name}.{field.name}", (500, ""))[0]
            size = current[-1].ByteSize() if field.message_type else len(str(current[-1]))
            current.extend([current[-1]] * min(random.choice((longest - len(current), 20_000)), 200_000 // (1 + size)))
    elif field.message_type is not None:
        _fill_submessage(current, random, invalid_rate, depth)
    else:
        setattr(message, field.name, random_scalar(field, random, invalid_rate))


def _fill_submessage(part: Any, random: Random, invalid_rate: float, depth: int) -> None:
    part.SetInParent()
    if (samples := corpus.known_values().get(part.DESCRIPTOR.full_name)) and random.random() < 0.7:
        part.CopyFrom(random.choice(samples))
    elif depth:
        fill(part, random, invalid_rate, depth - 1)
