"""What armour and shields take off a hit (A1, A2)."""

from fracas_sim.kernel.compiler.jit import inline
from fracas_sim.kernel.model.state import Combatant, Fight
from fracas_sim.kernel.rules.gear.armour import armour_reduction
from fracas_sim.kernel.rules.gear.shield import shield_reduction


@inline
def reduction(fight: Fight, target: Combatant, melee: bool) -> int:
    return armour_reduction(target) + shield_reduction(fight, target, melee)


@inline
def reduced(fight: Fight, target: Combatant, melee: bool, rolled: int) -> int:
    """The damage of a hit after armour and shield, never below 0 (C9)."""
    return max(0, rolled - reduction(fight, target, melee))
