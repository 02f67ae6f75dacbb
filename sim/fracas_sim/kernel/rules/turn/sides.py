"""Which sides are still in the fight (C7)."""

from fracas_sim.kernel.accessors import uses
from fracas_sim.kernel.compiler.jit import inline
from fracas_sim.kernel.model.enums import Feature
from fracas_sim.kernel.model.state import Combatant, Fight


@inline
def is_last_enemy(fight: Fight, target: Combatant) -> bool:
    """Whether the fight would end if the target went down."""
    is_alone = (fight.now.standing[target.side] + fight.now.arriving[target.side] == 1) & (not target.is_object)
    return is_alone & at_most_one(fight.now.sides_standing & ~(1 << target.side))


@inline
def at_most_one(side_bits: int) -> bool:
    return side_bits & (side_bits - 1) == 0


@inline
def is_anyone_present(fight: Fight) -> bool:
    """While a fight goes on, nobody is only if all its sides are waiting for reinforcements (N6)."""
    if not uses(fight, Feature.ARRIVALS):
        return True
    standing = 0
    for side in range(fight.setup.sides):
        standing += fight.now.standing[side]
    return standing > 0
