"""What a weapon's `effects` (N9) add to each of its attacks, roughly, counted as damage."""

from typing import Final

from fracas_sim.kernel.accessors import group_of, uses
from fracas_sim.kernel.ai.evaluation.expected_damage import (
    chances,
    chances_against,
    chances_for,
    damage_after_armour,
)
from fracas_sim.kernel.ai.standing_orders import ADVANTAGE_SHARE
from fracas_sim.kernel.compiler.intrinsics import lowest_bit
from fracas_sim.kernel.compiler.jit import inline, noinline
from fracas_sim.kernel.compiler.structs import Vector
from fracas_sim.kernel.compiler.vectors import EACH, broadcast
from fracas_sim.kernel.model.enums import Feature, TargetKind, Trigger
from fracas_sim.kernel.model.groups import Group
from fracas_sim.kernel.model.setup import NONE, Ability, Condition, Weapon
from fracas_sim.kernel.model.state import Combatant, Fight
from fracas_sim.kernel.rules.abilities.availability import ability_of

RARE_EVENT_SHARE: Final = 0.1  # Of attacks, for `critical` and `drops`.
TEST_SHARE: Final = 0.3  # Of events, for an effect with a `test`.
LIMITED_USE_SHARE: Final = 0.5  # Of events, for an effect that can run out.
POINT_SHARE: Final = 0.12  # Of a turn, for each point of rolls or defence that a condition takes.
CONDITION_TURNS: Final = 1.5  # For which one is expected to matter, unless it is shorter.


@noinline
def effects_damage(fight: Fight, attacker: Combatant, weapon: Weapon, targets: Group) -> Vector:
    """For one payment. Harm to its owner counts against it."""
    hits, damage, slots = broadcast(1), broadcast(0), weapon.effects
    if uses(fight, Feature.TO_HIT) and weapon.blast == NONE:
        hits = chances(fight, weapon.attack, group_of(fight, attacker), attacker.index, targets, EACH)
    while slots:
        ability, slots = ability_of(fight, attacker, lowest_bit(slots)), slots & (slots - 1)
        chance = _event_chance(ability, hits) * chances_against(fight, attacker, ability.roll, targets)
        if ability.save.given:
            chance *= 1 - chances_for(fight, targets, ability.save, attacker) * (1 - 0.5 * ability.half_on_save)
        change = ability.modify
        added = change.damage.average + change.rolls + ADVANTAGE_SHARE * change.advantage * weapon.damage.average
        damage += chance * (_harm(fight, attacker, weapon, ability, targets) + hits * added)
    return weapon.attacks * damage


@inline
def _event_chance(ability: Ability, hits: Vector) -> Vector:
    share = (TEST_SHARE if ability.test.count > 0 else 1.0) * (LIMITED_USE_SHARE if ability.uses > 0 else 1.0)
    if ability.trigger == Trigger.CRITICAL or ability.trigger == Trigger.DROPS:
        share *= RARE_EVENT_SHARE
    return share * hits if ability.trigger == Trigger.HITS else broadcast(share)


@inline
def _harm(fight: Fight, attacker: Combatant, weapon: Weapon, ability: Ability, targets: Group) -> Vector:
    """Healing and the damage of conditions count in health. A condition never stacks, so a turn's attacks share it."""
    is_for_enemy = ability.target_kind == TargetKind.ENEMY
    threshold = targets.threshold if is_for_enemy else broadcast(attacker.threshold)
    harm = -ability.heal.average * threshold
    if ability.condition != NONE:
        condition, attacks = fight.conditions[ability.condition], weapon.attacks * max(1.0, attacker.ap / weapon.cost)
        per_attack = condition.damage.average * threshold / attacks
        per_attack += _share_of_turn_lost(condition) * max(1.0, weapon.damage.average)
        harm += (1.0 if condition.turns == 1 else CONDITION_TURNS) * per_attack
    if not is_for_enemy:
        return -1.0 * harm - ability.damage.average
    return (
        harm + damage_after_armour(fight, ability.damage, 0.0, targets, ability.melee) if ability.damage.given else harm
    )


@inline
def _share_of_turn_lost(condition: Condition) -> float:
    lost = ADVANTAGE_SHARE * (condition.attackers_advantage - condition.advantage)
    lost += condition.loses_turns - POINT_SHARE * (condition.rolls + condition.defence)
    return min(1.0, max(-1.0, lost))
