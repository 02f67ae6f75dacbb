import itertools
import json
import statistics

import pytest

import fracas_sim
from benchmarks.scenarios import RULESETS, ambush
from fracas.v1.tactics_pb2 import Tactics
from support.heavy import heavy
from support.helpers import DUMMY, armed, events, fight


def test_adaptive_is_the_default():
    estimate = fracas_sim.estimate(json.dumps({"sides": [{"members": [{}]}, {"members": [{}]}]}), fights=1)
    assert [side.style for side in estimate.sides] == [Tactics.STYLE_ADAPTIVE] * 2


def test_a_members_tactics_replace_its_sides_whole():
    foe = {**DUMMY, "armour": {"durability": 9}, "tactics": "simple"}
    assert not events(fight(armed(3), foe, foe_tactics={"sacrifice_armour": "always"}), "armour_sacrificed")


def test_tactical_picks_the_weapon_that_suits_the_distance():
    hero = {
        "weapons": [
            {"name": "twig", "damage": 1},
            {"name": "sling", "damage": 4, "range": 30},
            {"name": "axe", "damage": 9},
        ]
    }
    foe = {**DUMMY, "health": 2, "threshold": 5}
    for distance, weapon in (1, "axe"), (25, "sling"):
        assert events(fight(hero, foe, "tactical", distance=distance), "attacked")[0].weapon.name == weapon


def test_tactical_finishes_the_hurt_unless_ordered_otherwise():
    foes = [
        {**armed(6, range=9), "name": "near", "health": 5, "threshold": 5},
        {**armed(6, range=9), "name": "hurt", "health": 1, "threshold": 5, "at": [6, 0]},
    ]
    for tactics, label in ("tactical", "hurt"), ({"style": "tactical", "target": "nearest"}, "near"):
        assert events(fight(armed(6, range=9), foes, tactics), "attacked")[0].target.label == label


def test_tactical_banks_what_could_not_cross_a_threshold():
    """Two hits of 5 cross a threshold of 10. A third would be forgotten, and banked it makes a fourth next turn."""
    foe = {**DUMMY, "health": 50, "threshold": 10}
    for style, attacks, health in ("simple", 3, 48), ("tactical", 2, 47):
        scenario = fight(armed(5, ap=3), foe, style, round_limit=2)
        first_turn = [event for event in fracas_sim.replay(scenario) if event.turn == 1 and event.HasField("attacked")]
        assert (len(first_turn), events(scenario, "fight_ended")[0].health[1]) == (attacks, health)


def test_tactical_saves_up_when_only_a_longer_turn_can_cross_a_threshold():
    scenario = fight(armed(40, ap=5), {**DUMMY, "health": 2, "threshold": 120}, "tactical", round_limit=9)
    result = fracas_sim.estimate(scenario, fights=1)
    assert (result.sides[0].win.value, result.rounds.max) == (1, 4)


@pytest.mark.parametrize("sling", [3, "1d4"])
def test_tactical_walks_up_when_its_ranged_weapon_is_feeble(sling):
    hero = {"weapons": [{"name": "sling", "damage": sling, "range": 12}, {"name": "axe", "damage": "2d6", "ap": 5}]}
    scenario = fight(hero, {**DUMMY, "health": 5, "threshold": 10}, "tactical", distance=12, round_limit=3)
    assert events(scenario, "attacked")[0].weapon.name == "axe"


@pytest.mark.parametrize("cap", [0, 5, 100])
@pytest.mark.parametrize("speed", [-8, 0, 30])
def test_tactical_never_waits_for_ever(speed, cap):
    member = {**armed("1d6", ap=2), "speed": speed, "threshold": 6}
    scenario = fight(
        member, member, "tactical", "tactical", distance=40, round_limit=200, house_rules={"bonus_ap_cap": cap}
    )
    assert fracas_sim.estimate(scenario, fights=500).draw.value == 0


@pytest.mark.parametrize("rules", RULESETS)
@pytest.mark.parametrize(
    ("better", "worse"), [heavy("ADAPTIVE", "SIMPLE"), ("TACTICAL", "SIMPLE"), ("SIMPLE", "RANDOM")]
)
def test_each_style_beats_the_one_below_in_mirror_matches(better, worse, rules):
    """With each side of the benchmark fight against itself, as side 0 and as side 1."""
    wins = []
    for team, side in itertools.product((0, 1), repeat=2):
        scenario = ambush(rules=rules)
        scenario.sides[1 - team].ClearField("members")
        scenario.sides[1 - team].members.extend(scenario.sides[team].members)
        scenario.distance.min, scenario.distance.max = 6, 24
        scenario.sides[side].tactics.style, scenario.sides[1 - side].tactics.style = f"STYLE_{better}", f"STYLE_{worse}"
        estimate = fracas_sim.estimate(scenario, fights=1_000)
        assert estimate.draw.value < 0.02
        wins.append(estimate.sides[side].win.value)
    assert statistics.mean(wins) > 0.55
