"""What `tactical` does among walls, doors and bodies. Each behaviour is set against a case in which it has no use."""

import json

import pytest

import fracas_sim
from support.helpers import fight
from support.small_fights import events_of
from support.small_maps import dummy, map_fight, script, squares_walked

HALL_AND_YARD = """\
###############
#.....#.......#
#.....#.......#
#...../.......#
#.....#.......#
#.....#.......#
###############"""
CORRIDOR = """\
############
#..........#
############"""
RING = """\
###########
#.........#
#.#######.#
#.........#
###########"""
PILLAR = """\
####################
#..................#
#.##...............#
#.##...............#
#..................#
####################"""


def brawler(name, x, y, **stats):
    return {"name": name, "at": [x, y], "health": 40, "weapons": [{"damage": "1d6", "ap": 4}], **stats}


def attackers_by_round(scenario):
    rounds = {}
    for event in fracas_sim.replay(scenario):
        if event.HasField("attacked"):
            rounds.setdefault(event.round, set()).add(event.combatant.label)
    return rounds


def test_it_holds_a_doorway_against_greater_numbers():
    mob = brawler("Mob", 12, 3, count=5)
    held = map_fight({"drawing": HALL_AND_YARD}, brawler("Hero", 2, 3), mob, "tactical", "simple", round_limit=4)
    assert squares_walked(held)[-1] in {(5, 3), (6, 3)}
    assert max(len(names - {"Hero"}) for names in attackers_by_round(held).values()) == 1


def test_against_one_enemy_it_does_not_wait_in_a_doorway():
    lone = map_fight({"drawing": HALL_AND_YARD}, brawler("Hero", 2, 3), dummy(9, 3), "tactical", round_limit=2)
    assert attackers_by_round(lone)[2] == {"Hero"}


def test_a_doorway_is_worth_more_to_it_than_to_simple():
    def chance(style):
        hero, rats = brawler("Hero", 2, 3, health=12), brawler("Rat", 12, 3, count=5, health=2)
        scenario = map_fight({"drawing": HALL_AND_YARD}, hero, rats, style, "simple", round_limit=None)
        return fracas_sim.estimate(scenario, fights=2_000, falls=False).sides[0].win.value

    assert chance("tactical") > chance("simple") + 0.1


def test_it_shoots_and_then_breaks_the_line_of_sight():
    gun = {"damage": "2d6", "ap": 4, "range": 20}
    hero, sentry = brawler("Hero", 3, 1, weapons=[gun]), brawler("Sentry", 16, 3, weapons=[gun])
    watches = script({"when": "target is in sight", "do": "attack nearest"})
    duel = map_fight({"drawing": PILLAR}, hero, sentry, "tactical", watches, round_limit=6)
    rounds = attackers_by_round(duel)
    assert len(rounds) >= 3
    assert all(names == {"Hero"} for names in rounds.values())


def test_in_a_corridor_it_makes_way_for_the_ally_behind_it():
    party, ogre = [brawler("Hero", 4, 1), brawler("Second", 3, 1)], brawler("Ogre", 5, 1, health=400)
    queue = map_fight({"drawing": CORRIDOR}, party, ogre, "tactical", script("attack nearest"), round_limit=4)
    assert any({"Hero", "Second"} <= names for names in attackers_by_round(queue).values())
    plain = map_fight({"drawing": CORRIDOR}, party, ogre, "simple", round_limit=4)
    assert not any("Second" in names for names in attackers_by_round(plain).values())


def test_with_no_way_past_it_queues_behind_its_ally():
    party = [brawler("Front", 7, 1, tactics="simple"), brawler("Hero", 1, 1)]
    queue = map_fight({"drawing": CORRIDOR}, party, brawler("Ogre", 8, 1), "tactical", "simple", round_limit=2)
    assert squares_walked(queue)[-1] == (6, 1)


def test_it_finds_a_way_round_a_blocked_corridor():
    party = [brawler("Front", 4, 1, tactics="simple"), brawler("Hero", 2, 1)]
    ring = map_fight({"drawing": RING}, party, brawler("Ogre", 5, 1, health=400), "tactical", "simple", round_limit=5)
    assert (5, 3) in squares_walked(ring)
    assert any("Hero" in names for names in attackers_by_round(ring).values())


@pytest.mark.parametrize(
    ("difficulty", "health", "is_broken"), [(2, 500, False), (100, 2, True)], ids=["an easy lock", "a weak door"]
)
def test_it_picks_a_lock_or_breaks_the_door_whichever_is_quicker(difficulty, health, is_broken):
    door = {"line": [6, 1, 6, 2], "lock": {"difficulty": difficulty}, "object": "Door"}
    foes = [dummy(9, 1), {"name": "Door", "traits": ["object"], "health": health}]
    locked = map_fight({"drawing": CORRIDOR, "doors": [door]}, brawler("Hero", 2, 1), foes, "tactical", round_limit=9)
    assert [change.broken for change in events_of(locked, "door_changed")] == [is_broken]
    assert "Dummy" in {attack.target.label for attack in events_of(locked, "attacked")}


@pytest.mark.parametrize("objectives", [[], [{"at": [8, 1], "successes": 1}]], ids=["to fight", "for a task"])
@pytest.mark.parametrize(
    "flaw", [{"state": {"wounds": 6}}, {"attributes": {"intelligence": "d4"}}], ids=["hurt", "slow"]
)
def test_one_who_cannot_pick_a_lock_leaves_it_to_an_ally(flaw, objectives):
    clever = {"attributes": {"intelligence": "d6"}, "weapons": [{"damage": "1d6"}]}
    party = [{"name": "First", "at": [5, 1], **clever, **flaw}, {"name": "Second", "at": [4, 1], **clever}]
    locked = {
        "drawing": CORRIDOR,
        "doors": [{"line": [6, 1, 6, 2], "lock": {"attribute": "intelligence", "difficulty": 5}}],
    }
    foe = {"name": "Guard", "at": [9, 1], "tactics": script("end turn")}
    scenario = json.loads(map_fight(locked, party, foe, "tactical", rules="serenity", round_limit=30))
    scenario["sides"][0]["objectives"] = objectives
    assert events_of(json.dumps(scenario), "door_changed", "Second")


def test_it_fights_whoever_bars_the_way_to_its_task():
    scenario = json.loads(map_fight({"drawing": CORRIDOR}, brawler("Hero", 2, 1), brawler("Ogre", 5, 1), "tactical"))
    scenario["sides"][0]["objectives"] = [{"at": [9, 1], "successes": 1}]
    assert "Hero" in attackers_by_round(json.dumps(scenario | {"round_limit": 2}))[2]


def test_it_goes_round_a_lock_that_it_cannot_open():
    ring = {"drawing": RING, "doors": [{"line": [5, 1, 5, 2], "lock": {"difficulty": 100}}]}
    assert (5, 3) in squares_walked(map_fight(ring, brawler("Hero", 3, 1), dummy(6, 1), "tactical", round_limit=3))


@pytest.mark.parametrize("rules", ["wasteland", "dallaire", "punkapocalyptic", "serenity"])
def test_two_sides_that_each_wait_behind_a_closed_door_still_fight(rules):
    sides = [
        {"name": name, "count": 3, "at": at, "weapons": [{"damage": "2d6"}]}
        for name, at in (("L", [2, 3]), ("R", [11, 3]))
    ]
    closed = {"drawing": HALL_AND_YARD.replace("/", "+")}
    scenario = fight(*sides, "tactical", rules=rules, distance=None, map=closed, round_limit=40)
    assert fracas_sim.estimate(scenario, fights=500, falls=False).draw.value < 0.01


def test_it_opens_a_door_that_a_lesser_enemy_blocks_from_behind():
    hero, rat = brawler("Hero", 3, 1), brawler("Rat", 4, 1, weapons=[{"damage": "1d2", "ap": 4}])
    ogre = brawler("Ogre", 5, 1, health=5, weapons=[{"damage": "3d6", "ap": 4}])
    door = {"line": [4, 1, 4, 2], "lock": {"difficulty": 6}}
    foes = {"name": "Foes", "tactics": script("end turn"), "members": [rat, ogre]}
    sides = [{"name": "Crew", "tactics": "tactical", "members": [hero]}, foes]
    scenario = {"map": {"drawing": CORRIDOR, "doors": [door]}, "sides": sides, "round_limit": 20}
    assert any("Hero" in attackers for attackers in attackers_by_round(json.dumps(scenario)).values())
