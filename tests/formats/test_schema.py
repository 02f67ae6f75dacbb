import json

import jsonschema
import pytest
import yaml

import fracas_sim
from support.helpers import AMBUSH, CASES, EVERYTHING, EXAMPLES, ROOT, armed, fight

SCHEMA = json.loads((ROOT / "sim/fracas_sim/scenario.schema.json").read_text())
VALIDATOR = jsonschema.Draft7Validator(SCHEMA)


def test_it_is_a_schema():
    assert jsonschema.Draft7Validator(jsonschema.Draft7Validator.META_SCHEMA).is_valid(SCHEMA)


@pytest.mark.parametrize(
    "file",
    [*EXAMPLES, AMBUSH, EVERYTHING, ROOT / "tools/fuzz/stat-blocks.yaml", *sorted(CASES.glob("*.yaml"))],
    ids=lambda file: file.name,
)
def test_it_accepts_our_files_and_their_exports(file):
    for text in file.read_text(), fracas_sim.export_turn(file, 1, effort=0).scenario_text:
        assert list(VALIDATOR.iter_errors(yaml.load(text, yaml.CSafeLoader))) == []


def test_it_accepts_the_keys_beyond_attacks_and_names_of_entries():
    beyond = yaml.safe_load((ROOT / "tests/formats/stored_v1/beyond-attacks.yaml").read_text())
    named = json.loads(fight("grunt", {"from": "grunt", "armour": "none", "weapons": ["club", {"from": "club"}]}))
    assert [*VALIDATOR.iter_errors(beyond), *VALIDATOR.iter_errors(named)] == []


def test_it_accepts_the_short_forms_of_stat_blocks():
    member = {"resists": "fire, cold", "morale": "allies = 0", "abilities": [{"recharge": "5-6", "summon": "grunt"}]}
    assert list(VALIDATOR.iter_errors(json.loads(fight(member)))) == []


@pytest.mark.parametrize(
    "member", [{"healht": 4}, {"health": 0}, {"tactics": "simpel"}, {"weapons": [{}]}, armed(1, range="afar")]
)
def test_it_marks_mistakes(member):
    assert not VALIDATOR.is_valid(json.loads(fight(member)))
