import pytest

from fracas.v1.findings_pb2 import TuneResult
from support.helpers import armed, fight
from support.study_helpers import contains, d4_reaches, error_message, exact, load_case, run_study

ONE_DIE = "F3-one-exploding-die"


@pytest.mark.parametrize(
    ("name", "path", "measure", "field", "answer"),
    [
        (ONE_DIE, "R1.threshold", "win", "sides.0.win.value", "10"),
        ("A3-armour-to-survive", "C1.armour.durability", "win", "sides.0.win.value", "6"),
        ("A3-armour-always", "R1.health", "rounds", "rounds.mean", "4"),
        ("T-two-against-one", "R2.count", "win", "sides.0.win.value", "1"),
    ],
)
def test_it_finds_the_value_behind_an_exact_answer(name, path, measure, field, answer):
    study = {"vary": path, "measure": measure, "target": exact(name, field)}
    tune = run_study(name, set={path: 2}, fights=20_000, confidence=0.999, tune=study).tune
    assert (tune.value, tune.verdict, tune.not_monotonic) == (answer, TuneResult.VERDICT_REACHED, False)
    assert contains(getattr(tune.confirmation.figures, measure), exact(name, field))
    assert tune.points[tune.confirmation.index].value == answer
    assert tune.confirmation.figures != tune.points[tune.confirmation.index].figures


def test_a_long_axis_is_searched_and_not_played_through():
    tune = run_study(
        ONE_DIE, set={"w1.damage": "1d4+700"}, tune={"vary": {"R1.threshold": "1..1000"}, "target": 50}
    ).tune
    assert tune.value == "703"
    assert len(tune.points) < 40


def test_a_target_between_two_values():
    result = run_study(ONE_DIE, tune={"vary": {"R1.threshold": "1..9"}, "target": "65%"})
    assert (result.tune.value, result.tune.verdict) == ("2", TuneResult.VERDICT_BETWEEN)
    assert "No value gives 65%: 2 gives 7" in result.conclusions[0]


def test_a_target_out_of_reach():
    result = run_study(ONE_DIE, confidence=0.999, tune={"vary": {"R1.threshold": "6..30"}, "target": "70%"})
    assert (result.tune.value, result.tune.verdict) == ("6", TuneResult.VERDICT_OUT_OF_REACH)
    assert contains(result.tune.confirmation.figures.win, d4_reaches(6))
    assert "out of reach from 6 to 30" in result.conclusions[0]


def test_too_few_fights_leave_it_uncertain():
    tune = run_study(ONE_DIE, fights=100, tune={"vary": {"R1.threshold": "1..9"}, "target": 0.5}).tune
    assert tune.verdict == TuneResult.VERDICT_UNCERTAIN


def test_a_non_monotonic_response_is_reported():
    duellist = {**armed("50", ap=4), "health": 1}
    result = run_study(fight(duellist, duellist, round_limit=9), tune={"vary": {"distance": "1..30"}, "target": "99%"})
    assert result.tune.not_monotonic
    assert "not monotonic" in result.warnings[0].message


def test_dice_and_amounts_can_be_tuned():
    assert run_study(ONE_DIE, tune={"vary": {"w1.damage": ["d4", "d10", "d20"]}, "target": "55%"}).tune.value == "d20"
    assert run_study(ONE_DIE, tune={"vary": {"w1.damage": {"add": "-2..9"}}, "target": "50%"}).tune.value == "+7"


def test_the_default_counts_stop_at_the_limit_of_combatants():
    scenario = load_case(ONE_DIE)
    scenario["sides"][1]["members"][0]["count"] = 200
    result = run_study(scenario, fights=2, tune={"vary": "R1.count", "target": 0.5})
    assert [result.tune.points[end].value for end in (0, -1)] == ["1", "255"]
    assert all("are draws" in warning.message for warning in result.warnings)


@pytest.mark.parametrize(
    ("tune", "expected"),
    [
        ({"vary": "R1.count"}, "target is required"),
        ({"target": 0.5}, "exactly one path"),
        ({"vary": ["R1.count", "R1.health"], "target": 0.5}, "exactly one path"),
        ({"vary": "w1.damage", "target": 0.5}, "the values to try"),
        ({"vary": "R1.count", "target": 170}, "from 0% to 100%"),
        ({"vary": "R1.count", "target": "150%"}, "from 0% to 100%"),
        ({"vary": "R1.count", "measure": "Rounds", "target": 7, "tolerance": "10%"}, "with no %"),
        ({"vary": "R1.count", "target": 0.5, "tolerance": 0}, "above 0"),
        ({"vary": "R3.count", "target": 0.5}, "matches nothing"),
    ],
)
def test_invalid_input(tune, expected):
    assert expected in error_message(ONE_DIE, tune=tune)
