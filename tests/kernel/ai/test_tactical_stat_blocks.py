"""`tactical` uses each part of a stat block where that pays, and not where it does not."""

import pytest

import fracas_sim
from support.helpers import armed, fight
from support.small_fights import abilities_used, attacks_made, bystander, turn_summaries, weapons_used, with_side

POST = {"name": "Post", "health": 200, "tactics": {"script": ["end turn"]}}
BRUTE = {**armed("1d8", ap=4), "name": "Brute"}
PUNK = {"rules": "punkapocalyptic"}


def tactical(party, foes, **top):
    return fight(party, foes, "tactical", **{"round_limit": 1, **top})


def first_turn(party, foes, **top):
    return turn_summaries(tactical(party, foes, **top))[0].split()


def hero_with(*weapons, **stats):
    return {"name": "Hero", "weapons": list(weapons), **stats}


def test_it_reloads_a_great_gun_and_drops_a_poor_one_for_its_knife():
    def turn(damage):
        gun = {"name": "gun", "damage": damage, "range": 9, "clip": 1, "loaded": 0}
        return first_turn(hero_with(gun, {"name": "knife", "damage": "1d6"}), POST, **PUNK)

    assert (turn("6d6")[0], turn("1d6+2")[0]) == ("reload", "attack")


def test_it_fills_its_clip_while_it_waits_for_a_wave():
    hero = armed("2d6", ap=4, range=9, clip=6, loaded=2)
    assert "reload" in first_turn(hero, {**POST, "arrives": 2}, round_limit=2)
    assert "reload" not in first_turn(hero, POST)


@pytest.mark.parametrize("rules", ["flare_fall", "dallaire"])
@pytest.mark.parametrize(
    ("trait", "chosen"), [({}, "torch"), ({"resists": ["fire"]}, "axe"), ({"immune": ["fire"]}, "axe")]
)
def test_it_chooses_a_weapon_by_its_type_of_damage(rules, trait, chosen):
    hero = hero_with({"name": "torch", "damage": "2d8+1 fire"}, {"name": "axe", "damage": "2d8"})
    assert weapons_used(tactical(hero, {**POST, **trait}, rules=rules), "Hero")[0] == chosen


def test_it_prefers_several_small_attacks_unless_armour_stops_each():
    def chosen(reduction):
        hero = hero_with({"name": "club", "damage": "2d6"}, {"name": "claws", "damage": "1d6", "attacks": 3})
        return weapons_used(tactical(hero, {**POST, "armour": {"reduction": reduction}}, **PUNK), "Hero")[0]

    assert (chosen(0), chosen(4)) == ("claws", "club")


def test_it_shoots_at_long_range_unless_a_few_steps_avoid_the_penalty():
    hero, foe = armed("2d8", ap=4, range=10), {**POST, "weapons": [{"damage": "2d8", "range": 99}]}
    assert first_turn(hero, foe, rules="flare_fall", distance=80)[0] == "attack"
    assert first_turn(hero, foe, rules="flare_fall", distance=11)[:2] == ["move", "attack"]


def test_it_aims_at_a_target_that_will_take_long_to_drop():
    hero = {**armed("1d12", ap=4, range=20), "speed": 7}
    assert "aim_at" in first_turn(hero, {**POST, "threshold": 10}, rules="flare_fall", distance=9)
    assert "aim_at" not in first_turn(hero, {**POST, "health": 1}, rules="flare_fall", distance=9)


def test_it_takes_extra_actions_if_its_weapon_can_fire_again():
    def turn(rate):
        hero = {**armed("1d6", range=20, skill="d12", rate=rate), "attributes": {"agility": "d10"}}
        return first_turn(hero, POST, rules="serenity", distance=9)

    assert (turn(3).count("attack"), turn(1).count("attack"), turn(1).count("extra_action")) == (3, 1, 0)


def test_it_does_not_leave_a_deadly_reach_for_a_better_target():
    def target(free_attacks):
        brute = {"name": "Brute", "health": 60, "at": [1, 0], "weapons": [{"damage": "8d6"}]}
        gunner = {"name": "Gunner", "health": 30, "at": [-4, 0], "weapons": [{"damage": "5d6", "range": 20}]}
        hero = {**armed("6d6"), "at": [0, 0], "health": 60}
        return attacks_made(tactical(hero, [brute, gunner], house_rules={"free_attacks": free_attacks}, **PUNK))[0]

    assert (target(False), target(True)) == (("Hero", "Gunner"), ("Hero", "Brute"))


def test_it_withdraws_to_get_to_its_task():
    scenario = tactical({"name": "Hero"}, {**POST, "weapons": [{"damage": "3d6"}]}, **PUNK)
    scenario = with_side(scenario, objectives=[{"successes": 1, "at": [-9, 0]}])
    assert turn_summaries(scenario)[0].split()[:2] == ["withdraw", "move"]
    assert not attacks_made(scenario)


def test_it_shoots_one_whose_spikes_punish_a_blow():
    def chosen(*abilities):
        hero = hero_with({"name": "axe", "damage": "2d6+1"}, {"name": "bow", "damage": "2d6", "range": 9}, health=30)
        foe = {**POST, "health": 20, "weapons": [{"damage": "2d6"}], "abilities": list(abilities)}
        return weapons_used(tactical(hero, foe, rules="dallaire", distance=1), "Hero")[0]

    assert (chosen(), chosen({"when": "is_hit", "test": "attack is melee", "damage": "2d6"})) == ("axe", "bow")


def test_it_summons_help_that_outweighs_its_own_attack():
    def used(damage):
        caller = {**armed("2d6"), "abilities": [{"name": "call", "use": "encounter", "summon": {"count": 1}}]}
        helper = {
            "name": "Helper",
            "health": 1 if damage == "1" else 20,
            "summoned_by": "call",
            "weapons": [{"damage": damage}],
        }
        foe = {**POST, "health": 20, "weapons": [{"damage": "2d6"}]}
        return abilities_used(tactical([caller, helper], foe, **PUNK), "Hero")

    assert (used("3d6"), used("1")) == (["call"], [])


@pytest.mark.parametrize(("carried", "follows_up"), [(8, True), (1, False)])
def test_it_follows_up_when_that_is_likely_to_cross_a_threshold(carried, follows_up):
    follow_up = {"name": "follow up", "when": "attacks", "who": "ally", "reaction": True, "attack": "any"}
    second = {"name": "Second", "weapons": [{"damage": "1d4", "ap": 3, "range": 9}], "abilities": [follow_up]}
    scenario = tactical([{**armed(str(carried)), "tactics": "simple"}, second], {**POST, "threshold": 10})
    assert (abilities_used(scenario, "Second") == ["follow up"]) == follows_up


def test_a_leader_redirects_attacks_onto_a_minion_and_not_onto_a_champion():
    def redirects(**other):
        shove = {"name": "shove", "when": "is_attacked", "reaction": True, "redirect": True, "range": 2}
        owner = bystander("Owner", 1, 0, shove, health=20, tactics="tactical")
        party = {**armed("1"), "at": [0, 0], "tactics": "simple"}
        return "shove" in abilities_used(tactical(party, [owner, bystander("Other", 2, 0, **other)]))

    assert (redirects(health=2), redirects(health=20, weapons=[{"damage": "9d6"}])) == (True, False)


def test_plot_points_raise_the_chance_to_win():
    def chance(points):
        duellist = {**armed("1d6", range=20, skill="d6"), "plot_points": points}
        scenario = fight(
            duellist,
            {**duellist, "name": "Foe", "plot_points": 0},
            "tactical",
            "tactical",
            rules="serenity",
            round_limit=50,
        )
        return fracas_sim.estimate(scenario, fights=2000).sides[0].win

    assert chance(6).low > chance(0).high


@pytest.mark.parametrize("rules", ["flare_fall", "punkapocalyptic"])
@pytest.mark.parametrize(
    ("effect", "chosen"),
    [
        ({"damage": "2d6 fire"}, "fang"),
        ({"condition": "poisoned"}, "fang"),
        ({"when": "drops", "damage": "1"}, "claw"),
        ({"when": "rolls", "target": "self", "damage": "1d6"}, "claw"),
    ],
)
def test_it_counts_the_effects_of_a_weapon(rules, effect, chosen):
    hero = hero_with({"name": "claw", "damage": "2d6+5"}, {"name": "fang", "damage": "2d6+4", "effects": [effect]})
    assert weapons_used(tactical(hero, POST, rules=rules), "Hero")[0] == chosen


def test_with_time_to_spare_it_reloads_a_gun_that_is_not_its_best_weapon():
    gun = {"name": "gun", "damage": "2d6", "ap": 5, "range": 6, "clip": 1, "loaded": 0}
    hero = hero_with(gun, {"name": "knife", "damage": "1d4", "ap": 3})
    assert "reload" in first_turn(hero, BRUTE, rules="flare_fall", distance=30)


def test_it_pays_for_a_parry_that_saves_more_than_it_costs():
    def parries(saved):
        parry = {"name": "parry", "when": "is_attacked", "reaction": True, "ap": 2, "modify": {"damage": -saved}}
        hero = hero_with({"damage": "1d8", "ap": 4}, health=20, abilities=[parry])
        return "parry" in abilities_used(
            tactical(hero, {**BRUTE, "health": 20}, rules="flare_fall", round_limit=2), "Hero"
        )

    assert (parries(3), parries(1)) == (True, False)
