"""Who is standing, down or dead (C8). An object does not keep its side in the fight (C13)."""

from fracas_sim.kernel.codes import Feature, LuckOrder
from fracas_sim.kernel.events import Event
from fracas_sim.kernel.features import extra_of, is_fighting, uses
from fracas_sim.kernel.field import set_visible
from fracas_sim.kernel.jit import rare, rule
from fracas_sim.kernel.log import report
from fracas_sim.kernel.machine import pick
from fracas_sim.kernel.rules.action_points import forfeit_turn
from fracas_sim.kernel.rules.grapple import break_holds
from fracas_sim.kernel.rules.hiding import expose_the_uncovered, look_around, reveal
from fracas_sim.kernel.rules.order import leave_order, link_order
from fracas_sim.kernel.sheets import NOBODY
from fracas_sim.kernel.state import LANES, NO_ENEMY, Body, Fight


@rule
def muster(fight: Fight) -> None:
    """Count who is standing at the start."""
    now = fight.now
    now.over, now.winner, now.sides_standing = False, NOBODY, 0
    for side in range(fight.setup.sides):
        now.standing[side] = 0
    for who in range(fight.setup.count):
        body = fight.bodies[who]
        now.standing[body.side] += is_fighting(fight, body)
        now.sides_standing |= is_fighting(fight, body) << body.side
    for side in range(fight.setup.sides):
        _look_for_enemies(fight, side)


@rule
def _look_for_enemies(fight: Fight, side: int) -> None:
    enemies = fight.field.views[side].enemies
    for who in range(fight.setup.count):
        body = fight.bodies[who]
        enemies[who] = pick((body.side != side) & (body.health > 0), who, NO_ENEMY)
    for spare in range(LANES):
        enemies[fight.setup.count + spare] = NO_ENEMY


@rule
def go_down(fight: Fight, body: Body) -> None:
    """Take out someone who has just lost its last health. The caller then has the fight `settle`."""
    report(fight, Event.DOWNED, body)
    take_out(fight, body)


@rule
def take_out(fight: Fight, body: Body) -> None:
    now = fight.now
    set_visible(fight, body, False)
    if now.target == body.index:
        now.target = now.weapon = NOBODY
    if not (uses(fight, Feature.OBJECTS) and body.is_object):
        leave_order(fight, body)
        now.standing[body.side] -= 1
        now.sides_standing &= ~((now.standing[body.side] == 0) << body.side)
    if uses(fight, Feature.ANY):
        _let_go(fight, body)


@rare
def _let_go(fight: Fight, body: Body) -> None:
    extra_of(fight, body).just_fell = body.orders.luck == LuckOrder.JUDGED  # The order `heal` is for hits only (T).
    fight.now.fallen += 1
    if body.index == fight.now.actor:
        forfeit_turn(fight)  # C12
    break_holds(fight, body)
    reveal(fight, body)
    if body.is_object:
        expose_the_uncovered(fight)


@rare
def stand_up(fight: Fight, body: Body) -> None:
    report(fight, Event.REVIVED, body)
    set_visible(fight, body, True)
    link_order(fight)
    fight.now.standing[body.side] += 1
    fight.now.sides_standing |= 1 << body.side
    look_around(fight, body)


@rare
def kill(fight: Fight, body: Body) -> None:
    """For someone who is down already."""
    if not (body.is_object | extra_of(fight, body).dead):
        extra_of(fight, body).dead = True
        report(fight, Event.KILLED, body)


@rule
def is_last_enemy(fight: Fight, target: Body) -> bool:
    """Whether the fight would end if the target went down."""
    is_alone = (fight.now.standing[target.side] == 1) & (not target.is_object)
    return is_alone & at_most_one(fight.now.sides_standing & ~(1 << target.side))


@rule
def at_most_one(sides: int) -> bool:
    return sides & (sides - 1) == 0
