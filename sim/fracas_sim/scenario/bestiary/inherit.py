"""Fills in what a scenario takes `from` bestiary entries."""

import functools
from collections.abc import Sequence
from typing import Any, NamedTuple

from google.protobuf.descriptor import Descriptor

from fracas.v1.abilities_pb2 import Ability
from fracas.v1.bestiary_pb2 import Bestiary
from fracas.v1.rules_pb2 import Ruleset
from fracas.v1.scenario_pb2 import Member, Scenario, Side, Weapon
from fracas_sim import limits, rulesets
from fracas_sim.errors import ParseError, Problems, finds_nothing, invalid_input, join_path, quote
from fracas_sim.formats.scalars import MAX_HINTS, NOTHING_WORDS
from fracas_sim.formats.source import strict_copy
from fracas_sim.formats.speeds import validate_speeds
from fracas_sim.scenario import member_cache
from fracas_sim.scenario.bestiary import bestiary, retype, summons
from fracas_sim.scenario.bestiary.bestiary import KINDS, BestiaryChain, EntryMatch, IndexedBestiary
from fracas_sim.scenario.plans.references import drop_removed_items
from fracas_sim.scenario.resolve import roster

_MERGED_FIELDS = ("attributes", "armour", "shield", "recipe", "supplies", "summon")  # Others replace the entry's.
_REMOVABLE = {"Member": ("armour", "shield"), "Scenario": ("chaos",)}
_NON_STAT_FIELDS = {"name", "id", "count", "at", "start", "role", "description", "tactics", "plan", "state", "omit"}
_NON_STAT_FIELDS |= {"arrives", "summoned_by", "morale"}


def extend_chain(given: Sequence[Bestiary], fallback: BestiaryChain, problems: Problems) -> BestiaryChain:
    """Validate a caller's bestiaries, and put them in front of `fallback`. Raises `InvalidInput`."""
    if not given:
        return fallback
    bestiary.validate_count(len(given))
    paths = [f"bestiaries[{number}]" for number in range(len(given))]
    bestiaries = [strict_copy(message, path, problems) for message, path in zip(given, paths, strict=True)]
    for message, path in zip(bestiaries, paths, strict=True):
        bestiary.validate_bestiary(message, path, problems)
    problems.raise_errors()
    chain = BestiaryChain([*map(IndexedBestiary, bestiaries), *fallback.bestiaries], own=len(bestiaries))
    resolver = _Resolver(chain, problems, 0)
    for source, path in zip(chain.bestiaries, paths, strict=False):
        for _kind, inner, entry in bestiary.entries_of(source.bestiary, path):
            resolver.validate_bases(entry, inner, source)
    problems.raise_errors()
    return chain


def inherit(scenario: Scenario, chain: BestiaryChain, problems: Problems, *, marks_listed: bool = False) -> None:
    """Fill in the scenario, and add whomever it summons. A failed `from` suppresses errors in what it would supply.

    `marks_listed` removes the `from` of each summon whose members the side lists, so that a study can tell them apart.
    """
    fill_in(scenario, "", scenario, chain, problems)
    sides = [(k, side) for k, side in enumerate(scenario.sides[:]) if any(map(summons.summoners_of, side.members[:]))]
    if not sides or roster.count_combatants(scenario) > limits.COMBATANTS:
        return
    find_entry = entry_finder(scenario, chain, problems)
    for k, side in sides:
        listed = [summons.key_of(member) for member in side.members]
        try:
            added = summons.add_summoned(scenario, k, find_entry)
        except summons.SummonError as error:
            problems.add_error(error.path, str(error))
            continue
        for number, path in enumerate(added.values(), len(listed)):
            problems.lines[f"sides[{k}].members[{number}]"] = problems.line_of(path)
        if marks_listed:
            summons.clear_sources(side.members, listed)


def entry_finder(scenario: Scenario, chain: BestiaryChain, problems: Problems) -> summons.FindEntry:
    return _resolver_for(scenario, chain, problems).summoned_entry


def _resolver_for(scenario: Scenario, chain: BestiaryChain, problems: Problems) -> "_Resolver":
    return _Resolver(chain, problems, rulesets.ruleset_of(scenario), rulesets.has_ap(rulesets.rules_in_force(scenario)))


def fill_in(part: Any, path: str, scenario: Scenario, chain: BestiaryChain, problems: Problems) -> None:
    """Fill in any message, as if it were a part of the scenario."""
    validate_speeds(path, scenario, problems)
    _resolver_for(scenario, chain, problems).fill(part, path, rulesets.ruleset_of(scenario))


def resolve_name(part: Any, path: str, scenario: Scenario, chain: BestiaryChain, problems: Problems) -> None:
    """For a member or a weapon that stands alone. `fill_in` resolves only the names inside a message."""
    _resolver_for(scenario, chain, problems).resolve_names([(path, part)], rulesets.ruleset_of(scenario), None)


def resolve_entry(match: EntryMatch, ruleset: int, chain: BestiaryChain) -> Any:
    """A copy of an entry with everything that it inherits filled in. Raises `ParseError`."""
    has_ap = ruleset in rulesets.PRESETS and rulesets.has_ap(rulesets.PRESETS[Ruleset.ValueType(ruleset)])
    return _Resolver(chain, Problems(), ruleset, has_ap).resolve_entry(match, ruleset)


@functools.cache
def _fields_with_entries(message: Descriptor) -> list[tuple[str, bool]]:
    """The fields that can lead to a `from`, each with whether it is a list."""
    kinds = *KINDS, "Weapons", "Abilities"
    return [(f.name, f.is_repeated) for f in message.fields if f.message_type and f.message_type.name in kinds]


def _children(message: Any, path: str) -> list[tuple[str, Any]]:
    children = []
    for name, repeated in _fields_with_entries(message.DESCRIPTOR):
        inner = join_path(path, name)
        if repeated:
            children += [(f"{inner}[{n}]", part) for n, part in enumerate(getattr(message, name)[:])]
        elif message.HasField(name) and name not in _removed_fields(message):
            children.append((inner, getattr(message, name)))
    return children


def _removed_fields(message: Any) -> list[str]:
    """The fields set to `none`, which removes an inherited armour, shield or chaos table."""
    parts = [(n, getattr(message, n)) for n in _REMOVABLE.get(type(message).__name__, ()) if message.HasField(n)]
    return [name for name, part in parts if part.base.lower() in NOTHING_WORDS and len(part.ListFields()) == 1]


def _describe_defaults(member: Member) -> str:
    """For a warning: the most important default that the member falls back on, or "" if none applies."""
    if not (member.HasField("weapons") or member.abilities.items):
        return "fights with its fists"
    return "" if member.HasField("health") or member.HasField("attributes") else "has the default health"


def _has_base(message: Any) -> bool:
    return type(message).__name__ in KINDS and message.HasField("base")


def _has_summon_base(message: Any) -> bool:
    return isinstance(message, Ability) and message.summon.HasField("base")


class _FilledMember(NamedTuple):
    member: Member
    is_changed: bool


@member_cache.cached
def _filled_member(
    written: Member, given: tuple[str, ...], chain: BestiaryChain, ruleset: int, speed_is_an_attribute: bool
) -> _FilledMember | None:
    """None if it has an error, or is too large to keep. The `given` fields replace its entry's, and stay empty."""
    for name in given:
        getattr(written, name).SetInParent()
    member = Member()
    member.CopyFrom(written)
    is_valid = finds_nothing(
        lambda problems: _Resolver(chain, problems, ruleset, speed_is_an_attribute).fill(member, "", ruleset)
    )
    if not is_valid or member.ByteSize() > member_cache.MAX_KEY_BYTES:
        return None
    return _FilledMember(member, member != written)


class _Resolver:
    def __init__(
        self, chain: BestiaryChain, problems: Problems, ruleset: int, speed_is_an_attribute: bool = False
    ) -> None:
        self._chain, self._problems, self._speed_is_an_attribute = chain, problems, speed_is_an_attribute
        self._ruleset = ruleset  # The scenario's.
        self._resolved: dict[tuple[int, int], Any] = {}
        self._stack: list[Any] = []  # The entries that are being resolved, to detect cycles.
        self._followed: set[int] = set()  # Ids of the entries that `_reject_cycle` has already visited.
        self._bytes = self._hints = self._similar_lookups = 0

    def validate_bases(self, message: Any, path: str, source: IndexedBestiary) -> None:
        self._problems.cancel.check()
        if _has_base(message):
            self._problems.attempt(f"{path}.base", self._reject_cycle, message, source)
        if _has_summon_base(message):
            self._problems.attempt(f"{path}.summon.base", self._validate_summon, message.summon.base, source)
        for inner, part in _children(message, path):
            self.validate_bases(part, inner, source)

    def _validate_summon(self, name: str, source: IndexedBestiary) -> None:
        if self._hints < MAX_HINTS:
            self._hints += not any(self._chain.find("Member", name, source.bestiary.rules, source))
            self._chain.find_qualified(name, source.bestiary.rules, source)
        elif not any(self._chain.find("Member", name, source.bestiary.rules, source)):
            raise ParseError(f"unknown bestiary entry {quote(name)}")

    def summoned_entry(self, name: str) -> Member:
        """The member that a summon's `from` names. It is shared, so copy it. Raises `ParseError`."""
        self._problems.cancel.check()
        self._stack.clear()
        entry: Member = self.resolve_entry(self._chain.find_qualified(name, self._ruleset), self._ruleset)
        self._count_bytes(entry)
        return entry

    def _reject_cycle(self, message: Any, source: IndexedBestiary) -> None:
        """Raise for a cycle of `from` keys. Another entry's unknown `from` is reported on that entry."""
        match, self._stack = self._find(message, source.bestiary.rules, source), [message]
        try:
            while _has_base(match.entry) and id(match.entry) not in self._followed:
                self._validate_depth()
                self._stack.append(match.entry)
                rules = match.source.bestiary.rules or source.bestiary.rules
                if not any(self._chain.find(type(message).__name__, match.entry.base, rules, match.source)):
                    break
                match = self._find(match.entry, rules, match.source)
        finally:
            self._followed.update(map(id, self._stack[1:]))
            self._stack = []

    def _validate_depth(self) -> None:
        if len(self._stack) >= limits.NESTING:
            raise ParseError(f"entries start from one another more than {limits.NESTING} deep")

    def fill(self, message: Any, path: str, ruleset: int, home: IndexedBestiary | None = None) -> None:
        """Fill in a part of the scenario, or a copy of an entry of `home`."""
        self._problems.cancel.check()
        if home is not None and _has_summon_base(message):  # Its members are added later, away from `home`.
            message.summon.base = self._chain.qualify(message.summon.base, ruleset, home, self._ruleset)
        parts = _children(message, path)
        self.resolve_names(parts, ruleset, home)
        # A field that names an entry of its own is replaced, and not merged key by key.
        replaced = [n for n in _MERGED_FIELDS if _has_base(getattr(message, n, None))] if _has_base(message) else []
        for inner, part in parts:
            if home is None and isinstance(part, Member) and self._fill_from_cache(part):
                continue
            if _fields_with_entries(part.DESCRIPTOR) or _has_base(part) or _has_summon_base(part):
                self.fill(part, inner, ruleset, home)
        if _has_base(message):
            try:
                self._merge_base(message, replaced, ruleset, home)
            except ParseError as error:
                if home is not None:  # It is reported on the scenario's `from` that led here.
                    raise
                self._stack.clear()
                self._problems.add_error(f"{path}.base", str(error))
                for missing in "members", "mutations":
                    self._problems.mark_invalid(f"{path}.{missing}")
        for name in _removed_fields(message):
            message.ClearField(name)
        if isinstance(message, Member | Side) and message.omit:  # Clearing it in an absent message would create that.
            message.ClearField("omit")

    def _fill_from_cache(self, member: Member) -> bool:
        """False if that is not possible. A caller's own bestiaries are new in each call, so they are never a key."""
        if self._chain.own:
            return False
        given = tuple([name for name in member_cache.POSITION_FIELDS if member.HasField(name)])
        found = _filled_member(member, given, self._chain, self._ruleset, self._speed_is_an_attribute)
        if found and found.is_changed:
            self._count_bytes(found.member)
            position = Member(**{name: getattr(member, name) for name in given})
            member.CopyFrom(found.member)
            member.MergeFrom(position)
        return found is not None

    def resolve_names(self, parts: list[tuple[str, Any]], ruleset: int, home: IndexedBestiary | None) -> None:
        """Treat a part as `from` an entry if it has that entry's name and no stats of its own."""
        for inner, part in parts:
            kind = type(part).__name__
            if kind not in KINDS or kind == "Side" or not part.name or part.HasField("base"):
                continue
            defaults = _describe_defaults(part) if kind == "Member" and home is None else ""
            if kind == "Member" and home is None and not defaults:  # Then it has stats.
                continue
            has_stats = any(field.name not in _NON_STAT_FIELDS for field, _value in part.ListFields())
            if has_stats and not defaults:
                continue
            match = next(self._chain.find(kind, part.name, ruleset, home), None)
            if match and not has_stats:
                part.base = part.name
            elif match and _describe_defaults(match.entry) != defaults:
                reason = f"{quote(part.name)} has stats of its own, so it takes nothing from the entry of that name"
                self._problems.warn(f"{inner}.name", f"{reason}, and {defaults}; write from: for the entry")
            elif defaults and not has_stats:
                self._warn_of_similar_entry(part.name, f"{inner}.name", ruleset)

    def _warn_of_similar_entry(self, name: str, path: str, ruleset: int) -> None:
        self._similar_lookups += 1
        if self._similar_lookups <= MAX_HINTS and (entry := self._chain.similar_member(name, ruleset)):
            reason = f"{quote(name)} has no stats and is not a bestiary entry, so it gets the defaults and its fists"
            self._problems.warn(path, f"{reason}; did you mean from: {quote(entry)}?")

    def _merge_base(self, message: Any, replaced: list[str], ruleset: int, home: IndexedBestiary | None) -> None:
        """Make the message a copy of its entry, overridden by its own keys."""
        merged = type(message)()
        merged.CopyFrom(entry := self.resolve_entry(self._find(message, ruleset, home), ruleset))
        self._count_bytes(merged)
        message.ClearField("base")
        for field, _value in message.ListFields():
            if field.name not in _MERGED_FIELDS or field.name in replaced:
                merged.ClearField(field.name)
        for name in getattr(message, "omit", ()):
            if name in merged.DESCRIPTOR.fields_by_name:  # Any other has already been reported.
                merged.ClearField(name)
        if isinstance(message, Member) and (message.HasField("at") or message.HasField("start")):
            merged.ClearField("at")  # Either one replaces the entry's place, however that is given.
            merged.ClearField("start")
        if isinstance(message, Member) and self._speed_is_an_attribute:
            if message.attributes.HasField("speed"):
                merged.ClearField("speed")
            if message.HasField("speed") and merged.attributes.HasField("speed"):
                merged.attributes.ClearField("speed")
        merged.MergeFrom(message)
        if isinstance(message, Member) and not message.HasField("plan"):
            drop_removed_items(merged, entry)
        if isinstance(message, Weapon | Ability) and message.HasField("damage") != message.HasField("type"):
            if message.HasField("type"):
                retype.after_new_type(merged)
            else:
                retype.after_new_damage(merged, entry.damage)
        message.CopyFrom(merged)

    def _count_bytes(self, taken: Any) -> None:
        self._bytes += taken.ByteSize()
        if self._bytes > limits.REQUEST_BYTES:
            limit = f"{limits.REQUEST_BYTES:,} bytes"
            raise invalid_input(f"what the scenario takes from bestiaries is over the limit of {limit}")

    def resolve_entry(self, match: EntryMatch, ruleset: int) -> Any:
        key = id(match.entry), ruleset
        if key not in self._resolved:
            self._validate_depth()
            entry = type(match.entry)()
            entry.CopyFrom(match.entry)
            self._stack.append(match.entry)
            self.fill(entry, "", match.source.bestiary.rules or ruleset, match.source)
            self._stack.pop()
            self._resolved[key] = entry
        return self._resolved[key]

    def _find(self, message: Any, ruleset: int, home: IndexedBestiary | None) -> EntryMatch:
        """An entry may inherit from one of the same name in a later bestiary, but never from itself."""
        kind, seen = type(message).__name__, False
        for match in self._chain.find(kind, message.base, ruleset, home):
            if not any(match.entry is entry for entry in (message, *self._stack)):
                return match
            seen = True
        if seen:
            raise ParseError(f"the entry {quote(message.base)} starts from itself")
        self._hints += 1
        if self._hints > MAX_HINTS:
            raise ParseError(f"unknown {KINDS[kind][1]} {quote(message.base)}")
        raise self._chain.unknown_entry_error(kind, message.base, ruleset)
