"""Caches what is worked out from one member, since a sweep or a search asks about many scenarios that share most.

A cached function is given only what is in its key, so its result cannot depend on anything else.
"""

import functools
from collections.abc import Callable
from typing import Concatenate, ParamSpec, TypeVar

from fracas.v1.scenario_pb2 import Member

P = ParamSpec("P")
T = TypeVar("T")

MAX_ENTRIES = 1_024  # For each function.
MAX_KEY_BYTES = 8 << 10
POSITION_FIELDS = "at", "state"  # They differ from one moment of a fight to the next, so keys leave them out.


def without_position(member: Member) -> Member:
    copy = Member()
    copy.CopyFrom(member)
    for name in POSITION_FIELDS:
        copy.ClearField(name)
    return copy


def cached(function: Callable[Concatenate[Member, P], T]) -> Callable[Concatenate[Member, P], T | None]:
    """An LRU cache, keyed by the member's content and the other arguments, which must be hashable and positional.

    The result is shared, so it must not be modified. For a key that is too large it is None, and nothing is called.
    """

    @functools.lru_cache(MAX_ENTRIES)
    def find(content: bytes, *context: P.args, **_none: P.kwargs) -> T:
        return function(Member.FromString(content), *context, **_none)

    @functools.wraps(function)
    def call(member: Member, /, *context: P.args, **_none: P.kwargs) -> T | None:
        size = len(content := member.SerializeToString())
        for part in context:
            if type(part) is bytes:
                size += len(part)
        return find(content, *context, **_none) if size <= MAX_KEY_BYTES else None

    return call
