"""Prints a map, and the tables of its doors, its areas and where everyone starts."""

import itertools
import shutil
import string
import sys
from collections import defaultdict
from collections.abc import Sequence

from fracas.v1.scenario_pb2 import Door, Map, NamedArea
from fracas_cli.reports.terminal.tables import print_table, shorten
from fracas_sim import limits
from fracas_sim.errors import join_names
from fracas_sim.formats.scalars import enum_word
from fracas_sim.scenario.maps.layout import Arena, Layout, Position
from fracas_sim.scenario.maps.text_grid import LEGEND, TO_ASCII, MapGrid
from fracas_sim.scenario.prepare import Encounter
from fracas_sim.scenario.resolve import defaults

Rows = list[Sequence[object]]

_MAX_NAME_WIDTH, _MAX_LISTED = 30, 6


def print_map(resolved: Map, encounter: Encounter | None) -> None:
    """Without an encounter, nobody is shown."""
    grid, marks = MapGrid(resolved), dict[Position, str]()
    tables = [_door_rows(resolved, grid.layout), _mark_areas(resolved, marks)]
    if encounter and encounter.arena:
        tables.append(_mark_combatants(encounter, encounter.arena, marks))
    title = f"{resolved.width} by {resolved.height} m. Place someone with at: [x, y]."
    text = "\n".join([title, "", *grid.lines(marks, shutil.get_terminal_size().columns), LEGEND])
    print(text if (sys.stdout.encoding or "").lower().startswith("utf") else text.translate(TO_ASCII))
    for rows in tables:
        if len(rows) > 1:
            print()
            print_table(rows)


def _door_rows(resolved: Map, layout: Layout) -> Rows:
    squares = defaultdict[int, dict[str, None]](dict)
    for square, _direction, door in layout.door_steps.tolist():
        squares[door][_format_square(square % layout.width, square // layout.width)] = None
    rows: Rows = [("door", "name", "state", "opens from")]
    for index, door in enumerate(resolved.doors):
        opens_from = join_names(squares[index], _MAX_LISTED) or "nowhere: it bars no step"
        rows.append((index + 1, _name(door.name), enum_word(Door.State.DESCRIPTOR, door.state), opens_from))
    return rows


def _mark_areas(resolved: Map, marks: dict[Position, str]) -> Rows:
    """An area whose name is one letter is marked with it, and any other with a spare letter."""
    by_name = defaultdict[str, list[NamedArea]](list)
    for area in resolved.areas:
        by_name[area.name].append(area)
    spare = (letter for letter in string.ascii_letters.replace("x", "") if letter not in by_name)
    rows: Rows = [("area", "name", "squares")]
    for name, areas in by_name.items():
        mark = name if len(name) == 1 and name in string.ascii_letters else next(spare, "?")
        for area in areas:
            xs, ys = range(area.min.x, area.max.x + 1), range(area.min.y, area.max.y + 1)
            marks |= dict.fromkeys(itertools.product(xs, ys), mark)
        rows.append((mark, _name(name), join_names(map(_format_area, areas), 3)))
    return rows


def _mark_combatants(encounter: Encounter, arena: Arena, marks: dict[Position, str]) -> Rows:
    """Each is marked with its number on every square that it takes. From 100 on, the number does not fit."""
    rows: Rows = [("combatant", "name", "side", "at")]
    for who, (entry, (x, y), size) in enumerate(zip(encounter.combatants, arena.squares, arena.sizes, strict=True)):
        assert x is not None, "only an open field has squares that depend on the distance"
        if who in arena.door_objects:
            place = f"door {arena.door_objects.index(who) + 1}"
        else:
            place = _format_square(x, y)
            taken = int(arena.footprints[size].taken[y * arena.layout.width + x]) if size > 1 else 1
            for dy, dx in itertools.product(range(size), repeat=2):
                if taken >> (limits.BLOCKING_SIZE * dy + dx) & 1:
                    marks[x + dx, y + dy] = str(who + 1) if who + 1 < 100 else "@"
        side = defaults.side_name(encounter.scenario.sides[entry.side], entry.side)
        rows.append((who + 1, _name(entry.label), _name(side), place))
    return rows


def _name(name: str) -> str:
    return shorten(name, _MAX_NAME_WIDTH)


def _format_square(x: int, y: int) -> str:
    return f"[{x}, {y}]"


def _format_area(area: NamedArea) -> str:
    first, last = _format_square(area.min.x, area.min.y), _format_square(area.max.x, area.max.y)
    return first if first == last else f"{first} to {last}"
