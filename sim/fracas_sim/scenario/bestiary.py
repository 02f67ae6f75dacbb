"""Bestiaries: reading one, and finding entries among several."""

import functools
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from fracas.v1.bestiary_pb2 import Bestiary
from fracas.v1.rules_pb2 import Ruleset
from fracas_sim import limits
from fracas_sim.scenario import check_parts, notation, rulesets, spelling
from fracas_sim.scenario.bounds import check_bounds
from fracas_sim.scenario.problems import Problems, Unreadable, join, quote, refusal
from fracas_sim.scenario.reader import read_message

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
_FIRST_KEYS = {
    "Weapon": "damage",
    "Armour": "reduction",
    "Shield": "durability",
    "Ability": "use",
    "MutationTable": "mutations",
    "Member": "from and count",
    "Side": "members",
}
_FOLDER = Path(__file__).with_name("bestiaries")
_GAMES = {spelling.fold(word): number for word, number in spelling.enum_words(Ruleset.DESCRIPTOR).items()}


class Book:
    """A bestiary that has passed its checks, with an index. It may be shared between calls, so it never changes."""

    def __init__(self, bestiary: Bestiary) -> None:
        self.bestiary = bestiary
        self.entries: dict[str, dict[str, Any]] = {
            kind: {spelling.fold(entry.name): entry for entry in getattr(bestiary, field)}
            for kind, (field, _) in KINDS.items()
        }


class Found(NamedTuple):
    book: Book
    entry: Any


def read_bestiary(content: str, path: str, problems: Problems) -> Bestiary:
    """Read and check a file's text. What its entries start from is checked later, among all the bestiaries."""
    bestiary = read_message(content, Bestiary, path, problems)
    check_bestiary(bestiary, path, problems)
    return bestiary


def check_count(count: int) -> None:
    if count > limits.BESTIARIES:
        raise refusal(f"this is over the limit of {limits.BESTIARIES} bestiaries", "bestiaries")


def check_bestiary(bestiary: Bestiary, path: str, problems: Problems) -> None:
    """House rules may change what an entry's words mean, so this finds what is wrong under any rules."""
    check_bounds(bestiary, path, problems)
    names = set()
    for kind, inner, entry in entries_of(bestiary, path):
        problems.cancel.check()
        if not entry.name:
            problems.fault(f"{inner}.name", "an entry needs a name, for from to find it by")
        elif (kind, spelling.fold(entry.name)) in names:
            problems.fault(f"{inner}.name", f"two entries in this list are named {quote(entry.name)}")
        names.add((kind, spelling.fold(entry.name)))
        _check_entry(kind, entry, inner, problems)


def entries_of(bestiary: Bestiary, path: str) -> Iterator[tuple[str, str, Any]]:
    """Each entry, after its kind and its path."""
    for kind, (field, _) in KINDS.items():
        for number, entry in enumerate(getattr(bestiary, field)):
            yield kind, f"{join(path, field)}[{number}]", entry


def _check_entry(kind: str, entry: Any, path: str, problems: Problems) -> None:
    if kind == "Weapon":
        check_parts.check_weapon(entry, None, path, problems)
    elif kind == "Ability":
        check_parts.check_ability(entry, None, path, problems)
    elif kind == "Member":
        check_parts.check_member(entry, None, path, problems)
    elif kind in ("Side", "MutationTable"):
        if kind == "Side":
            check_parts.check_tactics(entry.tactics, None, f"{path}.tactics", problems)
        field, part = ("members", "Member") if kind == "Side" else ("mutations", "Ability")
        for number, inner in enumerate(getattr(entry, field)):
            _check_entry(part, inner, f"{path}.{field}[{number}]", problems)


@functools.cache
def built_in(ruleset: int) -> Book:
    """The bestiary that ships for a game, read when it is first wanted."""
    problems, file = Problems(), _FOLDER / f"{spelling.enum_word(Ruleset.DESCRIPTOR, ruleset)}.yaml"
    bestiary = read_message(file.read_text(encoding="utf-8"), Bestiary, "", problems)
    problems.raise_faults()
    return Book(bestiary)


class Shelf:
    """The bestiaries in the order in which they are searched. Those that ship with Fracas come last."""

    def __init__(self, books: Sequence[Book] = (), own: int = 0) -> None:
        self.books = tuple(books)
        self.own = self.books[:own]  # The caller's.

    def books_for(self, ruleset: int) -> Iterator[Book]:
        """Those that a game's scenarios search, or with no ruleset all of them."""
        yield from (book for book in self.books if not ruleset or book.bestiary.rules in (0, ruleset))
        yield from map(built_in, [ruleset] if ruleset else rulesets.PRESETS)

    def find(self, kind: str, name: str, ruleset: int, home: Book | None = None) -> Iterator[Found]:
        """Each entry that a name fits, best first. `dallaire/ghoul` looks in another game. An entry's `home` leads."""
        game, slash, rest = name.partition("/")
        if slash and spelling.fold(game) in _GAMES:
            name, ruleset, home = rest, _GAMES[spelling.fold(game)], None
        key = spelling.fold(name)
        if home is not None and key in home.entries[kind]:
            yield Found(home, home.entries[kind][key])
        for book in self.books_for(ruleset):
            if book is not home and key in book.entries[kind]:
                yield Found(book, book.entries[kind][key])

    def unknown(self, kind: str, name: str, ruleset: int) -> Unreadable:
        what = KINDS[kind][1]
        if elsewhere := self._in_another_game(kind, name, ruleset):
            return Unreadable(f"unknown {what} {quote(name)} here; did you mean {quote(elsewhere)}?")
        if other := next((field for k, (field, _) in KINDS.items() if any(self.find(k, name, ruleset))), None):
            return Unreadable(f"unknown {what} {quote(name)}; that name is among the {other}, not the {KINDS[kind][0]}")
        if kind == "Weapon" and notation.looks_like_dice(name):
            return Unreadable(f"expected a set of keys, or the name of a weapon; for dice, write damage: {quote(name)}")
        if name.lower() in spelling.SWITCH_WORDS or name[:1].isdigit():
            return Unreadable(
                f"expected a set of keys, such as {_FIRST_KEYS[kind]}, or an entry's name, not {quote(name)}"
            )
        return Unreadable(spelling.unknown(what, name, self._names(kind, ruleset)))

    def similar_member(self, name: str, ruleset: int) -> str | None:
        """The entry probably meant by a name that is misspelt, plural, of another game, or only its last word."""
        names, words = self._names("Member", ruleset), {word.removesuffix("s") for word in name.lower().split()}
        longer = (entry for entry in names if words & {word.removesuffix("s") for word in entry.lower().split()[-1:]})
        near = spelling.nearest(name, names, cutoff=0.8)
        return near or self._in_another_game("Member", name, ruleset) or next(longer, None)

    def _in_another_game(self, kind: str, name: str, ruleset: int) -> str | None:
        if not (found := next(self.find(kind, name.rpartition("/")[2], 0), None)):
            return None
        game = found.book.bestiary.rules
        prefix = f"{spelling.enum_word(Ruleset.DESCRIPTOR, game)}/" if game not in (0, ruleset) else ""
        return f"{prefix}{found.entry.name}"

    def _names(self, kind: str, ruleset: int) -> list[str]:
        return [entry.name for book in self.books_for(ruleset) for entry in book.entries[kind].values()][:2_000]
