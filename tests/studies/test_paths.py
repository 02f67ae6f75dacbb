"""A change through a path gives the scenario that editing the file would."""

import pytest

import fracas_sim
from fracas_sim.cancellation import Cancel
from fracas_sim.errors import ParseError
from fracas_sim.scenario.prepare import BUILT_IN_BESTIARIES
from fracas_sim.studies.variants.changes import Edit, apply_edits

TEXT = """
rules: wasteland
distance: 12
sides:
  - name: Crew
    tactics: {style: simple, target: weakest}
    members:
      - name: Rex
        id: p1
        health: 4
        bullets: 9
        armour: {name: vest, reduction: 1, durability: 6}
        weapons: [{name: rifle, damage: 1d10, range: 12}, {name: knife, damage: medium}]
      - {name: Dr. No, attributes: {vigor: 2, speed: 1}, weapons: [{damage: 5}]}
  - name: Raiders
    members: [{name: Big Rat, count: 3, threshold: 7}, {name: Big Dog, tactics: random}]
"""
REX_ARMOUR = "armour: {name: vest, reduction: 1, durability: 6}"


def apply_change(path, value, *, adds=False, text=TEXT):
    return apply_edits(fracas_sim.load_scenario(text), [Edit(path, value, BUILT_IN_BESTIARIES, Cancel(), adds=adds)])


def edited(swaps, text=TEXT):
    for old, new in swaps.items():
        assert text.count(old) == 1
        text = text.replace(old, new)
    return fracas_sim.load_scenario(text)


@pytest.mark.parametrize(
    "path",
    [
        "sides.Crew.members.Rex.weapons.rifle.damage",
        "Crew.Rex.rifle.damage",
        "crew . REX . Rifle . Damage",
        "p1.rifle.damage",
        "rifle.damage",
        "*.*.rifle.damage",
        "Crew.R*.ri*.damage",
        "sides[0].members[0].weapons[0].damage",
        "sides[*].members[*].weapons.items.rifle.damage",
    ],
)
def test_every_path_to_the_same_field(path):
    assert apply_change(path, "2d6") == edited({"1d10": "2d6"})


@pytest.mark.parametrize(
    ("path", "value", "swaps"),
    [
        ("Rex.hp", "+7", {"health: 4": "health: 7"}),
        ("Rex.armor.durability", "2", {"durability: 6": "durability: 2"}),
        ("vest.durability", "2", {"durability: 6": "durability: 2"}),
        ("*.*.armour.durability", "2", {"durability: 6": "durability: 2"}),
        ("*.*.*.range", "near", {"range: 12": "range: 6"}),
        ('"Dr. No".vigor', "5", {"vigor: 2": "vigor: 5"}),
        ("'Dr. No'.weapon 1.damage", "6", {"damage: 5": "damage: 6"}),
        ('"Dr. No".speed', "3", {"attributes: {vigor: 2, speed: 1}": "speed: 3, attributes: {vigor: 2}"}),
        ("Big *.threshold", "2", {"threshold: 7": "threshold: 2", "Dog,": "Dog, threshold: 2,"}),
        ("big_rat.count", "0", {"{name: Big Rat, count: 3, threshold: 7}, ": ""}),
        ("Big Rat", "Salt Rat", {"name: Big Rat, count: 3, threshold: 7": "from: Salt Rat, count: 3"}),
        ("Big Rat.from", "Salt Rat", {"name: Big Rat, count: 3, threshold: 7": "from: Salt Rat, count: 3"}),
        ("Rex.rifle", "none", {"{name: rifle, damage: 1d10, range: 12}, ": ""}),
        ("Rex.rifle", "shotgun", {"{name: rifle, damage: 1d10, range: 12}": "shotgun"}),
        ("Rex.*", "none", {"{name: rifle, damage: 1d10, range: 12}, {name: knife, damage: medium}": ""}),
        ("Rex.armour", "none", {REX_ARMOUR: ""}),
        ("Rex.armour", '{"reduction": "3"}', {REX_ARMOUR: "armour: {reduction: 3}"}),
        ("Rex.bullets", "default", {"bullets: 9": ""}),
        ("Big Dog.shield.durability", "2", {"Dog,": "Dog, shield: {durability: 2},"}),
        ("distance", "far", {}),
        ("distance", "{min: 2, max: 9}", {"distance: 12": "distance: {min: 2, max: 9}"}),
        ("armour sacrifice", "off", {"distance: 12": "distance: 12\nhouse_rules: {armour_sacrifice: off}"}),
        ("house_rules.base_ap", "8", {"distance: 12": "distance: 12\nhouse_rules: {base_ap: 8}"}),
        ("Crew.tactics.target", "random", {"weakest": "random"}),
        (
            "Rex.tactics.luck",
            "heal",
            {"id: p1": "id: p1\n        tactics: {style: simple, target: weakest, luck: heal}"},
        ),
        (
            "tactics.style",
            "tactical",
            {"style: simple": "style: tactical", "random": "tactical", "Raiders": "Raiders\n    tactics: tactical"},
        ),
    ],
)
def test_setting(path, value, swaps):
    assert apply_change(path, value) == edited(swaps)


@pytest.mark.parametrize(
    ("path", "amount", "swaps"),
    [
        ("Crew.*.health", "1", {"health: 4": "health: 5", "No,": "No, health: 6,"}),  # The default is 3 + Vigor.
        ("Crew.*.bullets", "-2", {"bullets: 9": "bullets: 7"}),  # No limit stays no limit.
        ("Crew.*.*.damage", "-2", {"1d10": "1d10-2", "medium": "1d6", "damage: 5": "damage: 3"}),
        ("Raiders.*.count", "2", {"count: 3": "count: 5", "Dog,": "Dog, count: 3,"}),
        ("Big Dog.count", "-1", {", {name: Big Dog, tactics: random}": ""}),
        ("rifle.ap", "1", {"range: 12": "range: 12, ap: 5"}),
        ("distance", "-4", {"distance: 12": "distance: 8"}),
        ("base_ap", "2", {"distance: 12": "distance: 12\nhouse_rules: {base_ap: 12}"}),
    ],
)
def test_adding(path, amount, swaps):
    assert apply_change(path, amount, adds=True) == edited(swaps)


@pytest.mark.parametrize(
    ("rules", "path", "given", "expected"),
    [
        ("serenity", "A.agility", "", "attributes: {agility: d8}"),
        ("serenity", "A.agility", "attributes: {agility: d12}", "attributes: {agility: d12+d2}"),
        ("serenity", "A.*.skill", "weapons: [{damage: d4}]", "weapons: [{damage: d4, skill: d2}]"),
        ("dallaire", "A.*.skill", "weapons: [{damage: d4, skill: 2}]", "weapons: [{damage: d4, skill: 3}]"),
        ("dallaire", "A.defence", "", "defence: 14"),
        ("punkapocalyptic", "A.meat", "", "attributes: {meat: 11}"),
        ("punkapocalyptic", "A.speed", "attributes: {feet: 14}", "attributes: {feet: 14}, speed: 8"),
    ],
)
def test_one_more_point_in_each_game(rules, path, given, expected):
    text = f"rules: {rules}\nsides: [{{members: [{{name: A, @}}]}}, {{members: [{{name: B}}]}}]"
    assert apply_change(path, "1", adds=True, text=text.replace("@", given)) == edited({"@": expected}, text)


@pytest.mark.parametrize(
    ("path", "value", "expected"),
    [
        ("Rexx.health", "1", 'did you mean "Rex"'),
        ("Rex.omit", "[health]", "set the key itself to default"),
        ("Rex.healht", "1", 'did you mean "health"'),
        ("Crew.health", "1", "put *. before it"),
        ("health", "1", "put *.*. before it"),
        ("Raiders.*.armour.reduction", "1", 'none of them has any "armour"'),
        ("Raiders.*.*.damage", "1", "matches nothing"),
        ("Z*.health", "1", "matches nothing"),
        ("sides[2].name", "x", "matches nothing"),
        ("Rex.health.max", "1", "a single value"),
        ("Rex..health", "1", "is not a path"),
        ("", "1", "is not a path"),
        ("Rex.health", "lots", "is not a number"),
        ("Rex.rifle", "shotgn", 'did you mean "shotgun"'),
        ("rules", "serenety", 'did you mean "serenity"'),
    ],
)
def test_what_matches_nothing_or_cannot_be_read_is_rejected(path, value, expected):
    with pytest.raises(ParseError) as raised:
        apply_change(path, value)
    assert expected in str(raised.value)


@pytest.mark.parametrize("path", ["Big Rat.bullets", "Rex.name", "Rex.weapons", "Rex", "first", "wear"])
def test_only_numbers_can_be_added_to(path):
    with pytest.raises(ParseError, match="no number to add to"):
        apply_change(path, "1", adds=True)
