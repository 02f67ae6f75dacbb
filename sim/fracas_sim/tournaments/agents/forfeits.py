"""Counts each agent's forfeits, for the result's warnings."""

from collections import Counter
from collections.abc import Callable, Iterator

from fracas.v1.scenario_pb2 import Problem


class Forfeits:
    def __init__(self) -> None:
        self._counts, self._first = Counter[int](), dict[int, tuple[int, str]]()

    def add(self, player: int, fight: int, cause: str) -> None:
        self._counts[player] += 1
        self._first[player] = min((fight, cause), self._first.get(player, (fight, cause)))

    def warnings(self, field_of: Callable[[int], str]) -> Iterator[Problem]:
        for player, count in sorted(self._counts.items()):
            message = f"it forfeited {count:,} fight{'s' * (count > 1)}; in the first, {self._first[player][1]}"
            yield Problem(field=field_of(player), message=message)
