"""Resistance, vulnerability and immunity (N4)."""

from tools.exact.case import Combatant, Rules, Weapon


def advantage(weapon: Weapon, target: Combatant) -> int:
    """1 if the target is vulnerable to the weapon's damage, -1 if it resists that, and 0 for both or neither."""
    return (weapon.damage_type in target.vulnerable) - (weapon.damage_type in target.resists)


def scale(rules: Rules, weapon: Weapon, target: Combatant, damage: int) -> int:
    """What a whole hit comes to, before gear. Under d12, `advantage` has already changed the roll instead."""
    if weapon.damage_type in target.immune:
        return 0
    if rules.rolls == "d12":
        return damage
    return {-1: damage // 2, 0: damage, 1: damage * 2}[advantage(weapon, target)]
