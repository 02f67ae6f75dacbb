"""Adds a map's `doors` entries to the doors of its drawing or file."""

from fracas.v1.scenario_pb2 import Door, Map
from fracas_sim import limits
from fracas_sim.errors import Problems, quote
from fracas_sim.formats.scalars import fold


def merge_doors(given: Map, resolved: Map, problems: Problems) -> None:
    """`resolved` starts with the doors of the drawing or file. Every door ends with a name and a state."""
    doors, entries = resolved.doors, [(f"map.doors[{index}]", entry) for index, entry in enumerate(given.doors)]
    default_states = [
        Door.STATE_OPEN if given.open_doors and door.state == Door.STATE_CLOSED else door.state for door in doors
    ]
    for door in doors:
        door.ClearField("state")
    name_paths = dict[int, str]()
    for path, entry in sorted(entries, key=lambda item: item[1].HasField("number")):  # New doors before any change.
        if not _is_valid(entry, len(doors), path, problems):
            continue
        if entry.HasField("line"):
            doors.add()
            default_states.append(Door.STATE_CLOSED)
        index = entry.number - 1 if entry.HasField("number") else len(doors) - 1
        doors[index].MergeFrom(entry)
        if entry.name.strip():
            name_paths[index] = f"{path}.name"
    if len(doors) > limits.MAP_DOORS:
        problems.add_error("map.doors", f"the map has {len(doors):,} doors, over the limit of {limits.MAP_DOORS}")
        return
    by_name = dict[str, int]()
    for index, door in enumerate(doors):
        door.ClearField("number")
        door.state = door.state or (Door.STATE_LOCKED if door.HasField("lock") else default_states[index])
        door.name = door.name if door.name.strip() else f"door {index + 1}"
        if (first := by_name.setdefault(fold(door.name), index)) != index:
            path = name_paths.get(index) or name_paths[first]
            problems.add_error(path, f"doors {first + 1} and {index + 1} are both named {quote(door.name)}")


def _is_valid(entry: Door, door_count: int, path: str, problems: Problems) -> bool:
    if entry.HasField("line") == entry.HasField("number"):
        choice = "a line, for a new door, or a number, to change a door of the drawing or the file"
        problems.add_error(path, f"give {choice}{', but not both' if entry.HasField('line') else ''}")
        return False
    if entry.HasField("number") and not 1 <= entry.number <= door_count:
        doors = f"its doors are numbered from 1 to {door_count}" if door_count else "it has no doors"
        problems.add_error(f"{path}.number", f"the map has no door {entry.number}; {doors}")
        return False
    return True
