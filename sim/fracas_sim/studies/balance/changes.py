"""Setting and adding to what a path matches."""

from collections.abc import Iterable
from typing import Any, Protocol

from fracas.v1.changes_pb2 import Change
from fracas.v1.scenario_pb2 import Attributes, Member, Scenario
from fracas.v1.tactics_pb2 import Tactics
from fracas_sim import limits
from fracas_sim.cancelling import Cancel
from fracas_sim.scenario import rulesets, spelling
from fracas_sim.scenario.bestiary import Shelf
from fracas_sim.scenario.encounter import Encounter
from fracas_sim.scenario.inherit import fill_in
from fracas_sim.scenario.problems import InvalidInput, Problems, Unreadable, describe, join, quote, shortened
from fracas_sim.scenario.reader import read_field
from fracas_sim.studies.balance import figures, paths
from fracas_sim.studies.balance.inquiry import Brief
from fracas_sim.studies.balance.paths import Place
from fracas_sim.studies.playing import checked

_KEPT_BY_A_MEMBER = ("count", "id", "at")  # When another entry takes its place.
_LONGEST_LABEL = 500  # A result repeats it for each setting.
_KEPT_BYTES = 2_000  # A few words can name a huge entry, so a large value is read again rather than kept.


class Choice(Protocol):
    """One value of an axis."""

    @property
    def label(self) -> str: ...
    def make(self, scenario: Scenario) -> object: ...


class Edit:
    """One change. Bestiary entries in its value are filled in."""

    def __init__(self, path: str, value: str, shelf: Shelf, cancel: Cancel, *, adds: bool = False) -> None:
        self.path, self.value, self.adds, self._shelf, self._cancel = path, value, adds, shelf, cancel
        self._read: dict[tuple[object, ...], tuple[Any, int]] = {}

    @property
    def label(self) -> str:
        return "+" * (self.adds and self.value[:1].isdigit()) + shortened(self.value, _LONGEST_LABEL)

    def __str__(self) -> str:
        return f"{self.path} {self.label}" if self.adds else f"{self.path} = {self.label}"

    def make(self, scenario: Scenario) -> int:
        """Returns how many combatants it changed, plus any figures that are no combatant's. Raises `Unreadable`."""
        self._cancel.check()
        places, rules = paths.find(scenario, self.path), rulesets.rules_in_force(scenario)
        if self.adds:
            amount = spelling.read_whole(self.value)
            if not (places := [place for place in places if figures.add(place, amount, rules)]):
                raise Unreadable(f"{quote(self.path)} has no figure to add to; set a value instead")
        members = [None if place.field == "count" else place.around(Member) for place in places]
        counts = {id(member): max(1, member.count) for member in members if member is not None}
        changed = sum(counts.values()) + sum(member is None for member in members)
        written = 0
        for place in reversed(places):  # So that taking out an item moves none that is still to come.
            if not self.adds and (written := written + self._set(place, scenario)) > limits.SCENARIO_BYTES:
                limit = f"the limit of {limits.SCENARIO_BYTES:,} bytes"
                raise Unreadable(f"in all that {quote(self.path)} matches, this value comes to more than {limit}")
            _keep_in_step(place, rulesets.has_ap(rules))
        return changed

    def _set(self, place: Place, scenario: Scenario) -> int:
        """Returns how many bytes it wrote."""
        word = spelling.fold(self.value[:20])
        if place.field == "omit":
            raise Unreadable("entries are filled in before any change, so set the key itself to default instead")
        if place.field == "base":
            assert place.parent is not None
            place = place.parent
        if place.item is None:
            place.owner.ClearField(place.field)
            if word == "default":
                return 0
        elif word == "none":
            del getattr(place.owner, place.field)[place.item]
            return 0
        part, size = self._part(place, scenario)
        if place.item is None:
            place.owner.MergeFrom(part)
        else:
            _replace_item(place, getattr(part, place.field)[0])
        return size

    def _part(self, place: Place, scenario: Scenario) -> tuple[Any, int]:
        """A message like the place's owner, with nothing but that field, and its size."""
        key = type(place.owner), place.field, place.item is None, scenario.rules, scenario.house_rules.turn
        if key in self._read:
            return self._read[key]
        problems = Problems(self._cancel)
        try:
            part = read_field(self.value, type(place.owner), place.field, problems, as_item=place.item is not None)
            fill_in(part, "", scenario, self._shelf, problems)
            problems.raise_faults()
        except InvalidInput as refused:
            cause = refused.problems[0].message
            raise Unreadable(f"{quote(self.path)} cannot be {quote(self.value)}: {cause}") from None
        if (size := part.ByteSize()) <= _KEPT_BYTES + len(self.value):
            self._read[key] = part, size
        return part, size


def _replace_item(place: Place, new: Any) -> None:
    if not hasattr(new, "CopyFrom"):
        getattr(place.owner, place.field)[place.item] = new
        return
    old = place.value
    for field, _value in old.ListFields():
        if not (isinstance(old, Member) and field.name in _KEPT_BY_A_MEMBER):
            old.ClearField(field.name)
    old.MergeFrom(new)


def _keep_in_step(place: Place, has_ap: bool) -> None:
    """What else must go, for the change to mean what it says."""
    owner, field = place.owner, place.field
    if field == "count" and isinstance(owner, Member) and owner.HasField("count") and owner.count == 0:
        assert place.parent is not None
        del place.parent.owner.members[place.parent.item]
    elif field == "speed" and has_ap and isinstance(owner, Attributes):
        place.around(Member).ClearField("speed")
    elif field == "speed" and has_ap and isinstance(owner, Member) and owner.attributes.HasField("speed"):
        owner.attributes.ClearField("speed")
    elif field == "style" and isinstance(owner, Tactics) and owner.style != Tactics.STYLE_SCRIPT:
        owner.ClearField("script")


def changed(scenario: Scenario, edits: Iterable[Choice]) -> Scenario:
    """A copy with the edits made. Raises `Unreadable`."""
    copy = Scenario()
    copy.CopyFrom(scenario)
    for edit in edits:
        edit.make(copy)
    return Scenario.FromString(copy.SerializeToString())  # A message never frees what was replaced in it.


def why_refused(refused: InvalidInput) -> str:
    return describe(refused.problems[0])


class Edits:
    """The `set` and `add` of the part of a study at `path`. `at` is where a lone change stands, if not there."""

    def __init__(self, sets: Iterable[Change], adds: Iterable[Change], path: str, brief: Brief, at: str = "") -> None:
        self._path, self._problems, cancel = path, brief.problems, brief.problems.cancel
        self._by_path = {
            at or join(path, f"{name}[{number}]"): Edit(
                change.path, change.value, brief.shelf, cancel, adds=name == "add"
            )
            for name, changes in (("set", sets), ("add", adds))
            for number, change in enumerate(changes)
        }
        self.edits = list(self._by_path.values())

    def __str__(self) -> str:
        return shortened(", ".join(map(str, self.edits)), _LONGEST_LABEL)

    def apply(self, scenario: Scenario) -> Scenario | None:
        """A changed copy, not yet checked. None if a fault was noted."""
        copy, made = changed(scenario, ()), []
        for path, edit in self._by_path.items():
            self._problems.cancel.check()
            is_read = not self._problems.has_faults_within(path)
            made.append(self._problems.attempt(path, edit.make, copy) if is_read else None)
        return None if None in made else copy

    def check(self, scenario: Scenario) -> Encounter | None:
        """The changed copy, ready to play. None if a fault was noted."""
        if (copy := self.apply(scenario)) is None:
            return None
        try:
            return checked(copy, self._problems.cancel)
        except InvalidInput as refused:
            path = next(iter(self._by_path)) if len(self._by_path) == 1 else self._path or "set"
            self._problems.fault(path, f"with {quote(str(self))} the fight cannot be played: {why_refused(refused)}")
            return None
