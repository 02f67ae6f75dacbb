"""The end of the fight (C7)."""

from fracas_sim.kernel.accessors import uses
from fracas_sim.kernel.compiler.intrinsics import lowest_bit, unlikely
from fracas_sim.kernel.compiler.jit import inline, noinline
from fracas_sim.kernel.model.enums import Feature
from fracas_sim.kernel.model.setup import NONE
from fracas_sim.kernel.model.state import Fight
from fracas_sim.kernel.rules.checks.luck_pool import heal_downed_with_luck
from fracas_sim.kernel.rules.turn.sides import at_most_one


@inline
def resolve_downed(fight: Fight) -> None:
    """Call this once all victims are resolved. Luck may heal, and then the fight ends if at most one side stands."""
    now = fight.now
    if uses(fight, Feature.LUCK) and now.newly_downed > 0:
        heal_downed_with_luck(fight)
    if unlikely(at_most_one(now.sides_standing)):
        now.over, now.winner = True, lowest_bit(now.sides_standing) if now.sides_standing != 0 else NONE


@noinline
def run_out_of_time(fight: Fight) -> None:
    """It is a draw. If the scenario names an attacker, it loses, and a lone side left standing wins."""
    now, others = fight.now, fight.now.sides_standing
    now.over = now.out_of_time = True
    if fight.setup.attacker != NONE:
        others &= ~(1 << fight.setup.attacker)
    if at_most_one(others):
        now.winner = lowest_bit(others)
