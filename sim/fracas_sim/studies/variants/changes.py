"""Applies `set` and `add` changes to whatever a path matches."""

from collections.abc import Iterable, Sequence
from contextlib import nullcontext
from typing import Any, NamedTuple, Protocol

from fracas.v1.abilities_pb2 import Summon
from fracas.v1.scenario_pb2 import Attributes, Member, Scenario, Side, Weapon
from fracas.v1.tactics_pb2 import Tactics
from fracas_sim import limits, rulesets
from fracas_sim.cancellation import Cancel
from fracas_sim.errors import InvalidInput, ParseError, Problems, format_problem, quote, truncate
from fracas_sim.formats import scalars
from fracas_sim.formats.reader import read_field
from fracas_sim.scenario.bestiary import retype
from fracas_sim.scenario.bestiary.bestiary import BestiaryChain
from fracas_sim.scenario.bestiary.inherit import fill_in
from fracas_sim.scenario.bestiary.summons import clear_sources, key_of
from fracas_sim.scenario.plans.references import dropping_removed_names
from fracas_sim.studies.variants import paths, summons, values

_PRESERVED_MEMBER_FIELDS = ("count", "id", "at", "start", "arrives", "summoned_by")  # Kept when a member is replaced.
_REMOVED_BY_NONE = ("summon", "modify", "clip", "type")
_NAME_FIELDS = ("name", "id")  # Changing one removes nothing, so a plan with the old name is an error.
MAX_LABEL_LENGTH = 500  # A result repeats it for each setting.
_MAX_CACHED_BYTES = 2_000  # A short name can expand to a huge entry, so large values are parsed again each time.


class AxisValue(Protocol):
    @property
    def label(self) -> str: ...
    def apply(self, scenario: Scenario) -> object: ...


class Replacement(NamedTuple):
    """Another scenario, in place of the study's, with changes that are made to it alone."""

    scenario: Scenario
    edits: Sequence[AxisValue]
    label: str = ""

    def apply(self, scenario: Scenario) -> None:
        scenario.CopyFrom(self.scenario)
        for edit in self.edits:
            edit.apply(scenario)


class NothingToAdd(ParseError):
    def __init__(self, path: str) -> None:
        super().__init__(f"{quote(path)} has no number to add to; set a value instead")


class Edit:
    """One change. Bestiary entries in its value are filled in."""

    def __init__(self, path: str, value: str, bestiaries: BestiaryChain, cancel: Cancel, *, adds: bool = False) -> None:
        self.path, self.value, self.adds, self._bestiaries, self._cancel = path, value, adds, bestiaries, cancel
        self._cache: dict[tuple[object, ...], tuple[Any, int]] = {}

    @property
    def label(self) -> str:
        return "+" * (self.adds and self.value[:1].isdigit()) + truncate(self.value, MAX_LABEL_LENGTH)

    def __str__(self) -> str:
        return f"{self.path} {self.label}" if self.adds else f"{self.path} = {self.label}"

    def apply(self, scenario: Scenario) -> int:
        """Returns the number of combatants changed, plus that of other fields changed. Raises `ParseError`."""
        self._cancel.check()
        return self.apply_to(paths.find(scenario, self.path), scenario)

    def apply_to(self, refs: list[paths.FieldRef], scenario: Scenario) -> int:
        """As `apply`, to some of what the path matches in the scenario."""
        for ref in refs:
            if member := paths.summoned_member(ref):
                clear_sources(ref.enclosing(Side).members, [key_of(member)])
        removes_names = any(ref.field not in _NAME_FIELDS for ref in refs)
        with (
            dropping_removed_names(scenario) if removes_names else nullcontext(),
            summons.updating_summoned(scenario, self._bestiaries, self._cancel),
        ):
            return self.change(refs, scenario)

    def change(self, refs: list[paths.FieldRef], scenario: Scenario) -> int:
        """Changes only those fields, which may be outside the scenario. That gives the rules."""
        rules = rulesets.rules_in_force(scenario)
        if self.adds:
            amount = scalars.parse_int(self.value)
            if not (refs := [ref for ref in refs if values.add(ref, amount, rules)]):
                raise NothingToAdd(self.path)
        members = [None if ref.field == "count" else ref.enclosing(Member) for ref in refs]
        counts = {id(member): max(1, member.count) for member in members if member is not None}
        changed = sum(counts.values()) + sum(member is None for member in members)
        written = 0
        for ref in reversed(refs):  # So that deleting an item does not shift the indices still to come.
            old_damage = ref.value if ref.field == "damage" else ""
            if not self.adds and (written := written + self._set(ref, scenario)) > limits.SCENARIO_BYTES:
                limit = f"over the limit of {limits.SCENARIO_BYTES:,} bytes"
                raise ParseError(f"setting everything that {quote(self.path)} matches to this value is {limit}")
            _clear_dependent_fields(ref, rulesets.has_ap(rules))
            _adjust_gear(ref, old_damage)
        return changed

    def _set(self, ref: paths.FieldRef, scenario: Scenario) -> int:
        """Returns how many bytes it wrote."""
        word = scalars.fold(self.value[:20])
        if ref.field == "omit":
            raise ParseError("entries are filled in before any change, so set the key itself to default instead")
        if ref.field == "base" and not isinstance(ref.owner, Summon):
            assert ref.parent is not None
            ref = ref.parent
        if ref.item is None:
            ref.owner.ClearField(ref.field)
            if word == "default" or (word == "none" and ref.field in _REMOVED_BY_NONE):
                return 0
        elif word == "none":
            del getattr(ref.owner, ref.field)[ref.item]
            return 0
        part, size = self._parse_value(ref, scenario)
        if ref.item is None:
            ref.owner.MergeFrom(part)
        else:
            _replace_item(ref, getattr(part, ref.field)[0])
        return size

    def _parse_value(self, ref: paths.FieldRef, scenario: Scenario) -> tuple[Any, int]:
        """The value, parsed into an otherwise empty message of the owner's type, and that message's size."""
        key = type(ref.owner), ref.field, ref.item is None, scenario.rules, scenario.house_rules.turn
        if key in self._cache:
            return self._cache[key]
        problems = Problems(self._cancel)
        try:
            part = read_field(self.value, type(ref.owner), ref.field, problems, as_item=ref.item is not None)
            fill_in(part, "", scenario, self._bestiaries, problems)
            problems.raise_errors()
        except InvalidInput as error:
            cause = error.problems[0].message
            raise ParseError(f"{quote(self.path)} cannot be {quote(self.value)}: {cause}") from None
        for side in part.sides if isinstance(part, Scenario) else [part] if isinstance(part, Side) else ():
            summons.mark_as_listed(side.members)
        if (size := part.ByteSize()) <= _MAX_CACHED_BYTES + len(self.value):
            self._cache[key] = part, size
        return part, size


def _replace_item(ref: paths.FieldRef, new: Any) -> None:
    if not hasattr(new, "CopyFrom"):
        getattr(ref.owner, ref.field)[ref.item] = new
        return
    old = ref.value
    for field, _value in old.ListFields():
        if not (isinstance(old, Member) and field.name in _PRESERVED_MEMBER_FIELDS):
            old.ClearField(field.name)
    if isinstance(old, Member) and (new.HasField("at") or new.HasField("start")):
        old.ClearField("at")
        old.ClearField("start")
    if isinstance(old, Member) and (new.HasField("arrives") or new.HasField("summoned_by")):
        old.ClearField("arrives")
        old.ClearField("summoned_by")
    old.MergeFrom(new)


def _clear_dependent_fields(ref: paths.FieldRef, has_ap: bool) -> None:
    """Remove whatever would conflict with the changed field, and any member whose count is now 0."""
    owner, field = ref.owner, ref.field
    if field == "count" and isinstance(owner, Member) and owner.HasField("count") and owner.count == 0:
        assert ref.parent is not None
        del ref.parent.owner.members[ref.parent.item]
    elif field == "speed" and has_ap and isinstance(owner, Attributes):
        ref.enclosing(Member).ClearField("speed")
    elif field == "speed" and has_ap and isinstance(owner, Member) and owner.attributes.HasField("speed"):
        owner.attributes.ClearField("speed")
    elif field == "style" and isinstance(owner, Tactics) and owner.style != Tactics.STYLE_SCRIPT:
        owner.ClearField("script")
    elif field == "start" and isinstance(owner, Member) and owner.HasField("start"):
        owner.ClearField("at")
    elif field in ("at", "x", "y") and (member := ref.enclosing(Member)) and member.HasField("at"):
        member.ClearField("start")
    elif field == "map" and not owner.HasField("map"):
        for placed in (*owner.sides, *(member for side in owner.sides for member in side.members)):
            placed.ClearField("start")


def _adjust_gear(ref: paths.FieldRef, old_damage: str) -> None:
    """Keep the other keys of a weapon, an ability or a condition consistent with the one that has changed."""
    owner, field = ref.owner, ref.field
    if field == "damage" and isinstance(owner, retype.Typed) and owner.HasField("damage"):
        retype.after_new_damage(owner, old_damage)
    elif field == "type":
        retype.after_new_type(owner)
    elif not isinstance(owner, Weapon):
        return
    elif field == "clip" and (owner.loaded > owner.clip or not owner.HasField("clip")):
        owner.ClearField("loaded")
    elif field == "range" and not owner.HasField("range"):
        owner.ClearField("long_range")
    elif field == "range" and owner.HasField("long_range"):
        owner.long_range = max(owner.long_range, owner.range)


def apply_edits(scenario: Scenario, edits: Iterable[AxisValue]) -> Scenario:
    """A copy with the edits applied. Raises `ParseError`."""
    changed = Scenario()
    changed.CopyFrom(scenario)
    for edit in edits:
        edit.apply(changed)
    return Scenario.FromString(changed.SerializeToString())  # Protobuf never frees replaced values in a message.


def first_error(error: InvalidInput) -> str:
    return format_problem(error.problems[0])
