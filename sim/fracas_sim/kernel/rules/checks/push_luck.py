"""Pushing luck (F7)."""

from fracas_sim.kernel.accessors import stat_block_of
from fracas_sim.kernel.ai.standing_orders import wants_to_push_luck
from fracas_sim.kernel.compiler.jit import noinline
from fracas_sim.kernel.log import log_event
from fracas_sim.kernel.model.enums import Event
from fracas_sim.kernel.model.state import Combatant, Fight
from fracas_sim.kernel.rng import random_below
from fracas_sim.kernel.rules.turn.action_points import forfeit_turn


@noinline
def push_luck(fight: Fight, roller: Combatant, d12: int) -> bool:
    """After a failure on a d12 no higher than the roller's Luck, a coin may turn it into a success or a mishap."""
    if not wants_to_push_luck(fight, roller) or d12 > stat_block_of(fight, roller).attributes[fight.setup.luck]:
        return False
    success = random_below(fight, 2)
    log_event(fight, Event.LUCK_PUSHED, roller, success)
    if not success:
        roller.bonus_ap = 0
        if roller.index == fight.turn.actor:
            forfeit_turn(fight)
    return success != 0
