"""Builds and changes any message from its descriptor."""

import math
from random import Random
from typing import Any

from google.protobuf.descriptor import FieldDescriptor

from fracas_sim.scenario import fields
from tools.fuzz import corpus, texts

_INT32 = 2**31 - 1
_ODD: dict[int, tuple[Any, ...]] = {
    FieldDescriptor.TYPE_BOOL: (False, True),
    FieldDescriptor.TYPE_DOUBLE: (math.nan, math.inf, -math.inf, 0, -1, 5e-324, 1e-9, 0.5, 1 - 1e-16, 1, 95, 1e308),
    FieldDescriptor.TYPE_ENUM: (-1, 0, 77, _INT32),
    FieldDescriptor.TYPE_INT32: (-_INT32 - 1, -1, 0, 257, _INT32),
    FieldDescriptor.TYPE_INT64: (-(2**63), -1, 0, 1, 3_600, 2**63 - 1),
    FieldDescriptor.TYPE_UINT32: (0, 1, 2**32 - 1),
    FieldDescriptor.TYPE_UINT64: (0, 1, 2, 3, 10**8, 10**12 - 1, 10**12, 2**53, 2**63, 2**64 - 1),
}
_UNKNOWN_FIELD = b"\xc0\x3e\x01"


def scalar(field: Any, random: Random, oddness: float) -> Any:
    """With a chance of `oddness`, one that may well be refused. Otherwise a usual one, or one at the edge."""
    is_odd, usual = random.random() < oddness, corpus.seen().get(field.full_name)
    if field.type == field.TYPE_STRING:
        if usual and (not is_odd or random.random() < 0.5):
            return texts.mangled(random.choice(usual), random) if is_odd else random.choice(usual)
        return texts.word(random) if is_odd else texts.dice(random)
    if not is_odd and field.enum_type is not None:
        return random.choice(field.enum_type.values).number
    if not is_odd and field.type == field.TYPE_INT32:
        least, most = fields.range_of(f"{field.containing_type.name}.{field.name}")
        return random.choice((least, most, max(least, 0), min(most, random.randint(1, 9)), *(usual or ())[:2]))
    return random.choice(usual if usual and not is_odd else _ODD[field.type])


def fill(message: Any, random: Random, oddness: float, depth: int = 3) -> Any:
    """Set some of its fields."""
    for field in message.DESCRIPTOR.fields:
        if random.random() < 2.5 / (2 + len(message.DESCRIPTOR.fields)):
            _set(message, field, random, oddness, depth)
    return message


def mutate(message: Any, random: Random, oddness: float) -> Any:
    """Change one field of one of its parts. Each kind of part is as likely as any other."""
    kinds: dict[type, list[Any]] = {}
    for part in corpus.parts(message):
        kinds.setdefault(type(part), []).append(part)
    part = random.choice(random.choice(list(kinds.values())))
    if not part.DESCRIPTOR.fields or random.random() < oddness / 20:
        part.MergeFromString(_UNKNOWN_FIELD)
    elif part.ListFields() and random.random() < 0.15:
        part.ClearField(random.choice(part.ListFields())[0].name)
    else:
        _set(part, random.choice(part.DESCRIPTOR.fields), random, oddness, depth=2)
    return message


def _set(message: Any, field: Any, random: Random, oddness: float, depth: int) -> None:
    held = getattr(message, field.name)
    if corpus.is_map(field):
        held[texts.word(random)] = texts.word(random)
    elif field.is_repeated:
        for _ in range(random.choice((1, 1, 2))):
            if field.message_type is None:
                held.append(scalar(field, random, oddness))
            else:
                _grow(held.add(), random, oddness, depth)
        if random.random() < oddness / 4:
            longest = fields.LONGEST_LISTS.get(f"{field.containing_type.name}.{field.name}", (500, ""))[0]
            size = held[-1].ByteSize() if field.message_type else len(str(held[-1]))
            held.extend([held[-1]] * min(random.choice((longest - len(held), 20_000)), 200_000 // (1 + size)))
    elif field.message_type is not None:
        _grow(held, random, oddness, depth)
    else:
        setattr(message, field.name, scalar(field, random, oddness))


def _grow(part: Any, random: Random, oddness: float, depth: int) -> None:
    part.SetInParent()
    if (usual := corpus.seen().get(part.DESCRIPTOR.full_name)) and random.random() < 0.7:
        part.CopyFrom(random.choice(usual))
    elif depth:
        fill(part, random, oddness, depth - 1)
