"""Which sides are still in the fight (C7)."""

from fracas_sim.kernel.compiler.jit import inline
from fracas_sim.kernel.model.state import Combatant, Fight


@inline
def is_last_enemy(fight: Fight, target: Combatant) -> bool:
    """Whether the fight would end if the target went down."""
    is_alone = (fight.now.standing[target.side] == 1) & (not target.is_object)
    return is_alone & at_most_one(fight.now.sides_standing & ~(1 << target.side))


@inline
def at_most_one(side_bits: int) -> bool:
    return side_bits & (side_bits - 1) == 0
