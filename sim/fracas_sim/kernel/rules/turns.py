"""Turns and rounds (C6). A round gives everyone standing one turn."""

from fracas_sim.kernel.codes import Event
from fracas_sim.kernel.jit import rule
from fracas_sim.kernel.log import report
from fracas_sim.kernel.machine import unlikely
from fracas_sim.kernel.rules.action_points import ap_for_turn, bank_ap
from fracas_sim.kernel.state import NOBODY, Body, Fight


@rule
def start_turn(fight: Fight, actor: Body) -> None:
    now = fight.now
    now.turn += 1
    now.actor, now.ap = actor.index, ap_for_turn(actor, actor.bonus_ap)
    now.target = now.weapon = NOBODY
    report(fight, Event.TURN_STARTED, actor, now.ap, actor.bonus_ap, now.round)


@rule
def pass_turn(fight: Fight, actor: Body) -> Body:
    """End the turn, and start and return the next combatant's. After the last round the fight is a draw (C7)."""
    bank_ap(fight, actor)
    following = fight.bodies[actor.next]
    next_round = fight.now.round + (following.place <= actor.place)
    if unlikely(next_round > fight.setup.round_limit):
        fight.now.over = True
    else:
        fight.now.round = next_round
        start_turn(fight, following)
    return following
