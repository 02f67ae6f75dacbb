"""Bad input is rejected with its line, its field and its cause."""

import pytest

import fracas_sim
from fracas.v1.scenario_pb2 import Scenario
from fracas.v1.simulator_pb2 import ValidateRequest
from fracas_sim.cancellation import Cancel, Cancelled
from fracas_sim.scenario.prepare import validate
from support.helpers import AMBUSH, fight, validation_errors

TEMPLATE = """\
sides:
  - name: Crew
    members:
      - name: Rex
        {member}
        weapons:
          - name: club
            {weapon}
  - name: Foes
    members: [{{name: Foe}}]
{top}
"""
LINES = {"member": 5, "weapon": 8, "top": 11}


def scenario(member="", weapon="damage: 1d6", top=""):
    return TEMPLATE.format(member=member, weapon=weapon, top=top)


@pytest.mark.parametrize(
    ("place", "text", "field", "cause"),
    [
        ("member", "healht: 4", "healht", 'did you mean "health"'),
        ("member", "from: raidr", "base", 'unknown bestiary entry "raidr"'),
        ("member", "threshold: 0", "threshold", "at least 1"),
        ("member", "health: 0", "health", "down before the fight"),
        ("member", "count: 0", "count", "nobody to play"),
        ("member", "health: 2.5", "health", "not a whole number"),
        ("member", "health: 1,000", "health", "not a number"),
        ("member", "health: [4]", "health", "a single value"),
        ("member", "health: 100001", "health", "limit of 100,000"),
        ("member", "health: 1e99", "health", "limit of 100,000"),
        ("member", "speed: 101", "speed", "limit of 100"),
        ("member", "count: 257", "count", "limit of 256"),
        ("member", "size: 1.5", "size", "1/2, or a whole number"),
        ("member", "health: 1.000", "health", "write 1000, or 1"),
        ("member", "health: unlimited", "health", "only a member's bullets"),
        ("member", "armour: {reduction: 1,5}", "armour", 'the comma in "1,5"'),
        ("member", "speed: 30 ft", "speed", "is not a distance"),
        ("member", "at: [1]", "at", "[x, y]"),
        ("member", "at: {x: 1}", "y", "required"),
        ("member", "armour: 2", "armour.base", "such as reduction"),
        ("member", "armour: {reduction:2}", "reduction:2", "space after the colon"),
        ("member", "attributes: {vigor: -3}", "vigor", "below 1"),
        ("member", "tactics: simpel", "tactics", 'did you mean "simple"'),
        ("member", "state: {health_lost: 4}", "health_lost", "more than its health"),
        ("member", "state: {health_lost: 3, down: no}", "down", "so it is down"),
        ("member", "state: {bonus_ap: 6}", "bonus_ap", "cap of 5"),
        ("member", f"id: {'x' * 201}", "id", "200 characters"),
        ("weapon", "damag: 1d6", "damag", 'did you mean "damage"'),
        ("weapon", "damage: 1d1", "damage", "explode for ever"),
        ("weapon", "damage: 2d", "damage", "how many faces"),
        ("weapon", "damage: d0", "damage", "at least one face"),
        ("weapon", "damage: ((1d6)", "damage", "a bracket"),
        ("weapon", "damage: 1d6+1.000", "damage", "thousands or decimals"),
        ("weapon", "damage: 4d6cs3", "damage", '"cs3"'),
        ("weapon", "damage: 1d6/2", "damage", '"/2"'),
        ("weapon", "damage: 1d6!!", "damage", "more than one explosion"),
        ("weapon", "damage: 2d6 1", "damage", '"1"'),
        ("weapon", "damage: 2d6+", "damage", '"+"'),
        ("weapon", "damage: 2.5", "damage", '".5"'),
        ("weapon", "damage: 2–12", "damage", "looks like a range"),
        ("weapon", "damage: 2d6¹", "damage", '"¹"'),
        ("member", "health: 4²", "health", "not a number"),
        ("weapon", f"damage: 1d6{' ' * 1990}x", "damage", '"x"'),
        ("weapon", "damage: 4dF", "damage", '"F"'),
        ("weapon", "damage: hevy", "damage", 'did you mean "heavy"'),
        ("weapon", "damage: 60d6+41d4", "damage", "limit of 100 dice"),
        ("weapon", "damage: d1001", "damage", "limit of 1,000 faces"),
        ("weapon", "damage: 100001", "damage", "limit of 100,000"),
        ("top", "rules: serenety", "rules", 'did you mean "serenity"'),
        ("top", "first: Nobody", "first", 'unknown side "Nobody"; the choices are "Crew", "Foes"'),
        ("top", "first: Crow", "first", 'did you mean "Crew"'),
        ("top", "round_limit: 1001", "round_limit", "limit of 1,000"),
        ("top", "distance: {min: 9, max: 3}", "max", "less than min"),
        ("top", "distance: 1 km", "distance", 'the unit "km"'),
        ("top", "distance: 1.000 m", "distance", "thousands or decimals"),
        ("top", "house_rules: {base_ap: 101}", "base_ap", "limit of 100"),
        ("top", "house_rules: {wear: maybe}", "wear", "unknown switch value"),
        ("top", "house_rules: {harm: stun_and_wounds}", "harm", "step_dice"),
        ("top", "house_rules: {order: initiative}", "order", "step_dice"),
        ("top", "format_version: 2", "format_version", "newer"),
        ("top", "progress: {round: 51}\nattacker: Crew", "round", "past the round limit"),
        ("top", "progress: {order: [Rex]}", "order", '"Foe" has none'),
        ("top", "progress: {order: [Rex, Foe, rex]}", "order[2]", "twice"),
        ("top", "progress: {next: Rax}", "next", 'did you mean "Rex"'),
        ("top", "progress: {field: {min: [0, 0], max: [5, 5]}}", "field", '"Foe" stands outside'),
    ],
)
def test_one_error(place, text, field, cause):
    (error,) = validation_errors(scenario(**{place: text}))
    assert error.field.endswith(field)
    assert cause in error.message
    assert error.line == LINES[place]


def test_an_attribute_of_another_game_is_named_as_such():
    (error,) = validation_errors(scenario(member="attributes: {strength: 15}", top="rules: punkapocalyptic"))
    assert "one of Serenity's attributes; the rules in force have muscles" in error.message


@pytest.mark.parametrize(
    ("first", "second"),
    [("health: 2", "health: 3"), ("armour: {}", "armor: {}"), ("speed: 1", "attributes: {speed: 2}")],
)
def test_a_key_twice_names_both_lines(first, second):
    (error,) = validation_errors(scenario(member=f"{first}\n        {second}"))
    assert all(word in error.message for word in ("twice", " 5", " 6"))


def test_all_errors_come_in_one_reply_in_the_files_order():
    found = validation_errors(scenario(member="healht: 4", weapon="damage: 2d\n            ap: 0", top="first: Nobody"))
    assert [(error.line, error.field.rpartition(".")[2]) for error in found] == [
        (5, "healht"),
        (8, "damage"),
        (9, "ap"),
        (12, "first"),
    ]


def test_a_typo_in_the_rules_hides_no_other_error_and_invents_none():
    found = validation_errors(scenario(weapon="damage: 2d\n            attribute: might", top="rules: dalaire"))
    assert [error.line for error in found] == [8, 12]


@pytest.mark.parametrize("as_text", [True, False])
def test_reading_can_be_cancelled(as_text):
    source, cancel = (
        {"scenario_text": scenario()} if as_text else {"scenario": fracas_sim.load_scenario(AMBUSH)},
        Cancel(),
    )
    cancel.set()
    with pytest.raises(Cancelled):
        validate(ValidateRequest(**source), cancel)


BOMB = "x-0: &a0 [lol]\n" + "".join(f"x-{n}: &a{n} [{f'*a{n - 1}, ' * 9}]\n" for n in range(1, 30))
WHOLE_FILES = {
    "empty": ("", "empty"),
    "only comments": ("# nothing\n", "empty"),
    "a list": ("- a\n- b", "set of keys"),
    "a file's name": ("ambush.yaml", "pathlib.Path"),
    "one side": ("sides: [{members: [{}]}]", "at least two sides"),
    "no members": ("sides: [{name: A}, {members: [{}]}]", '"A" has no members'),
    "one name twice": ("sides: [&a {name: A, members: [{}]}, *a]", "two sides are named"),
    "already over": (scenario(member="state: {down: true}"), "already over"),
    "a tab": (scenario().replace("    members:\n", "\tmembers:\n"), "tab in the indentation"),
    "an open bracket": ("sides: [a, b", "not valid YAML"),
    "two documents": (scenario() + "---\n" + scenario(), "second document"),
    "a tag": (scenario(member="id: !python/object x"), "YAML tag"),
    "a tag that is not text": ("name: !%c0%80 x", "YAML tag"),
    "weapons keyed by name": (fight({"weapons": {"axe": {"damage": 1}}}), "expected a list"),
    "a control character": ("name: \x07", "control character"),
    "an alias of itself": ("sides: &a [*a]", "no complete anchor"),
    "too deep": ("[" * 100_000, "32 levels"),
    "too deep by aliases": (
        "x-0: &a0 []\n" + "".join(f"x-{n}: &a{n} [*a{n - 1}]\n" for n in range(1, 40)),
        "32 levels",
    ),
    "an alias bomb": (BOMB, "aliases expanded"),
}


@pytest.mark.parametrize("name", WHOLE_FILES)
def test_a_whole_file(name):
    text, cause = WHOLE_FILES[name]
    (error,) = validation_errors(text)
    assert cause in error.message


def test_a_folder_a_missing_file_and_a_binary_one(tmp_path):
    (tmp_path / "binary").write_bytes(bytes(range(129, 256)))
    for path, cause in (tmp_path, "folder"), (tmp_path / "no", "no such file"), (tmp_path / "binary", "not text"):
        assert cause in validation_errors(path)[0].message


def test_reading_stops_after_a_thousand_errors():
    found = validation_errors("".join(f"key{n}: 1\n" for n in range(50_000)))
    assert (len(found), found[-1].message) == (1001, "stopped reading after 1,000 errors")


def test_a_message_meets_the_same_checks():
    message = fracas_sim.load_scenario(AMBUSH)
    message.sides[1].members[0].weapons.items[0].ap = 0
    message.sides[0].tactics.target = 77
    message = Scenario.FromString(message.SerializeToString() + b"\xc0\x3e\x01")  # Field 1000, from the future.
    assert [error.field for error in validation_errors(message)] == [
        "scenario",
        "sides[0].tactics.target",
        "sides[1].members[0].weapons.items[0].ap",
    ]


@pytest.mark.parametrize(
    ("changes", "field", "cause"),
    [
        ({"member": "defence: 12"}, "defence", "never read"),
        ({"member": "attributes: {might: 2}"}, "might", "never read"),
        ({"member": "shield: {}", "top": "rules: flare_fall"}, "shield", "never read"),
        ({"weapon": "damage: 1\n            shots: 3"}, "shots", "no range"),
        ({"weapon": "damage: 1\n            ap: 16"}, "ap", "the 15 AP"),
        ({"weapon": "damage: 1d4-9"}, "damage", "less than 0"),
        ({"top": "round_limit: 1"}, "round_limit", "reached the round limit of 1"),
    ],
)
def test_a_likely_mistake_runs_with_a_warning(changes, field, cause):
    (warning,) = fracas_sim.estimate(scenario(**changes), fights=100, effort=0).warnings
    assert warning.field.endswith(field)
    assert cause in warning.message
