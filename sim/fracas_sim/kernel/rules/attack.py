"""An attack with a weapon: pay for it, and resolve it as the `rolls` switch says."""

from fracas_sim.kernel.codes import Feature, Purpose, Verb, When
from fracas_sim.kernel.dice import roll_damage
from fracas_sim.kernel.events import Event
from fracas_sim.kernel.features import extra_of, uses
from fracas_sim.kernel.field import distance
from fracas_sim.kernel.jit import rare, rule
from fracas_sim.kernel.log import report
from fracas_sim.kernel.machine import long, unlikely
from fracas_sim.kernel.rules.action_points import spend
from fracas_sim.kernel.rules.blast import detonate
from fracas_sim.kernel.rules.checks import make_check
from fracas_sim.kernel.rules.ending import settle
from fracas_sim.kernel.rules.grapple import is_held
from fracas_sim.kernel.rules.ground import is_covered
from fracas_sim.kernel.rules.hiding import reveal
from fracas_sim.kernel.rules.hit import land_hit
from fracas_sim.kernel.rules.luck_pool import maximised
from fracas_sim.kernel.rules.passives import trigger_passives
from fracas_sim.kernel.rules.stances import drop_stances, hindrance
from fracas_sim.kernel.rules.to_hit import roll_to_hit
from fracas_sim.kernel.rules.weapon_sacrifice import might_reroll, reroll_damage, will_reroll
from fracas_sim.kernel.rules.weapons import spend_ammunition, weapon_of
from fracas_sim.kernel.rules.wear import note_use
from fracas_sim.kernel.sheets import NOBODY, Weapon
from fracas_sim.kernel.state import Body, Fight


@rule
def can_attack(fight: Fight, attacker: Body, target: Body, weapon: Weapon) -> bool:
    """Whether it can pay for the weapon, and reach the target with it."""
    is_free = weapon.melee or not is_held(fight, attacker)
    return is_free & (fight.now.ap >= weapon.cost) & (distance(fight, attacker, target) <= weapon.range)


@rule
def make_attack(fight: Fight, attacker: Body, target: Body, slot: int) -> None:
    weapon = weapon_of(fight, attacker, slot)
    spend(fight, attacker, weapon.cost)
    note_use(attacker, slot)
    fight.now.last_attack = fight.now.round
    if uses(fight, Feature.ITEM_TESTS) and not _works(fight, attacker, target, slot):
        return
    spend_ammunition(fight, attacker, weapon)
    if uses(fight, Feature.GROUND):
        reveal(fight, attacker)
    if uses(fight, Feature.BLASTS) and weapon.blast != NOBODY:
        detonate(fight, attacker, target, slot)
        return
    if uses(fight, Feature.TO_HIT):
        hit = roll_to_hit(fight, attacker, target, slot)
    else:
        hit = _always_hit(fight, attacker, target, slot)
    if uses(fight, Feature.ABILITIES) and hit:
        trigger_passives(fight, attacker, When.HITS, target)
        trigger_passives(fight, target, When.IS_HIT, attacker)


@rule
def _always_hit(fight: Fight, attacker: Body, target: Body, slot: int) -> bool:
    """F3. What would help or hinder a roll to hit goes to the damage."""
    weapon = weapon_of(fight, attacker, slot)
    bonus, advantage, covered = 0, weapon.advantage, is_covered(fight, target, weapon)
    if uses(fight, Feature.ACTIONS | Feature.GROUND | Feature.ABILITIES):
        extra = extra_of(fight, attacker)
        bonus, advantage = fight.now.aim + extra.rolls - hindrance(fight, target, covered), advantage + extra.advantage
        drop_stances(fight, target)
    rolled = roll_damage(fight, attacker, weapon.damage, bonus, advantage)
    report(
        fight, Event.ATTACKED, attacker, target.index, slot, attacker.ammunition[weapon.stock], rolled, long(covered)
    )
    if unlikely(might_reroll(fight, attacker, weapon)) and will_reroll(fight, attacker, target, slot, rolled):
        rolled = reroll_damage(fight, attacker, slot, bonus, advantage)
    if uses(fight, Feature.LUCK):
        rolled = maximised(fight, attacker, target, weapon, rolled, bonus, 0)
    if land_hit(fight, attacker, target, weapon.melee, rolled, 0):
        settle(fight)
    return True


@rare
def _works(fight: Fight, attacker: Body, target: Body, slot: int) -> bool:
    """An item may need a test to work (D10)."""
    weapon = weapon_of(fight, attacker, slot)
    test = weapon.test
    if test.given:
        report(fight, Event.ACTED, attacker, Verb.ATTACK.value, target.index, slot, weapon.cost)
    return not test.given or make_check(fight, attacker, test, attacker, Purpose.ITEM)
