"""What a combatant can do. Every style, and every decision from outside, goes through `apply`."""

from typing import NamedTuple

from fracas_sim.kernel.codes import Feature, Left, Verb
from fracas_sim.kernel.events import Event
from fracas_sim.kernel.features import uses
from fracas_sim.kernel.jit import rare, rule
from fracas_sim.kernel.log import report
from fracas_sim.kernel.machine import unlikely
from fracas_sim.kernel.minds import Decision
from fracas_sim.kernel.rules.abilities import ability_of, can_use, use_ability
from fracas_sim.kernel.rules.action_points import grant_ap, spend
from fracas_sim.kernel.rules.assist import ASSIST_AP, can_assist
from fracas_sim.kernel.rules.attack import make_attack
from fracas_sim.kernel.rules.grapple import can_grapple, can_seize, escape, grapple, is_held, seize
from fracas_sim.kernel.rules.grit import can_recover, recover
from fracas_sim.kernel.rules.hiding import can_hide, hide
from fracas_sim.kernel.rules.leaving import can_flee, leave
from fracas_sim.kernel.rules.movement import move_toward
from fracas_sim.kernel.rules.objectives import can_work, work
from fracas_sim.kernel.rules.stances import can_aim, can_dodge, dodge, take_aim
from fracas_sim.kernel.rules.turns import open_turn, pass_turn
from fracas_sim.kernel.state import Body, Fight


class Action(NamedTuple):
    verb: int
    target: int
    slot: int  # A weapon, an ability or an objective.
    x: int
    y: int
    metres: int


@rule
def end_turn() -> Action:
    return Action(Verb.END_TURN.value, 0, 0, 0, 0, 0)


@rule
def move(x: int, y: int, metres: int) -> Action:
    """Go toward a square, no further than the square or `metres_left`. Bad ground may cut it short."""
    return Action(Verb.MOVE.value, 0, 0, x, y, metres)


@rule
def attack(target: int, weapon: int) -> Action:
    return Action(Verb.ATTACK.value, target, weapon, 0, 0, 0)


@rule
def act(verb: Verb, target: int, slot: int) -> Action:
    return Action(verb.value, target, slot, 0, 0, 0)


@rule
def stored(decision: Decision) -> Action:
    return Action(decision.verb, decision.target, decision.slot, decision.x, decision.y, decision.metres)


@rule
def store(decision: Decision, action: Action) -> None:
    decision.verb, decision.target, decision.slot, decision.x, decision.y, decision.metres = action


@rule
def apply(fight: Fight, actor: Body, action: Action) -> Body:
    """Carry out a legal action, and return whoever acts next."""
    if action.verb == Verb.ATTACK:
        make_attack(fight, actor, fight.bodies[action.target], action.slot)
    elif action.verb == Verb.MOVE:
        move_toward(fight, actor, action.x, action.y, action.metres)
    elif uses(fight, Feature.ANY) and unlikely(action.verb != Verb.END_TURN):
        _apply_other(fight, actor, action.verb, fight.bodies[action.target], action.slot)
    else:
        return pass_turn(fight, actor)
    return actor


@rare
def _apply_other(fight: Fight, actor: Body, verb: int, target: Body, slot: int) -> None:
    if verb == Verb.OPEN_TURN:
        open_turn(fight, actor)
        return
    cost = cost_of(fight, actor, verb, slot)
    spend(fight, actor, cost)
    if verb == Verb.USE:
        use_ability(fight, actor, slot, target)
        return
    report(fight, Event.ACTED, actor, verb, target.index, slot, cost)
    if verb == Verb.AIM:
        take_aim(fight)
    elif verb == Verb.DODGE:
        dodge(fight, actor)
    elif verb == Verb.ASSIST:
        grant_ap(fight, target, 1)
    elif verb == Verb.GRAPPLE:
        grapple(fight, actor, target)
    elif verb == Verb.SEIZE:
        seize(fight, actor, target, slot)
    elif verb == Verb.ESCAPE:
        escape(fight, actor)
    elif verb == Verb.HIDE:
        hide(fight, actor)
    elif verb == Verb.RECOVER:
        recover(fight, actor)
    elif verb == Verb.WORK:
        work(fight, actor, slot)
    else:
        leave(fight, actor, Left.FLED if verb == Verb.FLEE else Left.SURRENDERED)


@rare
def cost_of(fight: Fight, actor: Body, verb: int, slot: int) -> int:
    """In AP or actions, for anything but a move or an attack."""
    if verb == Verb.USE:
        return ability_of(fight, actor, slot).cost
    if verb == Verb.WORK:
        return fight.setup.objectives[slot].cost
    if verb >= Verb.FLEE:
        return 0
    return ASSIST_AP if verb == Verb.ASSIST else fight.setup.usual_cost


@rare
def is_legal(fight: Fight, actor: Body, verb: int, target: Body, slot: int) -> bool:
    """For anything but a move, an attack or the end of the turn."""
    if verb == Verb.USE:
        allowed = can_use(fight, actor, slot, target)
    elif verb == Verb.AIM:
        allowed = can_aim(fight)
    elif verb == Verb.DODGE:
        allowed = can_dodge(fight, actor)
    elif verb == Verb.ASSIST:
        allowed = can_assist(fight, actor, target)
    elif verb == Verb.GRAPPLE:
        allowed = can_grapple(fight, actor, target)
    elif verb == Verb.SEIZE:
        allowed = can_seize(fight, actor, target, slot)
    elif verb == Verb.ESCAPE:
        allowed = is_held(fight, actor)
    elif verb == Verb.HIDE:
        allowed = can_hide(fight, actor)
    elif verb == Verb.RECOVER:
        allowed = can_recover(fight, actor)
    elif verb == Verb.WORK:
        allowed = can_work(fight, actor, slot)
    else:
        allowed = can_flee(fight, actor) if verb == Verb.FLEE else verb == Verb.SURRENDER
    return allowed and cost_of(fight, actor, verb, slot) <= fight.now.ap
