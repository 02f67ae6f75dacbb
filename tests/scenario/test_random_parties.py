import hashlib

import pytest

import fracas_sim
from fracas_sim.rulesets import PRESETS
from fracas_sim.scenario.random_parties import generate_party, mirror_match


def test_a_seed_gives_the_same_party_for_ever():
    members = [member for ruleset in PRESETS for seed in range(20) for member in generate_party(ruleset, seed)]
    assert hashlib.sha256(b"".join(m.SerializeToString() for m in members)).hexdigest()[:16] == "11d64eba3c687048"


@pytest.mark.parametrize("ruleset", PRESETS)
def test_parties_are_varied_and_finish_their_fights(ruleset):
    shooters = set()
    for seed in range(20):
        scenario = mirror_match(ruleset, seed)
        shooters.add(sum(member.HasField("bullets") for member in scenario.sides[0].members))
        for side in scenario.sides:
            side.tactics.style = side.tactics.STYLE_SIMPLE
        estimate = fracas_sim.estimate(scenario, fights=500, threads=1)
        assert not fracas_sim.validate(scenario).warnings
        assert estimate.draw.value < 0.01
    assert {0, 2, 4} <= shooters
