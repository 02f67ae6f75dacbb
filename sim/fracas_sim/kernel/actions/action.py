"""An action that has been chosen, and short ways to build one."""

from typing import NamedTuple

from fracas_sim.kernel.compiler.intrinsics import i64
from fracas_sim.kernel.compiler.jit import inline, noinline
from fracas_sim.kernel.geometry.grid import square_of
from fracas_sim.kernel.geometry.paths import next_waypoint
from fracas_sim.kernel.geometry.reach import metres_to_square
from fracas_sim.kernel.model.action_kinds import NO_ACTION, ActionKind
from fracas_sim.kernel.model.ai_state import StoredAction
from fracas_sim.kernel.model.state import Combatant, Fight
from fracas_sim.kernel.rules.terrain.movement import metres_left


class Action(NamedTuple):
    kind: int  # An `ActionKind`.
    target: int  # A combatant, if the kind has a target.
    slot: int  # A weapon, an ability or a task, as the kind's `ActionItem` says.
    x: int  # This and the rest are for a move.
    y: int
    metres: int


@inline
def act(kind: int, target: int, slot: int) -> Action:
    return Action(i64(kind), target, slot, 0, 0, 0)


@inline
def no_action() -> Action:
    return act(NO_ACTION, 0, 0)


@inline
def end_turn() -> Action:
    return act(ActionKind.END_TURN.value, 0, 0)


@inline
def attack(target: int, weapon: int) -> Action:
    return act(ActionKind.ATTACK.value, target, weapon)


@inline
def move(x: int, y: int, metres: int) -> Action:
    """Go toward a square. `metres` must not pass the square or `metres_left`. Ground may cut the move short."""
    return Action(ActionKind.MOVE.value, 0, 0, x, y, metres)


@inline
def move_to(fight: Fight, actor: Combatant, x: int, y: int, within: int) -> Action:
    """Go straight until `within` range of the square, or as far as the turn allows. That may be 0 m."""
    return move(x, y, min(metres_to_square(fight, actor, x, y, within), metres_left(fight, actor)))


@inline
def approach(fight: Fight, actor: Combatant, target: Combatant, within: int) -> Action:
    x, y = square_of(fight, target)
    return move_to(fight, actor, x, y, within)


@noinline
def reroute(fight: Fight, actor: Combatant, straight: Action, within: int) -> Action:
    """The same move, or one that goes round difficult ground if that costs less."""
    x, y = next_waypoint(fight, actor, straight.x, straight.y, within)
    return move(x, y, min(straight.metres, metres_to_square(fight, actor, x, y, 0)))


@inline
def load_action(stored: StoredAction) -> Action:
    return Action(stored.kind, stored.target, stored.slot, stored.x, stored.y, stored.metres)


@inline
def store_action(stored: StoredAction, action: Action) -> None:
    stored.kind, stored.target, stored.slot, stored.x, stored.y, stored.metres = action
