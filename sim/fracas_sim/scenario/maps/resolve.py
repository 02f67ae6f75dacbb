"""Turns a `Map` as it was given into one that has only its size and its lists."""

import functools
from collections.abc import Iterable
from typing import TypeVar

from fracas.v1.scenario_pb2 import Area, Door, ImportedMap, Map, NamedArea, Problem, Segment
from fracas_sim import limits
from fracas_sim.errors import InvalidInput, Problems
from fracas_sim.formats.field_specs import SEGMENT_DECIMALS
from fracas_sim.scenario.maps import rectangles
from fracas_sim.scenario.maps.door_entries import merge_doors
from fracas_sim.scenario.maps.drawing.reader import read_drawing, whole_metres

A = TypeVar("A", Area, NamedArea)

_FILE_REFUSED = (
    "only a scenario that is itself a file may name a map file, and text, a message or a study's change may not; "
    "give the scenario's path, or import the map first with `fracas map --yaml` or ImportMap"
)


def resolve_map(given: Map, problems: Problems) -> Map | None:
    """A new map with its size, the outlines of `solid` among its walls, and every door's line, name and state.

    Returns None if the map has an error. It never opens a file, and resolving its result again changes nothing.
    """
    if any(problems.has_errors_within(f"map.{name}") for name in ("drawing", "file", "imported", "square")):
        return None
    resolved, errors, warnings = _resolve_serialised(given.SerializeToString())
    was_read = not problems.has_errors_within("map")
    for error in errors:
        if was_read or not problems.has_errors_within(error.field):
            problems.add_error(error.field, error.message)
    for warning in warnings:
        problems.warn(warning.field, warning.message)
    return Map.FromString(resolved) if was_read and not errors else None


@functools.lru_cache(maxsize=16)
def _resolve_serialised(given: bytes) -> tuple[bytes, list[Problem], list[Problem]]:
    """The map, its errors and its warnings. It is cached because the variants of a study share a map."""
    message, problems = Map.FromString(given), Problems()
    try:
        resolved = _read_source(message, problems)
        if resolved is not None and _has_valid_size(message, resolved, problems):
            _add_lists(message, resolved, problems)
    except InvalidInput as error:
        return b"", error.problems[:-1], []
    return resolved.SerializeToString() if resolved else b"", problems.invalid_input().problems, problems.warnings()


def _read_source(given: Map, problems: Problems) -> Map | None:
    """The size, and all else that a drawing or an imported file stands for."""
    square = given.square if given.HasField("square") else 1
    if given.HasField("file"):
        problems.add_error("map.file", _FILE_REFUSED)
    elif given.HasField("drawing") and given.HasField("imported"):
        problems.add_error("map.drawing", "give only one of drawing and file")
    elif not 0 < square <= limits.MAP_METRES:
        problems.add_error("map.square", f"this must be over 0, and at most the limit of {limits.MAP_METRES} m")
    elif given.HasField("imported"):
        return _scale_imported(given.imported, square, problems)
    elif given.HasField("drawing") and square < 1:
        problems.add_error("map.square", "a character of a drawing must be at least 1 m, or its walls could vanish")
    elif given.HasField("drawing"):
        return problems.attempt("map.drawing", read_drawing, given.drawing, square, "map.drawing", problems)
    elif square != 1:
        problems.add_error("map.square", "this scales only a drawing or a file; give segments in metres")
    elif not (given.HasField("width") and given.HasField("height")):
        problems.add_error("map", "give the map's width and height in metres, or a drawing, or a file")
    else:
        if given.open_doors:
            problems.warn("map.open_doors", "this opens only the doors of a drawing or a file; give others a state")
        return Map(width=given.width, height=given.height)
    return None


def _scale_imported(imported: ImportedMap, square: float, problems: Problems) -> Map | None:
    if not all(0 < extent <= limits.COORDINATE for extent in (imported.width, imported.height)):
        problems.add_error("map.imported", f"its width and height must be over 0, and at most {limits.COORDINATE:,}")
        return None
    walls, windows, doors = (
        [_scale(line, square, f"map.imported.{name}[{n}]", problems) for n, line in enumerate(getattr(imported, name))]
        for name in ("walls", "windows", "doors")
    )
    scaled = Map(width=whole_metres(imported.width, square), height=whole_metres(imported.height, square))
    scaled.walls.extend(walls)
    scaled.windows.extend(windows)
    scaled.doors.extend(Door(line=line, state=Door.STATE_CLOSED) for line in doors)
    return scaled


def _scale(line: Segment, factor: float, path: str, problems: Problems) -> Segment:
    """It is rounded first as the YAML writer rounds it, so that an exported fight has the very same map."""
    ends = line.x1, line.y1, line.x2, line.y2
    if not all(abs(value * factor) <= limits.COORDINATE for value in ends):
        problems.add_error(path, f"a coordinate must be a number within the limit of {limits.COORDINATE:,} m from 0")
        return line
    x1, y1, x2, y2 = (round(round(value, SEGMENT_DECIMALS) * factor, SEGMENT_DECIMALS) for value in ends)
    return Segment(x1=x1, y1=y1, x2=x2, y2=y2)


def _has_valid_size(given: Map, resolved: Map, problems: Problems) -> bool:
    source = "drawing" if given.HasField("drawing") else "file" if given.HasField("imported") else ""
    for name in "width", "height":
        extent = getattr(resolved, name)
        if not 1 <= extent <= limits.MAP_METRES:
            cause = "under 1 m" if extent < 1 else f"over the limit of {limits.MAP_METRES} m"
            scale = f" at {given.square or 1:g} m a square" if source else ""
            problems.add_error("map" if source else f"map.{name}", f"the {name} is {extent:,} m{scale}, {cause}")
            return False
        if given.HasField(name) and getattr(given, name) != extent:
            problems.add_error(f"map.{name}", f"the {source} has a {name} of {extent} m; leave this out")
    return True


def _add_lists(given: Map, resolved: Map, problems: Problems) -> None:
    for name in "walls", "windows":
        lines = enumerate(getattr(given, name))
        getattr(resolved, name).extend(_scale(line, 1, f"map.{name}[{index}]", problems) for index, line in lines)
    for index, door in enumerate(given.doors):
        if door.HasField("line"):
            path = f"map.doors[{index}].line"
            door.line.CopyFrom(_scale(door.line, 1, path, problems))
            if (door.line.x1, door.line.y1) == (door.line.x2, door.line.y2):
                problems.add_error(path, "this door has no length: both of its ends are the same point")
    merge_doors(given, resolved, problems)
    resolved.areas.extend(_on_map(given.areas, resolved, "map.areas", problems))
    resolved.solid.extend(_on_map(given.solid, resolved, "map.solid", problems))
    if len(resolved.areas) > limits.MAP_AREAS:
        problems.add_error("map.areas", f"the map is over the limit of {limits.MAP_AREAS:,} rectangles of areas")
    if len(resolved.solid) > limits.MAP_SEGMENTS:
        problems.add_error("map", f"the map is over the limit of {limits.MAP_SEGMENTS:,} solid rectangles")
    elif resolved.solid:
        present = {(wall.x1, wall.y1, wall.x2, wall.y2) for wall in resolved.walls}
        for x1, y1, x2, y2 in rectangles.outline(rectangles.mark(resolved.solid, resolved.width, resolved.height)):
            if (x1, y1, x2, y2) not in present:
                resolved.walls.add(x1=x1, y1=y1, x2=x2, y2=y2)
    if (count := len(resolved.walls) + len(resolved.windows) + len(resolved.doors)) > limits.MAP_SEGMENTS:
        limit = f"the limit of {limits.MAP_SEGMENTS:,} segments"
        problems.add_error("map", f"the map has {count:,} walls, windows and doors, over {limit}")


def _on_map(areas: Iterable[A], resolved: Map, path: str, problems: Problems) -> Iterable[A]:
    for index, area in enumerate(areas):
        if area.min.x > area.max.x or area.min.y > area.max.y:
            problems.add_error(f"{path}[{index}]", "min must be the corner with the least x and y")
        elif min(area.min.x, area.min.y) < 0 or area.max.x >= resolved.width or area.max.y >= resolved.height:
            squares = f"[0, 0] to [{resolved.width - 1}, {resolved.height - 1}]"
            problems.add_error(f"{path}[{index}]", f"this goes off the map, whose squares run from {squares}")
        else:
            yield area
