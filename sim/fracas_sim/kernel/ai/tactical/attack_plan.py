"""Chooses the target and the weapon of `tactical`."""

from typing import Final

from fracas_sim.kernel.accessors import is_fighting, uses, weights_of
from fracas_sim.kernel.actions.action import attack
from fracas_sim.kernel.actions.registry import is_allowed
from fracas_sim.kernel.ai.evaluation.damage_cache import estimate_for, health_taken
from fracas_sim.kernel.ai.evaluation.effect_values import share_of_threat
from fracas_sim.kernel.ai.evaluation.expected_damage import attacks_for, damage_per_attack, expected_health
from fracas_sim.kernel.ai.evaluation.threat import threat_of
from fracas_sim.kernel.ai.targeting import needs_target, ordered_target
from fracas_sim.kernel.compiler.intrinsics import float_bits, i64, lowest_bit, select, unlikely
from fracas_sim.kernel.compiler.jit import inline, noinline
from fracas_sim.kernel.geometry.grid import is_inside, square_of
from fracas_sim.kernel.geometry.reach import can_see, metres_to_reach
from fracas_sim.kernel.geometry.visibility import list_visible_enemies
from fracas_sim.kernel.model.ai_state import MAX_PLANS
from fracas_sim.kernel.model.enums import Feature, GroundKind, TargetOrder
from fracas_sim.kernel.model.setup import FISTS, NONE, Weapon
from fracas_sim.kernel.model.state import Combatant, Fight
from fracas_sim.kernel.rules.attack.blast import is_in_blast
from fracas_sim.kernel.rules.attack.grapple import is_held
from fracas_sim.kernel.rules.damage.threshold import carried
from fracas_sim.kernel.rules.gear.weapons import weapon_of
from fracas_sim.kernel.rules.terrain.movement import cost_of_metres
from fracas_sim.kernel.rules.turn.action_points import ap_for_turn
from fracas_sim.kernel.rules.turn.objectives import is_at_task

NO_CEILING: Final = 2**63 - 1
MAX_BLAST_TARGETS: Final = 16  # Targets in reach that are scored for a blast, since each means a pass over everyone.


@noinline
def make_plan(fight: Fight, actor: Combatant, ceiling: int) -> int:
    """Put the best target and weapon whose rank is below the ceiling in `fight.plan`, and return that rank.

    A pair's score is the enemy's threat, divided by the turns that it would take to drop it, so the hurt come first.
    Its rank is its score as a sortable integer that ends in the pair's number. With no pair, the target is NONE.
    """
    plan, weights = fight.plan, weights_of(fight, actor)
    enemies, count = fight.ai.enemies, _list_targets(fight, actor)
    held, turns_per_ap = is_held(fight, actor), weights.approach_penalty / (max(0, actor.ap) + 1)
    best = 0
    slots = actor.usable | (held | uses(fight, Feature.BLASTS)) << FISTS
    while slots:
        slot = lowest_bit(slots)
        slots &= slots - 1
        weapon, blasts = weapon_of(fight, actor, slot), 0
        usual_attacks = attacks_for(actor, weapon, actor.ap)
        for i in range(count):
            who = enemies[i]
            enemy = fight.combatants[who]
            metres = metres_to_reach(fight, actor, enemy, weapon.range)
            if unlikely(held) and (metres > 0 or not is_allowed(fight, actor, attack(who, slot))):
                continue
            walk, threat = cost_of_metres(fight, actor, metres), threat_of(fight, enemy)
            attacks = attacks_for(actor, weapon, actor.ap_left - walk)
            if uses(fight, Feature.GROUND | Feature.OBJECTIVES):
                threat += _positional_threat(fight, actor, enemy)
            if uses(fight, Feature.BLASTS) and weapon.blast != NONE and (attacks > 0 or weapon.range <= weapon.blast):
                blasts += 1
                threat *= _blast_multiplier(fight, actor, enemy, weapon) if blasts <= MAX_BLAST_TARGETS else 0.0
            estimate = estimate_for(fight, actor, enemy, slot)
            at_once = health_taken(estimate, enemy, weapon, attacks, carried(fight, enemy))
            per_turn = health_taken(estimate, enemy, weapon, usual_attacks, 0) + 1e-6
            if unlikely(per_turn < 0.5):  # Then it may do better by banking AP in every other turn.
                with_bonus_ap = attacks_for(actor, weapon, ap_for_turn(actor, fight.setup.bonus_ap_cap))
                per_turn = max(per_turn, 0.5 * health_taken(estimate, enemy, weapon, with_bonus_ap, 0))
            delay = weights.current_turn_share + turns_per_ap * walk + 1e-3 * metres
            score = threat * per_turn / (delay * per_turn + enemy.health - at_once)
            rank = (float_bits(score) | (MAX_PLANS - 1)) - (who << 4 | slot)  # Ties go to the first listed.
            best = max(best, select(rank < ceiling, rank, 0))
            fight.ai.removal_rates[who << 4 | slot] = threat * per_turn
    if unlikely(best < MAX_PLANS):
        plan.target, plan.weapon, plan.removal_rate = NONE, NONE, 0.0
    else:
        pair = ~best & (MAX_PLANS - 1)
        plan.target, plan.weapon, plan.removal_rate = pair >> 4, pair & 15, fight.ai.removal_rates[pair]
    return best


@inline
def _list_targets(fight: Fight, actor: Combatant) -> int:
    """Put the enemies that its `target` order allows in `fight.ai.enemies`, and return how many there are."""
    enemies = fight.ai.enemies
    if unlikely(actor.orders.target != TargetOrder.BEST):
        enemies[0] = ordered_target(fight, actor) if needs_target(fight) else fight.plan.target
        return i64(enemies[0] != NONE and can_see(fight, actor, enemies[0]))
    return list_visible_enemies(fight, actor, enemies)


@inline
def threat_removed_per_ap(fight: Fight, actor: Combatant) -> float:
    """The part of its target's threat that it expects to remove with one AP or action."""
    if needs_target(fight):
        return 0.0
    return fight.plan.removal_rate / (fight.combatants[fight.plan.target].health * max(1, actor.ap))


@noinline
def _blast_multiplier(fight: Fight, actor: Combatant, target: Combatant, weapon: Weapon) -> float:
    """A blast's value on all whom it would catch, as a multiple of its value on the target."""
    weights, total, alone = weights_of(fight, actor), 1e-9, 1e-9
    for who in range(fight.setup.count):
        other = fight.combatants[who]
        walks_into_it = who == actor.index and weapon.range <= weapon.blast
        if walks_into_it or is_in_blast(fight, other, target, weapon.blast):
            value = weights.downed_ally_risk * threat_of(fight, other) * (other.side == actor.side)
            if other.health > 0:
                damage = damage_per_attack(fight, actor, other, weapon, 0)
                value = share_of_threat(fight, other, expected_health(other.threshold, weapon.damage, damage, 1, 0))
            total += -weights.friendly_fire * value if other.side == actor.side else value
            alone += value * (who == target.index)
    return min(total / alone, float(MAX_BLAST_TARGETS))


@noinline
def _positional_threat(fight: Fight, actor: Combatant, enemy: Combatant) -> float:
    """An enemy at its task counts double. An object counts for the damage that its cover saves the actor's enemies."""
    threat = 0.0
    for number in range(fight.setup.objective_count):
        threat = max(threat, threat_of(fight, enemy) * is_at_task(fight, enemy, number))
    for number in range(fight.setup.ground_count if enemy.is_object else 0):
        rect = fight.setup.ground[number]
        for who in range(fight.setup.count if rect.object == enemy.index and rect.kind == GroundKind.COVER else 0):
            other = fight.combatants[who]
            x, y = square_of(fight, other)
            is_sheltered = is_fighting(fight, other) & is_inside(rect.bounds, x, y) & (other.side != actor.side)
            threat += weights_of(fight, actor).cover_saving * threat_of(fight, other) * is_sheltered
    return threat
