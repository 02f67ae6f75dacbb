"""One whole fight in each ruleset, as it was narrated when this engine version was recorded.

After an intended change, run this file as a script with `PYTHONPATH=.`, and read the difference.
"""

from pathlib import Path

import pytest

import fracas_sim
from benchmarks.scenarios import RULESETS, everything
from fracas_cli.story import narrate

GOLDEN = Path(__file__).with_name("golden")


def story(rules):
    scenario = everything(rules)
    scenario.round_limit = 3
    return "".join(f"{line}\n" for line in narrate(fracas_sim.replay(scenario, seed=7)))


@pytest.mark.parametrize("rules", RULESETS)
def test_the_fight_is_narrated_as_recorded(rules):
    assert story(rules) == (GOLDEN / f"{rules}.txt").read_text(encoding="utf-8")


if __name__ == "__main__":
    for name in RULESETS:
        (GOLDEN / f"{name}.txt").write_text(story(name), encoding="utf-8")
