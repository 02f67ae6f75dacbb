"""The words of scripts for clips, aims, long range, reach and plot points."""

import pytest

from support.helpers import armed, fight, validation_errors
from support.small_fights import (
    actions,
    attacks_made,
    bystander,
    events_of,
    hero,
    metres_moved,
    script,
    turn_summaries,
)

GUN = {"name": "gun", "damage": 0, "ap": 5, "range": 9, "clip": 6}
FOE = bystander("Foe", 5)

HOLDS = [
    "loaded = 2", "self.loaded < 3", "ally.loaded > 10000000", "enemy.loaded = 0", "plot_points = 4",
    "enemy.plot_points > 6", "ally.plot_points = 0", "self is engaged", "ally is not engaged", "self is aiming",
    "enemy is aimed at", "enemy is not aimed at", "enemy is yet to act", "no ally is yet to act", "no enemy is engaged",
]  # fmt: skip
FAILS = [
    "loaded = 6", "ally.loaded = 0", "self.plot_points > 4", "enemy.plot_points = 4", "self is not engaged",
    "ally is engaged", "enemy is engaged", "self is not aiming", "ally is aimed at", "ally is yet to act",
    "self is yet to act", "enemy is not yet to act",
]  # fmt: skip


@pytest.mark.parametrize("when", HOLDS + FAILS)
def test_each_test_reads_the_fight(when):
    """The ally acts first. The hero's first weapon is broken, and it is the only one next to an enemy."""
    weapons = [{**GUN, "name": "broken", "durability": 0}, {**GUN, "loaded": 2}]
    actor = hero(at=[0, 0], weapons=weapons, plot_points=4, state={"aiming_at": "Foe"})
    actor["tactics"] = script((when, "surrender"))
    foes = [bystander("Near", 1, weapons=[{**GUN, "loaded": 0}]), {**FOE, "plot_points": 7}]
    assert turn_summaries(fight([bystander("Ally", -3), actor], foes)) == ["surrender" * (when in HOLDS)]


@pytest.mark.parametrize(
    ("when", "target"),
    [
        ("target is engaged", "Engaged"),
        ("target is aimed at", "Marked"),
        ("target is not yet to act", "Quick"),
        ("target is beside an ally", "Robot"),
        ("target is a robot", "Robot"),
    ],
)
def test_a_line_picks_among_the_targets_that_they_fit(when, target):
    party = [{**armed(0, range=99), "state": {"aiming_at": "Marked"}}, bystander("Ally", 9)]
    foes = [bystander("Near", 1), bystander("Marked", 4), bystander("Quick", 6, speed=1), bystander("Engaged", 8)]
    foes += [bystander("Robot", 20, traits=["robot"]), bystander("Mechanic", 21)]
    scenario = fight(party, foes, script((when, "attack")), first=None, rules="flare_fall")
    assert attacks_made(scenario) == [("Hero", target)]


@pytest.mark.parametrize(
    ("line", "reloaded"), [("reload", "gun"), ("reload rifle", "rifle"), ("Reload the Rifle", "rifle")]
)
def test_reload_fills_the_weapon_that_it_names_or_the_first(line, reloaded):
    weapons = [{**GUN, "loaded": 1}, {**GUN, "name": "rifle", "loaded": 1}]
    (group,) = actions(fight(hero(weapons=weapons, speed=-5), FOE, script(line)), "reload")
    assert group["acted"].name == reloaded


@pytest.mark.parametrize("line", ["attack", "attack with gun"])
def test_an_attack_reloads_first_if_the_clip_is_empty(line):
    assert turn_summaries(fight(hero(weapons=[{**GUN, "loaded": 0}]), FOE, script(line))) == ["reload attack"]


@pytest.mark.parametrize(
    ("line", "metres"),
    [("attack", 25 - 9), ("attack at long range", 25 - 20), ("attack Foe with gun at long range", 25 - 20)],
)
def test_an_attack_at_long_range_walks_only_that_near(line, metres):
    scenario = fight(hero(weapons=[{**GUN, "long_range": 20}], speed=11), bystander("Foe", 25), script(line))
    assert (metres_moved(scenario), events_of(scenario, "attacked")[0].long_range) == (metres, metres == 5)


@pytest.mark.parametrize(
    ("line", "target"), [("aim at nearest", "Foe"), ("aim at weakest", "Weak"), ("aim at Weak", "Weak")]
)
def test_aim_at_chooses_whom(line, target):
    scenario = fight(hero(weapons=[GUN], speed=-5), [FOE, bystander("Weak", 50, health=1)], script(line))
    assert [group["acted"].target.label for group in actions(scenario, "aim_at")] == [target]


@pytest.mark.parametrize(("rules", "line"), [("dallaire", "aim at nearest"), ("flare_fall", "extra action")])
def test_a_line_that_the_rules_do_not_allow_is_skipped(rules, line):
    assert turn_summaries(fight(hero(weapons=[GUN]), FOE, script(line, "attack"), rules=rules)) == ["attack attack"]


@pytest.mark.parametrize("when", ["roll >= 20", "margin < 0", "attack is melee"])
def test_the_tests_of_an_attack_are_only_for_abilities(when):
    (error,) = validation_errors(fight(hero(), FOE, script((when, "attack"))))
    assert "abilit" in error.message
