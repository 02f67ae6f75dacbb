"""A speed typed in feet is refused under action points, where speed is no distance."""

from fracas.v1.scenario_pb2 import Scenario
from fracas_sim.scenario import rulesets
from fracas_sim.scenario.problems import Problems

_NO_DISTANCE = "under action points, speed adds to AP and is no distance"


def check_speeds(path: str, scenario: Scenario | None, problems: Problems) -> None:
    """Those read within `path`, under the scenario's rules. None stands for a bestiary that serves every game."""
    for inner in [inner for inner in problems.speeds_in_feet if not path or inner.startswith(f"{path}.")]:
        line = problems.speeds_in_feet.pop(inner)
        if scenario is None:
            problems.fault(inner, f"{_NO_DISTANCE}; say which game this bestiary is for, with rules:", line)
        elif rulesets.has_ap(rulesets.rules_in_force(scenario)):
            problems.fault(inner, f"{_NO_DISTANCE}; 0 is usual", line)
