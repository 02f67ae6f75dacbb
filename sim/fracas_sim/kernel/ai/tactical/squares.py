"""The squares that `tactical` tries: where it stands, some toward its target, some away from the enemy, and cover.

These are for open ground. `map_squares.py` has those for a map.
"""

from typing import Final, NamedTuple

from fracas_sim.kernel.accessors import has_actions, uses
from fracas_sim.kernel.compiler.jit import inline, noinline
from fracas_sim.kernel.compiler.structs import WIDTH, Vector
from fracas_sim.kernel.compiler.vectors import broadcast, ceil, lane_numbers, minimum, where
from fracas_sim.kernel.geometry.grid import away_from, square_of
from fracas_sim.kernel.geometry.reach import metres_to_reach, metres_to_square
from fracas_sim.kernel.geometry.squares import Squares, ranges_to, steps_toward
from fracas_sim.kernel.model.enums import Feature
from fracas_sim.kernel.model.setup import Weapon
from fracas_sim.kernel.model.state import Combatant, Fight
from fracas_sim.kernel.rules.terrain.cover import nearest_square_in_cover
from fracas_sim.kernel.rules.terrain.movement import metres_left

# The lanes, by where they lead. The first is its own square, and the others are evenly spaced but for these.
INTO_RANGE: Final = 1
SPARE_TOWARD: Final = 2  # As far as it can go and still bank all that it may.
FIRST_AWAY: Final = 9  # As far as it can go with what its attacks leave.
COVER_LANES: Final = 2  # The last.


class Candidates(NamedTuple):
    squares: Squares
    metres: Vector  # Of movement, to get there.
    door_points: Vector  # This and the rest are only for a map. The AP or actions for the doors on the way.
    remaining: Vector  # The most that it would still have to walk to attack its target.
    bonus: Vector  # The value of holding a doorway there, or of making way.


@inline
def spare_metres(fight: Fight, actor: Combatant, weapon: Weapon) -> tuple[int, int]:
    """How far it can go and still bank all that it may, and how far with what its attacks leave."""
    if has_actions(fight, actor):
        metres = actor.free_metres if actor.free_metres > 0 else actor.stride
        return metres, metres
    attacks = (actor.ap_left * weapon.cost_reciprocal) >> 40
    return max(0, actor.ap_left - actor.bonus_ap_cap), actor.ap_left - attacks * weapon.cost


@inline
def squares_to_try(fight: Fight, actor: Combatant, target: Combatant, weapon: Weapon, nearest: Combatant) -> Candidates:
    lanes, limit = lane_numbers(), 0 if fight.intent.stands_still else metres_left(fight, actor)
    ahead, behind = (
        min(limit, metres_to_reach(fight, actor, target, 1)),
        (lanes - FIRST_AWAY) / (WIDTH - 1 - FIRST_AWAY),
    )
    is_toward, (spare, left_over) = lanes < FIRST_AWAY, spare_metres(fight, actor, weapon)
    metres = ceil(
        where(is_toward, (lanes - SPARE_TOWARD) * ahead / (FIRST_AWAY - 1 - SPARE_TOWARD), behind * behind * limit)
    )
    metres = where(
        lanes == 0, 0, where(lanes == INTO_RANGE, metres_to_reach(fight, actor, target, weapon.range), metres)
    )
    metres = where(lanes == SPARE_TOWARD, min(spare, ahead), where(lanes == FIRST_AWAY, left_over, metres))
    (x, y), (away_x, away_y) = square_of(fight, target), away_from(fight, actor, nearest)
    goals = Squares(where(is_toward, x, away_x), where(is_toward, y, away_y))
    squares = steps_toward(fight, actor, goals, minimum(metres, limit))
    squares = _with_cover(fight, actor, squares, limit) if uses(fight, Feature.GROUND) else squares
    return Candidates(squares, ranges_to(fight, squares, actor.index), broadcast(0), broadcast(0), broadcast(0))


@noinline
def _with_cover(fight: Fight, actor: Combatant, squares: Squares, limit: int) -> Squares:
    """In place of two of the retreats, the nearest squares of the first rectangles of cover that it can get to."""
    found = 0
    for number in range(fight.setup.ground_count):
        x, y, is_cover = nearest_square_in_cover(fight, actor, fight.setup.ground[number])
        if is_cover and found < COVER_LANES and 0 < metres_to_square(fight, actor, x, y, 0) <= limit:
            lane, found = lane_numbers() == WIDTH - 2 - 2 * found, found + 1
            squares = Squares(where(lane, x, squares.x), where(lane, y, squares.y))
    return squares
