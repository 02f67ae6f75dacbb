"""The questions of `reach.py`, asked of a vector of squares at once: those of a group, or those that a mover tries."""

from typing import NamedTuple

from fracas_sim.kernel.accessors import uses
from fracas_sim.kernel.compiler.intrinsics import lowest_bit
from fracas_sim.kernel.compiler.jit import inline, noinline
from fracas_sim.kernel.compiler.struct_types import pointer_address
from fracas_sim.kernel.compiler.structs import WIDTH, Mask, Vector
from fracas_sim.kernel.compiler.vectors import (
    Number,
    absolute,
    at,
    bits_of,
    broadcast,
    load_integers,
    mask_of,
    maximum,
    minimum,
    where,
)
from fracas_sim.kernel.geometry.grid import is_intact, square_of
from fracas_sim.kernel.model.enums import Feature, GroundKind
from fracas_sim.kernel.model.groups import Group
from fracas_sim.kernel.model.setup import Rect
from fracas_sim.kernel.model.state import NO_ENEMY, Combatant, Fight


class Squares(NamedTuple):
    x: Vector
    y: Vector


@inline
def _lanes_of(integers: list[int], group: Group) -> Vector:
    return load_integers(pointer_address(integers) + 4 * WIDTH * group.index)


@inline
def squares_of(fight: Fight, group: Group) -> Squares:
    return Squares(_lanes_of(fight.positions.x, group), _lanes_of(fight.positions.y, group))


@inline
def ranges_to_square(squares: Squares, x: float, y: float) -> Vector:
    return maximum(absolute(squares.x - x), absolute(squares.y - y))


@inline
def ranges_to(fight: Fight, squares: Squares, index: int) -> Vector:
    """To the combatant with that index."""
    return ranges_to_square(squares, fight.positions.x[index], fight.positions.y[index])


@inline
def metres_to_reach_each(fight: Fight, squares: Squares, index: int, within: Number) -> Vector:
    """The metres to walk between each square and that combatant, to be `within` range."""
    return maximum(ranges_to(fight, squares, index) - within, 0)


@inline
def visible_enemies(fight: Fight, viewer: Combatant, group: Group) -> Mask:
    return (_lanes_of(fight.positions.visible[viewer.side].enemies, group) < NO_ENEMY) & (group.side >= 0)


@inline
def steps_toward(fight: Fight, mover: Combatant, goals: Squares, metres: Vector) -> Squares:
    """The square that it would reach by moving that far toward each goal (C2)."""
    x, y = square_of(fight, mover)
    return Squares(
        x + maximum(-metres, minimum(metres, goals.x - x)), y + maximum(-metres, minimum(metres, goals.y - y))
    )


@inline
def square_at(squares: Squares, lane: int) -> tuple[int, int]:
    return int(at(squares.x, lane)), int(at(squares.y, lane))


@inline
def are_inside(bounds: Rect, squares: Squares) -> Mask:
    x, y = squares
    return (x >= bounds.west) & (x <= bounds.east) & (y >= bounds.south) & (y <= bounds.north)


@inline
def are_in_cover(fight: Fight, squares: Squares) -> Mask:
    return mask_of(_cover_bits(fight, squares) if uses(fight, Feature.GROUND) else 0)


@noinline
def _cover_bits(fight: Fight, squares: Squares) -> int:
    bits = 0
    for number in range(fight.setup.ground_count):
        rect = fight.setup.ground[number]
        if rect.kind == GroundKind.COVER and is_intact(fight, rect):
            bits |= bits_of(are_inside(rect.bounds, squares))
    return bits


@inline
def sum_within(fight: Fight, centres: Squares, radius: int, group: Group, values: Vector) -> Vector:
    """For each centre, the sum of the values of those in the group who are within the radius of it."""
    sums, lanes = broadcast(0), bits_of(values != 0)
    while lanes:
        lane = lowest_bit(lanes)
        lanes &= lanes - 1
        sums += where(ranges_to(fight, centres, WIDTH * group.index + lane) <= radius, at(values, lane), 0)
    return sums
