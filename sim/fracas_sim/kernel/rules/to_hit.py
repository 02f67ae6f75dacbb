"""An attack that rolls to hit (D3, P3, S4)."""

from fracas_sim.kernel.codes import Amount, Feature, Purpose, Rolls, Track
from fracas_sim.kernel.dice import roll_amount
from fracas_sim.kernel.events import Event
from fracas_sim.kernel.features import extra_of, uses
from fracas_sim.kernel.jit import rare, rule
from fracas_sim.kernel.log import report
from fracas_sim.kernel.machine import long
from fracas_sim.kernel.rules.checks import meets, modifier, number_to_reach, throw, with_bonus
from fracas_sim.kernel.rules.criticals import fumble, kill_outright
from fracas_sim.kernel.rules.ending import settle
from fracas_sim.kernel.rules.ground import is_covered
from fracas_sim.kernel.rules.hit import land_hit
from fracas_sim.kernel.rules.luck_pool import LUCKY_ASSETS, buys_assets, maximised
from fracas_sim.kernel.rules.stances import drop_stances, hindrance
from fracas_sim.kernel.rules.stunts import spend_stunt
from fracas_sim.kernel.rules.throws import Throw, add_assets
from fracas_sim.kernel.rules.weapon_sacrifice import might_reroll, will_reroll
from fracas_sim.kernel.rules.weapons import destroy, weapon_of
from fracas_sim.kernel.rules.wounds import stun_in
from fracas_sim.kernel.sheets import NOBODY, Weapon
from fracas_sim.kernel.state import Body, Fight


@rare
def roll_to_hit(fight: Fight, attacker: Body, target: Body, slot: int) -> bool:
    """Roll, and land the hit if there is one."""
    weapon = weapon_of(fight, attacker, slot)
    aim, covered = fight.now.aim, is_covered(fight, target, weapon)
    report(fight, Event.ATTACKED, attacker, target.index, slot, attacker.ammunition[weapon.stock], 0, long(covered))
    number = number_to_reach(fight, weapon.attack, target) + hindrance(fight, target, covered)
    drop_stances(fight, target)
    hit, thrown = _try(fight, attacker, target, weapon, number, aim, -covered)
    if not hit and might_reroll(fight, attacker, weapon) and will_reroll(fight, attacker, target, slot, 0):
        destroy(fight, attacker, slot)
        report(fight, Event.WEAPON_SACRIFICED, attacker, slot, 0)
        hit, thrown = _try(fight, attacker, target, weapon, number, aim, -covered)
    if thrown.fate > 0 and fight.setup.deadly_criticals:
        kill_outright(fight, attacker, target)
    elif hit:
        _deal_damage(fight, attacker, target, weapon, thrown, number)
    elif thrown.fate < 0 and fight.setup.rolls == Rolls.THREE_D6:
        fumble(fight, attacker, target, slot)
    settle(fight)
    return hit


@rare
def _try(
    fight: Fight, attacker: Body, target: Body, weapon: Weapon, number: int, aim: int, assets: int
) -> tuple[bool, Throw]:
    """One roll. After a miss with a d20, a luck token keeps that die and rolls all its d6 afresh, with two more."""
    check = weapon.attack
    thrown = throw(fight, attacker, check, aim, assets)
    hit = _judge(fight, attacker, thrown, number)
    may_be_lucky = not hit and uses(fight, Feature.LUCK) and fight.setup.rolls == Rolls.D20
    if may_be_lucky and buys_assets(fight, attacker, target, number - thrown.total):
        report(fight, Event.DIE, attacker, 20, thrown.die)
        assets += check.advantage + extra_of(fight, attacker).advantage + LUCKY_ASSETS
        dice = add_assets(fight, attacker, thrown.die, assets)
        thrown = with_bonus(fight, attacker, dice, aim + modifier(fight, attacker, check))
        hit = _judge(fight, attacker, thrown, number)
    return hit, thrown


@rule
def _judge(fight: Fight, attacker: Body, thrown: Throw, number: int) -> bool:
    hit = meets(thrown, number + (not fight.setup.ties_hit))
    stunt = thrown.die * (hit & (fight.setup.rolls == Rolls.THREE_D6))
    report(fight, Event.CHECKED, attacker, Purpose.ATTACK.value, number, long(hit), thrown.fate, stunt)
    return hit


@rule
def _deal_damage(fight: Fight, attacker: Body, target: Body, weapon: Weapon, thrown: Throw, number: int) -> None:
    """The margin adds to the damage, except with a d20. Under stun and wounds it is split on its own."""
    margin = max(0, thrown.total - number) * (fight.setup.rolls != Rolls.D20)
    rolled, more = roll_amount(fight, attacker, weapon.damage, Amount.DAMAGE, margin, NOBODY), margin
    if fight.setup.rolls == Rolls.THREE_D6 and thrown.die > 0:
        more += spend_stunt(fight, attacker, target, weapon, thrown.die, rolled + margin)
    if uses(fight, Feature.LUCK):
        rolled = maximised(fight, attacker, target, weapon, rolled, 0, more)
    stun = stun_in(margin, Track.BASIC.value) + stun_in(rolled, weapon.track)
    land_hit(fight, attacker, target, weapon.melee, rolled + more, stun)
