"""Checks that a scenario's values make a fight together. One checker serves files and requests."""

from collections.abc import Callable

from fracas.v1.rules_pb2 import HouseRules, Ruleset
from fracas.v1.scenario_pb2 import Member, Scenario, Weapon
from fracas.v1.tactics_pb2 import Tactics
from fracas_sim import limits
from fracas_sim.scenario import defaults, notation, roster, rulesets
from fracas_sim.scenario.problems import Problems, Unreadable, quote
from fracas_sim.scenario.spelling import enum_word


def attempt(problems: Problems, path: str, read: Callable[..., object], *arguments: object) -> None:
    """Note a fault if something cannot be read."""
    try:
        read(*arguments)
    except Unreadable as cause:
        problems.fault(path, str(cause))


def check_rules(scenario: Scenario, problems: Problems) -> HouseRules | None:
    """The switches in force, or None if there is no telling what they are."""
    if rulesets.ruleset_of(scenario) not in rulesets.PRESETS:
        played = " and ".join(enum_word(Ruleset.DESCRIPTOR, ruleset) for ruleset in rulesets.PRESETS)
        problems.fault("rules", f"this version plays {played}, not {enum_word(Ruleset.DESCRIPTOR, scenario.rules)}")
    if problems.is_spoiled("rules"):
        return None
    for field, value in rulesets.departures(scenario).ListFields():
        if field.name in rulesets.FIXED_SWITCHES:
            word = enum_word(field.enum_type, value) if field.enum_type else "on"
            problems.fault(f"house_rules.{field.name}", f"this version does not play {field.name}: {word}")
    if scenario.house_rules.order == HouseRules.ORDER_INITIATIVE:
        problems.fault("house_rules.order", "initiative needs rolls: step_dice, which this version does not play")
    return rulesets.rules_in_force(scenario)


def check_sides(scenario: Scenario, problems: Problems) -> None:
    if len(scenario.sides) < 2:
        problems.fault("sides", f"a fight needs at least two sides, and this has {len(scenario.sides) or 'none'}")
    names = set()
    for k, side in enumerate(scenario.sides):
        name = defaults.side_name(side, k)
        if name in names:
            problems.fault(f"sides[{k}].name", f"two sides are named {quote(name)}")
        names.add(name)
        if not side.members:
            problems.fault(f"sides[{k}].members", f"the side {quote(name)} has no members")
        _check_style(side.tactics, f"sides[{k}].tactics", problems)
    if scenario.HasField("first"):
        attempt(problems, "first", roster.side_directory(scenario).find, scenario.first)
    least, most = defaults.distance(scenario)
    if most < least:
        problems.fault("distance.max", f"this is less than min, which is {least}")


def check_head_count(scenario: Scenario, problems: Problems) -> bool:
    count = roster.head_count(scenario)
    if count > limits.COMBATANTS:
        problems.fault("sides", f"{count:,} combatants are over the limit of {limits.COMBATANTS}")
    return count <= limits.COMBATANTS


def check_member(member: Member, rules: HouseRules | None, path: str, problems: Problems) -> None:
    """Without rules, only what is wrong under any of them."""
    if member.HasField("base"):
        cause = f"unknown bestiary entry {quote(member.base)}; this version has no bestiary, so give its figures here"
        problems.fault(f"{path}.base", cause)
    if member.HasField("speed") and member.attributes.HasField("speed"):
        lines = [problems.line_of(f"{path}.{field}") for field in ("speed", "attributes.speed")]
        where = f", on lines {min(lines)} and {max(lines)}" if all(lines) else ""
        problems.fault(f"{path}.speed", f"Speed is given twice, here and in attributes{where}")
    if rules is not None and not member.HasField("health") and defaults.health(member) < 1:
        problems.fault(f"{path}.attributes.vigor", "health would be 3 + Vigor, which is below 1; give a health")
    _check_style(member.tactics, f"{path}.tactics", problems)
    for slot, weapon in enumerate(member.weapons.items):
        _check_weapon(weapon, member, rules, f"{path}.weapons.items[{slot}]", problems)


def _check_weapon(weapon: Weapon, owner: Member, rules: HouseRules | None, path: str, problems: Problems) -> None:
    attempt(problems, f"{path}.damage", defaults.weapon_damage, weapon, rules or HouseRules())
    if weapon.attribute and rules is not None:
        attempt(problems, f"{path}.attribute", defaults.attribute_bonus, weapon, owner)
    if weapon.skill:
        attempt(problems, f"{path}.skill", notation.parse, weapon.skill)
    if weapon.HasField("blast"):
        problems.fault(f"{path}.blast", "this version does not play blasts")


def _check_style(tactics: Tactics, path: str, problems: Problems) -> None:
    if defaults.style(tactics) not in rulesets.STYLES:
        played = ", ".join(enum_word(Tactics.Style.DESCRIPTOR, style) for style in rulesets.STYLES)
        asked = enum_word(Tactics.Style.DESCRIPTOR, tactics.style)
        problems.fault(f"{path}.style", f"this version plays the styles {played}, not {asked}")
