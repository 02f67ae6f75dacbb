"""Reads and validates bestiaries, and looks up entries in a chain of them."""

import functools
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from fracas.v1.bestiary_pb2 import Bestiary
from fracas.v1.rules_pb2 import Ruleset
from fracas_sim import limits, rulesets
from fracas_sim.errors import ParseError, Problems, invalid_input, join_path, quote
from fracas_sim.formats import dice_notation, scalars
from fracas_sim.formats.reader import read_message
from fracas_sim.scenario.resolve import conditions
from fracas_sim.scenario.validate import members, triggers
from fracas_sim.scenario.validate.ranges import validate_ranges

# For each kind of entry, its list in a bestiary and what to call one.
KINDS = {
    "Weapon": ("weapons", "weapon"),
    "Armour": ("armour", "armour"),
    "Shield": ("shields", "shield"),
    "Ability": ("abilities", "ability"),
    "MutationTable": ("mutation_tables", "mutation table"),
    "Member": ("members", "bestiary entry"),
    "Side": ("sides", "side"),
}
_EXAMPLE_KEYS = {
    "Weapon": "damage",
    "Armour": "reduction",
    "Shield": "durability",
    "Ability": "use",
    "MutationTable": "mutations",
    "Member": "from and count",
    "Side": "members",
}
_DATA_DIR = Path(__file__).with_name("data")
_NUMBERED = re.compile(r"(.+) #([2-9]|[1-9][0-9])")
_GAMES = {scalars.fold(word): number for word, number in scalars.enum_words(Ruleset.DESCRIPTOR).items()}


class IndexedBestiary:
    """A valid bestiary, indexed by folded name. It may be shared between calls, so it never changes."""

    def __init__(self, bestiary: Bestiary) -> None:
        self.bestiary = bestiary
        self.entries: dict[str, dict[str, Any]] = {
            kind: {scalars.fold(entry.name): entry for entry in getattr(bestiary, field)}
            for kind, (field, _) in KINDS.items()
        }


class EntryMatch(NamedTuple):
    source: IndexedBestiary
    entry: Any


def read_bestiary(content: str, path: str, problems: Problems) -> Bestiary:
    """Read and validate a file's text. Its `from` keys are validated later, against all the bestiaries."""
    bestiary = read_message(content, Bestiary, path, problems)
    validate_bestiary(bestiary, path, problems)
    return bestiary


def validate_count(count: int) -> None:
    if count > limits.BESTIARIES:
        raise invalid_input(f"this is over the limit of {limits.BESTIARIES} bestiaries", "bestiaries")


def validate_bestiary(bestiary: Bestiary, path: str, problems: Problems) -> None:
    """House rules can change what an entry means, so this finds only what is invalid under any rules."""
    validate_ranges(bestiary, path, problems)
    names = set()
    for kind, inner, entry in entries_of(bestiary, path):
        problems.cancel.check()
        if not entry.name:
            problems.add_error(f"{inner}.name", "an entry needs a name, so that from can refer to it")
        elif (kind, scalars.fold(entry.name)) in names:
            problems.add_error(f"{inner}.name", f"two entries in this list are named {quote(entry.name)}")
        names.add((kind, scalars.fold(entry.name)))
        _validate_entry(kind, entry, inner, problems)


def entries_of(bestiary: Bestiary, path: str) -> Iterator[tuple[str, str, Any]]:
    """Yield (kind, path, entry) for each entry."""
    for kind, (field, _) in KINDS.items():
        for number, entry in enumerate(getattr(bestiary, field)):
            yield kind, f"{join_path(path, field)}[{number}]", entry


def _validate_entry(kind: str, entry: Any, path: str, problems: Problems) -> None:
    if kind == "Weapon":
        members.validate_weapon(entry, None, path, problems)
    elif kind == "Ability":
        members.validate_ability(entry, None, path, problems, is_effect=triggers.fits_only_a_weapon(entry))
    elif kind == "Member":
        members.validate_member(entry, None, path, problems)
    elif kind == "Side":
        members.validate_tactics(entry.tactics, None, f"{path}.tactics", problems)
        for number, member in enumerate(entry.members):
            members.validate_member(member, None, f"{path}.members[{number}]", problems)
    elif kind == "MutationTable":
        for number, mutation in enumerate(entry.mutations):
            members.validate_ability(mutation, None, f"{path}.mutations[{number}]", problems)
            triggers.validate_mutation(mutation, f"{path}.mutations[{number}]", problems)


@functools.cache
def load_built_in(ruleset: int) -> IndexedBestiary:
    """The bestiary that ships for a game, read on first use."""
    problems, file = Problems(), _DATA_DIR / f"{scalars.enum_word(Ruleset.DESCRIPTOR, ruleset)}.yaml"
    bestiary = read_message(file.read_text(encoding="utf-8"), Bestiary, "", problems)
    problems.raise_errors()
    return IndexedBestiary(bestiary)


class BestiaryChain:
    """The bestiaries in the order in which they are searched. Those that ship with Fracas come last."""

    def __init__(self, bestiaries: Sequence[IndexedBestiary] = (), own: int = 0) -> None:
        self.bestiaries = tuple(bestiaries)
        self.own = self.bestiaries[:own]  # The caller's.

    def for_ruleset(self, ruleset: int) -> Iterator[IndexedBestiary]:
        """The bestiaries that this ruleset's scenarios search, or all of them for ruleset 0."""
        yield from (source for source in self.bestiaries if not ruleset or source.bestiary.rules in (0, ruleset))
        yield from map(load_built_in, [ruleset] if ruleset else rulesets.PRESETS)

    def find(self, kind: str, name: str, ruleset: int, home: IndexedBestiary | None = None) -> Iterator[EntryMatch]:
        """Yield matching entries, best first, starting with `home`. `dallaire/ghoul` looks in another game."""
        game, slash, rest = name.partition("/")
        if slash and scalars.fold(game) in _GAMES:
            name, ruleset, home = rest, _GAMES[scalars.fold(game)], None
        key = scalars.fold(name)
        if home is not None and key in home.entries[kind]:
            yield EntryMatch(home, home.entries[kind][key])
        for source in self.for_ruleset(ruleset):
            if source is not home and key in source.entries[kind]:
                yield EntryMatch(source, source.entries[kind][key])

    def qualify(self, name: str, ruleset: int, home: IndexedBestiary, elsewhere: int) -> str:
        """The name by which a scenario of the ruleset `elsewhere` finds the member that `home` knows as `name`.

        It may need its game, and its place among the entries of that name, as in `dallaire/Imp #2`.
        """
        game, slash, _rest = name.partition("/")
        match = next(self.find("Member", name, ruleset, home), None)
        if match is None or (slash and scalars.fold(game) in _GAMES):
            return name
        place = [other.source for other in self.find("Member", name, ruleset)].index(match.source) + 1
        prefix = f"{scalars.enum_word(Ruleset.DESCRIPTOR, ruleset)}/" if ruleset not in (0, elsewhere) else ""
        return prefix + name + f" #{place}" * (place > 1)

    def find_qualified(self, name: str, ruleset: int, home: IndexedBestiary | None = None) -> EntryMatch:
        """The member of a name that may have come from `qualify`. Raises `ParseError`."""
        matches = list(self.find("Member", name, ruleset, home))
        if not matches and (numbered := _NUMBERED.fullmatch(name)):
            matches = list(self.find("Member", numbered[1], ruleset))[int(numbered[2]) - 1 :]
        if not matches:
            raise self.unknown_entry_error("Member", name, ruleset)
        return matches[0]

    def unknown_entry_error(self, kind: str, name: str, ruleset: int) -> ParseError:
        what = KINDS[kind][1]
        if kind == "Ability" and (condition := scalars.fold(name)) in conditions.BUILT_IN:
            return ParseError(f"{quote(name)} is a condition, and not an ability; write {{condition: {condition}}}")
        if elsewhere := self._in_another_game(kind, name, ruleset):
            return ParseError(f"unknown {what} {quote(name)} here; did you mean {quote(elsewhere)}?")
        if other := next((field for k, (field, _) in KINDS.items() if any(self.find(k, name, ruleset))), None):
            return ParseError(f"unknown {what} {quote(name)}; that name is among the {other}, not the {KINDS[kind][0]}")
        if kind == "Weapon" and dice_notation.looks_like_dice(name):
            return ParseError(f"expected a set of keys, or the name of a weapon; for dice, write damage: {quote(name)}")
        if name.lower() in scalars.SWITCH_WORDS or name[:1].isdigit():
            expected = f"a set of keys, such as {_EXAMPLE_KEYS[kind]}, or an entry's name"
            return ParseError(f"expected {expected}, not {quote(name)}")
        return ParseError(scalars.format_unknown(what, name, self._names(kind, ruleset)))

    def similar_member(self, name: str, ruleset: int) -> str | None:
        """The entry probably meant by a name that is misspelt, plural, of another game, or only its last word."""
        names, words = self._names("Member", ruleset), {word.removesuffix("s") for word in name.lower().split()}
        longer = (entry for entry in names if words & {word.removesuffix("s") for word in entry.lower().split()[-1:]})
        closest = scalars.closest_match(name, names, cutoff=0.8)
        return closest or self._in_another_game("Member", name, ruleset) or next(longer, None)

    def _in_another_game(self, kind: str, name: str, ruleset: int) -> str | None:
        if not (match := next(self.find(kind, name.rpartition("/")[2], 0), None)):
            return None
        game = match.source.bestiary.rules
        prefix = f"{scalars.enum_word(Ruleset.DESCRIPTOR, game)}/" if game not in (0, ruleset) else ""
        return f"{prefix}{match.entry.name}"

    def _names(self, kind: str, ruleset: int) -> list[str]:
        return [entry.name for source in self.for_ruleset(ruleset) for entry in source.entries[kind].values()][:2_000]
