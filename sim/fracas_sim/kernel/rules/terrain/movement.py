"""Moving (C2), what it costs (F1, D2, P4), and being moved by force (G3)."""

from typing import Final

from fracas_sim.kernel.accessors import extra_of, uses
from fracas_sim.kernel.compiler.intrinsics import logging_enabled, unlikely, unsigned_div
from fracas_sim.kernel.compiler.jit import inline, noinline
from fracas_sim.kernel.geometry.grid import away_from, set_square, square_of, step_toward
from fracas_sim.kernel.geometry.maps.cells import cell_at, cell_of, mark_moved, square_of_cell
from fracas_sim.kernel.geometry.maps.route_steps import last_stop
from fracas_sim.kernel.geometry.maps.routes import steps_to_cell
from fracas_sim.kernel.geometry.reach import range_to, range_to_square
from fracas_sim.kernel.log import log_event
from fracas_sim.kernel.model.action_kinds import ActionKind
from fracas_sim.kernel.model.enums import Event, Feature
from fracas_sim.kernel.model.setup import NONE
from fracas_sim.kernel.model.state import Combatant, Fight
from fracas_sim.kernel.rules.attack.grapple import break_holds, is_held
from fracas_sim.kernel.rules.terrain.bodies import metres_until_stopped
from fracas_sim.kernel.rules.terrain.cover import cover_of
from fracas_sim.kernel.rules.terrain.difficult_terrain import cross_ground
from fracas_sim.kernel.rules.terrain.hiding import update_hidden
from fracas_sim.kernel.rules.turn.action_points import spend_ap

STRIDE_FEATURES: Final = Feature.ACTIONS | Feature.TO_HIT  # Without these, every metre costs exactly 1 AP.


@inline
def metres_left(fight: Fight, mover: Combatant) -> int:
    """How far it could still go in this turn, over open ground."""
    if is_held(fight, mover):
        return 0
    return mover.free_metres + mover.ap_left * mover.stride if uses(fight, STRIDE_FEATURES) else mover.ap_left


@inline
def cost_of_metres(fight: Fight, mover: Combatant, metres: int) -> int:
    """Free metres go first. Then each stride, or part of one, takes an AP or an action."""
    if uses(fight, STRIDE_FEATURES):
        stride = max(1, mover.stride)
        return unsigned_div(max(0, metres - mover.free_metres) + stride - 1, stride)
    return metres


@inline
def move_toward(fight: Fight, mover: Combatant, to_x: int, to_y: int, metres: int) -> None:
    """On open ground it goes straight (C2). On a map it goes to that square by a cheapest way (M2)."""
    difficult, slipped = 0, False
    if uses(fight, Feature.MAP):
        x, y, metres, difficult, slipped = _follow_route(fight, mover, to_x, to_y, metres)
    else:
        if uses(fight, Feature.GROUND) and metres > 0:
            metres, difficult, slipped = cross_ground(fight, mover, to_x, to_y, metres, metres_left(fight, mover))
        x, y = step_toward(fight, mover, to_x, to_y, metres)
    set_square(fight, mover, x, y)
    cost = cost_of_metres(fight, mover, metres + difficult)
    if slipped:
        cost = _cost_of_failed_climb(fight, mover, metres + difficult)
    spend_ap(mover, cost)
    if logging_enabled() and (metres > 0 or slipped):
        flags = (cover_of(fight, mover) != NONE) + 2 * slipped
        log_event(fight, Event.MOVED, mover, x, y, metres, cost, difficult, flags)
    if uses(fight, STRIDE_FEATURES):
        mover.free_metres = 0 if slipped else max(0, mover.free_metres - metres - difficult)
    if uses(fight, Feature.ANY) and (extra_of(fight, mover).holding | (fight.now.hidden_count > 0)) and metres > 0:
        _after_moving(fight, mover)


@noinline
def _follow_route(fight: Fight, mover: Combatant, x: int, y: int, metres: int) -> tuple[int, int, int, int, bool]:
    """Returns the square where it stops, and then what `cross_ground` does. It stops only on a free square (M5)."""
    steps, slipped, left = fight.paths.route.steps, False, metres_left(fight, mover)
    count = steps_to_cell(fight, mover, cell_at(fight, x, y) if metres > 0 else cell_of(fight, mover))
    if uses(fight, Feature.GROUND) and count > 0:
        count, _difficult, slipped = cross_ground(fight, mover, x, y, count, left)
    count = last_stop(fight, fight.paths.route, mover, count, left)
    if unlikely(count == 0) and metres > 0 and not slipped:
        fight.turn.forced_action = ActionKind.END_TURN.value  # Nothing may loop (C12).
    for number in range(1, count + 1 if logging_enabled() else 0):
        x, y = square_of_cell(fight, steps[number].cell)
        log_event(fight, Event.STEPPED, mover, x, y)
    x, y = square_of_cell(fight, steps[count].cell)
    mark_moved(fight)
    return x, y, count, steps[count].metres - count, slipped


@noinline
def _cost_of_failed_climb(fight: Fight, mover: Combatant, metres: int) -> int:
    """A failed climb forfeits the present move (G2). In a turn of AP, it costs as much as an action instead."""
    if uses(fight, Feature.ACTIONS):
        return cost_of_metres(fight, mover, metres + 1)
    return min(mover.ap_left, cost_of_metres(fight, mover, metres) + fight.setup.default_cost)


@noinline
def shove(fight: Fight, shover: Combatant, combatant: Combatant, metres: int) -> None:
    """Push it away, at most to the field's edge. Negative `metres` pull it instead, at most until 1 m away."""
    to_x, to_y = square_of(fight, shover)
    if metres < 0:
        metres = min(-metres, range_to(fight, combatant, shover) - 1)
    else:
        to_x, to_y = away_from(fight, combatant, shover)
        metres = min(metres, range_to_square(fight, combatant, to_x, to_y))
    if uses(fight, Feature.MAP):
        metres = metres_until_stopped(fight, combatant, to_x, to_y, metres)
    if metres > 0:
        x, y = step_toward(fight, combatant, to_x, to_y, metres)
        set_square(fight, combatant, x, y)
        mark_moved(fight)
        log_event(fight, Event.SHOVED, combatant, x, y, metres)
        _after_moving(fight, combatant)


@noinline
def _after_moving(fight: Fight, combatant: Combatant) -> None:
    break_holds(fight, combatant)
    update_hidden(fight, combatant)
