"""The party's odds at each level of play."""

import pytest

import fracas_sim
from fracas.v1.estimate_pb2 import Difficulty, SkillEstimate
from fracas.v1.simulator_pb2 import BatchEstimateRequest, EstimateRequest
from fracas.v1.tactics_pb2 import Tactics
from fracas_cli.reports.terminal.estimate_summary import print_summary
from fracas_sim.cancellation import Cancel, Cancelled
from fracas_sim.estimates.batch import BatchEstimation
from fracas_sim.estimates.estimate import Estimation
from fracas_sim.execution.thread_pool import ThreadPool
from support.helpers import ROOT, armed, fight, stalemate

EXAMPLE = ROOT / "examples/scripted.yaml"
EFFORT = 30
LADDER = [Tactics.STYLE_RANDOM, Tactics.STYLE_SIMPLE, Tactics.STYLE_TACTICAL, Tactics.STYLE_ADAPTIVE]


def check_level(level, scenario):
    """It is the estimate of the scenario with only the party's tactics changed."""
    scenario = fracas_sim.load_scenario(scenario)
    scenario.sides[0].tactics.CopyFrom(Tactics(style=level.style))
    for member in scenario.sides[0].members:
        member.ClearField("tactics")
    alone = fracas_sim.estimate(scenario, fights=level.fights, seed=7, effort=EFFORT)
    assert (level.win, level.draw, level.wipe) == (alone.sides[0].win, alone.draw, alone.wipe)
    assert level.lose_anyone == alone.lose_anyone
    if "better play" in alone.difficulty.reason:  # A level has no best response, so its reason stops before that.
        assert level.difficulty.label == alone.difficulty.label
        assert alone.difficulty.reason.startswith(level.difficulty.reason.removesuffix("."))
    else:
        assert level.difficulty == alone.difficulty or level.fights < 10


@pytest.mark.parametrize("own", [None, Tactics(target="TARGET_RANDOM"), Tactics(script=[{"do": "surrender"}])])
def test_each_level_changes_the_whole_party_and_nothing_else(own):
    scenario = fracas_sim.load_scenario(EXAMPLE)
    if own is not None:
        scenario.sides[0].members[1].tactics.CopyFrom(own)
    result = fracas_sim.estimate(scenario, fights=200, seed=7, effort=EFFORT, by_skill=True)
    assert [(level.style, level.fights) for level in result.by_skill] == [(style, 200) for style in LADDER]
    for level in result.by_skill:
        check_level(level, scenario)
    result.ClearField("by_skill")
    assert result == fracas_sim.estimate(scenario, fights=200, seed=7, effort=EFFORT)


def test_lookahead_plays_no_more_than_asked():
    duel = fight(armed("1d8"), armed("1d8"), round_limit=9)
    ample = fracas_sim.estimate(duel, fights=3, seed=7, effort=EFFORT, lookahead_budget=600).by_skill
    assert [(level.style, level.fights) for level in ample] == [
        (style, 3) for style in [*LADDER[:3], Tactics.STYLE_LOOKAHEAD, LADDER[3]]
    ]
    check_level(ample[3], duel)


def test_a_lookahead_level_that_ends_no_fight_is_empty_and_the_rest_are_kept(capsys):
    crowd = {**armed("1d8", ap=3, range=12), "count": 100}
    scenario = fight(crowd, crowd, round_limit=50)
    result = fracas_sim.estimate(scenario, fights=2, effort=0, lookahead_budget=0.01)
    assert [*result.by_skill[:3], result.by_skill[4]] == fracas_sim.estimate(
        scenario, fights=2, effort=0, by_skill=True
    ).by_skill[:]
    assert result.by_skill[3] == SkillEstimate(style=Tactics.STYLE_LOOKAHEAD)
    assert result.warnings[-1].field == "lookahead_budget"
    print_summary(result)
    assert ["lookahead", "0"] in [line.split() for line in capsys.readouterr().out.splitlines()]


@pytest.mark.parametrize(("fights", "shown"), [(1, "withheld"), (124, "withheld"), (125, "trivial*"), (400, "trivial")])
def test_a_level_has_a_label_only_if_its_interval_is_within_two_bands(capsys, fights, shown):
    result = fracas_sim.estimate(fight(armed("99"), {"health": 1}), fights=fights, by_skill=True)
    print_summary(result)
    lines = capsys.readouterr().out.splitlines()
    assert [line.split()[-1] for line in lines if line.split()[:1] == ["simple"]] == [shown]
    assert result.difficulty.label == Difficulty.LABEL_TRIVIAL


def test_a_stream_never_goes_back_and_ends_with_every_level():
    reports = list(fracas_sim.stream_estimate(EXAMPLE, time_budget=0.4, lookahead_budget=0.3))
    shares = [report.progress for report in reports]
    assert shares == sorted(shares)
    assert (shares[-1], len(reports[-1].estimate.by_skill)) == (1, 5)


def test_a_cancel_stops_the_lookahead_level():
    cancel, request = Cancel(), EstimateRequest(scenario_text=EXAMPLE.read_text(), fights=2_000, effort=0)
    request.lookahead_budget.seconds = 3_600
    with ThreadPool(1) as workers:
        reports = Estimation(request, cancel).stream(workers)
        next(report for report in reports if len(report.estimate.by_skill) == 5)
        cancel.set()
        with pytest.raises(Cancelled):
            next(reports)


@pytest.mark.parametrize(
    ("options", "field"),
    [
        ({"fights": 25_000_001, "by_skill": True}, "by_skill"),
        ({"lookahead_budget": 0}, "lookahead_budget"),
        ({"lookahead_budget": float("nan")}, "lookahead_budget"),
        ({"lookahead_budget": 1_801, "time_budget": 1_800}, "lookahead_budget"),
    ],
)
def test_the_levels_count_toward_the_limits(options, field):
    with pytest.raises(fracas_sim.InvalidInput) as refused:
        fracas_sim.estimate(EXAMPLE, **options)
    assert [problem.field for problem in refused.value.problems] == [field]


@pytest.mark.parametrize(
    ("asked", "what"),
    [({"fights": 13_000_000, "by_skill": True}, "fights"), ({"lookahead_budget": {"seconds": 1_801}}, "seconds")],
)
def test_they_count_toward_the_limits_of_a_batch(asked, what):
    batch = BatchEstimateRequest(requests=[EstimateRequest(scenario_text=stalemate(), **asked)] * 2)
    with pytest.raises(fracas_sim.InvalidInput, match=what):
        BatchEstimation(batch, Cancel())


def test_the_summary_shows_the_levels_the_script_and_who_left_as_plain_text(capsys):
    party = {"name": "[red]Rex\x1b", "weapons": [{"name": "[b]axe", "damage": 99, "ap": 1}]}
    tactics = {"script": [{"when": "round > 1", "do": "attack with [b]axe"}, "surrender"]}
    print_summary(fracas_sim.estimate(fight(party, {"health": 1}, tactics), fights=100, by_skill=True))
    lines = [" ".join(line.split()) for line in capsys.readouterr().out.splitlines()]
    assert "Script of [red]Rex\\x1b fights a fight" in lines
    assert "1. when round > 1: attack with [b]axe none 0" in lines
    assert "2. surrender >96.3% 1.00" in lines
    assert "simple >96.3% 96.3% to 100.0% <3.7% <3.7% 100 withheld" in lines
    assert any(line.startswith("[red]Rex\\x1b <3.7% >96.3%") for line in lines)
