"""Warnings about words for types of damage that match nothing (N4).

A type that nothing in this fight deals is usual in a stat block. So a word is reported only if it is a near miss, or
seems not to be a type at all.
"""

import re

from fracas.v1.abilities_pb2 import Ability, Condition
from fracas.v1.scenario_pb2 import Weapon
from fracas_sim.errors import Problems, quote
from fracas_sim.formats import scalars
from fracas_sim.formats.dice_notation.labels import TYPES_ADVICE
from fracas_sim.formats.stat_block_shorthand import TYPE_LISTS
from fracas_sim.scenario.resolve import conditions, damage_types
from fracas_sim.scenario.resolve.conditions import ConditionTable
from fracas_sim.scenario.resolve.scenario_index import ScenarioIndex

_MAX_COMPARED_TYPES = 200
_SEVERAL = r"[;/&+]|\s(?:and|or)\s"
_PHRASE = r"\b(?:damage|dmg|from|except|attacks?|weapons?|gaining|being)\b"
_ALONE = "write the type alone, such as fire"
_LIST_HINTS = {  # For a word in resists, vulnerable or immune. The first pattern that is found applies.
    _SEVERAL: "give each type an item of its own, as in [fire, cold]",
    r"\d": f"resistance and vulnerability have no amount, so {_ALONE}",
    r"^(?:all|any|everything)(?: damage)?$": "no word stands for every type, so list each one",
    **{
        rf"^{kind}\b": f"for {kind} attacks, write an ability with when: is_attacked, test: attack is {kind} and modify"
        for kind in ("melee", "ranged")
    },
    r"^(?:held|grabbed|grappl(?:ed?|es|ing))$": "a hold is not a condition; only objects and vehicles are never held",
    _PHRASE: _ALONE,
}
_TYPE_HINTS = {  # For the type of a weapon, an ability or a condition.
    _SEVERAL: TYPES_ADVICE,
    r"^(?:melee|ranged)\b": "a weapon is ranged if it has a range, and melee if not",
    rf"\d|{_PHRASE}": _ALONE,
}

_Parts = list[tuple[str, Weapon | Ability | Condition]]  # Each with its path.


def warn_of_unmatched_types(index: ScenarioIndex, table: ConditionTable, problems: Problems) -> None:
    listed = index.damage_types
    parts: _Parts = [
        (f"{path}.weapons.items[{slot}]", weapon)
        for path, _side, member in index.members
        for slot, weapon in enumerate(member.weapons.items[:])
        if listed or weapon.type
    ]
    parts += [(path, one.ability) for path, one in index.abilities]
    parts += [(path, table.resolve(condition)) for path, condition in index.conditions]
    for path, part in parts:
        problems.cancel.check()
        if part.type and scalars.fold(part.type) not in listed and (hint := _find_hint(part.type, _TYPE_HINTS)):
            problems.warn(f"{path}.type", f"{quote(part.type)} is read as the name of one type of damage; {hint}")
    if listed:
        _warn_of_listed_words(index, parts, problems)


def _warn_of_listed_words(index: ScenarioIndex, parts: _Parts, problems: Problems) -> None:
    members = index.members
    dealt = {scalars.fold(word): word for _path, part in parts if (word := damage_types.type_of(part))}
    given = {conditions.source_of(part): part.name for _path, part in parts if isinstance(part, Condition)}
    for field in TYPE_LISTS:
        known = dealt | given if field == "immune" else dealt
        paths = {word: f"{path}.{field}" for path, _side, member in members[::-1] for word in getattr(member, field)}
        for word, path in paths.items():
            problems.cancel.check()
            folded = scalars.fold(word)
            is_condition = folded in given or folded in conditions.BUILT_IN
            if folded in known or (is_condition and field == "immune"):
                continue
            hint = "it is a condition, and only immune reads those" if is_condition else _find_hint(word, _LIST_HINTS)
            compared = list(known.values())[:_MAX_COMPARED_TYPES]
            closest = scalars.closest_match(word, compared, scalars.MISSPELLING_CUTOFF)
            if advice := "; ".join(filter(None, (hint, closest and f"did you mean {quote(closest)}?"))):
                problems.warn(path, f"nothing in this fight deals {quote(word)}; {advice}")


def _find_hint(word: str, hints: dict[str, str]) -> str | None:
    typed = scalars.normalise(word).lower()
    return next((hint for pattern, hint in hints.items() if re.search(pattern, typed)), None)
