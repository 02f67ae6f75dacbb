"""Cache keys that are read straight from the memory of a record."""

import ctypes
import functools
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from fracas_sim.kernel.compiler.structs import bytes_of
from fracas_sim.kernel.model.state import Combatant, CombatantExtra, Fight

_WORD = 4  # Bytes. A key has whole words, which are quicker to copy.


class RecordKeys:
    """Keys of a live fight, each of which changes whenever one of its row's words does."""

    def __init__(self, fight: Fight, rows: NDArray[np.intp]) -> None:
        self._memory, self._words = np.frombuffer(bytes_of(fight), np.int32), rows.ravel()
        self._key = np.dtype(f"V{_WORD * rows.shape[1]}")

    def read(self) -> list[bytes]:
        return cast(list[bytes], self._memory.take(self._words).view(self._key).tolist())


@functools.lru_cache(maxsize=256)
def combatant_rows(of_combatant: tuple[str, ...], of_extra: tuple[str, ...], count: int) -> NDArray[np.intp]:
    """A row for each combatant, with these fields of its `Combatant` and of its `CombatantExtra`."""
    parts = []
    for array, record, names in ("combatants", Combatant, of_combatant), ("extras", CombatantExtra, of_extra):
        starts = getattr(Fight, array).offset + ctypes.sizeof(cast(Any, record)) * np.arange(count)
        parts.append(np.add.outer(starts // _WORD, _words_of(record, names)))
    return np.hstack(parts)


@functools.cache
def fight_row(paths: tuple[str, ...]) -> NDArray[np.intp]:
    """One row, with fields of a `Fight` such as `now.round`."""
    return np.array([_words_of(Fight, paths)])


def fields_before(record: type, end: str, *, without: tuple[str, ...]) -> tuple[str, ...]:
    names = [name for name, _type in cast(Any, record)._fields_]
    return tuple(name for name in names[: names.index(end)] if name not in without)


def whole_records(records: Any) -> NDArray[Any]:
    """A live view of a ctypes array, in which each record is one item of bytes."""
    return np.ndarray(len(records), f"V{ctypes.sizeof(records._type_)}", records)


def _words_of(record: type, paths: tuple[str, ...]) -> list[int]:
    words = set[int]()
    for path in paths:
        part, start = cast(Any, record), 0
        for name in path.split("."):
            part, start = dict(part._fields_)[name], start + getattr(part, name).offset
        words.update(byte // _WORD for byte in range(start, start + ctypes.sizeof(part)))
    return sorted(words)
