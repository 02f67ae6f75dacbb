"""The `random` style: the bottom rung, which still fights often enough for fights to end."""

from typing import Final

from fracas_sim.kernel.actions import Action, attack, end_turn, is_legal, move
from fracas_sim.kernel.codes import Verb, When
from fracas_sim.kernel.field import distance_to
from fracas_sim.kernel.jit import rare, rule
from fracas_sim.kernel.random import below
from fracas_sim.kernel.rules.abilities import ability_of, ready_abilities
from fracas_sim.kernel.rules.attack import can_attack
from fracas_sim.kernel.rules.movement import metres_left
from fracas_sim.kernel.rules.weapons import first_usable, weapon_of
from fracas_sim.kernel.sheets import MUTATION
from fracas_sim.kernel.state import Body, Fight
from fracas_sim.kernel.tactics.simple import seek, struggle_on
from fracas_sim.kernel.tactics.targets import needs_target, ordered_target

WHIMS: Final = 8  # One action in this many ends the turn, one wanders, and one tries something else.
WANDER: Final = 3  # Metres.
TRIES: Final = 4


@rare
def choose_random(fight: Fight, actor: Body) -> Action:
    now, whim = fight.now, below(fight, WHIMS)
    if whim == 0:
        return end_turn()
    if whim == 1:
        return _wander(fight, actor)
    for _ in range(TRIES if whim == 2 else 0):
        action = _anything(fight, actor)
        if is_legal(fight, actor, action.verb, fight.bodies[action.target], action.slot):
            return action
    if needs_target(fight):
        now.target = ordered_target(fight, actor)
    if needs_target(fight):
        return seek(fight, actor)
    slot = _any_bit(fight, actor.usable)
    target, weapon = fight.bodies[now.target], weapon_of(fight, actor, slot)
    if can_attack(fight, actor, target, weapon):
        return attack(now.target, slot)
    return struggle_on(fight, actor, target, weapon.range)


@rule
def _anything(fight: Fight, actor: Body) -> Action:
    """Any action but a move or an attack, which may well be illegal."""
    verb = Verb.USE.value + below(fight, Verb.WORK - Verb.USE + 1)
    target, slot = below(fight, fight.setup.count), below(fight, max(1, fight.setup.objective_count))
    abilities = ready_abilities(fight, actor, When.CHOSEN)
    if abilities and below(fight, 2) == 0:
        verb, slot = Verb.USE.value, _any_bit(fight, abilities)
        target = actor.index if ability_of(fight, actor, slot).centred else target
    elif verb == Verb.SEIZE:
        slot = first_usable(fight.bodies[target])
    return Action(verb, target, slot, 0, 0, 0)


@rare
def _any_bit(fight: Fight, mask: int) -> int:
    while True:
        place = below(fight, MUTATION + 1)
        if (mask >> place) & 1:
            return place


@rule
def _wander(fight: Fight, actor: Body) -> Action:
    """Step toward any square of the field."""
    edges = fight.now.edges
    x = edges.west + below(fight, edges.east - edges.west + 1)
    y = edges.south + below(fight, edges.north - edges.south + 1)
    metres = min(WANDER, metres_left(fight, actor), distance_to(fight, actor, x, y))
    return move(x, y, metres) if metres > 0 else end_turn()
