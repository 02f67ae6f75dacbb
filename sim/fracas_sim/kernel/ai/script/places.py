"""The moves of a script's lines that name a kind of place, or a door."""

from fracas_sim.kernel.accessors import uses
from fracas_sim.kernel.actions.action import Action, act, no_action
from fracas_sim.kernel.actions.legal import list_legal_actions, listed_action
from fracas_sim.kernel.actions.moves import move_or_door, move_to, move_to_doorway, move_to_edge, move_to_place
from fracas_sim.kernel.compiler.jit import inline, noinline
from fracas_sim.kernel.geometry.grid import square_of
from fracas_sim.kernel.geometry.maps.cells import is_shut
from fracas_sim.kernel.geometry.maps.places import can_be_closed
from fracas_sim.kernel.geometry.reach import metres_to_square
from fracas_sim.kernel.model.action_kinds import ActionKind
from fracas_sim.kernel.model.enums import Feature
from fracas_sim.kernel.model.maps.pathfinding import Place
from fracas_sim.kernel.model.script import ScriptCommand
from fracas_sim.kernel.model.setup import NONE
from fracas_sim.kernel.model.state import Combatant, Fight
from fracas_sim.kernel.rules.terrain.cover import cover_of, nearest_square_in_cover
from fracas_sim.kernel.rules.terrain.doors import is_at_door


@noinline
def go_to_place(fight: Fight, actor: Combatant, command: int) -> Action:
    """To cover, out of sight, to a doorway, or for `FLEE` to the edge. It is 0 m if it is there, or there is none."""
    if command == ActionKind.FLEE:
        return move_to_edge(fight, actor)
    if uses(fight, Feature.MAP):
        if command == ScriptCommand.HOLD_DOORWAY:
            return move_to_doorway(fight, actor)
        place = Place.COVER if command == ScriptCommand.TAKE_COVER else Place.OUT_OF_SIGHT
        return move_to_place(fight, actor, place, 0)
    x, y = _nearest_cover(fight, actor) if command == ScriptCommand.TAKE_COVER else square_of(fight, actor)
    return move_to(fight, actor, x, y, 0)


@inline
def _nearest_cover(fight: Fight, actor: Combatant) -> tuple[int, int]:
    """Its own square, if that is cover or there is none."""
    best, shortest = square_of(fight, actor), 2**62
    for number in range(fight.setup.ground_count if cover_of(fight, actor) == NONE else 0):
        x, y, is_cover = nearest_square_in_cover(fight, actor, fight.setup.ground[number])
        if is_cover and metres_to_square(fight, actor, x, y, 0) < shortest:
            best, shortest = (x, y), metres_to_square(fight, actor, x, y, 0)
    return best


@noinline
def use_door(fight: Fight, actor: Combatant, kind: int, door: int) -> Action:
    """Open or close that door, or for NONE the nearest that needs it. It walks there first."""
    if not uses(fight, Feature.MAP):
        return no_action()
    if door == NONE:
        if list_legal_actions(fight, actor, kind) > 0:
            return listed_action(fight, kind, 0)
        place = Place.SHUT_DOOR if kind == ActionKind.OPEN else Place.OPEN_DOOR
        return move_or_door(fight, actor, move_to_place(fight, actor, place, 0))
    if not (is_shut(fight, door) if kind == ActionKind.OPEN else can_be_closed(fight, door)):
        return no_action()
    if is_at_door(fight, actor, door):
        return act(kind, 0, door)
    return move_or_door(fight, actor, move_to_place(fight, actor, Place.DOOR, door))
