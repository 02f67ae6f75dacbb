"""Carries out an action. Every style, agent and rollout goes through `apply`."""

from fracas_sim.kernel.accessors import current_actor, uses
from fracas_sim.kernel.actions.action import Action, act
from fracas_sim.kernel.actions.definitions import attack, end_turn, move
from fracas_sim.kernel.actions.registry import cost_of, dispatch_part
from fracas_sim.kernel.compiler.intrinsics import unlikely
from fracas_sim.kernel.compiler.jit import inline, noinline
from fracas_sim.kernel.log import log_event
from fracas_sim.kernel.model.action_kinds import OPEN_ROUND, OPEN_TURN, ActionKind
from fracas_sim.kernel.model.enums import Event, Feature
from fracas_sim.kernel.model.state import Combatant, Fight
from fracas_sim.kernel.rules.triggers.granted_attacks import resolve_triggers
from fracas_sim.kernel.rules.turn.action_points import spend_ap
from fracas_sim.kernel.rules.turn.turns import open_round, open_turn

# The three actions that make up most of a fight are inlined in the fight loop, and the rest are kept out of it.
_perform_other = dispatch_part("perform", without=(ActionKind.ATTACK, ActionKind.MOVE, ActionKind.END_TURN))


@inline
def apply(fight: Fight, actor: Combatant, action: Action) -> Combatant:
    """The action must be legal. Returns whoever acts next."""
    if action.kind == ActionKind.ATTACK:
        cost = attack.cost(fight, actor, action)
        spend_ap(actor, cost)
        log_event(fight, Event.PAID, actor, cost)
        attack.perform(fight, actor, action)
    elif action.kind == ActionKind.MOVE:
        move.perform(fight, actor, action)
    elif uses(fight, Feature.ANY) and unlikely(action.kind != ActionKind.END_TURN):
        _apply_other(fight, actor, action.kind, action.target, action.slot)
        return current_actor(fight)
    else:
        return end_turn.perform(fight, actor, action)
    return actor


@noinline
def _apply_other(fight: Fight, actor: Combatant, kind: int, target: int, slot: int) -> None:
    if kind == OPEN_TURN:
        open_turn(fight, actor)
        return
    if kind == OPEN_ROUND:
        open_round(fight)
        return
    action = act(kind, target, slot)
    cost = cost_of(fight, actor, action)
    spend_ap(actor, cost)
    if kind != ActionKind.USE:  # An ability logs an event of its own.
        log_event(fight, Event.ACTED, actor, kind, target, slot, cost)
    fight.turn.has_acted, fight.turn.attacks_left = fight.turn.has_acted | (kind != ActionKind.EXTRA_ACTION), 0
    _perform_other(fight, actor, action)
    resolve_triggers(fight)
