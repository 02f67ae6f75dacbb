"""Threat, the damage that a combatant deals in a turn: the balance of it, and who could bring it to bear next turn."""

from typing import Final, NamedTuple

from fracas_sim.kernel.accessors import group_count, group_of, has_actions, uses, view_of
from fracas_sim.kernel.ai.evaluation.groups import refresh_groups
from fracas_sim.kernel.compiler.intrinsics import unlikely
from fracas_sim.kernel.compiler.jit import inline, noinline
from fracas_sim.kernel.compiler.structs import Mask, Vector
from fracas_sim.kernel.compiler.vectors import EACH, Number, at, broadcast, ceil, maximum, pick, total, where
from fracas_sim.kernel.geometry.maps.separation import Separation
from fracas_sim.kernel.geometry.squares import open_range, separation_of
from fracas_sim.kernel.model.ai_state import ForceBalance
from fracas_sim.kernel.model.enums import Feature
from fracas_sim.kernel.model.groups import Group, Reply
from fracas_sim.kernel.model.state import Combatant, Fight
from fracas_sim.kernel.rules.terrain.movement import STRIDE_FEATURES

BALANCE_ROUNDS: Final = 3  # The most for which the balance is kept, if nobody drops.


@inline
def threat_of(fight: Fight, combatant: Combatant) -> float:
    return at(group_of(fight, combatant).threat, combatant.index)


@inline
def balance_of(fight: Fight, combatant: Combatant) -> ForceBalance:
    return fight.now.balances[combatant.side]


@inline
def fighting_enemies(actor: Combatant, group: Group) -> Mask:
    return (group.side != actor.side) & (group.fighting > 0)


@inline
def update_estimates(fight: Fight) -> None:
    """Refresh the groups. The balance and the stakes change slowly, so they are updated less often."""
    if (fight.groups[0].stale != 0) | (group_count(fight) > 1) | fight.ai.always_refresh:
        refresh_groups(fight)
    if unlikely(fight.now.balance_expires <= fight.now.round):
        _update_balances(fight)


@noinline
def _update_balances(fight: Fight) -> None:
    """Damage dealt ends the fight sooner, and so spares a side all that its enemies would have dealt meanwhile."""
    now, threat, health, standing = fight.now, 1e-6, 1e-6, 0
    now.balance_expires = now.round + BALANCE_ROUNDS
    for side in range(fight.setup.sides):
        threats = healths = broadcast(1e-7)
        for number in range(group_count(fight)):
            group = fight.groups[number]
            counts = where(group.side == side, group.fighting, 0)
            threats, healths = threats + counts * group.threat, healths + counts * group.toughness * group.threshold
        balance = now.balances[side]
        balance.threat, balance.health = total(threats), total(healths)
        threat, health, standing = threat + balance.threat, health + balance.health, standing + now.standing[side]
    for side in range(fight.setup.sides):
        balance, weights = now.balances[side], fight.setup.weights[side]
        per_threat = 1 / balance.threat
        balance.their_rounds, balance.our_rounds = (health - balance.health) * per_threat, balance.health * per_threat
        balance.exchange_rate = max(weights.min_exchange_rate, (threat - balance.threat) * per_threat)
        balance.rounds_to_live = balance.their_rounds / max(1, standing - now.standing[side])
        likely = weights.grapple_discount * weights.grapple_screen_chance
        balance.grappled_rounds = likely * balance.rounds_to_live / fight.setup.default_cost
        for number in range(group_count(fight)):
            group = fight.groups[number]
            ours, view = group.side == side, view_of(fight, side, group)
            dealt = group.threat * (where(ours, balance.our_rounds, balance.their_rounds) + weights.extra_rounds)
            absorbed = group.fighting * group.toughness * group.threshold * where(ours, 1, balance.exchange_rate)
            view.stakes = dealt + weights.toughness_stake * absorbed


@inline
def free_metres_of(fight: Fight, stride: Number) -> Vector:
    """Those that a turn starts with (P4)."""
    return broadcast(stride) * uses(fight, Feature.MOVE_AND_ACTION)


@inline
def points_to_walk(fight: Fight, mover: Combatant, metres: Vector, free_metres: Number) -> Vector:
    """The AP or actions that each walk takes, over open ground."""
    if has_actions(fight, mover):
        return ceil(maximum(metres - free_metres, 0) / maximum(mover.stride, 1e-3))
    return maximum(metres - free_metres, 0) if uses(fight, STRIDE_FEATURES) else metres


class ReplyRanges(NamedTuple):
    """For an enemy's best weapon and for its longer one: the `open_range`."""

    best: Vector
    longer: Vector


@inline
def reply_ranges(fight: Fight, enemies: Group, index: int, separation: Separation) -> ReplyRanges:
    """`index` is one of them, or EACH."""
    best = open_range(fight, separation, pick(enemies.best_range, index))
    return ReplyRanges(best, open_range(fight, separation, pick(enemies.longest_range, index)))


@inline
def reply_at(reply: Reply, index: int, ranges: ReplyRanges, farther: float) -> Vector:
    """The damage that enemies could deal in their next turn, from that much farther away than those ranges."""
    best, longer = ranges.best + farther, ranges.longer + farther
    walked = pick(reply.full, index) - pick(reply.per_metre, index) * maximum(best - pick(reply.free, index), 0)
    distant = where(longer <= pick(reply.distant_limit, index), pick(reply.distant, index), 0)
    return maximum(where(best <= pick(reply.limit, index), walked, 0), distant)


@inline
def incoming_damage(fight: Fight, actor: Combatant, ranged_only: bool) -> float:
    """The actor's share of the damage that the enemies who can reach it would deal in a round."""
    damage = broadcast(0)
    for number in range(group_count(fight)):
        group = fight.groups[number]
        counts = fighting_enemies(actor, group) & ((group.threat > group.melee_threat) | (not ranged_only))
        ranges = reply_ranges(fight, group, EACH, separation_of(fight, group, actor.index))
        damage += where(counts, reply_at(group.reply, EACH, ranges, 0.0), 0)
    return total(damage) / fight.now.standing[actor.side]
