"""Small fights with exact answers.

answers.json gives each figure as [mean, standard deviation of one fight], summed over every state of the fight.
"""

import json

import pytest

import fracas_sim
from helpers import CASES, about

ANSWERS = json.loads((CASES / "answers.json").read_text())
MOST_FIGHTS, MOST_ROUNDS = 400_000, 2_000_000


def test_every_case_has_an_answer_and_every_answer_a_case():
    assert {file.stem for file in CASES.glob("*.yaml")} == set(ANSWERS)


@pytest.mark.parametrize("case", sorted(ANSWERS))
def test_the_estimate_matches_the_exact_answer(case):
    fights = min(MOST_FIGHTS, int(MOST_ROUNDS / ANSWERS[case]["rounds.mean"][0]))
    estimate = fracas_sim.estimate(CASES / f"{case}.yaml", fights=fights, seed=7)
    for figure, (mean, deviation) in ANSWERS[case].items():
        found = estimate
        for key in figure.split("."):
            found = found[int(key)] if key.isdigit() else getattr(found, key)
        assert found == about(mean, deviation, fights), figure
