"""Puts a path into words, such as "the number of Scrappers", from what it matches."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from fracas.v1.rules_pb2 import HouseRules
from fracas.v1.scenario_pb2 import Member, Scenario, Side
from fracas_sim.errors import ParseError, escape_unprintable, join_names, truncate
from fracas_sim.formats import scalars
from fracas_sim.studies.variants.paths import FieldRef, Match, names_of
from fracas_sim.studies.variants.subject import Subject

_MAX_NAMES, _MAX_LENGTH = 3, 160
_UNSPOKEN = {"items", "attributes", "house_rules", "state", "base", "stop", "fight", "steps", "buy", "craft"}
_WORDS = {
    "ap": "AP cost",
    "base_ap": "base AP",
    "bonus_ap_cap": "bonus AP cap",
    "grant_ap": "AP granted",
    "count": "number",
    "at": "square",
    "start": "starting area",
    "arrives": "round of arrival",
    "first": "side that goes first",
    "rules": "ruleset",
    "rest": "hours of rest",
    "patch_up": "patching up",
    "repair": "repairs",
    "up_to": "amount wanted",
    "tactics style": "style of play",
    "tactics sacrifice armour": "policy on sacrificing armour",
    "tactics sacrifice weapon": "policy on sacrificing weapons",
    "tactics target": "choice of target",
    "tactics luck": "use of luck",
}
_PHRASES = (  # For two fields, which read better the other way round.
    (re.compile("^loot (.+)"), r"\1 found"),
    (re.compile("^stores (.+)"), r"\1 in the stores"),
    (re.compile("^prices (bullet|ingredient)$"), r"value of each \1"),
    (re.compile("^prices (?:hours of )?(rest|patching up|repairs)(?: (.+))?"), r"price of \1 in \2"),
    (re.compile("^tactics (.+)"), r"\1 tactic"),
)
_IRREGULAR_PLURALS = {"wolf": "wolves", "thief": "thieves", "woman": "women", "sman": "smen", "gunman": "gunmen"}


class Label(NamedTuple):
    noun: str  # Such as "the health of Warlord".
    place: str = ""  # Such as " in the toll booth", for a part of a day.
    counted: str = ""  # If it is the number of one kind of member, that member's name.
    is_entry: bool = False  # Its values are bestiary entries.

    def __str__(self) -> str:
        return self.noun + self.place

    def with_value(self, value: str, *, adds: bool = False) -> str:
        """Such as "4 Scrappers", or "the health of Warlord raised by 2"."""
        value = escape_unprintable(value)
        size, is_less = value.lstrip("+-"), value.startswith("-")
        if adds and size == "0":
            return f"{self} unchanged"
        if self.counted and (size[:1].isdigit() and (adds or value == size)):
            name = self.counted if size == "1" else _plural(self.counted)
            return f"{'no' if size == '0' else size} {('fewer ' if is_less else 'more ') * adds}{name}{self.place}"
        if self.is_entry:
            return f"{value} as {self}"
        if self.noun == f"the {_WORDS['first']}" and scalars.fold(value) != "default":
            return f"{value} going first{self.place}"
        if adds:
            return f"{self} {'lowered' if is_less else 'raised'} by {size}"
        return f"{self} removed" if scalars.fold(value) == "none" else f"{self} set to {value}"


def label_of(path: str, *subjects: Subject, members_vary: bool = False) -> Label:
    """By the first of the subjects in which it matches. A path to something that a change adds may match in none.

    With `members_vary`, a wildcard is not described by the names that it matches now.
    """
    for subject in subjects:
        try:
            return _describe(subject.find(path), uses_names=not (members_vary and "*" in path))
        except ParseError:
            continue
    return Label(escape_unprintable(truncate(path, _MAX_LENGTH)))


def _describe(matches: Sequence[Match], uses_names: bool) -> Label:
    chains = [ref.chain() for match in matches for ref in match.refs]
    places = list(dict.fromkeys(match.place for match in matches))
    place = f" {matches[0].preposition} {join_names(places, _MAX_NAMES)}" if all(places) else ""
    who, things, what = _who(chains, uses_names), _things(chains, uses_names), _fields(chains[0])
    names = {names_of(ref)[0] for chain in chains for ref in chain if _is_member(ref) and uses_names}
    counted = ""
    if what == "number" and who and not things:
        counted = min(names) if len(names) == 1 else ""
        noun = f"the number of {_plural(counted)}" if counted else f"the number of {_each_kind(who)}"
    elif not things and not who:
        noun = f"the {what}" + " rule" * isinstance(chains[0][-1].owner, HouseRules)
    else:
        owner = things and who and (f"{who}'s {things}" if len(names) == 1 else f"the {things} of {who}")
        owner = owner or who or things
        noun = f"the {what} of {owner}" if what else owner
    noun, place, counted = (escape_unprintable(truncate(text, _MAX_LENGTH)) for text in (noun, place, counted))
    return Label(noun, place, counted)


def _each_kind(who: str) -> str:
    return who.replace("everyone", "each kind").replace("every foe", "each kind of foe")


def _is_member(ref: FieldRef) -> bool:
    return ref.item is not None and isinstance(ref.value, Member)


def _is_side(ref: FieldRef) -> bool:
    return ref.item is not None and isinstance(ref.value, Side)


def _who(chains: list[list[FieldRef]], uses_names: bool) -> str:
    members = [ref for chain in chains for ref in chain if _is_member(ref)]
    side_refs = [ref for chain in chains for ref in chain if _is_side(ref)]
    sides, names = (list(dict.fromkeys(names_of(ref)[0] for ref in refs)) for refs in (side_refs, members))
    if not names or not all(any(map(_is_member, chain)) for chain in chains):
        return "everyone" if len({ref.item for ref in side_refs}) > 1 else join_names(sides, _MAX_NAMES)
    present = {member.name for ref in side_refs for member in ref.value.members if not member.HasField("summoned_by")}
    is_everyone = len(names) > 1 and present <= {ref.value.name for ref in members}
    if uses_names and not is_everyone:
        return "each " * all(ref.value.count > 1 for ref in members) + join_names(names, _MAX_NAMES)
    if len(sides) == 1:
        return f"everyone in {sides[0]}"
    return "every foe" if all(ref.item for ref in side_refs) else "everyone"


def _named_things(chain: list[FieldRef]) -> list[FieldRef]:
    """Weapons, abilities, ground and the like."""
    items = [ref for ref in chain if ref.item is not None and ref.field != "steps"]
    return [ref for ref in items if not _is_member(ref) and not _is_side(ref)]


def _things(chains: list[list[FieldRef]], uses_names: bool) -> str:
    names = list(dict.fromkeys(" ".join(names_of(ref)[0] for ref in _named_things(chain)) for chain in chains))
    if len(names) <= 2 and (uses_names or not any(names)):
        return join_names(names)
    first = next(ref for chain in chains for ref in _named_things(chain))
    return first.parent.field if first.field == "items" and first.parent else first.field


def _fields(chain: list[FieldRef]) -> str:
    """The keys after the last named thing."""
    last = max((n for n, ref in enumerate(chain) if ref.item is not None), default=-1)
    keys = [ref.field for ref in chain[last + 1 :] if ref.field not in _UNSPOKEN]
    if keys == ["distance"] and isinstance(chain[0].owner, Scenario):
        return "starting distance"
    words = " ".join(_WORDS.get(key, key.replace("_", " ")) for key in keys)
    if words in _WORDS and len(keys) > 1:
        return _WORDS[words]
    for pattern, phrase in _PHRASES:
        words = pattern.sub(phrase, words)
    return words.removesuffix(" in ")


def _plural(name: str) -> str:
    """A name that seems to be plural already, or that does not end in a letter, stays as it is."""
    lower = name.lower()
    if ending := next((ending for ending in _IRREGULAR_PLURALS if lower.endswith(ending)), None):
        return name[: len(name) - len(ending) + 1] + _IRREGULAR_PLURALS[ending][1:]
    if lower.endswith(("ss", "x", "ch", "sh")):
        return f"{name}es"
    if lower.endswith("s") or not re.search("[a-z]$", lower):
        return name
    return f"{name[:-1]}ies" if re.search("[^aeiou]y$", lower) else f"{name}s"
