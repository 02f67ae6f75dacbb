"""What changes one attack: aims (D2, F13), a dodge, cover (G2), armour (N5), long range (N8) and abilities (N9)."""

from typing import Final, NamedTuple

from fracas_sim.kernel.accessors import extra_of, uses
from fracas_sim.kernel.compiler.intrinsics import logging_enabled, unlikely
from fracas_sim.kernel.compiler.jit import inline
from fracas_sim.kernel.geometry.reach import range_to
from fracas_sim.kernel.log import itemise, log_event
from fracas_sim.kernel.model.enums import AttackFlag, Event, Feature, ModifierKind, ModifierSource
from fracas_sim.kernel.model.setup import Weapon
from fracas_sim.kernel.model.state import Combatant, Fight
from fracas_sim.kernel.rules.checks.checks import defence_bonus
from fracas_sim.kernel.rules.checks.itemised import itemise_conditions
from fracas_sim.kernel.rules.gear.weapons import weapon_of
from fracas_sim.kernel.rules.terrain.cover import cover_bonus

DODGE: Final = 2
POINTS_PER_ADVANTAGE: Final = 2  # On the total under 3d6, or in skill steps.


class Modifiers(NamedTuple):
    bonus: int
    advantage: int
    skill_steps: int
    difficulty: int  # Where attacks always hit, it comes off the damage.


@inline
def attack_modifiers(fight: Fight, attacker: Combatant, target: Combatant, weapon: Weapon, cover: int) -> Modifiers:
    """All but the attacker's conditions, which count for its checks too. `cover` is its grade."""
    bonus = advantage = steps = difficulty = 0
    is_aimed = uses(fight, Feature.MANOEUVRES) and attacker.aimed_at == target.index
    is_far = is_long_range(fight, attacker, target, weapon)
    if unlikely(is_aimed | is_far):
        kind, size = _in_place_of_advantage(fight)
        amount = itemise(fight, attacker, ModifierSource.AIM, kind, size * is_aimed)
        amount += itemise(fight, attacker, ModifierSource.LONG_RANGE, kind, -size * is_far)
        bonus, advantage = amount * (kind == ModifierKind.BONUS), amount * (kind == ModifierKind.ADVANTAGE)
        steps = amount * (kind == ModifierKind.SKILL_STEPS)
    if uses(fight, Feature.ACTIONS | Feature.TO_HIT | Feature.ABILITIES):
        extra, attack = extra_of(fight, target), fight.triggers.attack
        bonus += itemise(fight, attacker, ModifierSource.AIM, ModifierKind.BONUS, attacker.aim) + attack.rolls
        advantage += attack.advantage + extra.attackers_advantage
        itemise_conditions(fight, target, ModifierKind.ADVANTAGE, True)
        difficulty = defence_bonus(fight, target, weapon.attack)
        difficulty += itemise(fight, target, ModifierSource.STUNT, ModifierKind.DIFFICULTY, extra.guard)
        difficulty += itemise(fight, target, ModifierSource.DODGE, ModifierKind.DIFFICULTY, DODGE * extra.dodging)
        attacker.aim, extra.dodging, extra.guard = 0, False, 0  # Each counts for one attack.
    if uses(fight, Feature.TO_HIT) and cover > 0:
        complications = cover * uses(fight, Feature.D20)
        advantage += itemise(fight, target, ModifierSource.COVER, ModifierKind.ADVANTAGE, -complications)
        difficulty += itemise(fight, target, ModifierSource.COVER, ModifierKind.DIFFICULTY, cover * cover_bonus(fight))
    return Modifiers(bonus, advantage, steps, difficulty)


@inline
def is_long_range(fight: Fight, attacker: Combatant, target: Combatant, weapon: Weapon) -> bool:
    """`simple` never shoots that far, unless something moves its target as it attacks."""
    may_be = uses(fight, Feature.MANOEUVRES | Feature.ABILITIES) and weapon.long_range > weapon.range
    return may_be and range_to(fight, attacker, target) > weapon.range


@inline
def _in_place_of_advantage(fight: Fight) -> tuple[ModifierKind, int]:
    """What stands for one advantage under these dice."""
    if uses(fight, Feature.THREE_D6):
        return ModifierKind.BONUS, POINTS_PER_ADVANTAGE
    if uses(fight, Feature.STEP_DICE):
        return ModifierKind.SKILL_STEPS, POINTS_PER_ADVANTAGE
    return ModifierKind.ADVANTAGE, 1


@inline
def log_attack(
    fight: Fight, attacker: Combatant, target: Combatant, slot: int, rolled: int, cover: int, is_granted: bool
) -> None:
    if logging_enabled():
        weapon = weapon_of(fight, attacker, slot)
        flags = AttackFlag.COVERED.value * (cover > 0) + AttackFlag.GRANTED.value * is_granted
        flags += AttackFlag.LONG_RANGE.value * is_long_range(fight, attacker, target, weapon)
        ammunition, loaded = attacker.ammunition[weapon.stock], extra_of(fight, attacker).loaded[slot]
        log_event(fight, Event.ATTACKED, attacker, target.index, slot, ammunition, rolled, flags, loaded)
