"""What a combatant can do. Every style, and every decision from outside, goes through `apply`."""

from typing import NamedTuple

from fracas_sim.kernel.codes import Verb
from fracas_sim.kernel.jit import rule
from fracas_sim.kernel.rules.attack import make_attack
from fracas_sim.kernel.rules.movement import move_toward
from fracas_sim.kernel.rules.turns import pass_turn
from fracas_sim.kernel.state import Body, Fight


class Action(NamedTuple):
    verb: int
    target: int
    weapon: int
    x: int
    y: int
    metres: int


@rule
def end_turn() -> Action:
    return Action(Verb.END_TURN.value, 0, 0, 0, 0, 0)


@rule
def move(x: int, y: int, metres: int) -> Action:
    """Go toward a square, no further than the square or the AP allow."""
    return Action(Verb.MOVE.value, 0, 0, x, y, metres)


@rule
def attack(target: int, weapon: int) -> Action:
    """Attack a standing enemy within range, with a usable weapon that the AP can pay for."""
    return Action(Verb.ATTACK.value, target, weapon, 0, 0, 0)


@rule
def apply(fight: Fight, actor: Body, action: Action) -> Body:
    """Carry out an action, and return whoever acts next."""
    if action.verb == Verb.ATTACK:
        make_attack(fight, actor, fight.bodies[action.target], action.weapon)
    elif action.verb == Verb.MOVE:
        move_toward(fight, actor, action.x, action.y, action.metres)
    else:
        return pass_turn(fight, actor)
    return actor
