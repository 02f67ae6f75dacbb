"""Against a crowd, `tactical` scores only two groups of enemies, so that the cost of a turn hardly grows with it."""

from typing import Final

from fracas_sim.kernel.accessors import extra_of, group_number, view_of, weights_of
from fracas_sim.kernel.ai.evaluation.attack_values import rough_walk, target_stakes
from fracas_sim.kernel.ai.evaluation.damage_tables import table_of
from fracas_sim.kernel.compiler.intrinsics import lowest_bit
from fracas_sim.kernel.compiler.jit import inline, noinline
from fracas_sim.kernel.compiler.vectors import broadcast, maximum, ranks, tag_and_lane, top_rank, where
from fracas_sim.kernel.geometry.squares import metres_to_reach_each, visible_enemies
from fracas_sim.kernel.geometry.visibility import nearest_enemy
from fracas_sim.kernel.model.state import Combatant, Fight
from fracas_sim.kernel.rules.gear.weapons import weapon_of

MAX_FULLY_SCORED: Final = 3  # Enemies in more groups than this are a crowd.


@inline
def groups_to_target(fight: Fight, actor: Combatant) -> int:
    """A bit for each. Of a crowd, the nearest enemy's, and the one with the best target by a rough score.

    That score knows nothing of whom a blast would catch, so with one to hand it scores them all.
    """
    is_shortlisted = _faces_crowd(actor) and not extra_of(fight, actor).armament.has_blast
    return _shortlist(fight, actor) if is_shortlisted else _enemy_groups(actor)


@inline
def groups_to_beware(actor: Combatant, target: Combatant, nearest: Combatant) -> int:
    """A bit for each whose replies it counts. Of a crowd, its target's and the nearest enemy's."""
    return group_bit(target.index) | group_bit(nearest.index) if _faces_crowd(actor) else _enemy_groups(actor)


@inline
def group_bit(index: int) -> int:
    return 1 << group_number(index)


@inline
def _enemy_groups(actor: Combatant) -> int:
    return 2 * group_bit(actor.last_enemy) - group_bit(actor.first_enemy)


@inline
def _faces_crowd(actor: Combatant) -> bool:
    return group_number(actor.last_enemy) - group_number(actor.first_enemy) >= MAX_FULLY_SCORED


@noinline
def _shortlist(fight: Fight, actor: Combatant) -> int:
    """The rough score is that of `attack_values`, with only the stake, the damage and the walk."""
    slots, weights, best = extra_of(fight, actor).armament.useful, weights_of(fight, actor), broadcast(0)
    overkill = weights.overkill * max(1, actor.ap)
    while slots:
        slot, slots = lowest_bit(slots), slots & (slots - 1)
        reach = weapon_of(fight, actor, slot).range
        for number in range(group_number(actor.first_enemy), group_number(actor.last_enemy) + 1):
            targets, per_point = fight.groups[number], table_of(fight, actor, slot, number).per_point
            walk = rough_walk(fight, actor, metres_to_reach_each(fight, targets, actor.index, reach))
            value = target_stakes(fight, actor, targets) * view_of(fight, actor.side, targets).priorities * per_point
            scores = value / (targets.toughness + (overkill + weights.approach_penalty * walk) * per_point)
            best = maximum(ranks(where(visible_enemies(fight, actor, targets), scores, 0), number), best)
    return 1 << tag_and_lane(top_rank(best))[0] | group_bit(max(0, nearest_enemy(fight, actor)))
