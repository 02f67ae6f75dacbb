"""Closing a door (M4)."""

from fracas_sim.kernel.accessors import uses
from fracas_sim.kernel.actions.action import Action
from fracas_sim.kernel.actions.definition import ActionDefinition, door_cost, not_valued
from fracas_sim.kernel.compiler.jit import inline
from fracas_sim.kernel.geometry.maps.places import can_be_closed
from fracas_sim.kernel.model.enums import Feature
from fracas_sim.kernel.model.maps.map import DoorState
from fracas_sim.kernel.model.state import Combatant, Fight
from fracas_sim.kernel.rules.terrain.doors import is_at_door, set_door


@inline
def is_allowed(fight: Fight, actor: Combatant, action: Action) -> bool:
    return uses(fight, Feature.MAP) and can_be_closed(fight, action.slot) and is_at_door(fight, actor, action.slot)


@inline
def perform(fight: Fight, actor: Combatant, action: Action) -> None:
    if uses(fight, Feature.MAP):
        set_door(fight, actor, action.slot, DoorState.CLOSED)


DEFINITION = ActionDefinition(door_cost, is_allowed, perform, not_valued)
