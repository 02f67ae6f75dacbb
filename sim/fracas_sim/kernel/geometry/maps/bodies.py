"""The squares that combatants take, who may enter them, and the range between two bodies (M5)."""

from fracas_sim.kernel.compiler.intrinsics import i64, lowest_bit, unlikely
from fracas_sim.kernel.compiler.jit import inline, noinline
from fracas_sim.kernel.geometry.maps.cells import cell_of, cell_range, square_of_cell
from fracas_sim.kernel.geometry.maps.sight import sees
from fracas_sim.kernel.model.maps.path_search import UNREACHABLE
from fracas_sim.kernel.model.setup import NONE
from fracas_sim.kernel.model.state import Combatant, Fight


@inline
def is_plain(fight: Fight, who: int) -> bool:
    """Here and below, `who` may be NONE for a lone square."""
    return who == NONE or fight.map.bodies[who].is_plain


@inline
def is_door(fight: Fight, who: int) -> bool:
    return who != NONE and fight.map.bodies[who].door != NONE


@inline
def parts_of(fight: Fight, who: int, cell: int) -> int:
    """A bit for each square that it would take with its `at` in that cell, to pass to `first_part`."""
    if is_plain(fight, who) or is_door(fight, who):
        return 1
    return i64(fight.map.footprints[fight.map.bodies[who].first_footprint + cell].taken)


@inline
def first_part(fight: Fight, cell: int, parts: int) -> int:
    return cell + (lowest_bit(parts) >> 3) * fight.map.width + (lowest_bit(parts) & 7)


@inline
def extent_of(fight: Fight, who: int) -> int:
    """How far its block goes beyond its `at`."""
    return 0 if who == NONE else fight.map.extents[who]


@inline
def squeezes(fight: Fight, who: int, cell: int) -> bool:
    return not is_plain(fight, who) and fight.map.footprints[fight.map.bodies[who].first_footprint + cell].squeezes


@inline
def range_between(fight: Fight, who: int, cell: int, other: int, other_cell: int, max_range: int) -> int:
    """Between the nearest of their squares that see each other, or `UNREACHABLE` if that is over `max_range`.

    With a `max_range` of NONE it is the plain range, whatever is in the way.
    """
    if unlikely(not (is_plain(fight, who) & is_plain(fight, other))):
        if is_door(fight, who) | is_door(fight, other):
            return _range_to_door(fight, who, cell, other, other_cell, max_range)
        return _range_between_parts(fight, who, cell, other, other_cell, max_range)
    metres = cell_range(fight, cell, other_cell)
    return metres if max_range == NONE or (metres <= max_range and sees(fight, other_cell, cell)) else UNREACHABLE


@noinline
def _range_between_parts(fight: Fight, who: int, cell: int, other: int, other_cell: int, max_range: int) -> int:
    (x, y), (to_x, to_y), best = square_of_cell(fight, cell), square_of_cell(fight, other_cell), UNREACHABLE
    least = max(0, max(to_x - x, to_y - y) - extent_of(fight, who), max(x - to_x, y - to_y) - extent_of(fight, other))
    far_parts = parts_of(fight, other, other_cell) * (max_range == NONE or least <= max_range)
    while far_parts and best > least:
        far, near_parts = first_part(fight, other_cell, far_parts), parts_of(fight, who, cell)
        far_parts &= far_parts - 1
        while near_parts and best > least:
            near, near_parts = first_part(fight, cell, near_parts), near_parts & near_parts - 1
            metres = cell_range(fight, near, far)
            if metres < best and (max_range == NONE or (metres <= max_range and sees(fight, far, near))):
                best = metres
    return best


@noinline
def _range_to_door(fight: Fight, who: int, cell: int, other: int, other_cell: int, max_range: int) -> int:
    """1 m more than to the nearest square from which it can be opened (M4). Either may be the door, or both."""
    if who == other:
        return 0
    if not is_door(fight, other):
        who, cell, other = other, other_cell, who
    door, best = fight.map.doors[fight.map.bodies[other].door], UNREACHABLE
    for number in range(door.first_cell, door.first_cell + door.cell_count * (max_range != 0)):
        within = NONE if max_range == NONE else max_range - 1
        best = min(best, 1 + _range_between_parts(fight, who, cell, NONE, fight.map.door_cells[number], within))
    return best


@inline
def update_occupants(fight: Fight) -> None:
    """Call it before `may_enter` or `is_free`."""
    if fight.paths.occupants_version != fight.paths.version:
        list_occupants(fight, NONE)


@noinline
def list_occupants(fight: Fight, without: int) -> None:
    paths, count = fight.paths, 0
    for number in range(paths.occupied_count):
        paths.occupants[paths.occupied[number]] = 0
    for who in range(fight.setup.count if fight.map.blocking else 0):
        combatant = fight.combatants[who]
        cell = cell_of(fight, combatant)
        parts = parts_of(fight, who, cell) * (combatant.health > 0 and who != without and not is_door(fight, who))
        while parts:
            part, parts = first_part(fight, cell, parts), parts & parts - 1
            if paths.occupants[part] == 0:
                paths.occupants[part], paths.occupied[count], count = who + 1, part, count + 1
    paths.occupied_count, paths.occupants_version = count, paths.version


@inline
def may_enter(fight: Fight, mover: Combatant, cell: int) -> bool:
    """Whether it would be on no standing enemy or object there."""
    return _has_room(fight, mover, cell, True)


@inline
def is_free(fight: Fight, mover: Combatant, cell: int) -> bool:
    """Whether it would be on nobody else who is standing, and so may stop there."""
    if is_plain(fight, mover.index):
        return (fight.paths.occupants[cell] == 0) | (fight.paths.occupants[cell] == mover.index + 1)
    return _has_room(fight, mover, cell, False)


@noinline
def _has_room(fight: Fight, mover: Combatant, cell: int, passes_allies: bool) -> bool:
    parts = parts_of(fight, mover.index, cell)
    while parts:
        who, parts = fight.paths.occupants[first_part(fight, cell, parts)] - 1, parts & parts - 1
        if who != NONE and who != mover.index:
            other = fight.combatants[who]
            if not passes_allies or other.side != mover.side or other.is_object:
                return False
    return True
