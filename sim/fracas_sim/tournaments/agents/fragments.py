"""A cache of serialised parts of observations."""

import ctypes
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fracas.v1.agent_pb2 import Observation

_MAX_CACHE_BYTES, _BYTES_PER_KEY = 8 << 20, 600


class FragmentCache(dict[tuple[object, ...], bytes]):
    """Serialised `Observation` fragments, each holding one turn, combatant or action.

    Building messages is most of an agent's cost to the server, and little changes from one decision to the next.
    Protobuf merges concatenated messages, so the fragments can simply be joined.
    """

    size = 0

    def store(self, key: tuple[object, ...], fragment: Observation) -> bytes:
        if self.size > _MAX_CACHE_BYTES:
            self.clear()
            self.size = 0
        self[key] = encoded = fragment.SerializeToString()
        self.size += len(encoded) + _BYTES_PER_KEY
        return encoded


def record_prefixes(records: Any, length: int | None = None) -> NDArray[Any]:
    """A view of the first `length` bytes of each record in a ctypes array, or by default of the whole record."""
    size = ctypes.sizeof(records._type_)
    return np.ndarray(len(records), f"V{length or size}", records, strides=size)
