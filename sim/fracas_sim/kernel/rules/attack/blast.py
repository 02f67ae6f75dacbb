"""Blasts (C10)."""

from fracas_sim.kernel.accessors import extra_of, is_fighting, uses
from fracas_sim.kernel.compiler.jit import inline, noinline
from fracas_sim.kernel.dice import roll_damage
from fracas_sim.kernel.geometry.reach import in_range
from fracas_sim.kernel.log import log_event
from fracas_sim.kernel.model.enums import CheckPurpose, Event, Feature
from fracas_sim.kernel.model.state import Combatant, Fight
from fracas_sim.kernel.rules.checks.checks import make_check
from fracas_sim.kernel.rules.damage.damage import land_other_hit
from fracas_sim.kernel.rules.gear.weapons import weapon_of
from fracas_sim.kernel.rules.turn.victory import resolve_downed


@inline
def is_in_blast(fight: Fight, combatant: Combatant, centre: Combatant, radius: int) -> bool:
    """Allies and the downed included, but not the dead, broken objects or those who have left."""
    extra = extra_of(fight, combatant)
    is_there = combatant.health > 0 or not (combatant.is_object | extra.dead | (extra.left != 0))
    return is_there and in_range(fight, combatant, centre, radius)


@noinline
def detonate(fight: Fight, attacker: Combatant, target: Combatant, slot: int) -> None:
    """No roll to hit, and one damage roll for everyone. Where there are rolls to hit, the standing may halve it."""
    weapon = weapon_of(fight, attacker, slot)
    rolled = roll_damage(fight, attacker, weapon.damage, 0, weapon.advantage)
    log_event(fight, Event.ATTACKED, attacker, target.index, slot, attacker.ammunition[weapon.stock], rolled, 0)
    for index in range(fight.setup.count):
        victim = fight.combatants[index]
        if is_in_blast(fight, victim, target, weapon.blast):
            may_dive = uses(fight, Feature.TO_HIT) and is_fighting(fight, victim)
            dived = may_dive and make_check(fight, victim, fight.setup.dive, victim, CheckPurpose.BLAST)
            land_other_hit(fight, attacker, victim, weapon.melee, rolled >> dived, weapon.track)
    resolve_downed(fight)
