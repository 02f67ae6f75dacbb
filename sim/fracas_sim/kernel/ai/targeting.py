"""The `target` order: nearest, weakest or random (T)."""

from typing import Final

from fracas_sim.kernel.compiler.intrinsics import lowest_bit, unlikely
from fracas_sim.kernel.compiler.jit import inline, noinline
from fracas_sim.kernel.geometry.reach import is_known_enemy, metres_to_reach
from fracas_sim.kernel.geometry.visibility import INDEX_BITS, INDEX_MASK, nearest_enemy
from fracas_sim.kernel.model.enums import TargetOrder
from fracas_sim.kernel.model.setup import FISTS, NONE, Weapon
from fracas_sim.kernel.model.state import Combatant, Fight
from fracas_sim.kernel.rng import random_below
from fracas_sim.kernel.rules.attack.blast import is_in_blast
from fracas_sim.kernel.rules.gear.weapons import weapon_of

NO_TARGET: Final = 2**63 - 1  # More than the key of any.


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
    best = NO_TARGET
    for index in range(fight.setup.count):
        if is_known_enemy(fight, actor, index):
            enemy = fight.combatants[index]
            best = min(best, enemy.health << 32 | metres_to_reach(fight, actor, enemy, 0) << INDEX_BITS | index)
    return NONE if best == NO_TARGET else best & INDEX_MASK


@noinline
def _random_enemy(fight: Fight, actor: Combatant) -> int:
    enemies = 0
    for index in range(fight.setup.count):
        enemies += is_known_enemy(fight, actor, index)
    to_skip, index = random_below(fight, enemies), NONE
    while to_skip >= 0 and enemies > 0:
        index += 1
        to_skip -= is_known_enemy(fight, actor, index)
    return index


@noinline
def nearest_hidden(fight: Fight, actor: Combatant) -> int:
    """NONE if no enemy is hidden."""
    best = NO_TARGET
    for index in range(fight.setup.count):
        enemy = fight.combatants[index]
        if enemy.side != actor.side and fight.extras[index].hidden:
            best = min(best, metres_to_reach(fight, actor, enemy, 0) << INDEX_BITS | index)
    return NONE if best == NO_TARGET else best & INDEX_MASK


@noinline
def first_safe_weapon(fight: Fight, actor: Combatant, target: Combatant) -> int:
    """The first usable weapon with no blast that would catch its own side."""
    slots = actor.usable
    while slots:
        slot = lowest_bit(slots)
        slots &= slots - 1
        if not catches_own_side(fight, actor, target, weapon_of(fight, actor, slot)):
            return slot
    return FISTS


@inline
def catches_own_side(fight: Fight, actor: Combatant, target: Combatant, weapon: Weapon) -> bool:
    for who in range(fight.setup.count if weapon.blast != NONE else 0):
        if fight.combatants[who].side == actor.side and is_in_blast(fight, fight.combatants[who], target, weapon.blast):
            return True
    return weapon.range <= weapon.blast  # It would have to walk into the blast itself.
