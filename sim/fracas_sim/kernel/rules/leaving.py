"""Fleeing and surrendering (C14). Whoever leaves is out of the fight, and is not down."""

from fracas_sim.kernel.codes import Left
from fracas_sim.kernel.features import extra_of
from fracas_sim.kernel.field import square_of
from fracas_sim.kernel.jit import rare, rule
from fracas_sim.kernel.rules.ending import settle
from fracas_sim.kernel.rules.grapple import is_held
from fracas_sim.kernel.rules.standing import take_out
from fracas_sim.kernel.state import Body, Fight


@rule
def can_flee(fight: Fight, actor: Body) -> bool:
    """From the edge of the field, unless it is held."""
    (x, y), edges = square_of(fight, actor), fight.now.edges
    is_at_edge = (x == edges.west) | (x == edges.east) | (y == edges.south) | (y == edges.north)
    return is_at_edge and not is_held(fight, actor)


@rare
def nearest_edge(fight: Fight, actor: Body) -> tuple[int, int]:
    (x, y), edges = square_of(fight, actor), fight.now.edges
    to_x = edges.west if x - edges.west <= edges.east - x else edges.east
    to_y = edges.south if y - edges.south <= edges.north - y else edges.north
    return (to_x, y) if abs(to_x - x) <= abs(to_y - y) else (x, to_y)


@rare
def leave(fight: Fight, actor: Body, how: Left) -> None:
    extra = extra_of(fight, actor)
    extra.left, extra.health_kept, actor.health = how.value, actor.health, 0
    take_out(fight, actor)
    settle(fight)


@rare
def count_those_who_left(fight: Fight) -> None:
    """Once the fight is over, they have the health that they left with."""
    for who in range(fight.setup.count):
        if fight.extras[who].left:
            fight.bodies[who].health = fight.extras[who].health_kept
