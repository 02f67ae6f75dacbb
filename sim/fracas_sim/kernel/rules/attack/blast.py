"""Blasts (C10)."""

from typing import Final

from fracas_sim.kernel.accessors import extra_of, is_fighting, uses
from fracas_sim.kernel.compiler.intrinsics import i64
from fracas_sim.kernel.compiler.jit import inline, noinline
from fracas_sim.kernel.dice import Details, roll_and_log, roll_damage
from fracas_sim.kernel.geometry.reach import in_range
from fracas_sim.kernel.log import itemise
from fracas_sim.kernel.model.enums import (
    CheckPurpose,
    Feature,
    ModifierKind,
    ModifierSource,
    RollPurpose,
    Susceptibility,
)
from fracas_sim.kernel.model.setup import NONE, Weapon
from fracas_sim.kernel.model.state import Combatant, Fight
from fracas_sim.kernel.rules.attack.modifiers import is_long_range, log_attack
from fracas_sim.kernel.rules.checks.checks import make_check
from fracas_sim.kernel.rules.checks.itemised import itemise_weapon
from fracas_sim.kernel.rules.damage.damage import land_other_hit
from fracas_sim.kernel.rules.damage.damage_types import susceptibility, type_advantage
from fracas_sim.kernel.rules.gear.weapons import weapon_of
from fracas_sim.kernel.rules.turn.victory import resolve_downed

NOT_ROLLED: Final = -(2**62)


@inline
def is_in_blast(fight: Fight, combatant: Combatant, centre: Combatant, radius: int) -> bool:
    """Allies and the downed included, but not the dead, broken objects or those who have left."""
    extra = extra_of(fight, combatant)
    is_there = combatant.health > 0 or not (combatant.is_object | extra.dead | (extra.left != 0))
    return is_there and in_range(fight, combatant, centre, radius)


@noinline
def detonate(fight: Fight, attacker: Combatant, target: Combatant, slot: int, is_granted: bool) -> None:
    """No roll to hit, and one damage roll for everyone. Where there are rolls to hit, the standing may halve it.

    Under d12 rolls, those who resist it share a roll of their own, and so do the vulnerable (N4).
    """
    weapon = weapon_of(fight, attacker, slot)
    advantage = _blast_advantage(fight, attacker, target, weapon)
    rolled = roll_damage(fight, attacker, weapon.damage, 0, advantage)
    log_attack(fight, attacker, target, slot, rolled, 0, is_granted)
    resisted = exploited = NOT_ROLLED
    for index in range(fight.setup.count):
        victim = fight.combatants[index]
        if is_in_blast(fight, victim, target, weapon.blast):
            level = susceptibility(fight, victim, weapon.damage) * uses(fight, Feature.D12)
            if level == Susceptibility.RESISTS and resisted == NOT_ROLLED:
                resisted = _roll_for_type(fight, attacker, target, weapon, victim)
            elif level == Susceptibility.VULNERABLE and exploited == NOT_ROLLED:
                exploited = _roll_for_type(fight, attacker, target, weapon, victim)
            damage = resisted if level == Susceptibility.RESISTS else exploited if level > 0 else rolled
            may_dive = uses(fight, Feature.TO_HIT) and is_fighting(fight, victim)
            dived = may_dive and make_check(fight, victim, fight.setup.dive, victim, CheckPurpose.BLAST)
            land_other_hit(fight, attacker, victim, weapon.damage, weapon.melee, damage >> dived, weapon.track)
    resolve_downed(fight)


@noinline
def _blast_advantage(fight: Fight, attacker: Combatant, target: Combatant, weapon: Weapon) -> int:
    is_far = uses(fight, Feature.D12) and is_long_range(fight, attacker, target, weapon)
    itemise_weapon(fight, attacker, weapon)
    return weapon.advantage + itemise(fight, attacker, ModifierSource.LONG_RANGE, ModifierKind.ADVANTAGE, -i64(is_far))


@noinline
def _roll_for_type(fight: Fight, attacker: Combatant, target: Combatant, weapon: Weapon, victim: Combatant) -> int:
    advantage = _blast_advantage(fight, attacker, target, weapon) + type_advantage(fight, victim, weapon.damage)
    return roll_and_log(fight, attacker, weapon.damage, 0, advantage, RollPurpose.DAMAGE, Details(0, NONE))
