"""The named areas in which sides and members start, and the order in which their squares are filled."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from fracas.v1.scenario_pb2 import Area, Map, Scenario
from fracas_sim.errors import Problems, quote
from fracas_sim.formats import scalars
from fracas_sim.scenario.maps import rectangles
from fracas_sim.scenario.maps.footprints import footprints_of
from fracas_sim.scenario.maps.layout import Layout, Position
from fracas_sim.scenario.resolve import roster

Areas = dict[str, list[Area]]  # The rectangles of each area, by a `start` that names it.


def find_start_areas(scenario: Scenario, resolved: Map | None, problems: Problems) -> Areas:
    """Validate every `start`. `resolved` is None if the scenario has no map, or if that has an error."""
    starts = [(f"sides[{k}].start", side.start) for k, side in enumerate(scenario.sides[:]) if side.HasField("start")]
    for path, _side, member in roster.members_of(scenario):
        if member.HasField("start") and member.HasField("at"):
            problems.add_error(f"{path}.start", "give at or start, and not both")
        elif member.HasField("start"):
            starts.append((f"{path}.start", member.start))
    for path, _name in () if scenario.HasField("map") else starts:
        problems.add_error(path, "start names an area of a map, and this scenario has no map; give at or a distance")
    if resolved is None or not starts:
        return {}
    by_name: Areas = {}
    for area in resolved.areas:
        by_name.setdefault(area.name, []).append(Area(min=area.min, max=area.max))
    by_fold: dict[str, list[str]] = {}
    for name in by_name:
        by_fold.setdefault(scalars.fold(name), []).append(name)
    found, misses = Areas(), 0
    for path, start in starts:
        names = [start] if start in by_name else by_fold.get(scalars.fold(start), [])
        if len(names) == 1:
            found[start] = by_name[names[0]]
        elif names:
            problems.add_error(path, f"{quote(start)} could be {quote(names[0])} or {quote(names[1])}; say which")
        elif by_name:
            misses += 1
            problems.add_error(
                path, scalars.format_unknown("area", start, by_name if misses <= scalars.MAX_HINTS else [])
            )
        else:
            problems.add_error(path, f"unknown area {quote(start)}; the map has no areas")
    return found


def usable_squares(area: list[Area], layout: Layout) -> NDArray[np.int64]:
    return np.flatnonzero(rectangles.mark(area, layout.width, layout.height).ravel() & ~layout.walled)


def middle_first(squares: NDArray[np.int64], layout: Layout, size: int, is_tiled: bool) -> NDArray[np.int64]:
    """The squares for a body's `at`, by the body's distance from the middle of them all.

    Before distance comes being in the region that holds most of them, so that a side is not split by a wall, and then
    for a large body having room for its whole block. `is_tiled` lines the blocks up, so that more of them fit.
    """
    if not len(squares):
        return squares
    _regions, region_of, counts = np.unique(layout.regions[squares], return_inverse=True, return_counts=True)
    is_main = region_of == np.argmax(counts)
    ys, xs = np.divmod(squares, layout.width)
    gaps = [(2 * values + size - 1) * is_main.sum() - 2 * values[is_main].sum() for values in (xs, ys)]
    keys = [gaps[0] ** 2 + gaps[1] ** 2]
    if size > 1:
        is_inside = np.zeros((layout.height + size, layout.width + size), np.bool_)
        is_inside[ys, xs] = True
        fits = np.logical_and.reduce([is_inside[ys + dy, xs + dx] for dy in range(size) for dx in range(size)])
        is_off_tiles = ((xs - xs.min()) % size > 0) | ((ys - ys.min()) % size > 0)
        keys += [is_off_tiles & is_tiled, ~fits, footprints_of(layout, size).squeezes[squares]]
    return squares[np.lexsort([*keys, ~is_main])]


def positions(squares: NDArray[np.int64], layout: Layout) -> Iterator[Position]:
    return ((square % layout.width, square // layout.width) for square in map(int, squares))
