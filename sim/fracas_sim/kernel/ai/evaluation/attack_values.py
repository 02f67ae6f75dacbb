"""The value of attacking each of a group with one weapon: what is at stake, over the time that it takes to drop it."""

from typing import Final, NamedTuple

from fracas_sim.kernel.accessors import (
    extra_of,
    group_count,
    group_of,
    has_actions,
    has_triggers,
    lane_of,
    uses,
    view_of,
    weights_of,
)
from fracas_sim.kernel.ai.evaluation.damage_tables import aim_edge, table_of
from fracas_sim.kernel.ai.evaluation.effect_values import are_ours, harm_value, stakes, turn_values
from fracas_sim.kernel.ai.evaluation.expected_damage import (
    attacking_share,
    expected_health,
    shots_left,
)
from fracas_sim.kernel.ai.evaluation.threat import balance_of
from fracas_sim.kernel.compiler.intrinsics import unlikely
from fracas_sim.kernel.compiler.jit import inline, noinline
from fracas_sim.kernel.compiler.structs import Vector
from fracas_sim.kernel.compiler.vectors import at, bits_of, broadcast, maximum, minimum, total, where
from fracas_sim.kernel.geometry.squares import (
    are_inside,
    cover_grades,
    metres_to_reach_each,
    ranges_to_each,
    ranges_to_square,
    separation_of,
    squares_of,
    sum_within,
)
from fracas_sim.kernel.model.enums import Feature, GroundKind, ObjectiveKind
from fracas_sim.kernel.model.groups import Group
from fracas_sim.kernel.model.setup import NONE, TASK_REACH, Weapon
from fracas_sim.kernel.model.state import Combatant, Fight
from fracas_sim.kernel.model.triggers import DEFENDER_EVENTS, STEP_EVENTS
from fracas_sim.kernel.rules.attack.several_attacks import blocked_weapons
from fracas_sim.kernel.rules.gear.weapons import is_empty, weapon_of
from fracas_sim.kernel.rules.terrain.cover import cover_bonus, cover_threshold

COVER_EDGE: Final = 3  # What cover counts for under d20 rolls, where it is a complication.
MIN_DAMAGE_SHARE: Final = 0.2  # Of what the damage table says, however bad the edge.
BARRED_SHARE: Final = 0.1  # Of its value, for a weapon that it cannot use again until its next turn.


class AttackValues(NamedTuple):
    score: Vector  # The value of each AP or action from now until the target drops, walking included.
    point_value: Vector  # The value of an AP or action that is spent on attacking it.
    walk: Vector  # The AP or actions that it takes to get into range.


@inline
def target_stakes(fight: Fight, actor: Combatant, targets: Group) -> Vector:
    if uses(fight, Feature.OBJECTS | Feature.OBJECTIVES):
        return _positional_stakes(fight, actor, targets)
    return stakes(fight, targets)


@inline
def edge_against(fight: Fight, actor: Combatant, weapon: Weapon, targets: Group) -> Vector:
    """The points by which the attack is better than its damage table says."""
    edge = targets.weakening + extra_of(fight, actor).armament.edge
    if unlikely(actor.aimed_at != NONE):
        edge += where(lane_of(targets, actor.aimed_at), aim_edge(fight, actor, weapon), 0)
    if uses(fight, Feature.GROUND) and not weapon.melee:
        return edge - _cover_edge(fight, actor, weapon, cover_grades(fight, squares_of(fight, targets)))
    return edge


@inline
def _cover_edge(fight: Fight, actor: Combatant, weapon: Weapon, grades: Vector) -> Vector:
    """Where attacks always hit, what cover soaks is spread over the attacks of a turn."""
    if uses(fight, Feature.TO_HIT):
        return grades * (cover_bonus(fight) or COVER_EDGE)
    soaked = cover_threshold(1) + (grades - 1) * (cover_threshold(2) - cover_threshold(1))
    return where(grades > 0, soaked / max(1.0, weapon.attacks * actor.ap / weapon.cost), 0)


@inline
def attack_values(fight: Fight, actor: Combatant, slot: int, targets: Group, stake: Vector) -> AttackValues:
    """`stake` is from `target_stakes`."""
    weapon, weights, table = (
        weapon_of(fight, actor, slot),
        weights_of(fight, actor),
        table_of(fight, actor, slot, targets.index),
    )
    gap = metres_to_reach_each(fight, targets, actor.index, weapon.range)
    walk, points = rough_walk(fight, actor, gap), broadcast(max(1, actor.ap))
    preferences = extra_of(fight, actor).preferences
    per_point = table.per_point + table.per_edge * edge_against(fight, actor, weapon, targets)
    per_point = maximum(per_point, MIN_DAMAGE_SHARE * table.per_point)
    stake *= preferences.use_factors[slot] * (1 - weights.shot_reserve / broadcast(shots_left(actor, weapon)))
    if (
        uses(fight, Feature.BLASTS)
        and unlikely(weapon.blast != NONE)
        and bits_of((stake > 0) & (walk + weapon.cost <= actor.ap_left))
    ):
        stake *= _blast_multiplier(fight, actor, slot, targets)
    if unlikely(blocked_weapons(fight, actor) >> slot & 1 != 0):
        is_barred = (fight.turn.barred >> slot & 1 != 0) & (actor.ap_left > 0)
        stake *= BARRED_SHARE if is_barred else attacking_share(weapon, 1.0 * is_empty(fight, actor, slot))
    health, value = targets.toughness + weights.overkill * points * per_point, stake * per_point
    if unlikely(has_triggers(fight, DEFENDER_EVENTS)):
        is_near = minimum(separation_of(fight, targets, actor.index).range, weapon.range) <= targets.retaliation_range
        is_near |= (targets.retaliation_range == NONE) & weapon.melee
        value = maximum(
            value - where(is_near, targets.retaliation, 0) * health / points, weights.retaliation_floor * value
        )
    walking = (weights.approach_penalty * walk + weights.distance_penalty * points * gap) * per_point
    gain = value
    if has_triggers(fight, STEP_EVENTS):
        gain = maximum(
            value - where(gap > 0, fight.ai.leaving_damage, 0) * per_point, weights.retaliation_floor * value
        )
    return AttackValues(gain / (health + walking), value / health, walk)


@inline
def rough_walk(fight: Fight, actor: Combatant, gap: Vector) -> Vector:
    """As `points_to_walk`, but beyond the first action it grows with every metre."""
    if not has_actions(fight, actor):
        return gap
    return where(gap > actor.free_metres, maximum((gap - actor.free_metres) * (1 / maximum(actor.stride, 1e-3)), 1), 0)


@noinline
def _blast_multiplier(fight: Fight, actor: Combatant, slot: int, targets: Group) -> Vector:
    """A blast's value on all whom it would catch, as a multiple of its value on the target."""
    weapon, weights = weapon_of(fight, actor, slot), weights_of(fight, actor)
    walks_into_it = (ranges_to_each(fight, targets, actor.index) > weapon.blast) & (weapon.range <= weapon.blast)
    caught = alone = broadcast(1e-9)
    for number in range(group_count(fight)):
        group = fight.groups[number]
        damage = table_of(fight, actor, slot, number).per_attack
        harm = harm_value(fight, group, expected_health(fight, group.threshold, weapon.damage, damage, 1.0))
        risk = where(
            group.health > 0, weights.friendly_fire * harm, weights.downed_ally_risk * turn_values(fight, group)
        )
        values = where(are_ours(fight, group), -risk, harm)
        caught += sum_within(fight, targets, weapon.blast, group, values)
        if number == group_of(fight, actor).index:
            caught += where(walks_into_it, at(values, actor.index), 0)
        if number == targets.index:
            alone += harm
    return minimum(caught / alone, fight.setup.count)


@noinline
def _positional_stakes(fight: Fight, actor: Combatant, targets: Group) -> Vector:
    """An enemy at its task counts double. An object counts only for the enemies that it shelters.

    Even then it is no target, unless the plan puts it early or those enemies are all that is left, and hidden.
    """
    stake, squares, sheltered = stakes(fight, targets), squares_of(fight, targets), broadcast(0)
    for number in range(fight.setup.objective_count):
        task = fight.setup.objectives[number]
        is_at_task = (targets.side == task.side) & (ranges_to_square(squares, task.x, task.y) <= TASK_REACH)
        stake = where(is_at_task & (task.kind != ObjectiveKind.ROUNDS), 2 * stakes(fight, targets), stake)
    for number in range(fight.setup.ground_count if bits_of(targets.is_object > 0) else 0):
        rect = fight.setup.ground[number]
        for other in range(group_count(fight) if rect.kind == GroundKind.COVER and rect.object != NONE else 0):
            group = fight.groups[other]
            is_sheltered = are_inside(rect.bounds, squares_of(fight, group)) & ~are_ours(fight, group)
            threat = total(where(is_sheltered, group.fighting * group.threat, 0))
            sheltered += where(lane_of(targets, rect.object), threat, 0)
    priority = maximum(view_of(fight, actor.side, targets).priorities - 1, 1e-4 * (fight.now.hidden_count > 0))
    saved = weights_of(fight, actor).cover_saving * sheltered * balance_of(fight, actor).their_rounds
    return where(targets.is_object > 0, priority * saved, stake)
