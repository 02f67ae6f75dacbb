"""A map as the kernel holds it, which never changes. An open field with `blocking` is played as an empty map.

A cell is a square's number, counted row by row.
"""

from enum import IntEnum
from typing import Annotated, Final

from fracas_sim import limits
from fracas_sim.kernel.compiler.structs import Bool, Float64, Int32, PythonObject, UInt8, UInt16, UInt64, record
from fracas_sim.kernel.model.groups import MAX_GROUPS
from fracas_sim.kernel.model.maps.segments import DIRECTIONS
from fracas_sim.kernel.model.setup import Check

DOOR_AP: Final = 3
MAX_OBSTACLE_METRES: Final = 48  # The most that doors and a climb add to the cost of one step of a route.
MAX_DOORWAY_WIDTH: Final = 3


class DoorState(IntEnum):
    OPEN = 1
    CLOSED = 2
    LOCKED = 3


@record(fixed=True)
class Cell:
    x: Int32
    y: Int32
    steps: UInt8  # A bit for each direction that no wall, window or edge bars.
    special: UInt8  # A bit for each that has a door, or leads into difficult ground or a climb.
    doorways: UInt8  # Two bits each for north, east, south and west: the width of a narrow opening that way, or 0.
    first_door_step: Int32  # Its own end where the next cell's begin.


@record(fixed=True)
class DoorStep:
    direction: UInt16
    door: UInt16


@record(fixed=True)
class Point:
    x: Float64
    y: Float64


@record(fixed=True)
class Segment:
    x1: Float64
    y1: Float64
    x2: Float64
    y2: Float64


@record(fixed=True)
class Door:
    state: UInt16  # As the fight starts.
    object: Int32  # The combatant that it is, or NONE.
    first_cell: Int32  # In `door_cells`: those from which it can be opened.
    cell_count: Int32
    lock: Check


@record(fixed=True)
class Footprint:
    taken: UInt64  # Bit `8 * dy + dx` for each square.
    squeezes: Bool


@record(fixed=True)
class Body:
    is_plain: Bool  # It takes one square.
    door: Int32  # The door that it is, or NONE.
    first_footprint: Int32  # If it is large, its size has one for each cell.
    door_metres: Int32  # How far it could walk for the cost of opening a door.


@record(fixed=True)
class Obstacle:
    """What a locked door or a metre of a climb is expected to cost one combatant."""

    metres: Int32  # Or NONE, if it cannot get past.
    breaks: Bool  # Breaking the door is quicker than trying its lock.


@record(fixed=True)
class Map:
    left: Int32
    top: Int32
    width: Int32
    height: Int32
    bucket_columns: Int32
    longest_range: Int32  # Of any weapon or ability.
    blocking: Bool
    is_real: Bool  # The scenario has a map, and not only `blocking`.
    door_cost: Int32  # In AP or actions.
    hide: Check  # To hide without cover.
    offsets: Annotated[list[Int32], DIRECTIONS]  # From a cell to each neighbour.
    extents: Annotated[list[Int32], limits.COMBATANTS]  # How far each combatant's block goes beyond its `at`.
    door_bits: Annotated[list[Int32], MAX_GROUPS]  # A bit for each combatant that is a door.
    cells: list[Cell]  # With one more at the end.
    centres: list[Point]
    door_steps: list[DoorStep]
    door_cells: list[Int32]
    segments: list[Segment]  # The doors, and then the walls.
    bucket_starts: list[Int32]
    bucket_segments: list[Int32]
    doors: list[Door]
    bodies: list[Body]
    footprints: list[Footprint]
    tables: PythonObject  # Its `TablesByThread`.
