"""The one search for cheapest ways on a map: Dijkstra's with a bucket queue, or A*.

Callers ask for the cells in order, with `nth_cell`, and it goes no further than they do.
"""

from typing import Final

from fracas_sim import limits
from fracas_sim.kernel.compiler.intrinsics import i64, lowest_bit, select, u64, unlikely
from fracas_sim.kernel.compiler.jit import inline, noinline
from fracas_sim.kernel.geometry.maps.bodies import extent_of, is_door, is_plain, update_occupants
from fracas_sim.kernel.geometry.maps.cells import (
    cell_of,
    cell_range,
    direction_toward,
    is_step_open,
    neighbour,
    square_of_cell,
)
from fracas_sim.kernel.geometry.maps.step_costs import route_cost, table_cost
from fracas_sim.kernel.geometry.maps.tables import entry_of, tables_of
from fracas_sim.kernel.model.maps.map_tables import NEAR_METRES
from fracas_sim.kernel.model.maps.path_search import QUEUE_BUCKETS, UNREACHABLE, PathSearch
from fracas_sim.kernel.model.maps.segments import DIRECTIONS
from fracas_sim.kernel.model.setup import NONE
from fracas_sim.kernel.model.state import Combatant, Fight

ANYONE_ON_FOOT: Final = -2  # In place of a mover: it counts steps, past any bodies but through no shut door.


@inline
def search_from(fight: Fight, mover: Combatant, opens_doors: bool, limit: int) -> PathSearch:
    """Dijkstra's search from where it stands. If the last one was the same, that goes on."""
    search = fight.paths.search
    is_same = (search.mover == mover.index) & (search.opens_doors == opens_doors) & (search.limit == limit)
    if not is_same & (search.goal == NONE) & (search.version == fight.paths.version):
        start_search(fight, search, mover.index, cell_of(fight, mover), opens_doors, limit, NONE)
    return search


@noinline
def start_search(fight: Fight, search: PathSearch, mover: int, cell: int, doors: bool, limit: int, goal: int) -> None:
    """For A*, first call `aim_at`, or set `uses_tables`. With a `cell` of NONE, call `add_start` next."""
    update_occupants(fight)
    search.base -= 2 * UNREACHABLE
    search.version, search.mover, search.opens_doors = fight.paths.version, mover, doors
    search.limit, search.goal, search.filled = limit, goal, u64(0)
    search.settled_count = search.expanded_count = search.entry_count = 0
    search.priority = _heuristic(fight, search, cell)
    if cell != NONE:
        add_start(search, cell, search.priority)


@inline
def aim_at(fight: Fight, mover: Combatant, target: int, goal: int, within: int, is_first: bool) -> None:
    """Add to the next search's aim every square from which the mover could have that target `within` range."""
    search, (x, y) = fight.paths.search, square_of_cell(fight, goal)
    within += limits.MAP_METRES * is_door(fight, target)
    before, after = within + extent_of(fight, mover.index), within + extent_of(fight, target)
    aim, search.uses_tables = search.aim, False
    if is_first:
        aim.west, aim.south, aim.east, aim.north = x, y, x, y
    aim.west, aim.south = min(aim.west, x - before), min(aim.south, y - before)
    aim.east, aim.north = max(aim.east, x + after), max(aim.north, y + after)


@inline
def _heuristic(fight: Fight, search: PathSearch, cell: int) -> int:
    if search.goal == NONE:
        return 0
    if search.uses_tables:
        return guided_estimate(fight, search.goal, cell)
    (x, y), aim = square_of_cell(fight, cell), search.aim
    return max(0, aim.west - x, x - aim.east, aim.south - y, y - aim.north)


@inline
def add_start(search: PathSearch, cell: int, priority: int) -> None:
    search.nodes[cell].key, search.nodes[cell].is_settled = search.base, False
    _push(search, cell, priority)


@inline
def cost_to(search: PathSearch, cell: int) -> int:
    """`UNREACHABLE` or more if the search has not got there."""
    return search.nodes[cell].key - search.base


@inline
def nth_cell(fight: Fight, search: PathSearch, number: int) -> int:
    """Or NONE if there are no more. Ask for them in order, from 0."""
    return search.settled[number] if number < search.settled_count else _settle_next(fight, search)


@inline
def guided_estimate(fight: Fight, goal: int, cell: int) -> int:
    """The metres to the goal of the last `guide_toward`, by its tables."""
    tables = tables_of(fight)
    walk = entry_of(fight, tables.pinned, goal, cell).walk if cell_range(fight, goal, cell) <= NEAR_METRES else 0
    if unlikely(walk == 0):
        far = 0 if tables.guide == NONE else tables.far[tables.guide].walks[cell] + tables.guide_offset
        return max(NEAR_METRES + 1, min(UNREACHABLE, far))
    return walk - 1


@noinline
def _settle_next(fight: Fight, search: PathSearch) -> int:
    if search.expanded_count < search.settled_count:
        _expand(fight, search, search.settled[search.expanded_count])
        search.expanded_count += 1
    while search.filled != 0:
        shift = u64(search.priority & QUEUE_BUCKETS - 1)
        search.priority += lowest_bit(i64(search.filled >> shift | search.filled << (-shift & u64(QUEUE_BUCKETS - 1))))
        bucket = search.priority & QUEUE_BUCKETS - 1
        entry = search.entries[search.buckets[bucket]]
        search.buckets[bucket] = entry.next
        search.filled &= ~(u64(entry.next == NONE) << u64(bucket))
        if not search.nodes[entry.cell].is_settled:
            search.nodes[entry.cell].is_settled, search.settled[search.settled_count] = True, entry.cell
            search.settled_count += 1
            return entry.cell
    return NONE


@inline
def _expand(fight: Fight, search: PathSearch, cell: int) -> None:
    square, so_far, goal = fight.map.cells[cell], cost_to(search, cell), search.goal
    special = square.special if is_plain(fight, max(NONE, search.mover)) else -1
    first = (
        0 if goal == NONE else direction_toward(fight, cell, goal) + 1
    )  # The straightest is queued last, to be next.
    worth_trying = 0  # A bit for each direction, found with no branch that the CPU would mispredict.
    for direction in range(DIRECTIONS):
        to = cell + (square.steps >> direction & 1) * fight.map.offsets[direction]
        worth_trying |= (cost_to(search, to) > so_far + (goal != NONE)) << direction
    worth_trying = (worth_trying * 0x101 >> first) & 0xFF * (so_far < search.limit)
    while worth_trying:
        direction, worth_trying = first + lowest_bit(worth_trying) & 7, worth_trying & worth_trying - 1
        to, cost = neighbour(fight, cell, direction), 1
        node, known = search.nodes[to], cost_to(search, to)
        if unlikely((known < UNREACHABLE) & node.is_settled):
            continue
        if unlikely(special >> direction & 1 | fight.paths.occupants[to] != 0):
            cost = _special_cost(fight, search, cell, direction)
        if cost != NONE and so_far + cost < known:
            node.key, node.direction, node.is_settled = search.base + so_far + cost, direction, False
            _push(search, to, so_far + cost + _heuristic(fight, search, to))
        elif goal == NONE:  # Of equal ways, prefer the one that ends with a straight step.
            is_straighter = (cost != NONE) & (so_far + cost == known) & (direction & 1 == 0)
            node.direction = select(is_straighter, direction, node.direction)


@noinline
def _special_cost(fight: Fight, search: PathSearch, cell: int, direction: int) -> int:
    if search.mover == NONE:
        return table_cost(fight, cell, direction)
    if search.mover == ANYONE_ON_FOOT:
        return 1 if is_step_open(fight, cell, direction) else NONE
    return route_cost(fight, fight.combatants[search.mover], cell, direction, search.opens_doors)


@inline
def _push(search: PathSearch, cell: int, priority: int) -> None:
    """With a heuristic the priority can fall, or pass the last bucket. That at worst lengthens the route."""
    search.priority = min(search.priority, priority)
    bucket = min(search.priority + QUEUE_BUCKETS - 1, priority) & QUEUE_BUCKETS - 1
    entry = search.entries[search.entry_count]
    entry.cell, entry.next = cell, select(i64(search.filled >> u64(bucket)) & 1 != 0, search.buckets[bucket], NONE)
    search.buckets[bucket], search.entry_count = search.entry_count, search.entry_count + 1
    search.filled |= u64(1) << u64(bucket)
