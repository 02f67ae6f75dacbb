"""Validates a map's doors against the rest of the scenario, and finds the objects that they are (M4)."""

import numpy as np

from fracas.v1.rules_pb2 import HouseRules
from fracas.v1.scenario_pb2 import Map
from fracas_sim.errors import Problems, join_names, quote
from fracas_sim.scenario.maps.layout import Layout, Position
from fracas_sim.scenario.resolve import defaults, roster
from fracas_sim.scenario.validate.members import validate_check


def validate_locks(given: Map, rules: HouseRules, problems: Problems) -> None:
    for index, entry in enumerate(given.doors):
        validate_check(entry.lock, rules, f"map.doors[{index}].lock", problems)


def first_squares(layout: Layout) -> dict[int, Position]:
    """For each door that bars a step, the first square from which it opens."""
    doors, rows = np.unique(layout.door_steps[:, 2], return_index=True)
    ys, xs = np.divmod(layout.door_steps[rows, 0], layout.width)
    return {door: (x, y) for door, x, y in zip(doors.tolist(), xs.tolist(), ys.tolist(), strict=True)}


def find_door_objects(
    given: Map, resolved: Map, opens_from: dict[int, Position], combatants: list[roster.RosterEntry], problems: Problems
) -> list[int | None]:
    """For each door, the combatant that it is. `opens_from` is the layout's `first_squares`."""
    objects: list[int | None] = [None] * len(resolved.doors)
    index = roster.combatant_index(combatants) if any(door.HasField("object") for door in resolved.doors) else None
    for number, door in enumerate(resolved.doors):
        if index is None or not door.HasField("object"):
            continue
        path = f"{_entry_path(given, resolved, number, 'object')}.object"
        if (who := problems.attempt(path, index.find, door.object)) is None:
            continue
        if not defaults.is_object(combatants[who].member):
            problems.add_error(path, f"{quote(door.object)} does not have the trait object")
        elif who in objects:
            other = quote(resolved.doors[objects.index(who)].name)
            problems.add_error(path, f"{quote(door.object)} is already {other}, and each door needs its own object")
        elif number not in opens_from:
            problems.add_error(path, f"{quote(door.name)} bars no step, so nobody could reach it to break it")
        else:
            objects[number] = who
    if unused := [number for number in range(len(resolved.doors)) if number not in opens_from]:
        names = join_names(quote(resolved.doors[number].name) for number in unused)
        cause = "a door must lie between the centres of two neighbouring squares, where no wall does"
        problems.warn(_entry_path(given, resolved, unused[0], "line"), f"nobody can open or close {names}: {cause}")
    return objects


def _entry_path(given: Map, resolved: Map, door: int, field: str) -> str:
    """The entry that gave the door that field. A door of a drawing or a file may have none."""
    added = [index for index, entry in enumerate(given.doors) if entry.HasField("line")]
    own = [index for number, index in enumerate(added, len(resolved.doors) - len(added)) if number == door]
    changes = [index for index, entry in enumerate(given.doors) if entry.number == door + 1]
    entries = [index for index in own + changes if given.doors[index].HasField(field)]  # type: ignore[arg-type]
    return f"map.doors[{entries[-1]}]" if entries else "map"
