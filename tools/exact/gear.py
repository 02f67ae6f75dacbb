"""Armour, shields and the three sacrifices (A1 to A7, N5), used as the standing orders in docs/tactics.md say."""

from tools.exact.case import Combatant, Rules, Weapon
from tools.exact.state import Status


def threshold(target: Combatant, status: Status) -> int:
    """F4, N5"""
    return target.threshold + (target.armour.threshold if status.armour != 0 else 0)


def defence_bonus(target: Combatant, status: Status) -> int:
    """N5"""
    return target.armour.defence if status.armour != 0 else 0


def reduce_damage(rules: Rules, target: Combatant, status: Status, damage: int, melee: bool) -> int:
    """The damage of a hit after A1 and A2."""
    if status.armour != 0:  # A1
        damage -= target.armour.reduction
    if rules.armour_sacrifice and melee and status.shield != 0:  # A2
        damage -= target.shield.reduction
    return max(0, damage)  # C9


def sacrifice(target: Combatant, status: Status, damage: int, melee: bool) -> tuple[Status, int]:
    """A3, A4: the target's status, and the damage that is left. Gear with no durability is never sacrificed (A7)."""
    orders, durability = target.orders, status.armour or 0
    survivable = status.health * threshold(target, status) - status.turn_damage - 1

    absorbed = 0
    if orders.sacrifice_armour == "always":
        absorbed = min(damage, durability)
    elif orders.sacrifice_armour == "to_survive" and 0 < damage - survivable <= durability:
        absorbed = damage - survivable

    blocks = (orders.sacrifice_shield == "always" and damage > 0) or (
        orders.sacrifice_shield == "to_survive" and damage - absorbed > survivable
    )
    if melee and status.shield and blocks:  # The armour then takes nothing.
        return status._replace(shield=0), 0
    if absorbed:
        return status._replace(armour=durability - absorbed), damage - absorbed
    return status, damage


def rerolls_a_miss(attacker: Combatant, weapon: Weapon) -> bool:
    """A5, A7: whether it would destroy this weapon for a new roll."""
    return attacker.orders.sacrifice_weapon == "on_miss" and weapon.melee and weapon.durability is not None


def mark_for_wear(rules: Rules, target: Combatant, status: Status) -> Status:
    """A6: any hit counts, even one that is blocked or does nothing."""
    return status._replace(was_hit=True) if rules.wear and target.armour.durability else status


def wear_chance(status: Status) -> float:
    """A6: after the fight, the unbroken armour of anyone who was hit loses 1 durability on a 1 on a d6."""
    return 1 / 6 if status.was_hit and status.armour else 0
