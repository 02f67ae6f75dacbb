"""Turns a batch slot's choice into the actor's decision."""

from fracas_sim.kernel.accessors import uses
from fracas_sim.kernel.actions.action import Action, load_action, no_action, report_action, store_action
from fracas_sim.kernel.actions.action_space import decode_option
from fracas_sim.kernel.actions.moves import move_to_square
from fracas_sim.kernel.ai.evaluation.groups import refresh_groups
from fracas_sim.kernel.ai.forced_actions import forced_action
from fracas_sim.kernel.ai.lookahead.candidates import choose_lookahead
from fracas_sim.kernel.ai.tactical.policy import call_tactical
from fracas_sim.kernel.compiler.jit import inline, noinline
from fracas_sim.kernel.model.action_kinds import FURTHER_ATTACK, NO_ACTION
from fracas_sim.kernel.model.batch import BatchSlot, Command
from fracas_sim.kernel.model.enums import Feature, Style
from fracas_sim.kernel.model.state import Combatant, Fight
from fracas_sim.kernel.rules.turn.turns import clear_intent


@inline
def decide(fight: Fight, actor: Combatant, slot: BatchSlot) -> bool:
    """Returns whether the choice stood for a legal action. An option of the menu is legal already."""
    if slot.gives_orders:
        actor.orders = slot.orders
    if slot.choice >= Command.MOVE:
        clear_intent(fight)
    action = decode_option(fight, actor, slot.choice) if slot.choice >= 0 else _decode_command(fight, actor, slot)
    store_action(fight.turn.decision, action)
    report_action(fight, actor, slot.action, action)
    return action.kind != NO_ACTION


@noinline
def _decode_command(fight: Fight, actor: Combatant, slot: BatchSlot) -> Action:
    if slot.choice == Command.MOVE:
        return move_to_square(fight, actor, slot.action.x, slot.action.y)
    refresh_groups(fight)  # A snapshot leaves them out, and the style may be in the middle of an intent.
    is_candidate = slot.choice == Command.CANDIDATE
    return _candidate(fight, actor, slot.action.slot) if is_candidate else choose_as_tactical(fight, actor)


@noinline
def choose_as_tactical(fight: Fight, actor: Combatant) -> Action:
    """For an actor that is decided from outside. It first makes any attacks that are paid for."""
    actor.orders.style, action = Style.TACTICAL.value, no_action()
    if uses(fight, Feature.WEAPON_LIMITS) and fight.turn.attacks_left > 0:
        fight.turn.forced_action = FURTHER_ATTACK
        action = forced_action(fight, actor)
    action = call_tactical(fight, actor) if action.kind == NO_ACTION else action
    actor.orders.style = Style.EXTERNAL.value
    return action


@inline
def _candidate(fight: Fight, actor: Combatant, number: int) -> Action:
    search = fight.search
    search.count = 0
    clear_intent(fight)
    choose_lookahead(fight, actor)
    if not 0 <= number < search.count:
        return no_action()
    fight.intent = search.candidates[number].intent
    return load_action(search.candidates[number].action)
