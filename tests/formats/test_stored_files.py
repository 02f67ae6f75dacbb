"""Files of every format version still load in full. Nothing under tests/formats/stored_v1 is ever edited."""

import pytest
from google.protobuf import text_format

import fracas_sim
from fracas.v1.bestiary_pb2 import Bestiary
from fracas.v1.scenario_pb2 import Scenario
from support.helpers import ROOT


@pytest.mark.parametrize("file", sorted((ROOT / "tests/formats").glob("*/*.yaml")), ids=lambda file: file.name)
def test_a_stored_file_still_means_the_same(file):
    assert fracas_sim.load_scenario(file) == text_format.Parse(file.with_suffix(".txtpb").read_text(), Scenario())


@pytest.mark.parametrize("file", sorted((ROOT / "tests/formats").glob("*/bestiaries/*.yaml")), ids=lambda f: f.name)
def test_a_stored_bestiary_still_means_the_same(file):
    stored = text_format.Parse(file.with_suffix(".txtpb").read_text(), Bestiary())
    assert fracas_sim.list_bestiaries(bestiaries=[file])[0] == stored
