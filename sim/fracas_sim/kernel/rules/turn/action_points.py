"""What a turn has to spend: action points (F1) and bonus AP (F2), or actions (D2, P4).

The kernel counts actions as AP that are never banked.
"""

from fracas_sim.kernel.accessors import has_actions, is_acting, uses
from fracas_sim.kernel.compiler.intrinsics import i64
from fracas_sim.kernel.compiler.jit import inline, noinline
from fracas_sim.kernel.log import log_event
from fracas_sim.kernel.model.action_kinds import ActionKind
from fracas_sim.kernel.model.enums import Count, Event, Feature
from fracas_sim.kernel.model.state import Combatant, Fight


@inline
def ap_for_turn(combatant: Combatant, bonus_ap: int) -> int:
    """The base AP plus Speed, plus bonus AP, and never below 0 (C12)."""
    return max(0, combatant.ap + bonus_ap)


@inline
def spend_ap(actor: Combatant, cost: int) -> None:
    actor.ap_left -= cost
    actor.counts[Count.AP_USED] += cost


@inline
def action_cost(fight: Fight, actor: Combatant, ap: int) -> int:
    """Of something that takes so many AP, or one action."""
    return 1 if has_actions(fight, actor) else ap


@inline
def usual_cost(fight: Fight, actor: Combatant) -> int:
    """Of an action with no cost of its own."""
    return action_cost(fight, actor, fight.setup.default_cost)


@inline
def bankable(combatant: Combatant, ap: int) -> int:
    return min(ap, combatant.bonus_ap_cap)


@inline
def bank_ap(fight: Fight, actor: Combatant) -> None:
    """AP left at the end of a turn, unspent bonus AP included, become the next turn's bonus AP, up to the cap (F2)."""
    left = 0 if uses(fight, Feature.ANY) and fight.turn.forfeit else actor.ap_left
    banked = bankable(actor, left)
    actor.bonus_ap, actor.ap_left = banked, 0
    if uses(fight, Feature.ANY):
        actor.free_metres = actor.aim = 0
    actor.counts[Count.AP_BANKED] += banked
    actor.counts[Count.AP_WASTED] += left - banked
    log_event(fight, Event.TURN_ENDED, actor, banked, left - banked)


@inline
def forfeit_turn(fight: Fight) -> None:
    """End the turn once this action is over, with all its AP lost."""
    fight.turn.forced_action, fight.turn.forfeit = ActionKind.END_TURN.value, True


@noinline
def grant_ap(fight: Fight, receiver: Combatant, ap: int) -> None:
    """The AP can be spent at once in the receiver's own turn. Otherwise they are bonus AP, up to the cap.

    Actions for its next turn do not add up: the largest grant counts.
    """
    at_once = is_acting(fight, receiver)
    if at_once:
        receiver.ap_left += ap
    else:
        has = receiver.bonus_ap
        ap = (max(has, ap) if has_actions(fight, receiver) else bankable(receiver, has + ap)) - has
        receiver.bonus_ap += ap
    log_event(fight, Event.AP_GRANTED, receiver, ap, i64(at_once))
