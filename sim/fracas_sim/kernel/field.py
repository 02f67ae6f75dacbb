"""The grid (C1), and who stands where."""

from typing import Final

from fracas_sim import limits
from fracas_sim.kernel.codes import Feature, Goal
from fracas_sim.kernel.features import uses
from fracas_sim.kernel.jit import rare, rule
from fracas_sim.kernel.machine import int32, long, pick, unlikely
from fracas_sim.kernel.random import below
from fracas_sim.kernel.sheets import NOBODY, Edges
from fracas_sim.kernel.state import LANES, NO_ENEMY, Body, Fight

MARGIN: Final = 12  # Metres of field beyond the outermost start.

# A search keeps the least of keys that end in the combatant's index, so ties go to the first listed.
INDEX_BITS: Final = 8
INDEX_MASK: Final = (1 << INDEX_BITS) - 1


@rule
def metres_between(x: int, y: int, to_x: int, to_y: int) -> int:
    """The larger of the two differences. Kept to 32 bits, so that a loop over everyone takes eight at a time."""
    return max(abs(int32(to_x - x)), abs(int32(to_y - y)))


@rule
def square_of(fight: Fight, body: Body) -> tuple[int, int]:
    return fight.field.x[body.index], fight.field.y[body.index]


@rule
def distance(fight: Fight, body: Body, other: Body) -> int:
    x, y = square_of(fight, body)
    to_x, to_y = square_of(fight, other)
    return long(metres_between(x, y, to_x, to_y))


@rule
def distance_to(fight: Fight, body: Body, x: int, y: int) -> int:
    return long(metres_between(fight.field.x[body.index], fight.field.y[body.index], x, y))


@rule
def toward(start: int, goal: int, metres: int) -> int:
    """With each metre, x and y each step toward the square, or stay once level (C2)."""
    return start + max(-metres, min(metres, goal - start))


@rule
def is_inside(edges: Edges, x: int, y: int) -> bool:
    return (edges.west <= x) & (x <= edges.east) & (edges.south <= y) & (y <= edges.north)


@rule
def nearest_square(edges: Edges, x: int, y: int) -> tuple[int, int]:
    return max(edges.west, min(edges.east, x)), max(edges.south, min(edges.north, y))


@rare
def away_from(fight: Fight, body: Body, other: Body) -> tuple[int, int]:
    """Where going straight away from the other meets the edge of the field. On one square, that is east."""
    (x, y), (from_x, from_y), edges = square_of(fight, body), square_of(fight, other), fight.now.edges
    to_x = edges.west if x < from_x else edges.east if x > from_x or y == from_y else x
    return to_x, edges.south if y < from_y else edges.north if y > from_y else y


@rule
def can_target(fight: Fight, body: Body, who: int) -> bool:
    """Whether that one is a standing enemy, and not hidden."""
    return fight.field.views[body.side].enemies[who] != NO_ENEMY


@rule
def set_visible(fight: Fight, body: Body, visible: bool) -> None:
    for side in range(fight.setup.sides):
        fight.field.views[side].enemies[body.index] = pick(visible & (side != body.side), body.index, NO_ENEMY)


@rule
def nearest(fight: Fight, actor: Body) -> int:
    """The nearest that it can target, the first listed among equals. NOBODY if they are all hidden."""
    field, view = fight.field, fight.field.views[actor.side]
    x, y = square_of(fight, actor)
    best, first = int32(NO_ENEMY), actor.first_enemy
    while True:
        for lane in range(LANES):
            metres = metres_between(x, y, field.x[first + lane], field.y[first + lane])
            best = min(best, int32(metres * (1 << INDEX_BITS) | view.enemies[first + lane]))
        first += LANES
        if not unlikely(first <= actor.last_enemy):
            break
    return NOBODY if uses(fight, Feature.GROUND) and best == NO_ENEMY else long(best) & INDEX_MASK


@rule
def span_enemies(fight: Fight, body: Body) -> None:
    """Note the stretch of the list in which a combatant need look for enemies."""
    first, last = fight.setup.count, 0
    for who in range(fight.setup.count):
        if fight.fresh[who].side != body.side:
            first, last = min(first, who), who
    body.first_enemy, body.last_enemy = first, last


@rule
def take_places(fight: Fight) -> None:
    """Stand each side in a column, `distance` from the last, and mark out the field around them and their tasks."""
    setup, field, edges = fight.setup, fight.field, fight.now.edges
    gap = setup.least_distance + below(fight, setup.most_distance - setup.least_distance + 1)
    west = south = 1 << 30
    east = north = -west
    for who in range(setup.count):
        sheet = fight.sheets[who]
        x, y = sheet.x if sheet.placed else fight.bodies[who].side * gap, sheet.y
        field.x[who], field.y[who] = x, y
        west, south, east, north = min(west, x), min(south, y), max(east, x), max(north, y)
    for number in range(setup.objective_count if uses(fight, Feature.OBJECTIVES) else 0):
        task = setup.objectives[number]
        if task.goal != Goal.ROUNDS:
            west, south, east, north = min(west, task.x), min(south, task.y), max(east, task.x), max(north, task.y)
    edges.west, edges.south = max(west - MARGIN, -limits.COORDINATE), max(south - MARGIN, -limits.COORDINATE)
    edges.east, edges.north = min(east + MARGIN, limits.COORDINATE), min(north + MARGIN, limits.COORDINATE)
    if setup.has_edges:
        fight.now.edges = setup.edges
