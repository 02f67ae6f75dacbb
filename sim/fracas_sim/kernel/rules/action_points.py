"""What a turn has to spend: action points (F1) and bonus AP (F2), or actions (D2, P4).

Actions are counted as AP are, with none ever banked.
"""

from fracas_sim.kernel.codes import Count, Feature, Verb
from fracas_sim.kernel.events import Event
from fracas_sim.kernel.features import uses
from fracas_sim.kernel.jit import rare, rule
from fracas_sim.kernel.log import report
from fracas_sim.kernel.machine import long
from fracas_sim.kernel.state import Body, Fight


@rule
def ap_for_turn(body: Body, bonus_ap: int) -> int:
    """The base AP plus Speed, plus bonus AP, and never below 0 (C12)."""
    return max(0, body.ap + bonus_ap)


@rule
def spend(fight: Fight, actor: Body, cost: int) -> None:
    fight.now.ap -= cost
    actor.counts[Count.AP_USED] += cost


@rule
def bankable(fight: Fight, ap: int) -> int:
    return min(ap, fight.setup.bonus_ap_cap)


@rule
def bank_ap(fight: Fight, actor: Body) -> None:
    """AP left at the end of a turn, unspent bonus AP among them, become the next turn's bonus AP up to the cap."""
    left = 0 if uses(fight, Feature.ANY) and fight.now.forfeit else fight.now.ap
    banked = bankable(fight, left)
    actor.bonus_ap = banked
    actor.counts[Count.AP_BANKED] += banked
    actor.counts[Count.AP_WASTED] += left - banked
    report(fight, Event.TURN_ENDED, actor, banked, left - banked)


@rule
def forfeit_turn(fight: Fight) -> None:
    """End the turn once this action is over, with all its AP lost."""
    fight.now.due, fight.now.forfeit = Verb.END_TURN.value, True


@rare
def grant_ap(fight: Fight, taker: Body, ap: int) -> None:
    """At once in the taker's own turn, and otherwise as bonus AP, within the cap."""
    at_once = taker.index == fight.now.actor
    if at_once:
        fight.now.ap += ap
    else:
        ap = bankable(fight, taker.bonus_ap + ap) - taker.bonus_ap
        taker.bonus_ap += ap
    report(fight, Event.AP_GRANTED, taker, ap, long(at_once))
