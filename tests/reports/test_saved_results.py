"""Results that a release saved open whole. Nothing under tests/formats is ever edited."""

import html
import json

import pytest
from google.protobuf import json_format
from reading import Sheet, fracas

from fracas.v1.findings_pb2 import StudyResult
from fracas.v1.simulator_pb2 import EstimateResponse
from helpers import ROOT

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
def test_a_saved_result_keeps_every_figure(file):
    run = fracas("report", file, "--json")
    assert run.stderr == ""
    assert leaves(json.loads(run.stdout)).items() >= leaves(stored_result(file)).items()


@pytest.mark.parametrize("file", SAVED, ids=lambda file: file.name)
def test_a_saved_result_is_shown_with_its_own_conclusions(file, tmp_path):
    run = fracas("report", file, "--html", tmp_path / "page.html", "--csv", tmp_path / "sheet.csv")
    result, page = stored_result(file), (tmp_path / "page.html").read_text()
    said = result.get("conclusions") or [result["difficulty"]["reason"] if "sides" in result else "tactical"]
    for sentence in said:
        assert sentence in " ".join(run.stdout.split())
        assert sentence in html.unescape(page)
    assert Sheet((tmp_path / "sheet.csv").read_bytes())
