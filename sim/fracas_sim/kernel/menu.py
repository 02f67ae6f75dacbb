"""The finite menu of what an actor can do. An option keeps its number for a whole scenario.

First come the `Basic` options, the steps, a move to each rectangle of ground, and a move to and a try at each
objective. Then, for each combatant: an attack, an approach and a seizure with each weapon, each ability, a grapple and
an assist. The last weapon is fists, and in a chaos zone the last ability is the mutation.
"""

from typing import Final

from fracas_sim.kernel.actions import Action, act, attack, is_legal, move
from fracas_sim.kernel.codes import Feature, Goal, Ground, Verb, When
from fracas_sim.kernel.features import sheet_of, uses
from fracas_sim.kernel.field import can_target, distance, distance_to, is_inside, nearest_square, square_of, toward
from fracas_sim.kernel.jit import rare, rule
from fracas_sim.kernel.machine import lowest_bit, quotient
from fracas_sim.kernel.rules.abilities import ready_abilities
from fracas_sim.kernel.rules.assist import ASSIST_AP, can_assist
from fracas_sim.kernel.rules.grapple import can_grapple, can_seize, is_held
from fracas_sim.kernel.rules.grit import can_recover
from fracas_sim.kernel.rules.ground import patch_at
from fracas_sim.kernel.rules.hiding import can_hide
from fracas_sim.kernel.rules.leaving import can_flee, nearest_edge
from fracas_sim.kernel.rules.movement import metres_left
from fracas_sim.kernel.rules.stances import can_aim, can_dodge
from fracas_sim.kernel.rules.weapons import weapon_of
from fracas_sim.kernel.seats import BASICS, LONG_STEP_AP, STEPS, Basic, Mask
from fracas_sim.kernel.sheets import FISTS, MUTATION, NOBODY
from fracas_sim.kernel.state import Body, Fight
from fracas_sim.kernel.tactics.simple import close_in

_EAST: Final = (0, 1, 1, 1, 0, -1, -1, -1)
_NORTH: Final = (1, 1, 0, -1, -1, -1, 0, 1)


@rare
def mark_legal(fight: Fight, actor: Body, mask: Mask) -> None:
    batch, legal, now = fight.batch, mask.legal, fight.now
    for option in range(batch.options):
        legal[option] = False
    legal[Basic.END_TURN] = True
    legal[Basic.SURRENDER] = batch.may_leave
    legal[Basic.FLEE] = batch.may_leave and can_flee(fight, actor)
    can_move, can_pay = metres_left(fight, actor) > 0, now.ap >= fight.setup.usual_cost
    if can_pay:
        legal[Basic.AIM], legal[Basic.DODGE] = can_aim(fight), can_dodge(fight, actor)
        legal[Basic.ESCAPE], legal[Basic.RECOVER] = is_held(fight, actor), can_recover(fight, actor)
        legal[Basic.HIDE] = uses(fight, Feature.GROUND) and can_hide(fight, actor)
    if can_move:
        _mark_moves(fight, actor, mask)
    first_try = BASICS + STEPS + fight.setup.patch_count + fight.setup.objective_count
    for number in range(fight.setup.objective_count):
        legal[first_try + number] = is_legal(fight, actor, Verb.WORK.value, actor, number)
    abilities = ready_abilities(fight, actor, When.CHOSEN) if uses(fight, Feature.ABILITIES) else 0
    for who in range(fight.setup.count):
        _mark_target(fight, actor, fight.bodies[who], mask, abilities, can_move)
    for option in range(batch.options if uses(fight, Feature.GROUND) else 0):
        if legal[option]:
            legal[option] = _can_start(fight, actor, action_of(fight, actor, option))


@rule
def _mark_moves(fight: Fight, actor: Body, mask: Mask) -> None:
    (x, y), edges = square_of(fight, actor), fight.now.edges
    for way in range(len(_EAST)):
        mask.legal[BASICS + way] = mask.legal[BASICS + len(_EAST) + way] = is_inside(
            edges, x + _EAST[way], y + _NORTH[way]
        )
    mask.legal[Basic.TO_EDGE] = fight.batch.may_leave and not can_flee(fight, actor)
    for option in range(BASICS + STEPS, fight.batch.first_target - fight.setup.objective_count):
        mask.legal[option] = action_of(fight, actor, option).metres > 0


@rule
def _mark_target(fight: Fight, actor: Body, target: Body, mask: Mask, abilities: int, can_move: bool) -> None:
    batch, legal, ap = fight.batch, mask.legal, fight.now.ap
    first, weapons = batch.first_target + target.index * batch.per_target, batch.weapons
    gap, is_open, is_free = (
        distance(fight, actor, target),
        can_target(fight, actor, target.index),
        not is_held(fight, actor),
    )
    is_enemy = (target.side != actor.side) & (target.health > 0)
    slots = (actor.usable if is_enemy else 0) | (is_enemy | (target.side == actor.side)) << FISTS
    while slots:
        slot = lowest_bit(slots)
        slots &= slots - 1
        weapon, column = weapon_of(fight, actor, slot), min(slot, weapons - 1)
        legal[first + column] = is_open & (gap <= weapon.range) & (ap >= weapon.cost) & (is_free | weapon.melee)
        legal[first + weapons + column] = can_move & (gap > weapon.range)
    if is_open and ap >= fight.setup.usual_cost and gap <= weapon_of(fight, actor, FISTS).range:
        for slot in range(sheet_of(fight, target).weapon_count):
            legal[first + 2 * weapons + slot] = can_seize(fight, actor, target, slot)
        legal[first + batch.per_target - 2] = can_grapple(fight, actor, target)
    if target.side == actor.side and ap >= ASSIST_AP:
        legal[first + batch.per_target - 1] = can_assist(fight, actor, target)
    while abilities:
        slot = lowest_bit(abilities)
        abilities &= abilities - 1
        legal[first + 3 * weapons + min(slot, batch.abilities - 1)] = is_legal(
            fight, actor, Verb.USE.value, target, slot
        )


@rare
def _can_start(fight: Fight, actor: Body, action: Action) -> bool:
    """A move's first metre may cost two."""
    x, y = square_of(fight, actor)
    if action.verb != Verb.MOVE or metres_left(fight, actor) > 1:
        return True
    return patch_at(fight, toward(x, action.x, 1), toward(y, action.y, 1), Ground.DIFFICULT) == NOBODY


@rare
def action_of(fight: Fight, actor: Body, option: int) -> Action:
    """What an option means at this moment, if it is legal."""
    batch = fight.batch
    if option < batch.first_target:
        return _basic(fight, actor, option) if option < BASICS else _on_the_field(fight, actor, option - BASICS)
    who = quotient(option - batch.first_target, batch.per_target)
    column, weapons = option - batch.first_target - who * batch.per_target, batch.weapons
    if column < weapons:
        return attack(who, FISTS if column == weapons - 1 else column)
    if column < 2 * weapons:
        weapon = weapon_of(fight, actor, FISTS if column == 2 * weapons - 1 else column - weapons)
        return close_in(fight, actor, fight.bodies[who], weapon.range)
    if column < 3 * weapons:
        return act(Verb.SEIZE, who, column - 2 * weapons)
    if column < 3 * weapons + batch.abilities:
        is_mutation = fight.setup.mutation_count > 0 and column == batch.per_target - 3
        return act(Verb.USE, who, MUTATION if is_mutation else column - 3 * weapons)
    return act(Verb.GRAPPLE if column == batch.per_target - 2 else Verb.ASSIST, who, 0)


@rule
def _basic(fight: Fight, actor: Body, option: int) -> Action:
    if option == Basic.TO_EDGE:
        x, y = nearest_edge(fight, actor)
        return _go(fight, actor, x, y, 0)
    verbs = (
        Verb.END_TURN,
        Verb.AIM,
        Verb.DODGE,
        Verb.ESCAPE,
        Verb.HIDE,
        Verb.RECOVER,
        Verb.MOVE,
        Verb.FLEE,
        Verb.SURRENDER,
    )
    return act(verbs[option], 0, 0)


@rule
def _on_the_field(fight: Fight, actor: Body, option: int) -> Action:
    (x, y), setup, field = square_of(fight, actor), fight.setup, fight.now.edges
    if option < STEPS:
        a_move = fight.now.free_metres or (actor.stride if uses(fight, Feature.ACTIONS) else LONG_STEP_AP)
        metres, way = 1 if option < len(_EAST) else a_move, option % len(_EAST)
        x, y = nearest_square(field, x + metres * _EAST[way], y + metres * _NORTH[way])
        return _go(fight, actor, x, y, 0)
    number = option - STEPS - setup.patch_count
    if number < 0:
        x, y = nearest_square(setup.ground[option - STEPS].edges, x, y)
        x, y = nearest_square(field, x, y)
        return _go(fight, actor, x, y, 0)
    if number >= setup.objective_count:
        return act(Verb.WORK, 0, number - setup.objective_count)
    task = setup.objectives[number]
    return move(x, y, 0) if task.goal == Goal.ROUNDS else _go(fight, actor, task.x, task.y, 1)


@rule
def _go(fight: Fight, actor: Body, x: int, y: int, within: int) -> Action:
    return move(x, y, min(distance_to(fight, actor, x, y) - within, metres_left(fight, actor)))
