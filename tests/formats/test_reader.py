"""Untidy files read like the clean one."""

import itertools
import json

import pytest
import yaml
from google.protobuf.json_format import MessageToJson
from typer.testing import CliRunner

import fracas_sim
from fracas_cli.main import app
from fracas_sim import load_scenario
from support.helpers import EXAMPLES

CLEAN = """\
name: Café
rules: flare_fall
round_limit: 20
distance: 12
house_rules: {wear: true, exploding_dice: false}
sides:
  - name: Crew
    tactics: {style: simple, sacrifice_armour: to_survive, luck: maximise}
    members:
      - name: Rex
        health: 4
        threshold: 2
        size: 0.5
        defence: 13
        armour: {reduction: 1}
        weapons:
          - {damage: 2d6+1, range: 24}
  - members:
      - name: Foe
"""
SAVED = {
    "CRLF": CLEAN.replace("\n", "\r\n").encode(),
    "CR": CLEAN.replace("\n", "\r").encode(),
    "UTF-8 mark": CLEAN.encode("utf-8-sig"),
    "UTF-16": CLEAN.replace("\n", "\r\n").encode("utf-16"),
    "UTF-16 big-endian": ("\ufeff" + CLEAN).encode("utf-16-be"),
    "UTF-16 unmarked": CLEAN.encode("utf-16-le"),
    "Windows-1252": CLEAN.encode("cp1252"),
    "no last newline": CLEAN.rstrip().encode(),
    "blank lines and comments": ("# A fight\n---\n" + CLEAN.replace("\n", "  # note\n\n") + "---\n").encode(),
    "no-break spaces": CLEAN.replace("\n  ", "\n\u00a0\u00a0").encode(),
    "a no-break space after a key": CLEAN.replace("rules: f", "rules:\u00a0f").encode(),
    "tabs on blank lines": CLEAN.replace("\n", "\n\t\n  \t# note\n").encode(),
    "JSON after a tab": ("\t" + json.dumps(yaml.safe_load(CLEAN))).encode(),
    "in a code fence": f"```yaml\n{CLEAN}```\n".encode(),
    "JSON with comments": (
        "// A fight\n" + json.dumps(yaml.safe_load(CLEAN), indent=1).replace("\n", "\n // note\n")
    ).encode(),
    "JSON": json.dumps(yaml.safe_load(CLEAN), separators=(",", ":")).encode(),
    "JSON with tabs": json.dumps({"$schema": "x.json", **yaml.safe_load(CLEAN), "first": None}, indent="\t").encode(),
}


@pytest.mark.parametrize("name", ["a.yaml", "a.yml", "A.JSON"])
@pytest.mark.parametrize("form", SAVED)
def test_however_it_was_saved(form, name, tmp_path):
    (tmp_path / name).write_bytes(SAVED[form])
    assert load_scenario(tmp_path / name) == load_scenario(CLEAN)


@pytest.mark.parametrize(
    ("clean", "typed"),
    [
        *(("round_limit", key) for key in ("Round Limit", "round-limit", "roundLimit", "ROUND_LIMIT")),
        *(("flare_fall", word) for word in ("Flare Fall", "flare-fall", "RULESET_FLARE_FALL")),
        *(("range: 24", f"range: {word}") for word in ("very far", "very-far", "Very_Far", "24 m", "24m", "24 yards")),
        *(("wear: true", f"wear: {word}") for word in ("yes", "On", "TRUE", '"true"')),
        *(("dice: false", f"dice: {word}") for word in ("no", "off", "No")),
        *(("health: 4", f"health: {number}") for number in ("+4", '"4"', "4.0", "004", "４")),
        *(("0.5", size) for size in ("1/2", "½", ".5")),
        *(("range: 24", f"range: {feet}") for feet in ("80 ft", "80ft.", "80'", "80’", "80 Feet", "23.5 m")),
        *(("name: Rex", f"name: {quoted}") for quoted in ("“Rex”", "‘Rex’", "„Rex“")),
        ("{damage: 2d6+1,", "{“damage”: “2d6+1”,"),
        ("weapons:\n          - {", "weapons: {"),
        ("name: Foe", "name: Foe\n        bullets: unlimited"),
        ("armour", "armor"),
        ("defence: 13", "Defense: normal"),
        ("maximise", "maximize"),
        ("health", "hp"),
        ("threshold", "DT"),
        ("to_survive", "To Survive"),
        ("distance: 12", "distance: 12 m"),
        ("distance: 12", "distance: {min: far, max: 12}"),
        ("name: Foe", "name: Foe\n        armour:\n        bullets: ~"),
    ],
)
def test_other_spellings(clean, typed):
    assert clean in CLEAN
    assert load_scenario(CLEAN.replace(clean, typed)) == load_scenario(CLEAN)


@pytest.mark.parametrize(
    ("typed", "metres"),
    [
        ("30 ft", (9, 9)),
        ("5'", (2, 2)),
        ("1.5 m", (2, 2)),
        ("6-24", (6, 24)),
        ("6 – 24 m", (6, 24)),
        ("20 to 60 ft", (6, 18)),
    ],
)
def test_distances_in_whole_metres(typed, metres):
    distance = load_scenario(CLEAN.replace("distance: 12", f"distance: {typed}")).distance
    assert (distance.min, distance.max) == metres


@pytest.mark.parametrize("typed", ["1/4", "¼", "0.25"])
def test_a_quarter_size(typed):
    assert load_scenario(CLEAN.replace("0.5", typed)).sides[0].members[0].size == 0.25


@pytest.mark.parametrize(("clean", "typed"), [("[knife]", "knife"), ("[knife]", "{from: knife}"), ("[]", "none")])
def test_weapons_with_no_list(clean, typed):
    first, second = (f"sides: [party, {{members: [{{from: Road Raider, weapons: {w}}}]}}]" for w in (clean, typed))
    assert load_scenario(first) == load_scenario(second)


@pytest.mark.parametrize(
    ("encoding", "name"),
    [
        *itertools.product(["utf-8", "utf-16", "utf-16-be", "utf-32"], ["Ωmega", "Иван", "€5", "山田", "Ã", "🎲"]),
        *itertools.product(["cp1252"], ["Zoë", "€5", "Œil d’acier", "Größe"]),
    ],
)
def test_a_name_survives_its_encoding_and_only_windows_1252_gets_a_note(encoding, name, tmp_path, caplog):
    (tmp_path / "a.yaml").write_bytes(CLEAN.replace("Café", name).encode(encoding))
    assert load_scenario(tmp_path / "a.yaml").name == name
    assert ("read as Windows-1252" in caplog.text) == (encoding == "cp1252")


@pytest.mark.parametrize(("typed", "mean"), [("1d20+-5", 5.5), ("1d20--6", 16.5), ("0d6+1", 1), ("-1d4", -2.5)])
def test_dice_as_tabletops_write_them(typed, mean):
    run = CliRunner().invoke(app, ["odds", typed, "--json"])
    assert json.loads(run.stdout)["total"]["mean"] == pytest.approx(mean)


@pytest.mark.parametrize(
    ("clean", "typed"),
    [
        ("1d20-5", "1d20+-5"),
        ("1d20+6", "1d20--6"),
        ("1", "0d6+1"),
        ("2d6", "2D6"),
        ("1d8", "d8"),
        ("2d6+1", "2d6 + 1"),
        ("1d6-1", "1d6−1"),
        ("5", "'5'"),
        ("5", "5.0"),
        ("2d6", "Heavy"),
    ],
)
def test_dice_as_typed(clean, typed):
    first, second = (fracas_sim.estimate(CLEAN.replace("2d6+1", dice), fights=200, effort=0) for dice in (clean, typed))
    assert first == second


@pytest.mark.parametrize(
    "name",
    [
        "Zoë",
        "山田",
        "No",
        "007",
        "1e3",
        "null",
        "<b>Rex</b>",
        "[red]",
        "{x}",
        "=1+1",
        "🎲",
        "Rex “Lucky” Jones",
        "“Lucky” Jones",
        "Rex - “Lucky”",
        "Rex [“Lucky”]",
    ],
)
def test_names_are_kept_as_typed(name):
    text = CLEAN.replace("name: Rex", f"name: {name}\n        id: {name}")
    as_json = MessageToJson(load_scenario(text))
    for source in text, as_json, fracas_sim.export_turn(text, 1, effort=0).scenario_text:
        member = fracas_sim.estimate(source, fights=1, effort=0).sides[0].members[0]
        assert (member.name, member.id) == (name, name)


def test_curly_quotes_in_a_block_of_text_are_kept():
    text = CLEAN.replace("name: Rex", "name: >-\n          Rex: “Lucky”\n        id: “7”")
    member = load_scenario(text).sides[0].members[0]
    assert (member.name, member.id) == ("Rex: “Lucky”", "7")


def test_curly_quotes_around_a_whole_name_survive_an_export():
    exported = fracas_sim.export_turn(CLEAN.replace("name: Rex", 'name: "“Rex”"'), 1).scenario_text
    assert load_scenario(exported).sides[0].members[0].name == "“Rex”"


def test_anchors_and_merge_keys():
    scenario = load_scenario("""
        x-gear: [&club {name: club, damage: 1d6}, &tough {hp: 9, dt: 9}]
        sides:
          - members: [&first {name: A, hp: 4, armor: {reduction: 1}, weapons: [*club]}]
          - members: [{<<: [*first, *tough], name: B, armour: {reduction: 2}}]
    """)
    b = scenario.sides[1].members[0]
    assert (b.name, b.health, b.threshold, b.armour.reduction, b.weapons.items[0].name) == ("B", 4, 9, 2, "club")


def test_zero_is_a_value_and_no_weapons_differs_from_none_given():
    scenario = load_scenario("{distance: 0, sides: [{members: [{bullets: 0, weapons: []}]}, {members: [{}]}]}")
    given, silent = (side.members[0] for side in scenario.sides)
    assert scenario.distance.HasField("max")
    assert [member.HasField(field) for member in (given, silent) for field in ("bullets", "weapons")] == [1, 1, 0, 0]


@pytest.mark.parametrize("file", EXAMPLES, ids=lambda file: file.name)
def test_our_files_have_no_warnings_and_their_proto_json_is_a_file_too(file):
    response = fracas_sim.validate(file)
    assert (response.valid, list(response.warnings)) == (True, [])
    assert load_scenario(MessageToJson(response.scenario)) == response.scenario


def test_duplicate_names_are_kept_and_get_unique_labels():
    sides = [
        {"name": "A", "members": [{"name": "X"}, {"name": "X"}, {"name": "Y", "count": 2}, {}]},
        {"name": "B", "members": [{"name": "X"}]},
    ]
    members = [
        member for side in fracas_sim.estimate(json.dumps({"sides": sides}), fights=1).sides for member in side.members
    ]
    assert [member.name for member in members] == ["X", "X", "Y 1", "Y 2", "A 5", "X"]
    assert [member.label for member in members] == ["X (A) #1", "X (A) #2", "Y 1", "Y 2", "A 5", "X (B)"]
