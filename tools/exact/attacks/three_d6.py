"""Attacks in Dallaire's Core Rules (D1, D3, D5 to D7)."""

from functools import cache
from typing import Literal, NamedTuple

from tools.exact import gear, harm
from tools.exact.case import Case, Combatant, Rules, Weapon
from tools.exact.dice import die, rolled
from tools.exact.distributions import Distribution, Roll, certain, merged, outcomes
from tools.exact.state import State, break_weapon, distance, standing


class Result(NamedTuple):
    kind: Literal["hit", "miss", "fumble", "kill"]
    damage: int = 0


def attack(roll: Roll, case: Case, state: State, attacker: Combatant, weapon: Weapon, target: Combatant) -> State:
    results = _results(case.rules, attacker, weapon, target)
    result = roll(results)
    if result.kind in ("miss", "fumble") and gear.rerolls_a_miss(attacker, weapon):  # A5
        state = break_weapon(state, attacker, weapon)
        result = roll(results)
    match result.kind:
        case "hit":
            return harm.take_hit(roll, case.rules, state, target, result.damage, weapon.melee)
        case "kill":
            return harm.kill(case.rules, state, target)
        case "fumble":
            return _fumble(roll, case, state, attacker, weapon, target)
        case "miss":
            return state


def _test(roll: Roll, rules: Rules, attacker: Combatant, weapon: Weapon, target: Combatant) -> Result:
    """The 3d6 alone. A hit's damage is what they add to the weapon's."""
    assert weapon.attribute is not None
    assert target.defence is not None
    low, middle, high = dice = sorted(roll(die(6)) for _ in range(3))
    if dice == [1, 1, 1]:  # D7
        return Result("fumble")
    critical = dice == [6, 6, 6]  # D6
    if critical and rules.deadly_criticals:
        return Result("kill")
    margin = sum(dice) + attacker.attributes[weapon.attribute] + weapon.skill - target.defence  # D1, D3
    if critical or margin > 0 or (margin == 0 and rules.ties_hit):
        stunt = high if low == middle else low if middle == high else 0  # D5: the unmatched die.
        return Result("hit", max(0, margin) + stunt)
    return Result("miss")


@cache
def _results(rules: Rules, attacker: Combatant, weapon: Weapon, target: Combatant) -> Distribution[Result]:
    """The test, with the weapon's damage added to each hit."""
    cap = harm.max_useful_damage(target)
    return merged(
        (Result(test.kind, min(test.damage + damage, cap)), chance * damage_chance)
        for test, chance in outcomes(lambda roll: _test(roll, rules, attacker, weapon, target)).items()
        for damage, damage_chance in (rolled(weapon.damage) if test.kind == "hit" else certain(0)).items()
    )


def _fumble(roll: Roll, case: Case, state: State, attacker: Combatant, weapon: Weapon, target: Combatant) -> State:
    """D7: the first listed standing ally within 1 m of the target is hit. With no such ally, the weapon breaks."""
    for ally in standing(case, state):
        if ally.side == attacker.side and ally is not attacker and distance(state, ally, target) <= 1:
            return harm.take_hit(roll, case.rules, state, ally, roll(rolled(weapon.damage)), weapon.melee)
    return state if weapon.durability is None else break_weapon(state, attacker, weapon)  # A7
