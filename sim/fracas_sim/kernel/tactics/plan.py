"""The target and the weapon that `tactical` goes for."""

from typing import Final

from fracas_sim.kernel.codes import Feature, Ground, Target
from fracas_sim.kernel.features import is_fighting, uses
from fracas_sim.kernel.field import can_target, distance, is_inside
from fracas_sim.kernel.jit import rare, rule
from fracas_sim.kernel.machine import lowest_bit, quotient
from fracas_sim.kernel.rules.action_points import ap_for_turn
from fracas_sim.kernel.rules.blast import is_caught
from fracas_sim.kernel.rules.grapple import is_held
from fracas_sim.kernel.rules.movement import cost_of_metres
from fracas_sim.kernel.rules.objectives import can_work
from fracas_sim.kernel.rules.threshold import carried
from fracas_sim.kernel.rules.weapons import weapon_of
from fracas_sim.kernel.sheets import FISTS, NOBODY, Weapon
from fracas_sim.kernel.state import Body, Fight
from fracas_sim.kernel.tactics.odds import damage_per_attack, expected_health
from fracas_sim.kernel.tactics.targets import needs_target, ordered_target
from fracas_sim.kernel.tactics.terrain import COVER_SPARES
from fracas_sim.kernel.tactics.worth import HORIZON, threat_of, worth_of_harm

WARINESS: Final = 2.5  # What a turn of walking counts for. Whoever closes in is usually struck first.
THIS_TURN: Final = 0.5  # How much of a turn the rest of this one counts for, in the time to drop an enemy.
FRIENDLY_FIRE: Final = 1.5
MOST_BLASTS: Final = 16  # Targets weighed for a blast, since each takes a look at everyone.


@rare
def make_plan(fight: Fight, actor: Body, ceiling: float) -> float:
    """Pick the pair that promises most, short of a ceiling. The target is NOBODY if there is none."""
    now = fight.now
    first, last = 0, fight.setup.count
    if actor.orders.target != Target.BEST:
        ordered = ordered_target(fight, actor) if needs_target(fight) else now.target
        first, last = max(0, ordered), ordered + 1
    held, best, blasts = is_held(fight, actor), 0.0, 0
    now.target = now.weapon = NOBODY
    now.rate = 0.0
    fallback = (held | uses(fight, Feature.BLASTS)) << FISTS
    for who in range(first, last):
        enemy, slots = fight.bodies[who], (actor.usable | fallback) * can_target(fight, actor, who)
        while slots:
            slot = lowest_bit(slots)
            slots &= slots - 1
            weapon, scale = weapon_of(fight, actor, slot), 1.0
            if held and not (weapon.melee and distance(fight, actor, enemy) <= weapon.range):
                continue
            if uses(fight, Feature.BLASTS) and weapon.blast != NOBODY:
                blasts += 1
                scale = reach_of_blast(fight, actor, enemy, weapon) if blasts <= MOST_BLASTS else 0.0
            promise, rate = promise_of(fight, actor, enemy, weapon)
            if best < promise * scale < ceiling:
                best, now.target, now.weapon, now.rate = promise * scale, who, slot, rate * scale
    return best


@rule
def promise_of(fight: Fight, actor: Body, enemy: Body, weapon: Weapon) -> tuple[float, float]:
    """An enemy's threat over the turns that it would take to drop it, and the worth of a point spent on that.

    Finishing the hurt comes out best.
    """
    per_attack, threat = damage_per_attack(fight, actor, enemy, weapon, 0), threat_of(fight, enemy)
    if uses(fight, Feature.GROUND | Feature.OBJECTIVES):
        threat += _threat_of_its_place(fight, actor, enemy)
    metres = max(0, distance(fight, actor, enemy) - weapon.range)
    walk = cost_of_metres(fight, actor, metres)
    attacks = attacks_for(actor, weapon, fight.now.ap - walk)
    at_once = expected_health(enemy, weapon.damage, per_attack, attacks, carried(fight, enemy))
    per_turn = _health_per_turn(fight, actor, enemy, weapon, per_attack) + 1e-6
    walking = WARINESS * walk / (max(0, actor.ap) + 1) + 1e-3 * metres
    rate = HORIZON * threat * min(1.0, per_turn / enemy.health) / max(1, actor.ap)
    return threat / (THIS_TURN + walking + (enemy.health - at_once) / per_turn), rate


@rule
def _health_per_turn(fight: Fight, actor: Body, target: Body, weapon: Weapon, per_attack: float) -> float:
    """By attacking in every turn, or where that comes to little, by saving up in every other one."""
    steady = next_turn(actor, target, weapon, per_attack, 0)
    if steady > 0.5:
        return steady
    return max(steady, 0.5 * next_turn(actor, target, weapon, per_attack, fight.setup.bonus_ap_cap))


@rule
def next_turn(actor: Body, target: Body, weapon: Weapon, per_attack: float, bonus_ap: int) -> float:
    attacks = attacks_for(actor, weapon, ap_for_turn(actor, bonus_ap))
    return expected_health(target, weapon.damage, per_attack, attacks, 0)


@rule
def attacks_for(actor: Body, weapon: Weapon, ap: int) -> int:
    """How many attacks the AP and the ammunition allow."""
    attacks, ammunition = quotient(max(0, ap), weapon.cost), actor.ammunition[weapon.stock]
    return min(attacks, ammunition) if ammunition > 0 else attacks


@rare
def reach_of_blast(fight: Fight, actor: Body, target: Body, weapon: Weapon) -> float:
    """Its worth on all that it would catch, as a multiple of its worth on the target."""
    total = alone = 1e-9
    for who in range(fight.setup.count):
        body = fight.bodies[who]
        walks_into_it = who == actor.index and weapon.range <= weapon.blast
        if walks_into_it or is_caught(fight, body, target, weapon.blast):
            worth = 0.5 * threat_of(fight, body) * (body.side == actor.side)  # A downed ally may die of it.
            if body.health > 0:
                damage = damage_per_attack(fight, actor, body, weapon, 0)
                worth = worth_of_harm(fight, body, expected_health(body, weapon.damage, damage, 1, 0))
            total += -FRIENDLY_FIRE * worth if body.side == actor.side else worth
            alone += worth * (who == target.index)
    return min(total / alone, float(MOST_BLASTS))


@rare
def _threat_of_its_place(fight: Fight, actor: Body, enemy: Body) -> float:
    """An enemy at its task counts double. An object counts for part of those whom its ground shelters."""
    threat = 0.0
    for number in range(fight.setup.objective_count):
        threat = max(threat, threat_of(fight, enemy) * can_work(fight, enemy, number))
    for number in range(fight.setup.patch_count if enemy.is_object else 0):
        patch = fight.setup.ground[number]
        for who in range(fight.setup.count if patch.object == enemy.index and patch.kind == Ground.COVER else 0):
            body = fight.bodies[who]
            is_sheltered = is_fighting(fight, body) & is_inside(patch.edges, fight.field.x[who], fight.field.y[who])
            threat += COVER_SPARES * threat_of(fight, body) * (is_sheltered & (body.side != actor.side))
    return threat
