"""Fills in what a scenario takes `from` bestiary entries."""

import functools
from collections.abc import Iterator, Sequence
from typing import Any

from google.protobuf.descriptor import Descriptor

from fracas.v1.bestiary_pb2 import Bestiary
from fracas.v1.rules_pb2 import Ruleset
from fracas.v1.scenario_pb2 import Member, Scenario, Side
from fracas_sim import limits
from fracas_sim.scenario import rulesets
from fracas_sim.scenario.bestiary import KINDS, Book, Found, Shelf, check_bestiary, check_count, entries_of
from fracas_sim.scenario.bounds import known_copy
from fracas_sim.scenario.problems import Problems, Unreadable, join, quote, refusal
from fracas_sim.scenario.speeds import check_speeds
from fracas_sim.scenario.spelling import NOTHING_WORDS

_KEY_BY_KEY = ("attributes", "armour", "shield", "recipe", "supplies")  # Any other key replaces the entry's whole.
_REMOVABLE = {"Member": ("armour", "shield"), "Scenario": ("chaos",)}
_NOT_FIGURES = {"name", "id", "count", "at", "role", "description", "tactics", "state", "omit"}
_MOST_HINTS = 10  # Finding the nearest of thousands of names is slow.


def shelve(given: Sequence[Bestiary], behind: Shelf, problems: Problems) -> Shelf:
    """Check a caller's bestiaries, and put them in front of the others. Raises `InvalidInput`."""
    if not given:
        return behind
    check_count(len(given))
    paths = [f"bestiaries[{number}]" for number in range(len(given))]
    bestiaries = [known_copy(bestiary, path, problems) for bestiary, path in zip(given, paths, strict=True)]
    for bestiary, path in zip(bestiaries, paths, strict=True):
        check_bestiary(bestiary, path, problems)
    problems.raise_faults()
    shelf = Shelf([*map(Book, bestiaries), *behind.books], own=len(bestiaries))
    heir = _Heir(shelf, problems)
    for book, path in zip(shelf.books, paths, strict=False):
        for _kind, inner, entry in entries_of(book.bestiary, path):
            heir.check_names(entry, inner, book)
    problems.raise_faults()
    return shelf


def inherit(scenario: Scenario, shelf: Shelf, problems: Problems) -> None:
    """Fill the scenario in. Where a `from` fails, nothing more is said about what was to inherit."""
    fill_in(scenario, "", scenario, shelf, problems)


def fill_in(part: Any, path: str, scenario: Scenario, shelf: Shelf, problems: Problems) -> None:
    """Fill in any message, as if it were a part of the scenario."""
    check_speeds(path, scenario, problems)
    heir = _Heir(shelf, problems, rulesets.has_ap(rulesets.rules_in_force(scenario)))
    heir.fill_scenario(part, path, rulesets.ruleset_of(scenario))


def resolve_name(part: Any, path: str, scenario: Scenario, shelf: Shelf, problems: Problems) -> None:
    """For a member or a weapon that stands alone. `fill_in` resolves only the names inside a message."""
    _Heir(shelf, problems).resolve_names([(path, part)], rulesets.ruleset_of(scenario), None)


def whole_entry(found: Found, ruleset: int, shelf: Shelf) -> Any:
    """An entry with all that it starts from filled in. Raises `Unreadable`."""
    has_ap = ruleset in rulesets.PRESETS and rulesets.has_ap(rulesets.PRESETS[Ruleset.ValueType(ruleset)])
    return _Heir(shelf, Problems(), has_ap).whole_entry(found, ruleset)


@functools.cache
def _fields_with_entries(message: Descriptor) -> list[tuple[str, bool]]:
    """The fields that can lead to a `from`, each with whether it is a list."""
    inner = [field for field in message.fields if field.message_type is not None]
    return [(f.name, f.is_repeated) for f in inner if f.message_type.name in (*KINDS, "Weapons", "Abilities")]  # type: ignore[union-attr]


def _parts(message: Any, path: str) -> Iterator[tuple[str, Any]]:
    for name, repeated in _fields_with_entries(message.DESCRIPTOR):
        if repeated:
            yield from ((f"{join(path, name)}[{n}]", part) for n, part in enumerate(getattr(message, name)))
        elif message.HasField(name) and name not in _removed(message):
            yield join(path, name), getattr(message, name)


def _removed(message: Any) -> list[str]:
    """The fields that say `none`, which is how to do without an entry's armour or shield."""
    parts = [(n, getattr(message, n)) for n in _REMOVABLE.get(type(message).__name__, ()) if message.HasField(n)]
    return [name for name, part in parts if part.base.lower() in NOTHING_WORDS and len(part.ListFields()) == 1]


def _clear_removed(message: Any) -> None:
    for name in _removed(message):
        message.ClearField(name)
    if isinstance(message, Member | Side) and message.omit:  # Clearing a field of an absent message would create it.
        message.ClearField("omit")


def _defaults_taken(member: Member) -> str:
    """The default that most changes a member that was meant to be an entry. Empty if it takes neither."""
    if not (member.HasField("weapons") or member.abilities.items):
        return "fights with its fists"
    return "" if member.HasField("health") or member.HasField("attributes") else "has the default health"


def _has_base(message: Any) -> bool:
    return type(message).__name__ in KINDS and message.HasField("base")


def _replaced(message: Any) -> list[str]:
    """The fields that would be merged key by key, but name an entry of their own."""
    return [name for name in _KEY_BY_KEY if _has_base(getattr(message, name, None))]


class _Heir:
    def __init__(self, shelf: Shelf, problems: Problems, speed_is_an_attribute: bool = False) -> None:
        self._shelf, self._problems, self._speed_is_an_attribute = shelf, problems, speed_is_an_attribute
        self._whole: dict[tuple[int, int], Any] = {}
        self._chain: list[Any] = []
        self._followed: set[int] = set()
        self._bytes = self._hints = self._similar_lookups = 0

    def check_names(self, message: Any, path: str, book: Book) -> None:
        self._problems.cancel.check()
        if _has_base(message):
            self._problems.attempt(f"{path}.base", self._follow, message, book)
        for inner, part in _parts(message, path):
            self.check_names(part, inner, book)

    def _follow(self, message: Any, book: Book) -> None:
        """Look for a circle of entries. Another entry's unknown `from` is reported where it stands."""
        found, self._chain = self._find(message, book.bestiary.rules, book), [message]
        try:
            while _has_base(found.entry) and id(found.entry) not in self._followed:
                self._check_depth()
                self._chain.append(found.entry)
                rules = found.book.bestiary.rules or book.bestiary.rules
                if not any(self._shelf.find(type(message).__name__, found.entry.base, rules, found.book)):
                    break
                found = self._find(found.entry, rules, found.book)
        finally:
            self._followed.update(map(id, self._chain[1:]))
            self._chain = []

    def _check_depth(self) -> None:
        if len(self._chain) >= limits.NESTING:
            raise Unreadable(f"entries start from one another more than {limits.NESTING} deep")

    def fill_scenario(self, message: Any, path: str, ruleset: int) -> None:
        self._problems.cancel.check()
        parts = list(_parts(message, path))
        self.resolve_names(parts, ruleset, None)
        replaced = _replaced(message) if _has_base(message) else []
        for inner, part in parts:
            if _fields_with_entries(part.DESCRIPTOR) or _has_base(part):
                self.fill_scenario(part, inner, ruleset)
        if _has_base(message):
            try:
                self._take_over(message, replaced, ruleset, None)
            except Unreadable as cause:
                self._chain.clear()
                self._problems.fault(f"{path}.base", str(cause))
                for missing in "members", "mutations":
                    self._problems.spoil(f"{path}.{missing}")
        _clear_removed(message)

    def resolve_names(self, parts: list[tuple[str, Any]], ruleset: int, home: Book | None) -> None:
        """Each part with no figures of its own, whose name is an entry's, is that entry."""
        for inner, part in parts:
            kind = type(part).__name__
            if kind not in KINDS or kind == "Side" or not part.name or part.HasField("base"):
                continue
            has_figures = any(field.name not in _NOT_FIGURES for field, _value in part.ListFields())
            defaults = _defaults_taken(part) if kind == "Member" and home is None else ""
            if has_figures and not defaults:
                continue
            found = next(self._shelf.find(kind, part.name, ruleset, home), None)
            if found and not has_figures:
                part.base = part.name
            elif found and _defaults_taken(found.entry) != defaults:
                cause = f"{quote(part.name)} has figures of its own, so it takes nothing from the entry of that name"
                self._problems.warn(f"{inner}.name", f"{cause}, and {defaults}; write from: for the entry")
            elif defaults and not has_figures:
                self._warn_of_similar_entry(part.name, f"{inner}.name", ruleset)

    def _warn_of_similar_entry(self, name: str, path: str, ruleset: int) -> None:
        self._similar_lookups += 1
        if self._similar_lookups <= _MOST_HINTS and (entry := self._shelf.similar_member(name, ruleset)):
            cause = f"{quote(name)} has no figures and is no bestiary entry, so it gets the defaults and its fists"
            self._problems.warn(path, f"{cause}; did you mean from: {quote(entry)}?")

    def _fill_entry(self, message: Any, ruleset: int, home: Book) -> None:
        parts = list(_parts(message, ""))
        self.resolve_names(parts, ruleset, home)
        replaced = _replaced(message)
        for _path, part in parts:
            self._fill_entry(part, ruleset, home)
        if _has_base(message):
            self._take_over(message, replaced, ruleset, home)
        _clear_removed(message)

    def _take_over(self, message: Any, replaced: list[str], ruleset: int, home: Book | None) -> None:
        """Make the message a copy of its entry, overridden by its own keys."""
        merged = type(message)()
        merged.CopyFrom(self.whole_entry(self._find(message, ruleset, home), ruleset))
        self._bytes += merged.ByteSize()
        if self._bytes > limits.REQUEST_BYTES:
            raise refusal(
                f"what the scenario takes from bestiaries is over the limit of {limits.REQUEST_BYTES:,} bytes"
            )
        message.ClearField("base")
        for field, _value in message.ListFields():
            if field.name not in _KEY_BY_KEY or field.name in replaced:
                merged.ClearField(field.name)
        for name in getattr(message, "omit", ()):
            if name in merged.DESCRIPTOR.fields_by_name:  # Any other is a fault already.
                merged.ClearField(name)
        if isinstance(message, Member) and self._speed_is_an_attribute:
            if message.attributes.HasField("speed"):
                merged.ClearField("speed")
            if message.HasField("speed") and merged.attributes.HasField("speed"):
                merged.attributes.ClearField("speed")
        merged.MergeFrom(message)
        message.CopyFrom(merged)

    def whole_entry(self, found: Found, ruleset: int) -> Any:
        key = id(found.entry), ruleset
        if key not in self._whole:
            self._check_depth()
            entry = type(found.entry)()
            entry.CopyFrom(found.entry)
            self._chain.append(found.entry)
            self._fill_entry(entry, found.book.bestiary.rules or ruleset, found.book)
            self._chain.pop()
            self._whole[key] = entry
        return self._whole[key]

    def _find(self, message: Any, ruleset: int, home: Book | None) -> Found:
        """An entry may start from a namesake in a later bestiary, but never from itself."""
        kind, seen = type(message).__name__, False
        for found in self._shelf.find(kind, message.base, ruleset, home):
            if not any(found.entry is entry for entry in (message, *self._chain)):
                return found
            seen = True
        if seen:
            raise Unreadable(f"the entry {quote(message.base)} starts from itself")
        self._hints += 1
        if self._hints > _MOST_HINTS:
            raise Unreadable(f"unknown {KINDS[kind][1]} {quote(message.base)}")
        raise self._shelf.unknown(kind, message.base, ruleset)
