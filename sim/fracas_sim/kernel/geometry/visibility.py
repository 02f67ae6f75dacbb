"""Keeps the lists of the enemies that each side can see, and searches them with vector instructions."""

from typing import Final

from fracas_sim.kernel.accessors import group_count, uses
from fracas_sim.kernel.compiler.intrinsics import i32, i64, select, unlikely
from fracas_sim.kernel.compiler.jit import inline, noinline
from fracas_sim.kernel.compiler.struct_types import pointer_address
from fracas_sim.kernel.compiler.structs import WIDTH
from fracas_sim.kernel.compiler.vectors import best_lane, lane_numbers, load_integers, where
from fracas_sim.kernel.geometry.grid import metres_between, square_of
from fracas_sim.kernel.geometry.maps.separation import survey_of
from fracas_sim.kernel.model.enums import Feature
from fracas_sim.kernel.model.maps.path_search import UNREACHABLE
from fracas_sim.kernel.model.setup import LANES, NONE
from fracas_sim.kernel.model.state import NO_ENEMY, Combatant, Fight

# A search takes the minimum of keys whose low bits are the combatant's index, so ties go to the first listed.
INDEX_BITS: Final = 8
INDEX_MASK: Final = (1 << INDEX_BITS) - 1


@inline
def init_visible_enemies(fight: Fight, side: int) -> None:
    enemies = fight.positions.visible[side].enemies
    for index in range(fight.setup.count):
        combatant = fight.combatants[index]
        enemies[index] = select((combatant.side != side) & (combatant.health > 0), index, NO_ENEMY)
    for lane in range(LANES):
        enemies[fight.setup.count + lane] = NO_ENEMY


@inline
def set_visible(fight: Fight, combatant: Combatant, visible: bool) -> None:
    for side in range(fight.setup.sides):
        enemies = fight.positions.visible[side].enemies
        enemies[combatant.index] = select(visible & (side != combatant.side), combatant.index, NO_ENEMY)


@inline
def set_enemy_span(fight: Fight, combatant: Combatant) -> None:
    """Record the range of indices that contains all its enemies, to shorten searches."""
    first, last = fight.setup.count, 0
    for index in range(fight.setup.count):
        if fight.fresh[index].side != combatant.side:
            first, last = min(first, index), index
    combatant.first_enemy, combatant.last_enemy = first, last


@inline
def nearest_enemy(fight: Fight, actor: Combatant) -> int:
    """The index of the nearest visible enemy, the first listed among equals. NONE if all are hidden or absent."""
    if uses(fight, Feature.MAP):
        return _nearest_on_foot(fight, actor)
    positions, visible = fight.positions, fight.positions.visible[actor.side]
    x, y = square_of(fight, actor)
    best, first = i32(NO_ENEMY), actor.first_enemy
    while True:
        for lane in range(LANES):
            metres = metres_between(x, y, positions.x[first + lane], positions.y[first + lane])
            best = min(best, i32(metres * (1 << INDEX_BITS) | visible.enemies[first + lane]))
        first += LANES
        if not unlikely(first <= actor.last_enemy):
            break
    return NONE if uses(fight, Feature.GROUND | Feature.ARRIVALS) and best == NO_ENEMY else i64(best) & INDEX_MASK


@noinline
def _nearest_on_foot(fight: Fight, actor: Combatant) -> int:
    """An object counts only if there is nobody else."""
    best, nearest = -2.0 * UNREACHABLE, NONE
    for number in range(group_count(fight)):
        group, enemies = fight.groups[number], pointer_address(fight.positions.visible[actor.side].enemies)
        is_known = (load_integers(enemies + 4 * WIDTH * number) < NO_ENEMY) & (
            lane_numbers() < fight.setup.count - WIDTH * number
        )
        walks = survey_of(fight, actor.index, number).walk + UNREACHABLE * group.is_object
        score, lane = best_lane(where(is_known, -walks, best))
        best, nearest = (score, WIDTH * number + lane) if score > best else (best, nearest)
    return nearest
