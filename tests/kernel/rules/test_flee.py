"""Fleeing, surrendering, and an attacker that runs out of time."""

import json

import pytest

import fracas_sim
from fracas.v1.replay_pb2 import Acted
from fracas_cli.story import narrate
from support.helpers import DUMMY, armed, fight, validation_errors
from support.small_fights import (
    each_turn,
    event_kinds,
    event_subjects,
    events_of,
    far_fight,
    hero,
    idle_foe,
    victim,
    with_conditions,
)

FLEE, SURRENDER = {"script": ["flee"]}, {"script": ["surrender"]}


def estimate(scenario):
    return fracas_sim.estimate(scenario, fights=10)


def story_text(scenario):
    return "\n".join(narrate(fracas_sim.replay(scenario)))


def test_c14_fleeing_takes_a_walk_to_the_edge_and_is_not_going_down():
    """The edge is 12 m off, and it has 10 AP a turn."""
    scenario = fight(hero(state={"health_lost": 1}), tactics=FLEE, round_limit=9)
    assert [(move.to.x, move.to.y) for move in events_of(scenario, "moved")] == [(-10, 0), (-12, 0)]
    result = estimate(scenario)
    runner = result.sides[0].members[0]
    assert (runner.fled.value, runner.surrendered.value, runner.down.value, runner.health_lost.mean) == (1, 0, 0, 0)
    assert (result.sides[1].win.value, result.rounds.mean, result.wipe.value, result.lose_anyone.value) == (1, 2, 0, 0)
    assert "Flees the field." in story_text(scenario)
    assert "Hero (fled with 2 health)" in story_text(scenario)


def test_c14_the_held_cannot_flee_even_from_the_edge_but_may_surrender():
    progress = {"field": {"min": [0, 0], "max": [9, 9]}}
    tactics = {"script": ["flee", "surrender"]}
    for state, kind in ({}, Acted.KIND_FLEE), ({"held_by": "Dummy"}, Acted.KIND_SURRENDER):
        scenario = fight(hero(state=state), tactics=tactics, progress=progress)
        assert [act.kind for act in events_of(scenario, "acted")] == [kind]


def test_c14_whoever_has_left_is_not_attacked_caught_or_healed():
    quitter = victim(name="Quitter", tactics=SURRENDER, state={"health_lost": 1})
    medic = victim(name="Medic", abilities=[each_turn(heal=1, radius=9)])
    scenario = fight(armed(5, range=9, blast=1), [quitter, medic], {"script": ["attack with weapon 1"]}, first="Foes")
    scenario = scenario.replace('"distance": 1', '"distance": 5')
    assert (event_subjects(scenario, "damaged"), event_subjects(scenario, "healed")) == (["Medic"], [])
    assert estimate(scenario).sides[1].members[0].surrendered.value == 1


def test_c14_leaving_spends_no_luck_and_rolls_for_no_death():
    data = json.loads(far_fight(hero(state={"health_lost": 5}), idle_foe(), SURRENDER, rules="punkapocalyptic"))
    data["sides"][0]["luck_tokens"] = 3
    assert event_kinds(json.dumps(data)) == ["fight_started", "turn_started", "acted", "fight_ended"]


def test_c14_a_party_is_not_wiped_out_if_one_got_away():
    party = [
        hero(tactics=SURRENDER),
        {"name": "Doomed", "health": 1, **with_conditions({"name": "bleeding", "damage": 1})},
    ]
    result = estimate(fight(party))
    assert (result.sides[1].win.value, result.lose_anyone.value, result.wipe.value) == (1, 1, 0)


def test_c14_an_export_says_who_has_left():
    scenario = fight([hero(tactics=SURRENDER, state={"health_lost": 1}), {"name": "Stayer"}])
    exported = fracas_sim.export_turn(scenario, 2).scenario_text
    assert "state: {health_lost: 1, left: surrendered}" in exported
    assert story_text(exported).count("Hero (surrendered with 2 health)") == 2
    assert "Turn order: Stayer, Dummy." in story_text(exported)
    assert "cannot leave" in validation_errors(fight([hero(state={"left": "fled", "down": True}), {}]))[0].message


@pytest.mark.parametrize(
    ("attacker", "wins", "ending"),
    [
        (None, [0, 0], "count as draws"),
        ("Crew", [0, 1], 'count as losses for the attacker, "Crew"'),
        ("foes", [1, 0], 'count as losses for the attacker, "Foes"'),
    ],
)
def test_c7_an_attacker_loses_at_the_round_limit(attacker, wins, ending):
    scenario = fight({}, attacker=attacker, round_limit=3)
    result = estimate(scenario)
    assert [side.win.value for side in result.sides] == wins
    assert result.warnings[-1].message == f"10 of 10 fights reached the round limit of 3, and {ending}"
    assert events_of(scenario, "fight_ended")[0].out_of_time
    assert ("runs out of time after round 3" in story_text(scenario)) == bool(attacker)


def test_c7_an_attacker_may_win_in_the_last_round_and_two_defenders_draw():
    (end,) = events_of(fight(armed(15), victim(), attacker="Crew"), "fight_ended")
    assert (end.HasField("winner"), end.winner, end.out_of_time) == (True, 0, False)
    three = json.dumps({"attacker": "Side 1", "round_limit": 1, "sides": [{"members": [DUMMY]}] * 3})
    assert estimate(three).draw.value == 1
    assert 'did you mean "Crew"' in validation_errors(fight({}, attacker="Crw"))[0].message


def test_an_export_keeps_how_long_it_has_been_quiet():
    quiet = fracas_sim.export_turn(far_fight({}, DUMMY, round_limit=9), 7).scenario
    assert (quiet.progress.round, quiet.progress.quiet_rounds, quiet.progress.attacked) == (4, 3, False)
    assert fracas_sim.export_turn(quiet, 3).scenario.progress.quiet_rounds == 4
    loud = fracas_sim.export_turn(fight(armed(1), round_limit=9), 2).scenario
    assert (loud.progress.quiet_rounds, loud.progress.attacked) == (0, True)
    assert fracas_sim.export_turn(loud, 2).scenario.progress.HasField("quiet_rounds") is False
