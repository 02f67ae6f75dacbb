"""Which options of the agents' menu are legal, and the action that each stands for. `model/menu.py` numbers them."""

from typing import Final

from fracas_sim.kernel.accessors import has_actions, is_absent, uses
from fracas_sim.kernel.actions.action import Action, act, move
from fracas_sim.kernel.actions.legal import is_legal_inline, list_legal_inline, listed_action
from fracas_sim.kernel.actions.moves import approach, move_along_route, move_to, move_to_doorway, move_to_place, retreat
from fracas_sim.kernel.actions.registry import LEAVES_FIGHT
from fracas_sim.kernel.compiler.intrinsics import lowest_bit
from fracas_sim.kernel.compiler.jit import inline, noinline
from fracas_sim.kernel.geometry.grid import is_inside, nearest_edge, nearest_square, square_of
from fracas_sim.kernel.geometry.maps.bodies import is_free, is_plain, update_occupants
from fracas_sim.kernel.geometry.maps.cells import cell_at, cell_of, neighbour, square_of_cell
from fracas_sim.kernel.geometry.maps.routes import steps_to_cell
from fracas_sim.kernel.geometry.maps.step_costs import metres_to_enter, route_cost
from fracas_sim.kernel.geometry.visibility import nearest_enemy
from fracas_sim.kernel.model.action_kinds import LAST_KIND
from fracas_sim.kernel.model.batch import ActionMask
from fracas_sim.kernel.model.enums import Feature, ObjectiveKind
from fracas_sim.kernel.model.maps.path_search import UNREACHABLE
from fracas_sim.kernel.model.maps.pathfinding import Place
from fracas_sim.kernel.model.maps.segments import DIRECTIONS, STEP_X, STEP_Y
from fracas_sim.kernel.model.menu import Menu, MoveKind, PackedOption
from fracas_sim.kernel.model.setup import FISTS, NONE, TASK_REACH
from fracas_sim.kernel.model.state import Combatant, Fight
from fracas_sim.kernel.rules.gear.weapons import weapon_of
from fracas_sim.kernel.rules.terrain.movement import metres_left

LONG_STEP_AP: Final = 4


@noinline
def mark_legal(fight: Fight, actor: Combatant, mask: ActionMask) -> None:
    menu = fight.batch.menu
    for option in range(len(menu.options)):
        mask.legal[option] = False
    for kind in range(1, LAST_KIND + 1):
        if fight.batch.may_leave or not LEAVES_FIGHT[kind]:
            for number in range(list_legal_inline(kind, fight, actor)):
                action = listed_action(fight, kind, number)
                mask.legal[_option_for(menu, kind, action.target, action.slot)] = True
    if metres_left(fight, actor) > 0:
        _mark_moves(fight, actor, mask)


@inline
def _option_for(menu: Menu, kind: int, target: int, slot: int) -> int:
    block = menu.blocks[kind]  # Fists and the mutation have the highest slots, and the last option of their block.
    return block.first + min(slot, block.count - 1) + target * block.stride


@inline
def _mark_moves(fight: Fight, actor: Combatant, mask: ActionMask) -> None:
    menu = fight.batch.menu
    steps, long_steps = menu.blocks[MoveKind.STEP].first, menu.blocks[MoveKind.LONG_STEP].first
    for direction in range(DIRECTIONS):  # On open ground, a long step is legal whenever its first metre is.
        can_step = is_legal_inline(fight, actor, _step(fight, actor, direction, 1))
        mask.legal[steps + direction] = mask.legal[long_steps + direction] = can_step
    for kind in range(MoveKind.LONG_STEP.value, MoveKind.RETREAT.value + 1):
        is_listed = kind == MoveKind.LONG_STEP and not uses(fight, Feature.MAP)
        if kind == MoveKind.APPROACH or is_listed:
            continue
        for option in range(menu.blocks[kind].first, menu.blocks[kind].first + menu.blocks[kind].count):
            mask.legal[option] = is_legal_inline(fight, actor, _decode_move(fight, actor, menu.options[option]))
    for who in range(fight.setup.count):
        target = fight.combatants[who]
        slots = 1 << FISTS if target.side == actor.side else (actor.usable | 1 << FISTS) * (target.health > 0)
        slots *= not is_absent(fight, target)
        while slots:
            slot = lowest_bit(slots)
            slots &= slots - 1
            step = approach(fight, actor, target, weapon_of(fight, actor, slot).range)
            option = _option_for(menu, MoveKind.APPROACH.value, who, slot)
            mask.legal[option] = is_legal_inline(fight, actor, step)


@noinline
def decode_option(fight: Fight, actor: Combatant, number: int) -> Action:
    option = fight.batch.menu.options[number]
    is_move = option.kind > LAST_KIND
    return _decode_move(fight, actor, option) if is_move else act(option.kind, option.target, option.slot)


@inline
def _decode_move(fight: Fight, actor: Combatant, option: PackedOption) -> Action:
    """A move of 0 m, if the option leads nowhere."""
    (x, y), bounds, slot, within = square_of(fight, actor), fight.now.bounds, option.slot, 0
    if option.kind == MoveKind.STEP or option.kind == MoveKind.LONG_STEP:
        long_step = actor.free_metres or (actor.stride if has_actions(fight, actor) else LONG_STEP_AP)
        return _step(fight, actor, slot, 1 if option.kind == MoveKind.STEP else long_step)
    if option.kind == MoveKind.APPROACH:
        return approach(fight, actor, fight.combatants[option.target], weapon_of(fight, actor, slot).range)
    if uses(fight, Feature.MAP) and option.kind != MoveKind.TO_TASK:
        return _move_on_map(fight, actor, option.kind, slot)
    if option.kind == MoveKind.TO_GROUND:
        x, y = nearest_square(fight.setup.ground[slot].bounds, x, y)
        x, y = nearest_square(bounds, x, y)
    elif option.kind == MoveKind.TO_TASK and fight.setup.objectives[slot].kind != ObjectiveKind.ROUNDS:
        x, y, within = fight.setup.objectives[slot].x, fight.setup.objectives[slot].y, TASK_REACH
    elif option.kind == MoveKind.TO_EDGE and fight.batch.may_leave:
        x, y = nearest_edge(fight, actor)
    return move_to(fight, actor, x, y, within)


@noinline
def _move_on_map(fight: Fight, actor: Combatant, kind: int, slot: int) -> Action:
    if kind == MoveKind.TO_DOORWAY:
        return move_to_doorway(fight, actor)
    nearest = nearest_enemy(fight, actor) if kind == MoveKind.RETREAT else NONE
    if nearest != NONE:
        return retreat(fight, actor, fight.combatants[nearest], UNREACHABLE)
    if kind == MoveKind.RETREAT or (kind == MoveKind.TO_EDGE and not fight.batch.may_leave):
        return move(0, 0, 0)
    if kind == MoveKind.TO_GROUND or kind == MoveKind.TO_DOOR:
        return move_to_place(fight, actor, Place.GROUND if kind == MoveKind.TO_GROUND else Place.DOOR, slot)
    return move_to_place(fight, actor, Place.EDGE if kind == MoveKind.TO_EDGE else Place.OUT_OF_SIGHT, 0)


@noinline
def _step_on_map(fight: Fight, actor: Combatant, direction: int, steps: int) -> Action:
    """To the last free square that it can pay for, before anything that bars the way."""
    cell, metres, action = cell_of(fight, actor), 0, move(0, 0, 0)
    update_occupants(fight)
    for _ in range(steps):
        if (
            fight.map.cells[cell].steps >> direction & 1 == 0
            or route_cost(fight, actor, cell, direction, False) == NONE
        ):
            break
        cell = neighbour(fight, cell, direction)
        metres += metres_to_enter(fight, actor, cell)
        if metres <= metres_left(fight, actor) and is_free(fight, actor, cell):
            x, y = square_of_cell(fight, cell)
            action = move(x, y, metres)
    if action.metres > 1 and uses(fight, Feature.GROUND) | (not is_plain(fight, actor.index)):  # It may go round.
        steps_to_cell(fight, actor, cell_at(fight, action.x, action.y))
        return move_along_route(fight, actor, metres_left(fight, actor))
    return action


@inline
def _step(fight: Fight, actor: Combatant, direction: int, metres: int) -> Action:
    """It stops at the field's edge, and goes nowhere if its first metre would leave the field."""
    if uses(fight, Feature.MAP):
        return _step_on_map(fight, actor, direction, metres)
    (x, y), bounds, east, north = square_of(fight, actor), fight.now.bounds, STEP_X[direction], STEP_Y[direction]
    if not is_inside(bounds, x + east, y + north):
        return move(x, y, 0)
    x, y = nearest_square(bounds, x + metres * east, y + metres * north) if metres > 1 else (x + east, y + north)
    return move_to(fight, actor, x, y, 0)
