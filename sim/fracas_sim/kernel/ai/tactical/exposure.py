"""The enemies' replies: what standing on each of some squares would let them do in their next turn."""

from typing import Final, NamedTuple

from fracas_sim.kernel.accessors import group_count, group_number, group_of, lane_of, uses, weights_of
from fracas_sim.kernel.ai.evaluation.threat import ReplyRanges, balance_of, fighting_enemies, reply_at, reply_ranges
from fracas_sim.kernel.compiler.intrinsics import lowest_bit
from fracas_sim.kernel.compiler.jit import inline
from fracas_sim.kernel.compiler.structs import WIDTH, Vector
from fracas_sim.kernel.compiler.vectors import EACH, at, bits_of, broadcast, maximum, minimum, where
from fracas_sim.kernel.geometry.squares import (
    Squares,
    are_in_cover,
    separation_at,
    separation_of,
    visible_enemies,
)
from fracas_sim.kernel.model.enums import Feature
from fracas_sim.kernel.model.groups import Group
from fracas_sim.kernel.model.plans import Stance
from fracas_sim.kernel.model.state import Combatant, Fight
from fracas_sim.kernel.rules.terrain.movement import metres_left

FAR: Final = 1e7  # Metres.


class Exposure(NamedTuple):
    damage: Vector  # For each square, what its side would take because the actor stands there.
    is_engaged: bool  # Its side is under attack, or some enemy has one of them in range.
    target_to_ally: float  # The range from its target to the nearest of its allies.


@inline
def is_under_attack(fight: Fight, actor: Combatant) -> bool:
    """Whether its side has been attacked since the last round began."""
    return fight.now.attacked_in[actor.side] + 1 >= fight.now.round


@inline
def exposure(fight: Fight, actor: Combatant, squares: Squares, opens: int, own_range: int, numbers: int) -> Exposure:
    """What an enemy could do to an ally anyway counts only as far as the actor is the worse one to lose.

    An enemy that outranges it counts for less, since waiting out of reach only puts off the walk through its fire.
    `numbers` has a bit for each group to count.
    """
    weights, damage, is_engaged, target_to_ally = (
        weights_of(fight, actor),
        broadcast(0),
        is_under_attack(fight, actor),
        FAR,
    )
    own, metres = group_of(fight, actor), float(metres_left(fight, actor))
    vulnerability = at(own.threat / (own.toughness * own.threshold), actor.index) * balance_of(fight, actor).our_rounds
    personal = weights.personal_caution * min(vulnerability, weights.max_vulnerability)
    cover = where(are_in_cover(fight, squares), 1 - weights.cover_saving, 1)
    while numbers:
        number, numbers = lowest_bit(numbers), numbers & (numbers - 1)
        group = fight.groups[number]
        enemies = fighting_enemies(actor, group)
        if bits_of(enemies) == 0:
            continue
        to_actor = reply_ranges(fight, group, EACH, separation_of(fight, group, actor.index))
        to_ally = _ranges_to_allies(fight, actor, group)
        is_engaged |= bits_of(enemies & (minimum(to_actor.longer, to_ally.longer) <= group.longest_range)) != 0
        if number == group_number(fight.intent.target):
            target_to_ally = at(to_ally.best, fight.intent.target)
        if fight.intent.stance == Stance.CHARGE:  # It takes no account of the damage.
            continue
        anyway = reply_at(group.reply, EACH, to_ally, 0.0)
        shares = where(group.best_range > own_range, weights.outranged_caution, 1)
        nearest, farthest = (
            reply_at(group.reply, EACH, to_actor, -metres),
            reply_at(group.reply, EACH, to_actor, metres),
        )
        has_shelter = uses(fight, Feature.GROUND | Feature.MAP)
        lanes = bits_of(enemies & (nearest > where(has_shelter, 0, farthest)))  # The rest are the same anywhere.
        while lanes:
            index = WIDTH * number + lowest_bit(lanes)
            lanes &= lanes - 1
            ranges = reply_ranges(fight, group, index, separation_at(fight, squares, actor, index, opens))
            direct = reply_at(group.reply, index, ranges, 0.0)
            direct *= where(at(group.threat, index) > at(group.melee_threat, index), cover, 1)
            damage += at(shares, index) * (maximum(direct - at(anyway, index), 0) + personal * direct)
    return Exposure(damage, is_engaged, target_to_ally)


@inline
def _ranges_to_allies(fight: Fight, actor: Combatant, group: Group) -> ReplyRanges:
    """From each of the group to the actor's nearest ally. In a crowd only the allies in its own group count."""
    own, nearest = group_of(fight, actor), ReplyRanges(broadcast(FAR), broadcast(FAR))
    allies = bits_of((own.side == actor.side) & (own.fighting > 0) & ~lane_of(own, actor.index))
    while allies:
        ranges = reply_ranges(fight, group, EACH, separation_of(fight, group, WIDTH * own.index + lowest_bit(allies)))
        nearest = ReplyRanges(minimum(nearest.best, ranges.best), minimum(nearest.longer, ranges.longer))
        allies &= allies - 1
    return nearest if uses(fight, Feature.MAP) else ReplyRanges(nearest.best, nearest.best)


@inline
def could_be_caught(fight: Fight, actor: Combatant, own_range: int) -> bool:
    """Whether an enemy that it outranges could attack it within two turns."""
    found = 0
    for number in range(group_count(fight)):
        group = fight.groups[number]
        is_near = separation_of(fight, group, actor.index).walk <= group.reply.limit + group.ap * group.stride
        found |= bits_of(visible_enemies(fight, actor, group) & is_near & (group.best_range < own_range))
    return found != 0
