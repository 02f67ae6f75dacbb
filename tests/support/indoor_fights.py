"""A small fight on a map, for the tests of what shows it."""

import json

_CLUB = {"name": "club", "damage": "2d6", "ap": 4}

# Two rooms, joined by one closed door, between the squares [4, 2] and [5, 2].
CELLAR = json.dumps(
    {
        "name": "Cellar",
        "first": "Crew",
        "map": {
            "width": 10,
            "height": 6,
            "walls": [[5, 0, 5, 2], [5, 3, 5, 6]],
            "doors": [{"name": "the hatch", "line": [5, 2, 5, 3]}],
            "areas": [{"name": "the store", "min": [5, 0], "max": [9, 5]}],
        },
        "ground": [{"name": "rubble", "kind": "difficult", "min": [0, 4], "max": [2, 5]}],
        "sides": [
            {
                "name": name,
                "tactics": "simple",
                "members": [{"name": f"{name} {y}", "at": [x, y], "weapons": [_CLUB]} for y in (1, 3)],
            }
            for name, x in (("Crew", 1), ("Foes", 8))
        ],
    }
)
