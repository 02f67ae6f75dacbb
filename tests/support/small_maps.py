"""Builders for fights on maps that are small enough to work out on paper."""

import fracas_sim
from referee.fight import check_replay
from support.helpers import DUMMY, fight
from support.small_fights import events_of

# A wall from top to bottom at x = 5, with a doorway between the squares [4, 2] and [5, 2].
DIVIDING_WALLS = [[5, 0, 5, 2], [5, 3, 5, 6]]
DOORWAY = [5, 2, 5, 3]


def room(width=10, height=6, **parts):
    return {"width": width, "height": height, **parts}


def two_rooms(**door):
    return room(walls=DIVIDING_WALLS, doors=[{"line": DOORWAY, **door}])


def fighter(x, y, name="Hero", **stats):
    """It has 10 AP, and an attack that costs 1 more, so that it only moves."""
    return {"name": name, "at": [x, y], "weapons": [{"damage": 1, "ap": 11, "reach": 1}], **stats}


def shooter(x, y, **weapon):
    """It has the AP for one shot, if it does not move."""
    return fighter(x, y, weapons=[{"damage": 1, "ap": 10, "range": 99, **weapon}])


def dummy(x, y, name="Dummy", **stats):
    return {**DUMMY, "name": name, "at": [x, y], **stats}


def script(*lines):
    return {"script": list(lines)}


def map_fight(spec, party, foes, *tactics, **top):
    """The text of a fight on this map, once the referee has checked it."""
    text = fight(party, foes, *tactics, **{"distance": None, "map": spec, **top})
    scenario = fracas_sim.load_scenario(text)
    check_replay(scenario, list(fracas_sim.replay(scenario)))
    return text


def squares_walked(scenario, who="Hero"):
    return [(at.x, at.y) for move in events_of(scenario, "moved", who) for at in move.path]


def move_costs(scenario, who="Hero"):
    return [move.ap for move in events_of(scenario, "moved", who)]


def shoved_to(scenario):
    return [(shove.to.x, shove.to.y) for shove in events_of(scenario, "shoved")]
