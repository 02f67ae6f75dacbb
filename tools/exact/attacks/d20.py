"""Attacks in PunkApocalyptic (P1 to P3, P7)."""

from typing import NamedTuple

from tools.exact import gear, health
from tools.exact.case import Case, Combatant, Weapon
from tools.exact.dice import dice_distribution, die
from tools.exact.distributions import Distribution, Roll, cached_outcomes, certain, highest, negate
from tools.exact.state import State, may_spend_luck, spend_luck

LUCK_ASSETS = 2  # P7


class Result(NamedTuple):
    hit: bool
    luck_spent: bool


def attack(roll: Roll, case: Case, state: State, attacker: Combatant, weapon: Weapon, target: Combatant) -> State:
    assert target.defence is not None
    defence = target.defence + gear.defence_bonus(target, state.of(target))
    target_number = target.attributes[weapon.against] if weapon.against else defence
    result = roll(_to_hit(attacker, weapon, target_number, may_spend_luck(state, attacker, "assets")))
    if result.luck_spent:
        state = spend_luck(state, attacker)
    if not result.hit:
        return state
    damage = roll(dice_distribution(weapon.damage))  # P3
    if may_spend_luck(state, attacker, "maximise"):  # P7: if the maximum would drop the target, and the roll would not.
        status, maximum = state.of(target), max(dice_distribution(weapon.damage))
        as_rolled = health.damage_after_gear(case.rules, weapon, target, status, damage)
        if as_rolled < status.health <= health.damage_after_gear(case.rules, weapon, target, status, maximum):
            state, damage = spend_luck(state, attacker), maximum
    return health.take_hit(roll, case.rules, state, weapon, target, damage)


@cached_outcomes
def _to_hit(roll: Roll, attacker: Combatant, weapon: Weapon, target_number: int, has_luck: bool) -> Result:
    assert weapon.attribute is not None
    subtotal = roll(die(20)) + attacker.attributes[weapon.attribute] - 10 + weapon.skill  # P1, P3
    hit = subtotal + roll(_assets(weapon.advantage)) >= target_number
    if hit or not has_luck:
        return Result(hit, luck_spent=False)
    # P7: keep the d20, and roll all the d6 afresh.
    return Result(subtotal + roll(_assets(weapon.advantage + LUCK_ASSETS)) >= target_number, luck_spent=True)


def _assets(net: int) -> Distribution[int]:
    """P2: a d6 for each. The highest is added for assets, and subtracted for complications."""
    if not net:
        return certain(0)
    best = highest(die(6), rolls=abs(net))
    return best if net > 0 else negate(best)
