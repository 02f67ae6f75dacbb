"""Attacks in Serenity (S4, S6)."""

from typing import NamedTuple

from tools.exact import gear, health
from tools.exact.case import Case, Combatant, Weapon
from tools.exact.dice import Dice, dice_distribution, step_dice
from tools.exact.distributions import Roll, cached_outcomes
from tools.exact.state import State


class Hit(NamedTuple):
    damage: int
    stun: int  # The rest of the damage is wounds.


def attack(roll: Roll, case: Case, state: State, attacker: Combatant, weapon: Weapon, target: Combatant) -> State:
    assert weapon.attribute is not None
    attribute = health.attribute_dice(attacker, state.of(attacker), weapon.attribute)
    dice = Dice(attribute.dice + step_dice(weapon.skill).dice)
    if target.defence is None:
        defence = health.attribute_dice(target, state.of(target), "agility")
    else:
        defence = Dice(bonus=target.defence)
    hit = roll(_hit(dice, Dice(defence.dice, defence.bonus + gear.defence_bonus(target, state.of(target))), weapon))
    if hit is None:
        return state
    return health.take_hit(roll, case.rules, state, weapon, target, hit.damage, hit.stun)


@cached_outcomes
def _hit(roll: Roll, dice: Dice, defence: Dice, weapon: Weapon) -> Hit | None:
    """None is a miss."""
    total = roll(dice_distribution(dice))
    margin = total - roll(dice_distribution(defence))
    if margin < 0 or total == len(dice.dice):  # All 1s, or no dice, miss.
        return None
    damage = roll(dice_distribution(weapon.damage))
    weapon_wounds = {"wounds": damage, "stun": 0, "basic": damage // 2}[weapon.harm]
    wounds = margin // 2 + weapon_wounds  # In each split, the odd point goes to stun.
    return Hit(margin + damage, stun=margin + damage - wounds)
