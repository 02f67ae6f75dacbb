"""`tactical` does more than attack where that pays, and not where it does not."""

import pytest

import fracas_sim
from fracas.v1.replay_pb2 import Acted
from support.helpers import armed, events, fight

TOUGH = {"name": "Foe", "health": 30, "threshold": 8}
GUNNER = {**TOUGH, "weapons": [{"damage": "3d8", "range": 30}]}
COVER = {"kind": "cover", "min": [0, 2], "max": [1, 3]}


def first_turn_events(party, foes, **top):
    """The kinds of the events of the party's first member in its first turn."""
    done = []
    for event in fracas_sim.replay(fight(party, foes, "tactical", **top)):
        if event.turn == 1 and event.combatant.index == 0:
            kind = event.WhichOneof("kind")
            done.append(Acted.Kind.Name(event.acted.kind).removeprefix("KIND_").lower() if kind == "acted" else kind)
    return done


def test_it_holds_a_shooter_and_not_a_brawler():
    hero = {**armed("1d4", ap=4), "attributes": {"vigor": 5}}
    assert "grapple" in first_turn_events(hero, GUNNER)
    assert "grapple" not in first_turn_events(hero, {**TOUGH, "weapons": [{"damage": "3d8"}]})


def test_it_seizes_a_great_weapon_unless_its_owner_is_about_to_drop():
    hero, foe = armed("2d6", ap=4), {**TOUGH, "weapons": [{"damage": "4d8", "durability": 3}]}
    assert "seize" in first_turn_events(hero, foe)
    assert "seize" not in first_turn_events(hero, {**foe, "health": 1, "threshold": 3})


def test_it_escapes_to_shoot_and_stays_to_stab():
    held = {"state": {"held_by": "Foe"}}
    assert "escape" in first_turn_events({**armed("3d8", ap=4, range=9), **held}, TOUGH)
    assert "escape" not in first_turn_events({**armed("3d8", ap=4), **held}, TOUGH)


def test_it_assists_with_ap_that_it_cannot_bank():
    def assists(speed):
        party = [{**armed("3d6", ap=10, range=9), "speed": speed, "state": {"aiming_at": "Foe"}}, armed("9d6", range=9)]
        return "assist" in first_turn_events(party, {**TOUGH, "speed": -100}, distance=5)

    assert (assists(4), assists(9)) == (False, True)


def test_it_aims_its_last_bullet_and_fires_two_plain_ones():
    hero, foe = armed("2d6", range=9, skill=2), {"health": 40}
    assert first_turn_events({**hero, "bullets": 1}, foe, rules="dallaire", distance=5)[1:3] == ["aim", "attacked"]
    assert "aim" not in first_turn_events({**hero, "bullets": 9}, foe, rules="dallaire", distance=5)


def test_it_dodges_with_an_action_that_buys_no_attack_if_enemies_can_reach_it():
    waiting = {**armed("2d6"), "plan": "hold"}
    assert "dodge" in first_turn_events(waiting, GUNNER, rules="dallaire", distance=25)
    assert "dodge" not in first_turn_events(waiting, armed("3d8"), rules="dallaire", distance=25)


def test_with_only_a_melee_weapon_it_does_not_run_from_an_enemy_who_could_strike_first():
    moves = events(fight(armed("2d6", ap=4), armed("3d8", ap=4), "tactical", distance=9), "moved")
    assert all(move.to.x >= 0 for move in moves)


def test_it_lets_a_brawler_make_the_last_walk_and_rushes_a_shooter():
    for foe, stops_at in (armed("2d6"), 7), (GUNNER, 4):
        scenario = fight(armed("2d6"), foe, "tactical", rules="punkapocalyptic", distance=14)
        stops = [e.moved.to.x for e in fracas_sim.replay(scenario) if e.turn == 1 and e.moved.metres]
        assert 14 - stops[-1] == stops_at


def test_it_shoots_and_backs_away_from_a_brawler():
    for foe, after in (armed("2d6"), ["moved"]), (GUNNER, []):
        done = first_turn_events(armed("1d2", range=20), {**foe, "health": 30}, rules="serenity", distance=4)
        assert [kind for kind in done if kind in ("attacked", "moved")] == ["attacked", *after]


@pytest.mark.parametrize("rules", ["dallaire", "punkapocalyptic"])
@pytest.mark.parametrize(
    "delay", [{"condition": "stunned"}, {"push": 6}, {"condition": {"name": "hex", "rolls": -2, "turns": 1}}]
)
def test_alone_it_does_not_trade_its_turns_for_the_enemys(delay, rules):
    def wins(abilities):
        scenario = fight(
            {**armed("2d6"), "abilities": abilities}, armed("2d6"), "tactical", rules=rules, round_limit=50
        )
        return fracas_sim.estimate(scenario, fights=1_000).sides[0].win.value

    assert wins([{**delay, "range": 6}]) > wins([]) - 0.05


def test_it_bombs_a_nearby_crowd_despite_many_distant_enemies():
    bomber = {"weapons": [{"damage": "1d4"}, {"name": "bomb", "damage": "2d6", "range": 9, "blast": 2}]}
    foes = [{"count": 20, "at": [60, 0]}, {"count": 6, "at": [8, 0]}]
    assert events(fight(bomber, foes, "tactical"), "attacked")[0].weapon.name == "bomb"


def test_it_recovers_when_nearly_down_unless_it_can_finish_the_fight():
    hero = {**armed("2d6"), "health": 20, "grit": 1, "state": {"health_lost": 17}}
    assert "recover" in first_turn_events(hero, {"health": 60}, rules="punkapocalyptic")
    assert "recover" not in first_turn_events(
        hero, {"health": 2, "weapons": [{"damage": "3d6"}]}, rules="punkapocalyptic"
    )


@pytest.mark.parametrize("rules", ["wasteland", "dallaire", "punkapocalyptic", "serenity"])
def test_it_takes_cover_from_shooters_only(rules):
    def ends_in_cover(foe):
        scenario = fight(armed("1d8", ap=4, range=30), foe, "tactical", rules=rules, distance=20, ground=[COVER])
        return any(event.turn == 1 and event.moved.in_cover for event in fracas_sim.replay(scenario))

    assert ends_in_cover(GUNNER)
    assert not ends_in_cover({**TOUGH, "weapons": [{"damage": "3d8"}]})


def test_it_hides_with_ap_that_buy_no_further_shot():
    sniper = {**armed("3d8", ap=6, range=30), "at": [0, 2]}
    top = {"distance": 20, "ground": [COVER], "house_rules": {"bonus_ap_cap": 0}}
    assert first_turn_events(sniper, GUNNER, **top)[1:3] == ["attacked", "hide"]
    assert "hide" not in first_turn_events(sniper, TOUGH, **top)


@pytest.mark.parametrize("kind", ["difficult", "climb"])
def test_it_goes_around_slow_ground_unless_that_is_further(kind):
    def crosses(south):
        ground = [{"kind": kind, "min": [3, south], "max": [7, 40]}]
        scenario = fight(
            armed("2d6", ap=4), {**TOUGH, "speed": -100}, "tactical", distance=10, ground=ground, round_limit=2
        )
        return bool(events(scenario, "checked")) or any(move.difficult_metres for move in events(scenario, "moved"))

    assert not crosses(-1)
    assert crosses(-40)


def test_it_throws_a_bomb_at_a_crowd_and_not_at_a_friend():
    bomber = {"weapons": [{"name": "gun", "damage": "2d6", "range": 9}, {"name": "bomb", "damage": "2d6", "range": 9}]}
    bomber["weapons"][1] |= {"blast": 2, "shots": 1}
    crowd = {"count": 3, "threshold": 6}
    for friend, first in ({"at": [0, 1]}, "bomb"), ({"at": [7, 1], **armed("9d6")}, "gun"):
        assert events(fight([bomber, friend], crowd, "tactical", distance=8), "attacked")[0].weapon.name == first


def test_it_knocks_down_a_barricade_only_if_its_plan_says_so_and_that_shelters_someone():
    foes = [{**GUNNER, "at": [19, 0]}, {"name": "Wall", "traits": "object", "health": 1, "threshold": 2, "at": [8, 0]}]
    for x, is_planned, first in (19, True, "Wall"), (25, True, "Foe"), (19, False, "Foe"):
        ground = [{"kind": "cover", "min": [x, 0], "max": [x, 0], "object": "Wall"}]
        scenario = fracas_sim.load_scenario(fight(armed("2d6", ap=4, range=30), foes, "tactical", ground=ground))
        scenario.sides[0].plan.targets.add(name="Wall", first=is_planned, judged=not is_planned)
        assert events(scenario, "attacked")[0].target.label == first


@pytest.mark.parametrize(
    ("ability", "good", "pointless"),
    [
        ({"heal": 3, "range": 6}, {"state": {"down": True}}, {}),
        (
            {"condition": {"name": "brave", "rolls": 4}, "range": 6},
            {},
            {"state": {"conditions": [{"name": "brave", "rolls": 4}]}},
        ),
        ({"grant_ap": 5, "range": 6, "ap": 1}, {}, {"state": {"bonus_ap": 5}}),
    ],
    ids=["heal", "condition", "grant"],
)
def test_it_helps_an_ally_who_needs_it(ability, good, pointless):
    def helps(ally):
        party = [{**armed("1d4", ap=4), "abilities": [ability]}, {**armed("4d8", ap=4), "name": "Ally", **ally}]
        return "Ally" in [use.target.label for use in events(fight(party, TOUGH, "tactical"), "ability_used")]

    assert helps(good)
    assert not helps(pointless)


@pytest.mark.parametrize("effect", [{"condition": "stunned"}, {"damage": "4d8"}, {"push": 12}])
def test_it_uses_an_ability_on_a_dangerous_enemy_unless_it_would_not_work(effect):
    foe = {**TOUGH, "weapons": [{"damage": "3d8"}]}
    assert "ability_used" in first_turn_events({**armed("2d6", ap=4), "abilities": [effect]}, foe)
    hopeless = {**effect, "roll": {"difficulty": 40}}
    assert "ability_used" not in first_turn_events({**armed("2d6", ap=4), "abilities": [hopeless]}, foe)


def test_it_pulls_a_shooter_into_reach():
    done = first_turn_events({**armed("3d8", ap=4), "abilities": [{"range": 12, "pull": 12}]}, GUNNER, distance=12)
    assert (done[1], "moved" in done) == ("ability_used", False)


def with_objective(objective, **top):
    scenario = fracas_sim.load_scenario(fight(armed("2d6", ap=4), TOUGH, "tactical", **top))
    scenario.sides[0].objectives.add(**objective)
    return scenario


@pytest.mark.parametrize("goal", ["effort", "successes"])
def test_it_takes_up_a_task_that_is_quicker_than_the_fight(goal):
    for needed, works in (2, True), (200, False):
        assert bool(events(with_objective({goal: needed, "at": {"x": -2, "y": 0}}), "acted")) == works


def test_it_holds_its_ground_when_it_only_has_to_last():
    for rounds, advances in (3, False), (50, True):
        scenario = with_objective({"rounds": rounds}, distance=30)
        assert any(e.turn == 1 and e.HasField("moved") for e in fracas_sim.replay(scenario)) == advances
