"""What a scenario means where it is silent (F12, C1, C3, C5, T)."""

from fracas.v1.rules_pb2 import HouseRules
from fracas.v1.scenario_pb2 import Member, Scenario, Side, Weapon
from fracas.v1.tactics_pb2 import Tactics
from fracas_sim.scenario import notation, spelling
from fracas_sim.scenario.rulesets import ATTRIBUTES

FISTS = Weapon(name="fists", damage="1d4", ap=3)

_NO_SACRIFICES = Tactics(
    sacrifice_armour=Tactics.SACRIFICE_ARMOUR_NEVER,
    sacrifice_shield=Tactics.SACRIFICE_SHIELD_NEVER,
    sacrifice_weapon=Tactics.SACRIFICE_WEAPON_NEVER,
)
_TACTICAL_SACRIFICES = Tactics(
    sacrifice_armour=Tactics.SACRIFICE_ARMOUR_TO_SAVE_HEALTH,
    sacrifice_shield=Tactics.SACRIFICE_SHIELD_TO_SURVIVE,
    sacrifice_weapon=Tactics.SACRIFICE_WEAPON_TO_FINISH,
)
_TARGETS = {Tactics.STYLE_SIMPLE: Tactics.TARGET_NEAREST, Tactics.STYLE_RANDOM: Tactics.TARGET_RANDOM}


def round_limit(scenario: Scenario) -> int:
    return scenario.round_limit if scenario.HasField("round_limit") else 50


def distance(scenario: Scenario) -> tuple[int, int]:
    return (scenario.distance.min, scenario.distance.max) if scenario.HasField("distance") else (12, 12)


def side_name(side: Side, number: int) -> str:
    return side.name or f"Side {number + 1}"


def style(tactics: Tactics) -> Tactics.Style.ValueType:
    return tactics.style or Tactics.STYLE_TACTICAL


def tactics_of(side: Side, member: Member) -> Tactics:
    """A member's tactics, which replace its side's whole, with the style's own orders where none are given."""
    given = member.tactics if member.HasField("tactics") else side.tactics
    chosen = style(given)
    usual = _TACTICAL_SACRIFICES if chosen == Tactics.STYLE_TACTICAL else _NO_SACRIFICES
    return Tactics(
        style=chosen,
        target=given.target or _TARGETS.get(chosen),
        sacrifice_armour=given.sacrifice_armour or usual.sacrifice_armour,
        sacrifice_shield=given.sacrifice_shield or usual.sacrifice_shield,
        sacrifice_weapon=given.sacrifice_weapon or usual.sacrifice_weapon,
        armour_per_health=given.armour_per_health if given.HasField("armour_per_health") else 2,
    )


def speed(member: Member) -> int:
    return member.speed if member.HasField("speed") else member.attributes.speed


def health(member: Member) -> int:
    return member.health if member.HasField("health") else 3 + member.attributes.vigor


def health_left(member: Member) -> int:
    return 0 if member.state.down else health(member) - member.state.health_lost


def threshold(member: Member) -> int:
    return member.threshold or 5


def weapon_name(weapon: Weapon, slot: int) -> str:
    return weapon.name or f"weapon {slot + 1}"


def weapon_ap(weapon: Weapon) -> int:
    return weapon.ap or 4


def weapon_range(weapon: Weapon, owner: Member) -> int:
    """A weapon's range. A melee weapon has its reach, or else its owner's size, and at least 1."""
    if weapon.HasField("range"):
        return weapon.range
    return max(1, weapon.reach if weapon.HasField("reach") else int(owner.size))


def weapon_damage(weapon: Weapon, rules: HouseRules) -> notation.Expression:
    """Raises `Unreadable` for dice that cannot be played."""
    return notation.parse_damage(weapon.damage, exploding=rules.exploding_dice, fixed=rules.fixed_damage)


def attribute_bonus(weapon: Weapon, owner: Member) -> int:
    """The attribute that a weapon names (F3). Raises `Unreadable` if the rules have no such attribute."""
    if not weapon.attribute:
        return 0
    name = spelling.read_word(weapon.attribute, "attribute under these rules", {name: name for name in ATTRIBUTES})
    return speed(owner) if name == "speed" else int(getattr(owner.attributes, name))
