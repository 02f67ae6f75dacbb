"""What a figure of a scenario stands at, and adding to it."""

from collections.abc import Callable
from typing import Any

from fracas.v1.rules_pb2 import HouseRules
from fracas.v1.scenario_pb2 import Member
from fracas_sim.scenario import abilities, attributes, defaults, rulesets, spelling
from fracas_sim.scenario.problems import Unreadable
from fracas_sim.studies.balance.paths import Place

_INT32 = 2**31 - 1
_DICE = ("damage", "heal", "setback")
_NAUGHT = ("grit", "reduction", "advantage", "push", "pull", "grant_ap", "rolls", "done")
_ALL_NAUGHT = ("Attributes", "Supplies", "Recipe", "MemberState")
_DEFAULTS: dict[str, Callable[[Place, HouseRules], int | None]] = {
    "Scenario.round_limit": lambda _place, _: defaults.ATTACKER_ROUNDS,
    "Member.count": lambda _place, _: 1,
    "Member.health": lambda place, rules: defaults.health(place.owner, rules),
    "Member.threshold": lambda place, rules: defaults.threshold(place.owner, rules),
    "Member.defence": lambda place, rules: defaults.defence(place.owner, rules),
    "Member.size": lambda _place, _: 1,
    "Member.speed": lambda place, rules: (attributes.speed if rulesets.has_ap(rules) else defaults.stride)(
        place.owner, rules
    ),
    "Attributes.speed": lambda place, rules: attributes.speed(place.around(Member), rules),
    **{f"Attributes.{n}": lambda _p, _: attributes.AVERAGE_SCORE for n in attributes.NAMES[HouseRules.ROLLS_D20]},
    "Recipe.tech": lambda _place, _: 1,
    "Weapon.ap": lambda place, _: defaults.weapon_ap(place.owner),
    "Weapon.reach": lambda place, _: defaults.weapon_range(place.owner, place.around(Member)),
    "Ability.ap": lambda place, rules: abilities.cost(place.owner, rules),
    "Ability.uses": lambda place, _: abilities.uses(place.owner),
    "Side.luck_tokens": lambda place, _: None if place.owner.HasField("missions") else 0,
    **{f"Condition.{name}": lambda _place, _: 0 for name in ("defence", "speed", "health")},
}


def key_of(place: Place) -> str:
    """Such as `Member.health`."""
    return f"{type(place.owner).__name__}.{place.field}"


def present(place: Place, rules: HouseRules) -> int | None:
    """A whole number, with its default filled in. None for anything else, and for what has no limit."""
    key, value = key_of(place), place.value
    if key == "Scenario.distance":
        return defaults.distance(place.owner)[1]
    field = place.owner.DESCRIPTOR.fields_by_name[place.field]
    if field.is_repeated or field.type not in (field.TYPE_INT32, field.TYPE_DOUBLE):
        return None
    if place.owner.HasField(place.field):
        return int(_held(value))  # A change may have set a size to infinity, which is refused later.
    if isinstance(place.owner, HouseRules):
        return int(getattr(rules, place.field))
    if key in _DEFAULTS:
        return _DEFAULTS[key](place, rules)
    return 0 if place.field in _NAUGHT or type(place.owner).__name__ in _ALL_NAUGHT else None


def add(place: Place, amount: int, rules: HouseRules) -> bool:
    """Whether there was a figure to add to. Dice gain a flat bonus, and step dice gain steps."""
    if place.field == "round_limit" and amount >= 0 and defaults.is_played_to_a_finish(place.owner):
        return True  # It has every round already, and any limit would shorten it.
    owner, field, total = place.owner, place.field, _total(place, _held(amount), rules)
    if total is not None and field == "distance":
        owner.distance.min, owner.distance.max = _held(total - _spread(owner)), total
    elif total is not None:
        setattr(owner, field, total)
    return total is not None


def _held(figure: int) -> int:
    """What a field can hold, which is still far past every limit."""
    return max(-_INT32, min(_INT32, figure))


def _spread(scenario: Any) -> int:
    least, most = defaults.distance(scenario)
    return most - least


def _total(place: Place, amount: int, rules: HouseRules) -> Any:
    field, text = place.field, place.value
    if field in _DICE:
        return _with_bonus(text, amount, rules) if text else None
    if field == "skill" and rules.rolls != HouseRules.ROLLS_STEP_DICE:
        return str(spelling.read_whole(text or "0") + amount)
    if field == "skill" or field in attributes.NAMES[HouseRules.ROLLS_STEP_DICE]:
        step = amount + (attributes.read_step(text) if text else 0 if field == "skill" else attributes.AVERAGE_STEP)
        if not 0 <= step <= attributes.TOP_STEP:
            raise Unreadable(f"this takes {field} off the ladder of step dice, which runs from none to d12+d12")
        return "+".join(f"d{faces}" for faces in attributes.step_faces(step)) or "none"
    now = present(place, rules)
    return None if now is None else _held(now + amount)


def _with_bonus(text: str, amount: int, rules: HouseRules) -> str:
    dice, bonus = defaults.amount(text, rules)
    terms = [f"{'-' if d.subtracted else '+'}{d.number}d{d.faces}{'!' * d.explodes}" for d in dice]
    return ("".join(terms) + (f"{bonus + amount:+}" if bonus + amount or not dice else "")).removeprefix("+")
