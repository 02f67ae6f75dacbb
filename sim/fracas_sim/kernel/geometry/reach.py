"""The three questions that the rules and the AI ask about space: range, walking cost and visibility.

On open ground one distance answers the first two, but callers must ask the question that they mean.
"""

from fracas_sim.kernel.accessors import uses
from fracas_sim.kernel.compiler.intrinsics import i64
from fracas_sim.kernel.compiler.jit import inline
from fracas_sim.kernel.geometry.grid import ground_at, metres_between, square_of
from fracas_sim.kernel.model.enums import Feature, GroundKind
from fracas_sim.kernel.model.setup import NONE
from fracas_sim.kernel.model.state import NO_ENEMY, Combatant, Fight

# Range: how far apart two things are, for weapons, abilities and areas.


@inline
def range_to_square(fight: Fight, combatant: Combatant, x: int, y: int) -> int:
    from_x, from_y = square_of(fight, combatant)
    return i64(metres_between(from_x, from_y, x, y))


@inline
def range_to(fight: Fight, combatant: Combatant, other: Combatant) -> int:
    x, y = square_of(fight, other)
    return range_to_square(fight, combatant, x, y)


@inline
def in_range(fight: Fight, combatant: Combatant, other: Combatant, metres: int) -> bool:
    return range_to(fight, combatant, other) <= metres


# Walking cost: how far someone must walk, and what each step takes. `rules/terrain/movement.py` turns metres into AP.


@inline
def metres_to_square(fight: Fight, mover: Combatant, x: int, y: int, within: int) -> int:
    """The metres that it must walk to be `within` range of the square."""
    return max(0, range_to_square(fight, mover, x, y) - within)


@inline
def metres_to_reach(fight: Fight, mover: Combatant, target: Combatant, within: int) -> int:
    """The metres that it must walk to be `within` range of the target."""
    x, y = square_of(fight, target)
    return metres_to_square(fight, mover, x, y, within)


@inline
def step_cost(fight: Fight, x: int, y: int) -> int:
    """The metres of movement that it takes to enter a square: two on difficult ground (G2)."""
    return 1 + (uses(fight, Feature.GROUND) and ground_at(fight, x, y, GroundKind.DIFFICULT) != NONE)


# Visibility: who can be targeted. `visibility.py` keeps it up to date.


@inline
def can_see(fight: Fight, viewer: Combatant, index: int) -> bool:
    """Whether that combatant is a standing enemy, and not hidden."""
    return fight.positions.visible[viewer.side].enemies[index] != NO_ENEMY
