"""Members who arrive in a later round, or are summoned."""

import pytest
from icepool import d

from support.helpers import armed, fight
from support.small_fights import (
    abilities_used,
    attacks_made,
    bystander,
    chance_at_least,
    damage_taken,
    each_turn,
    estimate,
    event_subjects,
    events_of,
    member_results,
    replay_events,
    script,
    turn_summaries,
)
from support.small_maps import room

HERO = bystander("Hero", 0)


def arrivals(scenario):
    """The round, the label and the square of each."""
    arrived = [event for event in replay_events(scenario) if event.HasField("arrived")]
    return [(event.round, event.combatant.label, event.arrived.at.x, event.arrived.at.y) for event in arrived]


def caller(x=5, **ability):
    return bystander("Caller", x, 0, each_turn(**{"name": "call", "summon": {"count": 1}, **ability}))


def imps(*names, **stats):
    return [{"name": name, "summoned_by": "call", "tactics": script("end turn"), **stats} for name in names]


def test_n6_a_reinforcement_stands_at_its_place_and_has_its_turn_in_the_usual_order():
    scenario = fight(HERO, [bystander("Late", 7, 2, arrives=2), bystander("Foe", 5)], round_limit=2)
    assert arrivals(scenario) == [(2, "Late", 7, 2)]
    assert event_subjects(scenario, "turn_started") == ["Hero", "Foe", "Hero", "Late", "Foe"]
    assert [combatant.absent for combatant in events_of(scenario, "fight_started")[0].combatants] == [0, 1, 0]


def test_n6_nothing_affects_the_absent():
    bomber = {**armed(5, range=9, blast=2), "abilities": [each_turn(damage=1, radius=99)]}
    scenario = fight(bomber, [bystander("Late", 4, arrives=2), bystander("Foe", 5)])
    assert damage_taken(scenario) == [("Foe", 1), ("Foe", 5)]


def test_n6_the_absent_set_off_nothing_and_scripts_do_not_count_them():
    late = bystander("Late", 4, 0, {"when": "round_ends", "damage": 1}, arrives=2)
    scenario = fight(armed(0, range=9), [late, bystander("Foe", 5)], script(("enemies = 1", "attack")), round_limit=2)
    assert (turn_summaries(scenario), damage_taken(scenario)) == (["attack", ""], [("Foe", 0), ("Hero", 1)])


def test_n6_c7_a_reinforcement_keeps_its_side_in_the_fight():
    foes = [bystander("Foe", 5, health=1), bystander("Late", 5, health=1, arrives=4)]
    result = estimate(fight(armed(1, range=9), foes, round_limit=9))
    assert (result.sides[0].win.value, result.rounds.mean) == (1, 4)


def test_n6_whoever_is_still_absent_at_the_end_is_not_down():
    result = estimate(fight(armed(1, range=9), [bystander("Foe", 5, health=1), bystander("Late", 5, arrives=2)]))
    assert [(foe.down.value, foe.absent.value) for foe in result.sides[1].members] == [(1, 0), (0, 1)]
    assert result.draw.value == 1


@pytest.mark.parametrize(("arrives", "winner", "last_round"), [(7, 0, 7), (50, 0, 50), (51, None, 50)])
def test_n6_c7_with_nobody_present_rounds_pass_and_count_toward_a_stalemate(arrives, winner, last_round):
    gunner, foe = {**armed(1, range=9), "arrives": arrives}, bystander("Foe", 5, health=1, arrives=arrives)
    last = replay_events(fight(gunner, foe, round_limit=None))[-1]
    assert (last.fight_ended.winner if last.fight_ended.HasField("winner") else None) == winner
    assert last.round == last_round


def test_n6_reinforcements_arrive_in_listed_order_before_the_round_starts():
    aura = {"when": "round_starts", "damage": 1, "radius": 99}
    foes = [bystander("A", 5, arrives=2), bystander("B", 4, arrives=2, speed=9)]
    scenario = fight(bystander("Hero", 0, 0, aura), foes, round_limit=2, first=None)
    assert (event_subjects(scenario, "arrived"), damage_taken(scenario)) == (["A", "B"], [("A", 1), ("B", 1)])


def test_n6_s2_the_absent_roll_initiative_with_everyone_else():
    foes = [bystander("Foe", 5), bystander("Late", 5, arrives=3)]
    scenario = fight(HERO, foes, rules="serenity", first=None)
    assert event_subjects(scenario, "rolled") == ["Hero", "Foe", "Late"]


def test_n6_m5_one_whose_place_is_taken_stands_on_the_nearest_free_square():
    """The hero walks to the east end of a corridor, so only the square before that is next to it."""
    walker = bystander("Hero", 0, tactics=script("move to 5, 0"))
    scenario = fight(walker, bystander("Late", 5, arrives=2), map=room(6, 1), distance=None, round_limit=2)
    assert arrivals(scenario) == [(2, "Late", 4, 0)]


def test_n6_a_summons_brings_the_first_absent_members_until_there_are_none():
    scenario = fight(HERO, [caller(summon={"count": 2}), *imps("A", "B", "C")], round_limit=4)
    assert arrivals(scenario) == [(1, "A", 5, 0), (1, "B", 5, 0), (2, "C", 5, 0)]
    assert abilities_used(scenario) == ["call", "call"]


def test_n6_a_summons_may_roll_its_count():
    found = member_results(fight(HERO, [caller(summon={"count": "1d4"}), *imps("A", "B", "C", "D")]), 1)
    assert [1 - imp.absent.value for imp in found[1:]] == [chance_at_least(d(4), n) for n in (1, 2, 3, 4)]


def test_n6_a_summons_calls_only_its_own_members_on_its_own_side():
    other = bystander("Other", 9, 0, {"name": "howl", "summon": {"count": 1}})
    party = [{**other, "name": "Hero", "abilities": [{"name": "call", "summon": {"count": 1}}]}, *imps("Ours")]
    foes = [other, *imps("Wolf", summoned_by="howl"), caller(summon={"count": 3}), *imps("Imp")]
    assert event_subjects(fight(party, foes), "arrived") == ["Imp"]


def test_n6_the_summoned_stand_at_their_own_place_or_on_the_target():
    foes = [caller(summon={"count": 2}, target="enemy"), *imps("Placed", at=[8, 3]), *imps("Unplaced")]
    assert arrivals(fight(bystander("Hero", 1, 2), foes)) == [(1, "Placed", 8, 3), (1, "Unplaced", 1, 2)]


def test_n6_the_summoned_act_in_this_round_if_their_place_is_still_to_come():
    foes = [*imps("Before"), caller(summon={"count": 2}), *imps("After")]
    turns = event_subjects(fight(HERO, foes, round_limit=2), "turn_started")
    assert turns == ["Hero", "Caller", "After", "Hero", "Before", "Caller", "After"]


def test_n6_c7_one_who_was_never_summoned_does_not_keep_its_side_in_the_fight():
    result = estimate(fight(armed(1, range=9), [{**caller(), "health": 1}, *imps("Imp")], round_limit=9))
    imp = result.sides[1].members[1]
    assert (result.sides[0].win.value, result.rounds.mean, imp.absent.value, imp.down.value) == (1, 1, 1, 0)


def test_n6_nobody_is_summoned_twice():
    scenario = fight(armed(5, range=9), [caller(), *imps("Imp", at=[2, 0], health=1)], round_limit=4)
    assert event_subjects(scenario, "arrived") == ["Imp"]
    assert [target for _, target in attacks_made(scenario)] == ["Caller", "Imp", "Caller", "Caller"]


def test_n6_n9_a_summons_as_its_owner_goes_down_keeps_the_fight_going():
    slime = {**caller(when="goes_down"), "health": 1}
    result = estimate(fight(armed(5, range=9), [slime, *imps("Blob", health=1)], round_limit=9))
    assert (result.sides[0].win.value, result.rounds.mean) == (1, 2)


@pytest.mark.parametrize(
    ("ability", "added"),
    [
        ({"summon": {"from": "Gutter Imp"}}, 3),
        ({"summon": {"from": "Gutter Imp", "count": "1d4"}, "uses": 2}, 2 * 4),
        ({"summon": {"from": "Gutter Imp", "limit": 5}}, 5),
    ],
)
def test_n6_a_summons_from_the_bestiary_adds_as_many_as_its_uses_could_call(ability, added):
    (start,) = events_of(fight(HERO, caller(**ability), rules="dallaire"), "fight_started")
    assert [combatant.absent for combatant in start.combatants] == [False, False] + [True] * added
