"""With no round limit, a fight is played to a finish."""

import pytest

import fracas_sim
from support.helpers import DUMMY, armed, fight, validation_errors
from support.small_fights import each_turn, far_fight, hero, idle_foe, victim, with_side


def ending(scenario):
    """For a fight with no dice in it: the chances to win and to draw, and the last round."""
    result = fracas_sim.estimate(scenario, fights=3)
    assert result.rounds.min == result.rounds.max
    return result.sides[0].win.value, result.draw.value, result.rounds.max


def chipping(health, **top):
    """The hero takes 1 health a round."""
    return fight(armed(5), victim(health=health), **{"round_limit": None, **top})


@pytest.mark.parametrize(("health", "expected"), [(51, (1, 0, 51)), (1000, (1, 0, 1000)), (1001, (0, 1, 1000))])
def test_c7_a_fight_goes_on_while_health_is_lost_for_up_to_1000_rounds(health, expected):
    assert ending(chipping(health)) == expected


@pytest.mark.parametrize("rules", ["flare_fall", "dallaire", "punkapocalyptic", "serenity"])
def test_c7_each_kind_of_harm_is_progress(rules):
    scenario = far_fight(hero(each_turn(damage=1, range=9_000)), idle_foe(health=120), rules=rules, round_limit=None)
    result = fracas_sim.estimate(scenario, fights=20)
    assert result.draw.value == 0
    assert result.rounds.min > 50


def test_c7_a_stalemate_is_50_rounds_from_the_last_loss_of_health():
    assert ending(fight(armed(0), round_limit=None)) == (0, 1, 50)
    runs_dry = {**armed(5, range=9_000), "bullets": 30}
    assert ending(far_fight(runs_dry, victim(health=99), round_limit=None)) == (0, 1, 80)


def test_c7_damage_under_a_threshold_is_no_progress():
    scenario = fight(armed(4), victim(), round_limit=None)
    assert ending(scenario) == (0, 1, 50)
    assert "stalemate of 50 rounds" in fracas_sim.estimate(scenario, fights=3).warnings[-1].message


def test_c7_a_given_limit_is_the_only_one():
    assert ending(chipping(99, round_limit=60)) == (0, 1, 60)
    assert ending(fight(armed(0), round_limit=70)) == (0, 1, 70)


def test_c7_an_attacker_has_50_rounds_unless_it_is_given_more():
    assert ending(chipping(60, attacker="Crew")) == (0, 0, 50)
    assert ending(chipping(60, attacker="Crew", round_limit=60)) == (1, 0, 60)


def test_c7_g6_an_objective_that_advances_is_progress():
    task = {"at": [0, 0], "successes": 200, "ap": 10, "test": {"difficulty": 0}}
    working = with_side(far_fight({}, DUMMY, "tactical", round_limit=None), objectives=[task])
    lasting = with_side(far_fight(DUMMY, DUMMY, round_limit=None), objectives=[{"rounds": 80}])
    assert (ending(working), ending(lasting)) == ((1, 0, 200), (1, 0, 80))


@pytest.mark.parametrize("turn", [20, 101, 159])
def test_c7_an_export_ends_when_its_fight_did(turn):
    scenario = far_fight({**armed(5, range=9_000), "bullets": 30}, victim(health=99), round_limit=None)
    assert ending(fracas_sim.export_turn(scenario, turn).scenario_text) == (0, 1, 80)


def test_c7_a_fight_in_progress_counts_from_its_last_progress():
    def stalled(**progress):
        return fight(armed(0), round_limit=None, progress=progress)

    assert ending(stalled(round=70)) == (0, 1, 119)
    assert ending(stalled(round=70, last_progress=20)) == (0, 1, 70)
    assert "already a draw" in validation_errors(stalled(round=70, last_progress=19))[0].message
    assert "later than" in validation_errors(stalled(round=70, last_progress=71))[0].message
