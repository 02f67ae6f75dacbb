"""Reads a Universal VTT file (`.dd2vtt`, `.uvtt`, `.df2vtt`) into the segments that lie on its map (M6)."""

import itertools
from collections.abc import Iterator
from typing import Any

from fracas.v1.scenario_pb2 import ImportedMap, Segment
from fracas_sim import limits
from fracas_sim.errors import ParseError, Problems
from fracas_sim.formats.field_specs import SEGMENT_DECIMALS
from fracas_sim.formats.vtt_json import WALL_KEYS

Point = tuple[float, float]
Line = tuple[Point, Point]

_MARGIN = 0.01  # In squares. Segments are cut this far outside the map, so that all that meet its edge are kept.


def read_vtt(data: dict[str, Any], path: str, problems: Problems) -> ImportedMap:
    """`data` comes from `parse_vtt`. Raises `ParseError`. Warnings go to `problems`, under `path`."""
    resolution = data["resolution"]
    size = _point(resolution["map_size"], (0, 0), "resolution.map_size")
    origin = _point(resolution.get("map_origin") or {"x": 0.0, "y": 0.0}, (0, 0), "resolution.map_origin")
    if min(size) <= 0:
        raise ParseError(f"resolution.map_size is {size[0]:g} by {size[1]:g} squares, so the map has no area")
    walls = _read_walls(data, origin, size, problems)
    doors, windows = list[Line](), list[Line]()
    for line, is_closed in _portals(data, origin):
        problems.cancel.check()
        clipped = _clip(line, size)
        if clipped and clipped[0] == clipped[1]:
            problems.warn(path, "a portal with no length was left out")
        elif clipped:
            (doors if is_closed else windows).append(clipped)
        if len(doors) > limits.MAP_DOORS:
            raise ParseError(f"the map is over the limit of {limits.MAP_DOORS} doors")
        _validate_count(len(walls) + len(doors) + len(windows))
    if not walls:
        problems.warn(path, "the file has no walls on its map; if the picture shows some, they were not exported")
    if windows:
        problems.warn(path, f"a portal that is not closed is read as a window, and the map has {len(windows):,}")
    lists = {"walls": walls, "windows": windows, "doors": doors}
    segments = {name: [_segment(line) for line in lines] for name, lines in lists.items()}
    return ImportedMap(width=size[0], height=size[1], **segments)


def _read_walls(data: dict[str, Any], origin: Point, size: Point, problems: Problems) -> list[Line]:
    """A wall of no length can still bar a line, so one is dropped only if it is the end of another."""
    walls, points = dict[Line, None](), dict[Point, None]()  # Sets that keep their order.
    for key in WALL_KEYS:
        for number, path in enumerate(_list(data.get(key), key)):
            where = f"{key}[{number}]"
            corners = (_point(point, origin, where) for point in _list(path, where))
            for line in itertools.pairwise(corners):
                problems.cancel.check()
                if not (clipped := _clip(line, size)):
                    continue
                if clipped[0] == clipped[1]:
                    points[clipped[0]] = None
                elif clipped[::-1] not in walls:
                    walls[clipped] = None
                    _validate_count(len(walls))
    ends = set(itertools.chain.from_iterable(walls))
    lone_points = [(point, point) for point in points if point not in ends]
    _validate_count(len(walls) + len(lone_points))
    return [*walls, *lone_points]


def _portals(data: dict[str, Any], origin: Point) -> Iterator[tuple[Line, bool]]:
    """Each portal's line, and whether it is closed."""
    for number, portal in enumerate(_list(data.get("portals"), "portals")):
        where = f"portals[{number}]"
        bounds = portal.get("bounds") if isinstance(portal, dict) else None
        if not isinstance(bounds, list) or len(bounds) != 2:
            raise ParseError(f"{where} needs bounds, which are a list of two points")
        if portal.get("closed") not in (True, False, None):
            raise ParseError(f"{where}.closed must be true or false")
        first, second = (_point(point, origin, f"{where}.bounds") for point in bounds)
        yield (first, second), bool(portal.get("closed"))


def _validate_count(segments: int) -> None:
    if segments > limits.MAP_SEGMENTS:
        raise ParseError(f"the map is over the limit of {limits.MAP_SEGMENTS:,} segments of walls, windows and doors")


def _list(value: object, where: str) -> list[Any]:
    if value is not None and not isinstance(value, list):
        raise ParseError(f"{where} must be a list")
    return value or []


def _point(value: object, origin: Point, where: str) -> Point:
    x, y = (value.get("x"), value.get("y")) if isinstance(value, dict) else (None, None)
    if not (isinstance(x, float) and isinstance(y, float)):
        raise ParseError(f'{where} has a point that is not two numbers, as in {{"x": 1, "y": 2.5}}')
    if not (abs(x) <= limits.COORDINATE and abs(y) <= limits.COORDINATE):
        raise ParseError(f"{where} has a coordinate that is not within the limit of {limits.COORDINATE:,} from 0")
    return x - origin[0], y - origin[1]


def _clip(line: Line, size: Point) -> Line | None:
    """The part of a line that is on the map, rounded, by the Liang-Barsky algorithm. None if there is none."""
    (x1, y1), (x2, y2) = line
    enters, leaves = 0.0, 1.0
    for start, change, extent in (x1, x2 - x1, size[0]), (y1, y2 - y1, size[1]):
        if change:
            low, high = (-_MARGIN - start) / change, (extent + _MARGIN - start) / change
            enters, leaves = max(enters, min(low, high)), min(leaves, max(low, high))
        if enters > leaves or not (change or -_MARGIN <= start <= extent + _MARGIN):
            return None

    def at(share: float) -> Point:
        return round(x1 + share * (x2 - x1), SEGMENT_DECIMALS), round(y1 + share * (y2 - y1), SEGMENT_DECIMALS)

    return at(enters), at(leaves)


def _segment(line: Line) -> Segment:
    (x1, y1), (x2, y2) = line
    return Segment(x1=x1 + 0.0, y1=y1 + 0.0, x2=x2 + 0.0, y2=y2 + 0.0)  # Adding zero turns -0.0 into 0.0.
