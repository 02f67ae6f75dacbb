"""Results that are huge, sparse or not there yet."""

import io
import itertools
import json

import pytest

from fracas.v1.findings_pb2 import StudyResult
from fracas.v1.job_pb2 import JOB_STATE_RUNNING, Job
from fracas_cli.reports.html.page import write_page
from fracas_cli.reports.kinds import sweep
from fracas_cli.reports.model import Heatmap
from fracas_cli.reports.terminal.render import print_result
from fracas_cli.reports.terms import Terms
from fracas_client import Client
from support.report_parsers import DUEL, Page, fracas, run_with_reports


def page_of(result):
    write_page(result, out := io.StringIO())
    return Page(out.getvalue())


def grid(side):
    """The chance to win is the first axis's value, as a percentage."""
    result = StudyResult(complete=True)
    for name in "a", "b":
        values = [{"label": str(n), "variants": side, "mean_win": n / 100} for n in range(side)]
        result.sweep.axes.add(name=name, ordered=True, values=values)
    for a, b in itertools.product(range(side), repeat=2):
        result.sweep.variants.add(values=[a, b], figures={"win": {"value": a / 100}})
    return result


def test_ten_thousand_variants_fit_a_page_and_a_terminal(capsys):
    result = grid(100)
    page = page_of(result)
    assert len(page.source) < 500_000
    assert len(page.rows) < 120
    assert "These are 50 of 100 values. --csv and --json give them all." in page.texts
    print_result(result)
    assert len(capsys.readouterr().out.splitlines()) < 60


def test_a_long_axis_is_binned_in_a_heatmap_and_no_variant_is_left_out():
    [heatmap] = [part for part in sweep.describe(grid(100).sweep, 100, Terms()) if isinstance(part, Heatmap)]
    assert heatmap.rows == [str(n) for n in range(0, 100, 3)]
    assert [round(row[0], 9) for row in heatmap.cells] == [*range(1, 99, 3), 99]


def test_variants_that_cannot_be_played_are_reported(tmp_path):
    study = {
        "scenario": str(DUEL),
        "fights": 10,
        "sweep": {"vary": {"order": ["listed", "initiative"], "distance": [1, 2]}},
    }
    result, page, csv_rows, _ = run_with_reports(tmp_path, "study", "-", stdin=json.dumps(study))
    error = result["sweep"]["variants"][2]["fault"]
    assert f"2 cannot be played: {error}" in page.texts
    assert [(row["variant"], row["fault"]) for row in csv_rows if row["part"] == "unplayable"] == [
        (2, error),
        (3, error),
    ]
    assert "initiative" not in page.chart("Chance to win (%) by")


def test_a_sample_keeps_its_probes_apart(tmp_path):
    study = {"scenario": str(DUEL), "sweep": {"sample": 30, "vary": {"Juno.health": "1..50", "Brick.health": "1..50"}}}
    result, page, csv_rows, _ = run_with_reports(tmp_path, "study", "-", "--fights", 10, stdin=json.dumps(study))
    probes = sum(variant["probe"] for variant in result["sweep"]["variants"])
    assert f"30 sampled variants and {probes} probes played 10 fights each." in page.texts
    assert len({row["variant"] for row in csv_rows if row["part"] == "probe"}) == probes > 0


def test_a_job_with_no_result_says_that_it_wrote_nothing(tmp_path, monkeypatch, server):
    monkeypatch.setattr(Client, "get_job", lambda _, name: Job(name=name, state=JOB_STATE_RUNNING))
    run = fracas("job", "get", "new", "--csv", tmp_path / "out.csv", "--server", server.address)
    assert run.exit_code == 5
    assert "--csv: nothing was written" in run.stderr
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("kind", ["estimate", "day", "compare", "weights", "sweep", "tune", "check"])
def test_a_result_that_has_only_begun_says_so(kind, tmp_path):
    saved = json.dumps({"confidence": 0.95, "engine_version": 1, kind: {}})
    _, page, csv_rows, _ = run_with_reports(tmp_path, "report", "-", stdin=saved)
    assert "This is a partial result, after 0 fights." in page.texts
    assert "partial result" in fracas("report", "-", stdin=saved).stdout
    assert csv_rows == []
