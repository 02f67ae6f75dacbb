"""Validates a member and its gear. With no rules given, it finds only what is invalid under any rules."""

from fracas.v1.abilities_pb2 import Ability, Check, Condition
from fracas.v1.rules_pb2 import HouseRules
from fracas.v1.scenario_pb2 import Member, Weapon
from fracas.v1.tactics_pb2 import Tactics
from fracas_sim import rulesets
from fracas_sim.errors import ParseError, Problems
from fracas_sim.formats import dice_notation
from fracas_sim.scenario.resolve import abilities, attributes, checks, defaults
from fracas_sim.scenario.validate.script_syntax import validate_script_syntax

_ANY_RULES = HouseRules()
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


def _parse_step(name: str, dice: str, rules: HouseRules | None) -> int:
    try:
        return attributes.parse_step(dice)
    except ParseError:
        if rules is None or rules.rolls == HouseRules.ROLLS_STEP_DICE:
            raise
        names = ", ".join(attributes.NAMES[rules.rolls])
        raise ParseError(f"{name} is one of Serenity's attributes; the rules in force have {names}") from None


def validate_weapon(weapon: Weapon, rules: HouseRules | None, path: str, problems: Problems) -> None:
    if weapon.HasField("damage"):
        problems.attempt(f"{path}.damage", defaults.damage, weapon.damage, rules or _ANY_RULES)
    elif not weapon.HasField("base"):
        problems.add_error(f"{path}.damage", "damage is required")
    if weapon.HasField("test"):
        validate_check(weapon.test, rules, f"{path}.test", problems)
    if weapon.skill and (rules is None or rules.rolls == HouseRules.ROLLS_D12):
        problems.attempt(f"{path}.skill", _parse_any_skill, weapon.skill)
    elif weapon.skill:
        problems.attempt(f"{path}.skill", checks.parse_skill, weapon.skill, rules)
    if weapon.attribute and rules is not None:
        problems.attempt(f"{path}.attribute", attributes.parse_attribute, weapon.attribute, rules)
    if weapon.against and rules is not None and rules.rolls == HouseRules.ROLLS_D20:
        problems.attempt(f"{path}.against", checks.parse_against, weapon.against, rules)


def validate_ability(ability: Ability, rules: HouseRules | None, path: str, problems: Problems) -> None:
    if ability.HasField("damage"):
        problems.attempt(f"{path}.damage", defaults.damage, ability.damage, rules or _ANY_RULES)
    if ability.HasField("heal"):
        problems.attempt(f"{path}.heal", defaults.amount, ability.heal, rules or _ANY_RULES)
    validate_check(ability.roll, rules, f"{path}.roll", problems, has_other_party=True)
    validate_check(ability.save, rules, f"{path}.save", problems, has_other_party=True)
    if ability.HasField("condition"):
        _validate_condition(ability.condition, rules, f"{path}.condition", problems)
    if ability.push and ability.pull:
        problems.add_error(f"{path}.pull", "an ability can push or pull, and not both")
    if ability.when and abilities.use(ability) != Ability.USE_PASSIVE:
        problems.add_error(f"{path}.when", "only a passive ability has a when; to limit one, give it uses")
    others = [effect for effect in abilities.effects(ability) if effect != "condition"]
    if abilities.when(ability) == Ability.WHEN_ALWAYS and others and not ability.HasField("base"):
        message = f"a passive ability with {others[0]} must say when it works: turn_starts, hits or is_hit"
        problems.add_error(f"{path}.when", message)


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
    if condition.HasField("damage"):
        problems.attempt(f"{path}.damage", defaults.amount, condition.damage, rules or _ANY_RULES)
    validate_check(condition.ends_on, rules, f"{path}.ends_on", problems)


def _parse_any_skill(text: str) -> None:
    if text.lower() != "none":
        dice_notation.parse(text)
