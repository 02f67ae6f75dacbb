"""Caches what is worked out from one member, since a sweep or a search asks about many scenarios that share most.

A cached function is given only what is in its key, so its result cannot depend on anything else.
"""

import functools
from collections.abc import Callable
from typing import Final, TypeVar, TypeVarTuple

from fracas.v1.scenario_pb2 import Member

Context = TypeVarTuple("Context")
T = TypeVar("T")

MAX_ENTRIES = 1_024  # For each function.
MAX_KEY_BYTES = 8 << 10  # For a member, and for any other serialised message in a key.
POSITION_FIELDS: Final = "at", "state"  # They differ from one moment of a fight to the next, so keys leave them out.

_MAX_RECENT_MEMBERS = 256


def cached(function: Callable[[Member, *Context], T]) -> Callable[[Member, *Context], T | None]:
    """Gives the function a member without its position, through an LRU cache. Other arguments must be hashable.

    The result is shared, so it must not be modified. For a member that is too large it is None, and nothing is called.
    """

    @functools.lru_cache(MAX_ENTRIES)
    def find(content: bytes, *context: *Context) -> T:
        return function(Member.FromString(content), *context)

    def call(member: Member, *context: *Context) -> T | None:
        content = member.SerializeToString()
        return find(_without_position(content), *context) if len(content) <= MAX_KEY_BYTES else None

    return call


@functools.lru_cache(_MAX_RECENT_MEMBERS)  # Each step of preparing a scenario asks for the same ones.
def _without_position(content: bytes) -> bytes:
    member = Member.FromString(content)
    for name in POSITION_FIELDS:
        member.ClearField(name)
    return member.SerializeToString()
