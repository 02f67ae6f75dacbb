"""Warnings about a legal scenario that may not do what its author meant."""

from google.protobuf.message import Message

from fracas.v1.rules_pb2 import HouseRules
from fracas.v1.scenario_pb2 import Armour, Attributes, Member, Scenario, Shield, Weapon
from fracas.v1.tactics_pb2 import Tactics
from fracas_sim.scenario import defaults, notation, roster, rulesets
from fracas_sim.scenario.problems import Problems, join

_OTHER_ATTRIBUTES = [field.name for field in Attributes.DESCRIPTOR.fields if field.name not in rulesets.ATTRIBUTES]
_SACRIFICES = ["sacrifice_armour", "sacrifice_shield", "sacrifice_weapon", "armour_per_health"]


def warn_of_suspects(scenario: Scenario, rules: HouseRules, problems: Problems) -> None:
    _unread(scenario, "", ["sunlight"] if scenario.sunlight else [], problems)
    _unread(scenario.house_rules, "house_rules", ["ties_hit", "deadly_criticals"], problems)
    if scenario.progress.order and scenario.HasField("first"):
        problems.warn("first", "first is never read, because progress gives the order")
    for k, side in enumerate(scenario.sides):
        _unread(side, f"sides[{k}]", ["missions", "luck_tokens"], problems)
        _tactics(side.tactics, rules, f"sides[{k}].tactics", problems)
    for path, _side, member in roster.members_of(scenario):
        problems.cancel.check()
        _member(member, rules, path, problems)


def _member(member: Member, rules: HouseRules, path: str, problems: Problems) -> None:
    _unread(member, path, ["defence", "grit"] + ([] if rules.armour_sacrifice else ["shield"]), problems)
    for field, _value in member.attributes.ListFields():
        if field.name in _OTHER_ATTRIBUTES:
            _unread(member.attributes, f"{path}.attributes", [field.name], problems)
    if member.HasField("tactics"):
        _tactics(member.tactics, rules, f"{path}.tactics", problems)
    _durability(member.armour, rules, f"{path}.armour", problems)
    ap = rules.base_ap + defaults.speed(member)
    most_ap = max(0, ap + (rules.bonus_ap_cap if ap > 0 else member.state.bonus_ap))
    for slot, weapon in enumerate(member.weapons.items):
        inner = f"{path}.weapons.items[{slot}]"
        _unread(weapon, inner, ["skill", "against", "harm"], problems)
        _durability(weapon, rules, inner, problems)
        if weapon.HasField("range") and weapon.HasField("reach"):
            problems.warn(f"{inner}.reach", "reach is never read on a weapon with a range")
        if weapon.HasField("shots") and not weapon.HasField("range"):
            problems.warn(f"{inner}.shots", "shots are never spent by a weapon with no range")
        damage = defaults.weapon_damage(weapon, rules)
        if notation.moments(damage)[0] + defaults.attribute_bonus(weapon, member) < 0:
            problems.warn(f"{inner}.damage", "this damage averages less than 0")
        if defaults.weapon_ap(weapon) > most_ap:
            problems.warn(f"{inner}.ap", f"this weapon costs more than the {most_ap} AP that its owner can ever have")


def _tactics(tactics: Tactics, rules: HouseRules, path: str, problems: Problems) -> None:
    _unread(tactics, path, ["luck", "recover"] + ([] if rules.armour_sacrifice else _SACRIFICES), problems)


def _durability(item: Armour | Shield | Weapon, rules: HouseRules, path: str, problems: Problems) -> None:
    if not (rules.armour_sacrifice or rules.wear) and item.durability > 0:
        _unread(item, path, ["durability"], problems)


def _unread(message: Message, path: str, names: list[str], problems: Problems) -> None:
    for name in names:
        if message.HasField(name):
            problems.warn(join(path, name), f"{name} is never read under the rules in force")
