"""Approximate odds, from the mean and variance of the dice: the chance of a check, and the damage of an attack.

They use only + - * / and square roots, which every processor rounds alike, so results do not depend on the machine.
Each is for a whole group at once, and reads only what is up to date after `refresh_groups`.
"""

from typing import Final

from fracas_sim.kernel.accessors import extra_of, group_of, uses, weights_of
from fracas_sim.kernel.compiler.intrinsics import i64, u64, unsigned_div
from fracas_sim.kernel.compiler.jit import inline, noinline
from fracas_sim.kernel.compiler.structs import WIDTH, Vector
from fracas_sim.kernel.compiler.vectors import (
    EACH,
    Number,
    absolute,
    at,
    broadcast,
    floor,
    mask_of,
    maximum,
    minimum,
    pick,
    sqrt,
    where,
)
from fracas_sim.kernel.model.enums import Feature, Susceptibility
from fracas_sim.kernel.model.groups import Group
from fracas_sim.kernel.model.setup import DEFENCE, NO_ATTRIBUTE, NONE, Check, Roll, Weapon
from fracas_sim.kernel.model.state import Combatant, Fight
from fracas_sim.kernel.rules.checks.dice_systems import MAX_STEP
from fracas_sim.kernel.rules.damage.damage_types import susceptibility
from fracas_sim.kernel.rules.damage.wounds import WOUNDED_STEPS
from fracas_sim.kernel.rules.gear.weapons import weapon_of

IMMUNE_SHARE: Final = 1e-3  # In place of 0, so that there is still a target when all are immune.


@noinline
def damage_per_attack(fight: Fight, attacker: Combatant, weapon: Weapon, targets: Group, aim: int) -> Vector:
    """The average that gets past armour for one payment, misses included, on targets in the open."""
    own, chance, edge = group_of(fight, attacker), broadcast(1), aim - targets.defence_bonus
    if uses(fight, Feature.BLASTS) and weapon.blast != NONE:
        bonus = broadcast(-0.2 * weapon.damage.average * uses(fight, Feature.TO_HIT))  # Some of those caught halve it.
    elif uses(fight, Feature.TO_HIT):
        chance, margin = check_odds(fight, weapon.attack, own, attacker.index, targets, EACH, edge)
        bonus = margin * (not uses(fight, Feature.D20))
    else:
        bonus = edge + at(own.rolls, attacker.index)
        bonus += weapon.damage.spread * _advantage_edge(weapon.advantage + pick(own.advantage, attacker.index))
    if uses(fight, Feature.ITEM_TESTS) and weapon.test.given:
        chance *= chance_of(fight, attacker, weapon.test, attacker)
    attacks = min(weapon.attacks, weapon.clip) if weapon.clip > 0 else weapon.attacks
    return attacks * chance * damage_after_armour(fight, weapon.damage, bonus, targets, weapon.melee)


@inline
def damage_after_armour(fight: Fight, roll: Roll, bonus: Number, targets: Group, melee: bool) -> Vector:
    mean, share = broadcast(roll.average + bonus), broadcast(1)
    if uses(fight, Feature.DAMAGE_TYPES) and roll.type != 0:
        levels = _susceptibilities(fight, roll, targets)
        share = where(levels == Susceptibility.IMMUNE.value, IMMUNE_SHARE, 1)
        if uses(fight, Feature.D12):
            mean += roll.spread * _advantage_edge(levels)
        else:
            mean *= where(levels < 0, 0.5, 1 + levels)
    return share * _smooth_max(mean - where(melee, targets.melee_armour, targets.armour), 0.25 * roll.variance)


@noinline
def _susceptibilities(fight: Fight, roll: Roll, group: Group) -> Vector:
    levels = broadcast(0)
    for lane in range(min(WIDTH, fight.setup.count - WIDTH * group.index)):
        level = susceptibility(fight, fight.combatants[WIDTH * group.index + lane], roll)
        levels = where(mask_of(1 << lane), level, levels)
    return levels


@inline
def expected_health(fight: Fight, threshold: Vector, roll: Roll, damage: Vector, attacks: Number) -> Vector:
    """The health that one turn's damage would take, if the target had enough. That includes any damage carried."""
    if not uses(fight, Feature.THRESHOLDS):
        return damage
    damage += 0.5  # A continuity correction.
    nearest = maximum(floor(damage / threshold + 0.5), 1)  # The threshold that is in doubt. Those below it are crossed.
    surplus, variance = damage - nearest * threshold, attacks * roll.variance
    # Dice with a wide spread miss lower thresholds as often as they cross higher ones.
    variance = where(damage > threshold, minimum(variance, 0.25 * threshold * threshold), variance)
    return where(attacks > 0, nearest - 0.5 + 0.5 * surplus / sqrt(surplus * surplus + variance + 0.01), 0)


@inline
def health_per_turn(fight: Fight, attacker: Combatant, weapon: Weapon, targets: Group, per_attack: Vector) -> Vector:
    """On average over many turns, which banked AP even out. Damage short of a threshold is wasted in each."""
    damage = per_attack * (max(1, attacker.ap) / weapon.cost) + 1e-3
    if not uses(fight, Feature.THRESHOLDS):
        return damage
    waste = weights_of(fight, attacker).threshold_waste * (targets.threshold - 1)
    return damage * damage / (targets.threshold * (damage + waste))


@inline
def shots_left(actor: Combatant, weapon: Weapon) -> int:
    return i64(min(u64(actor.ammunition[weapon.stock]), u64(1 << 20)))  # As an unsigned number, UNLIMITED is huge.


@inline
def payments_left(fight: Fight, actor: Combatant, slot: int, has_reloaded: bool) -> int:
    """How many more times its ammunition, its clip and its rate let it attack with that weapon in this turn."""
    weapon = weapon_of(fight, actor, slot)
    shots = shots_left(actor, weapon)
    if not uses(fight, Feature.WEAPON_LIMITS):
        return shots
    if weapon.clip > 0:
        shots = min(shots, weapon.clip if has_reloaded else extra_of(fight, actor).loaded[slot])
    payments = unsigned_div(shots + weapon.attacks - 1, weapon.attacks) * (fight.turn.barred >> slot & 1 == 0)
    return min(payments, weapon.rate - fight.turn.payments[slot]) if weapon.rate > 0 else payments


@inline
def attacking_share(weapon: Weapon, reloads: float) -> float:
    """The share of its time that goes on attacking, if it takes that many reloads for each clip."""
    attacking = max(1.0, weapon.clip / weapon.attacks) * weapon.cost
    return attacking / (attacking + reloads * weapon.reload * (weapon.clip > 0))


@inline
def attacks_for(fight: Fight, actor: Combatant, slot: int, points: Vector) -> Vector:
    """How many attacks that many AP or actions, and the ammunition, allow."""
    affordable = floor(maximum(points, 0) / weapon_of(fight, actor, slot).cost)
    return minimum(affordable, payments_left(fight, actor, slot, False))


@inline
def chance_of(fight: Fight, roller: Combatant, check: Check, other: Combatant) -> float:
    return at(chances_against(fight, roller, check, group_of(fight, other)), other.index)


@inline
def chances_against(fight: Fight, roller: Combatant, check: Check, others: Group) -> Vector:
    """1 if there is no check to make."""
    return chances(fight, check, group_of(fight, roller), roller.index, others, EACH) if check.given else broadcast(1)


@inline
def chances_for(fight: Fight, rollers: Group, check: Check, other: Combatant) -> Vector:
    return chances(fight, check, rollers, EACH, group_of(fight, other), other.index)


@noinline
def chances(fight: Fight, check: Check, rollers: Group, roller: int, others: Group, other: int) -> Vector:
    return check_odds(fight, check, rollers, roller, others, other, broadcast(0))[0]


@inline
def check_odds(
    fight: Fight, check: Check, rollers: Group, roller: int, others: Group, other: int, bonus: Vector
) -> tuple[Vector, Vector]:
    """The chance of success, and the average margin of a success. `roller` and `other` are indices, or EACH.

    A sigmoid of the expected lead, scaled by its spread, stands in for the normal distribution.
    """
    rolls, defence = pick(rollers.rolls, roller), pick(others.defence, other)
    first, second = pick(rollers.attributes[check.first], roller), pick(rollers.attributes[check.second], roller)
    number = defence if check.against == DEFENCE else check.difficulty + pick(others.attributes[check.against], other)
    if uses(fight, Feature.STEP_DICE):
        shift = rolls - WOUNDED_STEPS * pick(rollers.wounded, roller)
        mean, variance = _step_moments(first + shift, (second + shift) * (check.second != NO_ATTRIBUTE))
        mean, variance = mean + check.skill + 0.5 * (check.skill > 0), variance + check.skill * check.skill / 3
        if check.against != NO_ATTRIBUTE:
            rolled = fight.setup.rolled_defence if check.against == DEFENCE else check
            shift, has_two = WOUNDED_STEPS * pick(others.wounded, other), rolled.against_second != NO_ATTRIBUTE
            first = pick(others.attributes[rolled.against], other) - shift
            opposed, spread = _step_moments(
                first, (pick(others.attributes[rolled.against_second], other) - shift) * has_two
            )
            is_fixed = (defence != NONE) & (check.against == DEFENCE)
            number, variance = where(is_fixed, defence, opposed), variance + where(is_fixed, 0, spread)
    else:
        mean = where(check.second != NO_ATTRIBUTE, maximum(first, second), first) + rolls + check.skill
        if uses(fight, Feature.THREE_D6):
            mean, variance = mean + 10.5, broadcast(8.75)
        else:
            edge = _advantage_edge(check.advantage + pick(rollers.advantage, roller))
            is_d12 = uses(fight, Feature.D12)
            mean, variance = mean + where(is_d12, 6.5 + 4.2 * edge, 10.5 + 6.6 * edge), where(is_d12, 12, 33)
    lead = mean - number + bonus + 0.5
    chance = 0.5 + 0.5 * lead / sqrt(lead * lead + 1.1 * variance + 0.01)
    return chance, maximum(_smooth_max(lead, 2.5 * variance) - 0.5, 0)


@inline
def _advantage_edge(advantage: Vector) -> Vector:
    """From -1 to 1, since each further advantage adds less."""
    return advantage / (absolute(advantage) + 1)


@inline
def _step_moments(first: Vector, second: Vector) -> tuple[Vector, Vector]:
    """The mean and variance of two step dice."""
    first, second = minimum(maximum(first, 0), MAX_STEP), minimum(maximum(second, 0), MAX_STEP)
    return first + second + minimum(first, 0.5) + minimum(second, 0.5), (first * first + second * second) * (1 / 3)


@inline
def _smooth_max(mean: Vector, spread: Number) -> Vector:
    """A smooth max(0, mean), since a roll that averages below 0 still has its high results."""
    return 0.5 * (mean + sqrt(mean * mean + spread))
