"""Bestiary entries for people to read."""

from collections.abc import Iterator
from typing import Any

from fracas.v1.bestiary_pb2 import Bestiary
from fracas.v1.rules_pb2 import Ruleset
from fracas_cli.tables import print_table
from fracas_sim.scenario import abilities, rulesets, spelling
from fracas_sim.scenario.bestiary import KINDS, Book, Shelf, entries_of
from fracas_sim.scenario.inherit import whole_entry
from fracas_sim.scenario.problems import Unreadable, plain, quote, refusal

_LONGEST_NOTE = 70


def look_up(name: str, game: int, listed: list[Bestiary]) -> list[Bestiary]:
    """What the name means in one game or in each, filled in, as a bestiary for each place where it was found."""
    shelf, shown, seen = Shelf([Book(bestiary) for bestiary in listed]), dict[Book, Bestiary](), set[int]()
    for ruleset in [game] if game else rulesets.PRESETS:
        for kind, (field, _) in KINDS.items():
            if (found := next(shelf.find(kind, name, ruleset), None)) and id(found.entry) not in seen:
                seen.add(id(found.entry))
                try:
                    entry = whole_entry(found, found.book.bestiary.rules or game, shelf)
                except Unreadable as cause:
                    raise refusal(f"{quote(name)} cannot be filled in: {cause}") from None
                holder = shown.setdefault(found.book, Bestiary(rules=found.book.bestiary.rules or None))
                getattr(holder, field).append(entry)
    if not shown:
        raise refusal(spelling.unknown("entry", name, dict.fromkeys(_names(listed, game))))
    return list(shown.values())


def _names(listed: list[Bestiary], game: int) -> Iterator[str]:
    for bestiary in listed:
        elsewhere = game and bestiary.rules not in (0, game)
        prefix = f"{spelling.enum_word(Ruleset.DESCRIPTOR, bestiary.rules)}/" if elsewhere else ""
        yield from (prefix + entry.name for _kind, _path, entry in entries_of(bestiary, ""))


def print_entries(listed: list[Bestiary]) -> None:
    for bestiary in listed:
        rows = [(KINDS[kind][0], entry.name, _note(kind, entry)) for kind, _path, entry in entries_of(bestiary, "")]
        if rows:
            game = spelling.enum_word(Ruleset.DESCRIPTOR, bestiary.rules) if bestiary.rules else "every game"
            print(f"{plain(bestiary.name)} ({game})" if bestiary.name else game)
            kinds = [kind if n == 0 or kind != rows[n - 1][0] else "" for n, (kind, _, _) in enumerate(rows)]
            print_table([(kind, *row[1:]) for kind, row in zip(kinds, rows, strict=True)], indent="  ")
            print()
    print("See one with: fracas bestiary NAME")


def _note(kind: str, entry: Any) -> str:
    parts: list[str] = []
    if kind == "Weapon":
        parts = [entry.damage, *(f"{key} {getattr(entry, key)}" for key in ("range", "blast") if entry.HasField(key))]
    elif kind == "Armour" and entry.HasField("reduction"):
        parts = [f"reduction {entry.reduction}"]
    elif kind == "Ability":
        parts = [entry.description or ", ".join(abilities.effects(entry))]
    elif kind == "Member":
        parts = [entry.role, entry.description]
    elif kind == "Side":
        parts = [member.name or member.base for member in entry.members]
    elif kind == "MutationTable":
        parts = [mutation.name or mutation.base for mutation in entry.mutations]
    note = " ".join(", ".join(filter(None, parts)).split()) or (f"from {entry.base}" if entry.base else "")
    return note if len(note) <= _LONGEST_NOTE else note[: _LONGEST_NOTE - 3] + "..."
