"""How `tactical` uses the ground: cover, hiding, and ways round what is slow to cross."""

from typing import Final

from fracas_sim.kernel.actions import Action, act, move
from fracas_sim.kernel.codes import Ground, Verb
from fracas_sim.kernel.field import distance_to, is_inside, metres_between, nearest_square, square_of, toward
from fracas_sim.kernel.jit import rare
from fracas_sim.kernel.machine import long
from fracas_sim.kernel.rules.ground import cover_of, patch_at, still_lasts
from fracas_sim.kernel.rules.hiding import keenest_enemy
from fracas_sim.kernel.rules.movement import cost_of_metres, metres_left
from fracas_sim.kernel.rules.weapons import weapon_of
from fracas_sim.kernel.sheets import NOBODY
from fracas_sim.kernel.state import Body, Fight
from fracas_sim.kernel.tactics.odds import chance_of
from fracas_sim.kernel.tactics.options import NOT_WORTH_IT, consider, consider_act
from fracas_sim.kernel.tactics.targets import needs_target
from fracas_sim.kernel.tactics.worth import HORIZON, danger_to

COVER_SPARES: Final = 0.35  # Of the damage from ranged attacks.
LOOK_AHEAD: Final = 32  # Metres of a route that it examines.
CLIMB_TOLL: Final = 2  # What a metre of climbing is reckoned to add.


@rare
def weigh_cover(fight: Fight, actor: Body, rate: float, stays_put: bool) -> None:
    """Step into cover from which it can still reach its target, or hide in the cover that it has."""
    danger = danger_to(fight, actor, True)
    if danger == 0 or needs_target(fight):
        return
    target, weapon = fight.bodies[fight.now.target], weapon_of(fight, actor, fight.now.weapon)
    here = cover_of(fight, actor)
    if here != NOBODY:
        if stays_put:
            check = fight.setup.ground[here].check
            chance = chance_of(fight, actor, check, keenest_enemy(fight, actor, check))
            consider_act(fight, actor, act(Verb.HIDE, 0, 0), 0.5 * chance * danger, rate)
        return
    (x, y), field = square_of(fight, actor), fight.now.edges
    for number in range(fight.setup.patch_count):
        patch = fight.setup.ground[number]
        to_x, to_y = nearest_square(patch.edges, x, y)
        metres = distance_to(fight, actor, to_x, to_y)
        is_open = patch.kind == Ground.COVER and still_lasts(fight, patch) and is_inside(field, to_x, to_y)
        if is_open and metres <= metres_left(fight, actor) and distance_to(fight, target, to_x, to_y) <= weapon.range:
            price = rate * cost_of_metres(fight, actor, metres) + NOT_WORTH_IT * metres
            consider(fight, move(to_x, to_y, metres), COVER_SPARES * HORIZON * danger, price)


@rare
def best_route(fight: Fight, actor: Body, straight: Action, within: int) -> Action:
    """The same move, or one by a corner of the first bad ground in the way, if that comes cheaper."""
    x, y = square_of(fight, actor)
    least, obstacle = _effort(fight, x, y, straight.x, straight.y, within)
    if obstacle == NOBODY:
        return straight
    route, edges = straight, fight.setup.ground[obstacle].edges
    for corner in range(4):
        by_x, by_y = (
            edges.east + 1 if corner & 1 else edges.west - 1,
            edges.north + 1 if corner & 2 else edges.south - 1,
        )
        metres = distance_to(fight, actor, by_x, by_y)
        effort = _effort(fight, x, y, by_x, by_y, 0)[0] + _effort(fight, by_x, by_y, straight.x, straight.y, within)[0]
        if metres > 0 and effort < least and is_inside(fight.now.edges, by_x, by_y):
            least, route = effort, move(by_x, by_y, min(metres, straight.metres))
    return route


@rare
def _effort(fight: Fight, from_x: int, from_y: int, to_x: int, to_y: int, within: int) -> tuple[int, int]:
    """The cost in metres of going straight until that near, and the first bad ground on the way."""
    metres = max(0, long(metres_between(from_x, from_y, to_x, to_y)) - within)
    effort, obstacle = metres, NOBODY
    for step in range(1, min(metres, LOOK_AHEAD) + 1):
        x, y = toward(from_x, to_x, step), toward(from_y, to_y, step)
        difficult, climb = patch_at(fight, x, y, Ground.DIFFICULT), patch_at(fight, x, y, Ground.CLIMB)
        effort += (difficult != NOBODY) + CLIMB_TOLL * (climb != NOBODY)
        obstacle = max(difficult, climb) if obstacle == NOBODY else obstacle
    return effort, obstacle
