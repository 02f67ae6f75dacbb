"""The `target` order of `simple` on a map, where nearest means by the cost of a cheapest way (T)."""

from fracas_sim.kernel.ai.targeting import NO_TARGET, first_safe_weapon
from fracas_sim.kernel.compiler.jit import inline, noinline
from fracas_sim.kernel.geometry.maps.bodies import extent_of, is_free
from fracas_sim.kernel.geometry.maps.cells import cell_of
from fracas_sim.kernel.geometry.maps.routes import cost_of_sight
from fracas_sim.kernel.geometry.maps.search import aim_at, cost_to, nth_cell, start_search
from fracas_sim.kernel.geometry.reach import is_known_enemy, range_to
from fracas_sim.kernel.geometry.visibility import INDEX_BITS, INDEX_MASK
from fracas_sim.kernel.model.enums import TargetOrder
from fracas_sim.kernel.model.maps.path_search import UNREACHABLE
from fracas_sim.kernel.model.setup import NONE
from fracas_sim.kernel.model.state import Combatant, Fight
from fracas_sim.kernel.rng import random_below
from fracas_sim.kernel.rules.gear.weapons import weapon_of


@noinline
def ordered_target_on_map(fight: Fight, actor: Combatant) -> int:
    """NONE if it can get at no enemy. One search serves for them all, and stops once it could change nothing."""
    paths, search, goal, best, number = fight.paths, fight.paths.search, _aim_at_enemies(fight, actor), NO_TARGET, 0
    start_search(fight, search, actor.index, cell_of(fight, actor), True, UNREACHABLE, goal)
    cell, is_in_doubt = nth_cell(fight, search, 0), goal != NONE
    while cell != NONE and is_in_doubt:
        for index in range(actor.first_enemy, actor.last_enemy + 1 if is_free(fight, actor, cell) else 0):
            if paths.floors[index] <= cost_to(search, cell) < paths.costs[index]:
                target_cell = cell_of(fight, fight.combatants[index])
                cost = (
                    cost_to(search, cell)
                    + cost_of_sight(fight, actor, cell, index, target_cell, paths.ranges[index])[0]
                )
                if cost < paths.costs[index]:
                    paths.costs[index], best = cost, min(best, _key(fight, actor, index, cost))
        is_in_doubt, number = _could_change(fight, actor, best, search.priority), number + 1
        cell = nth_cell(fight, search, number) if is_in_doubt else NONE
    if best == NO_TARGET:
        return NONE
    return _any_reached(fight, actor) if actor.orders.target == TargetOrder.RANDOM else best & INDEX_MASK


@inline
def _aim_at_enemies(fight: Fight, actor: Combatant) -> int:
    """Note for each the range of its weapon, and the least that the way could cost. Returns the nearest's cell."""
    paths, goal, nearest = fight.paths, NONE, UNREACHABLE
    for index in range(actor.first_enemy, actor.last_enemy + 1):
        enemy, paths.costs[index], paths.floors[index] = fight.combatants[index], UNREACHABLE, UNREACHABLE
        if is_known_enemy(fight, actor, index):
            within = paths.ranges[index] = weapon_of(fight, actor, first_safe_weapon(fight, actor, enemy)).range
            unfolding = extent_of(fight, actor.index)  # A step out of a squeeze can bring it this much nearer.
            paths.floors[index] = max(0, range_to(fight, actor, enemy) - within - unfolding)
            aim_at(fight, actor, index, cell_of(fight, enemy), within, goal == NONE)
            if paths.floors[index] < nearest:
                goal, nearest = cell_of(fight, enemy), paths.floors[index]
    return goal


@inline
def _key(fight: Fight, actor: Combatant, index: int, cost: int) -> int:
    """The lowest is the one that the order selects."""
    health = fight.combatants[index].health * (actor.orders.target == TargetOrder.WEAKEST)
    return health << 32 | cost << INDEX_BITS | index


@inline
def _could_change(fight: Fight, actor: Combatant, best: int, lowest: int) -> bool:
    """Whether going on could change the choice, when no way that is still to be found costs less than `lowest`."""
    paths, is_random = fight.paths, actor.orders.target == TargetOrder.RANDOM
    for index in range(actor.first_enemy, actor.last_enemy + 1):
        cost = max(lowest, paths.floors[index])
        if cost < paths.costs[index] and (
            paths.costs[index] == UNREACHABLE if is_random else _key(fight, actor, index, cost) < best
        ):
            return True
    return False


@inline
def _any_reached(fight: Fight, actor: Combatant) -> int:
    chosen, found = NONE, 0
    for index in range(actor.first_enemy, actor.last_enemy + 1):
        if fight.paths.costs[index] < UNREACHABLE:
            found += 1
            chosen = index if random_below(fight, found) == 0 else chosen  # Reservoir sampling.
    return chosen
