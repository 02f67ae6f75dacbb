"""The combatants of a scenario, one for each that a member's `count` stands for."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from fracas.v1.scenario_pb2 import Ground, Member, Objective, Scenario, Side
from fracas_sim import limits
from fracas_sim.errors import ParseError, quote
from fracas_sim.formats import scalars
from fracas_sim.scenario.resolve import defaults


class RosterEntry(NamedTuple):
    """One combatant, and the member that describes it."""

    side: int
    row: int  # Its index within its side.
    member: Member
    path: str  # The member's.
    name: str
    label: str  # A unique name.


def members_of(scenario: Scenario) -> list[tuple[str, Side, Member]]:
    """(path, side, member) for each member."""
    return [
        (f"sides[{k}].members[{n}]", side, member)
        for k, side in enumerate(scenario.sides[:])
        for n, member in enumerate(side.members[:])
    ]


def tasks_of(scenario: Scenario) -> list[Objective]:
    """The name and the square of each side's tasks."""
    objectives = (pair for side in scenario.sides for pair in enumerate(side.objectives))
    return [Objective(name=defaults.objective_name(one, n), at=one.at) for n, one in objectives if not one.rounds]


def corners(ground: Ground) -> tuple[int, int, int, int]:
    """Its west, south, east and north edges, whichever two opposite corners were given."""
    (west, east), (south, north) = sorted((ground.min.x, ground.max.x)), sorted((ground.min.y, ground.max.y))
    return west, south, east, north


def count_combatants(scenario: Scenario) -> int:
    """A count that is out of range is reported separately, and counts as 1 here."""
    counts = [member.count for side in scenario.sides[:] for member in side.members[:]]
    return sum([count if 1 <= count <= limits.COMBATANTS else 1 for count in counts])


def build_roster(scenario: Scenario) -> list[RosterEntry]:
    combatants: list[RosterEntry] = []
    for k, side in enumerate(scenario.sides):
        first = len(combatants)
        for n, member in enumerate(side.members[:]):
            for copy in range(max(1, member.count)):
                row = len(combatants) - first
                name = member.name
                if not name or member.count > 1:
                    stem = (name or defaults.side_name(side, k))[: limits.NAME_LENGTH - 4]
                    name = f"{stem} {copy + 1 if name else row + 1}"
                combatants.append(RosterEntry(k, row, member, f"sides[{k}].members[{n}]", name, name))
    return unique_labels(scenario, combatants)


def unique_labels(scenario: Scenario, combatants: list[RosterEntry]) -> list[RosterEntry]:
    """Distinguish duplicate names by their side, and then by their position in the whole list."""
    if len({entry.name for entry in combatants}) == len(combatants):
        return combatants
    named = Counter(entry.name for entry in combatants)
    in_side = Counter((entry.side, entry.name) for entry in combatants)
    taken, labelled = {name for name, times in named.items() if times == 1}, []
    for number, entry in enumerate(combatants, 1):
        label = entry.name
        if named[label] > 1:
            if named[label] > in_side[entry.side, label]:
                label += f" ({defaults.side_name(scenario.sides[entry.side], entry.side)})"
            if in_side[entry.side, entry.name] > 1:
                label += f" #{number}"
            while label in taken:
                label += f" #{number}"
            taken.add(label)
        labelled.append(entry._replace(label=label))
    return labelled


class NameIndex:
    """Finds a side or a combatant by name: exactly, or else by a spelling that matches only one."""

    def __init__(self, what: str, names: list[str], *other_names: Iterable[str]) -> None:
        """Each of `other_names` has one for each of the `names`. They are read only if some search needs them."""
        self._what, self._choices, self._other_names, self._misses = what, names, other_names, 0
        self._exact = _indices_by_name(names, folded=False)
        self._tables: list[tuple[bool, dict[str, list[int]]]] = []

    def find(self, name: str) -> int:
        if len(indices := self._exact.get(name, [])) == 1:
            return indices[0]
        if not self._tables:
            lists = [self._choices, *map(list, self._other_names)]
            self._tables = [(folded, _indices_by_name(names, folded)) for folded in (False, True) for names in lists]
        for folded, table in self._tables:
            indices = table.get(scalars.fold(name) if folded else name, [])
            if len(indices) == 1:
                return indices[0]
            if indices:
                examples = " or ".join(quote(self._choices[index]) for index in indices[:2])
                raise ParseError(f"{quote(name)} could be more than one {self._what}; say which, as {examples}")
        self._misses += 1
        raise scalars.UnknownName(self._what, name, self._choices if self._misses <= scalars.MAX_HINTS else [])


def _indices_by_name(names: list[str], folded: bool) -> dict[str, list[int]]:
    table: dict[str, list[int]] = {}
    for index, name in enumerate(names):
        if name:
            table.setdefault(scalars.fold(name) if folded else name, []).append(index)
    return table


def side_index(scenario: Scenario) -> NameIndex:
    return NameIndex("side", [defaults.side_name(side, k) for k, side in enumerate(scenario.sides)])


def combatant_index(combatants: list[RosterEntry]) -> NameIndex:
    labels = [entry.label for entry in combatants]
    return NameIndex("combatant", labels, (e.member.id for e in combatants), (e.member.name for e in combatants))
