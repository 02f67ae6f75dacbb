"""The grid (C1), and who stands where."""

from typing import Final

from fracas_sim.kernel.jit import rule
from fracas_sim.kernel.machine import int32, long
from fracas_sim.kernel.random import below
from fracas_sim.kernel.state import LANES, NO_ENEMY, Body, Fight
from fracas_sim.limits import COORDINATE

MARGIN: Final = 12  # Metres of field beyond the outermost start.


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
def is_standing_enemy(fight: Fight, body: Body, who: int) -> bool:
    return fight.field.views[body.side].enemies[who] != NO_ENEMY


@rule
def span_enemies(fight: Fight, body: Body) -> None:
    """Note the stretch of the list in which a combatant need look for enemies."""
    first, last = fight.setup.count, 0
    for who in range(fight.setup.count):
        if fight.fresh[who].side != body.side:
            first, last = min(first, who), who
    body.first_enemy, body.enemy_span = first, (last - first + LANES) & -LANES


@rule
def take_places(fight: Fight) -> None:
    """Stand each side in a column, `distance` from the last, and mark out the field around them."""
    setup, field, edges = fight.setup, fight.field, fight.now.edges
    gap = setup.least_distance + below(fight, setup.most_distance - setup.least_distance + 1)
    west = south = 1 << 30
    east = north = -west
    for who in range(setup.count):
        sheet = fight.sheets[who]
        x, y = sheet.x if sheet.placed else fight.bodies[who].side * gap, sheet.y
        field.x[who], field.y[who] = x, y
        west, south, east, north = min(west, x), min(south, y), max(east, x), max(north, y)
    edges.west, edges.south = max(west - MARGIN, -COORDINATE), max(south - MARGIN, -COORDINATE)
    edges.east, edges.north = min(east + MARGIN, COORDINATE), min(north + MARGIN, COORDINATE)
    if setup.has_edges:
        fight.now.edges = setup.edges
