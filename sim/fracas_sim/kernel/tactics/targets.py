"""The `target` order: nearest, weakest or random (T)."""

from fracas_sim.kernel.codes import Target
from fracas_sim.kernel.field import INDEX_BITS, INDEX_MASK, can_target, distance, nearest
from fracas_sim.kernel.jit import rare, rule
from fracas_sim.kernel.machine import unlikely
from fracas_sim.kernel.random import below
from fracas_sim.kernel.sheets import NOBODY
from fracas_sim.kernel.state import Body, Fight


@rule
def needs_target(fight: Fight) -> bool:
    """A target is kept until it is down or the turn ends."""
    return fight.now.target == NOBODY


@rule
def ordered_target(fight: Fight, actor: Body) -> int:
    """NOBODY if every enemy is hidden."""
    if unlikely(actor.orders.target != Target.NEAREST):
        return _weakest(fight, actor) if actor.orders.target == Target.WEAKEST else _any(fight, actor)
    return nearest(fight, actor)


@rare
def _weakest(fight: Fight, actor: Body) -> int:
    best = none = 2**63 - 1
    for who in range(fight.setup.count):
        if can_target(fight, actor, who):
            enemy = fight.bodies[who]
            best = min(best, enemy.health << 32 | distance(fight, actor, enemy) << INDEX_BITS | who)
    return NOBODY if best == none else best & INDEX_MASK


@rare
def _any(fight: Fight, actor: Body) -> int:
    enemies = 0
    for who in range(fight.setup.count):
        enemies += can_target(fight, actor, who)
    to_pass, who = below(fight, enemies), NOBODY
    while to_pass >= 0 and enemies > 0:
        who += 1
        to_pass -= can_target(fight, actor, who)
    return who


@rare
def nearest_hidden(fight: Fight, actor: Body) -> Body:
    """For when there is no enemy in sight, so that there must be one."""
    best = 2**63 - 1
    for who in range(fight.setup.count):
        enemy = fight.bodies[who]
        if enemy.side != actor.side and fight.extras[who].hidden:
            best = min(best, distance(fight, actor, enemy) << INDEX_BITS | who)
    return fight.bodies[best & INDEX_MASK]
