"""Reads the current value of a scenario's numeric field, with its default, and adds to it."""

from collections.abc import Callable
from typing import Any

from fracas.v1.abilities_pb2 import Ability, Summon
from fracas.v1.day_pb2 import Loot
from fracas.v1.rules_pb2 import HouseRules
from fracas.v1.scenario_pb2 import Member, Scenario
from fracas_sim import limits
from fracas_sim.errors import ParseError
from fracas_sim.formats import dice_notation, scalars
from fracas_sim.rulesets import has_ap
from fracas_sim.scenario.bestiary import summons
from fracas_sim.scenario.resolve import abilities, attributes, defaults
from fracas_sim.studies.variants.paths import FieldRef

_INT32_MAX = 2**31 - 1
_DICE_FIELDS = ("damage", "heal", "setback", "patch_up")
_ZERO_DEFAULT_FIELDS = ("reduction", "advantage", "push", "pull", "grant_ap", "grant_actions", "rolls", "done")
_ZERO_DEFAULT_MESSAGES = ("Attributes", "Supplies", "Recipe", "MemberState", "Goods", "DayStop")
_DEFAULTS: dict[str, Callable[[FieldRef, HouseRules], int | None]] = {
    "Scenario.round_limit": lambda _ref, _: defaults.ATTACKER_ROUNDS,
    "Member.count": lambda _ref, _: 1,
    "Member.health": lambda ref, rules: defaults.health(ref.owner, rules),
    "Member.threshold": lambda ref, rules: defaults.threshold(ref.owner, rules),
    "Member.defence": lambda ref, rules: defaults.defence(ref.owner, rules),
    "Member.grit": lambda ref, rules: defaults.grit(ref.owner, _is_in_party(ref), rules),
    "Member.actions": lambda ref, rules: None if has_ap(rules) else defaults.points(ref.owner, rules),
    "Member.move": lambda _ref, _: defaults.MOVE_METRES,
    "Member.arrives": lambda ref, _: None if ref.owner.HasField("summoned_by") or defaults.is_object(ref.owner) else 1,
    "Member.plot_points": lambda _ref, _: 0,
    "Member.size": lambda _ref, _: 1,
    "Member.speed": lambda ref, rules: (attributes.speed if has_ap(rules) else defaults.stride)(ref.owner, rules),
    "Attributes.speed": lambda ref, rules: attributes.speed(ref.enclosing(Member), rules),
    **{f"Attributes.{n}": lambda _ref, _: attributes.AVERAGE_SCORE for n in attributes.NAMES[HouseRules.ROLLS_D20]},
    "Recipe.tech": lambda _ref, _: 1,
    "Weapon.ap": lambda ref, _: defaults.weapon_ap(ref.owner),
    "Weapon.reach": lambda ref, _: defaults.weapon_range(ref.owner, ref.enclosing(Member)),
    "Weapon.reload": lambda ref, _: defaults.RELOAD_AP if ref.owner.clip else None,
    "Weapon.loaded": lambda ref, _: ref.owner.clip or None,
    "Weapon.attacks": lambda _ref, _: 1,
    "Weapon.rate": lambda ref, rules: defaults.rate(ref.owner, ref.enclosing(Member), rules),
    "Weapon.long_range": lambda ref, rules: _long_range(ref, rules),
    **{f"Armour.{name}": lambda _ref, _: 0 for name in ("threshold", "defence")},
    **dict.fromkeys(("Prices.bullet", "Prices.ingredient"), lambda _ref, _: 1),
    "Ground.grade": lambda _ref, _: 1,
    "Summon.limit": lambda ref, _: summons.limit(ref.enclosing(Ability)) if ref.owner.HasField("base") else None,
    "Ability.actions": lambda ref, _: None if abilities.when(ref.owner) else 1,
    "Ability.ap": lambda ref, _: None if ref.owner.reaction and ref.owner.attack else abilities.cost(ref.owner, True),
    "Ability.uses": lambda ref, _: abilities.uses(ref.owner),
    "Side.luck_tokens": lambda ref, _: None if ref.owner.HasField("missions") else 0,
    **{
        f"Condition.{name}": lambda _ref, _: 0
        for name in ("defence", "speed", "health", "threshold", "attackers_advantage")
    },
}


def _is_in_party(ref: FieldRef) -> bool:
    return ref.item == 0 if isinstance(ref.owner, Scenario) else ref.parent is not None and _is_in_party(ref.parent)


def _long_range(ref: FieldRef, rules: HouseRules) -> int | None:
    """None for a melee weapon, and where it has no limit."""
    metres = defaults.long_range(ref.owner, ref.enclosing(Member), rules)
    return metres if ref.owner.HasField("range") and metres < limits.FIGURE else None


def qualified_name(ref: FieldRef) -> str:
    """Such as `Member.health`."""
    return f"{type(ref.owner).__name__}.{ref.field}"


def current_value(ref: FieldRef, rules: HouseRules) -> int | None:
    """The value as an integer, or its default. None if the field is not a number, or is unset and so unlimited."""
    key, value = qualified_name(ref), ref.value
    if key == "Scenario.distance":
        return defaults.distance(ref.owner)[1]
    field = ref.owner.DESCRIPTOR.fields_by_name[ref.field]
    if field.is_repeated or field.type not in (field.TYPE_INT32, field.TYPE_DOUBLE):
        return None
    if ref.owner.HasField(ref.field):
        return int(_clamp_int32(value))  # A change may have set a size to infinity, which is rejected later.
    if isinstance(ref.owner, HouseRules):
        return int(getattr(rules, ref.field))
    if key in _DEFAULTS:
        return _DEFAULTS[key](ref, rules)
    return 0 if ref.field in _ZERO_DEFAULT_FIELDS or type(ref.owner).__name__ in _ZERO_DEFAULT_MESSAGES else None


def add(ref: FieldRef, amount: int, rules: HouseRules) -> bool:
    """Returns whether there was a number to add to. Dice gain a flat bonus, and step dice gain steps."""
    if ref.field == "round_limit" and amount >= 0 and defaults.is_played_to_a_finish(ref.owner):
        return True  # The fight has no limit, so setting one could only shorten it.
    owner, field, total = ref.owner, ref.field, _value_plus(ref, _clamp_int32(amount), rules)
    if total is not None and field == "distance":
        low, high = defaults.distance(owner)
        owner.distance.min, owner.distance.max = _clamp_int32(total - (high - low)), total
    elif total is not None:
        setattr(owner, field, total)
    return total is not None


def _clamp_int32(value: int) -> int:
    """Clamp to what a field can hold. That is far past every limit, so validation still rejects it."""
    return max(-_INT32_MAX, min(_INT32_MAX, value))


def _value_plus(ref: FieldRef, amount: int, rules: HouseRules) -> Any:
    field, text = ref.field, ref.value
    if field == "count" and isinstance(ref.owner, Summon):
        return _with_bonus(text or "1", amount, rules)
    if isinstance(ref.owner, Loot):
        return _with_bonus(text or "0", amount, rules)
    if field in _DICE_FIELDS:
        return _with_bonus(text, amount, rules) if text else None
    if field == "skill" and rules.rolls != HouseRules.ROLLS_STEP_DICE:
        return str(scalars.parse_int(text or "0") + amount)
    if field == "skill" or field in attributes.NAMES[HouseRules.ROLLS_STEP_DICE]:
        step = amount + (attributes.parse_step(text) if text else 0 if field == "skill" else attributes.AVERAGE_STEP)
        if not 0 <= step <= attributes.MAX_STEP:
            raise ParseError(f"this takes {field} out of the range of step dice, which is from none to d12+d12")
        return "+".join(f"d{faces}" for faces in attributes.step_faces(step)) or "none"
    current = current_value(ref, rules)
    return None if current is None else _clamp_int32(current + amount)


def _with_bonus(text: str, amount: int, rules: HouseRules) -> str:
    roll = defaults.amount(text, rules)
    return dice_notation.format_expression(roll._replace(bonus=roll.bonus + amount))
