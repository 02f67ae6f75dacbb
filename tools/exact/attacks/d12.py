"""Attacks in Flare Fall and the wasteland blend. They always hit (F3)."""

from functools import cache

from tools.exact import damage_types, gear, health
from tools.exact.case import Case, Combatant, Weapon
from tools.exact.dice import dice_distribution
from tools.exact.distributions import Distribution, Roll, highest, lowest, merge
from tools.exact.state import State, break_weapon


def attack(roll: Roll, case: Case, state: State, attacker: Combatant, weapon: Weapon, target: Combatant) -> State:
    damage = roll(_damage(attacker, weapon, target))
    if gear.rerolls_a_miss(attacker, weapon):  # A5: a miss is damage that would cost the target no health.
        status = state.of(target)
        taken = health.damage_after_gear(case.rules, weapon, target, status, damage)
        if status.turn_damage + taken < gear.threshold(target, status):
            state = break_weapon(state, attacker, weapon)
            damage = roll(_damage(attacker, weapon, target))
    return health.take_hit(roll, case.rules, state, weapon, target, damage)


@cache
def _damage(attacker: Combatant, weapon: Weapon, target: Combatant) -> Distribution[int]:
    damage = dice_distribution(weapon.damage)
    advantage = weapon.advantage + damage_types.advantage(weapon, target)  # N4
    if advantage:  # F6: the whole damage is rolled two or three times.
        keep = highest if advantage > 0 else lowest
        damage = keep(damage, rolls=min(3, 1 + abs(advantage)))
    bonus = attacker.attributes[weapon.attribute] if weapon.attribute else 0  # F3
    cap = health.max_useful_damage(target)
    return merge((max(0, min(number + bonus, cap)), chance) for number, chance in damage.items())
