"""Flare Fall, and the wasteland blend."""

import pytest
from icepool import d

import fracas_sim
from support.helpers import DUMMY, armed, fight
from support.small_fights import (
    ROOTED,
    actions,
    chance,
    chance_at_least,
    each_turn,
    estimate,
    event_subjects,
    events_of,
    far_fight,
    hero,
    hits,
    idle_foe,
    mean_of,
    member_results,
    pass_rate,
    replay_events,
    rolled_faces,
    simple,
    terrain,
    victim,
    win_rate,
    with_conditions,
)


def test_f1_f2_ap_bank_again_up_to_the_cap():
    scenario = fight({**armed(0, ap=12), "speed": -1}, round_limit=4)  # 9, 9 + 5, 9 + 2 and 9 + 5 AP.
    assert [turn.ap for turn in events_of(scenario, "turn_started")[::2]] == [9, 14, 11, 14]
    own = member_results(scenario)[0]
    assert (own.ap_used.mean, own.ap_banked.mean, own.ap_wasted.mean) == (24, 5 + 2 + 5 + 2, 4 + 6)


@pytest.mark.parametrize(
    ("weapon", "damage"),
    [
        ({}, 10 + 2),
        ({"range": 9}, 10),
        ({"attribute": "Luck"}, 10 + 3),
        ({"attribute": "none"}, 10),
        ({"range": 9, "attribute": "vigor"}, 10 + 2),
    ],
)
def test_f3_a_melee_attack_adds_vigor_unless_its_weapon_names_an_attribute(weapon, damage):
    assert hits(fight({**armed(10, **weapon), "attributes": {"vigor": 2, "luck": 3}}, victim()))[0][0] == damage


def test_f3_c5_fists_add_vigor():
    scenario = fight(hero(attributes={"vigor": 2}, speed=-7), idle_foe(), house_rules={"exploding_dice": False})
    assert member_results(scenario, 1)[0].health_lost.mean == mean_of(d(4) + 2)


def test_f3_explosions_chain():
    """A d2 reaches 7 only by showing its top face three times."""
    assert win_rate(fight(armed("1d2"), victim(health=1, threshold=7))) == chance(1 / 8)


def test_f4_17_against_5_costs_3():
    assert hits(fight(armed(17), victim(health=9))) == [(17, 6)]


@pytest.mark.parametrize("threshold", [1, 2, 3, 7, 641, 99_999, 100_000])
def test_f4_a_threshold_is_crossed_exactly_on_reaching_it(threshold):
    for damage in threshold - 1, threshold, 99_999 // threshold * threshold, 99_999:
        scenario = fight(armed(damage), victim(health=100_000, threshold=threshold))
        assert hits(scenario) == [(damage, 100_000 - damage // threshold)]


def test_f4_damage_adds_up_in_a_turn_and_is_forgotten_after_it():
    assert [health for _, health in hits(fight(armed(3, ap=3), victim(), round_limit=2))] == [3, 2, 2, 2, 1, 1]


def test_f4_each_target_has_its_own_total_and_so_has_each_attacker():
    assert hits(fight(armed(3, ap=3), victim(health=1, count=2))) == [(3, 1), (3, 0), (3, 1)]
    assert hits(fight({**armed(3), "count": 2}, victim())) == [(3, 3), (3, 3)]


def test_f5_speed_first_and_then_the_party_or_a_drawn_side():
    party = [{"name": "slow", "speed": -11}, {"name": "crew", "speed": -10}]
    foes = [{"name": "foe", "speed": -10}, {"name": "fast", "speed": -9}]
    listed, swapped = ("fast", "crew", "foe", "slow"), ("fast", "foe", "crew", "slow")
    for rules, orders in ("flare_fall", {listed}), ("wasteland", {listed, swapped}):
        turns = event_subjects(fight(party, foes, first=None, rules=rules), "turn_started", fights=20)
        assert {tuple(turns[n : n + 4]) for n in range(0, 80, 4)} == orders


@pytest.mark.parametrize(
    ("advantage", "kept"),
    [
        (0, d(12)),
        (1, d(12).highest(2)),
        (2, d(12).highest(3)),
        (5, d(12).highest(3)),
        (-1, d(12).lowest(2)),
        (-3, d(12).lowest(3)),
    ],
)
def test_f6_a_d12_and_an_attribute_meet_10(advantage, kept):
    check = {"attribute": "vigor", "advantage": advantage}
    assert pass_rate(check, "flare_fall", attributes={"vigor": 2}) == chance_at_least(kept + 2, 10)


def test_f6_advantage_and_disadvantage_cancel_one_for_one():
    dazzled = with_conditions({"name": "dazzled", "advantage": -2})
    assert pass_rate({"advantage": 3, "difficulty": 7}, "flare_fall", **dazzled) == chance(1 - 0.5**2)


@pytest.mark.parametrize(("order", "pushed"), [("always", 4), ("never", 0)])
def test_f7_a_failure_no_higher_than_luck_may_be_pushed_on_a_coin(order, pushed):
    """With Vigor 1, four faces reach 10. Luck is compared with the die, so four more may be pushed."""
    found = pass_rate("vigor", "flare_fall", tactics=simple(push_luck=order), attributes={"vigor": 1, "luck": 4})
    assert found == chance((4 + pushed / 2) / 12)


def test_f7_a_mishap_ends_the_turn_and_loses_all_ap():
    gambler = {**armed(0, ap=1, test={"difficulty": 99}), "attributes": {"luck": 12}, "state": {"bonus_ap": 5}}
    events = replay_events(fight(gambler, DUMMY, simple(push_luck="always"), round_limit=9), "Hero")
    mishaps = [n for n, event in enumerate(events) if event.HasField("luck_pushed") and not event.luck_pushed.success]
    after = [events[n + 1] for n in mishaps]
    assert {(event.WhichOneof("kind"), event.turn_ended.ap_banked) for event in after} == {("turn_ended", 0)}
    assert [event.turn_started.ap for event in events if event.HasField("turn_started")] == [15] + [10] * 8


def test_f8_2_ap_buy_1_bonus_ap_for_an_ally_within_6_m_up_to_the_cap():
    allies = [idle_foe(name="near", at=[-6, 0]), idle_foe(name="far", at=[-7, 0])]
    for ally in allies:
        ally["state"] = {"conditions": [ROOTED]}  # It has no AP of its own to bank.
    cliff = terrain("climb", -99, 99, difficulty=99)  # Keeps the hero in its place.
    scenario = fight([hero(speed=90), *allies], DUMMY, "random", ground=[cliff], round_limit=300)
    helped = {(s["acted"].target.label, s["acted"].ap, s["ap_granted"].ap) for s in actions(scenario, "assist")}
    assert helped == {("near", 2, 1)}
    assert 0 < max(turn.bonus_ap for turn in events_of(scenario, "turn_started", "near")) <= 5


def test_f9_a_grapple_is_4_ap_and_vigor_against_7_and_vigor():
    foe = {**DUMMY, "attributes": {"vigor": 3, "speed": -100}}
    tries = actions(fight(hero(attributes={"vigor": 2}), foe, "random", round_limit=600), "grapple")
    assert {(s["acted"].ap, s["checked"].roll.bonus, s["checked"].difficulty) for s in tries} == {(4, 2, 10)}
    assert {(rolled_faces(s["checked"].roll)[0] >= 8, "grappled" in s) for s in tries} == {(True, True), (False, False)}


def test_f10_broken_gear_costs_its_ingredients_times_its_tech_level():
    club = armed(0, durability=1, recipe={"scrap": 3, "chemicals": 2, "tech": 2})
    assert estimate(fight(club, DUMMY, simple(sacrifice_weapon="on_miss"))).sides[0].cost.broken_gear_chips.mean == 10


@pytest.mark.parametrize(("sunlight", "damage"), [(False, [1, 9 - 3]), (True, [5])])
def test_f11_electronics_do_not_work_in_sunlight(sunlight, damage):
    wired = {"recipe": {"electronics": 1}}
    weapons = [{"damage": 9, "ap": 10, **wired}, {"damage": 5, "ap": 10, "recipe": {"scrap": 1}}]
    foe = idle_foe(armour={"reduction": 2, **wired}, shield=wired)
    scenario = fight(hero(each_turn(damage=3, range=1, **wired), weapons=weapons), foe, sunlight=sunlight)
    assert [damage for damage, _ in hits(scenario)] == damage


@pytest.mark.parametrize(("ability", "uses", "energy"), [({"use": "stim", "uses": 2}, 2, 0), ({"use": "prism"}, 3, 3)])
def test_f11_a_stim_has_doses_and_a_prism_costs_1_energy(ability, uses, energy):
    user = hero({"damage": 50, "range": 5_000, **ability}, supplies={"energy": 3})
    (user,) = fracas_sim.estimate(far_fight(user, idle_foe(), "random", round_limit=300), fights=9).sides[0].members
    assert (user.abilities_used.mean, user.energy_spent.mean) == (uses, energy)


@pytest.mark.parametrize(("traits", "healed"), [([], ["Hero"]), (["vehicle"], [])])
def test_f11_a_vehicle_fights_and_cannot_be_healed(traits, healed):
    scenario = fight({**hero(each_turn(heal=1), traits=traits, state={"health_lost": 2}), **armed(1)})
    assert (event_subjects(scenario, "healed"), event_subjects(scenario, "attacked")) == (healed, ["Hero"])


@pytest.mark.parametrize("attribute", ["vigor", "speed", "technique", "presence", "luck"])
def test_f12_there_are_five_attributes(attribute):
    assert pass_rate(attribute, "flare_fall", attributes={attribute: 4}) == chance_at_least(d(12) + 4, 10)


def test_f12_defaults():
    scenario = fight({"weapons": [{"damage": 1}]}, {"attributes": {"vigor": 2, "speed": -10}})
    foe = events_of(scenario, "fight_started")[0].combatants[1]
    assert (foe.health, foe.threshold, [attack.ap for attack in events_of(scenario, "attacked")]) == (5, 5, [4, 4])
