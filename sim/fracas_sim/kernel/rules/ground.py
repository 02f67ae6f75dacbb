"""The rectangles of ground, and cover (G2)."""

from fracas_sim.kernel.codes import Feature, Ground, Rolls
from fracas_sim.kernel.features import uses
from fracas_sim.kernel.field import is_inside
from fracas_sim.kernel.jit import rare, rule
from fracas_sim.kernel.sheets import NOBODY, Patch, Weapon
from fracas_sim.kernel.state import Body, Fight


@rare
def patch_at(fight: Fight, x: int, y: int, kind: Ground) -> int:
    """The first rectangle of that kind that holds the square, or NOBODY."""
    for number in range(fight.setup.patch_count):
        patch = fight.setup.ground[number]
        if patch.kind == kind and is_inside(patch.edges, x, y) and still_lasts(fight, patch):
            return number
    return NOBODY


@rule
def still_lasts(fight: Fight, patch: Patch) -> bool:
    return patch.object == NOBODY or fight.bodies[patch.object].health > 0


@rule
def cover_of(fight: Fight, body: Body) -> int:
    return patch_at(fight, fight.field.x[body.index], fight.field.y[body.index], Ground.COVER)


@rule
def is_covered(fight: Fight, target: Body, weapon: Weapon) -> bool:
    """Cover hinders ranged attacks on whoever is in it."""
    return uses(fight, Feature.GROUND) and not weapon.melee and cover_of(fight, target) != NOBODY


@rule
def worth_of_cover(fight: Fight) -> int:
    """In defence, difficulty or damage. Under d20 rolls it is a complication instead."""
    rolls = fight.setup.rolls
    return 0 if rolls == Rolls.D20 else 4 if rolls == Rolls.STEP_DICE else 2
