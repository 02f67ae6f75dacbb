"""The kernel's rows, which studies add up, agree with an estimate's tally."""

import pytest

import fracas_sim
from fracas.v1.study_pb2 import Study
from support.helpers import EVERYTHING, EXAMPLES, armed, fight

FIGHTS = 150


def figures_of(scenario, fights):
    study = Study(scenario={"scenario": scenario}, fights=fights, compare={"variants": [{"set": [RENAME]}]})
    return fracas_sim.run_study(study, effort=0).compare.comparisons[0].variants[1].figures


RENAME = {"path": "name", "value": "another"}


@pytest.mark.parametrize("file", [*EXAMPLES, EVERYTHING], ids=lambda file: file.stem)
def test_each_measure_is_the_estimates(file):
    scenario = fracas_sim.load_scenario(file)
    found, estimate = figures_of(scenario, FIGHTS), fracas_sim.estimate(scenario, fights=FIGHTS, effort=0)
    party = estimate.sides[0]
    for name, chance in ("win", party.win), *((n, getattr(estimate, n)) for n in ("draw", "wipe", "lose_anyone")):
        interval = getattr(found, name)
        assert (interval.value, interval.low, interval.high) == (chance.value, chance.low, chance.high)
    assert (found.rounds.low, found.bullets.high) == (estimate.rounds.low, party.cost.bullets.high)
    assert found.chips_lost.value == pytest.approx(party.cost.broken_gear_chips.mean + party.cost.stim_chips.mean)
    assert found.dead.value == pytest.approx(sum(member.dead.value for member in party.members))
    for name in "health_lost", "armour_lost", "grit_spent", "luck_spent":
        assert getattr(found, name).value == pytest.approx(sum(getattr(m, name).mean for m in party.members))
    if not scenario.HasField("progress") and not any(member.traits for member in scenario.sides[0].members):
        assert found.down.value == pytest.approx(sum(member.down.value for member in party.members))


def test_values_too_large_to_square_in_64_bits_stay_exact():
    recipe = {**dict.fromkeys(("scrap", "biomass", "chemicals", "electronics", "energy"), 100_000), "tech": 5}
    hero = {**armed("1", range=999, durability=1, recipe=recipe), "count": 255}
    scenario = fracas_sim.load_scenario(fight(hero))
    found, cost = figures_of(scenario, 1_024), fracas_sim.estimate(scenario, fights=1_024, effort=0).sides[0].cost
    assert found.chips_lost.value**2 * 1_024 > 2**63
    assert (found.chips_lost.value, found.chips_lost.high) == (cost.broken_gear_chips.mean, cost.broken_gear_chips.high)
