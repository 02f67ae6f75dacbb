"""A cache of the parts of observations."""

import enum
import hashlib
import struct
from typing import Any, TypeVar

from fracas.v1.agent_pb2 import Observation

_MAX_FRAGMENT_BYTES, _BYTES_PER_KEY = 8 << 20, 150
_MAX_TEMPLATE_BYTES, _BYTES_PER_TEMPLATE = 8 << 20, 1_000

Template = TypeVar("Template")


class FragmentKind(enum.IntEnum):
    PROGRESS = enum.auto()
    TURN = enum.auto()
    COMBATANT = enum.auto()
    ACTION = enum.auto()


def key_prefix(kind: FragmentKind, number: int) -> bytes:
    return struct.pack("2i", kind, number)


class FragmentCache(dict[bytes, bytes]):
    """Serialised `Observation` fragments, each holding one combatant, one action or a few other fields.

    Building messages is most of an agent's cost to the server, and little changes from one decision to the next.
    Protobuf merges concatenated messages, so the fragments can simply be joined.

    A fragment that is missing often differs from an earlier one only in a square, or in a target's health. So the
    messages are kept too, as templates in which only such fields need to be set.

    Every key starts with a word that is its `FragmentKind`, and a word for its scenario or its menu.
    """

    def __init__(self) -> None:
        self._templates: dict[bytes, Any] = {}
        self._menus: dict[bytes, int] = {}
        self._fragment_bytes = self._template_bytes = 0

    def menu_number(self, options: memoryview) -> int:
        """The same for all scenarios whose menus have these packed options."""
        return self._menus.setdefault(hashlib.blake2b(options, digest_size=16).digest(), len(self._menus))

    def store(self, key: bytes, fragment: Observation) -> bytes:
        if self._fragment_bytes > _MAX_FRAGMENT_BYTES:
            self.clear()
            self._fragment_bytes = 0
        self[key] = encoded = fragment.SerializeToString()
        self._fragment_bytes += len(key) + len(encoded) + _BYTES_PER_KEY
        return encoded

    def template(self, key: bytes) -> Any:
        """None if there is none."""
        return self._templates.get(key)

    def store_template(self, key: bytes, template: Template, size: int = 0) -> Template:
        """`size` is the bytes that it holds beyond a small message."""
        if self._template_bytes > _MAX_TEMPLATE_BYTES:
            self._templates.clear()
            self._template_bytes = 0
        self._templates[key] = template
        self._template_bytes += len(key) + size + _BYTES_PER_TEMPLATE
        return template
