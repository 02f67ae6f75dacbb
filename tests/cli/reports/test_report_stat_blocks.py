"""Reloads, reactions, plot points and the absent in an estimate, and in each form of its report."""

import pytest

import fracas_sim
from fracas.v1.estimate_pb2 import Difficulty, MemberEstimate
from fracas_cli.reports.terminal.estimate_summary import print_summary
from support.helpers import DUMMY, armed, fight
from support.report_parsers import CsvRows, Page, fracas

# The gunner fires, reloads and fires. The beast answers each hit once a turn, and has no AP.
GUNNER = {**armed(1, ap=2, range=5, clip=1), "health": 99}
BEAST = {**DUMMY, "name": "Beast", "actions": 1, "abilities": [{"when": "is_hit", "reaction": True, "damage": 1}]}
LATE = {"name": "Late", "arrives": 2}
SCENARIO = fight(GUNNER, [BEAST, LATE], foe_tactics={"style": "simple", "react": "always"})


def test_each_form_has_the_figures_of_a_fight_worked_out_on_paper(tmp_path):
    run = fracas("estimate", "-", "--fights", 9, "--html", tmp_path / "p", "--csv", tmp_path / "s", stdin=SCENARIO)
    page, sheet = Page((tmp_path / "p").read_text()), CsvRows((tmp_path / "s").read_bytes())
    figures = {("Hero", "reloads"): 1, ("Hero", "ap_used"): 9, ("Beast", "reactions"): 1, ("Beast", "ap_used"): 0}
    figures |= {("Late", "absent"): 1, ("Late", "down"): 0, ("Late", "health_lost"): 0}
    assert {(who, what): sheet.statistic(member=who, measure=what)["value"] for who, what in figures} == figures
    headings = {cell for row in page.rows if not row[0] for cell in row}
    assert {"reloads", "reactions", "stays absent", "plot points"} - headings == {"plot points"}
    assert [word in run.stdout for word in ("reloads", "reactions", "absent", "plot")] == [True, True, True, False]


def test_every_column_at_once_leaves_room_for_names(capsys):
    estimate = fracas_sim.estimate(fight({"name": "Bartholomew"}, {}, rules="serenity"), fights=2)
    estimate.house_rules.turn = estimate.house_rules.TURN_ACTION_POINTS
    for field in MemberEstimate.DESCRIPTOR.fields:
        if field.message_type and not field.is_repeated:
            statistic = getattr(estimate.sides[0].members[0], field.name)
            setattr(statistic, "mean" if field.message_type.name == "Mean" else "value", 0.5)
    print_summary(estimate)
    summary = capsys.readouterr().out
    assert (summary.count("\n Bartholomew "), "plot" in summary, "…" in summary) == (4, True, False)


@pytest.mark.parametrize("absence", [{"arrives": 5}, {"summoned_by": "call"}])
def test_an_absent_member_of_the_party_is_not_a_loss(absence):
    hero = {**armed(99), "abilities": [{"name": "call", "summon": {}}] * ("summoned_by" in absence)}
    scenario = fight([hero, {"name": "Late", **absence}], {"health": 1}, round_limit=9)
    estimate = fracas_sim.estimate(scenario, fights=500, falls=True)
    assert (estimate.lose_anyone.value, estimate.difficulty.label) == (0, Difficulty.LABEL_TRIVIAL)
    assert (estimate.sides[0].members[1].absent.value, [square.side for square in estimate.falls.squares]) == (1, [1])
