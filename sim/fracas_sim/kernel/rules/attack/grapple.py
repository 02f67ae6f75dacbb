"""Holds (G1). The actions that take and escape one are in `actions/definitions/`."""

from fracas_sim.kernel.accessors import extra_of, mark_modified, uses
from fracas_sim.kernel.compiler.jit import inline, noinline
from fracas_sim.kernel.log import log_event
from fracas_sim.kernel.model.enums import Event, Feature
from fracas_sim.kernel.model.setup import NONE
from fracas_sim.kernel.model.state import Combatant, Fight


@inline
def is_held(fight: Fight, combatant: Combatant) -> bool:
    """The held cannot move or make ranged attacks."""
    return uses(fight, Feature.MANOEUVRES) and extra_of(fight, combatant).held_by != NONE


@noinline
def break_holds(fight: Fight, combatant: Combatant) -> None:
    """End every hold that it is part of, because it has moved or gone down."""
    extra = extra_of(fight, combatant)
    if extra.held_by != NONE:
        release(fight, combatant)
    for index in range(fight.setup.count if extra.holding else 0):
        if fight.extras[index].held_by == combatant.index:
            release(fight, fight.combatants[index])
    extra.holding = False


@inline
def release(fight: Fight, combatant: Combatant) -> None:
    extra_of(fight, combatant).held_by = NONE
    mark_modified(fight, combatant)
    fight.intent.weapon = NONE  # Make the actor decide again.
    log_event(fight, Event.RELEASED, combatant)
