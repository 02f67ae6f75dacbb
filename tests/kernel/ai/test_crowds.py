"""Against more than three groups of enemies, `tactical` scores only two of them."""

import json

import pytest

import fracas_sim

ARCHER = {"name": "Archer", "at": [0, 0], "health": 500, "weapons": [{"damage": "6", "range": 60}]}


def mob(name, count=40, **stats):
    return {"name": name, "count": count, "health": 50, "weapons": [{"damage": "1"}], **stats}


def health_lost(archer, foes):
    """By name, in one round in which the foes stand still."""
    sides = [{"tactics": "tactical", "members": [archer]}, {"tactics": {"script": ["end turn"]}, "members": foes}]
    scenario = {"rules": "flare_fall", "distance": 10, "round_limit": 1, "sides": sides}
    members = fracas_sim.estimate(json.dumps(scenario), fights=1).sides[1].members
    return {member.name: member.health_lost.mean for member in members if member.health_lost.mean}


@pytest.mark.parametrize("before", [20, 50, 90])
def test_it_finds_a_dangerous_enemy_in_any_group(before):
    boss = {"name": "Boss", "at": [40, 0], "health": 50, "weapons": [{"damage": "30"}]}
    assert list(health_lost(ARCHER, [mob("Rat", before), boss, mob("Bat", 100 - before)])) == ["Boss"]


def test_it_passes_over_groups_that_its_weapon_cannot_harm():
    archer = {**ARCHER, "weapons": [{"damage": "6", "range": 60, "type": "fire"}]}
    foes = [mob("Imp", 80, immune=["fire"]), {"name": "Cultist", "at": [40, 0], "health": 50}]
    assert list(health_lost(archer, foes)) == ["Cultist"]


def test_it_throws_a_blast_where_the_crowd_is_thickest():
    thrower = {**ARCHER, "weapons": [{"damage": "6", "range": 60, "blast": 1, "shots": 1}]}
    scattered = [mob(f"Rat {y}", 1, at=[10, y]) for y in range(-90, 90, 3)]
    lost = health_lost(thrower, [*scattered, mob("Bat", 9, at=[40, 0])])
    assert len(lost) == 9
    assert all(name.startswith("Bat") for name in lost)
