"""The end of the fight (C7)."""

from fracas_sim.kernel.codes import Feature
from fracas_sim.kernel.features import uses
from fracas_sim.kernel.jit import rare, rule
from fracas_sim.kernel.machine import lowest_bit, unlikely
from fracas_sim.kernel.rules.luck_pool import heal_the_fallen
from fracas_sim.kernel.rules.standing import at_most_one
from fracas_sim.kernel.sheets import NOBODY
from fracas_sim.kernel.state import Fight


@rule
def settle(fight: Fight) -> None:
    """Once all of a blow's victims are resolved: any luck healing, and then the end if at most one side stands."""
    now = fight.now
    if uses(fight, Feature.LUCK) and now.fallen > 0:
        heal_the_fallen(fight)
    if unlikely(at_most_one(now.sides_standing)):
        now.over, now.winner = True, lowest_bit(now.sides_standing) if now.sides_standing != 0 else NOBODY


@rare
def run_out_of_time(fight: Fight) -> None:
    """It is a draw. If the scenario names an attacker, it loses, and a lone side left standing wins."""
    now, others = fight.now, fight.now.sides_standing
    now.over = now.out_of_time = True
    if fight.setup.attacker != NOBODY:
        others &= ~(1 << fight.setup.attacker)
    if at_most_one(others):
        now.winner = lowest_bit(others)
