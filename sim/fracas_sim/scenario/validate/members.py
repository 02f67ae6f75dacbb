"""Validates a member and its gear. With no rules given, it finds only what is invalid under any rules."""

from fracas.v1.abilities_pb2 import Ability, Check, Condition
from fracas.v1.rules_pb2 import HouseRules
from fracas.v1.scenario_pb2 import Member, Weapon
from fracas.v1.tactics_pb2 import Tactics
from fracas_sim import limits, rulesets
from fracas_sim.errors import ParseError, Problems
from fracas_sim.formats import dice_notation, scalars
from fracas_sim.formats.stat_block_shorthand import TYPE_LISTS
from fracas_sim.scenario.resolve import abilities, attributes, checks, defaults
from fracas_sim.scenario.validate import amounts, triggers
from fracas_sim.scenario.validate.reinforcements import validate_arrival
from fracas_sim.scenario.validate.script_syntax import validate_script_syntax

_STEP_ATTRIBUTES = attributes.NAMES[HouseRules.ROLLS_STEP_DICE]
_HEALTH_FIELDS = {  # The field to report if the default health is below 1.
    (HouseRules.HARM_THRESHOLD, HouseRules.ROLLS_D12): "attributes.vigor",
    (HouseRules.HARM_HEALTH_AND_GRIT, HouseRules.ROLLS_D20): "attributes.meat",
    (HouseRules.HARM_STUN_AND_WOUNDS, HouseRules.ROLLS_STEP_DICE): "attributes.vitality",
}


def validate_member(member: Member, rules: HouseRules | None, path: str, problems: Problems) -> None:
    validate_tactics(member.tactics, rules, f"{path}.tactics", problems)
    for index, trait in enumerate(member.traits):
        if not trait:
            problems.add_error(f"{path}.traits[{index}]", "a trait is object, robot or vehicle")
    steps = {name: dice for name in _STEP_ATTRIBUTES if (dice := getattr(member.attributes, name))}
    parsed = [problems.attempt(f"{path}.attributes.{n}", _parse_step, n, dice, rules) for n, dice in steps.items()]
    if rules is not None and not member.HasField("base"):
        if None not in parsed:
            source = _HEALTH_FIELDS.get((rules.harm, rules.rolls), "health")
            problems.attempt(f"{path}.{source}", defaults.health, member, rules)
        problems.attempt(f"{path}.speed", defaults.stride, member, rules)
        if rulesets.has_ap(rules) and member.HasField("speed") and member.attributes.HasField("speed"):
            lines = [problems.line_of(f"{path}.{field}") for field in ("speed", "attributes.speed")]
            where = f", on lines {min(lines)} and {max(lines)}" if all(lines) else ""
            problems.add_error(f"{path}.speed", f"Speed is given twice, here and in attributes{where}")
    for slot, weapon in enumerate(member.weapons.items):
        validate_weapon(weapon, rules, f"{path}.weapons.items[{slot}]", problems)
    for slot, ability in enumerate(member.abilities.items):
        validate_ability(ability, rules, f"{path}.abilities.items[{slot}]", problems)
    for slot, condition in enumerate(member.state.conditions):
        _validate_condition(condition, rules, f"{path}.state.conditions[{slot}]", problems)
    _validate_owned(member, path, problems)
    validate_arrival(member, path, problems)
    for field in TYPE_LISTS:
        for index, word in enumerate(getattr(member, field)):
            problems.attempt(f"{path}.{field}[{index}]", amounts.validate_type, word)
    if member.HasField("morale"):
        triggers.validate_morale_test(member, f"{path}.morale.when", problems)
        validate_check(member.morale.check, rules, f"{path}.morale.check", problems)


def _validate_owned(member: Member, path: str, problems: Problems) -> None:
    """Its abilities and its weapons' effects, against one another and its weapons."""
    owned = abilities.owned(member)
    if len(owned) > limits.ABILITIES:
        cause = f"its abilities and its weapons' effects are {len(owned)} in all"
        problems.add_error(f"{path}.weapons", f"{cause}, over the limit of {limits.ABILITIES} abilities")
    elif not any(part.HasField("base") for part in (member, *member.weapons.items)):
        for each in owned:
            if each.ability.attack:
                problems.attempt(f"{path}{each.path_suffix}.attack", abilities.attack_slot, each.ability, member)


def _parse_step(name: str, dice: str, rules: HouseRules | None) -> int:
    try:
        return attributes.parse_step(dice)
    except ParseError:
        if rules is None or rules.rolls == HouseRules.ROLLS_STEP_DICE:
            raise
        names = ", ".join(attributes.NAMES[rules.rolls])
        raise ParseError(f"{name} is one of Serenity's attributes; the rules in force have {names}") from None


def validate_weapon(weapon: Weapon, rules: HouseRules | None, path: str, problems: Problems) -> None:
    amounts.validate_damage(weapon, rules, path, problems)
    if not weapon.HasField("base"):
        _validate_complete_weapon(weapon, path, problems)
    for slot, effect in enumerate(weapon.effects.items):
        validate_ability(effect, rules, f"{path}.effects.items[{slot}]", problems, is_effect=True)
    if weapon.HasField("test"):
        validate_check(weapon.test, rules, f"{path}.test", problems)
    if weapon.skill and (rules is None or rules.rolls == HouseRules.ROLLS_D12):
        problems.attempt(f"{path}.skill", _parse_any_skill, weapon.skill)
    elif weapon.skill:
        problems.attempt(f"{path}.skill", checks.parse_skill, weapon.skill, rules)
    if weapon.attribute and rules is not None:
        problems.attempt(f"{path}.attribute", _validate_weapon_attribute, weapon.attribute, rules)
    if weapon.against and rules is not None and rules.rolls == HouseRules.ROLLS_D20:
        problems.attempt(f"{path}.against", checks.parse_against, weapon.against, rules)


def _validate_complete_weapon(weapon: Weapon, path: str, problems: Problems) -> None:
    """What can be known only once it has inherited all its keys."""
    if not weapon.HasField("damage"):
        problems.add_error(f"{path}.damage", "damage is required")
    if weapon.HasField("loaded") and not problems.is_invalid(f"{path}.clip"):
        if not weapon.HasField("clip"):
            problems.add_error(f"{path}.loaded", "this is what is left in its clip, and it has no clip")
        elif weapon.loaded > weapon.clip:
            problems.add_error(f"{path}.loaded", f"this is more than its clip, which holds {weapon.clip:,}")
    if weapon.HasField("long_range") and not problems.is_invalid(f"{path}.range"):
        if not weapon.HasField("range"):
            problems.add_error(f"{path}.long_range", "a melee weapon has no long range; give it a range too")
        elif weapon.long_range < weapon.range:
            problems.add_error(f"{path}.long_range", f"this is less than its range, which is {weapon.range:,} m")


def _validate_weapon_attribute(text: str, rules: HouseRules) -> None:
    if scalars.fold(text) == "none" and rules.rolls != HouseRules.ROLLS_D12:
        raise ParseError("a roll to hit needs an attribute, so none is only for rolls: d12")
    checks.parse_weapon_attribute(text, rules)


def validate_ability(
    ability: Ability, rules: HouseRules | None, path: str, problems: Problems, *, is_effect: bool = False
) -> None:
    amounts.validate_damage(ability, rules, path, problems)
    if ability.HasField("heal"):
        problems.attempt(f"{path}.heal", amounts.parse_amount, ability.heal, rules)
    if ability.modify.HasField("damage"):
        problems.attempt(f"{path}.modify.damage", amounts.parse_extra_damage, ability.modify.damage, rules)
    validate_check(ability.roll, rules, f"{path}.roll", problems, has_other_party=True)
    validate_check(ability.save, rules, f"{path}.save", problems, has_other_party=True)
    if ability.HasField("condition"):
        _validate_condition(ability.condition, rules, f"{path}.condition", problems)
    triggers.validate_trigger(ability, path, problems, is_effect=is_effect)


def validate_check(
    check: Check, rules: HouseRules | None, path: str, problems: Problems, *, has_other_party: bool = False
) -> None:
    if check.against and not has_other_party:
        problems.add_error(f"{path}.against", "there is nobody for this check to be against; give a difficulty")
    elif check.against and check.HasField("difficulty"):
        problems.add_error(f"{path}.against", "give against or difficulty, and not both")
    if rules is None or not check.ByteSize():
        return
    if check.attribute:
        problems.attempt(f"{path}.attribute", attributes.parse_attribute, check.attribute, rules, derived=True)
    problems.attempt(f"{path}.skill", checks.parse_skill, check.skill, rules)
    problems.attempt(f"{path}.against", checks.parse_against, check.against, rules)


def validate_tactics(tactics: Tactics, rules: HouseRules | None, path: str, problems: Problems) -> None:
    validate_script_syntax(tactics, path, problems)
    if rules is not None and rules.luck_pool:
        if tactics.luck == Tactics.LUCK_MAXIMISE and rules.exploding_dice:
            problems.add_error(f"{path}.luck", "dice that explode have no maximum, so luck: maximise has no meaning")
        if tactics.luck == Tactics.LUCK_ASSETS and rules.rolls != HouseRules.ROLLS_D20:
            problems.add_error(f"{path}.luck", "only rolls: d20 has assets, so luck: assets has no meaning")


def _validate_condition(condition: Condition, rules: HouseRules | None, path: str, problems: Problems) -> None:
    if not condition.name.strip():
        problems.add_error(f"{path}.name", "name is required")
    amounts.validate_damage(condition, rules, path, problems)
    validate_check(condition.ends_on, rules, f"{path}.ends_on", problems)


def _parse_any_skill(text: str) -> None:
    if text.lower() != "none":
        amounts.without_label(dice_notation.parse(text))
