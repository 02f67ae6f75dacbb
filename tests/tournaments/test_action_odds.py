"""The odds on an agent's menu and the figures of its briefing, against icepool and answers worked out on paper."""

import icepool
import pytest
from icepool import d

import fracas_sim
from fracas.v1.abilities_pb2 import Ability
from fracas.v1.agent_pb2 import Action
from support.helpers import armed, fight

ATTACK = {"kind": Action.KIND_ATTACK, "weapon": 0}
USE = {"kind": Action.KIND_USE_ABILITY}
PLAIN_DICE = {"exploding_dice": False}
COVER = {"kind": "cover", "min": [1, 0], "max": [9, 0]}


def find(observation, wanted):
    return next(action for action in observation.actions if all(getattr(action, k) == v for k, v in wanted.items()))


def observe(scenario, *choices):
    """The observation after the actions with these fields, and the briefing."""
    seen = []

    def agent(observation, briefing):
        seen.append((observation, briefing))
        return find(observation, choices[len(seen) - 1]) if len(seen) <= len(choices) else observation.actions[0]

    fracas_sim.play_match(agent, scenario, fights=1, seed=1)
    return seen[len(choices)]


def odds_of(wanted, scenario, *choices):
    return find(observe(scenario, *choices)[0], wanted).odds


def assert_odds(odds, hit, damage, health, threshold=1, carried=0):
    lost = damage.map(lambda total: min(health, (total + carried) // threshold))
    exact = hit, damage.mean(), lost.mean(), lost.probability(health)
    assert (odds.hit, odds.damage, odds.health_lost, odds.down) == pytest.approx(list(map(float, exact)), abs=1e-9)


def past(armour, die):
    return die.map(lambda total: max(0, total - armour))


def test_damage_carried_in_this_turn_counts_toward_the_threshold():
    hero = {"attributes": {"vigor": 1}, "weapons": [{"damage": "2d6", "ap": 3}, {"damage": 8, "ap": 3}]}
    foe = {"health": 3, "threshold": 5, "armour": {"reduction": 1}, "shield": {}}
    scenario, damage = fight(hero, foe, rules="flare_fall"), past(2, 2 @ d(6).explode(depth=16) + 1)
    scenario = scenario.replace('"flare_fall"', '"flare_fall", "house_rules": {"armour_sacrifice": true}')
    assert_odds(odds_of(ATTACK, scenario), 1, damage, health=3, threshold=5)
    assert_odds(odds_of(ATTACK, scenario, {**ATTACK, "weapon": 1}), 1, damage, health=2, threshold=5, carried=2)


def test_an_aim_long_range_and_cover_that_has_soaked_some():
    hero = {"at": [0, 0], "weapons": [{"damage": "1d10", "ap": 2, "range": 4, "long_range": 9}]}
    hero["weapons"].append({"damage": 4, "ap": 2, "range": 9})
    foe, ground = {"at": [6, 0], "health": 2, "threshold": 3}, [{**COVER, "grade": 2}]
    scenario = fight(hero, foe, rules="flare_fall", ground=ground, house_rules=PLAIN_DICE)
    assert_odds(odds_of(ATTACK, scenario), 1, past(6, d(10).lowest(2)), health=2, threshold=3)
    aimed = odds_of(ATTACK, scenario, {"kind": Action.KIND_AIM_AT}, {**ATTACK, "weapon": 1})
    assert_odds(aimed, 1, past(2, d(10)), health=2, threshold=3)


@pytest.mark.parametrize("deadly", [False, True])
def test_3d6_with_an_aim_a_dodge_a_guard_and_stunts(deadly):
    hero = {"attributes": {"might": 2}, "weapons": [{"damage": "1d6", "skill": 1}]}
    foe = {"health": 9, "defence": 10, "armour": {"reduction": 2}, "state": {"dodging": True, "guard": 1}}
    switches = {"deadly_criticals": deadly, "ties_hit": False}
    odds = odds_of(ATTACK, fight(hero, foe, rules="dallaire", house_rules=switches), {"kind": Action.KIND_AIM})

    def damage(a, b, c, rolled):
        margin = a + b + c + 2 + 1 + 2 - (10 + 2 + 1)
        stunt = c if a == b else b if a == c else a if b == c else 0
        return 9 if deadly and a + b + c == 18 else max(0, rolled + margin + stunt - 2) if margin > 0 else 0

    assert_odds(odds, (3 @ d(6)).probability(">", 8), icepool.map(damage, d(6), d(6), d(6), d(6)), health=9)


def test_a_d20_with_conditions_cover_and_resistance():
    hero = {**armed("2d6 fire", range=9), "at": [0, 0], "attributes": {"hands": 12}}
    hero["state"] = {"conditions": [{"name": "shaken", "rolls": -1, "advantage": -1}]}
    foe = {"at": [5, 0], "health": 4, "defence": 11, "armour": {"defence": 1}, "resists": ["Fire"]}
    hits = d(20) + 2 - 1 - d(6).highest(2) >= 12
    odds = odds_of(ATTACK, fight(hero, foe, rules="punkapocalyptic", ground=[COVER]))
    assert_odds(odds, hits.probability(True), hits.if_else(2 @ d(6) // 2, 0), health=4)


def test_armour_does_not_defend_against_a_roll_against_an_attribute():
    weapon, foe = {"damage": 1, "against": "feet"}, {"attributes": {"feet": 12}, "armour": {"defence": 5}}
    assert odds_of(ATTACK, fight({"weapons": [weapon]}, foe, rules="punkapocalyptic")).hit == pytest.approx(9 / 20)
    question = f"{{rules: punkapocalyptic, weapon: {weapon}, target: {foe}}}"
    assert fracas_sim.odds(question).attack.hit == pytest.approx(9 / 20)


def test_step_dice_with_an_extra_action_against_the_wounded():
    hero = {"attributes": {"strength": "d8"}, "weapons": [{"damage": "1d4", "skill": "d6"}]}
    foe = {"attributes": {"agility": "d10"}, "health": 12, "state": {"wounds": 6}}
    odds = odds_of(ATTACK, fight(hero, foe, rules="serenity"), {"kind": Action.KIND_EXTRA_ACTION})
    margin = icepool.map(lambda total, dodge: -1 if total == 2 else total - dodge, d(8) + d(4), d(6))
    assert_odds(odds, margin.probability(">=", 0), margin.map(lambda m: d(4) + m if m >= 0 else 0), health=6)


def test_a_blast_that_needs_a_test_and_may_be_halved():
    hero = armed("1d8", range=9, blast=1, test={"attribute": "brains", "difficulty": 6})
    odds = odds_of(ATTACK, fight(hero, {"health": 5, "attributes": {"feet": 13}}, rules="punkapocalyptic"))
    assert_odds(odds, 0.75, (d(20) >= 6).if_else((d(20) + 3 >= 10).if_else(d(8) // 2, d(8)), 0), health=5)


@pytest.mark.parametrize("half", [False, True])
def test_an_ability_with_a_roll_and_a_save(half):
    ability = {"damage": "1d10", "range": 5, "roll": {"attribute": "brains", "against": "defence"}, "save": "meat"}
    hero, foe = {"abilities": [{**ability, "half_on_save": half}]}, {"health": 6, "defence": 13}
    damage = (d(20) >= 13).if_else((d(20) >= 10).if_else(d(10) // 2 * half, d(10)), 0)
    assert_odds(odds_of(USE, fight(hero, foe, rules="punkapocalyptic")), 0.4 * 0.45, damage, health=6)


def test_an_ability_that_attacks_with_the_first_weapon_that_reaches():
    change = {"rolls": 2, "damage": "1d4", "advantage": 1, "ignore_cover": True}
    weapons = [{"damage": "1d12"}, {"damage": "1d6", "range": 9}]
    hero = {"at": [0, 0], "weapons": weapons, "abilities": [{"attack": "any", "modify": change}]}
    scenario = fight(hero, {"at": [5, 0], "health": 2}, ground=[COVER], house_rules=PLAIN_DICE)
    assert_odds(odds_of(USE, scenario), 1, d(6).highest(2) + 2 + d(4), health=2, threshold=5)


@pytest.mark.parametrize(
    ("rules", "strength", "grapple", "escape"),
    [
        ("flare_fall", {"vigor": 9}, 0, 1 / 12),
        ("dallaire", {"might": 5}, 10 / 216, 10 / 216),
        ("punkapocalyptic", {"muscles": 25}, 0, 1 / 20),
        ("serenity", {"strength": "d8"}, 20 / 48, 22 / 48),
    ],
)
def test_the_best_dice_always_escape_a_hold(rules, strength, grapple, escape):
    foe = {"name": "Ogre", "attributes": strength}
    observation, _briefing = observe(fight({"state": {"held_by": "Ogre"}}, foe, rules=rules))
    grappling, escaping = (find(observation, {"kind": kind}).odds for kind in (Action.KIND_GRAPPLE, Action.KIND_ESCAPE))
    assert (grappling.hit, escaping.hit) == pytest.approx((grapple, escape))
    assert not grappling.HasField("damage")


def test_hiding_is_against_the_best_eyes():
    foes = [{"at": [20, 0], "attributes": {"eyes": eyes}} for eyes in (9, 14)]
    scenario = fight({"at": [2, 0], "attributes": {"feet": 11}}, foes, rules="punkapocalyptic", ground=[COVER])
    assert odds_of({"kind": Action.KIND_HIDE}, scenario).hit == pytest.approx(8 / 20)


def test_odds_are_absent_where_they_cannot_be_had():
    abilities = [{"radius": 2, "damage": 1}, {"attack": "melee", "push": 1}, {"heal": 1}]
    hero = {
        "weapons": [{"damage": "100d1000"}, {"damage": 100_000}],
        "abilities": abilities,
        "state": {"health_lost": 1},
    }
    observation, briefing = observe(fight(hero, {"health": 2}))
    for wanted in ATTACK, {"kind": Action.KIND_END_TURN}, *({**USE, "ability": slot} for slot in range(3)):
        assert not find(observation, wanted).HasField("odds")
    assert find(observation, {**ATTACK, "weapon": 1}).odds.down == 1
    assert briefing.combatants[0].weapons[0].average_damage == pytest.approx(100 * 500.5 * 1000 / 999)


def test_a_sheet_under_action_points():
    gun = {"name": "gun", "damage": "4d6kh3 fire", "range": 8, "long_range": 20, "clip": 2, "advantage": 1}
    abilities = [{"condition": {"name": "tough", "health": 2, "speed": 1, "rolls": 1}, "use": "passive"}]
    abilities.append({"name": "flare", "use": "daily", "damage": "1d8", "range": 6, "radius": 1, "heal": "1d4"})
    hero = {"attributes": {"vigor": 2, "speed": 1}, "armour": {"reduction": 1, "threshold": 2}, "count": 2}
    hero |= {"weapons": [{"damage": "1d8", "reach": 2}, gun], "abilities": abilities}
    first, second, _foe = observe(fight(hero, house_rules=PLAIN_DICE))[1].combatants
    assert (first.health, first.threshold, first.reduction, first.points, first.move_metres) == (7, 7, 1, 12, 1)
    assert not first.HasField("defence")
    club, rifle, fists = first.weapons
    assert (club.name, club.damage, club.average_damage, club.cost, club.range) == ("weapon 1", "1d8+3", 7.5, 4, 2)
    assert (rifle.damage, rifle.type, rifle.advantage, rifle.to_hit) == ("4d6kh3+1", "fire", 1, "")
    assert rifle.average_damage == pytest.approx(float(d(6).highest(4, 3).mean()) + 1)
    assert (rifle.ranged, rifle.range, rifle.long_range, rifle.clip, rifle.HasField("blast")) == (True, 8, 20, 2, False)
    assert (fists.name, fists.damage, fists.cost) == ("fists", "1d4+3", 3)
    tough, flare = first.abilities
    assert (tough.use, flare.target, flare.uses, flare.cost) == (Ability.USE_PASSIVE, Ability.TARGET_ENEMY, 1, 4)
    assert (flare.range, flare.radius, flare.average_damage, flare.average_heal) == (6, 1, 4.5, 2.5)
    assert (second.weapons, second.label != first.label) == (first.weapons, True)


@pytest.mark.parametrize(
    ("rules", "attributes", "skill", "expected"),
    [
        ("dallaire", {"might": 2}, 1, (15, 14, "", 2, "3d6+3")),
        ("punkapocalyptic", {"muscles": 8, "meat": 12, "feet": 14}, 1, (12, 13, "", 1, "1d20-1")),
        ("serenity", {"strength": "d12+d2", "agility": "d8"}, "d4", (12, 1, "1d8", 1, "1d12+1d4+1d2")),
    ],
)
def test_a_sheet_where_attacks_roll_to_hit(rules, attributes, skill, expected):
    hero = {"attributes": attributes, "weapons": [{"damage": "1d6", "skill": skill}], "armour": {"defence": 1}}
    observation, briefing = observe(fight(hero, {}, rules=rules))
    sheet = briefing.combatants[0]
    assert (sheet.health, sheet.defence, sheet.defence_dice, sheet.points, sheet.weapons[0].to_hit) == expected
    assert (sheet.counts_actions, sheet.points) == (True, observation.points)


def test_the_sheets_of_a_crowd_fit_in_a_response(client):
    dice = "+".join(f"1d{faces}rr<=100" for faces in range(200, 300))
    member = {"count": 255, "weapons": [{"name": "\N{DAGGER KNIFE}" * 200, "damage": dice}] * 8}
    member["abilities"] = [{"name": f"{n:x}" + "\N{DAGGER KNIFE}" * 199, "damage": dice} for n in range(16)]
    briefings = []
    client.play_match(lambda _seen, briefing: briefings.append(briefing), fight(armed(1), member), fights=1)
    weapon = briefings[0].combatants[-1].weapons[0]
    assert (weapon.damage, weapon.average_damage > 10_000) == ("", True)
