"""Difficult ground and climbs (G2, D2)."""

from typing import Final

from fracas_sim.kernel.codes import Ground, Purpose, Verb
from fracas_sim.kernel.field import square_of, toward
from fracas_sim.kernel.jit import rare
from fracas_sim.kernel.rules.checks import make_check
from fracas_sim.kernel.rules.ground import patch_at
from fracas_sim.kernel.sheets import NOBODY
from fracas_sim.kernel.state import Body, Fight

METRES_A_CLIMB: Final = 4


@rare
def cross_ground(fight: Fight, mover: Body, to_x: int, to_y: int, most: int, left: int) -> tuple[int, int, bool]:
    """The metres that it gets, how many of them cost two, and whether a failed climb stopped it."""
    now, (from_x, from_y) = fight.now, square_of(fight, mover)
    metres = difficult = 0
    while metres < most:
        x, y = toward(from_x, to_x, metres + 1), toward(from_y, to_y, metres + 1)
        toll = patch_at(fight, x, y, Ground.DIFFICULT) != NOBODY
        if metres + difficult + 1 + toll > left:
            break
        climb = patch_at(fight, x, y, Ground.CLIMB)
        is_due = climb != NOBODY and now.climbed % METRES_A_CLIMB == 0
        if is_due and not make_check(fight, mover, fight.setup.ground[climb].check, mover, Purpose.CLIMB):
            return metres, difficult, True
        now.climbed = 0 if climb == NOBODY else now.climbed + 1
        metres, difficult = metres + 1, difficult + toll
    if metres == 0:
        now.due = Verb.END_TURN.value  # It cannot pay for one step, and nothing may loop (C12).
    return metres, difficult, False
