"""Builds Universal VTT files."""

import json

DIVIDING_WALLS = [[(3, 0), (3, 1)], [(3, 2), (3, 4)]]
DOORWAY = [(3, 1), (3, 2)]


def points(*corners):
    return [{"x": x, "y": y} for x, y in corners]


def vtt(walls=DIVIDING_WALLS, doors=(DOORWAY,), windows=(), size=(6, 4), origin=(0, 0), **keys):
    """By default, two rooms with a door between them."""
    portals = [(bounds, True) for bounds in doors] + [(bounds, False) for bounds in windows]
    data = {
        "format": 0.3,
        "resolution": {"map_origin": points(origin)[0], "map_size": points(size)[0], "pixels_per_grid": 128},
        "line_of_sight": [points(*path) for path in walls],
        "portals": [{"bounds": points(*bounds), "closed": is_closed} for bounds, is_closed in portals],
        "image": "",
    }
    return json.dumps(data | keys)


def short_walls(count):
    """Distinct walls with the longest coordinates that a map keeps. None bars a step on a map of 256 by 256 m."""
    corners = [(100.0123 + n % 150, 100.0123 + n // 150) for n in range(count)]
    return [[(round(x, 4), round(y, 4)), (round(x + 0.1111, 4), round(y + 0.0111, 4))] for x, y in corners]
