"""What the actor would take by moving, from free attacks and other abilities that a step sets off."""

from fracas_sim.kernel.accessors import group_count, has_triggers
from fracas_sim.kernel.compiler.intrinsics import lowest_bit
from fracas_sim.kernel.compiler.jit import inline
from fracas_sim.kernel.compiler.structs import WIDTH, Mask, Vector
from fracas_sim.kernel.compiler.vectors import at, bits_of, broadcast, total, where
from fracas_sim.kernel.geometry.squares import Squares, separation_at, separation_of, visible_enemies
from fracas_sim.kernel.model.enums import Trigger
from fracas_sim.kernel.model.groups import Group
from fracas_sim.kernel.model.state import Combatant, Fight


@inline
def leaving_damage(fight: Fight, actor: Combatant) -> float:
    """For walking out of the range of all who have it in range."""
    damage = broadcast(0)
    for number in range(group_count(fight) * has_triggers(fight, 1 << Trigger.ENEMY_LEAVES.value)):
        group = fight.groups[number]
        damage += where(_would_answer(fight, actor, group), group.leaving.damage, 0)
    return total(damage) if has_triggers(fight, 1 << Trigger.ENEMY_LEAVES.value) else 0.0


@inline
def provoked_damage(fight: Fight, actor: Combatant, squares: Squares) -> Vector:
    """For moving to each of those squares. It counts where a move starts and ends, and not what it passes."""
    damage = broadcast(0)
    for number in range(group_count(fight)):
        group = fight.groups[number]
        leaves = bits_of(_would_answer(fight, actor, group))
        is_outside = separation_of(fight, group, actor.index).range > group.entering.range
        lanes = leaves | bits_of(visible_enemies(fight, actor, group) & is_outside & (group.entering.damage > 0))
        while lanes:
            lane, lanes = lowest_bit(lanes), lanes & (lanes - 1)
            ranges = separation_at(fight, squares, actor, WIDTH * number + lane).range
            if leaves >> lane & 1:
                damage += where(ranges > at(group.leaving.range, lane), at(group.leaving.damage, lane), 0)
            if bits_of(is_outside) >> lane & 1:
                damage += where(ranges <= at(group.entering.range, lane), at(group.entering.damage, lane), 0)
    return damage


@inline
def _would_answer(fight: Fight, actor: Combatant, group: Group) -> Mask:
    """The enemies whose range it is in, and cannot leave with the metres of a withdrawal."""
    ranges = separation_of(fight, group, actor.index).range + fight.turn.safe_metres
    return visible_enemies(fight, actor, group) & (ranges <= group.leaving.range) & (group.leaving.damage > 0)
