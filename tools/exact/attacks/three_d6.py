"""Attacks in Dallaire's Core Rules (D1, D3, D5 to D7)."""

from typing import Literal, NamedTuple

from tools.exact import gear, health
from tools.exact.case import Case, Combatant, Rules, Weapon
from tools.exact.dice import dice_distribution, die
from tools.exact.distributions import Roll, cached_outcomes
from tools.exact.state import State, break_weapon, distance, standing


class Result(NamedTuple):
    kind: Literal["hit", "miss", "fumble", "kill"]
    damage: int = 0


def attack(roll: Roll, case: Case, state: State, attacker: Combatant, weapon: Weapon, target: Combatant) -> State:
    assert target.defence is not None
    defence = target.defence + gear.defence_bonus(target, state.of(target))
    results = _results(case.rules, attacker, weapon, target, defence)
    result = roll(results)
    if result.kind in ("miss", "fumble") and gear.rerolls_a_miss(attacker, weapon):  # A5
        state = break_weapon(state, attacker, weapon)
        result = roll(results)
    match result.kind:
        case "hit":
            return health.take_hit(roll, case.rules, state, weapon, target, result.damage)
        case "kill":
            return health.kill(case.rules, state, target)
        case "fumble":
            return _fumble(roll, case, state, attacker, weapon, target)
        case "miss":
            return state


@cached_outcomes
def _test(roll: Roll, rules: Rules, attacker: Combatant, weapon: Weapon, defence: int) -> Result:
    """The 3d6 alone. A hit's damage is what they add to the weapon's."""
    assert weapon.attribute is not None
    low, middle, high = dice = sorted(roll(die(6)) for _ in range(3))
    if dice == [1, 1, 1]:  # D7
        return Result("fumble")
    critical = dice == [6, 6, 6]  # D6
    if critical and rules.deadly_criticals:
        return Result("kill")
    margin = sum(dice) + attacker.attributes[weapon.attribute] + weapon.skill - defence  # D1, D3
    if critical or margin > 0 or (margin == 0 and rules.ties_hit):
        stunt = high if low == middle else low if middle == high else 0  # D5: the unmatched die.
        return Result("hit", max(0, margin) + stunt)
    return Result("miss")


@cached_outcomes
def _results(roll: Roll, rules: Rules, attacker: Combatant, weapon: Weapon, target: Combatant, defence: int) -> Result:
    """The test, with the weapon's damage added to a hit."""
    test = roll(_test(rules, attacker, weapon, defence))
    if test.kind != "hit":
        return test
    return Result("hit", min(test.damage + roll(dice_distribution(weapon.damage)), health.max_useful_damage(target)))


def _fumble(roll: Roll, case: Case, state: State, attacker: Combatant, weapon: Weapon, target: Combatant) -> State:
    """D7: the first listed standing ally within 1 m of the target is hit. With no such ally, the weapon breaks."""
    for ally in standing(case, state):
        if ally.side == attacker.side and ally is not attacker and distance(state, ally, target) <= 1:
            return health.take_hit(roll, case.rules, state, weapon, ally, roll(dice_distribution(weapon.damage)))
    return state if weapon.durability is None else break_weapon(state, attacker, weapon)  # A7
