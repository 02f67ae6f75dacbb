"""The label is the harder of one for not winning and one for a death."""

import itertools
import json

import pytest
from typer.testing import CliRunner

import fracas_sim
from fracas.v1.estimate_pb2 import Difficulty
from fracas.v1.tactics_pb2 import Tactics
from fracas_cli.main import app
from fracas_sim.estimates import difficulty
from support.helpers import CASES, DUMMY, FROZEN, approx_chance, armed, events, fight, fight_with_odds

ANSWERS = json.loads((CASES / "answers.json").read_text())


def word(label):
    return Difficulty.Label.Name(label).removeprefix("LABEL_").lower()


@pytest.mark.parametrize(
    ("percent", "label"),
    [(100, "trivial"), (98, "easy"), (93, "moderate"), (83, "hard"), (50, "deadly"), (30, "hopeless")],
)
def test_labels(percent, label):
    rating = fracas_sim.estimate(fight_with_odds(percent)).difficulty
    assert (word(rating.label), rating.borderline) == (label, False)


@pytest.mark.parametrize(
    ("win", "dies", "down", "label"),
    [
        (0.991, 0.009, 0.099, "trivial"),
        *((*chances, "easy") for chances in [(0.99, 0, 0), (1, 0.01, 0.01), (1, 0, 0.1), (0.971, 0.049, 1)]),
        *((*chances, "moderate") for chances in [(0.97, 0, 0), (1, 0.05, 1), (0.901, 0.149, 1)]),
        *((*chances, "hard") for chances in [(0.9, 0, 0), (1, 0.15, 1), (0.751, 0.349, 1)]),
        *((*chances, "deadly") for chances in [(0.75, 0, 0), (1, 0.35, 1), (0.401, 1, 1)]),
        (0.4, 0, 0, "hopeless"),
    ],
)
def test_both_ends_of_each_band(win, dies, down, label):
    assert word(difficulty.band(win, dies, down)) == label


def test_a_worse_fight_is_never_rated_easier():
    steps = [hundredths / 100 for hundredths in range(101)]
    for down in 0, 1:
        labels = [[difficulty.band(1 - loss, dies, down) for dies in steps] for loss in steps]
        assert all(list(line) == sorted(line) for line in itertools.chain(labels, zip(*labels, strict=True)))


def test_a_likely_win_with_a_likely_death_is_deadly():
    scenario = fracas_sim.load_scenario(FROZEN / "topiarists.yaml")
    for side in scenario.sides:
        side.tactics.style = Tactics.STYLE_SIMPLE
    for hero in scenario.sides[0].members:
        hero.attributes.guts = 1  # Whoever goes down will probably die.
    scenario.sides[1].members[0].health = 12
    result = fracas_sim.estimate(scenario, by_skill=True, effort=0)
    assert word(result.difficulty.label) == "deadly"
    assert result.sides[0].win.value > 0.85
    deaths = [member.dead.value for member in result.sides[0].members]
    assert max(0.35, *deaths) < result.anyone_dies.value < sum(deaths)
    assert f"for anyone to die {result.anyone_dies.value:.0%}" in result.difficulty.reason
    assert result.by_skill[1].anyone_dies == result.anyone_dies


def test_the_chance_of_a_death_is_the_exact_one():
    case = "P6-grit-and-reach"
    result = fracas_sim.estimate(CASES / f"{case}.yaml", fights=100_000)
    assert len(result.sides[0].members) == 1
    assert result.anyone_dies.value == approx_chance(ANSWERS[case]["sides.0.members.0.dead.value"][0], 100_000)


def test_a_death_is_counted_once_a_fight_and_only_in_the_party():
    file, fights = FROZEN / "topiarists.yaml", 60
    dead = [events(file, "fight_ended", fight=number, effort=0)[0].dead for number in range(fights)]
    in_the_party = [sum(who < 4 for who in places) for places in dead]
    assert max(in_the_party) > 1
    assert fracas_sim.estimate(file, fights=fights, effort=0).anyone_dies.value == sum(map(bool, in_the_party)) / fights


def test_one_who_was_dead_already_does_not_count():
    party = [armed(999), {"name": "Gone", "state": {"dead": True}}]
    result = fracas_sim.estimate(fight(party, {"health": 1, "grit": 0}, rules="serenity", round_limit=1), fights=50)
    assert (result.sides[0].members[1].dead.value, result.anyone_dies.value) == (1, 0)


@pytest.mark.parametrize(
    ("file", "deaths"), [(FROZEN / "topiarists.yaml", True), (CASES / "T-two-against-one.yaml", False)]
)
def test_the_summary_tells_going_down_from_dying(file, deaths):
    printed = " ".join(
        CliRunner()
        .invoke(app, ["estimate", str(file), "--by-skill", "--fights", "500", "--effort", "0"])
        .stdout.split()
    )
    assert "Anyone in the party goes down" in printed
    assert ("Anyone in the party dies" in printed) == ("for anyone to die" in printed) == deaths
    assert "lose" not in printed


def test_a_label_is_flagged_when_its_interval_spans_two():
    rating = fracas_sim.estimate(fight_with_odds(75)).difficulty
    assert rating.borderline
    assert "from hard to deadly" in rating.reason


@pytest.mark.parametrize(("draws", "withheld"), [(8, False), (12, True)])
def test_a_label_is_withheld_over_10_percent_draws(draws, withheld):
    scenario = fight(
        armed("1d100"), {**DUMMY, "health": 1, "threshold": draws + 1}, house_rules={"exploding_dice": False}
    )
    rating = fracas_sim.estimate(scenario).difficulty
    assert (rating.label == Difficulty.LABEL_WITHHELD, "draw" in rating.reason) == (withheld, withheld)


@pytest.mark.parametrize(
    ("fights", "win", "loss"),
    [(1000, "over 99%", "under 1%"), (200, "over 98%", "under 2%"), (3, "3 in 3 so far", "0 in 3 so far")],
)
def test_never_is_not_called_certain(fights, win, loss):
    result = fracas_sim.estimate(fight_with_odds(100), fights=fights)
    assert f"to win is {win}, for anyone to go down {loss}" in result.difficulty.reason
    assert result.wipe.value == 0 < result.wipe.high
