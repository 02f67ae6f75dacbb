"""Finds those on a map who can never reach or see an enemy, even with every door open and no body in the way."""

from fracas.v1.scenario_pb2 import Scenario
from fracas_sim.cancellation import Cancel
from fracas_sim.errors import Problems, join_names, quote
from fracas_sim.scenario.maps import geometry_cache
from fracas_sim.scenario.maps.layout import Arena, Layout
from fracas_sim.scenario.maps.placement import stands_where_summoned
from fracas_sim.scenario.maps.sight import RegionSight
from fracas_sim.scenario.resolve import defaults
from fracas_sim.scenario.resolve.initial_state import InitialState
from fracas_sim.scenario.resolve.roster import RosterEntry

_Presence = tuple[int, int]  # A side, and a region in which it has someone.


def validate_reachability(
    scenario: Scenario, combatants: list[RosterEntry], states: list[InitialState], arena: Arena, problems: Problems
) -> None:
    """A side that is wholly cut off is only warned of if an objective can decide the fight, or if that is in progress.

    A fight can come to such a state by itself, and its export must still be valid.
    """
    layout, fighters = arena.layout, []
    for entry, state, (x, y) in zip(combatants, states, arena.squares, strict=True):
        fights = state.health > 0 and not defaults.is_object(entry.member) and not entry.member.state.left
        if fights and not stands_where_summoned(entry.member):
            assert x is not None
            fighters.append((entry, (entry.side, int(layout.regions[y * layout.width + x]))))
    present = tuple(sorted({presence for _entry, presence in fighters}))
    cut_off = geometry_cache.cached((layout.key, present), lambda: _find_cut_off(layout, present, problems.cancel))
    may_be_apart = scenario.HasField("progress") or any(side.objectives for side in scenario.sides)
    hopeless = {side for side, _ in cut_off} - {side for side, region in present if (side, region) not in cut_off}
    if hopeless and not may_be_apart:
        name = quote(defaults.side_name(scenario.sides[min(hopeless)], min(hopeless)))
        cause = f"the side {name} can never reach or see an enemy: walls are in the way, even with every door open"
        problems.add_error(f"sides[{min(hopeless)}]", cause)
        return
    for side in sorted({side for side, _ in cut_off}):
        entries = [entry for entry, presence in fighters if entry.side == side and presence in cut_off]
        names = join_names(quote(entry.label) for entry in entries)
        problems.warn(entries[0].path, f"{names} can never reach or see an enemy, even with every door open")


def _find_cut_off(layout: Layout, present: tuple[_Presence, ...], cancel: Cancel) -> tuple[_Presence, ...]:
    sight, cut_off = RegionSight(layout, cancel), []
    for side, region in present:
        of_enemies = [where for other, where in present if other != side]
        if region not in of_enemies and not any(sight.may_see(region, where) for where in of_enemies):
            cut_off.append((side, region))
    return tuple(cut_off)
