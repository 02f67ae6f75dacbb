"""Abilities, and the chaos mutations that are made of them."""

import pytest
from icepool import Die, d
from paper import (
    GAMES,
    ROOTED,
    apart,
    bearing,
    chance,
    each_turn,
    hero,
    hits,
    kinds,
    mean_of,
    members,
    post,
    seen,
    whose,
    wins,
)

from helpers import armed, fight

BOLT = {"damage": 50, "range": 5_000}
TABLE = {"mutations": [{"name": name, **each_turn(damage=damage)} for name, damage in (("a", 1), ("b", 2), ("c", 9))]}


@pytest.mark.parametrize("rules", GAMES)
def test_g3_an_at_will_ability_is_once_a_turn(rules):
    assert hits(apart(hero(BOLT), post(health=500), "tactical", rules=rules, round_limit=3)) == [
        (50, 450),
        (50, 400),
        (50, 350),
    ]


@pytest.mark.parametrize("use", ["encounter", "daily"])
def test_g3_an_encounter_or_daily_ability_works_once(use):
    assert len(hits(apart(hero({**BOLT, "use": use}), post(), "random", round_limit=300))) == 1


@pytest.mark.parametrize(("rules", "cost", "walked"), [("flare_fall", {"ap": 7}, 3), ("dallaire", {"actions": 2}, 0)])
def test_g3_an_ability_has_a_cost(rules, cost, walked):
    scenario = apart(hero({**BOLT, **cost}), post(), "tactical", rules=rules)
    (used,) = seen(scenario, "ability_used")
    assert {"ap": used.ap, "actions": used.actions} == {"ap": 0, "actions": 0, **cost}
    assert sum(move.metres for move in seen(scenario, "moved")) <= walked


@pytest.mark.parametrize(
    ("aim", "struck"),
    [({"range": 2}, []), ({"range": 3}, ["a"]), ({"range": 3, "radius": 2}, ["a", "b"]), ({"radius": 4}, ["a"])],
)
def test_g3_an_ability_has_a_range_and_a_radius_and_spares_allies(aim, struck):
    foes = [post(name=name, at=[x, 0]) for name, x in (("a", 3), ("b", 5), ("c", 6))]
    crew = [hero(each_turn(damage=1, **aim), **bearing(ROOTED)), post(name="ally", at=[4, 0])]
    assert whose(fight(crew, foes), "damaged") == struck


def test_g3_an_ability_may_need_a_roll_and_allow_a_save():
    bolt = each_turn(damage=1, roll={"difficulty": 6}, save={"attribute": "guts", "against": "mouth"})
    scenario = apart(
        hero(bolt, attributes={"mouth": 15}), post(health=1, attributes={"guts": 12}), rules="punkapocalyptic"
    )
    assert wins(scenario) == chance(15 / 20 * 12 / 20)  # A d20 reaches 6, and then a d20 + 2 falls short of 15.


def test_g3_healing_stops_at_full_health_and_revives_the_downed_but_not_the_dead():
    crew = [
        hero(each_turn(heal=4, radius=9), state={"health_lost": 3}),
        post({"down": True}),
        {"state": {"dead": True}},
    ]
    scenario = apart(crew, post(name="Foe"), rules="dallaire")
    assert [(heal.amount, heal.health) for heal in seen(scenario, "healed")] == [(3, 15), (4, 4)]
    assert whose(scenario, "revived") == ["Post"]


@pytest.mark.parametrize(
    ("force", "to"), [({"push": 3}, (8, -5)), ({"push": 99}, (17, -14)), ({"pull": 3}, (2, 0)), ({"pull": 99}, (1, 0))]
)
def test_g3_forced_movement_stops_at_the_edge_or_1_m_away(force, to):
    (shove,) = seen(fight(hero(each_turn(**force)), post(at=[5, -2])), "shoved")
    assert (shove.to.x, shove.to.y) == to


def test_g3_granted_ap_come_at_once_in_ones_own_turn_and_otherwise_within_the_cap():
    scenario = apart([hero(each_turn(grant_ap=7, radius=9)), {"name": "Ally"}])
    assert [sum(move.ap for move in seen(scenario, "moved", who)) for who in ("Hero", "Ally")] == [17, 15]


@pytest.mark.parametrize(("when", "order"), [("turn_starts", [1, 5]), ("hits", [5, 1]), ("is_hit", [5, 1])])
def test_g3_a_passive_works_at_its_moment_for_nothing(when, order):
    foe = {**armed(2), "name": "Foe", "health": 99}
    scenario = fight({**armed(5), "abilities": [{"when": when, "damage": 1}]}, foe)
    assert [damage for damage, _ in hits(scenario, "Foe")] == order
    assert whose(scenario, "damaged").index("Hero") == (1 if when == "is_hit" else 2)


def test_g3_an_always_on_passive_lasts_all_fight():
    scenario = apart(hero({"use": "passive", "condition": {"name": "fleet", "speed": 3, "turns": 1}}), round_limit=3)
    assert [turn.ap for turn in seen(scenario, "turn_started", "Hero")] == [13] * 3


def test_g5_everyone_draws_one_mutation_evenly_and_robots_never():
    crew = [hero(), {"name": "Robot", "traits": ["robot"]}]
    scenario = apart(crew, post(), chaos=TABLE)
    assert whose(scenario, "mutated") == ["Hero", "Post"]
    assert [member.damage_dealt.mean for member in members(scenario)] == [mean_of(Die([1, 2, 9])), 0]


def test_g5_whoever_starts_down_draws_on_getting_up():
    crew = [hero(each_turn(heal=1, radius=9), traits=["robot"]), {"name": "Ally", "state": {"down": True}}]
    assert kinds(apart(crew, post(), chaos=TABLE), "Ally")[:3] == ["healed", "revived", "mutated"]


def test_g5_after_each_round_a_1_on_a_d6_draws_again_with_fresh_uses():
    once = {"mutations": [each_turn(damage=1, uses=1)]}
    (mutant,) = members(apart(hero(), post(traits=["robot"]), chaos=once, round_limit=5))
    assert mutant.damage_dealt.mean == mean_of(1 + 4 @ (d(6) == 1))


def test_g5_a_new_mutation_replaces_the_old():
    table = {
        "mutations": [
            {"name": str(n), "use": "passive", "condition": {"name": f"fast {n}", "speed": n}} for n in (1, 2)
        ]
    }
    scenario = apart(hero(), post(traits=["robot"]), chaos=table, round_limit=99)
    assert {turn.ap for turn in seen(scenario, "turn_started", "Hero")} == {11, 12}
