"""The combatants of a scenario, one for each that a member's `count` stands for."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from fracas.v1.scenario_pb2 import Ground, Member, Scenario, Side
from fracas_sim import limits
from fracas_sim.scenario import defaults, spelling
from fracas_sim.scenario.problems import Unreadable, quote


class Seat(NamedTuple):
    """One combatant, and the member that describes it."""

    side: int
    row: int  # Its place in its side.
    member: Member
    path: str  # The member's.
    name: str
    label: str  # A name that nobody else has.


def members_of(scenario: Scenario) -> Iterator[tuple[str, Side, Member]]:
    """Each member with its path and its side."""
    for k, side in enumerate(scenario.sides):
        for n, member in enumerate(side.members):
            yield f"sides[{k}].members[{n}]", side, member


def corners(ground: Ground) -> tuple[int, int, int, int]:
    """Its west, south, east and north edges, whichever two opposite corners were given."""
    (west, east), (south, north) = sorted((ground.min.x, ground.max.x)), sorted((ground.min.y, ground.max.y))
    return west, south, east, north


def head_count(scenario: Scenario) -> int:
    """A count that is out of bounds is a fault of its own, and counts as 1 here."""
    counts = (member.count for side in scenario.sides for member in side.members)
    return sum(count if 1 <= count <= limits.COMBATANTS else 1 for count in counts)


def seat_everyone(scenario: Scenario) -> list[Seat]:
    seats: list[Seat] = []
    for k, side in enumerate(scenario.sides):
        first = len(seats)
        for n, member in enumerate(side.members):
            for copy in range(max(1, member.count)):
                row = len(seats) - first
                name = member.name
                if not name or member.count > 1:
                    stem = (name or defaults.side_name(side, k))[: limits.NAME_LENGTH - 4]
                    name = f"{stem} {copy + 1 if name else row + 1}"
                seats.append(Seat(k, row, member, f"sides[{k}].members[{n}]", name, name))
    return _with_unique_labels(scenario, seats)


def _with_unique_labels(scenario: Scenario, seats: list[Seat]) -> list[Seat]:
    """Tell namesakes apart by their side, and then by their place in the whole list."""
    if len({seat.name for seat in seats}) == len(seats):
        return seats
    named, in_side = Counter(seat.name for seat in seats), Counter((seat.side, seat.name) for seat in seats)
    taken, labelled = {name for name, times in named.items() if times == 1}, []
    for number, seat in enumerate(seats, 1):
        label = seat.name
        if named[label] > 1:
            if named[label] > in_side[seat.side, label]:
                label += f" ({defaults.side_name(scenario.sides[seat.side], seat.side)})"
            if in_side[seat.side, seat.name] > 1:
                label += f" #{number}"
            while label in taken:
                label += f" #{number}"
            taken.add(label)
        labelled.append(seat._replace(label=label))
    return labelled


class Directory:
    """Finds a side or a combatant by what a file calls it: exactly, or else in any spelling that fits only one."""

    def __init__(self, what: str, *namings: list[str]) -> None:
        self._what, self._choices, self._misses = what, namings[0], 0
        self._tables: list[tuple[bool, dict[str, list[int]]]] = []
        for folded in False, True:
            for names in namings:
                table: dict[str, list[int]] = {}
                for place, name in enumerate(names):
                    if name:
                        table.setdefault(spelling.fold(name) if folded else name, []).append(place)
                self._tables.append((folded, table))

    def find(self, name: str) -> int:
        for folded, table in self._tables:
            places = table.get(spelling.fold(name) if folded else name, [])
            if len(places) == 1:
                return places[0]
            if places:
                examples = " or ".join(quote(self._choices[place]) for place in places[:2])
                raise Unreadable(f"{quote(name)} could be more than one {self._what}; say which, as {examples}")
        self._misses += 1
        if self._misses > 10:  # Finding the nearest of 256 names is slow.
            raise Unreadable(f"unknown {self._what} {quote(name)}")
        raise Unreadable(spelling.unknown(self._what, name, self._choices))


def side_directory(scenario: Scenario) -> Directory:
    return Directory("side", [defaults.side_name(side, k) for k, side in enumerate(scenario.sides)])


def seat_directory(seats: list[Seat]) -> Directory:
    labels, ids = [seat.label for seat in seats], [seat.member.id for seat in seats]
    return Directory("combatant", labels, ids, [seat.member.name for seat in seats])
