"""Going down (C8), and the end of the fight (C7)."""

from fracas_sim.kernel.codes import Event
from fracas_sim.kernel.jit import rule
from fracas_sim.kernel.log import report
from fracas_sim.kernel.machine import lowest_bit, pick, unlikely
from fracas_sim.kernel.rules.order import leave_order
from fracas_sim.kernel.state import LANES, NO_ENEMY, NOBODY, Body, Fight


@rule
def muster(fight: Fight) -> None:
    """Count who is standing at the start."""
    now = fight.now
    now.over, now.winner, now.sides_standing = False, NOBODY, 0
    for side in range(fight.setup.sides):
        now.standing[side] = 0
    for who in range(fight.setup.count):
        body = fight.bodies[who]
        now.standing[body.side] += body.health > 0
        now.sides_standing |= (body.health > 0) << body.side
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
    """Take a combatant out. The fight ends the moment that only one side has anyone standing."""
    now = fight.now
    report(fight, Event.DOWNED, body)
    leave_order(fight, body)
    if now.target == body.index:
        now.target = now.weapon = NOBODY
    for side in range(fight.setup.sides):
        fight.field.views[side].enemies[body.index] = NO_ENEMY
    now.standing[body.side] -= 1
    if unlikely(now.standing[body.side] == 0):
        now.sides_standing &= ~(1 << body.side)
        if _at_most_one(now.sides_standing):
            now.over, now.winner = True, lowest_bit(now.sides_standing)


@rule
def is_last_enemy(fight: Fight, target: Body) -> bool:
    """Whether the fight would end if the target went down."""
    return fight.now.standing[target.side] == 1 and _at_most_one(fight.now.sides_standing & ~(1 << target.side))


@rule
def _at_most_one(sides: int) -> bool:
    return sides & (sides - 1) == 0
