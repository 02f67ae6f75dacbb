"""The `target` order: nearest, weakest or random (T)."""

from typing import Final

from fracas_sim.kernel.codes import Target
from fracas_sim.kernel.field import distance, is_standing_enemy, metres_between, square_of
from fracas_sim.kernel.jit import rare, rule
from fracas_sim.kernel.machine import int32, long, unlikely
from fracas_sim.kernel.random import below
from fracas_sim.kernel.state import LANES, NO_ENEMY, NOBODY, Body, Fight

# A search keeps the least of keys that end in the combatant's index, so ties go to the first listed.
INDEX_BITS: Final = 8
INDEX_MASK: Final = (1 << INDEX_BITS) - 1


@rule
def needs_target(fight: Fight) -> bool:
    """A target is kept until it is down or the turn ends."""
    return fight.now.target == NOBODY


@rule
def ordered_target(fight: Fight, actor: Body) -> int:
    if unlikely(actor.orders.target != Target.NEAREST):
        return _weakest(fight, actor) if actor.orders.target == Target.WEAKEST else _any(fight, actor)
    return nearest(fight, actor)


@rule
def nearest(fight: Fight, actor: Body) -> int:
    field, view = fight.field, fight.field.views[actor.side]
    x, y = square_of(fight, actor)
    best = int32(NO_ENEMY)
    for lane in range(actor.enemy_span & -LANES):  # The mask only tells the compiler that there is no remainder.
        who = actor.first_enemy + lane
        metres = metres_between(x, y, field.x[who], field.y[who])
        best = min(best, int32(metres * (1 << INDEX_BITS) | view.enemies[who]))
    return long(best) & INDEX_MASK


@rare
def _weakest(fight: Fight, actor: Body) -> int:
    best = 2**63 - 1
    for who in range(fight.setup.count):
        if is_standing_enemy(fight, actor, who):
            enemy = fight.bodies[who]
            best = min(best, enemy.health << 32 | distance(fight, actor, enemy) << INDEX_BITS | who)
    return best & INDEX_MASK


@rare
def _any(fight: Fight, actor: Body) -> int:
    enemies = -fight.now.standing[actor.side]
    for side in range(fight.setup.sides):
        enemies += fight.now.standing[side]
    to_pass, who = below(fight, enemies), -1
    while to_pass >= 0:
        who += 1
        to_pass -= is_standing_enemy(fight, actor, who)
    return who
