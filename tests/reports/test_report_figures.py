"""Pages and CSV against the result message of the same run."""

import functools
import json
import re
from statistics import fmean

import pytest
from reading import DUEL, Page, Sheet, between, ends, fracas, percent, reported

from helpers import ROOT

STUDIES = sorted((ROOT / "examples/studies").glob("*.yaml"))
COMMANDS = {file.stem: ("study", file, "--fights", 40) for file in STUDIES} | {
    "estimate": ("estimate", ROOT / "examples/scripted.yaml", "--fights", 400, "--by-skill"),
    "plain study": ("study", DUEL, "--fights", 400),
    "tournament": ("tournament", "simple", "tactical", "random", "--pairs", 20, "--parties", 2),
}


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    return functools.cache(lambda kind: reported(tmp_path_factory.mktemp("report"), *COMMANDS[kind]))


@pytest.mark.parametrize("kind", COMMANDS)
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


@pytest.mark.parametrize("kind", COMMANDS)
def test_csv_has_one_row_for_each_figure(report, kind):
    sheet = report(kind).sheet
    assert sheet.headings[-5:] == ["measure", "value", "low", "high", "fights"]
    assert len({tuple(row.values())[:-4] for row in sheet}) == len(sheet) > 0
    assert all(row["low"] <= row["value"] <= row["high"] for row in sheet if row["low"] != "")


@pytest.mark.parametrize("kind", COMMANDS)
def test_a_saved_result_reads_as_it_did(report, kind):
    _, _, sheet, saved = report(kind)
    assert fracas("report", "-", "--csv", "-", stdin=saved).stdout_bytes == sheet.data
    assert fracas("report", "-", "--json", stdin=saved).stdout == saved


@pytest.mark.parametrize("kind", ["estimate", "tune", "tournament"])
def test_a_saved_result_prints_as_it_did(report, kind):
    assert fracas("report", "-", stdin=report(kind).saved).stdout == fracas(*COMMANDS[kind]).stdout


def test_a_saved_result_gives_the_same_page(report):
    _, page, _, saved = report("tune")
    assert fracas("report", "-", "--html", "-", stdin=saved).stdout == page.source


def test_estimate(report):
    result, page, sheet, _ = report("estimate")
    for side in result["sides"]:
        assert page.row(f"Victory for {side['name']}") == [percent(side["win"]), between(side["win"])]
        assert percent(side["win"]) in page.chart("Odds")
        assert sheet.figure(part="side", side=side["name"], measure="win") == ends(side["win"])
        for member in side["members"]:
            assert page.row(member["name"])[0] == percent(member["down"])
            assert sheet.figure(member=member["label"], measure="damage_dealt") == ends(member["damage_dealt"])
    for rung in result["by_skill"]:
        style = rung["style"].removeprefix("STYLE_").lower()
        assert page.row(style)[1] == between(rung["win"])
        assert sheet.figure(part="skill", style=style, measure="win") == ends(rung["win"])
    mean = sum(row["round"] * row["value"] for row in sheet if row["part"] == "round")
    assert mean == pytest.approx(result["rounds"]["mean"])


def test_day(report):
    result, page, sheet, _ = report("day")
    day = result["day"]
    for number, step in enumerate(day["steps"], 1):
        if step["is_fight"]:
            assert page.row(step["name"])[1] == between(step["survive"])
            assert sheet.figure(step=number, measure="survive") == ends(step["survive"])
        health, bullets, *_ = (stock["left"] for stock in step["party"])
        assert sheet.figure(step=number, member="", resource="bullets", measure="left") == ends(bullets)
        assert [step["name"], f"{health['value']:.1f}", f"{bullets['value']:.1f}"] in [row[:3] for row in page.rows]
    name, total = next(iter(day["profit"].items()))
    assert sheet.figure(part="profit", measure=name) == ends(total)
    assert page.row(name)[0] == f"{total['value']:+.2f}"


def test_compare(report):
    result, page, sheet, _ = report("compare")
    comparisons = result["compare"]["comparisons"]
    for variant in comparisons[0]["variants"][1:]:
        win, lead = variant["figures"]["win"], f"{100 * variant['difference']['win']['value']:+.1f}"
        assert page.row(variant["name"])[:3] == [percent(win), between(win), lead]
        assert lead in page.chart("Difference from")
    for repeat, comparison in enumerate(comparisons[1:], 1):
        last, (style, distance) = comparison["variants"][-1], comparison["setting"]
        keys = {"repeat": repeat, f"axis:{style['path']}": style["value"], "axis:distance": int(distance["value"])}
        found = sheet.figure(keys, part="difference", variant=last["name"], measure="rounds")
        assert found == ends(last["difference"]["rounds"])


def test_weights(report):
    result, page, sheet, _ = report("weights")
    [weighing] = result["weights"]["weighings"]
    for part, weights in ("per_point", weighing["stats"]), ("per_chip", weighing["gear"]):
        for weight in weights:
            assert sheet.figure(part=part, name=weight["name"]) == ends(weight["per_unit"])
            each, _, units, _ = page.row(weight["name"])
            assert float(each) == pytest.approx(100 * weight["per_unit"]["value"], abs=0.051)
            assert int(units) == int(weight["units"])


def test_sweep(report):
    result, page, sheet, _ = report("sweep")
    variants, counts, distances = result["sweep"]["variants"], range(1, 7), (2, 6, 12, 24)
    for index, variant in enumerate(variants):
        keys = {"axis:Scrapper.count": counts[variant["values"][0]], "axis:distance": distances[variant["values"][1]]}
        assert sheet.figure(keys, part="variant", variant=index, measure="win") == ends(variant["figures"]["win"])
    means = [
        fmean(100 * v["figures"]["win"]["value"] for v in variants if v["values"][:2] == [row, column])
        for row in range(6)
        for column in range(4)
    ]
    cells = page.chart("Wins (%) by Scrapper.count and distance")[-24:]
    assert list(map(int, cells)) == pytest.approx(means, abs=0.501)
    assert page.row("interval") == [between(result["sweep"][pick]["figures"]["win"]) for pick in ("best", "worst")]


def test_tune(report):
    result, page, sheet, _ = report("tune")
    tune = result["tune"]
    for point in tune["points"]:
        win = point["figures"]["win"]
        assert page.row(point["value"] + " (nearest)" * (point["value"] == tune["value"]))[1] == between(win)
        assert sheet.figure({"axis:Scrapper.count": int(point["value"])}, part="tried", measure="win") == ends(win)
    assert sheet.figure(part="confirmed", measure="win") == ends(tune["confirmation"]["figures"]["win"])


def test_a_failed_check_is_reported_first_and_keeps_its_exit_code(tmp_path):
    study = {"scenario": str(DUEL), "check": [{"name": "a", "win": "1% to 99%"}, {"name": "b", "win": "at least 99%"}]}
    result, page, sheet, _ = reported(tmp_path, "study", "-", stdin=json.dumps(study))
    found = result["check"]["expectations"][1]["found"]
    assert page.rows[1][:5] == ["FAILED", "b", "wins at least 99%", percent(found), between(found)]
    assert sheet.figure(expectation="b", verdict="failed", min=0.99, max="") == ends(found)
    assert fracas("study", "-", "--csv", "-", stdin=json.dumps(study)).exit_code == 3


def test_tournament(report):
    result, page, sheet, _ = report("tournament")
    names = [player["name"] for player in result["players"]]
    for player in result["players"][1:]:
        assert page.row(player["name"])[0] == f"{player['elo']['value']:+.0f}"
        assert sheet.figure(player=player["name"], measure="elo") == ends(player["elo"])
    for matchup in result["matchups"]:
        one, other = names[matchup["player"]], names[matchup["opponent"]]
        assert sheet.figure(part="matchup", player=one, opponent=other, measure="score") == ends(matchup["score"])
        losses = sheet.figure(part="matchup", player=other, opponent=one, measure="losses")["value"]
        assert losses == int(matchup["outcomes"]["wins"])
        matrix_row = [row for row in page.rows if row[0] == one][1]
        assert matrix_row[1 + matchup["opponent"]].startswith(percent(matchup["score"]))


def test_a_job_reports_as_its_study_does(report, server, tmp_path):
    there = "--server", server.address
    name = fracas("job", "submit", *COMMANDS["tune"][1:], *there).stdout.strip()
    job, study = reported(tmp_path, "job", "watch", name, *there), report("tune")
    assert (job.result["result"], job.page.source, job.sheet) == (study.result, study.page.source, study.sheet)
    assert Sheet(fracas("job", "get", name, "--csv", "-", *there).stdout_bytes) == study.sheet
    assert Page(fracas("report", "-", "--html", "-", stdin=job.saved).stdout).rows == study.page.rows
