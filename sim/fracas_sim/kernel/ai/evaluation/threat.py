"""Threat: the damage that a combatant deals in a turn of attacking. The AI's other values are built on it."""

from typing import Final

from fracas_sim import limits
from fracas_sim.kernel.accessors import extra_of, is_fighting, stat_block_of, uses
from fracas_sim.kernel.ai.evaluation.expected_damage import estimate_check
from fracas_sim.kernel.compiler.intrinsics import lowest_bit, unlikely
from fracas_sim.kernel.compiler.jit import inline, noinline
from fracas_sim.kernel.geometry.reach import metres_to_reach
from fracas_sim.kernel.model.ai_state import ForceBalance, Threat
from fracas_sim.kernel.model.enums import DiceSystem, Feature
from fracas_sim.kernel.model.setup import FISTS, NONE, Weapon
from fracas_sim.kernel.model.state import Combatant, Fight
from fracas_sim.kernel.rules.abilities.abilities import ability_of
from fracas_sim.kernel.rules.gear.weapons import is_usable, weapon_of

ABILITY_SHARE: Final = 0.3  # The share of turns in which a combatant is assumed to use its best ability.
OBJECT_THREAT: Final = 1e-3  # Not 0, so that an object can still be a target.


@inline
def threat_profile(fight: Fight, combatant: Combatant) -> Threat:
    """It is computed again only when the usable weapons or the mutation change."""
    profile = extra_of(fight, combatant).threat
    if unlikely(profile.computed_for != combatant.usable):
        _compute_threat(fight, combatant, profile)
    return profile


@inline
def threat_of(fight: Fight, combatant: Combatant) -> float:
    return threat_profile(fight, combatant).total


@inline
def best_weapon(fight: Fight, combatant: Combatant) -> Weapon:
    return weapon_of(fight, combatant, threat_profile(fight, combatant).weapon)


@noinline
def _compute_threat(fight: Fight, combatant: Combatant, profile: Threat) -> None:
    """From what it would do to an unarmoured copy of itself."""
    best = second = melee = 0.0
    slots, profile.cheapest = combatant.usable | 1 << FISTS, limits.FIGURE
    while slots:
        slot = lowest_bit(slots)
        slots &= slots - 1
        weapon, hit, margin = weapon_of(fight, combatant, slot), 1.0, 0.0
        if uses(fight, Feature.TO_HIT) and weapon.blast == NONE:
            hit, margin = estimate_check(fight, combatant, weapon.attack, combatant)
        per_attack = hit * max(0.1, weapon.damage.average + margin * (fight.setup.rolls != DiceSystem.D20))
        threat = per_attack * max(1, combatant.ap) / weapon.cost
        profile.cheapest = min(profile.cheapest, weapon.cost if is_usable(combatant, slot) else limits.FIGURE)
        if threat > best:
            profile.weapon = slot
        best, second, melee = max(best, threat), max(second, min(best, threat)), max(melee, threat * weapon.melee)
    abilities = 0.0
    for slot in range(stat_block_of(fight, combatant).ability_count):
        ability = ability_of(fight, combatant, slot)
        abilities = max(
            abilities, ABILITY_SHARE * (ability.damage.average + ability.heal.average * combatant.threshold)
        )
    scale = OBJECT_THREAT if combatant.is_object else 1.0
    profile.computed_for, profile.total = combatant.usable, scale * (best + abilities)
    profile.without_weapon, profile.in_melee = scale * (second + abilities), scale * (melee + abilities)


@noinline
def update_balance(fight: Fight, actor: Combatant) -> ForceBalance:
    """Damage dealt ends the fight sooner, and so spares a side all that its enemies would have dealt meanwhile."""
    ours = theirs = our_health = their_health = 1e-6
    for who in range(fight.setup.count):
        other = fight.combatants[who]
        if is_fighting(fight, other) and other.side == actor.side:
            ours, our_health = ours + threat_of(fight, other), our_health + other.health * other.threshold
        elif is_fighting(fight, other):
            theirs, their_health = theirs + threat_of(fight, other), their_health + other.health * other.threshold
    balance = fight.ai.balance
    balance.their_rounds, balance.our_rounds = their_health / ours, our_health / ours
    balance.exchange_rate = theirs / ours
    return balance


@inline
def rounds_to_live(fight: Fight, enemy: Combatant) -> float:
    """An enemy's share of the time that its side is expected to last."""
    return fight.ai.balance.their_rounds / fight.now.standing[enemy.side]


@noinline
def incoming_damage(fight: Fight, actor: Combatant, ranged_only: bool) -> float:
    """The actor's share of the damage that the enemies who can reach it would deal in a round."""
    damage = 0.0
    for who in range(fight.setup.count):
        enemy = fight.combatants[who]
        if enemy.side != actor.side and is_fighting(fight, enemy):
            weapon = best_weapon(fight, enemy)
            can_reach = metres_to_reach(fight, enemy, actor, weapon.range) <= max(1, enemy.ap) * enemy.stride
            damage += threat_of(fight, enemy) * (can_reach & (not (ranged_only & weapon.melee)))
    return damage / fight.now.standing[actor.side]
