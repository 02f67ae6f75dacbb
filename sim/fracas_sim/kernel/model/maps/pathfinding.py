"""A record's working memory for a map: its search, its routes and what the AI measures. No snapshot holds it."""

from enum import IntEnum
from typing import Annotated, Final

from fracas_sim import limits
from fracas_sim.kernel.compiler.structs import (
    WIDTH,
    Bool,
    Int32,
    Int64,
    UInt16,
    Vector,
    record,
    resize,
)
from fracas_sim.kernel.model.maps.map_tables import Tables
from fracas_sim.kernel.model.maps.path_search import PathSearch, allocate_search

FAR_METRES: Final = 1_000  # What the AI counts for a walk that there is no way to make.


class Place(IntEnum):
    """A kind of square that a route can lead to."""

    EDGE = 0
    GROUND = 1  # One rectangle of it.
    COVER = 2
    DOOR = 3  # From which one door can be opened.
    SHUT_DOOR = 4  # Any.
    OPEN_DOOR = 5
    OUT_OF_SIGHT = 6
    DOORWAY = 7  # Just behind a narrow opening through which one enemy must come.


@record()
class RouteStep:
    """A step, or the opening of a door. Each figure is the total from the start."""

    cell: Int32
    door: Int32  # The door that is opened, or NONE for a step.
    metres: Int32  # Of movement.
    doors: Int32
    cost: Int32  # In metres, with what doors and climbs are expected to cost.


@record()
class Route:
    """The first of its steps is where the mover stands."""

    version: Int64
    mover: Int32
    target: Int32  # This and the next are what `tactical` asked for, or NONE.
    within: Int32
    last: Int32  # The index of its last step.
    last_open: Int32  # Of the last before any door.
    cost: Int32  # To the goal, with an estimate for any part that it leaves out.
    arrives: Bool
    is_blocked: Bool  # There is no way, so it leads as near as the mover can get.
    steps: list[RouteStep]


@record()
class Stops:
    """The squares on which `tactical` considers ending its move, one in each lane. See `Candidates`."""

    x: Vector
    y: Vector
    metres: Vector
    points: Vector
    remaining: Vector
    sources: Annotated[list[Int32], WIDTH]  # This and the next are for a square that is not on its route.
    ways: Annotated[list[Int32], WIDTH]  # NONE if a search found it.


@record()
class Survey:
    """How far each of a group is from one combatant. See `Separation`."""

    range: Vector
    walk: Vector
    to_sight: Vector
    detour: Vector  # The metres that bodies and doors have been found to add.
    version: Int64


@record()
class Pathfinding:
    version: Int64  # It rises whenever a body or a door changes, which puts all that follows out of date.
    occupants_version: Int64
    occupied_count: Int32
    occupants: list[UInt16]  # For each cell, 1 more than the index of whoever stands there, or 0.
    occupied: list[Int32]
    search: PathSearch
    route: Route
    side_route: Route  # One that is only being considered.
    stops: Stops
    surveys: list[Survey]
    tables: list[Tables]  # One: that of the thread that is playing.
    doors_met: Annotated[list[UInt16], limits.MAP_DOORS]  # This and the rest are scratch space.
    costs: Annotated[list[Int32], limits.COMBATANTS]
    floors: Annotated[list[Int32], limits.COMBATANTS]
    ranges: Annotated[list[Int32], limits.COMBATANTS]


def allocate_pathfinding(paths: Pathfinding, cells: int, surveys: int) -> None:
    resize(paths, occupants=cells, occupied=cells, surveys=surveys)
    for route in paths.route, paths.side_route:
        resize(route, steps=2 * cells + 2)
    allocate_search(paths.search, cells)
