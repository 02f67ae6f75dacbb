"""At the limits, nothing overflows."""

import itertools
import json
import statistics

import numpy as np
import pytest

import fracas_sim
from fracas.v1.simulator_pb2 import ReplayRequest
from fracas_sim.cancellation import Cancel
from fracas_sim.execution.thread_pool import ThreadPool
from fracas_sim.execution.totals import FightSummary, Totals
from fracas_sim.replays.replay import replay
from fracas_sim.statistics import t_quantile
from support.helpers import DUMMY, armed, events, fight


def test_damage_whose_square_passes_64_bits_is_exact():
    """200 attacks a turn for 1,000 rounds, with 100,000 + 100,000 + 100d1000 each, until two targets are down."""
    hero = {
        **armed("100d1000+100000", ap=1, attribute="vigor", range=5),
        "attributes": {"speed": 100, "vigor": 100_000},
    }
    scenario = fight({**hero, "health": 1}, {**DUMMY, "count": 2}, round_limit=1000, house_rules={"base_ap": 100})
    means = [fracas_sim.estimate(scenario, fights=n).sides[0].members[0].damage_dealt for n in (1, 2, 3, 4)]
    sums = [0, *(round(mean.mean * n) for n, mean in enumerate(means, 1))]
    dealt = [after - before for before, after in itertools.pairwise(sums)]
    assert all(2 * 10**10 <= damage < 2.01 * 10**10 for damage in dealt)
    assert means[-1].high - means[-1].mean == pytest.approx(t_quantile(0.95, 3) * statistics.stdev(dealt) / 2)


def test_merged_tallies_pass_64_bits():
    halves, summary = np.full(2 * (5 + 3 * 8 + 2 + 8 * 9), 2**32 - 1, np.uint64), FightSummary(0, 0, 0, 0, 0)
    totals = Totals(0, 1, 1, halves, summary, summary, b"", 0, np.ones((1, 6), np.int64), np.ones((1, 2), np.int64))
    assert totals.followed_by(totals).followed_by(totals).decode().fights == 3 * (2**64 - 1)


@pytest.mark.parametrize("style", ["simple", "random", "tactical"])
def test_the_largest_scenario_plays(style):
    damage = "+".join(f"1d{faces}" for faces in range(901, 1001))
    weapons = [
        {"damage": f"{damage}+{slot}", "range": 100_000, "advantage": 100, "durability": 100_000} for slot in range(8)
    ]
    member = {"count": 32, "weapons": weapons, "speed": 100, "health": 9, "threshold": 100_000}
    sides = [{"tactics": style, "members": [member]}] * 8
    scenario = json.dumps({"distance": 100_000, "round_limit": 5, "sides": sides, "house_rules": {"base_ap": 100}})
    estimate = fracas_sim.estimate(scenario, fights=2)
    assert sum(member.down.value for side in estimate.sides for member in side.members) > 8


def test_opposite_corners_of_the_largest_field():
    foes = [{**DUMMY, "at": [10**6, 10**6]}, {**DUMMY, "at": [10**6 - 1, 0]}]
    scenario = fight({"at": [-(10**6), -(10**6)]}, foes, round_limit=2)
    assert [(move.to.x, move.to.y) for move in events(scenario, "moved")] == [
        (-999_990, -999_990),
        (-999_980, -999_980),
    ]
    assert fracas_sim.validate(fracas_sim.export_turn(scenario, 2).scenario).valid


def crowd(member, count=128, **top):
    """So many against as many, all on one square."""
    sides = [{"members": [{**member, "count": count, "at": [0, 0]}]}] * 2
    return json.dumps({"rules": "punkapocalyptic", "round_limit": 1, **top, "sides": sides})


def test_an_action_with_a_million_dice_comes_in_small_pages():
    check = {"advantage": 100, "difficulty": 0}
    burst = {"when": "turn_starts", "radius": 1, "roll": check, "save": {**check, "difficulty": 99}, "damage": "100d2!"}
    request = ReplayRequest(scenario_text=crowd({"health": 100_000, "abilities": [burst] * 16}))
    with ThreadPool(1) as pool:
        sizes = [page.ByteSize() for page in itertools.islice(replay(request, pool, Cancel()), 30)]
    assert len(sizes) == 30
    assert max(sizes) < 100_000


def test_dying_with_the_maximum_grit_can_be_paused():
    doomed = {"grit": 100_000, "attributes": {"guts": -100}, "state": {"down": True}, "count": 20}
    foes = fracas_sim.estimate(fight({}, [{}, doomed], rules="punkapocalyptic"), fights=1).sides[1].members
    assert {(foe.dead.value, foe.grit_spent.mean) for foe in foes[1:]} == {(1, 100_000)}


def test_all_64_conditions_at_their_maximum_add_up():
    boons = [{"name": f"boon {n}", "health": 100_000, "rolls": 100_000, "speed": 100} for n in range(64)]
    scenario = fight({**armed(1), "health": 100_000, "state": {"conditions": boons}})
    assert events(scenario, "fight_started")[0].combatants[0].health == 6_500_000
    assert [turn.ap for turn in events(scenario, "turn_started")] == [110, 0]  # Speed from conditions stops at 100.
    assert events(scenario, "damaged")[0].damage == 6_400_001


def test_the_longest_roll_is_logged_in_full():
    hero = armed("100d2", advantage=2, durability=1)
    (reroll,) = events(fight(hero, tactics={"style": "simple", "sacrifice_weapon": "on_miss"}), "weapon_sacrificed")
    assert [sum(not die.exploded for die in roll.dice) for roll in reroll.damage] == [100] * 3


def test_an_attack_that_sets_off_thousands_of_abilities_comes_in_small_pages():
    """Each of 16 enemies replies, and every reply sets off 15 abilities of each of the 16 on the other side."""
    reply = {"when": "attacks", "who": "enemy", "attack": "melee"}
    hinder = {"when": "attacks", "who": "enemy", "modify": {"damage": "10d2!", "rolls": -100_000}}
    member = {"health": 100_000, "tactics": "simple", "abilities": [reply, *[hinder] * 15]}
    request = ReplayRequest(scenario_text=crowd(member, 16))
    with ThreadPool(1) as pool:
        sizes = [page.ByteSize() for page in itertools.islice(replay(request, pool, Cancel()), 50)]
    assert len(sizes) == 50
    assert max(sizes) < 100_000


def test_the_changes_of_128_allies_to_one_attack_add_up():
    boost = {"when": "attacks", "who": "ally", "modify": {"rolls": 100_000, "damage": 100_000}}
    party = [armed(1), {"count": 128, "speed": -100, "abilities": [boost] * 16}]
    assert events(fight(party), "damaged")[0].damage == 1 + 128 * 16 * 200_000


def test_the_most_actions_and_attacks_make_ten_thousand_attacks():
    hero = {**armed("1000*100", attacks=100), "actions": 100}
    (dealt,) = fracas_sim.estimate(fight(hero), fights=1).sides[0].members
    assert dealt.damage_dealt.mean == 100 * 100 * 100_000


def test_granted_actions_for_the_next_turn_do_not_add_up():
    spur = {"when": "turn_starts", "radius": 1, "grant_actions": 100}
    party = [{"at": [0, 0], "abilities": [spur] * 16}, {"at": [0, 0], "actions": 100}]
    assert events(fight(party, {**DUMMY, "at": [1, 0]}), "turn_started")[1].actions == 200
