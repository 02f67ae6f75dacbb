"""Warnings about a `distance` or a `start` that places nobody on a map."""

from fracas.v1.scenario_pb2 import Scenario
from fracas_sim.errors import Problems
from fracas_sim.scenario.maps.layout import Arena
from fracas_sim.scenario.maps.placement import stands_where_summoned
from fracas_sim.scenario.resolve.roster import RosterEntry
from fracas_sim.scenario.validate.warnings import NEVER_READ


def warn_of_unread_places(
    scenario: Scenario, combatants: list[RosterEntry], arena: Arena | None, problems: Problems
) -> None:
    if arena is None or arena.map is None:
        return
    doors = set(arena.door_objects)
    others = (
        entry for who, entry in enumerate(combatants) if who not in doors and not stands_where_summoned(entry.member)
    )
    needs_place = {
        entry.side for entry in others if not (entry.member.HasField("at") or entry.member.HasField("start"))
    }
    with_start = {k for k, side in enumerate(scenario.sides) if side.HasField("start")}
    for k in sorted(with_start - needs_place):
        problems.warn(f"sides[{k}].start", f"start {NEVER_READ}, because each member has a place of its own")
    if scenario.HasField("distance") and not needs_place - with_start - {0}:
        problems.warn("distance", f"distance {NEVER_READ}, because at and start give the places on this map")
