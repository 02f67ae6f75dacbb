"""What many days came to, as whole numbers that add up alike in any order."""

import ctypes
import json
import operator
from typing import Any, NamedTuple, Self, cast

from fracas_sim.kernel.records import bytes_of
from fracas_sim.kernel.travel import StepSums, TravellerSums

_WORD = 8


class DaySums(NamedTuple):
    """For dawn and then each step, the words of its `StepSums`, which here never overflow."""

    steps: list[list[int]]

    def followed_by(self, later: Self) -> Self:
        both = zip(self.steps, later.steps, strict=True)
        return type(self)([list(map(operator.add, first, second)) for first, second in both])

    def to_bytes(self) -> bytes:
        return json.dumps(self.steps, separators=(",", ":")).encode()

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        return cls(json.loads(data))

    @property
    def days(self) -> int:
        return self.named()[0].days

    def named(self) -> list[StepSums]:
        """To be read by the fields of the kernel's record."""
        return [cast(StepSums, _Named(words, StepSums, 0)) for words in self.steps]


def collect(sums: StepSums, members: int) -> list[int]:
    """Take the words that are in use, and clear them."""
    used = bytes_of(sums)[: cast(Any, StepSums).members.offset + members * ctypes.sizeof(cast(Any, TravellerSums))]
    words = used.cast("Q").tolist()
    used[:] = bytes(len(used))
    return words


class _Named:
    def __init__(self, words: list[int], layout: Any, offset: int) -> None:
        self._words, self._layout, self._offset = words, layout, offset

    def __getattr__(self, name: str) -> Any:
        return self._at(dict(self._layout._fields_)[name], getattr(self._layout, name).offset)

    def __getitem__(self, place: int) -> Any:
        return self._at(self._layout._type_, place * ctypes.sizeof(self._layout._type_))

    def _at(self, layout: Any, offset: int) -> Any:
        if layout is ctypes.c_uint64:
            return self._words[(self._offset + offset) // _WORD]
        return _Named(self._words, layout, self._offset + offset)
