"""Where people fell, on a page and in a terminal."""

import functools
import json
import re

import pytest

from support.helpers import armed, fight
from support.indoor_fights import CELLAR
from support.report_parsers import DUEL, Page, fracas, run_with_reports


@pytest.fixture(autouse=True)
def _no_charts(monkeypatch):
    """The maps of falls do not use matplotlib, and the charts that do take most of a page's time."""
    monkeypatch.setattr("fracas_cli.reports.html.svg.render_inline", lambda *_: "<svg></svg>")


@functools.cache
def cellar_estimate():
    return fracas("estimate", "-", "--fights", 2, "--effort", 0, "--json", stdin=CELLAR).stdout


def saved_with(squares, **changes):
    """The cellar's estimate, with counts in 1,000 fights for those (side, x, y). A change of None drops a field."""
    result = json.loads(cellar_estimate())
    listed = [{"side": side, "at": {"x": x, "y": y}, "count": count} for (side, x, y), count in squares.items()]
    result["falls"] |= {"fights": 1000, "squares": listed, **changes}
    return json.dumps(result)


def page_of(saved):
    return Page(fracas("report", "-", "--html", "-", stdin=saved).stdout)


@pytest.mark.parametrize("command", ["estimate", "study"])
def test_a_page_asks_for_falls_on_an_open_field_and_a_saved_result_draws_them_again(command, tmp_path):
    assert "falls" not in fracas(command, DUEL, "--fights", 50, "--effort", 0, "--json").stdout
    _result, page, _csv, saved = run_with_reports(tmp_path, command, DUEL, "--fights", 50, "--effort", 0)
    assert "Where people fell" in page.texts
    assert page_of(saved).source == page.source


def test_the_likeliest_squares_are_listed_with_their_places():
    saved = saved_with({(1, 6, 2): 1250, (0, 1, 4): 400, (0, 4, 2): 30, (0, 3, 2): 2, (0, 3, 3): 1})
    rows = [
        ["Crew at [1, 4] (rubble)", "40.0"],
        ["Crew at [4, 2]", "3.0"],
        ["Crew at [3, 2]", "0.2"],
        ["Foes at [6, 2] (the store)", "125.0"],
    ]
    page, terminal = page_of(saved), fracas("report", "-", stdin=saved).stdout
    assert [row for row in page.rows if " at [" in row[0]] == rows
    assert [re.split("  +", line.strip()) for line in terminal.splitlines() if " at [" in line] == rows
    assert {"Crew: 433 falls", "Foes: 1,250 falls"} <= page.charts.keys()
    shades = re.findall(r'class="heat(\d)" x="(\d)" y="(\d)"', page.source)
    assert shades == [("4", "1", "4"), ("2", "4", "2"), ("0", "3", "2"), ("0", "3", "3"), ("5", "6", "2")]


def test_a_few_distant_falls_are_out_of_view_and_many_are_summed_in_blocks():
    field = {"min": {"x": -12, "y": -12}, "max": {"x": 9000, "y": 12}}
    assert (
        "Crew: 1,001 falls, 1 of them out of view"
        in page_of(saved_with({(0, 1, 1): 1000, (0, 8000, 1): 1}, map=None, field=field)).charts
    )
    page = page_of(saved_with({(0, 1, 1): 500, (0, 8000, 1): 300, (0, 8001, 2): 200}, map=None, field=field))
    assert "[8000, 0] to [8199, 199]: 50.0 in 100 fights" in page.source


def test_the_most_squares_make_a_page_of_bounded_size():
    squares = {(0, x, y): 1 + x for x in range(100) for y in range(100)}
    page = page_of(saved_with(squares, map={"width": 100, "height": 100}, unlisted=77))
    assert len(page.source) < 500_000
    assert any("77 falls on the rarest squares are left out" in text for text in page.texts)


def test_a_fight_in_which_nobody_falls_says_so(tmp_path):
    _result, page, _csv, _saved = run_with_reports(tmp_path, "estimate", "-", "--fights", 9, stdin=fight(armed(1)))
    assert "Nobody fell in the first 9 fights." in page.texts


@pytest.mark.parametrize("changes", [{"fights": 0}, {"map": {"width": 0}}, {"squares": [{"side": 7, "count": 1}]}])
def test_falls_that_were_edited_into_nonsense_are_refused(changes):
    result = json.loads(saved_with({(0, 1, 1): 5}))
    result["falls"] |= changes
    run = fracas("report", "-", "--html", "-", stdin=json.dumps(result))
    assert run.exit_code == 2
    assert "its values are inconsistent" in run.stderr
