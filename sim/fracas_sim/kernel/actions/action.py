"""An action that has been chosen, and short ways to build one."""

from typing import NamedTuple

from fracas_sim.kernel.accessors import uses
from fracas_sim.kernel.compiler.intrinsics import i64
from fracas_sim.kernel.compiler.jit import inline
from fracas_sim.kernel.geometry.grid import step_toward
from fracas_sim.kernel.model.action_kinds import NO_ACTION, ActionKind
from fracas_sim.kernel.model.ai_state import StoredAction
from fracas_sim.kernel.model.enums import Feature
from fracas_sim.kernel.model.state import Combatant, Fight
from fracas_sim.kernel.rules.gear.weapons import is_empty


class Action(NamedTuple):
    kind: int  # An `ActionKind`.
    target: int  # A combatant, if the kind has a target.
    slot: int  # A weapon, an ability, a task or a door, as the kind's `ActionItem` says.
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
    """Go toward a square. `metres` must not pass the square or `metres_left`. Ground may cut the move short.

    On a map the square is where the move ends, and `metres` is the movement that it takes.
    """
    return Action(ActionKind.MOVE.value, 0, 0, x, y, metres)


@inline
def load_action(stored: StoredAction) -> Action:
    return Action(stored.kind, stored.target, stored.slot, stored.x, stored.y, stored.metres)


@inline
def store_action(stored: StoredAction, action: Action) -> None:
    stored.kind, stored.target, stored.slot, stored.x, stored.y, stored.metres = action


@inline
def report_action(fight: Fight, actor: Combatant, stored: StoredAction, action: Action) -> None:
    """Store it for Python, with a move's last square in `x` and `y`. On open ground it may head for a farther one."""
    store_action(stored, action)
    if action.kind == ActionKind.MOVE and not uses(fight, Feature.MAP):
        stored.x, stored.y = step_toward(fight, actor, action.x, action.y, action.metres)


@inline
def attack_or_reload(fight: Fight, actor: Combatant, target: int, weapon: int) -> Action:
    return act(ActionKind.RELOAD.value, 0, weapon) if is_empty(fight, actor, weapon) else attack(target, weapon)
