import json

import pytest

import fracas_sim
from fracas.v1.findings_pb2 import DIRECTION_HIGHER, DIRECTION_LOWER
from fracas.v1.study_pb2 import Study
from support.heavy import heavy_except
from support.helpers import EXAMPLES, fight
from support.study_helpers import contains, d4_reaches, error_message, load_case, run_study

ONE_DIE = "F3-one-exploding-die"


def test_a_point_is_worth_what_the_dice_say():
    stats = ["C1.*.damage", "R1.threshold"]
    damage, threshold = run_study(ONE_DIE, fights=400_000, confidence=0.999, weights=stats).weights.weighings[0].stats
    assert contains(damage.difference, d4_reaches(9) - d4_reaches(10))
    assert contains(threshold.difference, d4_reaches(11) - d4_reaches(10))
    assert (damage.direction, threshold.direction) == (DIRECTION_HIGHER, DIRECTION_LOWER)


def test_a_point_for_each_of_several_is_shared_out():
    (weight,) = run_study(ONE_DIE, set={"C1.count": 3}, weights=["C1.*.damage"]).weights.weighings[0].stats
    assert weight.units == 3
    assert weight.per_unit.value == pytest.approx(weight.difference.value / 3)


def test_a_spare_weapon_does_not_dilute_a_point_of_damage():
    def damage(*spares):
        scenario = load_case(ONE_DIE)
        scenario["sides"][0]["members"][0]["weapons"] += spares
        stats = run_study(scenario, fights=100_000, confidence=0.999, weights="all").weights.weighings[0].stats
        return next(weight for weight in stats if weight.name.endswith("damage"))

    alone, with_spares = damage(), damage({"name": "spare", "damage": 1}, {"name": "other", "damage": 1})
    assert (with_spares.units, with_spares.per_unit) == (1, alone.per_unit)
    assert contains(alone.per_unit, d4_reaches(9) - d4_reaches(10))


def test_a_point_is_one_for_each_member_that_gains():
    party = [
        {"count": 2, "armour": {"reduction": 1}, "weapons": [{"damage": "1d6"}, {"damage": "1d4"}]},
        {"weapons": [{"damage": "1d8"}]},
        {"name": "Cart", "traits": ["object"]},
    ]
    stats = run_study(fight(party), fights=10, weights="all").weights.weighings[0].stats
    units = {weight.name.removeprefix("Crew.*."): weight.units for weight in stats}
    assert units.pop("armour.reduction") == 2
    assert set(units.values()) == {3}


def test_gear_is_weighed_by_doing_without_it():
    """The club's 1d4+8 fails only on a 1. Two blows of the fists are two exploding d4s, which reach 10 in 7/32."""
    club = {"name": "club", "damage": "1d4+8", "ap": 6, "recipe": {"scrap": 2, "biomass": 1, "tech": 2}}
    scenario = load_case(ONE_DIE)
    scenario["sides"][0]["members"][0]["weapons"] = [club]
    faces = {n: d4_reaches(n) - d4_reaches(n + 1) for n in range(1, 10)}
    fists = 1 - sum(faces[a] * faces[b] for a in faces for b in faces if a + b < 10)
    result = run_study(scenario, fights=100_000, confidence=0.999, weights="all")
    (weight,) = result.weights.weighings[0].gear
    assert (weight.name, weight.units) == ("C1: club", 6)
    assert contains(weight.per_unit, (0.75 - fists) / 6)
    assert any('The best gear is "C1\'s club"' in sentence for sentence in result.conclusions)


def test_new_gear_counts_the_chips_that_it_adds():
    gear = [{"name": "maul", "set": {"C1.w1": {"damage": "1d4+8", "ap": 6, "recipe": {"scrap": 5}}}}]
    weighing = run_study(
        ONE_DIE, set={"w1.recipe.scrap": 1}, confidence=0.999, weights={"gear": gear}
    ).weights.weighings[0]
    assert weighing.gear[0].units == 4
    assert contains(weighing.gear[0].per_unit, (0.75 - d4_reaches(10)) / 4)
    assert not weighing.stats


@pytest.mark.parametrize(
    ("rules", "stats"),
    [
        ("flare_fall", "health threshold speed *.damage vigor luck technique presence"),
        ("dallaire", "health *.damage defence *.skill might deft clever social"),
        (
            "serenity",
            "health speed *.damage defence *.skill agility strength vitality alertness intelligence willpower",
        ),
    ],
)
def test_by_default_it_weighs_the_stats_that_the_rules_read(rules, stats):
    hero = {"weapons": [{"damage": "1d6"}], **({"defence": 5} if rules == "serenity" else {})}
    weighing = run_study(fight(hero, hero, rules=rules), fights=10, weights=None).weights.weighings[0]
    assert [weight.name for weight in weighing.stats] == [f"Crew.*.{stat}" for stat in stats.split()]


@pytest.mark.parametrize("file", heavy_except(EXAMPLES[:3], EXAMPLES), ids=lambda file: file.stem)
def test_every_example_can_be_weighed(file):
    study = Study(scenario={"scenario": fracas_sim.load_scenario(file)}, weights={}, fights=2, effort=0)
    assert fracas_sim.run_study(study).weights.weighings[0].stats


def test_weights_repeat_too():
    duellist = {"health": 1, "weapons": [{"damage": 50}]}
    scenario = json.loads(fight(duellist, duellist, round_limit=9, distance=8, first="Crew"))
    result = run_study(scenario, weights={"stats": "Crew.*.speed", "repeat_over": {"distance": [2, 8]}})
    assert [w.stats[0].difference.value for w in result.weights.weighings] == [1, 0, 1]
    assert result.weights.conclusion_changes


def test_invalid_input():
    assert "weights.stats[1]" in error_message(ONE_DIE, weights=["C1.health", "C1.bullets"])
    assert "changes nothing" in error_message(ONE_DIE, weights={"gear": ["sword"]})
