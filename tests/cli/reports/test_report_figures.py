"""Pages and CSV against the result message of the same run."""

import functools
import json
import re
from statistics import fmean

import pytest

from support.heavy import heavy, heavy_except
from support.helpers import ROOT, STUDIES
from support.report_parsers import (
    DUEL,
    CsvRows,
    Page,
    format_interval,
    format_percent,
    fracas,
    interval_of,
    run_with_reports,
)

COMMANDS = {name: ("study", file, "--fights", 10, "--effort", 1) for name, file in STUDIES.items()} | {
    "estimate": ("estimate", ROOT / "examples/scripted.yaml", "--fights", 400, "--effort", 10, "--by-skill"),
    "plain study": ("study", DUEL, "--fights", 400, "--effort", 10),
    "tournament": ("tournament", "simple", "tactical", "random", "--pairs", 20, "--parties", 2),
}
# The others are further studies of the same kinds.
KINDS = heavy_except(["compare", "day", "sweep", "tune", "weights", "estimate", "tournament", "check"], COMMANDS)


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    return functools.cache(lambda kind: run_with_reports(tmp_path_factory.mktemp("report"), *COMMANDS[kind]))


@pytest.mark.parametrize("kind", KINDS)
def test_a_page_has_charts_and_needs_nothing_else(report, kind):
    result, page, *_ = report(kind)
    assert page.charts
    assert all(page.charts.values())
    assert not page.tags & {"script", "link", "img", "image", "iframe"}
    ids = [value for key, value in page.attributes if key == "id"]
    assert len(set(ids)) == len(ids)
    assert set(re.findall(r'(?:url\(|href="|src=")([^")]*)', page.source)) <= {f"#{one}" for one in ids}
    if "estimate" not in result:
        assert set(result.get("conclusions", ())) <= set(page.texts)


@pytest.mark.parametrize("kind", KINDS)
def test_csv_has_one_row_for_each_value(report, kind):
    csv_rows = report(kind).csv
    assert csv_rows.headings[-5:] == ["measure", "value", "low", "high", "fights"]
    assert len({tuple(row.values())[:-4] for row in csv_rows}) == len(csv_rows) > 0
    assert all(row["low"] <= row["value"] <= row["high"] for row in csv_rows if row["low"] != "")


@pytest.mark.parametrize("kind", KINDS)
def test_a_saved_result_reads_as_it_did(report, kind):
    _, _, csv_rows, saved = report(kind)
    assert fracas("report", "-", "--csv", "-", stdin=saved).stdout_bytes == csv_rows.data
    assert fracas("report", "-", "--json", stdin=saved).stdout == saved


@pytest.mark.parametrize("kind", [heavy("estimate"), "tune", "tournament"])
def test_a_saved_result_prints_as_it_did(report, kind, tmp_path):
    printed = fracas(*COMMANDS[kind], "--html", tmp_path / "page.html").stdout  # With a page, an estimate has falls.
    assert fracas("report", "-", stdin=report(kind).saved).stdout == printed


def test_a_saved_result_gives_the_same_page(report):
    _, page, _, saved = report("tune")
    assert fracas("report", "-", "--html", "-", stdin=saved).stdout == page.source


def test_estimate(report):
    result, page, csv_rows, _ = report("estimate")
    for side in result["sides"]:
        assert page.row(f"Victory for {side['name']}") == [format_percent(side["win"]), format_interval(side["win"])]
        assert format_percent(side["win"]) in page.chart("Odds")
        assert csv_rows.statistic(part="side", side=side["name"], measure="win") == interval_of(side["win"])
        for member in side["members"]:
            assert page.row(member["name"])[0] == format_percent(member["down"])
            assert csv_rows.statistic(member=member["label"], measure="damage_dealt") == interval_of(
                member["damage_dealt"]
            )
    for level in result["by_skill"]:
        style = level["style"].removeprefix("STYLE_").lower()
        assert page.row(style)[1] == format_interval(level["win"])
        assert csv_rows.statistic(part="skill", style=style, measure="win") == interval_of(level["win"])
    party = result["sides"][0]
    for measure, histogram in result["party_totals"].items():
        assert csv_rows.statistic(part="party_total", measure=measure) == interval_of(histogram["mean"])
        for bar in histogram["bins"]:
            found = csv_rows.statistic(part="party_bin", measure=measure, min=int(bar["min"]), max=int(bar["max"]))
            assert found == bar["chance"]
    lost = result["party_totals"]["health_lost"]
    assert page.row("Health lost")[2:4] == [f"{lost['at_start']:g}", f"{lost['mean']['mean'] / lost['at_start']:.0%}"]
    assert page.row("go down")[0] == format_percent(result["party_totals"]["down"]["bins"][0]["chance"])
    for index, state in enumerate(result["by_round"]):
        assert csv_rows.statistic(round=state["round"], measure="over") == state["over"]
        for member in party["members"]:
            found = csv_rows.statistic(round=state["round"], member=member["label"], measure="up")
            assert found == member["up_by_round"][index]
    _, interval, up, _ = page.row("6")
    assert interval == format_interval(result["by_round"][5]["over"])
    assert up == f"{sum(member['up_by_round'][5]['value'] for member in party['members']):.1f}"
    mean = sum(row["round"] * row["value"] for row in csv_rows if row["part"] == "round")
    assert mean == pytest.approx(result["rounds"]["mean"])


def test_day(report):
    result, page, csv_rows, _ = report("day")
    day = result["day"]
    for number, step in enumerate(day["steps"], 1):
        if step["is_fight"]:
            assert page.row(step["name"])[1] == format_interval(step["survive"])
            assert csv_rows.statistic(step=number, measure="survive") == interval_of(step["survive"])
        health, bullets, *_ = (stock["left"] for stock in step["party"])
        assert csv_rows.statistic(step=number, member="", resource="bullets", measure="left") == interval_of(bullets)
        assert [step["name"], f"{health['value']:.1f}", f"{bullets['value']:.1f}"] in [row[:3] for row in page.rows]
    name, total = next(iter(day["profit"].items()))
    assert csv_rows.statistic(part="profit", measure=name) == interval_of(total)
    assert page.row(name)[0] == f"{total['value']:+.2f}"


def test_compare(report):
    result, page, csv_rows, _ = report("compare")
    comparisons = result["compare"]["comparisons"]
    for variant in comparisons[0]["variants"][1:]:
        win, lead = variant["figures"]["win"], f"{100 * variant['difference']['win']['value']:+.1f}"
        assert page.row(variant["name"])[:3] == [format_percent(win), format_interval(win), lead]
        assert lead in page.chart("Difference from")
    for repeat, comparison in enumerate(comparisons[1:], 1):
        last, (style, distance) = comparison["variants"][-1], comparison["setting"]
        keys = {"repeat": repeat, f"axis:{style['path']}": style["value"], "axis:distance": int(distance["value"])}
        found = csv_rows.statistic(keys, part="difference", variant=last["name"], measure="rounds")
        assert found == interval_of(last["difference"]["rounds"])


def test_weights(report):
    result, page, csv_rows, _ = report("weights")
    [weighing] = result["weights"]["weighings"]
    for part, weights in ("per_point", weighing["stats"]), ("per_chip", weighing["gear"]):
        for weight in weights:
            assert csv_rows.statistic(part=part, name=weight["name"]) == interval_of(weight["per_unit"])
            each, _, units, _ = page.row(weight["label"] or weight["name"])
            assert float(each) == pytest.approx(100 * weight["per_unit"]["value"], abs=0.051)
            assert int(units) == int(weight["units"])


def test_sweep(report):
    result, page, csv_rows, _ = report("sweep")
    variants, counts, distances = result["sweep"]["variants"], range(1, 7), (2, 6, 12, 24)
    for index, variant in enumerate(variants):
        keys = {"axis:Scrapper.count": counts[variant["values"][0]], "axis:distance": distances[variant["values"][1]]}
        assert csv_rows.statistic(keys, part="variant", variant=index, measure="win") == interval_of(
            variant["figures"]["win"]
        )
    names = [axis["label"] or axis["name"] for axis in result["sweep"]["axes"]]
    means = [
        fmean(100 * v["figures"]["win"]["value"] for v in variants if v["values"][:2] == [row, column])
        for row in range(6)
        for column in range(4)
    ]
    cells = page.chart(f"Chance to win (%) by {names[0]} and {names[1]}")[-24:]
    assert list(map(int, cells)) == pytest.approx(means, abs=0.501)
    assert page.row("interval") == [
        format_interval(result["sweep"][pick]["figures"]["win"]) for pick in ("best", "worst")
    ]


def test_tune(report):
    result, page, csv_rows, _ = report("tune")
    tune = result["tune"]
    for point in tune["points"]:
        win = point["figures"]["win"]
        assert page.row(point["value"] + " (nearest)" * (point["value"] == tune["value"]))[1] == format_interval(win)
        assert csv_rows.statistic(
            {"axis:Scrapper.count": int(point["value"])}, part="tried", measure="win"
        ) == interval_of(win)
    assert csv_rows.statistic(part="confirmed", measure="win") == interval_of(tune["confirmation"]["figures"]["win"])


def test_a_failed_check_is_reported_first_and_keeps_its_exit_code(tmp_path):
    study = {"scenario": str(DUEL), "check": [{"name": "a", "win": "1% to 99%"}, {"name": "b", "win": "at least 99%"}]}
    result, page, csv_rows, _ = run_with_reports(tmp_path, "study", "-", stdin=json.dumps(study))
    found = result["check"]["expectations"][1]["found"]
    assert page.rows[1][:5] == ["FAILED", "b", "wins at least 99%", format_percent(found), format_interval(found)]
    assert csv_rows.statistic(expectation="b", verdict="failed", min=0.99, max="") == interval_of(found)
    assert fracas("study", "-", "--csv", "-", stdin=json.dumps(study)).exit_code == 3


def test_tournament(report):
    result, page, csv_rows, _ = report("tournament")
    names = [player["name"] for player in result["players"]]
    for player in result["players"][1:]:
        assert page.row(player["name"])[0] == f"{player['elo']['value']:+.0f}"
        assert csv_rows.statistic(player=player["name"], measure="elo") == interval_of(player["elo"])
    for matchup in result["matchups"]:
        one, other = names[matchup["player"]], names[matchup["opponent"]]
        assert csv_rows.statistic(part="matchup", player=one, opponent=other, measure="score") == interval_of(
            matchup["score"]
        )
        losses = csv_rows.statistic(part="matchup", player=other, opponent=one, measure="losses")["value"]
        assert losses == int(matchup["outcomes"]["wins"])
        matrix_row = [row for row in page.rows if row[0] == one][1]
        assert matrix_row[1 + matchup["opponent"]].startswith(format_percent(matchup["score"]))
    headings = next(row for row in page.rows if "typical loss" in row)
    for notable in result["notable_fights"]:
        column = headings.index(notable["kind"].removeprefix("KIND_").replace("_", " ").lower())
        assert [row for row in page.rows if row[0] == names[notable["player"]]][-1][column] == notable["fight"]


def test_a_job_reports_as_its_study_does(report, server, tmp_path):
    server_flags = "--server", server.address
    name = fracas("job", "submit", *COMMANDS["tune"][1:], *server_flags).stdout.strip()
    job, study = run_with_reports(tmp_path, "job", "watch", name, *server_flags), report("tune")
    assert (job.result["result"], job.page.source, job.csv) == (study.result, study.page.source, study.csv)
    assert CsvRows(fracas("job", "get", name, "--csv", "-", *server_flags).stdout_bytes) == study.csv
    assert Page(fracas("report", "-", "--html", "-", stdin=job.saved).stdout).rows == study.page.rows
