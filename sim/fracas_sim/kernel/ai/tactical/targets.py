"""Chooses whom `tactical` attacks, and with what."""

from typing import Final

from fracas_sim.kernel.accessors import (
    extra_of,
    group_number,
    group_of,
    has_triggers,
    lane_of,
    uses,
    view_of,
    weights_of,
)
from fracas_sim.kernel.actions.definitions.attack import values_with
from fracas_sim.kernel.ai.evaluation.attack_values import target_stakes
from fracas_sim.kernel.ai.evaluation.damage_tables import table_of
from fracas_sim.kernel.ai.evaluation.reactions import leaving_damage
from fracas_sim.kernel.ai.tactical.crowds import group_bit, groups_to_target
from fracas_sim.kernel.ai.targeting import needs_target, ordered_target
from fracas_sim.kernel.compiler.intrinsics import lowest_bit, select, single_branch, unlikely
from fracas_sim.kernel.compiler.jit import inline, noinline
from fracas_sim.kernel.compiler.structs import WIDTH
from fracas_sim.kernel.compiler.vectors import (
    MIN_RANK,
    at,
    bits_of,
    broadcast,
    maximum,
    ranks,
    tag_and_lane,
    top_rank,
    where,
)
from fracas_sim.kernel.geometry.reach import in_range, is_known_enemy
from fracas_sim.kernel.geometry.squares import visible_enemies
from fracas_sim.kernel.model.enums import Feature, TargetOrder
from fracas_sim.kernel.model.setup import FISTS, NONE
from fracas_sim.kernel.model.state import Combatant, Fight
from fracas_sim.kernel.model.triggers import STEP_EVENTS
from fracas_sim.kernel.rules.attack.grapple import is_held
from fracas_sim.kernel.rules.attack.several_attacks import blocked_weapons
from fracas_sim.kernel.rules.gear.weapons import weapon_of

NO_CEILING: Final = 1e38


@inline
def keeps_target(fight: Fight, actor: Combatant) -> bool:
    """Go on with its last attack if that is recent and still in range, and the sides have not changed much since.

    Or if it chose that in this turn, as before using an ability, and nobody has moved since.
    """
    extra, now = extra_of(fight, actor), fight.now
    last = extra.last_attack
    is_recent = (last.reassessments == now.reassessments) & (now.round < last.expires)
    is_just_chosen = (last.turn == fight.turn.number) & (last.changes == now.changes)
    is_near = in_range(fight, actor, fight.combatants[last.target], weapon_of(fight, actor, last.weapon).range)
    is_possible = (last.usable == _ready_weapons(fight, actor)) & (not is_held(fight, actor))
    is_possible &= is_known_enemy(fight, actor, last.target)
    if not single_branch((is_recent & is_near | is_just_chosen) & is_possible):
        return False
    set_intent(fight, actor, last.target, last.weapon, last.point_value)
    fight.ai.fallback_value = 0.0
    return True


@inline
def remember_target(fight: Fight, actor: Combatant) -> None:
    """For later turns: not with a blast to hand, whose value changes with every move, nor under an order or a hold.

    For this turn: not a blast, nor with a fallback or a route, which are not kept.
    """
    extra, intent = extra_of(fight, actor), fight.intent
    if uses(fight, Feature.WEAPON_LIMITS) and fight.turn.barred != 0:  # It is making do for the rest of this turn.
        return
    last, is_steady = extra.last_attack, (not extra.armament.has_blast) & (actor.orders.target == TargetOrder.BEST)
    last.stayed_at *= (last.target == intent.target) & (last.weapon == intent.weapon)
    last.target, last.weapon, last.point_value = intent.target, intent.weapon, intent.point_value
    last.usable, last.reassessments = _ready_weapons(fight, actor) | 1 << intent.weapon, fight.now.reassessments
    rounds = weights_of(fight, actor).target_rounds
    last.expires = (fight.now.round + rounds) * (is_steady & (not is_held(fight, actor)))
    is_complete = (fight.ai.fallback_value == 0) & (weapon_of(fight, actor, intent.weapon).blast == NONE)
    is_complete &= not (uses(fight, Feature.MAP) | is_held(fight, actor))
    last.turn, last.changes = fight.turn.number * is_complete, fight.now.changes


@inline
def _ready_weapons(fight: Fight, actor: Combatant) -> int:
    return (actor.usable | 1 << FISTS) & ~blocked_weapons(fight, actor)


@noinline
def choose_target(fight: Fight, actor: Combatant, ceiling: float) -> float:
    return choose_target_inline(fight, actor, ceiling)


@inline
def choose_target_inline(fight: Fight, actor: Combatant, ceiling: float) -> float:
    """Put the target and weapon with the best score below the ceiling in `fight.intent`, and return that score.

    With none, the target is NONE. If that attack needs a walk, the best that does not is the fallback. The plan's
    priorities only rank the targets: if they changed what an attack is worth, they would change its caution too.
    """
    intent, ai, ordered = fight.intent, fight.ai, NONE
    if unlikely(actor.orders.target != TargetOrder.BEST):
        ordered = ordered_target(fight, actor) if needs_target(fight) else intent.target
    if has_triggers(fight, STEP_EVENTS):
        ai.leaving_damage = leaving_damage(fight, actor)
    best = point_values = walks = fallbacks = broadcast(0)  # For each lane, the best of any weapon and group.
    numbers = group_bit(ordered) if unlikely(ordered != NONE) else groups_to_target(fight, actor)
    while numbers:
        number, numbers = lowest_bit(numbers), numbers & (numbers - 1)
        targets = fight.groups[number]
        visible, stakes = visible_enemies(fight, actor, targets), target_stakes(fight, actor, targets)
        if unlikely(ordered != NONE):
            visible, stakes = visible & lane_of(targets, ordered), stakes + 1e-6
        priorities = view_of(fight, actor.side, targets).priorities
        stakes, slots = where(visible, stakes, 0), _weapons_to_try(fight, actor) if bits_of(visible) else 0
        while slots:
            slot = lowest_bit(slots)
            slots &= slots - 1
            scores, point_value, walk = values_with(fight, actor, slot, targets, stakes)
            scores = ranks(scores * priorities, WIDTH * number + slot)
            if unlikely(ceiling < NO_CEILING):
                scores = where(scores < ceiling, scores, 0)
            point_values, walks = where(scores > best, point_value, point_values), where(scores > best, walk, walks)
            can_pay = (weapon_of(fight, actor, slot).cost <= actor.ap_left) & (
                blocked_weapons(fight, actor) >> slot & 1 == 0
            )
            best, is_ready = maximum(scores, best), (walk <= 0) & can_pay
            fallbacks = maximum(where(is_ready, ranks(point_value * priorities, WIDTH * number + slot), 0), fallbacks)
    rank, ai.fallback_value = top_rank(best), 0.0
    if unlikely(rank < MIN_RANK):
        intent.target = intent.weapon = NONE
        return 0.0
    target, slot = _decode(rank)
    set_intent(fight, actor, target, slot, at(point_values, target))
    rank = top_rank(fallbacks) if at(walks, target) > 0 else 0
    if rank >= MIN_RANK:
        ai.fallback.target, ai.fallback.slot = _decode(rank)
        view = view_of(fight, actor.side, group_of(fight, fight.combatants[ai.fallback.target]))
        fallback_value = at(fallbacks, ai.fallback.target) / at(view.priorities, ai.fallback.target)
        ai.fallback_value = weights_of(fight, actor).fallback_share * fallback_value
    return at(best, target)


@inline
def set_intent(fight: Fight, actor: Combatant, target: int, slot: int, point_value: float) -> None:
    intent = fight.intent
    intent.target, intent.weapon, intent.point_value = target, slot, point_value
    intent.per_point = at(
        table_of(fight, actor, slot, group_of(fight, fight.combatants[target]).index).per_point, target
    )


@inline
def _decode(rank: int) -> tuple[int, int]:
    """Its target and slot. Its tag is the first index of the target's group, plus the slot."""
    tag, lane = tag_and_lane(rank)
    return WIDTH * group_number(tag) + lane, tag & (WIDTH - 1)


@inline
def _weapons_to_try(fight: Fight, actor: Combatant) -> int:
    """One that is worse in every respect than its best is left out, unless it cannot or would rather not use that."""
    extra = extra_of(fight, actor)
    needs_all = (extra.preferences.use_factors[extra.armament.best] < 1) | is_held(fight, actor)
    needs_all |= (blocked_weapons(fight, actor) >> extra.armament.best & 1 != 0) & (actor.ap_left > 0)
    return select(needs_all, actor.usable | 1 << FISTS, extra.armament.useful)
