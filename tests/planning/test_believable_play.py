"""Fights in which a careless AI gives a wrong estimate."""

import json

import pytest
import yaml

import fracas_sim
from support.heavy import heavy
from support.helpers import FROZEN, armed, fight
from support.study_helpers import run_study

NOISE = 0.015  # Over two standard errors of a difference, at 10,000 fights each.
STYLES = [heavy("adaptive"), "tactical"]


def frozen(name, tactics=None):
    scenario = yaml.safe_load((FROZEN / f"{name}.yaml").read_text())
    for side in scenario["sides"] if tactics else ():
        side["tactics"] = tactics
    return scenario


def wins(scenario):
    return fracas_sim.estimate(json.dumps(scenario), fights=10_000).sides[0].win.value


@pytest.mark.parametrize("style", STYLES)
def test_a_weapon_that_is_worse_than_fists_does_no_harm(style):
    def with_weapons(*weapons):
        ann, rats = {"health": 5, "threshold": 8, "weapons": weapons}, {"count": 3, "health": 1, **armed("1d4", ap=4)}
        return wins(json.loads(fight(ann, rats, style, first=None, round_limit=None)))

    assert with_weapons({"name": "twig", "damage": 1}) == pytest.approx(with_weapons(), abs=NOISE)
    assert with_weapons() == pytest.approx(0.93, abs=0.03)


@pytest.mark.parametrize("style", STYLES)
def test_losing_a_spare_knife_does_not_help(style):
    without = frozen("salt-road", style)
    assert without["sides"][0]["members"][0]["weapons"].pop()["name"] == "knife"
    assert wins(without) < wins(frozen("salt-road", style)) + NOISE


@pytest.mark.parametrize("style", STYLES)
def test_enemy_cover_that_cannot_be_destroyed_does_not_help(style):
    permanent = frozen("last-gig", style)
    del permanent["ground"][1]["object"]
    assert wins(permanent) < wins(frozen("last-gig", style)) + NOISE


@pytest.mark.parametrize("style", STYLES)
def test_cats_under_fire_do_no_worse_than_by_charging(style):
    charging = frozen("cats", style)
    charging["sides"][1]["tactics"] = "simple"
    assert wins(frozen("cats", style)) < wins(charging) + NOISE


def test_a_day_keeps_its_only_bomb_for_the_fight_that_needs_it():
    """The gulls can only hurt, and only the bomb can stop the wolves before they strike."""
    bomb = {"name": "bomb", "damage": 50, "range": 12, "blast": 4, "shots": 1}
    hero = {"name": "Hero", "health": 12, "weapons": [{"name": "gun", "damage": 5, "ap": 10, "range": 12}, bomb]}
    gulls, wolves = ({**armed(damage), "name": "Foe", "count": 4, "health": 1} for damage in (5, 60))
    survival = {}
    for style in "tactical", "adaptive":
        scenario = fight(hero, gulls, style, distance=8, round_limit=None, house_rules={"exploding_dice": False})
        day = run_study(scenario, day=[{"fight": [gulls]}, {"fight": [wolves]}], fights=500).day
        survival[style] = day.survive.value
    assert survival == {"tactical": 0, "adaptive": 1}
    assert "bomb" in day.steps[0].plan_summary
