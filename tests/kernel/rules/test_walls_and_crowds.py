"""Fights that went wrong before there were routes, walls and bodies."""

import json
from collections import Counter

import pytest

import fracas_sim
from referee.fight import check_replay
from support.helpers import FROZEN


def test_g2_two_fighters_meet_in_the_gap_of_a_climb_that_cannot_be_made():
    assert fracas_sim.estimate(FROZEN / "wall-door.yaml", fights=1_000).draw.value == 0


def test_m3_m4_a_building_is_a_fight_for_its_door():
    estimate = fracas_sim.estimate(FROZEN / "clinic.yaml", fights=1_000, effort=0)
    assert estimate.draw.value < 0.02
    assert min(hero.damage_dealt.mean for hero in estimate.sides[0].members) > 1


def test_m3_nobody_shoots_through_the_wall_of_a_building():
    """The referee checks the sight of every attack."""
    scenario = fracas_sim.load_scenario(FROZEN / "clinic.yaml")
    fights = [check_replay(scenario, list(fracas_sim.replay(scenario, fight=n, effort=0))) for n in range(5)]
    assert any(event.attacked.ranged for fight in fights for event in fight.events)
    assert any(fight.field.doors[0].state == "open" for fight in fights)


def most_attackers(blocking, style):
    """The most rats that attack in one round. The guard acts first, so none drops between their attacks."""
    rats = {"name": "Rat", "count": 20, "at": [2, 0], "weapons": [{"damage": 1}]}
    guard = {"name": "Guard", "health": 200, "weapons": [{"damage": "1d6"}]}
    sides = [{"tactics": "simple", "members": [guard]}, {"tactics": style, "members": [rats]}]
    scenario = {"rules": "punkapocalyptic", "distance": 2, "house_rules": {"blocking": blocking}, "sides": sides}
    counts = Counter()
    for number in range(5):
        events = fracas_sim.replay(json.dumps(scenario), fight=number)
        counts.update((number, e.round) for e in events if e.HasField("attacked") and e.combatant.index)
    return max(counts.values())


@pytest.mark.parametrize("style", ["simple", "tactical"])
def test_m5_at_most_8_of_a_crowd_attack_one_guard_in_a_round(style):
    assert (most_attackers(True, style), most_attackers(False, style)) == (8, 20)
