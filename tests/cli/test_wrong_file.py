"""A file of another kind gets one error that says what it is."""

import pytest

from support.helpers import ROOT
from support.report_parsers import fracas

DUEL, STUDY = ROOT / "examples/duel.yaml", ROOT / "examples/studies/day.yaml"


def only_error(*arguments, stdin=None):
    run = fracas(*arguments, stdin=stdin)
    assert (run.exit_code, run.stdout) == (2, "")
    (error,) = run.stderr.splitlines()
    return error


@pytest.mark.parametrize("command", ["advise", "estimate", "gear", "map", "odds", "replay", "review", "validate"])
def test_a_study_is_not_a_scenario(command):
    assert only_error(command, STUDY).startswith(f"error: {STUDY}: this is a study, not a ")


@pytest.mark.parametrize("command", ["advise", "estimate", "study", "validate"])
def test_a_saved_result_is_for_the_report_command(command):
    saved = fracas("estimate", DUEL, "--fights", 10, "--effort", 0, "--json").stdout
    error = only_error(command, "-", stdin=saved)
    assert "this is a saved result" in error
    assert "fracas report" in error


def test_a_saved_replay_is_not_for_the_report_command():
    saved = fracas("replay", DUEL, "--effort", 0, "--json").stdout
    assert only_error("advise", "-", stdin=saved) == "error: standard input: this is a saved result, not a scenario"
