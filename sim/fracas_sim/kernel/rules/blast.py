"""Blasts (C10)."""

from fracas_sim.kernel.codes import Feature, Purpose
from fracas_sim.kernel.dice import roll_damage
from fracas_sim.kernel.events import Event
from fracas_sim.kernel.features import extra_of, is_fighting, uses
from fracas_sim.kernel.field import distance
from fracas_sim.kernel.jit import rare, rule
from fracas_sim.kernel.log import report
from fracas_sim.kernel.rules.checks import make_check
from fracas_sim.kernel.rules.ending import settle
from fracas_sim.kernel.rules.hit import land_other_hit
from fracas_sim.kernel.rules.weapons import weapon_of
from fracas_sim.kernel.state import Body, Fight


@rule
def is_caught(fight: Fight, body: Body, centre: Body, radius: int) -> bool:
    """Allies and the downed included, but not the dead, broken objects or those who have left."""
    extra = extra_of(fight, body)
    is_there = body.health > 0 or not (body.is_object | extra.dead | (extra.left != 0))
    return is_there and distance(fight, body, centre) <= radius


@rare
def detonate(fight: Fight, attacker: Body, target: Body, slot: int) -> None:
    """No roll to hit, and one damage roll for everyone. Where there are rolls to hit, the standing may halve it."""
    weapon = weapon_of(fight, attacker, slot)
    rolled = roll_damage(fight, attacker, weapon.damage, 0, weapon.advantage)
    report(fight, Event.ATTACKED, attacker, target.index, slot, attacker.ammunition[weapon.stock], rolled, 0)
    for who in range(fight.setup.count):
        victim = fight.bodies[who]
        if is_caught(fight, victim, target, weapon.blast):
            may_dive = uses(fight, Feature.TO_HIT) and is_fighting(fight, victim)
            dived = may_dive and make_check(fight, victim, fight.setup.dive, victim, Purpose.BLAST)
            land_other_hit(fight, attacker, victim, weapon.melee, rolled >> dived, weapon.track)
    settle(fight)
