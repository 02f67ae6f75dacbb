"""What the actor would take by moving, from free attacks and other abilities that a step sets off."""

from fracas_sim.kernel.accessors import group_count, group_of, has_triggers
from fracas_sim.kernel.ai.evaluation.damage_tables import granted_damage
from fracas_sim.kernel.compiler.intrinsics import lowest_bit
from fracas_sim.kernel.compiler.jit import inline, noinline
from fracas_sim.kernel.compiler.structs import WIDTH, Vector
from fracas_sim.kernel.compiler.vectors import at, bits_of, broadcast, where
from fracas_sim.kernel.geometry.reach import in_range, range_to
from fracas_sim.kernel.geometry.squares import Squares, ranges_to, separation_at, squares_of, visible_enemies
from fracas_sim.kernel.model.enums import Trigger
from fracas_sim.kernel.model.groups import Group
from fracas_sim.kernel.model.setup import FREE_ATTACK, NONE
from fracas_sim.kernel.model.state import Combatant, Fight
from fracas_sim.kernel.rules.abilities.attack_weapons import ability_range
from fracas_sim.kernel.rules.abilities.availability import ability_of
from fracas_sim.kernel.rules.terrain.movement import metres_left
from fracas_sim.kernel.rules.triggers.steps import watching_abilities


@inline
def leaving_damage(fight: Fight, actor: Combatant) -> float:
    """For walking out of the range of all who have it in range."""
    if not has_triggers(fight, 1 << Trigger.ENEMY_LEAVES.value):
        return 0.0
    damage = 0.0
    for number in range(group_count(fight)):
        lanes = _enemies_within(fight, actor, fight.groups[number], fight.setup.step_range)
        while lanes:
            enemy, lanes = fight.combatants[WIDTH * number + lowest_bit(lanes)], lanes & (lanes - 1)
            damage += _answer_to_step(fight, enemy, actor, Trigger.ENEMY_LEAVES.value)[0]
    return damage


@noinline
def provoked_damage(fight: Fight, actor: Combatant, squares: Squares) -> Vector:
    """For moving to each of those squares. It counts where a move starts and ends, and not what it passes."""
    damage, may_enter_range = broadcast(0), has_triggers(fight, 1 << Trigger.ENEMY_ENTERS.value)
    for number in range(group_count(fight)):
        within = fight.setup.step_range + metres_left(fight, actor) * may_enter_range
        lanes = _enemies_within(fight, actor, fight.groups[number], within)
        while lanes:
            enemy, lanes = fight.combatants[WIDTH * number + lowest_bit(lanes)], lanes & (lanes - 1)
            ranges = separation_at(fight, squares, actor, enemy.index).range
            leaving, reach = _answer_to_step(fight, enemy, actor, Trigger.ENEMY_LEAVES.value)
            damage += where(ranges > reach, leaving, 0)
            if may_enter_range:
                entering, reach = _answer_to_step(fight, enemy, actor, Trigger.ENEMY_ENTERS.value)
                damage += where(ranges <= reach, entering, 0)
    return damage


@inline
def _enemies_within(fight: Fight, actor: Combatant, group: Group, metres: int) -> int:
    is_near = ranges_to(fight, squares_of(fight, group), actor.index) <= metres
    return bits_of(visible_enemies(fight, actor, group) & is_near)


@noinline
def _answer_to_step(fight: Fight, enemy: Combatant, mover: Combatant, event: int) -> tuple[float, int]:
    """The damage of its abilities that a step from the mover's square could set off, and their longest range."""
    slots, damage, longest = watching_abilities(fight, enemy, mover, event), 0.0, 0
    while slots:
        slot, slots = lowest_bit(slots), slots & (slots - 1)
        ability = ability_of(fight, enemy, slot)
        reach = ability_range(fight, enemy, ability)
        is_safe = slot == FREE_ATTACK and range_to(fight, enemy, mover) + fight.turn.safe_metres > reach
        if not is_safe and reach != NONE and in_range(fight, enemy, mover, reach) == (event == Trigger.ENEMY_LEAVES):
            damage, longest = damage + ability.damage.average, max(longest, reach)
            if ability.attack != NONE:
                damage += at(granted_damage(fight, enemy, ability, group_of(fight, mover)), mover.index)
    return damage, longest
