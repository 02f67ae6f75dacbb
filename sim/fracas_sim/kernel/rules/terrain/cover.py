"""Cover (G2)."""

from fracas_sim.kernel.accessors import uses
from fracas_sim.kernel.compiler.jit import inline
from fracas_sim.kernel.geometry.grid import ground_at, is_inside, is_intact, nearest_square, square_of
from fracas_sim.kernel.model.enums import DiceSystem, Feature, GroundKind
from fracas_sim.kernel.model.setup import NONE, TerrainRect, Weapon
from fracas_sim.kernel.model.state import Combatant, Fight


@inline
def cover_of(fight: Fight, combatant: Combatant) -> int:
    x, y = square_of(fight, combatant)
    return ground_at(fight, x, y, GroundKind.COVER)


@inline
def is_covered(fight: Fight, target: Combatant, weapon: Weapon) -> bool:
    """Cover hinders ranged attacks on whoever is in it."""
    return uses(fight, Feature.GROUND) and not weapon.melee and cover_of(fight, target) != NONE


@inline
def cover_bonus(fight: Fight) -> int:
    """What cover adds to defence or difficulty, or takes off damage. Under d20 rolls it is a complication instead."""
    rolls = fight.setup.rolls
    return 0 if rolls == DiceSystem.D20 else 4 if rolls == DiceSystem.STEP_DICE else 2


@inline
def nearest_square_in_cover(fight: Fight, combatant: Combatant, rect: TerrainRect) -> tuple[int, int, bool]:
    """The nearest square of a rectangle, and whether that is on the field and gives cover."""
    x, y = square_of(fight, combatant)
    x, y = nearest_square(rect.bounds, x, y)
    return x, y, rect.kind == GroundKind.COVER and is_intact(fight, rect) and is_inside(fight.now.bounds, x, y)
