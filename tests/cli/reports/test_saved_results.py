"""Results saved by a release open without loss. Nothing under tests/formats/stored_v1 is ever edited."""

import html
import json

import pytest
from google.protobuf import json_format

from fracas.v1.findings_pb2 import StudyResult
from fracas.v1.simulator_pb2 import EstimateResponse
from support.heavy import heavy_except
from support.helpers import ROOT, fight_with_odds
from support.report_parsers import CsvRows, fracas

SAVED = sorted((ROOT / "tests/formats").glob("*/results/*.json"))


def stored_result(file):
    """With the protos' field names, as `--json` writes them."""
    saved = json.loads(file.read_text())
    if file.stem == "http-estimate":
        estimate = json_format.ParseDict(saved, EstimateResponse()).estimate
        return json_format.MessageToDict(estimate, preserving_proto_field_name=True)
    return saved.get("result", saved)


def leaves(value, path=()):
    if not isinstance(value, dict | list):
        return {path: value}
    parts = value.items() if isinstance(value, dict) else enumerate(value)
    return {inner: leaf for key, part in parts for inner, leaf in leaves(part, (*path, key)).items()}


def test_every_kind_of_result_is_stored():
    kinds = {field.name for field in StudyResult.DESCRIPTOR.oneofs_by_name["kind"].fields}
    assert {file.stem for file in SAVED} >= {*kinds, "tournament", "job"}


@pytest.mark.parametrize("file", SAVED, ids=lambda file: file.name)
def test_a_saved_result_keeps_every_value(file):
    run = fracas("report", file, "--json")
    assert run.stderr == ""
    assert leaves(json.loads(run.stdout)).items() >= leaves(stored_result(file)).items()


@pytest.mark.parametrize("file", heavy_except(SAVED[::2], SAVED), ids=lambda file: file.name)
def test_a_saved_result_is_shown_with_its_own_conclusions(file, tmp_path):
    run = fracas("report", file, "--html", tmp_path / "page.html", "--csv", tmp_path / "sheet.csv")
    result, page = stored_result(file), (tmp_path / "page.html").read_text()
    sentences = result.get("conclusions") or [result["difficulty"]["reason"] if "sides" in result else "tactical"]
    for sentence in sentences:
        assert sentence in " ".join(run.stdout.split())
        assert sentence in html.unescape(page)
    assert CsvRows((tmp_path / "sheet.csv").read_bytes())


def test_a_result_from_before_deaths_were_counted_claims_none():
    printed = fracas("report", ROOT / "tests/formats/stored_v1/results/estimate.json").stdout
    assert "goes down" in printed
    assert "party dies" not in printed


@pytest.mark.parametrize(("bound", "code"), [("at least 1%", 0), ("at most 1%", 3), ("at least 50%", 4)])
def test_a_report_exits_as_its_study_did(bound, code):
    study = json.dumps({"scenario": json.loads(fight_with_odds(50)), "fights": 1_000, "check": [{"win": bound}]})
    played = fracas("study", "-", "--json", stdin=study)
    job = json.dumps({"name": "jobs/1", "state": "JOB_STATE_SUCCEEDED", "result": json.loads(played.stdout)})
    assert played.exit_code == code
    assert [fracas("report", "-", stdin=saved).exit_code for saved in (played.stdout, job)] == [code, code]


def test_a_report_of_an_unfinished_study_does_not_exit_as_a_pass():
    saved = json.loads((ROOT / "tests/formats/stored_v1/results/check.json").read_text())
    assert fracas("report", "-", stdin=json.dumps({**saved, "complete": False})).exit_code == 5


def test_a_verdict_from_a_later_version_does_not_exit_as_a_pass():
    saved = json.loads((ROOT / "tests/formats/stored_v1/results/check.json").read_text())
    saved["check"]["verdict"] = "VERDICT_BROKEN"
    assert fracas("report", "-", stdin=json.dumps(saved)).exit_code == 4


@pytest.mark.parametrize("is_nested", [False, True])
def test_a_field_from_a_later_version_is_left_out_with_a_note(is_nested):
    file = ROOT / "tests/formats/stored_v1/results/estimate.json"
    saved = json.loads(file.read_text())
    (saved["sides"][0] if is_nested else saved)["morale"] = {"value": 1}
    run = fracas("report", "-", stdin=json.dumps(saved))
    assert (run.exit_code, run.stdout) == (0, fracas("report", file).stdout)
    assert run.stderr.startswith("note:")
    assert "morale" in run.stderr
