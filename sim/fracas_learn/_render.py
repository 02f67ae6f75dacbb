"""A fight as text, for `render`."""

from fracas.v1.scenario_pb2 import Door, Map
from fracas_learn._layout import Layout
from fracas_sim.execution.observation_parts import Features
from fracas_sim.formats.scalars import enum_word
from fracas_sim.kernel.model.batch import CombatantFeature, GlobalFeature, MapFeature, StatBlockFeature
from fracas_sim.scenario.maps.layout import Arena, Position
from fracas_sim.scenario.maps.spaces import MapSpace
from fracas_sim.scenario.maps.text_grid import MapGrid

_MAX_COLUMNS, _MAX_MARK = 120, 99


def render_text(layout: Layout, arena: Arena | None, observation: Features, squares: list[Position]) -> str:
    """The round, a line for each combatant, and any map. An observation has only relative positions."""
    clock, rows = layout.split(observation)
    heading = f"Round {clock[GlobalFeature.ROUND]:.0f}, {clock[GlobalFeature.POINTS]:.0f} to spend"
    lines, has_map = list[str](), bool(arena and arena.map)
    absent = [bool(row.size and row[StatBlockFeature.ABSENT]) for row in layout.split_stats(observation)[1]]
    for who, (label, row, (x, y)) in enumerate(zip(layout.combatants, rows, squares, strict=True)):
        health = f"{row[CombatantFeature.HEALTH]:.0f}/{row[CombatantFeature.FULL_HEALTH]:.0f}"
        name = f"{who + 1}. {label}" if has_map else label
        state = "absent" if absent[who] else f"health {health} at ({x}, {y})"
        lines.append(f"{'>' if row[CombatantFeature.IS_ACTOR] else ' '} {name}: {state}")
    if arena and arena.map:
        map_rows, door_states = layout.split_map(observation)
        for who, row in enumerate(map_rows):
            lines[who] += "" if row[MapFeature.IN_SIGHT] or absent[who] else ", out of sight"
        current = _with_door_states(arena.map, door_states)
        lines += [f"  {door.name}: {enum_word(Door.State.DESCRIPTOR, door.state)}" for door in current.doors]
        standing = {who: square for who, square in enumerate(squares) if rows[who, CombatantFeature.STANDING]}
        lines += ["", *MapGrid(current).lines(_marks(MapSpace(current, arena.layout), arena, standing), _MAX_COLUMNS)]
    return "\n".join([heading, *lines]).rstrip()


def _with_door_states(resolved: Map, states: Features) -> Map:
    current = Map()
    current.CopyFrom(resolved)
    for door, state in zip(current.doors, states, strict=True):
        door.state = Door.State.ValueType(Door.STATE_OPEN + int(state))
    return current


def _marks(space: MapSpace, arena: Arena, squares: dict[int, Position]) -> dict[Position, str]:
    """Each combatant's number, on every square that it takes. The object of a door takes none."""
    return {
        square: str(who + 1) if who < _MAX_MARK else "@"
        for who, (x, y) in squares.items()
        if who not in arena.door_objects
        for square in space.body(x, y, arena.sizes[who])
    }
