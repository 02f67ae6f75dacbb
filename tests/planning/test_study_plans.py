"""Which variants of a study have a full search, and what a change does to stated plans."""

import contextlib
import itertools
import json

import pytest
import yaml

import fracas_sim
from fracas_sim.studies.variants.plans import VariantPlanner
from support.helpers import ROOT
from support.report_parsers import fracas

EFFORT, FIGHTS = 100, 2_000


def ambush(**crew):
    scenario = yaml.safe_load((ROOT / "examples/ambush.yaml").read_text())
    scenario["sides"][0] |= crew
    return scenario


def run(scenario, fights=FIGHTS, **question):
    return fracas_sim.run_study(json.dumps({"scenario": scenario, **question}), fights=fights, effort=EFFORT)


def chance(scenario, fights=FIGHTS, effort=EFFORT):
    return fracas_sim.estimate(json.dumps(scenario), fights=fights, effort=effort).sides[0].win.value


def second_variant(scenario, changes, fights=FIGHTS):
    result = run(scenario, fights, compare={"variants": [{"set": changes}]})
    return result.compare.comparisons[0].variants[1].figures.win.value


@pytest.mark.parametrize("fights", [500, FIGHTS])
@pytest.mark.parametrize(
    ("before", "changes", "after"),
    [
        ({"plan": "charge"}, {"Crew.plan": "default"}, {}),
        ({}, {"Crew.plan": "charge"}, {"plan": "charge"}),
        ({"tactics": "tactical"}, {"Crew.tactics.style": "adaptive"}, {}),
    ],
)
def test_a_variant_that_plays_another_way_has_the_plans_of_an_estimate(before, changes, after, fights):
    assert second_variant(ambush(**before), changes, fights) == chance(ambush(**after), fights)


def test_a_variant_that_is_far_from_its_neighbour_has_the_plans_of_an_estimate():
    assert second_variant(ambush() | {"distance": 2}, {"distance": 24}) == chance(ambush() | {"distance": 24})


@pytest.mark.parametrize(("alike", "effort"), [(4, EFFORT), (26, EFFORT // 2)])
def test_variants_that_share_a_large_step_share_a_search_which_a_large_sweep_halves(alike, effort, monkeypatch):
    """The round limit has no effect."""
    searched, search = [], VariantPlanner._search_afresh
    monkeypatch.setattr(VariantPlanner, "_search_afresh", lambda *given: searched.extend(given[1]) or search(*given))
    result = run(ambush(), sweep={"vary": {"distance": [2, 24], "round_limit": f"901..{900 + alike}"}})
    assert 2 <= len(searched) <= alike // 2
    near = chance(ambush() | {"distance": 2, "round_limit": 901})
    far = chance(ambush() | {"distance": 24, "round_limit": 901}, effort=effort)
    assert [variant.figures.win.value for variant in result.sweep.variants] == [near] * alike + [far] * alike


@pytest.mark.parametrize(
    ("plan", "changes"),
    [
        ({"targets": {"Gunner": "first"}}, {"Gunner.count": 0}),
        ({"members": {"Scout": "hold"}}, {"Scout": "none"}),
        ({"members": {"Marksman": {"uses": {"knife": "eagerly"}}}}, {"Marksman.knife": "none"}),
    ],
)
def test_a_change_removes_from_a_plan_what_it_removes_from_the_fight(plan, changes):
    with_plan, without = (ambush(tactics="tactical", plan=stated) for stated in (plan, {}))
    assert run(with_plan, set=changes).estimate.sides[0].win == run(without, set=changes).estimate.sides[0].win


@pytest.mark.parametrize("changes", [{"Gunner.name": "Sniper"}, {"Crew.plan": {"targets": {"Guner": "last"}}}])
def test_a_plan_that_is_left_with_a_wrong_name_is_an_error(changes):
    with pytest.raises(fracas_sim.InvalidInput, match="unknown enemy"):
        run(ambush(plan={"targets": {"Gunner": "first"}}), compare={"variants": [{"set": changes}]})


def test_a_sweep_can_replace_the_foes_that_a_plan_names():
    result = run(ambush(plan={"targets": {"Gunner": "first"}}), 100, sweep={"foes": ["Wrecker", "Wire Boar"]})
    assert [variant.fault for variant in result.sweep.variants] == ["", ""]


@pytest.mark.parametrize(
    "question",
    [
        {"compare": {"variants": [{"add": {"Tank.health": 1}}]}},
        {"sweep": {"vary": {"Tank.health": "5..6"}}},
        {"check": [{"win": "at least 1%"}]},
    ],
)
def test_a_study_shows_progress_while_it_plans(question, client):
    text = json.dumps({"scenario": ambush(), **question})
    with contextlib.closing(client.stream_study(text, fights=100, effort=100_000)) as reports:
        assert any(report.progress > 0 and report.result.fights == 0 for report in itertools.islice(reports, 10))


def test_a_days_report_gives_the_plans_and_the_effort():
    report = fracas("study", ROOT / "examples/studies/day.yaml", "--fights", "200", "--effort", "30").stdout
    assert "The party's plans" in report
    assert "Seed 1, effort 30," in report


def test_a_tuned_values_row_has_the_plans_of_an_estimate():
    """Carried from +0, the plans do not learn to leave a Warlord with a heavy axe till last."""
    result = run(ambush(), tune={"vary": {"Warlord.axe.damage": {"add": "0..9"}}, "target": "70%"}).tune
    tuned = ambush()
    tuned["sides"][1]["members"][2]["weapons"][0]["damage"] += result.value
    assert result.value != "+0"
    assert result.points[result.confirmation.index].figures.win.value == chance(tuned)


def test_a_days_variant_takes_the_plans_of_a_full_search_if_adapted_ones_are_far_off():
    heavy_axe = {"Warlord.axe.damage": 12}
    alone = run(ambush(), 1_000, day=["fight"], add=heavy_axe).day.survive.value
    compared = run(ambush(), 1_000, day=["fight"], compare=[{"add": heavy_axe}]).compare.comparisons[0].variants[1]
    swept = run(ambush(), 1_000, day=["fight"], sweep={"vary": {"Warlord.axe.damage": {"add": [0, 12]}}})
    assert compared.figures.win.value == swept.sweep.variants[1].figures.win.value == alone
    assert not swept.warnings


def test_a_sweep_warns_if_a_full_search_contradicts_a_row():
    result = run(ambush(), sweep={"vary": {"Warlord.axe.damage": {"add": [0, 12]}}}, fights=1_000)
    assert "but a full search gives" in result.warnings[0].message
