"""Cache keys that are copied straight from the memory of a record.

They are flat bytes, which are much quicker to look up than nested tuples.
"""

import ctypes
import functools
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from fracas_sim.kernel.compiler.structs import bytes_of
from fracas_sim.kernel.model.state import Fight

WORD = 4  # Bytes.


class RecordKeys:
    """A table with a row for each key, and a column for each word that some fields of a live fight take up.

    A field is a path such as `now.round` or `combatants.*.durability.9`, where `*` is the row's number. The columns
    are in the order of the paths. The caller may change the table between `load` and `keys`.
    """

    def __init__(self, fight: Fight, paths: tuple[str, ...], count: int = 1) -> None:
        self._memory, self._words = np.frombuffer(bytes_of(fight), np.int32), _word_table(paths, count)
        self.table = np.zeros(self._words.shape, np.int32)
        self._rows = rows_as_bytes(self.table)

    def load(self) -> None:
        self._memory.take(self._words, out=self.table, mode="clip")  # That mode needs no buffer.

    def keys(self) -> list[bytes]:
        return cast(list[bytes], self._rows.tolist())


def rows_as_bytes(table: NDArray[np.int32]) -> NDArray[Any]:
    """A live view in which each row is one item."""
    return table.view(f"V{WORD * table.shape[1]}")[:, 0]


def as_table(records: Any) -> NDArray[np.int32]:
    """A live view of a ctypes array, with a row for each record."""
    return np.frombuffer(bytes_of(records), np.int32).reshape(len(records), -1)


def fields_before(record: type, end: str) -> list[str]:
    names = [name for name, _type in cast(Any, record)._fields_]
    return names[: names.index(end)]


@functools.lru_cache(maxsize=256)
def _word_table(paths: tuple[str, ...], count: int) -> NDArray[np.intp]:
    first, second = (np.array(_words_of(paths, row)) for row in (0, 1))
    return np.array(np.outer(np.arange(count), second - first) + first, np.intp)


@functools.cache
def _words_of(paths: tuple[str, ...], row: int) -> list[int]:
    words = dict[int, None]()
    for path in paths:
        part, start = cast(Any, Fight), 0
        for name in path.replace("*", str(row)).split("."):
            if name.isdigit():
                part, start = part._type_, start + int(name) * ctypes.sizeof(part._type_)
            else:
                part, start = dict(part._fields_)[name], start + getattr(part, name).offset
        words |= dict.fromkeys(byte // WORD for byte in range(start, start + ctypes.sizeof(part)))
    return list(words)
