"""Fights at the limits of a map end, and keep the rules."""

import json

import pytest

import fracas_sim
from fracas_sim import limits
from referee.fight import check_replay

METRES = limits.MAP_METRES
WEAPONS = [{"damage": "2d6", "range": 20, "shots": 3}, {"damage": "2d6"}]


def grid_of_rooms():
    """Rooms of 16 m. Each has a gap to the south and a door to the east, where the last column has a second door."""
    corners = [(x, y) for x in range(16, METRES + 1, 16) for y in range(0, METRES, 16)]
    walls = [[x, y + start, x, y + end] for x, y in corners for start, end in ((0, 7), (8, 16))]
    walls += [[x - 16, y, x - 3, y] for x, y in corners if y]
    lines = [[x, y + 7, x, y + 8] if x < METRES else [x - 3, y + 1, x, y + 1] for x, y in corners]
    doors = [{"line": line, "state": ("closed", "open", "locked")[n % 3]} for n, line in enumerate(lines)]
    assert len(doors) == limits.MAP_DOORS
    return {"walls": walls, "doors": doors}


def winding_corridor():
    """It passes through every square."""
    return {"walls": [[y % 2, y, METRES - 1 + y % 2, y] for y in range(1, METRES)]}


def scenario(parts, style, starts, rounds, **member):
    member = {"health": 3, "speed": 40, "weapons": WEAPONS, **member}
    sides = [{"tactics": {"style": style, "target": "nearest"}, "members": [{"at": at, **member}]} for at in starts]
    spec = {"width": METRES, "height": METRES, **parts}
    return fracas_sim.load_scenario(json.dumps({"map": spec, "round_limit": rounds, "sides": sides}))


@pytest.mark.heavy
@pytest.mark.parametrize("style", ["simple", "tactical"])
@pytest.mark.parametrize(
    "member", [{"count": 2}, {"count": limits.COMBATANTS // 2}, {"size": limits.BLOCKING_SIZE}], ids=str
)
def test_sides_that_start_far_apart_on_the_largest_map_meet_and_one_wins(style, member):
    """For `simple`, whose search is exact, only the small fight crosses the whole map."""
    far = METRES - 12 if style == "tactical" or member == {"count": 2} else 52
    estimate = fracas_sim.estimate(scenario(grid_of_rooms(), style, ([1, 1], [far, far]), 200, **member), fights=1)
    assert estimate.draw.value == 0


@pytest.mark.heavy
@pytest.mark.parametrize("style", ["simple", "tactical"])
def test_the_longest_way_is_walked(style):
    """It is 65,535 m, and each side has about 110 m a round."""
    ends = [METRES - 1, 0], [METRES - 1, METRES - 1]
    estimate = fracas_sim.estimate(scenario(winding_corridor(), style, ends, 1_000, speed=100), fights=1)
    assert estimate.draw.value == 0
    assert 280 < estimate.rounds.mean < 330


@pytest.mark.heavy
@pytest.mark.parametrize("style", ["tactical", "random"])
def test_the_largest_bodies_keep_the_rules_among_the_most_doors(style):
    fight = scenario(grid_of_rooms(), style, ([1, 1], [36, 20]), 10, size=limits.BLOCKING_SIZE, speed=10)
    state = check_replay(fight, list(fracas_sim.replay(fight)))
    assert state.seen["squeezes"] > 0
