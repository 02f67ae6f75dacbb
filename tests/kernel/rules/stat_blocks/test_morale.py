"""Members who flee or surrender, whatever their style."""

import pytest
from icepool import d

from support.helpers import armed, fight
from support.small_fights import (
    ROOTED,
    attacks_made,
    bystander,
    chance,
    each_turn,
    event_subjects,
    events_of,
    member_results,
    replay_events,
    script,
    turn_summaries,
)
from support.small_maps import room

FOE = bystander("Foe", 5)
SURRENDER = {"when": "health < 50%", "outcome": "surrender"}


def coward(morale="health < 50%", lost=6, state=(), **stats):
    """It has 10 health, and would otherwise shoot once a turn."""
    state = {"health_lost": lost, **dict(state)}
    return {**armed(0, range=99), "health": 10, "morale": morale, "state": state, **stats}


@pytest.mark.parametrize(("lost", "turn"), [(5, "attack"), (6, "surrender")])
def test_n10_it_surrenders_as_its_turn_starts_if_its_test_holds(lost, turn):
    scenario = fight(coward(SURRENDER, lost), FOE)
    assert turn_summaries(scenario) == [turn]
    (result,) = member_results(scenario)
    assert (result.surrendered.value, result.down.value) == (turn == "surrender", 0)


@pytest.mark.parametrize("tactics", ["simple", "random", "tactical", "lookahead", script("attack")])
def test_n10_c14_it_spends_its_turns_walking_to_the_nearest_edge_whatever_its_style(tactics):
    """The edge is 12 m off, and it has 10 AP a turn."""
    scenario = fight(coward(), FOE, tactics, round_limit=9)
    assert turn_summaries(scenario) == ["move", "move flee"]
    assert [move.metres for move in events_of(scenario, "moved")] == [10, 2]


def test_n10_morale_breaks_for_good():
    scenario = fight(coward("round = 2"), FOE, round_limit=9)
    assert turn_summaries(scenario) == ["attack", "move", "move flee"]
    assert event_subjects(scenario, "morale_broken") == ["Hero"]


def test_n10_a_check_keeps_it_fighting_for_one_turn():
    morale = {**SURRENDER, "check": "presence"}
    (result,) = member_results(fight(coward(morale, attributes={"presence": 3}), FOE, round_limit=2))
    assert result.surrendered.value == chance(1 - (d(12) + 3).probability(">=", 10) ** 2)


def test_n10_it_is_read_after_the_triggers_of_the_turn():
    assert turn_summaries(fight(coward(SURRENDER, abilities=[each_turn(heal=1)]), FOE)) == ["attack"]


def test_n10_it_is_not_read_in_a_lost_turn():
    events = replay_events(fight(coward(SURRENDER, state={"conditions": ["stunned"]}), FOE, round_limit=9))
    assert [event.round for event in events if event.HasField("morale_broken")] == [2]


def test_n10_one_who_gives_up_can_break_the_next():
    party = [coward(SURRENDER), coward({**SURRENDER, "when": "allies = 0"}, lost=0, name="Last")]
    assert event_subjects(fight(party, FOE), "morale_broken") == ["Hero", "Last"]


def test_n10_a_fight_in_progress_states_who_is_fleeing():
    scenario = fight(coward(lost=0, state={"fleeing": True}), FOE, round_limit=9)
    assert turn_summaries(scenario) == ["move", "move flee"]


def test_n10_g1_the_held_try_to_escape_first():
    """It stands on the edge, and has the AP for two tries. A d12 reaches 7 half of the time."""
    top = {"progress": {"field": {"min": [0, 0], "max": [9, 9]}}}
    (held,) = member_results(fight(coward(state={"held_by": "Foe"}), bystander("Foe", 1), **top))
    assert (held.fled.value, held.surrendered.value) == (chance(3 / 4), 0)


@pytest.mark.parametrize(("x", "withdraws"), [(1, True), (5, False)])
def test_n10_n7_it_withdraws_where_that_spares_it_a_free_attack(x, withdraws):
    scenario = fight(coward(), bystander("Foe", x), rules="punkapocalyptic")
    assert (turn_summaries(scenario)[0].startswith("withdraw move"), attacks_made(scenario)) == (withdraws, [])


def cell(**door):
    """A room 3 m each way in the middle of the map, with a window to the east and any door to the west."""
    walls, west = [[2, 2, 5, 2], [2, 5, 5, 5]], [2, 2, 2, 5]
    parts = {"walls": walls, "doors": [{"line": west, **door}]} if door else {"walls": [*walls, west]}
    return room(7, 7, windows=[[5, 2, 5, 5]], **parts)


def test_n10_m4_on_a_map_it_opens_the_doors_on_its_way_to_the_edge():
    scenario = fight(coward(at=[3, 3]), bystander("Foe", 6, 6), map=cell(state="closed"), distance=None)
    assert turn_summaries(scenario) == ["move open move flee"]
    assert [move.metres for move in events_of(scenario, "moved")] == [1, 2]


def test_n10_with_no_way_to_an_edge_it_surrenders():
    scenario = fight(coward(at=[3, 3]), bystander("Foe", 6, 6), map=cell(), distance=None)
    assert turn_summaries(scenario) == ["surrender"]


def test_n10_one_who_cannot_move_for_now_does_nothing_else():
    rooted = coward(state={"conditions": [{**ROOTED, "turns": 1}]})
    assert turn_summaries(fight(rooted, FOE, round_limit=9)) == ["", "move", "move flee"]
