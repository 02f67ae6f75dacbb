"""Every party against every foe: a sweep's two axes from the bestiaries."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from fracas.v1.scenario_pb2 import Member, Scenario, Side
from fracas.v1.study_pb2 import Study
from fracas_sim import limits
from fracas_sim.scenario import defaults, rulesets, spelling
from fracas_sim.scenario.bestiary import Book, Shelf
from fracas_sim.scenario.inherit import fill_in
from fracas_sim.scenario.problems import InvalidInput, Problems
from fracas_sim.studies.balance.axes import Choices
from fracas_sim.studies.balance.inquiry import check_study_size

_KINDS = {"parties": "Side", "foes": "Member"}


class _Party(NamedTuple):
    label: str
    entry: Side

    def make(self, scenario: Scenario) -> None:
        """The side keeps its name, so that paths hold for every party, and any tactics that it was given."""
        side, entry = scenario.sides[0], Side()
        entry.CopyFrom(self.entry)
        for kept in "name", *["tactics"] * side.HasField("tactics"), *["objectives"] * bool(side.objectives):
            entry.ClearField(kept)  # type: ignore[arg-type]
        for replaced in "members", "missions", "luck_tokens":
            side.ClearField(replaced)
        side.MergeFrom(entry)


class _Foe(NamedTuple):
    label: str
    entry: Member

    def make(self, scenario: Scenario) -> None:
        """The side keeps its objects, which the ground may name."""
        members = scenario.sides[1].members
        for number in reversed(range(len(members))):
            if not defaults.is_object(members[number]):
                del members[number]
        members.insert(0, self.entry)


def are_asked_for(study: Study) -> bool:
    return bool(study.sweep.parties or study.sweep.foes)


def cast(study: Study, scenario: Scenario, shelf: Shelf, problems: Problems) -> bool:
    """Spell out `all`, and give the scenario any side that it lacks. False if a fault was noted."""
    ruleset = rulesets.ruleset_of(scenario)
    if ruleset not in rulesets.PRESETS:
        return True  # The scenario's own check says so.
    for field, kind in _KINDS.items():
        names = getattr(study.sweep, field)
        once = dict.fromkeys("all" if spelling.fold(name) == "all" else name for name in names)
        spelt = [n for name in once for n in (_all(kind, ruleset, shelf) if name == "all" else [name])]
        names[:] = dict.fromkeys(spelt)
        if len(names) > limits.AXIS_VALUES:
            problems.fault(f"sweep.{field}", f"this is over the limit of {limits.AXIS_VALUES:,} values")
            return False
    found = axes(study, scenario, shelf, problems)
    if problems.has_faults_within("sweep.parties") or problems.has_faults_within("sweep.foes"):
        return False
    if study.sweep.parties and not scenario.sides:
        scenario.sides.add(name="Party")
    if study.sweep.foes and len(scenario.sides) == 1:
        scenario.sides.add(name="Foes")
    for axis in found if len(scenario.sides) > 1 else ():
        if not (side := scenario.sides[axis.name == "foe"]).members and not side.HasField("base"):
            axis.values[0].make(scenario)
    return True


def axes(study: Study, scenario: Scenario, shelf: Shelf, problems: Problems) -> list[Choices]:
    found, size = [], 0
    for field, title, choice, message in ("parties", "party", _Party, Side), ("foes", "foe", _Foe, Member):
        values = []
        for name in getattr(study.sweep, field):
            entry: Any = message(base=name)
            own = Problems(problems.cancel)
            try:
                fill_in(entry, "", scenario, shelf, own)
                own.raise_faults()
                values.append(choice(name, entry))
            except InvalidInput as refused:
                problems.fault(f"sweep.{field}", refused.problems[0].message, problems.line_of(f"sweep.{field}"))
            check_study_size(size := size + entry.ByteSize())
        found += [Choices(title, values)] if values else []
    return found


def _all(kind: str, ruleset: int, shelf: Shelf) -> list[str]:
    """Of the caller's own bestiaries, or if they have none, of the others."""
    books = list(shelf.books_for(ruleset))
    own = [name for book in books if book in shelf.own for name in _names(book, kind, books)]
    return own or [name for book in books for name in _names(book, kind, books)]


def _names(book: Book, kind: str, books: list[Book]) -> Iterator[str]:
    heroes = {spelling.fold(m.base) for other in books for side in other.bestiary.sides for m in side.members}
    for key, entry in book.entries[kind].items():
        role = spelling.fold(entry.role) if kind == "Member" else "party"
        if kind == "Side" or not (
            role in ("hero", "object") or defaults.is_object(entry) or (not role and key in heroes)
        ):
            yield entry.name
