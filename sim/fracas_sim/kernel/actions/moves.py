"""Builds moves: straight ones on open ground, and on a map those that follow a route, with the doors on it."""

from fracas_sim.kernel.accessors import uses
from fracas_sim.kernel.actions.action import Action, act, attack_or_reload, move, no_action
from fracas_sim.kernel.actions.legal import if_legal, is_legal
from fracas_sim.kernel.compiler.intrinsics import lowest_bit
from fracas_sim.kernel.compiler.jit import inline, noinline
from fracas_sim.kernel.geometry.grid import away_from, is_inside, nearest_edge, obstacle_for, square_of
from fracas_sim.kernel.geometry.maps.bodies import is_plain
from fracas_sim.kernel.geometry.maps.cells import cell_at, cell_of, square_of_cell
from fracas_sim.kernel.geometry.maps.places import cell_away, route_to_place
from fracas_sim.kernel.geometry.maps.route_steps import last_stop
from fracas_sim.kernel.geometry.maps.routes import find_exact_route, find_route, trace_route
from fracas_sim.kernel.geometry.paths import next_waypoint
from fracas_sim.kernel.geometry.reach import range_to, range_to_square
from fracas_sim.kernel.geometry.visibility import nearest_enemy
from fracas_sim.kernel.model.action_kinds import ActionKind
from fracas_sim.kernel.model.enums import Feature
from fracas_sim.kernel.model.maps.map import DoorState
from fracas_sim.kernel.model.maps.pathfinding import Place
from fracas_sim.kernel.model.setup import FISTS, NONE
from fracas_sim.kernel.model.state import Combatant, Fight
from fracas_sim.kernel.rules.gear.weapons import weapon_of
from fracas_sim.kernel.rules.terrain.movement import metres_left
from fracas_sim.kernel.rules.triggers.steps import would_draw_free_attack
from fracas_sim.kernel.rules.turn.action_points import usual_cost


@inline
def move_to(fight: Fight, actor: Combatant, x: int, y: int, within: int) -> Action:
    """Go until `within` range of the square, or as far as the turn allows. That may be 0 m."""
    if uses(fight, Feature.MAP):
        find_route(fight, actor, NONE, cell_at(fight, x, y), within, NONE)
        return move_along_route(fight, actor, metres_left(fight, actor))
    return _move_straight(fight, actor, x, y, within)


@noinline
def move_to_square(fight: Fight, actor: Combatant, x: int, y: int) -> Action:
    """For a square from outside the kernel. No action, if it is off the field or the actor cannot move toward it."""
    if not is_inside(fight.now.bounds, x, y):
        return no_action()
    is_large = uses(fight, Feature.MAP) and not is_plain(fight, actor.index)
    if is_large and find_exact_route(fight, actor, cell_at(fight, x, y)):
        return if_legal(fight, actor, move_along_route(fight, actor, metres_left(fight, actor)))
    return if_legal(fight, actor, move_to(fight, actor, x, y, 0))


@inline
def approach(fight: Fight, actor: Combatant, target: Combatant, within: int) -> Action:
    if uses(fight, Feature.MAP):
        find_route(fight, actor, target.index, cell_of(fight, target), within, NONE)
        return move_along_route(fight, actor, metres_left(fight, actor))
    x, y = square_of(fight, target)
    return _move_straight(fight, actor, x, y, within)


@inline
def _move_straight(fight: Fight, actor: Combatant, x: int, y: int, within: int) -> Action:
    return move(x, y, min(max(0, range_to_square(fight, actor, x, y) - within), metres_left(fight, actor)))


@noinline
def retreat(fight: Fight, actor: Combatant, other: Combatant, enough: int) -> Action:
    """Go away from the other, until it is that far off."""
    if uses(fight, Feature.MAP):
        trace_route(fight, actor, cell_away(fight, actor, other, metres_left(fight, actor), enough), NONE)
        return move_along_route(fight, actor, metres_left(fight, actor))
    x, y = away_from(fight, actor, other)
    return move(x, y, min(enough - range_to(fight, actor, other), _move_straight(fight, actor, x, y, 0).metres))


@noinline
def reroute(fight: Fight, actor: Combatant, straight: Action, within: int) -> Action:
    """The same move, or on open ground one that goes round difficult ground and climbs if that costs less."""
    if uses(fight, Feature.MAP):
        return straight
    x, y = next_waypoint(fight, actor, straight.x, straight.y, within)
    return move(x, y, min(straight.metres, range_to_square(fight, actor, x, y)))


@inline
def move_to_place(fight: Fight, actor: Combatant, place: Place, which: int) -> Action:
    """Only on a map."""
    route_to_place(fight, actor, place.value, which)
    return move_along_route(fight, actor, metres_left(fight, actor))


@noinline
def move_to_edge(fight: Fight, actor: Combatant) -> Action:
    if uses(fight, Feature.MAP):
        return move_to_place(fight, actor, Place.EDGE, 0)
    x, y = nearest_edge(fight, actor)
    return _move_straight(fight, actor, x, y, 0)


@noinline
def move_to_doorway(fight: Fight, actor: Combatant) -> Action:
    """The nearest through which the nearest enemy would come."""
    nearest = nearest_enemy(fight, actor)
    if nearest == NONE:
        return approach(fight, actor, actor, 0)
    return move_to_place(fight, actor, Place.DOORWAY, nearest)


@noinline
def move_along_route(fight: Fight, actor: Combatant, metres: int) -> Action:
    """As far as that much movement takes it, up to the first shut door."""
    route = fight.paths.route
    step = route.steps[last_stop(fight, route, actor, route.last_open, metres)]
    x, y = square_of_cell(fight, step.cell)
    return move(x, y, step.metres)


@inline
def move_or_door(fight: Fight, actor: Combatant, step: Action) -> Action:
    """The move that was last built, if that goes anywhere. Otherwise what gets it past the door in its way, if any."""
    if step.metres > 0:
        return step
    return _pass_door(fight, actor) if uses(fight, Feature.MAP) else no_action()


@noinline
def _pass_door(fight: Fight, actor: Combatant) -> Action:
    route = fight.paths.route
    door = route.steps[1].door if route.last > 0 else NONE
    if door == NONE:
        return no_action()
    action = act(ActionKind.OPEN.value, 0, door)
    is_locked = fight.door_states[door] == DoorState.LOCKED
    if is_locked and obstacle_for(fight, actor.index, fight.setup.ground_count + door).breaks:
        action = blow_at_door(fight, actor, door)
    return if_legal(fight, actor, action)


@noinline
def blow_at_door(fight: Fight, actor: Combatant, door: int) -> Action:
    """Its hardest legal attack on that door, if any, or the reload for it. It is too near for a blast."""
    best, most, target = no_action(), -1.0, fight.map.doors[door].object
    slots = (actor.usable | 1 << FISTS) * (target != NONE)
    while slots:
        action, weapon = (
            attack_or_reload(fight, actor, target, lowest_bit(slots)),
            weapon_of(fight, actor, lowest_bit(slots)),
        )
        slots &= slots - 1
        if weapon.blast == NONE and weapon.damage.average / weapon.cost > most and is_legal(fight, actor, action):
            best, most = action, weapon.damage.average / weapon.cost
    return best


@inline
def withdraw_before(fight: Fight, actor: Combatant, action: Action, kept: int) -> Action:
    """Withdraw first, if the action is a move that would draw a free attack, and that leaves it `kept` points."""
    if uses(fight, Feature.REACTIONS) and action.kind == ActionKind.MOVE and fight.turn.safe_metres == 0:
        withdraw = act(ActionKind.WITHDRAW.value, 0, 0)
        if actor.ap_left - usual_cost(fight, actor) >= kept and _should_withdraw(fight, actor, action.x, action.y):
            return withdraw
    return action


@noinline
def _should_withdraw(fight: Fight, actor: Combatant, x: int, y: int) -> bool:
    is_possible = is_legal(fight, actor, act(ActionKind.WITHDRAW.value, 0, 0))
    return is_possible and would_draw_free_attack(fight, actor, x, y)
