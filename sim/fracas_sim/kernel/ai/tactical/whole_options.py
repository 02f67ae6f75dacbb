"""Scores the rest of a turn as a whole: a square to end on, the attacks that it allows, and the enemies' replies."""

from typing import Final, NamedTuple

from fracas_sim.kernel.accessors import group_of, has_triggers, uses, weights_of
from fracas_sim.kernel.ai.evaluation.damage_tables import aim_gain
from fracas_sim.kernel.ai.evaluation.expected_damage import attacks_for, shots_left
from fracas_sim.kernel.ai.evaluation.reactions import provoked_damage
from fracas_sim.kernel.ai.evaluation.threat import free_metres_of, incoming_damage, points_to_walk, threat_of
from fracas_sim.kernel.ai.tactical.crowds import groups_to_beware
from fracas_sim.kernel.ai.tactical.exposure import FAR, Exposure, exposure, is_under_attack
from fracas_sim.kernel.ai.tactical.map_squares import squares_on_map
from fracas_sim.kernel.ai.tactical.squares import Candidates, squares_to_try
from fracas_sim.kernel.ai.tactical.stances import is_stalled
from fracas_sim.kernel.compiler.intrinsics import i64, u64, unlikely
from fracas_sim.kernel.compiler.jit import inline, noinline
from fracas_sim.kernel.compiler.structs import Mask, Vector
from fracas_sim.kernel.compiler.vectors import (
    at,
    best_lane,
    bits_of,
    broadcast,
    floor,
    lane_numbers,
    mask_of,
    maximum,
    minimum,
    where,
)
from fracas_sim.kernel.geometry.maps.bodies import is_plain
from fracas_sim.kernel.geometry.maps.separation import Separation
from fracas_sim.kernel.geometry.reach import in_range
from fracas_sim.kernel.geometry.squares import Squares, are_in_cover, open_range, separation_at, square_at
from fracas_sim.kernel.geometry.visibility import nearest_enemy
from fracas_sim.kernel.model.enums import Feature
from fracas_sim.kernel.model.plans import Stance
from fracas_sim.kernel.model.setup import NONE, Weapon
from fracas_sim.kernel.model.state import Combatant, Fight
from fracas_sim.kernel.model.triggers import STEP_EVENTS
from fracas_sim.kernel.rng import splitmix64
from fracas_sim.kernel.rules.attack.modifiers import is_long_range
from fracas_sim.kernel.rules.gear.weapons import weapon_of
from fracas_sim.kernel.rules.turn.action_points import usual_cost

EXCLUDED: Final = -1e30  # In place of a score.
WITHDRAWN_SHARE: Final = 0.25  # Of the reactions to a move, if it has the time to withdraw first.


class WholeOption(NamedTuple):
    x: int
    y: int
    metres: int
    attacks: int  # On its target: before the move if that is in range now, and otherwise after it.
    falls_back: bool  # It makes the fallback attack first.
    lane: int  # Of its `Candidates`.
    opens_door: bool  # On the way.
    at_long_range: bool  # Its attacks are made so, before the move.


@noinline
def best_whole_option(fight: Fight, actor: Combatant, may_attack: bool) -> WholeOption:
    """The estimates must be up to date, and with `may_attack` so must the fallback."""
    intent, ai, weights = fight.intent, fight.ai, weights_of(fight, actor)
    target, nearest = fight.combatants[intent.target], fight.combatants[nearest_enemy(fight, actor)]
    weapon = weapon_of(fight, actor, intent.weapon)
    if uses(fight, Feature.MAP):
        candidates = squares_on_map(fight, actor, target, weapon, nearest)
    else:
        candidates = squares_to_try(fight, actor, target, weapon, nearest)
    squares, metres = candidates.squares, candidates.metres
    points = actor.ap_left - points_to_walk(fight, actor, metres, actor.free_metres) - candidates.door_points
    separation = separation_at(fight, squares, actor, target.index)
    to_target, to_nearest = _ranges_to_target(fight, actor, candidates, separation, weapon), separation.walk
    if not uses(fight, Feature.MAP) or nearest.index != target.index:
        to_nearest = separation_at(fight, squares, actor, nearest.index).walk
    attacks, falls_back, are_far, far_share = broadcast(0), mask_of(0), mask_of(0), long_range_share(fight, actor)
    scores = weights.bank_value * intent.point_value * minimum(points, actor.bonus_ap_cap)
    if may_attack:
        scores, attacks = _attack_scores(fight, actor, to_target, points, target, intent.weapon, intent.point_value)
    if may_attack and far_share > 0:
        far_value = far_share * intent.point_value
        far_scores, far_attacks = _attack_scores(fight, actor, broadcast(0), points, target, intent.weapon, far_value)
        are_far = (far_attacks > 0) & (far_scores > scores)
        scores, attacks = where(are_far, far_scores, scores), where(are_far, far_attacks, attacks)
    opens, groups = bits_of(candidates.door_points > 0), groups_to_beware(actor, target, nearest)
    exposed = exposure(fight, actor, squares, opens, weapon.range, groups)
    # Once its side is under attack, hanging back only leaves the fight to its allies.
    is_committed = may_attack & exposed.is_engaged & (intent.stance <= Stance.CHARGE)
    must_close = is_committed & (bits_of(attacks > 0) == 0)
    scores = where((attacks > 0) | (must_close | (not is_committed)), scores, EXCLUDED)
    if may_attack and ai.fallback_value > 0:
        other = fight.combatants[ai.fallback.target]
        reach = weapon_of(fight, actor, ai.fallback.slot).range
        to_other = open_range(fight, separation_at(fight, squares, actor, other.index), reach)
        other_scores, other_attacks = _attack_scores(
            fight, actor, to_other, points, other, ai.fallback.slot, ai.fallback_value
        )
        falls_back = (other_attacks > 0) & (other_scores > scores)
        scores, attacks = where(falls_back, other_scores, scores), where(falls_back, other_attacks, attacks)
    scores += (
        _position_values(fight, actor, to_target, to_nearest, nearest, exposed, must_close, far_share)
        + candidates.bonus
    )
    scores -= _cost_of_moving(fight, actor, squares, metres, (attacks <= 0) & (points >= usual_cost(fight, actor)))
    if uses(fight, Feature.GROUND) and not weapon.melee:  # Cover that it can shoot from lasts beyond the next turn.
        shoots_from_cover = are_in_cover(fight, squares) & (to_target <= weapon.range)
        scores += where(
            shoots_from_cover, weights.cover_turns * weights.cover_saving * incoming_damage(fight, actor, True), 0
        )
    if may_attack & weapon.melee & (intent.stance == Stance.JUDGED):  # It has nothing to gain by running away.
        is_retreat = (to_nearest > at(to_nearest, 0)) & (to_target > at(to_target, 0)) & (candidates.bonus <= 0)
        scores = where(is_retreat & (attacks <= 0), EXCLUDED, scores)
    if intent.stance == Stance.HOLD:  # It moves only to attack, a short way or in safety, or to cover or a doorway.
        leaves = (metres + candidates.door_points > 0) & ~are_in_cover(fight, squares) & (candidates.bonus <= 0)
        is_safe_shot = (attacks > 0) & (exposed.damage <= 0)
        scores = where(leaves & ~is_safe_shot & ((attacks <= 0) | (metres > weights.hold_metres)), EXCLUDED, scores)
    if uses(fight, Feature.MAP) and intent.stance <= Stance.CHARGE and is_stalled(fight, actor):  # It must advance.
        advances = candidates.remaining < at(candidates.remaining, 0)
        scores = where(advances | (attacks > 0) | (bits_of(advances) == 0), scores, EXCLUDED)
    if uses(fight, Feature.MAP) and not is_under_attack(fight, actor):
        scores += weights.opening_noise * intent.point_value * actor.ap * _noise(fight)
    lane = best_lane(scores - weights.metre_cost * intent.point_value * metres)[1]
    x, y = square_at(squares, lane)
    has_fallback, has_door = bits_of(falls_back) >> lane & 1 != 0, at(candidates.door_points, lane) > 0
    is_far = bits_of(are_far & ~falls_back) >> lane & 1 != 0
    return WholeOption(x, y, int(at(metres, lane)), int(at(attacks, lane)), has_fallback, lane, has_door, is_far)


@inline
def long_range_share(fight: Fight, actor: Combatant) -> float:
    """What its intended attack keeps of its value, if its target is at long range and it is not charging. Else 0."""
    target, weapon = fight.combatants[fight.intent.target], weapon_of(fight, actor, fight.intent.weapon)
    may_shoot = (weapon.blast == NONE) & (fight.intent.stance != Stance.CHARGE)
    is_far = may_shoot and is_long_range(fight, actor, target, weapon)
    if not (is_far and in_range(fight, actor, target, weapon.long_range)):
        return 0.0
    weights = weights_of(fight, actor)
    turns = shots_left(actor, weapon) * weapon.cost / (weapon.attacks * max(1, actor.ap))  # That its ammunition lasts.
    return weights.long_range_share * min(1.0, turns / (2 * weights.long_range_turns))


@inline
def _cost_of_moving(fight: Fight, actor: Combatant, squares: Squares, metres: Vector, could_withdraw: Mask) -> Vector:
    """The reactions that it would draw, and the loss of its aim."""
    cost, intent = broadcast(0), fight.intent
    if has_triggers(fight, STEP_EVENTS):
        cost = provoked_damage(fight, actor, squares)
        cost = where(could_withdraw & (fight.setup.free_attack != NONE), WITHDRAWN_SHARE * cost, cost)
    if unlikely(actor.aimed_at == intent.target):
        gain = min(1.0, aim_gain(fight, actor, intent.weapon, fight.combatants[intent.target]))
        cost += gain * intent.point_value * weights_of(fight, actor).aim_turns * actor.ap
    return where(metres > 0, cost, 0)


@inline
def _noise(fight: Fight) -> Vector:
    """From 0 to 1 in each lane. It takes nothing from the stream of dice.

    Among walls a square or two decides who strikes first. If all fights opened alike, an estimate would hang on that.
    """
    word = splitmix64(splitmix64(~fight.now.seed ^ u64(fight.now.number)) + u64(fight.turn.number))
    steps = (lane_numbers() + 1) * (i64(word & u64(0xFFFF)) / 0x10000) + i64(word >> u64(48)) / 0x10000
    return steps - floor(steps)


@inline
def _ranges_to_target(
    fight: Fight, actor: Combatant, candidates: Candidates, separation: Separation, weapon: Weapon
) -> Vector:
    """From each square, as on open ground. On a map its route says how far it has to go, unless it has a shot."""
    if not uses(fight, Feature.MAP):
        return separation.range
    ranges = open_range(fight, separation, weapon.range)
    is_direct = (separation.to_sight == 0) & ((ranges <= weapon.range) | (not weapon.melee))
    if not (is_plain(fight, actor.index) & is_plain(fight, fight.intent.target)):  # Only the route is sure of a shot.
        ranges = where(candidates.remaining > 0, maximum(ranges, weapon.range + 1), ranges)
    return minimum(where(is_direct, ranges, FAR), candidates.remaining + weapon.range)


@inline
def _attack_scores(
    fight: Fight, actor: Combatant, ranges: Vector, points: Vector, target: Combatant, slot: int, point_value: float
) -> tuple[Vector, Vector]:
    """For each square, the value of its attacks and of the AP that it then banks, and how many attacks those are."""
    weapon, weights = weapon_of(fight, actor, slot), weights_of(fight, actor)
    is_reached = (ranges <= weapon.range) | (at(ranges, 0) <= weapon.range)
    attacks = where(is_reached, attacks_for(fight, actor, slot, points), 0)
    spent = attacks * weapon.cost
    banked = weights.bank_value * fight.intent.point_value * minimum(points - spent, actor.bonus_ap_cap)
    if uses(fight, Feature.THRESHOLDS):  # Part of a turn wastes as much damage as a whole one.
        wasted = weights.short_turn_waste * minimum(
            weapon.cost * target.threshold / maximum(weapon.damage.average, 1), actor.ap
        )
        spent = maximum(spent - wasted * (1 - spent / max(1, actor.ap)), weights.short_turn_floor * spent)
    return point_value * spent + banked, attacks


@inline
def _position_values(
    fight: Fight,
    actor: Combatant,
    to_target: Vector,
    to_nearest: Vector,
    nearest: Combatant,
    exposed: Exposure,
    must_close: bool,
    far_share: float,
) -> Vector:
    """The cost of the enemies' replies, and of the walk that is left for its next turn. Its stance weighs the two."""
    intent, weights, stance = fight.intent, weights_of(fight, actor), fight.intent.stance
    weapon = weapon_of(fight, actor, intent.weapon)
    caution, urgency, spacing = weights.caution, weights.urgency if exposed.is_engaged else weights.early_urgency, 0.0
    if weapon.range > at(group_of(fight, nearest).best_range, nearest.index):
        spacing = weights.spacing
    if stance == Stance.CHARGE:
        caution, urgency, spacing = 0.0, weights.charge_urgency, 0.0
    elif stance == Stance.HOLD:
        urgency = 0.0
    elif stance == Stance.GIVE_GROUND:
        gained = minimum(to_nearest, weights.give_ground_metres) / max(1, actor.stride)
        return weights.give_ground_value * intent.point_value * gained - caution * exposed.damage
    elif stance == Stance.KEEP_AWAY:
        caution *= weights.keep_away_caution
    if must_close:
        caution, urgency, spacing = caution * weights.closing_caution, max(urgency, weights.closing_urgency), 0.0
    gap = _gap_next_turn(fight, actor, to_target, weapon, exposed.target_to_ally * (not must_close))
    free_metres = free_metres_of(fight, actor.stride)
    turns = points_to_walk(fight, actor, gap, free_metres) + weights.closeness * gap / max(1, actor.stride)
    if far_share > 0:  # It need never walk that far, if it makes do with long range.
        turns = minimum(turns, (1 - far_share) * weights.long_range_turns * actor.ap)
    room = to_nearest * (threat_of(fight, nearest) / max(1, nearest.ap * nearest.stride))
    return spacing * room - caution * exposed.damage - urgency * intent.point_value * turns


@inline
def _gap_next_turn(fight: Fight, actor: Combatant, ranges: Vector, weapon: Weapon, target_to_ally: float) -> Vector:
    """The metres that it will have to walk. A target closes on its nearest enemy, or backs off if it outranges it.

    With `target_to_ally` at 0, it does not count on the target closing.
    """
    target, weights = fight.combatants[fight.intent.target], weights_of(fight, actor)
    their_range = at(group_of(fight, target).best_range, target.index)
    their_metres = max(0, target.ap) * target.stride * (not target.is_object)
    closing = minimum(maximum(minimum(ranges, target_to_ally) - their_range, 0), their_metres)
    if fight.intent.stance == Stance.CHARGE:
        closing = broadcast(0)
    retreat = maximum(weights.backing_off * their_metres, free_metres_of(fight, target.stride) * (their_metres > 0))
    backing_off = retreat * (their_range > weapon.range)
    return maximum(ranges - weapon.range - weights.closing_share * closing + backing_off, 0)
