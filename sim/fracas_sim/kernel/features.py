"""A fight does not pay for rules that it does not use."""

from typing import Final

from fracas_sim.kernel.codes import Feature
from fracas_sim.kernel.jit import rule
from fracas_sim.kernel.machine import built
from fracas_sim.kernel.sheets import Sheet
from fracas_sim.kernel.state import Body, Extra, Fight

# To allow for these changes no outcome, and costs less than asking. So a build that has them always does.
_HARMLESS: Final = Feature.MANOEUVRES | Feature.LOOKAHEAD


@rule
def uses(fight: Fight, features: int) -> bool:
    """Whether the scenario has any of these features. In a build without them, what this guards is not there."""
    return (fight.setup.features | _HARMLESS) & features & built() != 0


@rule
def extra_of(fight: Fight, body: Body) -> Extra:
    return fight.extras[body.index]


@rule
def sheet_of(fight: Fight, body: Body) -> Sheet:
    return fight.sheets[body.index]


@rule
def is_fighting(fight: Fight, body: Body) -> bool:
    """Standing, and not an object (C13)."""
    return (body.health > 0) & (not (uses(fight, Feature.OBJECTS) and body.is_object))
