"""Helpers for the tests of studies."""

import json

import pytest
import yaml

import fracas_sim
from support.helpers import CASES

ANSWERS = json.loads((CASES / "answers.json").read_text())


def load_case(name):
    return yaml.load((CASES / f"{name}.yaml").read_text(), yaml.CSafeLoader)


def exact(name, field="sides.0.win.value"):
    return ANSWERS[name][field][0]


def d4_reaches(total):
    """In closed form: an exploding d4 reaches 4k + r + 1 by showing k fours, and then more than r."""
    fours, rest = divmod(total - 1, 4)
    return 0.25**fours * (4 - rest) / 4


def run_study(scenario, **study):
    """`scenario` is a case's name, a scenario's text, or its keys."""
    if isinstance(scenario, str):
        scenario = json.loads(scenario) if scenario.startswith("{") else load_case(scenario)
    return fracas_sim.run_study(json.dumps({"scenario": scenario, **study}, indent=1))


def error_message(scenario, **study):
    with pytest.raises(fracas_sim.InvalidInput) as raised:
        run_study(scenario, **study)
    return str(raised.value)


def contains(interval, value):
    return interval.low <= value <= interval.high
