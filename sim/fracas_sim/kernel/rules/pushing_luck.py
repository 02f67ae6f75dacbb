"""Pushing luck (F7)."""

from typing import Final

from fracas_sim.kernel.codes import PushOrder
from fracas_sim.kernel.events import Event
from fracas_sim.kernel.features import sheet_of
from fracas_sim.kernel.jit import rare
from fracas_sim.kernel.log import report
from fracas_sim.kernel.random import below
from fracas_sim.kernel.rules.action_points import forfeit_turn
from fracas_sim.kernel.state import Body, Fight

SMALL_LOSS: Final = 6  # The AP that the order `judged` will risk.


@rare
def push_luck(fight: Fight, roller: Body, d12: int) -> bool:
    """After a failure on a d12 no higher than the roller's Luck, a coin may turn it into a success or a mishap."""
    order, own_turn = roller.orders.push_luck, roller.index == fight.now.actor
    at_stake = fight.now.ap if own_turn else roller.bonus_ap
    wanted = order == PushOrder.ALWAYS or (order == PushOrder.JUDGED and at_stake <= SMALL_LOSS)
    if not wanted or d12 > sheet_of(fight, roller).attributes[fight.setup.luck]:
        return False
    success = below(fight, 2)
    report(fight, Event.LUCK_PUSHED, roller, success)
    if not success:
        roller.bonus_ap = 0
        if own_turn:
            forfeit_turn(fight)
    return success != 0
