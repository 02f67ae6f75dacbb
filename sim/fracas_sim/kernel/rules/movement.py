"""Moving (C2), what it costs (F1, D2, P4), and being moved by force (G3)."""

from typing import Final

from fracas_sim.kernel.codes import Feature
from fracas_sim.kernel.events import Event
from fracas_sim.kernel.features import extra_of, uses
from fracas_sim.kernel.field import away_from, distance, distance_to, square_of, toward
from fracas_sim.kernel.jit import rare, rule
from fracas_sim.kernel.log import report
from fracas_sim.kernel.machine import quotient, watched
from fracas_sim.kernel.rules.action_points import spend
from fracas_sim.kernel.rules.bad_ground import cross_ground
from fracas_sim.kernel.rules.grapple import break_holds, is_held
from fracas_sim.kernel.rules.ground import cover_of
from fracas_sim.kernel.rules.hiding import look_around
from fracas_sim.kernel.sheets import NOBODY
from fracas_sim.kernel.state import Body, Fight

STRIDES: Final = Feature.ACTIONS | Feature.TO_HIT  # Without these, no metre is free and each takes one AP.


@rule
def metres_left(fight: Fight, mover: Body) -> int:
    """How far it could still go in this turn, over open ground."""
    if is_held(fight, mover):
        return 0
    return fight.now.free_metres + fight.now.ap * mover.stride if uses(fight, STRIDES) else fight.now.ap


@rule
def cost_of_metres(fight: Fight, mover: Body, metres: int) -> int:
    """Free metres go first. Then each stride, or part of one, takes an AP or an action."""
    if uses(fight, STRIDES):
        stride = max(1, mover.stride)
        return quotient(max(0, metres - fight.now.free_metres) + stride - 1, stride)
    return metres


@rule
def move_toward(fight: Fight, mover: Body, to_x: int, to_y: int, metres: int) -> None:
    difficult, slipped = 0, False
    if uses(fight, Feature.GROUND) and metres > 0:
        metres, difficult, slipped = cross_ground(fight, mover, to_x, to_y, metres, metres_left(fight, mover))
    x, y = square_of(fight, mover)
    x, y = toward(x, to_x, metres), toward(y, to_y, metres)
    fight.field.x[mover.index], fight.field.y[mover.index] = x, y
    cost = cost_of_metres(fight, mover, metres + difficult)
    if slipped:
        cost = _cost_with_a_slip(fight, mover, metres + difficult)
    spend(fight, mover, cost)
    if watched() and (metres > 0 or slipped):
        flags = (cover_of(fight, mover) != NOBODY) + 2 * slipped
        report(fight, Event.MOVED, mover, x, y, metres, cost, difficult, flags)
    if uses(fight, STRIDES):
        fight.now.free_metres = 0 if slipped else max(0, fight.now.free_metres - metres - difficult)
    if uses(fight, Feature.ANY) and (extra_of(fight, mover).holding | (fight.now.hiders > 0)) and metres > 0:
        _after_moving(fight, mover)


@rare
def _cost_with_a_slip(fight: Fight, mover: Body, metres: int) -> int:
    """A failed climb forfeits the move under way. AP have no moves, so there it costs as much as an action."""
    if uses(fight, Feature.ACTIONS):
        return cost_of_metres(fight, mover, metres + 1)
    return min(fight.now.ap, cost_of_metres(fight, mover, metres) + fight.setup.usual_cost)


@rare
def shove(fight: Fight, shover: Body, body: Body, metres: int) -> None:
    """Away from the shover as far as the field's edge, or with negative metres toward it until 1 m away."""
    (x, y), (to_x, to_y) = square_of(fight, body), square_of(fight, shover)
    if metres < 0:
        metres = min(-metres, distance(fight, shover, body) - 1)
    else:
        to_x, to_y = away_from(fight, body, shover)
        metres = min(metres, distance_to(fight, body, to_x, to_y))
    if metres > 0:
        x, y = toward(x, to_x, metres), toward(y, to_y, metres)
        fight.field.x[body.index], fight.field.y[body.index] = x, y
        report(fight, Event.SHOVED, body, x, y, metres)
        _after_moving(fight, body)


@rare
def _after_moving(fight: Fight, body: Body) -> None:
    break_holds(fight, body)
    look_around(fight, body)
