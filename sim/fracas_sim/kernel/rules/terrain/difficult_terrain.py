"""Difficult ground and climbs (G2, D2)."""

from typing import Final

from fracas_sim.kernel.compiler.jit import noinline
from fracas_sim.kernel.geometry.grid import ground_at
from fracas_sim.kernel.geometry.reach import nth_step
from fracas_sim.kernel.model.action_kinds import ActionKind
from fracas_sim.kernel.model.enums import CheckPurpose, GroundKind
from fracas_sim.kernel.model.setup import NONE
from fracas_sim.kernel.model.state import Combatant, Fight
from fracas_sim.kernel.rules.checks.checks import make_check

METRES_PER_CLIMB_CHECK: Final = 4


@noinline
def cross_ground(fight: Fight, mover: Combatant, to_x: int, to_y: int, limit: int, left: int) -> tuple[int, int, bool]:
    """Move up to `limit` metres, paying from `left`. Returns (metres moved, difficult metres, failed a climb)."""
    metres = difficult = 0
    while metres < limit:
        x, y, cost = nth_step(fight, mover, to_x, to_y, metres + 1)
        if metres + difficult + cost > left:
            break
        climb = ground_at(fight, x, y, GroundKind.CLIMB)
        needs_check = climb != NONE and fight.turn.climbed % METRES_PER_CLIMB_CHECK == 0
        if needs_check and not make_check(fight, mover, fight.setup.ground[climb].check, mover, CheckPurpose.CLIMB):
            return metres, difficult, True
        fight.turn.climbed = 0 if climb == NONE else fight.turn.climbed + 1
        metres, difficult = metres + 1, difficult + cost - 1
    if metres == 0:
        fight.turn.forced_action = ActionKind.END_TURN.value  # It cannot pay for one step, and nothing may loop (C12).
    return metres, difficult, False
