"""Looks up and lists bestiary entries for `fracas bestiary`."""

from collections.abc import Iterator
from typing import Any

from fracas.v1.bestiary_pb2 import Bestiary
from fracas.v1.rules_pb2 import Ruleset
from fracas_cli.reports.terminal.tables import print_table
from fracas_sim import rulesets
from fracas_sim.errors import ParseError, escape_unprintable, invalid_input, quote, truncate
from fracas_sim.formats import scalars
from fracas_sim.scenario.bestiary.bestiary import KINDS, BestiaryChain, IndexedBestiary, entries_of
from fracas_sim.scenario.bestiary.inherit import resolve_entry
from fracas_sim.scenario.resolve import abilities

_MAX_SUMMARY_LENGTH = 70


def look_up(name: str, game: int, listed: list[Bestiary]) -> list[Bestiary]:
    """The resolved entries with this name, in one game or in all, grouped by the bestiary that they came from."""
    chain = BestiaryChain([IndexedBestiary(bestiary) for bestiary in listed])
    shown, seen = dict[IndexedBestiary, Bestiary](), set[int]()
    for ruleset in [game] if game else rulesets.PRESETS:
        for kind, (field, _) in KINDS.items():
            if (found := next(chain.find(kind, name, ruleset), None)) and id(found.entry) not in seen:
                seen.add(id(found.entry))
                try:
                    entry = resolve_entry(found, found.source.bestiary.rules or game, chain)
                except ParseError as cause:
                    raise invalid_input(f"{quote(name)} cannot be filled in: {cause}") from None
                holder = shown.setdefault(found.source, Bestiary(rules=found.source.bestiary.rules or None))
                getattr(holder, field).append(entry)
    if not shown:
        raise invalid_input(scalars.format_unknown("entry", name, dict.fromkeys(_entry_names(listed, game))))
    return list(shown.values())


def _entry_names(listed: list[Bestiary], game: int) -> Iterator[str]:
    for bestiary in listed:
        elsewhere = game and bestiary.rules not in (0, game)
        prefix = f"{scalars.enum_word(Ruleset.DESCRIPTOR, bestiary.rules)}/" if elsewhere else ""
        yield from (prefix + entry.name for _, _, entry in entries_of(bestiary, ""))


def print_entries(listed: list[Bestiary]) -> None:
    for bestiary in listed:
        rows = [(KINDS[kind][0], entry.name, _summarise(kind, entry)) for kind, _, entry in entries_of(bestiary, "")]
        if rows:
            game = scalars.enum_word(Ruleset.DESCRIPTOR, bestiary.rules) if bestiary.rules else "every game"
            print(f"{escape_unprintable(bestiary.name)} ({game})" if bestiary.name else game)
            kinds = [kind if n == 0 or kind != rows[n - 1][0] else "" for n, (kind, _, _) in enumerate(rows)]
            print_table([(kind, *row[1:]) for kind, row in zip(kinds, rows, strict=True)], indent="  ")
            print()
    print("See one with: fracas bestiary NAME")


def _summarise(kind: str, entry: Any) -> str:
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
    summary = " ".join(", ".join(filter(None, parts)).split()) or (f"from {entry.base}" if entry.base else "")
    return truncate(summary, _MAX_SUMMARY_LENGTH)
