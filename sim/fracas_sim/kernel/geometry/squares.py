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
from fracas_sim.kernel.geometry.grid import caches_ranges, is_intact, square_of
from fracas_sim.kernel.geometry.maps.separation import (
    Separation,
    metres_by_survey,
    metres_to_close,
    separation_from_squares,
    survey_of,
)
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
    """To the `at` of the combatant with that index, whatever is in the way."""
    return ranges_to_square(squares, fight.positions.x[index], fight.positions.y[index])


@inline
def ranges_to_each(fight: Fight, group: Group, index: int) -> Vector:
    """From each of the group to the `at` of the combatant with that index, whatever is in the way."""
    if caches_ranges():
        return load_integers(pointer_address(fight.positions.ranges[index].metres))
    return ranges_to(fight, squares_of(fight, group), index)


@inline
def separation_of(fight: Fight, group: Group, index: int) -> Separation:
    """From the combatant with that index to each of the group."""
    if uses(fight, Feature.MAP):
        survey = survey_of(fight, index, group.index)
        return Separation(survey.range, survey.walk, survey.to_sight)
    return _in_the_open(ranges_to_each(fight, group, index))


@inline
def separation_at(fight: Fight, squares: Squares, mover: Combatant, index: int, opens: int = 0) -> Separation:
    """From the combatant with that index to the mover, if it stood on each square."""
    if uses(fight, Feature.MAP):
        return separation_from_squares(fight, index, squares.x, squares.y, mover.index, opens)
    return _in_the_open(ranges_to(fight, squares, index))


@inline
def _in_the_open(ranges: Vector) -> Separation:
    return Separation(ranges, ranges, broadcast(0))


@inline
def open_range(fight: Fight, separation: Separation, within: Number) -> Vector:
    """The range at which, on open ground, a weapon that reaches `within` would need the same walk."""
    if uses(fight, Feature.MAP):
        metres = metres_to_close(separation, within)
        return where(metres > 0, metres + within, separation.range)
    return separation.range


@inline
def are_in_range(fight: Fight, group: Group, index: int, metres: int) -> Mask:
    """Of the combatant with that index, and in its sight."""
    ranges, _walk, to_sight = separation_of(fight, group, index)
    return (ranges <= metres) & (to_sight == 0)


@inline
def metres_to_reach_each(fight: Fight, group: Group, index: int, within: Number) -> Vector:
    """The metres to walk between each of the group and that combatant, to be `within` range."""
    if uses(fight, Feature.MAP):
        return metres_by_survey(fight, index, group.index, within)
    return maximum(ranges_to_each(fight, group, index) - within, 0)


@inline
def visible_enemies(fight: Fight, viewer: Combatant, group: Group) -> Mask:
    return listed_as_visible(fight, viewer, group) & (group.side >= 0)


@inline
def listed_as_visible(fight: Fight, viewer: Combatant, group: Group) -> Mask:
    """Lanes with nobody may be set. It works in fights that never fill the groups in."""
    return _lanes_of(fight.positions.visible[viewer.side].enemies, group) < NO_ENEMY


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
    return cover_grades(fight, squares) > 0 if uses(fight, Feature.GROUND) else mask_of(0)


@noinline
def cover_grades(fight: Fight, squares: Squares) -> Vector:
    grades = broadcast(0)
    for number in range(fight.setup.ground_count):
        rect = fight.setup.ground[number]
        if rect.kind == GroundKind.COVER and is_intact(fight, rect):
            grades = maximum(grades, where(are_inside(rect.bounds, squares), rect.grade, 0))
    return grades


@inline
def sum_within(fight: Fight, centres: Group, radius: int, group: Group, values: Vector) -> Vector:
    """For each centre, the sum of the values of those in the group who are within the radius of it."""
    sums, lanes = broadcast(0), bits_of(values != 0)
    while lanes:
        lane = lowest_bit(lanes)
        lanes &= lanes - 1
        sums += where(are_in_range(fight, centres, WIDTH * group.index + lane, radius), at(values, lane), 0)
    return sums
