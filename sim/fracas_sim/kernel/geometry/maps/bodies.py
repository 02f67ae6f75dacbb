"""The squares that combatants take, who may enter them, and the range between two bodies (M5)."""

from fracas_sim.kernel.compiler.intrinsics import i64, u64, unlikely
from fracas_sim.kernel.compiler.jit import inline, noinline
from fracas_sim.kernel.geometry.maps.cells import cell_of, cell_range
from fracas_sim.kernel.geometry.maps.sight import sees
from fracas_sim.kernel.model.pathfinding import UNREACHABLE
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
def part_count(fight: Fight, who: int) -> int:
    if is_plain(fight, who):
        return 1
    body = fight.map.bodies[who]
    return body.size * body.size if body.door == NONE else fight.map.doors[body.door].cell_count


@inline
def part_of(fight: Fight, who: int, cell: int, number: int) -> int:
    """One of the cells that it has with its `at` in `cell`, or NONE. A door has those from which it can be opened."""
    return cell if is_plain(fight, who) else _other_part_of(fight, who, cell, number)


@noinline
def _other_part_of(fight: Fight, who: int, cell: int, number: int) -> int:
    layout, body = fight.map, fight.map.bodies[who]
    if body.door != NONE:
        return layout.door_cells[layout.doors[body.door].first_cell + number]
    across, down = number % body.size, number // body.size
    is_taken = i64(layout.footprints[body.first_footprint + cell].taken >> u64(8 * down + across)) & 1 != 0
    return cell + down * layout.width + across if is_taken else NONE


@inline
def squeezes(fight: Fight, who: int, cell: int) -> bool:
    return not is_plain(fight, who) and fight.map.footprints[fight.map.bodies[who].first_footprint + cell].squeezes


@inline
def range_between(fight: Fight, who: int, cell: int, other: int, other_cell: int, max_range: int) -> int:
    """Between the nearest of their squares that see each other, or `UNREACHABLE` if that is over `max_range`.

    With a `max_range` of NONE it is the plain range, whatever is in the way.
    """
    if unlikely(not (is_plain(fight, who) & is_plain(fight, other))):
        return _range_between_parts(fight, who, cell, other, other_cell, max_range)
    metres = cell_range(fight, cell, other_cell)
    return metres if max_range == NONE or (metres <= max_range and sees(fight, other_cell, cell)) else UNREACHABLE


@noinline
def _range_between_parts(fight: Fight, who: int, cell: int, other: int, other_cell: int, max_range: int) -> int:
    best, to_door = UNREACHABLE, i64(is_door(fight, who) != is_door(fight, other))
    if who == other and cell == other_cell:
        return 0
    for second in range(part_count(fight, other)):
        far = part_of(fight, other, other_cell, second)
        for first in range(0 if far == NONE else part_count(fight, who)):
            near = part_of(fight, who, cell, first)
            metres = UNREACHABLE if near == NONE else cell_range(fight, near, far) + to_door
            if metres < best and (max_range == NONE or (metres <= max_range and sees(fight, far, near))):
                best = metres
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
        takes_room = combatant.health > 0 and who != without and not is_door(fight, who)
        for number in range(part_count(fight, who) if takes_room else 0):
            cell = part_of(fight, who, cell_of(fight, combatant), number)
            if cell != NONE and paths.occupants[cell] == 0:
                paths.occupants[cell], paths.occupied[count], count = who + 1, cell, count + 1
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
    for number in range(part_count(fight, mover.index)):
        part = part_of(fight, mover.index, cell, number)
        who = NONE if part == NONE else fight.paths.occupants[part] - 1
        if who != NONE and who != mover.index:
            other = fight.combatants[who]
            if not passes_allies or other.side != mover.side or other.is_object:
                return False
    return True
