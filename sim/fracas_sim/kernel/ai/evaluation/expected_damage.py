"""Approximate odds, from the mean and variance of the dice: the chance of a check, and the damage of an attack.

They use only + - * / and square roots, which every processor rounds alike, so results do not depend on the machine.

The functions that take `AttackInputs` are given no `Fight`, so they cannot read anything else that changes. That
keeps the damage cache right: anything new that affects an attack must become an input, and so part of the cache's key.
"""

import math
from typing import NamedTuple

from fracas_sim.kernel.accessors import extra_of, stat_block_of, uses
from fracas_sim.kernel.compiler.intrinsics import i64, u64
from fracas_sim.kernel.compiler.jit import inline, noinline
from fracas_sim.kernel.model.enums import DiceSystem, Feature
from fracas_sim.kernel.model.setup import DEFENCE, NO_ATTRIBUTE, NONE, Check, Roll, Setup, StatBlock, Weapon
from fracas_sim.kernel.model.state import Combatant, Fight
from fracas_sim.kernel.rules.attack.aim_dodge import defence_bonus
from fracas_sim.kernel.rules.checks.checks import modifier, steps_of
from fracas_sim.kernel.rules.damage.reduction import reduction
from fracas_sim.kernel.rules.damage.wounds import is_wounded
from fracas_sim.kernel.rules.terrain.cover import is_covered


class AttackInputs(NamedTuple):
    """All that can change during a fight and affects the expected damage of an attack."""

    wounded: int
    target_wounded: int
    reduction: int
    covered: int
    defence_bonus: int
    rolls: int
    advantage: int
    threshold: int


class CheckInputs(NamedTuple):
    """All that can change during a fight and affects the odds of a check."""

    rolls: int
    advantage: int
    wounded: int
    other_wounded: int


@inline
def attack_inputs(fight: Fight, attacker: Combatant, target: Combatant, weapon: Weapon) -> AttackInputs:
    absorbed = reduction(fight, target, weapon.melee)
    if not uses(fight, Feature.TO_HIT | Feature.ACTIONS | Feature.GROUND | Feature.ABILITIES):
        return AttackInputs(0, 0, absorbed, 0, 0, 0, 0, target.threshold)
    check, covered = _check_inputs(fight, attacker, target), is_covered(fight, target, weapon)
    defence = defence_bonus(fight, target, covered)
    return AttackInputs(
        check.wounded,
        check.other_wounded,
        absorbed,
        i64(covered),
        defence,
        check.rolls,
        check.advantage,
        target.threshold,
    )


@inline
def _check_inputs(fight: Fight, roller: Combatant, other: Combatant) -> CheckInputs:
    extra = extra_of(fight, roller)
    rolls, advantage = (extra.rolls, extra.advantage) if uses(fight, Feature.ABILITIES) else (0, 0)
    return CheckInputs(rolls, advantage, i64(is_wounded(fight, roller)), i64(is_wounded(fight, other)))


@noinline
def damage_per_attack(fight: Fight, attacker: Combatant, target: Combatant, weapon: Weapon, aim: int) -> float:
    """The average that gets past armour, misses included."""
    inputs = attack_inputs(fight, attacker, target, weapon)
    return _damage_from(fight.setup, stat_block_of(fight, attacker), stat_block_of(fight, target), weapon, inputs, aim)


@inline
def _damage_from(
    setup: Setup, attacker: StatBlock, target: StatBlock, weapon: Weapon, inputs: AttackInputs, aim: int
) -> float:
    chance, edge, rolls_to_hit = 1.0, aim - inputs.defence_bonus, setup.rolls != DiceSystem.D12
    if weapon.test.given:
        on_itself = CheckInputs(inputs.rolls, inputs.advantage, inputs.wounded, inputs.wounded)
        chance = _check_odds(setup, attacker, weapon.test, attacker, on_itself, 0)[0]
    if weapon.blast != NONE:
        bonus = -0.2 * weapon.damage.average * rolls_to_hit  # Some of those caught halve it.
    elif rolls_to_hit:
        to_hit = CheckInputs(inputs.rolls, inputs.advantage - inputs.covered, inputs.wounded, inputs.target_wounded)
        hit, margin = _check_odds(setup, attacker, weapon.attack, target, to_hit, edge)
        chance, bonus = chance * hit, margin * (setup.rolls != DiceSystem.D20)
    else:
        bonus = float(edge + inputs.rolls)
    return chance * damage_after_armour(weapon.damage, bonus, inputs.reduction)


@inline
def damage_after_armour(roll: Roll, bonus: float, absorbed: int) -> float:
    return _smooth_max(roll.average + bonus - absorbed, 0.25 * roll.variance)


@noinline
def expected_health(threshold: int, roll: Roll, per_attack: float, attacks: int, carried: int) -> float:
    """The health that some attacks in one turn would take, on top of the damage carried, if the target had enough."""
    if threshold == 1:
        return attacks * per_attack
    damage = carried + attacks * per_attack + 0.5  # The half is a continuity correction.
    nearest = max(1, int(damage / threshold + 0.5))  # The threshold that is in doubt. Those below it are crossed.
    surplus, variance = damage - nearest * threshold, attacks * roll.variance
    if damage > threshold:  # Dice with a wide spread miss lower thresholds as often as they cross higher ones.
        variance = min(variance, 0.25 * threshold * threshold)
    chance = 0.5 + 0.5 * surplus / math.sqrt(surplus * surplus + variance + 0.01)
    return (nearest - 1 + chance) * (attacks > 0)


@inline
def attacks_for(actor: Combatant, weapon: Weapon, ap: int) -> int:
    """How many attacks the AP and the ammunition allow."""
    attacks, ammunition = (max(0, ap) * weapon.cost_reciprocal) >> 40, actor.ammunition[weapon.stock]
    return i64(min(u64(attacks), u64(ammunition)))  # As an unsigned number, UNLIMITED is huge.


@noinline
def estimate_check(fight: Fight, roller: Combatant, check: Check, other: Combatant) -> tuple[float, float]:
    """The chance of success, and the average margin of a success."""
    inputs = _check_inputs(fight, roller, other)
    return _check_odds(fight.setup, stat_block_of(fight, roller), check, stat_block_of(fight, other), inputs, 0)


@noinline
def chance_of(fight: Fight, roller: Combatant, check: Check, other: Combatant) -> float:
    """1 if there is no check to make."""
    return estimate_check(fight, roller, check, other)[0] if check.given else 1.0


@noinline
def _check_odds(
    setup: Setup, roller: StatBlock, check: Check, other: StatBlock, inputs: CheckInputs, bonus: int
) -> tuple[float, float]:
    """A sigmoid of the expected lead, scaled by its spread, stands in for the normal distribution."""
    rolls, advantage = setup.rolls, check.advantage + inputs.advantage
    edge = math.copysign(abs(advantage) / (abs(advantage) + 1.0), advantage)
    if rolls == DiceSystem.STEP_DICE:
        first, second = steps_of(roller, check.first, check.second, inputs.rolls, inputs.wounded)
        mean, variance = _step_moments(first, second, check.skill)
    else:
        is_d12 = rolls == DiceSystem.D12
        mean, variance = (6.5, 12.0) if is_d12 else (10.5, 8.75 if rolls == DiceSystem.THREE_D6 else 33.0)
        mean += modifier(roller, check) + inputs.rolls + edge * (4.2 if is_d12 else 6.6 * (rolls == DiceSystem.D20))
    if check.against == DEFENCE and other.defence == NONE:
        check = setup.rolled_defence
    if check.against == DEFENCE:
        mean -= other.defence
    elif rolls != DiceSystem.STEP_DICE or check.against == NO_ATTRIBUTE:
        mean -= check.difficulty + other.attributes[check.against]
    else:
        first, second = steps_of(other, check.against, check.against_second, 0, inputs.other_wounded)
        opposed, spread = _step_moments(first, second, 0)
        mean, variance = mean - opposed, variance + spread
    lead = mean + bonus + 0.5
    chance = 0.5 + 0.5 * lead / math.sqrt(lead * lead + 1.1 * variance + 0.01)
    return chance, max(0.0, _smooth_max(lead, 2.5 * variance) - 0.5)


@inline
def _step_moments(first: int, second: int, third: int) -> tuple[float, float]:
    """The mean and variance of three step dice."""
    mean = first + second + third + 0.5 * ((first > 0) + (second > 0) + (third > 0))
    return mean, (first * first + second * second + third * third) / 3.0


@inline
def _smooth_max(mean: float, spread: float) -> float:
    """A smooth max(0, mean), since a roll that averages below 0 still has its high results."""
    return 0.5 * (mean + math.sqrt(mean * mean + spread))
