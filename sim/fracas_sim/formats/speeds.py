"""Rejects a speed given in feet under action points, where speed is not a distance."""

from fracas.v1.scenario_pb2 import Scenario
from fracas_sim import rulesets
from fracas_sim.errors import Problems

_NO_DISTANCE = "under action points, speed adds to AP and is not a distance"


def validate_speeds(path: str, scenario: Scenario | None, problems: Problems) -> None:
    """Validate the speeds read within `path`. `scenario` is None for a bestiary that serves every game."""
    for inner in [inner for inner in problems.speeds_in_feet if not path or inner.startswith(f"{path}.")]:
        line = problems.speeds_in_feet.pop(inner)
        if scenario is None:
            problems.add_error(inner, f"{_NO_DISTANCE}; say which game this bestiary is for, with rules:", line)
        elif rulesets.has_ap(rulesets.rules_in_force(scenario)):
            problems.add_error(inner, f"{_NO_DISTANCE}; 0 is usual", line)
