"""PunkApocalyptic."""

import pytest
from icepool import Die, d

from support.helpers import approx_mean, armed, fight
from support.small_fights import (
    FIGHTS,
    chance,
    chance_at_least,
    checks,
    die_sizes,
    each_turn,
    estimate,
    events_of,
    far_fight,
    hero,
    idle_foe,
    mean_of,
    member_results,
    metres_moved,
    pass_rate,
    script,
    simple,
    weapons_used,
    win_rate,
    with_conditions,
    with_side,
)


def punk(party, foes=None, *tactics, **top):
    """A fight at 2 m, where an idle foe cannot hit back."""
    return fight(party, foes or idle_foe(), *tactics, **{"rules": "punkapocalyptic", "distance": 2, **top})


def far_punk(party, foes=None, *tactics, **top):
    return far_fight(party, foes, *tactics, rules="punkapocalyptic", **top)


def sure_shot(damage):
    return armed(damage, range=9, skill=99)


@pytest.mark.parametrize("attribute", ["muscles", "meat", "hands", "feet", "brains", "eyes", "mouth", "guts"])
def test_p1_a_d20_and_the_score_less_10_meet_10(attribute):
    assert pass_rate(attribute, "punkapocalyptic", attributes={attribute: 13}) == chance_at_least(d(20) + 3, 10)


@pytest.mark.parametrize(("difficulty", "exact"), [(1, 1), (21, 0)])
def test_p1_neither_1_nor_20_is_special(difficulty, exact):
    assert pass_rate({"difficulty": difficulty}, "punkapocalyptic") == exact


@pytest.mark.parametrize(("weapon", "number"), [({}, 17), ({"against": "guts"}, 6)])
def test_p1_an_attack_is_against_defence_or_the_score_that_it_names(weapon, number):
    foe = idle_foe(health=1, defence=17, attributes={"guts": 6})
    assert win_rate(punk(armed(1, range=9, **weapon), foe)) == chance_at_least(d(20), number)


@pytest.mark.parametrize(
    ("assets", "conditions", "dice"),
    [
        (1, [], d(20) + d(6)),
        (4, [], d(20) + d(6).highest(4)),
        (-2, [], d(20) - d(6).highest(2)),
        (0, ["sickened"], d(20) - d(6)),
        (3, ["sickened", {"name": "dazzled", "advantage": -2}], d(20)),
    ],
)
def test_p2_assets_and_complications_cancel_and_the_highest_d6_counts(assets, conditions, dice):
    found = pass_rate({"advantage": assets}, "punkapocalyptic", **with_conditions(*conditions))
    assert found == chance_at_least(dice, 10)


def test_p2_an_affliction_is_one_source_however_often_it_is_inflicted():
    plague = hero(each_turn(condition="sickened"), count=3)
    (check,) = checks(far_punk(plague, {**armed(0, range=9_000), "name": "Foe"}), "attack")
    assert die_sizes(check.roll.dice) == [20, 6]


@pytest.mark.parametrize(
    ("weapon", "roll"),
    [
        ({"reach": 2}, d(20) + 4),
        ({"range": 2}, d(20) - 3),
        ({"range": 2, "thrown": True}, d(20) + 4),
        ({"range": 2, "attribute": "muscles", "skill": 2}, d(20) + 6),
        ({"range": 2, "advantage": 2}, d(20) - 3 + d(6).highest(2)),
    ],
)
def test_p3_muscles_for_melee_and_thrown_hands_for_ranged_and_no_margin(weapon, roll):
    attacker = {**armed(7, **weapon), "attributes": {"muscles": 14, "hands": 7}}
    assert member_results(punk(attacker))[0].damage_dealt.mean == mean_of((roll >= 10).if_else(7, 0))


@pytest.mark.parametrize(("distance", "metres", "attacks"), [(1, 0, 1), (5, 4, 1), (6, 5, 0), (99, 8, 0)])
def test_p4_a_move_and_one_action_which_may_be_a_second_move(distance, metres, attacks):
    scenario = punk({**armed(1), "speed": 4}, distance=distance)
    assert (metres_moved(scenario), len(weapons_used(scenario))) == (metres, attacks)


def test_p4_the_party_is_first():
    assert estimate(far_punk(hero(speed=0), idle_foe(speed=9), first=None)).sides[0].leads.value == 1


@pytest.mark.parametrize(("damage", "down", "dead"), [(7, 0, 0), (8, 1, 0), (11, 1, 0), (12, 1, 1)])
def test_p5_damage_that_reaches_health_incapacitates_and_one_hit_of_full_health_kills(damage, down, dead):
    """It has 6 of its 10 Health left, armour takes 2, and its Guts never fail."""
    foe = idle_foe({"health_lost": 4}, health=10, armour={"reduction": 2}, attributes={"guts": 99})
    (foe,) = member_results(punk(sure_shot(damage), foe), 1)
    assert (foe.down.value, foe.dead.value) == (down, dead)


@pytest.mark.parametrize(("penalty", "down", "dead"), [(-5, 0, 0), (-6, 1, 0), (-9, 1, 0), (-10, 1, 1)])
def test_p5_a_penalty_to_health_incapacitates_and_kills_at_0(penalty, down, dead):
    curse = hero(each_turn(condition={"name": "withered", "health": penalty}))
    (foe,) = member_results(far_punk(curse, idle_foe({"health_lost": 4}, health=10, attributes={"guts": 99})), 1)
    assert (foe.down.value, foe.dead.value) == (down, dead)


@pytest.mark.parametrize(("health", "healed"), [(3, 1), (11, 2), (12, 3)])
def test_p6_1_grit_heals_a_quarter_of_health_and_at_least_1(health, healed):
    hurt = hero(health=health, grit=1, state={"health_lost": health - 1})
    scenario = far_punk(hurt, idle_foe(), simple(recover="when_hurt"), round_limit=3)
    assert [heal.amount for heal in events_of(scenario, "healed")] == [healed]
    assert member_results(scenario)[0].grit_spent.mean == 1


@pytest.mark.parametrize("grit", [0, 2])
def test_p6_the_incapacitated_roll_guts_and_die_of_a_failure_with_no_grit(grit):
    """With Guts 7, a basic roll fails 12 times in 20."""
    dying = member_results(far_punk([hero(), {"grit": grit, "attributes": {"guts": 7}, "state": {"down": True}}]))[1]
    assert dying.dead.value == chance(0.6 ** (grit + 1))
    assert dying.grit_spent.mean == approx_mean(sum(0.6**n for n in range(1, grit + 1)), grit / 2, FIGHTS)


@pytest.mark.parametrize(
    ("side", "tokens"), [({}, Die([0])), ({"missions": 2}, d(6) + 2), ({"missions": 2, "luck_tokens": 1}, Die([1]))]
)
def test_p7_a_side_shares_1d6_and_its_missions_in_tokens(side, tokens):
    """Every shot misses, so every token is spent."""
    scenario = punk({**armed(0, range=9), "count": 2}, idle_foe(defence=99), simple(luck="assets"), round_limit=9)
    assert sum(member.luck_spent.mean for member in member_results(with_side(scenario, **side))) == mean_of(tokens)


@pytest.mark.parametrize(("advantage", "d6s"), [(0, d(6).highest(2)), (-1, d(6))])
def test_p7_one_token_gives_a_miss_2_assets_on_the_same_d20(advantage, d6s):
    scenario = punk(armed(1, range=9, advantage=advantage), idle_foe(health=1, defence=18), simple(luck="assets"))
    assert win_rate(with_side(scenario, luck_tokens=9)) == chance_at_least(d(20) + d6s, 18)


@pytest.mark.parametrize(("health", "damage", "spent"), [(13, 13, 35 / 36), (14, 8, 0)])
def test_p7_a_token_maximises_the_dice_when_that_drops_the_target(health, damage, spent):
    scenario = with_side(punk(sure_shot("2d6+1"), idle_foe(health=health), simple(luck="maximise")), luck_tokens=1)
    (attacker,) = member_results(scenario)
    assert (attacker.damage_dealt.mean, attacker.luck_spent.mean) == (approx_mean(damage, 2.5, FIGHTS), chance(spent))


@pytest.mark.parametrize(("damage", "health"), [(19, 2 @ d(6)), (20, Die([0]))])
def test_p7_p5_a_token_heals_2d6_from_0_however_hard_the_hit_and_not_the_dead(damage, health):
    scenario = punk(sure_shot(damage), idle_foe({"health_lost": 5}, health=20), "simple", simple(luck="heal"))
    (foe,) = member_results(with_side(scenario, 1, luck_tokens=1), 1)
    assert foe.health_lost.mean == mean_of(15 - health)


@pytest.mark.parametrize(("size", "reach"), [(0.5, 1), (1, 1), (2, 2), (4, 4)])
def test_p8_size_is_reach(size, reach):
    (move,) = events_of(punk({**armed(1), "size": size}, idle_foe(size=3), distance=5), "moved")
    assert move.metres == 5 - reach


def test_p9_successes_need_not_be_consecutive_and_failures_bring_setbacks():
    task = {"successes": 2, "at": [0, 0], "setback": 1}
    result = estimate(with_side(far_punk(hero(health=99), idle_foe(), "tactical", round_limit=3), objectives=[task]))
    assert result.sides[0].win.value == chance_at_least(3 @ (d(20) >= 10), 2)
    # A third try is made unless the first two both succeed.
    assert result.sides[0].members[0].health_lost.mean == approx_mean(0.45 * (3 - 0.55**2), 1, FIGHTS)


@pytest.mark.parametrize(
    ("attributes", "health", "defence", "speed"), [({}, 10, 10, 5), ({"meat": 12, "feet": 15, "eyes": 8}, 12, 11, 7)]
)
def test_p10_defaults(attributes, health, defence, speed):
    scenario = far_punk(armed(0, range=5_000), {"name": "Foe", "attributes": attributes})
    assert events_of(scenario, "fight_started")[0].combatants[1].health == health
    assert checks(scenario, "attack")[0].difficulty == defence
    assert events_of(scenario, "turn_started", "Foe")[0].metres == speed


@pytest.mark.parametrize(
    ("stats", "side", "grit"),
    [
        ({}, 0, 4),
        ({"attributes": {"guts": 7}}, 0, 4),
        ({"attributes": {"guts": 12}}, 0, 3 + 2),
        ({"attributes": {"guts": 12}, "grit": 1}, 0, 1),
        ({"attributes": {"guts": 12}}, 1, 0),
    ],
)
def test_p10_the_party_has_3_grit_and_its_guts_modifier_and_at_least_4_and_others_none(stats, side, grit):
    """It bleeds in each turn, and recovers for as long as it has grit."""
    hurt = hero(health=100, tactics=script("recover"), **with_conditions({"name": "bleeding", "damage": 20}), **stats)
    sides = (hurt, idle_foe()) if side == 0 else (idle_foe(), hurt)
    assert len(events_of(far_punk(*sides, round_limit=9), "healed")) == grit


def test_c5_fists_deal_1():
    (foe,) = member_results(punk(hero(attributes={"muscles": 14}), distance=1), 1)
    assert foe.health_lost.mean == chance_at_least(d(20) + 4, 10)
