"""Formats the reasons for a roll's modifiers, such as `+2 Vigor` and `disadvantage: long range`."""

from collections.abc import Iterator

from fracas.v1.replay_pb2 import Modifier, Roll
from fracas.v1.rules_pb2 import HouseRules
from fracas_cli.story.state import pluralise

_SOURCES = {
    Modifier.SOURCE_BASE: "base",
    Modifier.SOURCE_ATTRIBUTE: "attribute",
    Modifier.SOURCE_SKILL: "skill",
    Modifier.SOURCE_CONDITION: "a condition",
    Modifier.SOURCE_ABILITY: "an ability",
    Modifier.SOURCE_AIM: "aim",
    Modifier.SOURCE_DODGE: "dodge",
    Modifier.SOURCE_STUNT: "stunt",
    Modifier.SOURCE_COVER: "cover",
    Modifier.SOURCE_ARMOUR: "armour",
    Modifier.SOURCE_LONG_RANGE: "long range",
    Modifier.SOURCE_RESISTANCE: "resistance",
    Modifier.SOURCE_VULNERABILITY: "vulnerability",
    Modifier.SOURCE_EXTRA_ACTIONS: "extra actions",
    Modifier.SOURCE_WOUNDED: "wounded",
    Modifier.SOURCE_LUCK: "luck",
}
_STEPPED = {Modifier.KIND_SKILL_STEPS: "skill", Modifier.KIND_ATTRIBUTE_STEPS: "attributes"}


def roll_modifiers(roll: Roll, rules: HouseRules) -> Iterator[str]:
    """All but those of the number to reach. A bonus that is only the flat part of the dice needs no reason."""
    has_other_bonus = any(m.kind == Modifier.KIND_BONUS and m.source != Modifier.SOURCE_BASE for m in roll.modifiers)
    for modifier in roll.modifiers:
        amount, source = modifier.amount, _format_source(modifier)
        if modifier.kind == Modifier.KIND_BONUS and has_other_bonus:
            yield f"{amount:+} {source}"
        elif modifier.kind == Modifier.KIND_ADVANTAGE:
            yield _format_advantage(amount, rules) + f": {source}" * (modifier.source != Modifier.SOURCE_BASE)
        elif modifier.kind in _STEPPED:
            steps = f"{pluralise(abs(amount), 'step')} {'up' if amount > 0 else 'down'}"
            yield f"{_STEPPED[modifier.kind]} {steps}: {source}"
        elif modifier.kind == Modifier.KIND_DAMAGE:
            yield f"{amount:+} damage: {source}"


def difficulty_modifiers(roll: Roll) -> Iterator[str]:
    return (f"{m.amount:+} {_format_source(m)}" for m in roll.modifiers if m.kind == Modifier.KIND_DIFFICULTY)


def _format_source(modifier: Modifier) -> str:
    name = modifier.name.capitalize() if modifier.source == Modifier.SOURCE_ATTRIBUTE else modifier.name
    return name or _SOURCES.get(modifier.source, "other")


def _format_advantage(amount: int, rules: HouseRules) -> str:
    if rules.rolls == HouseRules.ROLLS_D20:
        return pluralise(abs(amount), "asset" if amount > 0 else "complication")
    noun = "advantage" if amount > 0 else "disadvantage"
    return noun if abs(amount) == 1 else pluralise(abs(amount), noun)
