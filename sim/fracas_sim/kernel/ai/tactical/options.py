"""The best thing that `tactical` could do instead of its intended attack.

It tries every kind of action whose definition has a value, on every target that it can reach in this turn. An option's
gain is that value, less the price of its AP and of the walk.
"""

from collections.abc import Callable
from typing import Final

from fracas_sim.kernel.accessors import group_count, group_of, lane_of, uses, view_of, weights_of
from fracas_sim.kernel.actions.action import Action, act, no_action, store_action
from fracas_sim.kernel.actions.definition import not_valued
from fracas_sim.kernel.actions.legal import available_slots
from fracas_sim.kernel.actions.moves import approach, move_along_route, reroute
from fracas_sim.kernel.actions.registry import DEFINITIONS, TARGETS, cost_of, is_allowed, reach_of
from fracas_sim.kernel.ai.evaluation.reactions import leaving_damage
from fracas_sim.kernel.ai.evaluation.threat import points_to_walk
from fracas_sim.kernel.ai.tactical.routes import route_to
from fracas_sim.kernel.compiler.dispatch import dispatch, in_sequence
from fracas_sim.kernel.compiler.intrinsics import lowest_bit, unlikely
from fracas_sim.kernel.compiler.jit import inline, noinline
from fracas_sim.kernel.compiler.structs import WIDTH, Vector
from fracas_sim.kernel.compiler.vectors import at, best_lane, bits_of, broadcast, where
from fracas_sim.kernel.geometry.reach import in_range
from fracas_sim.kernel.geometry.squares import metres_to_reach_each, visible_enemies
from fracas_sim.kernel.model.action_kinds import NO_ACTION, ActionKind, ActionTarget
from fracas_sim.kernel.model.enums import Feature
from fracas_sim.kernel.model.groups import Group
from fracas_sim.kernel.model.state import Combatant, Fight
from fracas_sim.kernel.rules.terrain.movement import cost_of_metres, metres_left

MIN_GAIN: Final = 1e-3
OPTION_KINDS: Final = tuple(
    kind.value
    for kind, definition in DEFINITIONS.items()
    if definition.value is not not_valued and kind != ActionKind.ATTACK
)


def _considerer(kind: int) -> Callable[[Fight, Combatant], None]:
    """Each kind gets a copy of this code, from which the optimiser removes all that the kind does not need."""
    definition, has_target = DEFINITIONS[ActionKind(kind)], TARGETS[kind] != ActionTarget.NONE
    value, might_pay = definition.value, definition.might_pay

    @noinline
    def consider_slots(fight: Fight, actor: Combatant) -> None:
        slots = available_slots(fight, actor, kind)
        while slots:
            action = act(kind, 0, lowest_bit(slots))
            slots &= slots - 1
            cost, own = cost_of(fight, actor, action), group_of(fight, actor).index
            if cost <= actor.ap_left and (has_target or is_allowed(fight, actor, action)):
                for number in range(0 if has_target else own, group_count(fight) if has_target else own + 1):
                    gains = broadcast(value(fight, actor, action, fight.groups[number])) - fight.ai.price * cost
                    if unlikely(bits_of(gains > fight.ai.best_gain) != 0):
                        _keep_best(fight, actor, kind, action.slot, fight.groups[number], gains)

    @inline
    def consider(fight: Fight, actor: Combatant) -> None:
        if might_pay(fight, actor):
            consider_slots(fight, actor)

    return consider


_CONSIDERERS: Final = {kind: _considerer(kind) for kind in OPTION_KINDS}
_consider_each, _consider_kind = in_sequence(list(_CONSIDERERS.values())), dispatch(_CONSIDERERS)


@inline
def find_option(fight: Fight, actor: Combatant, price: float) -> bool:
    """Whether any gains. If so, the best is in `fight.ai.action`. `price` is that of one AP or action."""
    fight.ai.price, fight.ai.best_gain = price, MIN_GAIN
    _consider_each(fight, actor)
    return fight.ai.best_gain > MIN_GAIN


@noinline
def find_option_of_kind(fight: Fight, actor: Combatant, kind: int) -> bool:
    """As `find_option`, whatever it costs. `kind` is one of `OPTION_KINDS`."""
    fight.ai.price, fight.ai.best_gain = 0.0, MIN_GAIN
    _consider_kind(kind, fight, actor)
    return fight.ai.best_gain > MIN_GAIN


@inline
def _keep_best(fight: Fight, actor: Combatant, kind: int, slot: int, targets: Group, gains: Vector) -> None:
    """Keep the action on the best target that it can get to, or the walk toward that, if it is the best so far."""
    ai, action = fight.ai, act(kind, 0, slot)
    if TARGETS[kind] == ActionTarget.NONE:
        ai.best_gain = at(gains, 0)
        store_action(ai.action, action)
        return
    reach, fits = reach_of(fight, actor, action), targets.side >= 0
    if TARGETS[kind] == ActionTarget.ENEMY:
        fits = visible_enemies(fight, actor, targets)
    elif TARGETS[kind] == ActionTarget.ALLY:
        fits = (targets.side == actor.side) & ~lane_of(targets, actor.index)
    gap = metres_to_reach_each(fight, targets, actor.index, reach)
    walk = points_to_walk(fight, actor, gap, actor.free_metres)
    fits &= gap <= (0 if fight.intent.stands_still else metres_left(fight, actor))
    fits &= walk <= actor.ap_left - cost_of(fight, actor, action)
    if bits_of(fits & (gap > 0)):
        gains -= where(gap > 0, leaving_damage(fight, actor), 0)
    gains = where(fits, gains - ai.price * (walk + weights_of(fight, actor).detour_cost * gap), 0)
    while bits_of(gains > ai.best_gain):
        lane = best_lane(where(gains > ai.best_gain, gains * view_of(fight, actor.side, targets).priorities, 0))[1]
        target = fight.combatants[WIDTH * targets.index + lane]
        action = act(kind, target.index, slot)
        if is_allowed(fight, actor, action):
            action = action if in_range(fight, actor, target, reach) else _walk_into_reach(fight, actor, action, reach)
            if action.kind != NO_ACTION:
                ai.best_gain = at(gains, lane)
                store_action(ai.action, action)
                return
        gains = where(lane_of(targets, target.index), 0, gains)


@noinline
def _walk_into_reach(fight: Fight, actor: Combatant, action: Action, reach: int) -> Action:
    """No action, if on a map the real way leaves it too little to act."""
    target = fight.combatants[action.target]
    if uses(fight, Feature.MAP):
        route = route_to(fight, actor, target, reach)
        walk = cost_of_metres(fight, actor, route.cost) + cost_of(fight, actor, action)
        fits = route.arrives & (route.last == route.last_open) & (walk <= actor.ap_left)
        step = move_along_route(fight, actor, metres_left(fight, actor))
        return step if fits and step.metres > 0 and not fight.intent.stands_still else no_action()
    step = approach(fight, actor, target, reach)
    return reroute(fight, actor, step, reach) if uses(fight, Feature.GROUND) else step
