"""Checks a member and what it carries. Without rules, each check finds only what is wrong under any of them."""

from fracas.v1.abilities_pb2 import Ability, Check, Condition
from fracas.v1.rules_pb2 import HouseRules
from fracas.v1.scenario_pb2 import Member, Weapon
from fracas.v1.tactics_pb2 import Tactics
from fracas_sim.scenario import abilities, attributes, defaults, notation, rolls, rulesets
from fracas_sim.scenario.check_scripts import check_wording
from fracas_sim.scenario.problems import Problems, Unreadable

_ANY_RULES = HouseRules()
_HEALTH_FROM = {
    (HouseRules.HARM_THRESHOLD, HouseRules.ROLLS_D12): "vigor",
    (HouseRules.HARM_HEALTH_AND_GRIT, HouseRules.ROLLS_D20): "meat",
    (HouseRules.HARM_STUN_AND_WOUNDS, HouseRules.ROLLS_STEP_DICE): "vitality",
}


def check_member(member: Member, rules: HouseRules | None, path: str, problems: Problems) -> None:
    check_tactics(member.tactics, rules, f"{path}.tactics", problems)
    for place, trait in enumerate(member.traits):
        if not trait:
            problems.fault(f"{path}.traits[{place}]", "a trait is object, robot or vehicle")
    steps = {name: getattr(member.attributes, name) for name in attributes.NAMES[HouseRules.ROLLS_STEP_DICE]}
    read = [problems.attempt(f"{path}.attributes.{n}", _read_step, n, dice, rules) for n, dice in steps.items() if dice]
    if rules is not None and not member.HasField("base"):
        if None not in read:
            problems.attempt(f"{path}.{_source_of_health(member, rules)}", defaults.health, member, rules)
        problems.attempt(f"{path}.speed", defaults.stride, member, rules)
        if rulesets.has_ap(rules) and member.HasField("speed") and member.attributes.HasField("speed"):
            lines = [problems.line_of(f"{path}.{field}") for field in ("speed", "attributes.speed")]
            where = f", on lines {min(lines)} and {max(lines)}" if all(lines) else ""
            problems.fault(f"{path}.speed", f"Speed is given twice, here and in attributes{where}")
    for slot, weapon in enumerate(member.weapons.items):
        check_weapon(weapon, rules, f"{path}.weapons.items[{slot}]", problems)
    for slot, ability in enumerate(member.abilities.items):
        check_ability(ability, rules, f"{path}.abilities.items[{slot}]", problems)
    for slot, condition in enumerate(member.state.conditions):
        _check_condition(condition, rules, f"{path}.state.conditions[{slot}]", problems)


def _read_step(name: str, dice: str, rules: HouseRules | None) -> int:
    try:
        return attributes.read_step(dice)
    except Unreadable:
        if rules is None or rules.rolls == HouseRules.ROLLS_STEP_DICE:
            raise
        names = ", ".join(attributes.NAMES[rules.rolls])
        raise Unreadable(f"{name} is one of Serenity's attributes; the rules in force have {names}") from None


def _source_of_health(member: Member, rules: HouseRules) -> str:
    """The field to blame if its health has no default that can be played."""
    name = _HEALTH_FROM.get((rules.harm, rules.rolls), "")
    return f"attributes.{name}" if name in (field.name for field, _ in member.attributes.ListFields()) else "health"


def check_weapon(weapon: Weapon, rules: HouseRules | None, path: str, problems: Problems) -> None:
    if weapon.HasField("damage"):
        problems.attempt(f"{path}.damage", defaults.damage, weapon.damage, rules or _ANY_RULES)
    elif not weapon.HasField("base"):
        problems.fault(f"{path}.damage", "damage is required")
    if weapon.HasField("test"):
        check_roll(weapon.test, rules, f"{path}.test", problems)
    if weapon.skill and (rules is None or rules.rolls == HouseRules.ROLLS_D12):
        problems.attempt(f"{path}.skill", _read_any_skill, weapon.skill)
    elif weapon.skill:
        problems.attempt(f"{path}.skill", rolls.read_skill, weapon.skill, rules)
    if weapon.attribute and rules is not None:
        problems.attempt(f"{path}.attribute", attributes.read_attribute, weapon.attribute, rules)
    if weapon.against and rules is not None and rules.rolls == HouseRules.ROLLS_D20:
        problems.attempt(f"{path}.against", rolls.read_against, weapon.against, rules)


def check_ability(ability: Ability, rules: HouseRules | None, path: str, problems: Problems) -> None:
    if ability.HasField("damage"):
        problems.attempt(f"{path}.damage", defaults.damage, ability.damage, rules or _ANY_RULES)
    if ability.HasField("heal"):
        problems.attempt(f"{path}.heal", defaults.amount, ability.heal, rules or _ANY_RULES)
    check_roll(ability.roll, rules, f"{path}.roll", problems, has_other_party=True)
    check_roll(ability.save, rules, f"{path}.save", problems, has_other_party=True)
    if ability.HasField("condition"):
        _check_condition(ability.condition, rules, f"{path}.condition", problems)
    if ability.push and ability.pull:
        problems.fault(f"{path}.pull", "an ability can push or pull, and not both")
    if ability.when and abilities.use(ability) != Ability.USE_PASSIVE:
        problems.fault(f"{path}.when", "only a passive ability has a when; to limit one, give it uses")
    others = [effect for effect in abilities.effects(ability) if effect != "condition"]
    if abilities.when(ability) == Ability.WHEN_ALWAYS and others and not ability.HasField("base"):
        cause = f"a passive ability with {others[0]} must say when it works: turn_starts, hits or is_hit"
        problems.fault(f"{path}.when", cause)


def check_roll(
    check: Check, rules: HouseRules | None, path: str, problems: Problems, *, has_other_party: bool = False
) -> None:
    if check.against and not has_other_party:
        problems.fault(f"{path}.against", "there is nobody for this check to be against; give a difficulty")
    elif check.against and check.HasField("difficulty"):
        problems.fault(f"{path}.against", "give against or difficulty, and not both")
    if rules is None or not check.ByteSize():
        return
    if check.attribute:
        problems.attempt(f"{path}.attribute", attributes.read_attribute, check.attribute, rules, derived=True)
    problems.attempt(f"{path}.skill", rolls.read_skill, check.skill, rules)
    problems.attempt(f"{path}.against", rolls.read_against, check.against, rules)


def check_tactics(tactics: Tactics, rules: HouseRules | None, path: str, problems: Problems) -> None:
    check_wording(tactics, path, problems)
    if rules is not None and rules.luck_pool:
        if tactics.luck == Tactics.LUCK_MAXIMISE and rules.exploding_dice:
            problems.fault(f"{path}.luck", "dice that explode have no maximum, so luck: maximise has no meaning")
        if tactics.luck == Tactics.LUCK_ASSETS and rules.rolls != HouseRules.ROLLS_D20:
            problems.fault(f"{path}.luck", "only rolls: d20 has assets, so luck: assets has no meaning")


def _check_condition(condition: Condition, rules: HouseRules | None, path: str, problems: Problems) -> None:
    if not condition.name.strip():
        problems.fault(f"{path}.name", "name is required")
    if condition.HasField("damage"):
        problems.attempt(f"{path}.damage", defaults.amount, condition.damage, rules or _ANY_RULES)
    check_roll(condition.ends_on, rules, f"{path}.ends_on", problems)


def _read_any_skill(text: str) -> None:
    if text.lower() != "none":
        notation.parse(text)
