"""Moving (C2), what it costs (F1, D2, P4), and being moved by force (G3)."""

from typing import Final, NamedTuple

from fracas_sim.kernel.accessors import ACTION_FEATURES, extra_of, has_actions, uses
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
from fracas_sim.kernel.rules.attack.aim import end_aim, update_aims
from fracas_sim.kernel.rules.attack.grapple import break_holds, is_held
from fracas_sim.kernel.rules.terrain.bodies import metres_until_stopped
from fracas_sim.kernel.rules.terrain.cover import cover_of
from fracas_sim.kernel.rules.terrain.difficult_terrain import cross_ground
from fracas_sim.kernel.rules.terrain.hiding import update_hidden
from fracas_sim.kernel.rules.turn.action_points import spend_ap

STRIDE_FEATURES: Final = ACTION_FEATURES | Feature.TO_HIT | Feature.REACTIONS  # Without these, every metre costs 1 AP.


class Walk(NamedTuple):
    """A move, or the start of one."""

    x: int
    y: int
    metres: int
    difficult: int  # Those of its metres that cost double.
    slipped: bool  # A failed climb ends it.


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
    """For a move that can set nothing off."""
    walk = plan_walk(fight, mover, to_x, to_y, metres)
    walk_part(fight, mover, Walk(0, 0, 0, 0, False), walk)
    end_walk(fight, mover, walk)


@inline
def plan_walk(fight: Fight, mover: Combatant, to_x: int, to_y: int, metres: int) -> Walk:
    """On open ground it goes straight (C2), and on a map by a cheapest way (M2). Any checks to climb are made now."""
    if uses(fight, Feature.MAP):
        return _follow_route(fight, mover, to_x, to_y, metres)
    difficult, slipped = 0, False
    if uses(fight, Feature.GROUND) and metres > 0:
        metres, difficult, slipped = cross_ground(fight, mover, to_x, to_y, metres, metres_left(fight, mover))
    x, y = step_toward(fight, mover, to_x, to_y, metres)
    return Walk(x, y, metres, difficult, slipped)


@inline
def walk_part(fight: Fight, mover: Combatant, done: Walk, walk: Walk) -> None:
    """Go on from one point of a move to a later one, and pay what that adds to its cost."""
    metres, cost = walk.metres - done.metres, cost_of_metres(fight, mover, walk.metres + walk.difficult)
    paid = cost_of_metres(fight, mover, done.metres + done.difficult) if done.metres > 0 else 0
    if walk.slipped:
        cost = _cost_of_failed_climb(fight, mover, walk.metres + walk.difficult, paid)
    set_square(fight, mover, walk.x, walk.y)
    spend_ap(mover, cost - paid)
    if uses(fight, Feature.MAP):
        mark_moved(fight)
    if logging_enabled() and (metres > 0 or walk.slipped):
        for number in range(done.metres + 1, walk.metres + 1 if uses(fight, Feature.MAP) else 0):
            x, y = square_of_cell(fight, fight.paths.route.steps[number].cell)
            log_event(fight, Event.STEPPED, mover, x, y)
        flags = (cover_of(fight, mover) != NONE) + 2 * walk.slipped
        log_event(
            fight, Event.MOVED, mover, walk.x, walk.y, metres, cost - paid, walk.difficult - done.difficult, flags
        )
    now = fight.now
    if (
        uses(fight, Feature.ANY)
        and (extra_of(fight, mover).holding | (now.hidden_count > 0) | now.anyone_aims)
        and metres > 0
    ):
        after_moving(fight, mover)


@inline
def end_walk(fight: Fight, mover: Combatant, walk: Walk) -> None:
    if uses(fight, STRIDE_FEATURES):
        mover.free_metres = 0 if walk.slipped else max(0, mover.free_metres - walk.metres - walk.difficult)
    if uses(fight, Feature.REACTIONS):
        fight.turn.safe_metres = min(mover.free_metres, max(0, fight.turn.safe_metres - walk.metres - walk.difficult))


@noinline
def _follow_route(fight: Fight, mover: Combatant, x: int, y: int, metres: int) -> Walk:
    """It stops only on a free square (M5)."""
    steps, slipped, left = fight.paths.route.steps, False, metres_left(fight, mover)
    count = steps_to_cell(fight, mover, cell_at(fight, x, y) if metres > 0 else cell_of(fight, mover))
    if uses(fight, Feature.GROUND) and count > 0:
        count, _difficult, slipped = cross_ground(fight, mover, x, y, count, left)
    count = last_stop(fight, fight.paths.route, mover, count, left)
    if unlikely(count == 0) and metres > 0 and not slipped:
        fight.turn.forced_action = ActionKind.END_TURN.value  # Nothing may loop (C12).
    x, y = square_of_cell(fight, steps[count].cell)
    return Walk(x, y, count, steps[count].metres - count, slipped)


@noinline
def _cost_of_failed_climb(fight: Fight, mover: Combatant, metres: int, paid: int) -> int:
    """A failed climb forfeits the present move (G2). In a turn of AP, it costs as much as an action instead."""
    if has_actions(fight, mover):
        return cost_of_metres(fight, mover, metres + 1)
    return min(paid + mover.ap_left, cost_of_metres(fight, mover, metres) + fight.setup.default_cost)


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
        after_moving(fight, combatant)


@noinline
def after_moving(fight: Fight, combatant: Combatant) -> None:
    break_holds(fight, combatant)
    update_hidden(fight, combatant)
    end_aim(fight, combatant)
    update_aims(fight)
