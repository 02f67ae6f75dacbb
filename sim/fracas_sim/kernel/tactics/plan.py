"""The target and the weapon that `tactical` goes for."""

from typing import Final

from fracas_sim.kernel.codes import Feature, Ground, Target
from fracas_sim.kernel.features import is_fighting, uses
from fracas_sim.kernel.field import can_target, distance, is_inside
from fracas_sim.kernel.jit import rare, rule
from fracas_sim.kernel.machine import long, lowest_bit, ordinal, pick, unlikely
from fracas_sim.kernel.minds import PAIRS
from fracas_sim.kernel.rules.action_points import ap_for_turn
from fracas_sim.kernel.rules.blast import is_caught
from fracas_sim.kernel.rules.grapple import is_held
from fracas_sim.kernel.rules.movement import cost_of_metres
from fracas_sim.kernel.rules.objectives import can_work
from fracas_sim.kernel.rules.threshold import carried
from fracas_sim.kernel.rules.weapons import weapon_of
from fracas_sim.kernel.sheets import FISTS, NOBODY, Weapon
from fracas_sim.kernel.state import LANES, Body, Fight
from fracas_sim.kernel.tactics.guesses import attacks_for, guess_for, health_taken
from fracas_sim.kernel.tactics.odds import damage_per_attack, expected_health
from fracas_sim.kernel.tactics.targets import needs_target, ordered_target
from fracas_sim.kernel.tactics.terrain import COVER_SPARES
from fracas_sim.kernel.tactics.worth import share_of_threat, threat_of

NO_CEILING: Final = 2**63 - 1
WARINESS: Final = 2.5  # What a turn of walking counts for. Whoever closes in is usually struck first.
THIS_TURN: Final = 0.5  # How much of a turn the rest of this one counts for, in the time to drop an enemy.
FRIENDLY_FIRE: Final = 1.5
MOST_BLASTS: Final = 16  # Targets within reach that are weighed for a blast, since each takes a look at everyone.


@rare
def make_plan(fight: Fight, actor: Body, ceiling: int) -> int:
    """Pick the pair that promises most, and return its rank, which is below the ceiling.

    The promise is an enemy's threat, over the turns that it would take to drop it. Finishing the hurt comes out best.
    With no such pair, the target is NOBODY.
    """
    now = fight.now
    enemies, count = fight.mind.enemies, _list_enemies(fight, actor)
    held, wariness = is_held(fight, actor), WARINESS / (max(0, actor.ap) + 1)
    best = 0
    slots = actor.usable | (held | uses(fight, Feature.BLASTS)) << FISTS
    while slots:
        slot = lowest_bit(slots)
        slots &= slots - 1
        weapon, blasts = weapon_of(fight, actor, slot), 0
        steady = attacks_for(actor, weapon, actor.ap)
        for place in range(count):
            who = enemies[place]
            enemy = fight.bodies[who]
            metres = max(0, distance(fight, actor, enemy) - weapon.range)
            if unlikely(held) and (metres > 0 or not weapon.melee):
                continue
            walk, threat = cost_of_metres(fight, actor, metres), threat_of(fight, enemy)
            attacks = attacks_for(actor, weapon, now.ap - walk)
            if uses(fight, Feature.GROUND | Feature.OBJECTIVES):
                threat += _threat_of_its_place(fight, actor, enemy)
            if uses(fight, Feature.BLASTS) and weapon.blast != NOBODY and (attacks > 0 or weapon.range <= weapon.blast):
                blasts += 1
                threat *= reach_of_blast(fight, actor, enemy, weapon) if blasts <= MOST_BLASTS else 0.0
            guess = guess_for(fight, actor, enemy, slot)
            at_once = health_taken(guess, enemy, weapon, attacks, carried(fight, enemy))
            per_turn = health_taken(guess, enemy, weapon, steady, 0) + 1e-6
            if unlikely(per_turn < 0.5):  # Then it may do better by saving up in every other turn.
                rich = attacks_for(actor, weapon, ap_for_turn(actor, fight.setup.bonus_ap_cap))
                per_turn = max(per_turn, 0.5 * health_taken(guess, enemy, weapon, rich, 0))
            before = THIS_TURN + wariness * walk + 1e-3 * metres
            promise = threat * per_turn / (before * per_turn + enemy.health - at_once)
            rank = (ordinal(promise) | (PAIRS - 1)) - (who << 4 | slot)  # Ties go to the first listed.
            best, fight.mind.paces[who << 4 | slot] = max(best, pick(rank < ceiling, rank, 0)), threat * per_turn
    if unlikely(best < PAIRS):
        now.target, now.weapon, now.pace = NOBODY, NOBODY, 0.0
    else:
        pair = ~best & (PAIRS - 1)
        now.target, now.weapon, now.pace = pair >> 4, pair & 15, fight.mind.paces[pair]
    return best


@rule
def _list_enemies(fight: Fight, actor: Body) -> int:
    """Put those that its orders let it weigh in `mind.enemies`, and say how many there are."""
    enemies, count, first = fight.mind.enemies, 0, actor.first_enemy
    if unlikely(actor.orders.target != Target.BEST):
        enemies[0] = ordered_target(fight, actor) if needs_target(fight) else fight.now.target
        return long(enemies[0] != NOBODY and can_target(fight, actor, enemies[0]))
    while first <= actor.last_enemy:
        for lane in range(LANES):
            enemies[count] = fight.field.views[actor.side].enemies[first + lane]
            count += can_target(fight, actor, first + lane)
        first += LANES
    return count


@rule
def share_a_point(fight: Fight, actor: Body) -> float:
    """The part of its target's threat that it expects to remove with one AP or action."""
    return 0.0 if needs_target(fight) else fight.now.pace / (fight.bodies[fight.now.target].health * max(1, actor.ap))


@rare
def reach_of_blast(fight: Fight, actor: Body, target: Body, weapon: Weapon) -> float:
    """Its worth on all that it would catch, as a multiple of its worth on the target."""
    total = alone = 1e-9
    for who in range(fight.setup.count):
        body = fight.bodies[who]
        walks_into_it = who == actor.index and weapon.range <= weapon.blast
        if walks_into_it or is_caught(fight, body, target, weapon.blast):
            worth = 0.2 * threat_of(fight, body) * (body.side == actor.side)  # A downed ally may die of it.
            if body.health > 0:
                damage = damage_per_attack(fight, actor, body, weapon, 0)
                worth = share_of_threat(fight, body, expected_health(body, weapon.damage, damage, 1, 0))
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
