"""The `target` order: nearest, weakest or random (T)."""

from fracas_sim.kernel.compiler.intrinsics import unlikely
from fracas_sim.kernel.compiler.jit import inline, noinline
from fracas_sim.kernel.geometry.reach import can_see, range_to
from fracas_sim.kernel.geometry.visibility import INDEX_BITS, INDEX_MASK, nearest_enemy
from fracas_sim.kernel.model.enums import TargetOrder
from fracas_sim.kernel.model.setup import NONE
from fracas_sim.kernel.model.state import Combatant, Fight
from fracas_sim.kernel.rng import random_below


@inline
def needs_target(fight: Fight) -> bool:
    """A target is kept until it is down or the turn ends."""
    return fight.intent.target == NONE


@inline
def ordered_target(fight: Fight, actor: Combatant) -> int:
    """The index of the enemy that the order selects, or NONE if every enemy is hidden."""
    if unlikely(actor.orders.target != TargetOrder.NEAREST):
        wants_weakest = actor.orders.target == TargetOrder.WEAKEST
        return _weakest_enemy(fight, actor) if wants_weakest else _random_enemy(fight, actor)
    return nearest_enemy(fight, actor)


@noinline
def _weakest_enemy(fight: Fight, actor: Combatant) -> int:
    best = none = 2**63 - 1
    for index in range(fight.setup.count):
        if can_see(fight, actor, index):
            enemy = fight.combatants[index]
            best = min(best, enemy.health << 32 | range_to(fight, actor, enemy) << INDEX_BITS | index)
    return NONE if best == none else best & INDEX_MASK


@noinline
def _random_enemy(fight: Fight, actor: Combatant) -> int:
    enemies = 0
    for index in range(fight.setup.count):
        enemies += can_see(fight, actor, index)
    to_skip, index = random_below(fight, enemies), NONE
    while to_skip >= 0 and enemies > 0:
        index += 1
        to_skip -= can_see(fight, actor, index)
    return index


@noinline
def nearest_hidden(fight: Fight, actor: Combatant) -> Combatant:
    """Call it only when no enemy is visible, which means that at least one is hidden."""
    best = 2**63 - 1
    for index in range(fight.setup.count):
        enemy = fight.combatants[index]
        if enemy.side != actor.side and fight.extras[index].hidden:
            best = min(best, range_to(fight, actor, enemy) << INDEX_BITS | index)
    return fight.combatants[best & INDEX_MASK]
