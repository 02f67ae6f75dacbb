"""A day of fights, on days small enough to work out on paper."""

import json

import pytest

import fracas_sim
from fracas.v1.day_pb2 import Stock
from support.helpers import DUMMY, approx_mean, armed, fight
from support.small_fights import FIGHTS, chance, each_turn, far_fight, hero, idle_foe, simple, victim, with_side

FIGHT = {"fight": {}}
FLARE = {"rules": "flare_fall"}  # Nothing wears, so a day with flat damage has one outcome.
GUN = {"name": "gun", "damage": 5, "ap": 10, "range": 100_000}
STILL = {"speed": 0, "defence": 0}


def play(scenario, *steps, days=4, **day):
    study = {"scenario": json.loads(scenario), "day": {"steps": steps, **day}}
    return fracas_sim.run_study(json.dumps(study), fights=days).day


def stop(**things):
    return {"stop": things}


def stock(step, name, member=None):
    stocks = step.party if member is None else step.members[member].stocks
    return next(found for found in stocks if found.resource == Stock.Resource.Value(f"RESOURCE_{name.upper()}"))


def left(day, name, member=None):
    """The mean after each step that was reached."""
    return [stock(step, name, member).left.value for step in day.steps if step.days]


def profit(day):
    parts = {field.name: value.value for field, value in day.profit.ListFields() if value.value}
    assert parts.pop("total", 0) == pytest.approx(sum(parts.values()))
    return parts


def sniper(damage=5, **stats):
    """Under action points it fires once a turn. Against the usual threshold, 5 damage costs 1 health."""
    return {"name": "Sniper", "health": 1000, "weapons": [{**GUN, "damage": damage}], **stats}


def hazard(damage, **more):
    """Under any rules, it deals this damage to the nearest enemy as its turn starts, and does nothing else."""
    return {"name": "Hazard", "health": 1000, **STILL, "abilities": [each_turn(damage=damage, **more)]}


def won(party, **top):
    """The party's gunner wins at once."""
    return far_fight(party, victim(health=1), **FLARE, **top)


def quiet(party, **top):
    """Nothing happens."""
    return far_fight(party, **{**FLARE, **top})


# The hero has 3 health and 3 bullets. It fires first, and each shot wins on a coin. Each miss costs it 1 health.
# So with h health and b bullets it wins with chance 1 - 2**-min(h, b), and otherwise falls. The first fight ends:
#
#     won at shot    1     2     3    lost
#     chance        1/2   1/4   1/8   1/8
#     health         3     2     1     0
#     bullets        2     1     0     0
COIN_DUEL = far_fight(
    hero(health=3, bullets=3, supplies={"biomass": 5}, weapons=[{**GUN, "damage": "1d2"}]),
    sniper(health=1, threshold=2),
    house_rules={"exploding_dice": False},
    round_limit=9,
    **FLARE,
)


@pytest.mark.parametrize(
    ("between", "survives"),
    [
        ([], 1 / 2 * 3 / 4 + 1 / 4 * 1 / 2 + 1 / 8 * 0),  # It has 2, 1 or 0 tries, for want of bullets.
        ([stop(loot={"bullets": 2})], 1 / 2 * 7 / 8 + 1 / 4 * 3 / 4 + 1 / 8 * 1 / 2),  # 3, 2 or 1, for want of health.
        ([stop(loot={"bullets": 2}, rest=3)], 1 / 2 * 7 / 8 + 1 / 4 * 7 / 8 + 1 / 8 * 3 / 4),  # 3, 3 or 2.
    ],
)
def test_g7_the_second_fight_starts_with_what_the_first_left(between, survives):
    day = play(COIN_DUEL, FIGHT, *between, FIGHT, days=FIGHTS)
    first, second = day.steps[0], day.steps[-1]
    assert first.survive.value == chance(7 / 8)
    assert second.days == round(first.survive.value * FIGHTS)
    assert day.survive.value == second.survive.value == chance(survives)
    assert second.survive_if_reached.value == second.win_if_reached.value == chance(survives / (7 / 8))


def test_g7_what_runs_out_and_what_the_day_costs():
    day = play(COIN_DUEL, FIGHT, FIGHT, days=FIGHTS)
    assert [stock(step, "bullets").run_out.value for step in day.steps] == [chance(1 / 4), chance(5 / 7)]
    assert left(day, "bullets") == [approx_mean(5 / 4, 1, FIGHTS), approx_mean(2 / 7, 1, FIGHTS)]
    # It fires only 2 bullets if both first shots win, 1 day in 4, and otherwise all 3. Half of the days that it
    # survives are of the first kind.
    total, deviation = day.profit.total, (3 / 16) ** 0.5
    assert total.value == day.profit.bullets.value == approx_mean(-2.75, deviation, FIGHTS)
    assert total.high - total.low == pytest.approx(2 * 1.96 * deviation / FIGHTS**0.5, rel=0.02)
    assert day.profit_if_survived.total.value == approx_mean(-2.5, 0.5, FIGHTS // 2)


def test_g7_health_carries_until_the_day_ends():
    day = play(far_fight(hero(health=3), sniper(), **FLARE), *[FIGHT] * 4)
    assert left(day, "health") == [2, 1, 0]
    assert [step.survive.value for step in day.steps] == [1, 1, 0, 0]
    assert [step.days for step in day.steps] == [4, 4, 4, 0]


def test_g7_the_downed_stay_down_and_fire_no_more():
    party = [hero(health=1, bullets=9, weapons=[GUN]), hero(name="Other", health=9, speed=-100)]
    day = play(far_fight(party, sniper(), **FLARE), FIGHT, FIGHT)
    assert (left(day, "health", 0), left(day, "health", 1), left(day, "bullets")) == ([0, 0], [9, 8], [8, 8])
    stocks = [stock(step, "health") for step in day.steps]
    assert [(health.run_out.value, health.anyone_run_out.value) for health in stocks] == [(0, 1)] * 2


@pytest.mark.parametrize("tactics", ["simple", "tactical"])
def test_g7_shots_and_bullets_carry_and_an_empty_weapon_is_put_away(tactics):
    bow = {**GUN, "name": "bow", "damage": 20, "shots": 2, "recipe": {"scrap": 7}}
    scenario = far_fight(hero(bullets=1, weapons=[bow, GUN]), victim(health=99), tactics, **FLARE)
    day = play(scenario, *[FIGHT] * 4, prices={"bullet": 3})
    assert (left(day, "shots"), left(day, "bullets")) == ([1, 0, 0, 0], [1, 1, 0, 0])
    assert profit(day) == {"gear": -7, "bullets": -3}


def test_g7_n1_every_fight_starts_with_clips_full():
    """It has the AP for one shot or one reload."""
    day = play(won(hero(weapons=[{**GUN, "clip": 1}])), FIGHT, FIGHT)
    assert [step.win_if_reached.value for step in day.steps] == [1, 1]


def test_g7_s10_plot_points_carry():
    """It has 1 health, and each fight's hit takes a plot point to survive."""
    party = hero(health=1, plot_points=2, **STILL)
    day = play(far_fight(party, hazard(1), simple(plot_points="to_survive"), rules="serenity"), *[FIGHT] * 3)
    assert [step.survive.value for step in day.steps] == [1, 1, 0]


def test_g7_bullets_with_no_limit_still_have_a_price():
    assert profit(play(won(hero(weapons=[GUN])), FIGHT, FIGHT, FIGHT)) == {"bullets": -3}


def test_g7_sacrificed_armour_stays_lost():
    """Each hit is 6, less 1, and the armour takes all that it can: 5, then its last 2, and then it is broken."""
    party = hero(health=30, threshold=1, armour={"reduction": 1, "durability": 7, "recipe": {"scrap": 2, "tech": 2}})
    day = play(
        far_fight(party, sniper(6), simple(sacrifice_armour="always"), house_rules={"wear": False}), *[FIGHT] * 3
    )
    assert (left(day, "armour"), left(day, "health"), profit(day)) == ([2, 0, 0], [30, 27, 21], {"gear": -4})


def test_g7_a6_wear_adds_up():
    """Each fight breaks each on a 1 on a d6. The gun fires unless an earlier fight broke it."""
    party = hero(health=9, bullets=9, armour={"durability": 1}, weapons=[{**GUN, "durability": 1}])
    day = play(far_fight(party, sniper()), *[FIGHT] * 3, days=FIGHTS)
    assert [stock(step, "armour").run_out.value for step in day.steps] == [chance(1 - (5 / 6) ** n) for n in (1, 2, 3)]
    assert left(day, "bullets")[-1] == approx_mean(9 - 1 - 5 / 6 - 25 / 36, 1, FIGHTS)


def test_g7_a_sacrificed_shield_stays_lost():
    brute = {"name": "Brute", "health": 1000, "weapons": [{"damage": 5, "ap": 10}]}
    party = hero(health=9, speed=-100, shield={"durability": 3})
    assert left(play(fight(party, brute, simple(sacrifice_shield="always")), FIGHT, FIGHT), "health") == [9, 8]


@pytest.mark.parametrize(
    ("use", "resource", "wins", "cost"),
    [
        ({"use": "daily", "uses": 2}, "daily_uses", [1, 1, 0], {}),
        ({"use": "stim", "uses": 2, "recipe": {"chemicals": 3}}, "doses", [1, 1, 0], {"consumables": -6}),
        ({"use": "prism"}, "energy", [1, 1, 0], {"consumables": -2}),
        ({"use": "encounter"}, None, [1, 1, 1], {}),
    ],
)
def test_g7_g3_daily_uses_doses_and_energy_carry_and_encounter_uses_come_back(use, resource, wins, cost):
    party = hero({"damage": 5, "range": 9000, **use}, supplies={"energy": 2})
    day = play(far_fight(party, {**armed("9d6"), "health": 1}, "tactical", **FLARE), *[FIGHT] * 3)
    assert ([step.win_if_reached.value for step in day.steps], profit(day)) == (wins, cost)
    assert resource is None or left(day, resource) == [1, 0, 0]


def test_g7_g4_conditions_end_with_the_fight():
    """Each fight's curse costs 1 health in round 2, and lowers health by 3 for as long as it lasts."""
    foe = {**DUMMY, "abilities": [each_turn(condition={"name": "cursed", "damage": 1, "health": -3})]}
    assert left(play(far_fight(hero(health=9), foe, round_limit=2, **FLARE), FIGHT, FIGHT), "health") == [8, 7]


def test_g7_a_party_with_nobody_standing_loses_unless_a_stop_revives_it():
    """It has 2 health and borrows 5. A hit for 3 leaves it standing only until the fight is over."""
    party = hero(each_turn(condition={"name": "rage", "health": 5}), health=2, supplies={"biomass": 5})
    scenario = far_fight(party, sniper(15), **FLARE)
    day = play(scenario, FIGHT, FIGHT)
    assert ([step.survive_if_reached.value for step in day.steps], left(day, "health")) == ([1, 0], [0, 0])
    assert play(scenario, FIGHT, stop(rest=4), FIGHT).survive.value == 1


def test_g7_p6_grit_carries():
    """It takes 4 a fight, and recovers 4 if it starts at half its health or less."""
    party = hero(health=16, grit=2, state={"health_lost": 8}, **STILL)
    day = play(far_fight(party, hazard(4), simple(recover="when_hurt"), rules="punkapocalyptic"), *[FIGHT] * 3)
    assert (left(day, "grit"), left(day, "health")) == ([1, 0, 0], [8, 8, 4])


def test_g7_p5_the_dead_stay_dead():
    party = [hero(health=4, grit=9, **STILL), hero(name="Other", health=99, **STILL)]
    day = play(
        far_fight(party, hazard(4), rules="punkapocalyptic"), FIGHT, stop(rest=9, patch_up=9, recover=True), FIGHT
    )
    assert ([step.members[0].dead.value for step in day.steps], left(day, "health", 0)) == ([1, 1, 1], [0, 0, 0])
    assert (day.anyone_dies.value, day.survive.value) == (1, 1)


def test_g7_p7_luck_is_rolled_once_for_the_day():
    """Each fight drops the hero and takes a token. A pool of 1d6 is empty after n fights with chance 1 / (7 - n)."""
    scenario = far_fight(
        hero(health=2, state={"health_lost": 1}, **STILL), hazard(1), simple(luck="heal"), rules="punkapocalyptic"
    )
    twice = {"fight": {"set": {"round_limit": 2}}}  # Luck has healed it to 2 health.
    day = play(with_side(scenario, missions=0), FIGHT, twice, twice, days=FIGHTS)
    assert stock(day.steps[0], "luck").at_dawn == approx_mean(3.5, 1.8, FIGHTS)
    assert [step.survive.value for step in day.steps] == [1, chance(5 / 6), chance(4 / 6)]
    assert stock(day.steps[2], "luck").run_out.value == chance(2 / 5)  # Of pools of 2 to 6, those of 2 and 3.


def test_g7_p7_players_remember_the_tokens_that_they_spent_earlier():
    """`judged` keeps 2 tokens for healing, so with 4 it maximises twice in the day, and not in every fight."""
    party = hero(weapons=[{"damage": "1d1000", "range": 9000, "skill": 100}], **STILL)
    scenario = far_fight(party, idle_foe(health=1000, count=2), simple(luck="judged"), rules="punkapocalyptic")
    assert left(play(with_side(scenario, luck_tokens=4), *[FIGHT] * 4), "luck") == [3, 2, 2, 2]


def serenity(party, foe=None):
    return far_fight([party, hero(name="Other", health=999, at=[-99, 0], **STILL)], foe, rules="serenity")


def test_g7_s5_stun_and_wounds_carry_apart_and_rest_heals_only_stun():
    """Each fight gives 3 stun and 2 wounds."""
    scenario = serenity(hero(health=20, **STILL), hazard(5, harm="basic"))
    assert left(play(scenario, FIGHT, FIGHT, stop(rest=8), stop(patch_up=3)), "health", 0) == [15, 10, 16, 19]


def test_g7_s5_shock_carries_and_takes_an_hour_a_point():
    """It starts with 1 shock, and a blast gives it 2 more. The fourth hour heals a quarter of its Life Points."""
    bomb = {"damage": 2, "harm": "stun", "range": 9000, "blast": 200}
    scenario = serenity(
        hero(health=8, state={"down": True, "shock": 1}, **STILL), {"name": "Bomber", "weapons": [bomb]}
    )
    assert left(play(scenario, FIGHT, stop(rest=2), stop(rest=1), stop(rest=1)), "health", 0) == [0, 0, 0, 2]


def test_g7_s6_the_wounded_roll_lower_in_the_next_fight():
    """Against 3, a d6 hits 4 times in 6. Two steps lower it is a d2, which never does."""
    party = hero(health=8, weapons=[{"damage": 1000, "range": 9000}], **STILL)
    scenario = far_fight(party, {**hazard(4), "defence": 3}, rules="serenity")
    day = play(scenario, {"fight": {"set": {"first": "Foes"}}}, FIGHT, days=FIGHTS)
    assert [step.win_if_reached.value for step in day.steps] == [0, 0]
    assert play(scenario, FIGHT, days=FIGHTS).steps[0].win_if_reached.value == chance(4 / 6)


@pytest.mark.parametrize(("way_out", "survives"), [("flee", 1), ("surrender", 0)])
def test_g7_c14_those_who_flee_fight_again_and_a_surrender_ends_the_day(way_out, survives):
    scenario = far_fight(
        hero(health=5, speed=10), sniper(), {"script": [way_out]}, first="Foes", round_limit=9, **FLARE
    )
    day = play(scenario, FIGHT, stop(loot=5), FIGHT)
    assert (day.survive.value, left(day, "health"), profit(day)) == (survives, [4, 4, 3] if survives else [4], {})


def test_g7_c13_objects_stay_behind_and_are_whole_in_each_fight():
    """The sniper fires twice a turn. Its first shot fells the nearer wall."""
    wall = {"name": "Wall", "traits": ["object"], "health": 1, "at": [99, 0]}
    foe = sniper(weapons=[{**GUN, "ap": 5}])
    elsewhere = {"fight": {"scenario": json.loads(far_fight(hero(), foe, **FLARE))}}
    day = play(far_fight([wall, hero(health=9)], foe, **FLARE), FIGHT, FIGHT, elsewhere)
    assert ([member.name for member in day.steps[0].members], left(day, "health")) == (["Hero"], [8, 7, 5])


@pytest.mark.parametrize("sunlight", [False, True])
def test_g7_f11_what_sunlight_stops_works_again_in_the_dark(sunlight):
    wired = {"recipe": {"electronics": 1}}
    party = hero(
        {"use": "stim", "uses": 3, "damage": 5, "range": 9000, **wired}, health=9, armour={"durability": 20, **wired}
    )
    orders = {"style": "tactical", "sacrifice_armour": "always"}
    scenario = far_fight(party, sniper(health=2), orders, sunlight=sunlight, house_rules={"wear": False})
    day = play(scenario, *({"fight": {"set": {"sunlight": sun}}} for sun in (False, True, False)))
    assert (left(day, "armour"), left(day, "doses"), left(day, "health")) == ([15, 15, 10], [2, 2, 1], [9, 8, 8])
    assert profit(day) == {"consumables": -2}


def test_g7_loot_needs_a_win_and_is_rolled():
    loot = stop(loot={"chips": "2d6", "scrap": 2})
    day = play(
        won(hero(weapons=[{**GUN, "shots": 1}])), FIGHT, loot, FIGHT, loot, days=FIGHTS, prices={"ingredient": 5}
    )
    assert (left(day, "scrap"), left(day, "chips")[-1]) == ([0, 2, 2, 2], approx_mean(7, 2.5, FIGHTS))
    assert profit(day) == {"loot": approx_mean(17, 2.5, FIGHTS)}


def test_g7_bullets_are_shared_among_living_gunners():
    gunner = hero(bullets=0, weapons=[GUN])
    party = [gunner, hero(bullets=1), {**gunner, "state": {"dead": True}}, gunner]
    after = play(quiet(party), stop(loot={"bullets": 5}), FIGHT).steps[0]
    assert [stock(after, "bullets", member).left.value for member in range(4)] == [3, 1, 0, 2]


def hurt(lost, **stats):
    return hero(**{"health": 12, "state": {"health_lost": lost}, **stats})


@pytest.mark.parametrize(
    ("hours", "health", "biomass"), [(8, 12, 10), (20, 12, 10), (7, 1 + 10, 5), (2, 1 + 3, 5), (1, 1 + 1, 5)]
)
def test_f16_a_long_rest_restores_all_health_for_10_biomass_and_a_shorter_one_its_share_for_5(hours, health, biomass):
    day = play(quiet([hurt(11), hurt(0)]), stop(rest=hours), FIGHT, stores={"biomass": 30})
    assert (left(day, "health", 0)[0], left(day, "biomass")[0]) == (health, 30 - biomass)


def test_f16_nobody_pays_who_would_gain_nothing():
    """Two hours restore a quarter of full health, which of 3 rounds down to none."""
    day = play(quiet(hurt(2, health=3)), stop(rest=2), FIGHT, stores={"biomass": 9})
    assert (left(day, "health")[0], left(day, "biomass")[0]) == (1, 9)


def test_g7_f11_rest_costs_the_hurt_biomass_while_it_lasts():
    party = [hurt(12, supplies={"biomass": 5}), hurt(0), hurt(2), hurt(5)]
    day = play(quiet(party), stop(rest=4), FIGHT, stores={"biomass": 5})
    assert [left(day, "health", member)[0] for member in range(4)] == [6, 12, 12, 7]
    assert (left(day, "biomass"), day.steps[0].went_short.value, profit(day)) == ([0, 0], 1, {"care": -10})


def test_g7_without_thresholds_each_hour_of_rest_heals_a_quarter_and_is_free():
    day = play(quiet(hurt(11), house_rules={"harm": "health"}), stop(rest=2), FIGHT)
    assert (left(day, "health")[0], profit(day)) == (1 + 2 * 3, {})


def test_g7_patching_up_rolls_its_dice_at_the_price_that_is_set():
    prices = {"patch_up": {"chips": 2, "scrap": 1}}
    day = play(quiet(hurt(9)), stop(patch_up="1d4"), FIGHT, days=FIGHTS, stores={"chips": 5, "scrap": 1}, prices=prices)
    assert (left(day, "health")[0], left(day, "chips")[0]) == (approx_mean(5.5, 1.2, FIGHTS), 3)
    assert (day.steps[0].went_short.value, profit(day)) == (0, {"care": -3})


def test_g7_p6_grit_is_spent_at_a_stop_unless_some_would_be_wasted():
    party = [hurt(7, grit=9, **STILL), hurt(12, grit=1, **STILL)]
    day = play(quiet(party, rules="punkapocalyptic"), stop(rest=0), stop(recover=True), FIGHT)
    found = [left(day, name, member)[:2] for member in (0, 1) for name in ("health", "grit")]
    assert found == [[5, 11], [9, 7], [0, 3], [1, 0]]


def test_g7_repairs_restore_broken_gear_and_stop_at_what_it_had_at_dawn():
    party = hero(health=9, armour={"durability": 5, "recipe": {"scrap": 4}}, supplies={"scrap": 9})
    scenario = far_fight(party, sniper(), simple(sacrifice_armour="always"), house_rules={"wear": False})
    day = play(scenario, FIGHT, *[stop(repair=3)] * 3)
    assert (left(day, "armour"), left(day, "scrap")) == ([0, 3, 5, 5], [9, 8, 7, 7])
    assert profit(day) == {"gear": -4, "repairs": 4 - 2}


def test_g7_f11_scrap_repairs_a_vehicle_and_rest_does_not():
    stores = {"scrap": 1, "biomass": 10, "chemicals": 1}
    day = play(quiet(hurt(9, traits=["vehicle"])), stop(rest=9, patch_up=9), stop(repair=4), FIGHT, stores=stores)
    assert (left(day, "health"), profit(day)) == ([3, 7, 7], {"repairs": -1})


def test_g7_d10_bullets_are_money_and_whoever_has_most_pays():
    party = [hero(bullets=3, **STILL), hero(bullets=10, **STILL)]
    order = {"item": "scrap", "up_to": 9, "price": {"bullets": 4}}
    day = play(quiet(party, rules="dallaire"), stop(buy=[{**order, "up_to": 1}]), stop(buy=[order]), FIGHT)
    assert (left(day, "bullets", 0)[0], left(day, "bullets", 1)[0]) == (3, 6)
    assert (left(day, "bullets"), left(day, "scrap"), profit(day)) == ([9, 1, 1], [1, 3, 3], {"restocking": 3 - 12})


def test_g7_buying_tops_up_to_what_there_was_at_dawn_while_the_chips_last():
    scenario = far_fight(hero(bullets=6, weapons=[{**GUN, "ap": 5}]), **FLARE)
    day = play(scenario, FIGHT, stop(buy=["bullets"]), FIGHT, stop(buy=["bullets"]), stores=7, prices={"bullet": 2})
    assert (left(day, "bullets"), left(day, "chips")) == ([4, 6, 4, 5], [7, 3, 3, 1])
    assert ([step.went_short.value for step in day.steps[1::2]], profit(day)) == ([0, 1], {"bullets": -8})


def test_g7_nobody_buys_the_bullets_that_were_just_found():
    """It fires 2 of its 6, and finds 1."""
    scenario = far_fight(hero(bullets=6, weapons=[{**GUN, "ap": 5}]), victim(health=2), **FLARE)
    day = play(scenario, FIGHT, stop(loot={"bullets": 1}, buy=["bullets"]), stores=7)
    assert (left(day, "bullets"), left(day, "chips")) == ([4, 6], [7, 6])


BOMB = {**GUN, "name": "bomb", "shots": 1, "recipe": {"scrap": 2, "chemicals": 1, "tech": 2}}
TINKER = {"name": "tinker", "crafting": True}


@pytest.mark.parametrize(("how", "gain", "scrap", "chips"), [("craft", {"restocking": 3}, 1, 9), ("buy", {}, 3, 3)])
def test_g7_f10_a_spent_weapon_is_crafted_from_its_recipe_or_bought_at_its_value(how, gain, scrap, chips):
    restock, stores = stop(**{how: ["Bomb"]}), {"scrap": 3, "chemicals": 2, "chips": 9}
    day = play(won(hero(TINKER, weapons=[BOMB])), restock, FIGHT, restock, FIGHT, restock, FIGHT, stores=stores)
    assert [step.win_if_reached.value for step in day.steps[1::2]] == [1, 1, 0]
    assert (left(day, "scrap")[-1], left(day, "chips")[-1], profit(day)) == (scrap, chips, {"gear": -12, **gain})


def test_g7_broken_armour_is_replaced_whole():
    party = hero(health=9, armour={"name": "vest", "durability": 7, "recipe": {"scrap": 1}}, supplies={"scrap": 5})
    scenario = far_fight(party, sniper(), simple(sacrifice_armour="always"), house_rules={"wear": False})
    assert left(play(scenario, *[FIGHT, stop(craft=["vest"])] * 2), "armour") == [2, 2, 0, 7]


def test_g7_f10_crafting_takes_a_crafter_who_is_standing():
    gel = {"name": "gel", "use": "stim", "uses": 0, "heal": 1, "recipe": {"biomass": 2, "tech": 2}}
    party, order = [hero(gel), hero(TINKER, state={"down": True})], [{"item": "gel", "up_to": 3}]
    day = play(quiet(party), stop(craft=order), stop(rest=3, craft=order), FIGHT, stores={"biomass": 10})
    assert (left(day, "doses"), left(day, "biomass")) == ([0, 2, 2], [10, 1, 1])
    assert day.steps[0].went_short.value == 1
