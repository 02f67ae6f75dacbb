"""Attacks in Flare Fall and the wasteland blend. They always hit (F3)."""

from functools import cache

from tools.exact import gear, health
from tools.exact.case import Case, Combatant, Weapon
from tools.exact.dice import dice_distribution
from tools.exact.distributions import Distribution, Roll, highest, lowest, merge
from tools.exact.state import State, break_weapon


def attack(roll: Roll, case: Case, state: State, attacker: Combatant, weapon: Weapon, target: Combatant) -> State:
    damage = roll(_damage(attacker, weapon, target))
    if gear.rerolls_a_miss(attacker, weapon):  # A5: a miss is damage that would cost the target no health.
        status = state.of(target)
        if status.turn_damage + gear.reduce_damage(case.rules, target, status, damage, weapon.melee) < target.threshold:
            state = break_weapon(state, attacker, weapon)
            damage = roll(_damage(attacker, weapon, target))
    return health.take_hit(roll, case.rules, state, target, damage, weapon.melee)


@cache
def _damage(attacker: Combatant, weapon: Weapon, target: Combatant) -> Distribution[int]:
    damage = dice_distribution(weapon.damage)
    if weapon.advantage:  # F6: the whole damage is rolled two or three times.
        keep = highest if weapon.advantage > 0 else lowest
        damage = keep(damage, rolls=min(3, 1 + abs(weapon.advantage)))
    bonus = attacker.attributes[weapon.attribute] if weapon.attribute else 0  # F3
    cap = health.max_useful_damage(target)
    return merge((max(0, min(number + bonus, cap)), chance) for number, chance in damage.items())
