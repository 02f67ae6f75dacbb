"""The `parties` and `foes` axes of a sweep, whose values are bestiary entries."""

import copy
from collections.abc import Iterator
from typing import Any, NamedTuple, cast

from fracas.v1.scenario_pb2 import Member, Scenario, Side
from fracas.v1.study_pb2 import Study
from fracas_sim import limits, rulesets
from fracas_sim.cancellation import Cancel
from fracas_sim.errors import InvalidInput, Problems
from fracas_sim.formats import scalars
from fracas_sim.scenario.bestiary.bestiary import BestiaryChain, IndexedBestiary
from fracas_sim.scenario.bestiary.inherit import fill_in
from fracas_sim.scenario.plans.references import dropping_removed_names
from fracas_sim.scenario.resolve import defaults
from fracas_sim.studies.base import check_study_size
from fracas_sim.studies.variants import summons
from fracas_sim.studies.variants.axes import ResolvedAxis
from fracas_sim.studies.variants.labels import Label
from fracas_sim.studies.variants.places import take_places

_KINDS = {"parties": "Side", "foes": "Member"}


class _Entry(NamedTuple):
    """A party or a foe, as a value of its axis."""

    label: str
    entry: Side | Member
    bestiaries: BestiaryChain
    cancel: Cancel

    def apply(self, scenario: Scenario) -> None:
        with dropping_removed_names(scenario):
            _insert(self.entry, scenario)
            summons.recount(scenario, self.bestiaries, self.cancel)


def _insert(entry: Side | Member, scenario: Scenario) -> None:
    if isinstance(entry, Side):
        _insert_party(copy.deepcopy(entry), scenario)
    else:
        _insert_foe(copy.deepcopy(entry), scenario)


def _insert_party(entry: Side, scenario: Scenario) -> None:
    """The side keeps its name, so that paths match for every party, and any tactics or objectives that it has.

    On a map it keeps its places too, and its objects, which may be doors.
    """
    side = scenario.sides[0]
    summons.mark_as_listed(entry.members)
    for kept in "name", *["tactics"] * side.HasField("tactics"), *["objectives"] * bool(side.objectives):
        entry.ClearField(kept)  # type: ignore[arg-type]
    if scenario.HasField("map"):
        take_places(entry.members, side.members, scenario)
        entry.members.extend(summons.objects_of(side))
    if side.HasField("start"):
        entry.ClearField("start")
    for replaced in "members", "missions", "luck_tokens", "luck_spent":
        side.ClearField(replaced)
    side.MergeFrom(entry)


def _insert_foe(entry: Member, scenario: Scenario) -> None:
    """The side keeps its objects, because `ground` may refer to them. On a map it keeps its place too."""
    side = scenario.sides[1]
    if scenario.HasField("map"):
        take_places([entry], side.members, scenario)
    objects = summons.objects_of(side)
    del side.members[:]
    side.members.extend([entry, *objects])


def are_requested(study: Study) -> bool:
    return bool(study.sweep.parties or study.sweep.foes)


def fill_sides(study: Study, scenario: Scenario, bestiaries: BestiaryChain, problems: Problems) -> bool:
    """Expand `all`, and give the scenario any side that it lacks. Returns False after adding an error."""
    ruleset = rulesets.ruleset_of(scenario)
    if ruleset not in rulesets.PRESETS:
        return True  # Validating the scenario reports this.
    for field, kind in _KINDS.items():
        names = getattr(study.sweep, field)
        unique = dict.fromkeys("all" if scalars.fold(name) == "all" else name for name in names)
        expanded = [n for name in unique for n in (_all_names(kind, ruleset, bestiaries) if name == "all" else [name])]
        names[:] = dict.fromkeys(expanded)
        if len(names) > limits.AXIS_VALUES:
            problems.add_error(f"sweep.{field}", f"this is over the limit of {limits.AXIS_VALUES:,} values")
            return False
    found = build_axes(study, scenario, bestiaries, problems)
    if problems.has_errors_within("sweep.parties") or problems.has_errors_within("sweep.foes"):
        return False
    if study.sweep.parties and not scenario.sides:
        scenario.sides.add(name="Party")
    if study.sweep.foes and len(scenario.sides) == 1:
        scenario.sides.add(name="Foes")
    for axis in found if len(scenario.sides) > 1 else ():
        if not (side := scenario.sides[axis.name == "foe"]).members and not side.HasField("base"):
            _insert(cast(_Entry, axis.values[0]).entry, scenario)
    return True


def build_axes(study: Study, scenario: Scenario, bestiaries: BestiaryChain, problems: Problems) -> list[ResolvedAxis]:
    found, size = [], 0
    for field, title, message in ("parties", "party", Side), ("foes", "foe", Member):
        values = []
        for name in getattr(study.sweep, field):
            entry: Any = message(base=name)
            own = Problems(problems.cancel)
            try:
                fill_in(entry, "", scenario, bestiaries, own)
                own.raise_errors()
                values.append(_Entry(name, entry, bestiaries, problems.cancel))
            except InvalidInput as error:
                problems.add_error(f"sweep.{field}", error.problems[0].message, problems.line_of(f"sweep.{field}"))
            check_study_size(size := size + entry.ByteSize())
        found += [ResolvedAxis(title, values, Label(f"the {title}", is_entry=True))] if values else []
    return found


def _all_names(kind: str, ruleset: int, bestiaries: BestiaryChain) -> list[str]:
    """The entries of the caller's own bestiaries, or if they have none of that kind, those of the others."""
    searched = list(bestiaries.for_ruleset(ruleset))
    own = [name for indexed in searched if indexed in bestiaries.own for name in _entry_names(indexed, kind, searched)]
    return own or [name for indexed in searched for name in _entry_names(indexed, kind, searched)]


def _entry_names(indexed: IndexedBestiary, kind: str, searched: list[IndexedBestiary]) -> Iterator[str]:
    """Every side, or every member that is not a hero, an object or only ever summoned."""
    heroes = {scalars.fold(m.base) for other in searched for side in other.bestiary.sides for m in side.members}
    for key, entry in indexed.entries[kind].items():
        role = scalars.fold(entry.role) if kind == "Member" else "party"
        is_hero = role == "hero" or (not role and key in heroes)
        if kind == "Side" or not (is_hero or role == "object" or defaults.is_object(entry) or entry.summoned_by):
            yield entry.name
