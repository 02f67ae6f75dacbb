"""The three questions that the rules and the AI ask about space: range, walking cost and sight.

On open ground one distance answers them all, but callers must ask the question that they mean.
"""

from fracas_sim.kernel.accessors import group_number, uses
from fracas_sim.kernel.compiler.intrinsics import i64
from fracas_sim.kernel.compiler.jit import inline, noinline
from fracas_sim.kernel.compiler.vectors import at
from fracas_sim.kernel.geometry.grid import (
    caches_ranges,
    is_on_border,
    metres_between,
    square_of,
    step_cost,
    step_toward,
)
from fracas_sim.kernel.geometry.maps.bodies import range_between
from fracas_sim.kernel.geometry.maps.cells import cell_at, cell_of, square_of_cell
from fracas_sim.kernel.geometry.maps.distances import walk_between
from fracas_sim.kernel.geometry.maps.places import is_out_of_sight, is_place
from fracas_sim.kernel.geometry.maps.separation import metres_by_survey
from fracas_sim.kernel.model.enums import Feature
from fracas_sim.kernel.model.maps.path_search import UNREACHABLE
from fracas_sim.kernel.model.maps.pathfinding import FAR_METRES, Place
from fracas_sim.kernel.model.setup import NONE
from fracas_sim.kernel.model.state import NO_ENEMY, Combatant, Fight

# Range: how far apart two things are, for weapons, abilities and areas.


@inline
def range_to_square(fight: Fight, combatant: Combatant, x: int, y: int) -> int:
    """From the square of its `at`, whatever is in the way."""
    from_x, from_y = square_of(fight, combatant)
    return i64(metres_between(from_x, from_y, x, y))


@inline
def range_to(fight: Fight, combatant: Combatant, other: Combatant) -> int:
    """Whatever is in the way."""
    if uses(fight, Feature.MAP):
        return _range_on_map(fight, combatant, other, NONE)
    return _range_in_the_open(fight, combatant, other)


@inline
def _range_in_the_open(fight: Fight, combatant: Combatant, other: Combatant) -> int:
    if caches_ranges():
        return fight.positions.ranges[combatant.index].metres[other.index]
    x, y = square_of(fight, other)
    return range_to_square(fight, combatant, x, y)


@inline
def range_in_sight(fight: Fight, combatant: Combatant, other: Combatant) -> int:
    """On a map, between the nearest of their squares that see each other (M5), or `UNREACHABLE`."""
    if uses(fight, Feature.MAP):
        return _range_on_map(fight, combatant, other, UNREACHABLE - 1)
    return range_to(fight, combatant, other)


@inline
def in_range(fight: Fight, combatant: Combatant, other: Combatant, metres: int) -> bool:
    """On a map, that needs sight too (M3)."""
    if uses(fight, Feature.MAP):
        return _range_on_map(fight, combatant, other, metres) <= metres
    return _range_in_the_open(fight, combatant, other) <= metres


@noinline
def _range_on_map(fight: Fight, combatant: Combatant, other: Combatant, max_range: int) -> int:
    cell, other_cell = cell_of(fight, combatant), cell_of(fight, other)
    return range_between(fight, combatant.index, cell, other.index, other_cell, max_range)


@inline
def would_be_in_range(fight: Fight, combatant: Combatant, mover: Combatant, x: int, y: int, metres: int) -> bool:
    """As `in_range`, if the mover stood on that square."""
    if uses(fight, Feature.MAP):
        cell = cell_of(fight, combatant)
        return range_between(fight, combatant.index, cell, mover.index, cell_at(fight, x, y), metres) <= metres
    return range_to_square(fight, combatant, x, y) <= metres


@noinline
def reaches_square(fight: Fight, combatant: Combatant, x: int, y: int, metres: int) -> bool:
    if uses(fight, Feature.MAP):
        cell = cell_of(fight, combatant)
        return range_between(fight, combatant.index, cell, NONE, cell_at(fight, x, y), metres) <= metres
    return range_to_square(fight, combatant, x, y) <= metres


@noinline
def is_at_edge(fight: Fight, combatant: Combatant) -> bool:
    if uses(fight, Feature.MAP):
        return is_place(fight, combatant, cell_of(fight, combatant), Place.EDGE.value, 0)
    x, y = square_of(fight, combatant)
    return is_on_border(fight.now.bounds, x, y)


# Walking cost: how far someone must walk, and what each step takes. `rules/terrain/movement.py` turns metres into AP.
# On a map the first two are estimates, and `maps/routes.py` finds the way itself.


@inline
def metres_to_square(fight: Fight, mover: Combatant, x: int, y: int, within: int) -> int:
    """The metres that it must walk to be `within` range of the square."""
    if uses(fight, Feature.MAP):
        return max(0, min(FAR_METRES, walk_between(fight, cell_at(fight, x, y), cell_of(fight, mover))) - within)
    return max(0, range_to_square(fight, mover, x, y) - within)


@inline
def metres_to_reach(fight: Fight, mover: Combatant, target: Combatant, within: int) -> int:
    """The metres that it must walk to be `within` range of the target."""
    if uses(fight, Feature.MAP):
        return _metres_on_map(fight, mover, target, within)
    return max(0, _range_in_the_open(fight, mover, target) - within)


@noinline
def _metres_on_map(fight: Fight, mover: Combatant, target: Combatant, within: int) -> int:
    if in_range(fight, mover, target, within):
        return 0
    return max(1, int(at(metres_by_survey(fight, mover.index, group_number(target.index), within), target.index)))


@inline
def nth_step(fight: Fight, mover: Combatant, to_x: int, to_y: int, number: int) -> tuple[int, int, int]:
    """The square that a move enters with that step, from 1, and the metres of movement that the step takes."""
    if uses(fight, Feature.MAP):
        steps = fight.paths.route.steps
        x, y = square_of_cell(fight, steps[number].cell)
        return x, y, steps[number].metres - steps[number - 1].metres
    x, y = step_toward(fight, mover, to_x, to_y, number)
    return x, y, step_cost(fight, x, y)


# Sight: who can be targeted. `visibility.py` keeps the list of those who are not hidden up to date.


@inline
def is_known_enemy(fight: Fight, viewer: Combatant, index: int) -> bool:
    """Whether that combatant is a standing enemy, and not hidden. Everyone knows where those are (M3)."""
    return fight.positions.visible[viewer.side].enemies[index] != NO_ENEMY


@inline
def in_sight(fight: Fight, combatant: Combatant, other: Combatant) -> bool:
    return in_range(fight, combatant, other, UNREACHABLE - 1)


@inline
def is_unseen(fight: Fight, combatant: Combatant) -> bool:
    """Whether walls or doors keep it out of every enemy's sight."""
    is_on_map = uses(fight, Feature.MAP) and fight.map.is_real
    return is_on_map and is_out_of_sight(fight, combatant, cell_of(fight, combatant))
