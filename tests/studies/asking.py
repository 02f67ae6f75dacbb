"""Short ways to ask for a study."""

import json

import pytest
import yaml

import fracas_sim
from helpers import CASES

ANSWERS = json.loads((CASES / "answers.json").read_text())


def case(name):
    return yaml.safe_load((CASES / f"{name}.yaml").read_text())


def exact(name, figure="sides.0.win.value"):
    return ANSWERS[name][figure][0]


def d4_reaches(total):
    """On paper: an exploding d4 reaches 4k + r + 1 by showing k fours, and then more than r."""
    fours, rest = divmod(total - 1, 4)
    return 0.25**fours * (4 - rest) / 4


def ask(scenario, **study):
    """`scenario` is a case's name, a scenario's text, or its keys."""
    if isinstance(scenario, str):
        scenario = json.loads(scenario) if scenario.startswith("{") else case(scenario)
    return fracas_sim.run_study(json.dumps({"scenario": scenario, **study}, indent=1))


def refusal(scenario, **study):
    with pytest.raises(fracas_sim.InvalidInput) as refused:
        ask(scenario, **study)
    return str(refused.value)


def holds(interval, value):
    return interval.low <= value <= interval.high
