"""What `from` inherits from a bestiary, and the errors in a bestiary."""

import json

import pytest

import fracas_sim
from fracas.v1.bestiary_pb2 import Bestiary
from fracas.v1.scenario_pb2 import Member, Weapon
from support.helpers import ROOT

MENAGERIE = ROOT / "tests/formats/stored_v1/bestiaries/menagerie.yaml"


def scenario(member, top=""):
    return f"sides:\n- members:\n  - {member}\n- members: [{{}}]\n{top}"


def loaded(member, *first, top=""):
    return fracas_sim.load_scenario(scenario(member, top), bestiaries=[*first, MENAGERIE]).sides[0].members[0]


def errors_of(member, *bestiaries):
    return list(fracas_sim.validate(scenario(member), bestiaries=bestiaries).faults)


def test_attributes_and_armour_merge_key_by_key_and_lists_replace():
    boss = loaded("{from: BIG-GRUNT, health: 2, attributes: {speed: 1}, abilities: []}")
    assert (boss.name, boss.health, boss.HasField("base"), len(boss.abilities.items)) == ("Big Grunt", 2, False, 0)
    assert (boss.attributes.speed, boss.attributes.vigor, boss.attributes.luck) == (1, 3, 2)
    assert (boss.armour.reduction, boss.armour.durability) == (2, 4)
    assert [(weapon.damage, weapon.ap) for weapon in boss.weapons.items] == [("2d6", 5), ("1d8", 0)]


def test_armour_that_names_an_entry_replaces_whole_and_none_removes():
    own = "{armour: [{name: rags, reduction: 3}], members: [{name: bare, from: grunt, armour: None}]}"
    armour = loaded("{from: grunt, armour: rags}", own).armour
    assert (armour.reduction, armour.HasField("durability")) == (3, False)
    for member in "{from: grunt, armour: none, shield: no}", "bare", "{armour: off}":
        assert not {"armour", "shield"} & {field.name for field, _ in loaded(member, own).ListFields()}


def test_a_whole_side_and_a_mutation_table():
    whole = fracas_sim.load_scenario("{chaos: test warps, sides: [grunt gang, members: [grunt]]}", bestiaries=MENAGERIE)
    assert [(member.name, member.count) for member in whole.sides[0].members] == [("Big Grunt", 0), ("Grunt", 2)]
    assert [mutation.condition.name for mutation in whole.chaos.mutations] == ["stunned", "thick"]
    assert not fracas_sim.load_scenario(scenario("{}", "chaos: off")).HasField("chaos")


def test_the_first_bestiary_wins_and_may_inherit_from_the_same_name_in_a_later_one():
    own = "members: [{name: grunt, from: grunt, threshold: 7}]"
    assert (loaded("grunt", own).threshold, loaded("grunt", own).health) == (7, 4)
    assert not loaded("big grunt", own).HasField("threshold")  # An entry looks in its own bestiary first.


def test_another_games_entry_needs_its_game():
    own = "{rules: dallaire, members: [{name: lodger, health: 8}]}"
    assert loaded("lodger", own, top="rules: dallaire").health == loaded("Dallaire/lodger", own).health == 8
    assert 'did you mean "dallaire/lodger"' in errors_of("lodger", own)[0].message


def test_a_path_a_text_a_message_and_any_encoding_are_alike(tmp_path):
    text = MENAGERIE.read_text()
    (tmp_path / "notepad.YML").write_bytes(text.replace("\n", "\r\n").encode("utf-16"))
    message = fracas_sim.list_bestiaries(bestiaries=[MENAGERIE])[0]
    for given in text, message, tmp_path / "notepad.YML", iter([text]):
        assert fracas_sim.load_scenario(scenario("grunt"), bestiaries=given).sides[0].members[0] == loaded("grunt")


@pytest.mark.parametrize(
    ("member", "cause"),
    [
        ("big grnt", 'did you mean "Big Grunt"'),
        ("nowhere/grunt", 'did you mean "Grunt"'),
        ("test club", "among the weapons, not the members"),
        ("{weapons: [2d6]}", 'damage: "2d6"'),
        ("{weapons: [test clob]}", 'did you mean "test club"'),
        ("{shield: yes}", "expected a set of keys"),
    ],
)
def test_an_unknown_entry(member, cause):
    (error,) = errors_of(member, MENAGERIE)
    assert (error.line, cause in error.message) == (3, True), error


def chain(length):
    return json.dumps(
        {"members": [{"name": f"m{n}", "from": f"m{n + 1}"} for n in range(length)] + [{"name": f"m{length}"}]}
    )


@pytest.mark.parametrize(
    ("text", "field", "cause"),
    [
        ("", "", "the bestiary is empty"),
        ("a: [", "", "not valid YAML"),
        ("foes.yaml", "", "pathlib.Path"),
        ("#" * 2**20 + "\n", "", "1 MiB"),
        ("format_version: 2", ".format_version", "newer"),
        ("members: [{health: 1}]", ".members[0].name", "needs a name"),
        ("members: [{name: m0}, {name: M 0}]", ".members[1].name", "two entries"),
        ("weapons: [{name: w, damage: 2d}]", ".weapons[0].damage", "how many faces"),
        ("members: [{name: a, from: b}, {name: b, from: zz}]", ".members[1].base", 'unknown bestiary entry "zz"'),
        ("members: [{name: m0, from: m0}]", ".members[0].base", "starts from itself"),
        ("members: [{name: a, from: b}, {name: b, from: c}, {name: c, from: b}]", ".members[0].base", "from itself"),
        (chain(40), ".members[0].base", "32 deep"),
        (json.dumps({"shields": [{"name": f"s{n}"} for n in range(1001)]}), ".shields", "limit of 1000 entries"),
    ],
    ids=range(13),
)
def test_a_bad_bestiary_is_rejected_even_if_nothing_uses_it(text, field, cause):
    (error,) = errors_of("{}", MENAGERIE, text)
    assert (error.field, cause in error.message) == ("bestiaries[1]" + field, True), error


def test_the_errors_of_all_the_files_come_together(tmp_path):
    found = errors_of("{}", "\nrules: dalaire", tmp_path / "none.yaml", "weapons: [{name: w}]")
    assert [(error.field, error.line) for error in found] == [
        ("bestiaries[0].rules", 2),
        ("bestiaries[1]", 0),
        ("bestiaries[2].weapons[0].damage", 1),
    ]


def test_messages_meet_the_same_checks_and_there_are_limits():
    assert (
        errors_of("{}", Bestiary(weapons=[Weapon(name="w", damage="d0")]))[0].field == "bestiaries[0].weapons[0].damage"
    )
    assert "limit of 16 bestiaries" in errors_of("{}", *[Bestiary()] * 17)[0].message
    large = Member(name="m", abilities={"items": [{"description": "x" * 2000, "heal": "1"}] * 16})
    many = json.dumps({"sides": [{"members": ["m"] * 128}] * 2})
    assert (
        "takes from bestiaries" in fracas_sim.validate(many, bestiaries=[Bestiary(members=[large])]).faults[0].message
    )


def test_an_estimate_is_not_cached_across_bestiaries():
    names = [
        fracas_sim.estimate(scenario("m"), fights=1, bestiaries=[f"members: [{{name: m, id: {label}}}]"])
        for label in ("first", "second")
    ]
    assert [estimate.sides[0].members[0].id for estimate in names] == ["first", "second"]
