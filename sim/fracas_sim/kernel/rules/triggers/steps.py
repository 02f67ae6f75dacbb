"""A move that may set off abilities, free attacks (N7) among them. It is checked one step at a time."""

from typing import Final

from fracas_sim.kernel.accessors import group_number, has_triggers, is_fighting, stat_block_of, uses
from fracas_sim.kernel.compiler.intrinsics import lowest_bit, unlikely
from fracas_sim.kernel.compiler.jit import inline, noinline
from fracas_sim.kernel.compiler.vectors import bits_of
from fracas_sim.kernel.geometry.grid import square_of
from fracas_sim.kernel.geometry.maps.bodies import is_free, may_enter, update_occupants
from fracas_sim.kernel.geometry.maps.cells import cell_at
from fracas_sim.kernel.geometry.reach import in_range, is_known_enemy, nth_step, range_to_square, would_be_in_range
from fracas_sim.kernel.geometry.squares import listed_as_visible, ranges_to_each, ranges_to_square, squares_of
from fracas_sim.kernel.log import log_event
from fracas_sim.kernel.model.enums import Event, Feature, ReactOrder, Trigger
from fracas_sim.kernel.model.setup import FREE_ATTACK, NONE
from fracas_sim.kernel.model.state import Combatant, Fight
from fracas_sim.kernel.rules.abilities.attack_weapons import ability_range
from fracas_sim.kernel.rules.abilities.availability import ability_of, ready_abilities
from fracas_sim.kernel.rules.terrain.bodies import make_room_to_stand
from fracas_sim.kernel.rules.terrain.movement import Walk, after_moving, end_walk, plan_walk, walk_part
from fracas_sim.kernel.rules.triggers.granted_attacks import resolve_triggers
from fracas_sim.kernel.rules.triggers.passives import answer_event
from fracas_sim.kernel.rules.triggers.reactions import has_reaction_for

ENTERING: Final = 1 << Trigger.ENEMY_ENTERS


@noinline
def move_step_by_step(fight: Fight, mover: Combatant, to_x: int, to_y: int, metres: int) -> None:
    """As `move_toward`. The mover is put down only where a step crosses the range of an ability."""
    walk, stride, (x, y) = plan_walk(fight, mover, to_x, to_y, metres), mover.stride, square_of(fight, mover)
    walked = here = Walk(x, y, 0, 0, False)
    is_watched = _passes_enemy(fight, mover, walk)
    for number in range(1, (walk.metres + 1) * is_watched):
        x, y, cost = nth_step(fight, mover, to_x, to_y, number if uses(fight, Feature.MAP) else number - walked.metres)
        there = Walk(x, y, number, here.difficult + cost - 1, False)
        is_safe = number + there.difficult <= fight.turn.safe_metres
        for event in (Trigger.ENEMY_LEAVES.value, Trigger.ENEMY_ENTERS.value):
            inside, outside = (here, there) if event == Trigger.ENEMY_LEAVES else (there, here)
            if (
                has_triggers(fight, 1 << event)
                and _may_cross(fight, mover, inside, outside)
                and _mark_crossed(fight, mover, event, inside, outside, is_safe)
            ):
                walk_part(fight, mover, walked, inside)
                walked = inside
                _raise_for_crossed(fight, mover, event)
                if mover.stride != stride or not _can_go_on(fight, mover, walked, walk):
                    _stop_short(fight, mover, walked)
                    return
        here = there
    walk_part(fight, mover, walked, walk)
    end_walk(fight, mover, walk)


@inline
def _passes_enemy(fight: Fight, mover: Combatant, end: Walk) -> bool:
    """Whether the move could come within range of an ability. A quick test, which may pass for nobody."""
    found, reach, steps = 0, fight.setup.step_range, end.metres - (not has_triggers(fight, ENTERING))
    for number in range(group_number(mover.first_enemy), group_number(mover.last_enemy) + 1):
        group = fight.groups[number]
        to_start = ranges_to_each(fight, group, mover.index)
        to_both = to_start + ranges_to_square(squares_of(fight, group), end.x, end.y)
        is_near = (to_start <= reach + steps) & (to_both <= 2 * reach + end.metres)
        found |= bits_of(is_near & (listed_as_visible(fight, mover, group) | (fight.now.hidden_count > 0)))
    return found != 0


@inline
def _may_cross(fight: Fight, mover: Combatant, inside: Walk, outside: Walk) -> bool:
    """Another such test. With no walls, the second square must be the farther from an enemy that is near the first."""
    found = 0
    for number in range(group_number(mover.first_enemy), group_number(mover.last_enemy) + 1):
        group = fight.groups[number]
        ranges = ranges_to_square(squares_of(fight, group), inside.x, inside.y)
        is_farther = (ranges_to_square(squares_of(fight, group), outside.x, outside.y) > ranges) | uses(
            fight, Feature.MAP
        )
        is_visible = listed_as_visible(fight, mover, group) | (fight.now.hidden_count > 0)
        found |= bits_of((ranges <= fight.setup.step_range) & is_farther & is_visible)
    return found != 0


@noinline
def _mark_crossed(fight: Fight, mover: Combatant, event: int, inside: Walk, outside: Walk, is_safe: bool) -> bool:
    """Note the enemies' abilities that reach the first square and not the second. Returns whether any do."""
    found = 0
    for index in range(mover.first_enemy, mover.last_enemy + 1):
        enemy, slots = fight.combatants[index], 0
        if unlikely(range_to_square(fight, enemy, inside.x, inside.y) <= fight.setup.step_range):
            slots = _crossed_abilities(fight, enemy, mover, event, inside, outside) & ~(is_safe << FREE_ATTACK)
        fight.triggers.crossed[index], found = slots, found | slots
    return found != 0


@inline
def _crossed_abilities(
    fight: Fight, enemy: Combatant, mover: Combatant, event: int, inside: Walk, outside: Walk
) -> int:
    slots, crossed = watching_abilities(fight, enemy, mover, event), 0
    while slots:
        slot, slots = lowest_bit(slots), slots & (slots - 1)
        metres = ability_range(fight, enemy, ability_of(fight, enemy, slot))
        reaches = metres != NONE and would_be_in_range(fight, enemy, mover, inside.x, inside.y, metres)
        is_declined = ability_of(fight, enemy, slot).is_reaction and enemy.orders.react == ReactOrder.NEVER
        if reaches and not (is_declined or would_be_in_range(fight, enemy, mover, outside.x, outside.y, metres)):
            crossed |= 1 << slot
    return crossed


@inline
def watching_abilities(fight: Fight, enemy: Combatant, mover: Combatant, event: int) -> int:
    """A bit for each of its abilities that could now answer that event of the mover's steps."""
    is_watching = is_fighting(fight, enemy) & is_known_enemy(fight, enemy, mover.index)
    slots, found = (ready_abilities(fight, enemy) & stat_block_of(fight, enemy).enemy_answers[event]) * is_watching, 0
    while slots:
        slot, slots = lowest_bit(slots), slots & (slots - 1)
        ability = ability_of(fight, enemy, slot)
        found |= (
            ability.trigger == event and (not ability.is_reaction or has_reaction_for(fight, enemy, slot))
        ) << slot
    return found


@noinline
def would_draw_free_attack(fight: Fight, mover: Combatant, x: int, y: int) -> bool:
    """By leaving its square for that one, whatever the enemies' orders."""
    for index in range(mover.first_enemy, mover.last_enemy + 1):
        enemy = fight.combatants[index]
        if watching_abilities(fight, enemy, mover, Trigger.ENEMY_LEAVES.value) >> FREE_ATTACK & 1:
            reach = ability_range(fight, enemy, ability_of(fight, enemy, FREE_ATTACK))
            if in_range(fight, enemy, mover, reach) and not would_be_in_range(fight, enemy, mover, x, y, reach):
                return True
    return False


@noinline
def _raise_for_crossed(fight: Fight, mover: Combatant, event: int) -> None:
    for index in range(mover.first_enemy, mover.last_enemy + 1):
        if fight.triggers.crossed[index] != 0:
            answer_event(fight, fight.combatants[index], fight.triggers.crossed[index], event, mover, mover)
    resolve_triggers(fight)


@noinline
def _can_go_on(fight: Fight, mover: Combatant, walked: Walk, walk: Walk) -> bool:
    x, y = square_of(fight, mover)
    if fight.now.over or fight.turn.forfeit or x != walked.x or y != walked.y:
        return False
    if not uses(fight, Feature.MAP):
        return True
    update_occupants(fight)
    for number in range(walked.metres + 1, walk.metres):
        if not may_enter(fight, mover, fight.paths.route.steps[number].cell):
            return False
    return is_free(fight, mover, cell_at(fight, walk.x, walk.y))


@noinline
def _stop_short(fight: Fight, mover: Combatant, walked: Walk) -> None:
    """If it was passing through an ally, it cannot stay there (M5)."""
    end_walk(fight, mover, walked)
    fight.intent.weapon, (x, y) = NONE, square_of(fight, mover)  # Make it decide again.
    if uses(fight, Feature.MAP) and mover.health > 0 and make_room_to_stand(fight, mover):
        to_x, to_y = square_of(fight, mover)
        log_event(fight, Event.SHOVED, mover, to_x, to_y, range_to_square(fight, mover, x, y))
        after_moving(fight, mover)
