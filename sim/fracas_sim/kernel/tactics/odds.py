"""A player's rough arithmetic: how likely a check is, and how much health some attacks would take.

It uses only + - * / and square roots, which every processor rounds alike, so results do not depend on the machine.
"""

import math

from fracas_sim.kernel.codes import Feature, Rolls
from fracas_sim.kernel.features import extra_of, sheet_of, uses
from fracas_sim.kernel.jit import rare, rule
from fracas_sim.kernel.rules.checks import modifier, steps_of
from fracas_sim.kernel.rules.ground import is_covered
from fracas_sim.kernel.rules.hit import reduction
from fracas_sim.kernel.rules.stances import hindrance
from fracas_sim.kernel.sheets import DEFENCE, NO_ATTRIBUTE, NOBODY, Check, Roll, Weapon
from fracas_sim.kernel.state import Body, Fight


@rare
def odds_of(fight: Fight, roller: Body, check: Check, other: Body, bonus: int, advantage: int) -> tuple[float, float]:
    """The chance of success, and the average margin of one."""
    rolls, extra = fight.setup.rolls, extra_of(fight, roller)
    advantage += check.advantage + extra.advantage
    edge = math.copysign(abs(advantage) / (abs(advantage) + 1.0), advantage)
    if rolls == Rolls.STEP_DICE:
        first, second = steps_of(fight, roller, check.first, check.second, extra.rolls)
        mean, variance = _step_moments(first, second, check.skill)
    else:
        mean, variance = (6.5, 12.0) if rolls == Rolls.D12 else (10.5, 8.75 if rolls == Rolls.THREE_D6 else 33.0)
        mean += modifier(fight, roller, check) + edge * (4.2 if rolls == Rolls.D12 else 6.6 * (rolls == Rolls.D20))
    sheet = sheet_of(fight, other)
    if check.against == DEFENCE and sheet.defence == NOBODY:
        check = fight.setup.rolled_defence
    if check.against == DEFENCE:
        mean -= sheet.defence
    elif rolls != Rolls.STEP_DICE or check.against == NO_ATTRIBUTE:
        mean -= check.difficulty + sheet.attributes[check.against]
    else:
        first, second = steps_of(fight, other, check.against, check.against_second, 0)
        opposed, spread = _step_moments(first, second, 0)
        mean, variance = mean - opposed, variance + spread
    lead = mean + bonus + 0.5
    chance = 0.5 + 0.5 * lead / math.sqrt(lead * lead + 1.1 * variance + 0.01)
    return chance, max(0.0, _above_zero(lead, 2.5 * variance) - 0.5)


@rare
def chance_of(fight: Fight, roller: Body, check: Check, other: Body) -> float:
    """1 if there is no check to make."""
    return odds_of(fight, roller, check, other, 0, 0)[0] if check.given else 1.0


@rule
def _step_moments(first: int, second: int, third: int) -> tuple[float, float]:
    mean = first + second + third + 0.5 * ((first > 0) + (second > 0) + (third > 0))
    return mean, (first * first + second * second + third * third) / 3.0


@rule
def _above_zero(mean: float, spread: float) -> float:
    """A smooth max(0, mean): something that averages below 0 still has its high rolls."""
    return 0.5 * (mean + math.sqrt(mean * mean + spread))


@rule
def past_armour(fight: Fight, target: Body, roll: Roll, melee: bool, bonus: float) -> float:
    return _above_zero(roll.average + bonus - reduction(fight, target, melee), 0.25 * roll.variance)


@rare
def damage_per_attack(fight: Fight, attacker: Body, target: Body, weapon: Weapon, aim: int) -> float:
    """The average that gets past armour, misses included."""
    chance, covered = chance_of(fight, attacker, weapon.test, attacker), is_covered(fight, target, weapon)
    edge = aim - hindrance(fight, target, covered)
    if weapon.blast != NOBODY:
        bonus = -0.2 * weapon.damage.average * uses(fight, Feature.TO_HIT)  # Some halve it.
    elif uses(fight, Feature.TO_HIT):
        hit, margin = odds_of(fight, attacker, weapon.attack, target, edge, -covered)
        chance, bonus = chance * hit, margin * (fight.setup.rolls != Rolls.D20)
    else:
        bonus = float(edge + extra_of(fight, attacker).rolls)
    return chance * past_armour(fight, target, weapon.damage, weapon.melee, bonus)


@rare
def expected_health(target: Body, roll: Roll, per_attack: float, attacks: int, carried: int) -> float:
    """The health that some attacks in one turn would take, on top of the damage carried, if it had enough."""
    if target.threshold == 1:
        return attacks * per_attack
    damage = carried + attacks * per_attack + 0.5  # The half is for treating whole numbers as continuous.
    nearest = max(1, int(damage / target.threshold + 0.5))  # The threshold that is in doubt. Those below are crossed.
    surplus, variance = damage - nearest * target.threshold, attacks * roll.variance
    if damage > target.threshold:  # Wide dice miss lower thresholds as often as they cross higher ones.
        variance = min(variance, 0.25 * target.threshold * target.threshold)
    chance = 0.5 + 0.5 * surplus / math.sqrt(surplus * surplus + variance + 0.01)
    return (nearest - 1 + chance) * (attacks > 0)
