"""The `random` style: the bottom rung, which still fights often enough for fights to end."""

from typing import Final

from fracas_sim.kernel.actions import Action, attack, end_turn, move
from fracas_sim.kernel.field import metres_between, square_of
from fracas_sim.kernel.jit import rare, rule
from fracas_sim.kernel.random import below
from fracas_sim.kernel.rules.weapons import is_usable, weapon_of
from fracas_sim.kernel.state import FISTS, Body, Fight
from fracas_sim.kernel.tactics.simple import close_in
from fracas_sim.kernel.tactics.targets import needs_target, ordered_target

WHIMS: Final = 8  # One action in this many ends the turn, and one wanders.
WANDER: Final = 3  # Metres.


@rare
def choose_random(fight: Fight, actor: Body) -> Action:
    whim = below(fight, WHIMS)
    if whim == 0:
        return end_turn()
    if whim == 1:
        return _wander(fight, actor)
    if needs_target(fight):
        fight.now.target = ordered_target(fight, actor)
    slot = below(fight, FISTS + 1)
    while not is_usable(actor, slot):
        slot = below(fight, FISTS + 1)
    weapon = weapon_of(fight, actor, slot)
    approach = close_in(fight, actor, weapon)
    if approach.metres > 0:
        return approach
    return attack(fight.now.target, slot) if fight.now.ap >= weapon.ap else end_turn()


@rule
def _wander(fight: Fight, actor: Body) -> Action:
    """Step toward any square of the field."""
    edges = fight.now.edges
    to_x = edges.west + below(fight, edges.east - edges.west + 1)
    to_y = edges.south + below(fight, edges.north - edges.south + 1)
    x, y = square_of(fight, actor)
    metres = min(WANDER, fight.now.ap, metres_between(x, y, to_x, to_y))
    return move(to_x, to_y, metres) if metres > 0 else end_turn()
