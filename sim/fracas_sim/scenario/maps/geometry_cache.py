"""An LRU cache of what is derived from a map's geometry, since the variants of a study share one map."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

import numpy as np

T = TypeVar("T", bound=tuple[Any, ...])

MAX_ENTRIES = 128
MAX_BYTES = 64 << 20  # Room for the largest layout.

_cache: OrderedDict[Hashable, tuple[Any, int]] = OrderedDict()
_lock = threading.Lock()


def cached(key: Hashable, build: Callable[[], T]) -> T:
    """The result is shared between calls and threads, so its arrays are made read-only."""
    with _lock:
        if key in _cache:
            _cache.move_to_end(key)
            found: T = _cache[key][0]
            return found
    built = build()
    arrays = [part for part in built if isinstance(part, np.ndarray)]
    for array in arrays:
        array.flags.writeable = False
    with _lock:
        built, _size = _cache.setdefault(key, (built, sum(array.nbytes for array in arrays)))
        while len(_cache) > MAX_ENTRIES or (len(_cache) > 1 and sum(size for _, size in _cache.values()) > MAX_BYTES):
            _cache.popitem(last=False)
    return built


def clear() -> None:
    with _lock:
        _cache.clear()
