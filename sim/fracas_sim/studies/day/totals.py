"""The sums of many days, as integers, so that the order of adding them does not matter."""

import ctypes
import json
import operator
from typing import Any, NamedTuple, Self, cast

from fracas_sim.kernel.compiler.structs import bytes_of
from fracas_sim.kernel.model.day import MemberSums, StepSums
from fracas_sim.studies.analysis.measures import Moments
from fracas_sim.studies.day.ranking import Ranking

_WORD_BYTES = 8


class DaySums(NamedTuple):
    """For dawn and then each step, the 64-bit words of its `StepSums`, as Python integers that cannot overflow."""

    steps: list[list[int]]

    def followed_by(self, later: Self) -> Self:
        both = zip(self.steps, later.steps, strict=True)
        return type(self)([list(map(operator.add, first, second)) for first, second in both])

    def as_structs(self) -> list[StepSums]:
        """Views of the words, which are read by the field names of the kernel's struct."""
        return [cast(StepSums, _StructView(words, StepSums, 0)) for words in self.steps]


class DayTotals(NamedTuple):
    sums: DaySums
    moments: Moments  # Of each day's measures.
    ranking: Ranking

    def followed_by(self, later: "DayTotals") -> "DayTotals":
        return DayTotals(*(first.followed_by(second) for first, second in zip(self, later, strict=True)))  # type: ignore[attr-defined]

    def to_bytes(self) -> bytes:
        return json.dumps(self, separators=(",", ":")).encode()

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        (steps,), (days, measures), (best, worst, sample) = json.loads(data)
        ranking = Ranking(tuple(best), tuple(worst), list(map(tuple, sample)))
        return cls(DaySums(steps), Moments(days, tuple(measures)), ranking)


def take_sums(sums: StepSums, members: int) -> list[int]:
    """Return the words that are in use, and reset them."""
    used = bytes_of(sums)[: cast(Any, StepSums).members.offset + members * ctypes.sizeof(cast(Any, MemberSums))]
    words = used.cast("Q").tolist()
    used[:] = bytes(len(used))
    return words


class _StructView:
    def __init__(self, words: list[int], layout: Any, offset: int) -> None:
        self._words, self._layout, self._offset = words, layout, offset

    def __getattr__(self, name: str) -> Any:
        return self._at(dict(self._layout._fields_)[name], getattr(self._layout, name).offset)

    def __getitem__(self, index: int) -> Any:
        return self._at(self._layout._type_, index * ctypes.sizeof(self._layout._type_))

    def _at(self, layout: Any, offset: int) -> Any:
        if layout is ctypes.c_uint64:
            return self._words[(self._offset + offset) // _WORD_BYTES]
        return _StructView(self._words, layout, self._offset + offset)
