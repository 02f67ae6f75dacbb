"""The tests of abilities, and the effects that change an attack or make one."""

import pytest
from icepool import d

from support.helpers import armed, fight
from support.small_fights import (
    abilities_used,
    attacks_made,
    bystander,
    chance,
    chance_at_least,
    checks,
    damage_taken,
    each_turn,
    event_kinds,
    event_subjects,
    events_of,
    mean_of,
    member_results,
    modifiers,
    script,
    terrain,
    turn_summaries,
    weapons_used,
    win_rate,
    with_conditions,
)

FOE, SPARE = bystander("Foe", 1), bystander("Spare", 9)
PUNK = {"rules": "punkapocalyptic"}
PLAIN_DICE = {"house_rules": {"exploding_dice": False}}


def attacker(damage, *abilities, **weapon):
    return {**armed(damage, **weapon), "health": 100, "threshold": 1, "abilities": list(abilities)}


def health_lost(scenario):
    return member_results(scenario, 1)[0].health_lost.mean


@pytest.mark.parametrize(
    ("test", "faces"),
    [("roll >= 20", 4), ("roll = 7", 1), ("margin >= 5", 7), ("margin < 0", 8), ("roll > 21 or margin = 0", 3)],
)
def test_n9_a_test_reads_the_roll_to_hit_and_its_margin(test, faces):
    """The roll is d20 + 3, against 12."""
    finisher = {"when": "rolls", "test": test, "damage": 100}
    assert win_rate(fight(attacker(0, finisher, skill=3), {**FOE, "defence": 12}, **PUNK)) == chance(faces / 20)


@pytest.mark.parametrize(("test", "faces"), [("roll >= 9", 2), ("margin >= 0", 4)])
def test_n9_where_attacks_always_hit_a_test_reads_the_damage_and_the_threshold(test, faces):
    finisher = {"when": "hits", "test": test, "damage": 9_999}
    assert win_rate(fight(attacker("1d8+2", finisher), {**FOE, "threshold": 7}, **PLAIN_DICE)) == chance(faces / 8)


def test_n9_the_roll_and_the_margin_are_0_before_the_roll():
    abilities = [
        {"name": when, "when": when, "test": "roll = 0 and margin = 0", "damage": 0} for when in ("attacks", "hits")
    ]
    assert abilities_used(fight(attacker(5, *abilities), FOE)) == ["attacks"]


@pytest.mark.parametrize(("weapon", "kind"), [({}, "melee"), ({"range": 9}, "ranged")])
def test_n9_a_test_reads_the_kind_of_weapon(weapon, kind):
    abilities = [{"name": k, "when": "is_hit", "test": f"attack is {k}", "damage": 0} for k in ("melee", "ranged")]
    assert abilities_used(fight(attacker(1, **weapon), bystander("Foe", 1, 0, *abilities))) == [kind]


def test_n9_a_test_reads_its_owner_and_its_target():
    """The foe falls from 100 health by 1 a hit, and the hero has 100."""
    ability = {"when": "hits", "repeats": True, "test": "target.health < 98 and self.health = 100", "damage": 0}
    assert [damage for _, damage in damage_taken(fight(attacker(1, ability, ap=3), FOE))] == [1, 1, 1, 0]


@pytest.mark.parametrize(("who", "target_health"), [("self", 100), ("ally", 70 - 1)])
def test_n9_for_a_passive_on_its_owner_the_target_is_whomever_the_event_happens_to_or_the_other_party(
    who, target_health
):
    def guard(health):
        test = f"target.health = {health}"
        return {"name": str(health), "when": "is_hit", "who": who, "target": "self", "heal": 1, "test": test}

    owner = bystander("Owner", 1 if who == "self" else 2, 0, *map(guard, (100, 69, 31, 30)), health=40)
    foes = [{**owner, "state": {"health_lost": 9}}, {**FOE, "health": 70}]
    assert abilities_used(fight(attacker(1), foes)) == [str(target_health)]


def test_n9_with_a_radius_the_test_spares_each_one_for_whom_it_fails():
    aura = each_turn(damage=1, radius=9, test="target.health < 50")
    foes = [bystander(name, 1, health=health) for name, health in (("A", 10), ("B", 90), ("C", 20))]
    assert event_subjects(fight(bystander("Hero", 0, 0, aura), foes), "damaged") == ["A", "C"]


def test_n9_max_targets_keeps_the_nearest():
    foes = [bystander(name, x) for name, x in (("Far", 3), ("Near", 1), ("Between", 2))]
    scenario = fight(bystander("Hero", 0, 0, each_turn(damage=1, radius=9, max_targets=2)), foes)
    assert sorted(event_subjects(scenario, "damaged")) == ["Between", "Near"]


def test_n9_an_ability_can_be_chosen_only_while_its_test_holds():
    bolt = {"name": "bolt", "damage": 1, "range": 9, "test": "round > 1 and target.distance > 1"}
    scenario = fight(bystander("Hero", 0, 0, bolt, tactics=script("use bolt")), [FOE, SPARE], round_limit=2)
    assert damage_taken(scenario) == [("Spare", 1)]


@pytest.mark.parametrize(("repeats", "times"), [(False, 1), (True, 3)])
def test_n9_a_chosen_ability_that_repeats_works_as_often_as_it_can_be_paid_for(repeats, times):
    jab = {"name": "jab", "damage": 1, "ap": 3, "repeats": repeats}
    assert abilities_used(fight(bystander("Hero", 0, 0, jab, tactics=script("use jab")), FOE)) == ["jab"] * times


@pytest.mark.parametrize("recharge", [1, 5, 6])
def test_n9_a_spent_ability_recharges_on_a_d6_as_each_turn_starts(recharge):
    breath = {"name": "breath", "damage": 1, "recharge": recharge}
    scenario = fight(bystander("Hero", 0, 0, breath, tactics=script("use breath")), FOE, round_limit=4)
    assert health_lost(scenario) == mean_of(1 + 3 @ (d(6) >= recharge))


def test_n9_it_rolls_to_recharge_only_with_no_use_left_and_before_the_damage_of_conditions():
    owner = bystander("Hero", 0, 0, each_turn(damage=0, recharge=1, uses=2))
    kinds = event_kinds(fight(owner | with_conditions({"name": "burning", "damage": 1}), FOE, round_limit=3), "Hero")
    kinds = [kind for kind in kinds if kind in ("recharge_rolled", "damaged", "ability_used")]
    assert kinds == ["damaged", "ability_used"] * 2 + ["recharge_rolled", "damaged", "ability_used"]


@pytest.mark.parametrize(
    ("half", "difficulty", "damage", "others"), [(True, 0, [4 - 1], 0), (True, 99, [9 - 1], 1), (False, 0, [], 0)]
)
def test_n9_a_save_for_half_halves_the_damage_and_stops_the_other_effects(half, difficulty, damage, others):
    blast = each_turn(damage=9, push=1, condition="sickened", save={"difficulty": difficulty}, half_on_save=half)
    scenario = fight(bystander("Hero", 0, 0, blast), {**FOE, "armour": {"reduction": 1}}, **PUNK)
    assert [taken for _, taken in damage_taken(scenario)] == damage
    assert len(events_of(scenario, "shoved")) == len(events_of(scenario, "condition_gained")) == others


@pytest.mark.parametrize(("modify", "roll"), [({"rolls": -3}, d(20) - 3), ({"advantage": 2}, d(20) + d(6).highest(2))])
@pytest.mark.parametrize("when", ["attacks", "is_attacked"])
def test_n9_modify_changes_the_roll_to_hit(when, modify, roll):
    ability = {"when": when, "modify": modify}
    own, theirs = ([ability], []) if when == "attacks" else ([], [ability])
    assert win_rate(fight(attacker(1, *own), bystander("Foe", 1, 0, *theirs, health=1), **PUNK)) == chance_at_least(
        roll, 10
    )


@pytest.mark.parametrize(
    ("modify", "damage"),
    [
        ({"rolls": 3}, d(8) + 3),
        ({"advantage": 1}, d(8).highest(2)),
        ({"advantage": -1, "damage": "1d20"}, d(8).lowest(2) + d(20)),  # The extra damage is rolled only once.
    ],
)
def test_n9_where_attacks_always_hit_modify_changes_the_damage(modify, damage):
    scenario = fight(attacker("1d8", {"when": "attacks", "modify": modify}), FOE, **PLAIN_DICE)
    assert health_lost(scenario) == mean_of(damage)


def test_n9_extra_damage_is_part_of_the_hit_and_a_miss_deals_none():
    """Armour takes its 2 once, off 3 + 4."""
    sneak = {"when": "attacks", "modify": {"damage": 4}}
    scenario = fight(attacker(3, sneak), {**FOE, "armour": {"reduction": 2}}, **PUNK)
    assert health_lost(scenario) == mean_of((d(20) >= 10).if_else(5, 0))


def test_n9_modifiers_add_up_repeat_and_last_for_one_attack():
    always, once = ({"when": "attacks", "modify": {"damage": n}, **more} for n, more in ((10, {}), (20, {"uses": 1})))
    assert damage_taken(fight(attacker(1, always, once, ap=3), FOE)) == [("Foe", 31), ("Foe", 11), ("Foe", 11)]


def test_n9_modify_applies_only_if_the_abilitys_roll_succeeds():
    sidestep = {"when": "is_attacked", "roll": {"difficulty": 10}, "modify": {"rolls": -5}}
    assert win_rate(fight(attacker(5), bystander("Foe", 1, 0, sidestep, health=1))) == chance(9 / 12)


def test_n9_an_ally_may_modify_an_attack():
    spotter = bystander("Ally", -1, 0, {"when": "attacks", "who": "ally", "modify": {"rolls": 2}})
    assert damage_taken(fight([attacker(1), spotter], FOE)) == [("Foe", 3)]


def test_n9_g2_modify_may_ignore_cover():
    sniper = attacker(5, {"when": "attacks", "modify": {"ignore_cover": True}, "uses": 1}, range=9, ap=5)
    cover = [terrain("cover", 9, 9)]
    assert damage_taken(fight(sniper, SPARE, ground=cover)) == [("Spare", 5), ("Spare", 3)]
    assert [check.difficulty for check in checks(fight(sniper, SPARE, ground=cover, rules="dallaire"), "attack")] == [
        13,
        15,
    ]


@pytest.mark.parametrize(("amount", "roll"), [(1, d(20) + d(6)), (-2, d(20) - d(6).highest(2))])
def test_n9_g4_a_condition_changes_the_rolls_of_those_who_attack_its_bearer(amount, roll):
    marked = with_conditions({"name": "marked", "attackers_advantage": amount})
    assert win_rate(fight(attacker(1), {**FOE, "health": 1, **marked}, **PUNK)) == chance_at_least(roll, 10)


def test_n9_a_replay_itemises_a_rolls_modifiers():
    gunner = attacker(1, {"when": "attacks", "modify": {"rolls": 4}}, range=5, skill=2)
    gunner |= {"attributes": {"hands": 13}, **with_conditions({"name": "keen", "advantage": 5})}
    target = {**SPARE, "armour": {"defence": 6}}
    scenario = fight(gunner, target, script("attack at long range"), ground=[terrain("cover", 9, 9, grade=2)], **PUNK)
    (check,) = checks(scenario, "attack")
    assert modifiers(check.roll) == {
        ("attribute", "bonus", 3),
        ("skill", "bonus", 2),
        ("ability", "bonus", 4),
        ("condition", "advantage", 5),
        ("cover", "advantage", -2),
        ("long_range", "advantage", -1),
        ("armour", "difficulty", 6),
    }
    assert (check.roll.bonus, len(check.roll.dice), check.difficulty) == (3 + 2 + 4, 1 + 5 - 2 - 1, 10 + 6)


@pytest.mark.parametrize(("reach", "struck"), [(9, "Near"), (3, "Near"), (2, "Foe")])
def test_n9_redirect_turns_an_attack_onto_the_nearest_standing_ally_in_range(reach, struck):
    boss = bystander("Foe", 1, 0, {"when": "is_attacked", "redirect": True, "range": reach})
    foes = [boss, bystander("Far", 5), bystander("Near", 4), bystander("Fallen", 2, state={"down": True})]
    assert damage_taken(fight(attacker(5), foes)) == [(struck, 5)]


def test_n9_redirect_puts_its_owner_in_an_allys_place_and_no_later_ability_answers():
    shield = {"name": "shield", "when": "is_attacked", "who": "ally", "redirect": True}
    spite = {"name": "spite", "when": "is_hit", "damage": 0}
    guard = bystander("Guard", 3, 0, shield, spite, armour={"reduction": 2})
    scenario = fight(attacker(5), [bystander("Foe", 1, 0, spite), guard, bystander("Second", 4, 0, shield)])
    assert damage_taken(scenario) == [("Guard", 3), ("Hero", 0)]
    assert event_subjects(scenario, "ability_used") == ["Guard", "Guard"]
    assert [event.instead_of.label for event in events_of(scenario, "redirected", "Guard")] == ["Foe"]


@pytest.mark.parametrize(("answer", "made"), [({"damage": 100}, 0), ({"push": 2}, 0), ({"push": 1}, 1)])
def test_n9_an_attack_is_lost_with_its_cost_if_its_events_make_it_impossible(answer, made):
    """The gun has a range of 2."""
    party = [{**attacker(5, range=2), "bullets": 5}, bystander("Ally", -9)]
    scenario = fight(party, bystander("Foe", 1, 0, {"when": "is_attacked", **answer}))
    assert [lost.ap for lost in events_of(scenario, "attack_lost")] == [10] * (1 - made)
    assert (len(attacks_made(scenario)), member_results(scenario)[0].bullets_spent.mean) == (made, made)


ARSENAL = [
    {"name": "bomb", "damage": 0, "range": 9, "blast": 0},
    {"name": "empty", "damage": 0, "range": 9, "clip": 1, "loaded": 0},
    {"name": "broken", "damage": 0, "durability": 0},
    {"name": "pistol", "damage": 0, "range": 3},
    {"name": "spear", "damage": 0, "reach": 2},
    {"name": "rifle", "damage": 0, "range": 9},
]


@pytest.mark.parametrize(
    ("attack", "weapons", "x", "used"),
    [
        ("melee", ARSENAL, 2, ["spear"]),
        ("melee", ARSENAL, 3, []),
        ("melee", ARSENAL[:4], 1, ["fists"]),
        ("any", ARSENAL, 3, ["pistol"]),
        ("any", ARSENAL, 4, ["rifle"]),
        ("any", ARSENAL, 10, []),
        ("rifle", ARSENAL, 1, ["rifle"]),
        ("empty", ARSENAL, 1, []),
    ],
)
def test_n9_an_ability_attacks_with_the_weapon_that_it_describes(attack, weapons, x, used):
    owner = bystander("Hero", 0, 0, each_turn(attack=attack), weapons=weapons)
    assert weapons_used(fight(owner, bystander("Foe", x))) == used


def test_n9_a_chosen_abilitys_attack_costs_only_the_ability_and_takes_its_modify_after_its_other_effects():
    smash = {"name": "smash", "ap": 3, "attack": "melee", "damage": 1, "modify": {"damage": 10}}
    scenario = fight(attacker(5, smash, ap=7), FOE, script("use smash", "attack"))
    assert damage_taken(scenario) == [("Foe", 1), ("Foe", 15), ("Foe", 5)]
    assert [(attack.granted, attack.ap) for attack in events_of(scenario, "attacked")] == [(True, 0), (False, 7)]


@pytest.mark.parametrize(
    ("check", "attacks"),
    [({"roll": {"difficulty": 99}}, 0), ({"save": {"difficulty": 0}}, 0), ({"save": {"difficulty": 99}}, 1)],
)
def test_n9_a_roll_or_a_save_stops_an_abilitys_attack(check, attacks):
    assert len(attacks_made(fight(bystander("Hero", 0, 0, each_turn(attack="melee", **check)), FOE))) == attacks


def test_n9_c12_a_granted_attack_sets_off_abilities_but_none_with_an_attack():
    abilities = [{"when": "is_hit", "attack": "melee", "repeats": True}, {"when": "is_hit", "damage": 0}]
    foe = bystander("Foe", 1, 0, *abilities, weapons=[{"damage": 2}])
    assert damage_taken(fight(attacker(1, *abilities), foe)) == [("Foe", 1), ("Hero", 0), ("Hero", 2), ("Foe", 0)]


def test_n9_a_passives_attack_waits_for_the_action_and_is_paid_for_only_if_it_is_still_possible():
    counter = {"when": "is_attacked", "attack": "melee", "reaction": True}
    foe = bystander("Foe", 1, 0, counter, weapons=[{"damage": 2}])
    assert damage_taken(fight(attacker(1), foe)) == [("Foe", 1), ("Hero", 2)]
    scenario = fight(attacker(1, effects=[{"push": 1}]), foe)
    assert (damage_taken(scenario), events_of(scenario, "turn_started", "Foe")[0].ap) == ([("Foe", 1)], 10)


def test_n9_after_drops_an_attack_goes_to_the_next_enemy_in_reach():
    cleave = {"when": "drops", "attack": "melee", "repeats": True}
    foes = [bystander(name, 1, health=5) for name in "ABC"]
    assert attacks_made(fight(attacker(5, cleave), foes)) == [("Hero", "A"), ("Hero", "B")]


def test_n9_a_passive_that_grants_ap_works_once_in_a_turn():
    """With 10 + 5 AP, it drops three of them."""
    foes = [bystander(name, 1, health=5) for name in "ABCDE"]
    scenario = fight(attacker(5, {"when": "drops", "grant_ap": 5}, ap=5), foes)
    assert turn_summaries(scenario) == ["attack attack attack"]
