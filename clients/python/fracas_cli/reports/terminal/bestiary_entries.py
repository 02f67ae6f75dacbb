"""Looks up and lists bestiary entries for `fracas bestiary`."""

from collections.abc import Iterator
from typing import Any

from fracas.v1.bestiary_pb2 import Bestiary
from fracas.v1.rules_pb2 import Ruleset
from fracas.v1.scenario_pb2 import Member
from fracas_cli.reports.terminal.tables import print_table
from fracas_sim import rulesets
from fracas_sim.errors import ParseError, escape_unprintable, invalid_input, quote, truncate
from fracas_sim.formats import scalars
from fracas_sim.scenario.bestiary.bestiary import KINDS, BestiaryChain, EntryMatch, IndexedBestiary, entries_of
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


def print_entries(listed: list[Bestiary], game: int) -> None:
    chain = BestiaryChain([IndexedBestiary(bestiary) for bestiary in listed])
    for source in chain.bestiaries:
        bestiary, rows, last_kind = source.bestiary, [], ""
        for kind, _, entry in entries_of(bestiary, ""):
            rows.append((KINDS[kind][0] * (kind != last_kind), entry.name, _summarise(kind, entry)))
            last_kind = kind
            if kind == "Member" and (stats := _member_stats(_filled_in(EntryMatch(source, entry), game, chain))):
                rows.append(("", "", truncate(stats, _MAX_SUMMARY_LENGTH)))
        if rows:
            title = scalars.enum_word(Ruleset.DESCRIPTOR, bestiary.rules) if bestiary.rules else "every game"
            print(f"{escape_unprintable(bestiary.name)} ({title})" if bestiary.name else title)
            print_table(rows, indent="  ")
            print()
    print("See one with: fracas bestiary NAME")


def _filled_in(found: EntryMatch, game: int, chain: BestiaryChain) -> Any:
    """The entry as it is written if it inherits from one that is not listed, such as a server's for another game."""
    try:
        return resolve_entry(found, found.source.bestiary.rules or game, chain)
    except ParseError:
        return found.entry


def _member_stats(member: Member) -> str:
    lists = {
        "resists": member.resists,
        "vulnerable": member.vulnerable,
        "immune": member.immune,
        "reacts with": [abilities.name(one, n) for n, one in enumerate(member.abilities.items) if one.reaction],
    }
    stats = _stated(member, "actions", "plot_points")
    return "; ".join(stats + [f"{key} {', '.join(words)}" for key, words in lists.items() if words])


def _stated(entry: Any, *keys: str) -> list[str]:
    return [f"{key.replace('_', ' ')} {getattr(entry, key)}" for key in keys if entry.HasField(key)]


def _summarise(kind: str, entry: Any) -> str:
    parts: list[str] = []
    if kind == "Weapon":
        parts = [f"{entry.damage} {entry.type}".strip(), *_stated(entry, "range", "blast", "clip", "attacks", "rate")]
        parts += [f"with {effect.name or effect.base or 'an effect'}" for effect in entry.effects.items]
    elif kind == "Armour":
        parts = _stated(entry, "reduction", "threshold", "defence")
    elif kind == "Ability":
        parts = ["reaction" * entry.reaction, entry.description or ", ".join(abilities.effects(entry))]
    elif kind == "Member":
        parts = [entry.role, entry.description]
    elif kind == "Side":
        parts = [member.name or member.base for member in entry.members]
    elif kind == "MutationTable":
        parts = [mutation.name or mutation.base for mutation in entry.mutations]
    summary = " ".join(", ".join(filter(None, parts)).split()) or (f"from {entry.base}" if entry.base else "")
    return truncate(summary, _MAX_SUMMARY_LENGTH)
