"""Small maps, and scenarios on them."""

import json

import pytest

from fracas.v1.simulator_pb2 import ValidateRequest
from fracas_sim.errors import InvalidInput, Problems
from fracas_sim.scenario.prepare import prepare

BLOCKING = {"house_rules": {"blocking": True}}
OBJECT = {"traits": ["object"], "health": 3}
DOWN = {"state": {"down": True}}


def area(name, x1, y1, x2, y2):
    return {"name": name, "min": [x1, y1], "max": [x2, y2]}


def rooms(**door):
    """Two rooms of 5 by 5 m, with a door between [4, 2] and [5, 2], and a pillar on [9, 4]."""
    return {
        "width": 10,
        "height": 5,
        "walls": [[5, 0, 5, 2], [5, 3, 5, 5]],
        "doors": [{"line": [5, 2, 5, 3], **door}],
        "solid": [{"min": [9, 4], "max": [9, 4]}],
        "areas": [area("West Room", 0, 0, 4, 4), area("east", 7, 0, 9, 4)],
    }


def side(*members, **keys):
    return {"tactics": "simple", "members": list(members or [{}]), **keys}


def at(x, y, **keys):
    return {"at": [x, y], **keys}


def scenario(*sides, **top):
    """A side may be given as its only member."""
    return {"sides": [part if "members" in part else side(part) for part in sides], **top}


def prepared(*sides, bestiaries=(), **top):
    return prepare(
        ValidateRequest(scenario_text=json.dumps(scenario(*sides, **top)), bestiaries=bestiaries), Problems()
    )


def squares(*sides, **top):
    return prepared(*sides, **top).arena.squares


def only_error(*sides, **top):
    with pytest.raises(InvalidInput) as raised:
        prepared(*sides, **top)
    (problem,) = raised.value.problems
    return f"{problem.field}: {problem.message}"


def warnings(*sides, **top):
    return [f"{problem.field}: {problem.message}" for problem in prepared(*sides, **top).warnings]
