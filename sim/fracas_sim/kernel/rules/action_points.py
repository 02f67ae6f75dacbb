"""Action points (F1) and bonus AP (F2)."""

from fracas_sim.kernel.codes import Count, Event
from fracas_sim.kernel.jit import rule
from fracas_sim.kernel.log import report
from fracas_sim.kernel.state import Body, Fight


@rule
def ap_for_turn(body: Body, bonus_ap: int) -> int:
    """The base AP plus Speed, plus bonus AP, and never below 0 (C12)."""
    return max(0, body.ap + bonus_ap)


@rule
def spend_ap(fight: Fight, actor: Body, cost: int) -> None:
    fight.now.ap -= cost
    actor.counts[Count.AP_USED] += cost


@rule
def bankable(fight: Fight, ap: int) -> int:
    return min(ap, fight.setup.bonus_ap_cap)


@rule
def bank_ap(fight: Fight, actor: Body) -> None:
    """AP left at the end of a turn, unspent bonus AP among them, become the next turn's bonus AP up to the cap."""
    banked = bankable(fight, fight.now.ap)
    wasted = fight.now.ap - banked
    actor.bonus_ap = banked
    actor.counts[Count.AP_BANKED] += banked
    actor.counts[Count.AP_WASTED] += wasted
    report(fight, Event.TURN_ENDED, actor, banked, wasted)
