"""The `tactical` style: weighs every enemy against every weapon, and banks AP that would be wasted."""

from typing import Final

from fracas_sim.kernel.actions import Action, attack, end_turn, move
from fracas_sim.kernel.codes import Target
from fracas_sim.kernel.field import distance, is_standing_enemy, square_of
from fracas_sim.kernel.jit import rare, rule
from fracas_sim.kernel.machine import lowest_bit, quotient
from fracas_sim.kernel.rules.action_points import ap_for_turn, bankable
from fracas_sim.kernel.rules.threshold import carried
from fracas_sim.kernel.rules.weapons import is_usable, weapon_of
from fracas_sim.kernel.state import Body, Fight, Weapon
from fracas_sim.kernel.tactics.odds import damage_per_hit, expected_health
from fracas_sim.kernel.tactics.targets import needs_target, ordered_target

WARINESS: Final = 2.5  # What a turn of walking counts for. Whoever closes in is usually struck first.
THIS_TURN: Final = 0.5  # How much of a turn the rest of this one counts for, in the time to drop an enemy.
LATER: Final = 0.7  # What health taken next turn is worth, against health taken now.


@rare
def choose_tactical(fight: Fight, actor: Body) -> Action:
    now = fight.now
    if needs_target(fight) or not is_usable(actor, now.weapon) or _could_switch(fight, actor):
        _plan(fight, actor)
    target, weapon = fight.bodies[now.target], weapon_of(fight, actor, now.weapon)
    metres = max(0, distance(fight, actor, target) - weapon.range)
    if now.ap - metres >= weapon.ap and not _would_be_wasted(fight, actor, target, weapon, metres):
        if metres == 0:
            return attack(now.target, now.weapon)
    else:
        # A banked AP covers a metre next turn as well as now, and it leaves the enemy further to come.
        metres = min(metres, now.ap - bankable(fight, now.ap))
    x, y = square_of(fight, target)
    return move(x, y, metres) if metres > 0 else end_turn()


@rule
def _could_switch(fight: Fight, actor: Body) -> bool:
    """Whether the chosen weapon has become too dear, and there is another."""
    slot = fight.now.weapon
    return actor.usable != 1 << slot and fight.now.ap < weapon_of(fight, actor, slot).ap


@rule
def _plan(fight: Fight, actor: Body) -> None:
    """Pick the target and the weapon that promise most."""
    now = fight.now
    first, last = 0, fight.setup.count
    if actor.orders.target != Target.BEST:
        first = ordered_target(fight, actor) if needs_target(fight) else now.target
        last = first + 1
    best = -1.0
    for who in range(first, last):
        weapons = actor.usable if is_standing_enemy(fight, actor, who) else 0
        while weapons:
            slot = lowest_bit(weapons)
            weapons &= weapons - 1
            promise = _promise(fight, actor, fight.bodies[who], weapon_of(fight, actor, slot))
            if promise > best:
                best, now.target, now.weapon = promise, who, slot


@rule
def _promise(fight: Fight, actor: Body, enemy: Body, weapon: Weapon) -> float:
    """An enemy's threat, over the turns that it would take to drop it. Finishing the hurt comes out best."""
    ap, per_hit = fight.now.ap, damage_per_hit(fight, enemy, weapon)
    metres = max(0, distance(fight, actor, enemy) - weapon.range)
    at_once = expected_health(enemy, weapon, per_hit, _attacks(actor, weapon, ap - metres), carried(fight, enemy))
    fighting = (enemy.health - at_once) / (_health_per_turn(fight, actor, enemy, weapon, per_hit) + 1e-6)
    walking = WARINESS * metres / (max(0, actor.ap) + 1)
    return fight.sheets[enemy.index].threat / (THIS_TURN + walking + fighting)


@rule
def _health_per_turn(fight: Fight, actor: Body, target: Body, weapon: Weapon, per_hit: float) -> float:
    """By attacking in every turn, or where that comes to little, by saving up in every other one."""
    steady = _next_turn(actor, target, weapon, per_hit, 0)
    if steady > 0.5:
        return steady
    return max(steady, 0.5 * _next_turn(actor, target, weapon, per_hit, fight.setup.bonus_ap_cap))


@rule
def _next_turn(actor: Body, target: Body, weapon: Weapon, per_hit: float, bonus_ap: int) -> float:
    return expected_health(target, weapon, per_hit, _attacks(actor, weapon, ap_for_turn(actor, bonus_ap)), 0)


@rule
def _would_be_wasted(fight: Fight, actor: Body, target: Body, weapon: Weapon, metres: int) -> bool:
    """Whether the attacks left are less likely to cross a threshold than their AP are worth in the bank."""
    ap, attacks = fight.now.ap, _attacks(actor, weapon, fight.now.ap - metres)
    saved, left_anyway = bankable(fight, ap - metres), bankable(fight, ap - metres - attacks * weapon.ap)
    if saved == left_anyway or (saved <= actor.bonus_ap and ap == ap_for_turn(actor, actor.bonus_ap)):
        return False  # Next turn would be no better, so waiting could go on for ever.
    per_hit = damage_per_hit(fight, target, weapon)
    rich_turn = _next_turn(actor, target, weapon, per_hit, saved)
    worth = rich_turn * (saved - left_anyway) / (ap_for_turn(actor, saved) + 1)
    gain = rich_turn - _next_turn(actor, target, weapon, per_hit, left_anyway)
    return expected_health(target, weapon, per_hit, attacks, carried(fight, target)) < max(worth, LATER * gain)


@rule
def _attacks(actor: Body, weapon: Weapon, ap: int) -> int:
    """How many attacks the AP and the ammunition allow."""
    attacks, ammunition = quotient(max(0, ap), weapon.ap), actor.ammunition[weapon.stock]
    return min(attacks, ammunition) if ammunition > 0 else attacks
