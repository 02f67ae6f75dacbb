"""Small fights with exact answers.

answers.json gives each statistic as [mean, standard deviation of one fight], summed over every state of the fight.
"""

import json

import pytest

import fracas_sim
from support.heavy import heavy
from support.helpers import CASES, approx_mean

ANSWERS = json.loads((CASES / "answers.json").read_text())


def test_every_case_has_an_answer_and_every_answer_a_case():
    assert {file.stem for file in CASES.glob("*.yaml")} == set(ANSWERS)


@pytest.mark.parametrize("case", sorted(ANSWERS))
@pytest.mark.parametrize("max_fights", [60_000, heavy(400_000)])
def test_the_estimate_matches_the_exact_answer(max_fights, case):
    fights = int(max_fights / max(1, ANSWERS[case]["rounds.mean"][0] / 5))  # Fewer, if they last over five rounds.
    estimate = fracas_sim.estimate(CASES / f"{case}.yaml", fights=fights, seed=7)
    for statistic, (mean, deviation) in ANSWERS[case].items():
        found = estimate
        for key in statistic.split("."):
            found = found[int(key)] if key.isdigit() else getattr(found, key)
        assert found == approx_mean(mean, deviation, fights), statistic
