"""Assisting an ally (F8): 2 AP buy it 1 bonus AP."""

from typing import Final

from fracas_sim.kernel.features import is_fighting
from fracas_sim.kernel.field import distance
from fracas_sim.kernel.jit import rule
from fracas_sim.kernel.state import Body, Fight

ASSIST_AP: Final = 2
ASSIST_METRES: Final = 6


@rule
def can_assist(fight: Fight, actor: Body, ally: Body) -> bool:
    """Turns with no AP have a cap of 0, so there nobody has room for it."""
    is_ally = (ally.side == actor.side) & (ally.index != actor.index) & is_fighting(fight, ally)
    return is_ally & (ally.bonus_ap < fight.setup.bonus_ap_cap) & (distance(fight, actor, ally) <= ASSIST_METRES)
