"""Abilities, and the chaos mutations that are made of them."""

import pytest
from icepool import Die, d

from support.helpers import armed, fight
from support.small_fights import (
    GAMES,
    ROOTED,
    chance,
    each_turn,
    event_kinds,
    event_subjects,
    events_of,
    far_fight,
    hero,
    hits,
    idle_foe,
    mean_of,
    member_results,
    metres_moved,
    win_rate,
    with_conditions,
)

BOLT = {"damage": 50, "range": 5_000}
TABLE = {"mutations": [{"name": name, **each_turn(damage=damage)} for name, damage in (("a", 1), ("b", 2), ("c", 9))]}


@pytest.mark.parametrize("rules", GAMES)
def test_g3_an_at_will_ability_is_once_a_turn(rules):
    scenario = far_fight(hero(BOLT), idle_foe(health=500), "tactical", rules=rules, round_limit=3)
    assert hits(scenario) == [(50, 450), (50, 400), (50, 350)]


@pytest.mark.parametrize("use", ["encounter", "daily"])
def test_g3_an_encounter_or_daily_ability_works_once(use):
    assert len(hits(far_fight(hero({**BOLT, "use": use}), idle_foe(), "random", round_limit=300))) == 1


@pytest.mark.parametrize(("rules", "cost", "walked"), [("flare_fall", {"ap": 7}, 3), ("dallaire", {"actions": 2}, 0)])
def test_g3_an_ability_has_a_cost(rules, cost, walked):
    scenario = far_fight(hero({**BOLT, **cost}), idle_foe(), "tactical", rules=rules)
    (used,) = events_of(scenario, "ability_used")
    assert {"ap": used.ap, "actions": used.actions} == {"ap": 0, "actions": 0, **cost}
    assert metres_moved(scenario) <= walked


@pytest.mark.parametrize(
    ("aim", "struck"),
    [({"range": 2}, []), ({"range": 3}, ["a"]), ({"range": 3, "radius": 2}, ["a", "b"]), ({"radius": 4}, ["a"])],
)
def test_g3_an_ability_has_a_range_and_a_radius_and_spares_allies(aim, struck):
    foes = [idle_foe(name=name, at=[x, 0]) for name, x in (("a", 3), ("b", 5), ("c", 6))]
    party = [hero(each_turn(damage=1, **aim), **with_conditions(ROOTED)), idle_foe(name="ally", at=[4, 0])]
    assert event_subjects(fight(party, foes), "damaged") == struck


def test_g3_an_ability_may_need_a_roll_and_allow_a_save():
    bolt = each_turn(damage=1, roll={"difficulty": 6}, save={"attribute": "guts", "against": "mouth"})
    scenario = far_fight(
        hero(bolt, attributes={"mouth": 15}), idle_foe(health=1, attributes={"guts": 12}), rules="punkapocalyptic"
    )
    assert win_rate(scenario) == chance(15 / 20 * 12 / 20)  # A d20 reaches 6, and then a d20 + 2 falls short of 15.


def test_g3_healing_stops_at_full_health_and_revives_the_downed_but_not_the_dead():
    party = [
        hero(each_turn(heal=4, radius=9), state={"health_lost": 3}),
        idle_foe({"down": True}),
        {"state": {"dead": True}},
    ]
    scenario = far_fight(party, idle_foe(name="Foe"), rules="dallaire")
    assert [(heal.amount, heal.health) for heal in events_of(scenario, "healed")] == [(3, 15), (4, 4)]
    assert event_subjects(scenario, "revived") == ["Post"]


@pytest.mark.parametrize(
    ("force", "to"), [({"push": 3}, (8, -5)), ({"push": 99}, (17, -14)), ({"pull": 3}, (2, 0)), ({"pull": 99}, (1, 0))]
)
def test_g3_forced_movement_stops_at_the_edge_or_1_m_away(force, to):
    (shove,) = events_of(fight(hero(each_turn(**force)), idle_foe(at=[5, -2])), "shoved")
    assert (shove.to.x, shove.to.y) == to


def test_g3_granted_ap_come_at_once_in_ones_own_turn_and_otherwise_within_the_cap():
    scenario = far_fight([hero(each_turn(grant_ap=7, radius=9)), {"name": "Ally"}])
    assert [sum(move.ap for move in events_of(scenario, "moved", who)) for who in ("Hero", "Ally")] == [17, 15]


@pytest.mark.parametrize(("when", "order"), [("turn_starts", [1, 5]), ("hits", [5, 1]), ("is_hit", [5, 1])])
def test_g3_a_passive_works_at_its_moment_for_nothing(when, order):
    foe = {**armed(2), "name": "Foe", "health": 99}
    scenario = fight({**armed(5), "abilities": [{"when": when, "damage": 1}]}, foe)
    assert [damage for damage, _ in hits(scenario, "Foe")] == order
    assert event_subjects(scenario, "damaged").index("Hero") == (1 if when == "is_hit" else 2)


def test_g3_an_always_on_passive_lasts_all_fight():
    scenario = far_fight(
        hero({"use": "passive", "condition": {"name": "fleet", "speed": 3, "turns": 1}}), round_limit=3
    )
    assert [turn.ap for turn in events_of(scenario, "turn_started", "Hero")] == [13] * 3


def test_g5_everyone_draws_one_mutation_evenly_and_robots_never():
    party = [hero(), {"name": "Robot", "traits": ["robot"]}]
    scenario = far_fight(party, idle_foe(), chaos=TABLE)
    assert event_subjects(scenario, "mutated") == ["Hero", "Post"]
    assert [member.damage_dealt.mean for member in member_results(scenario)] == [mean_of(Die([1, 2, 9])), 0]


def test_g5_whoever_starts_down_draws_on_getting_up():
    party = [hero(each_turn(heal=1, radius=9), traits=["robot"]), {"name": "Ally", "state": {"down": True}}]
    assert event_kinds(far_fight(party, idle_foe(), chaos=TABLE), "Ally")[:3] == ["healed", "revived", "mutated"]


def test_g5_after_each_round_a_1_on_a_d6_draws_again_with_fresh_uses():
    once = {"mutations": [each_turn(damage=1, uses=1)]}
    (mutant,) = member_results(far_fight(hero(), idle_foe(traits=["robot"]), chaos=once, round_limit=5))
    assert mutant.damage_dealt.mean == mean_of(1 + 4 @ (d(6) == 1))


def test_g5_a_new_mutation_replaces_the_old():
    mutations = [{"name": str(n), "use": "passive", "condition": {"name": f"fast {n}", "speed": n}} for n in (1, 2)]
    scenario = far_fight(hero(), idle_foe(traits=["robot"]), chaos={"mutations": mutations}, round_limit=99)
    assert {turn.ap for turn in events_of(scenario, "turn_started", "Hero")} == {11, 12}
