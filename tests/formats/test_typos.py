"""A typo is read as it was meant, rejected, or warned of. It is never played as a different fight."""

import json

import pytest
from typer.testing import CliRunner

import fracas_sim
from fracas.v1.scenario_pb2 import Member
from fracas_cli.main import app
from support.helpers import AMBUSH, armed, fight, validation_errors

STRAY_DASH = """\
sides:
- party
- name: Raiders
  members:
  - from: Road Raider
  - {after}
"""
MINE = """
weapons: [{name: harpoon, damage: 2d8, range: 8}]
armour: [{name: oilskin, reduction: 2}]
members:
  - {name: Whaler, health: 7, bullets: 2, grit: 1, traits: [robot], weapons: [harpoon], armour: {name: oilskin}}
sides:
  - {name: Boat, members: [Whaler], objectives: [{rounds: 3}]}
"""


def validate_foe(member, valid=True):
    response = fracas_sim.validate(fight({}, member), bestiaries=[MINE])
    assert response.valid == valid, response.faults
    return response


def foe(member):
    return validate_foe(member).scenario.sides[1].members[0]


def only_warning(response):
    (warning,) = response.warnings
    return warning.message


def test_an_item_with_only_a_count_is_rejected():
    (error,) = validation_errors(STRAY_DASH.format(after="count: 7"))
    assert (error.line, error.field) == (6, "sides[1].members[1]")
    assert "remove the dash" in error.message


def test_an_item_with_only_a_count_is_rejected_in_a_message():
    scenario = fracas_sim.load_scenario(AMBUSH)
    scenario.sides[1].members.insert(0, Member(count=7))
    (error,) = fracas_sim.validate(scenario).faults
    assert (error.field, "only a count" in error.message) == ("sides[1].members[0]", True)


def test_any_other_nameless_item_after_a_named_one_gets_a_warning():
    response = fracas_sim.validate(STRAY_DASH.format(after="count: 7\n    health: 2"))
    assert 'belong to "Road Raider", remove the dash' in only_warning(response)
    weapons = [{"name": "axe", "damage": "1d8"}, {"damage": "1d6"}]
    assert 'belong to "axe"' in only_warning(validate_foe({"weapons": weapons}))


@pytest.mark.parametrize("order", [1, -1])
def test_a_variant_with_only_a_name_beside_one_with_none_gets_a_warning(order):
    def warnings(variants):
        study = {"scenario": json.loads(fight(armed(1))), "fights": 10, "compare": variants[::order]}
        return " ".join(warning.message for warning in fracas_sim.run_study(json.dumps(study)).warnings)

    assert "remove the dash" in warnings([{"name": "tougher"}, {"add": {"Hero.health": 1}}])
    assert "dash" not in warnings([{"name": "as it is"}, {"name": "tougher", "add": {"Hero.health": 1}}])


def test_a_member_that_only_names_an_entry_is_that_entry():
    by_name, by_from = (
        fracas_sim.estimate(
            f"sides: [party, {{name: Foes, members: [{{{key}: Toll Queen, count: 2}}]}}]", fights=50, effort=0
        )
        for key in ("name", "from")
    )
    assert by_name == by_from
    assert foe({"name": "Whaler", "id": "7", "at": [3, 3], "tactics": "simple"}).health == 7


def test_gear_that_only_names_an_entry_is_that_entry():
    assert foe({"weapons": [{"name": "harpoon"}]}).weapons.items[0].damage == "2d8"
    assert foe({"from": "Whaler"}).armour.reduction == 2


def test_a_member_with_an_entrys_name_and_its_own_stats_inherits_nothing():
    unarmed, own = validate_foe({"name": "Whaler", "health": 2}), validate_foe({**armed("1d6"), "name": "Whaler"})
    assert not unarmed.scenario.sides[1].members[0].weapons.items
    assert "write from:" in only_warning(unarmed)
    assert not own.scenario.sides[1].members[0].HasField("health")
    assert "has the default health" in only_warning(own)
    assert not validate_foe({**armed("1d6"), "name": "Whaler", "health": 2}).warnings


@pytest.mark.parametrize(("part", "entry"), [("target", "Toll Queen"), ("actor", "Toll Queen"), ("weapon", "rifle")])
def test_a_name_is_its_entry_in_a_question_of_odds_too(part, entry):
    by_name, by_from = (
        fracas_sim.odds(json.dumps({"weapon": "1d10", "target": "Wrecker", part: {key: entry}}))
        for key in ("name", "from")
    )
    assert by_name == by_from


@pytest.mark.parametrize(
    ("name", "entry"), [("Whalers", "Whaler"), ("Topiarist", "punkapocalyptic/Topiarist"), ("queens", "Toll Queen")]
)
def test_a_name_close_to_an_entry_gets_a_warning(name, entry):
    assert f'did you mean from: "{entry}"' in only_warning(validate_foe({"name": name}))


@pytest.mark.parametrize(
    ("keys", "field"),
    [
        ({"bullets": "unlimited"}, "bullets"),
        ({"traits": []}, "traits"),
        ({"traits": "none"}, "traits"),
        ({"omit": ["grit"]}, "grit"),
        ({"omit": ["HP"]}, "health"),
    ],
)
def test_a_member_can_omit_what_its_entry_has(keys, field):
    expected = foe({"from": "Whaler"})
    expected.ClearField(field)
    assert foe({"from": "Whaler", **keys}) == expected != foe({"from": "Whaler"})


def test_a_side_can_omit_what_its_entry_has():
    scenario = fracas_sim.load_scenario("sides: [Boat, {from: Boat, name: B, objectives: []}]", bestiaries=[MINE])
    assert [len(side.objectives) for side in scenario.sides] == [1, 0]


@pytest.mark.parametrize("member", [{"from": "Whaler"}, {"name": "Rex"}])
def test_omit_takes_only_known_keys(member):
    (error,) = validate_foe({**member, "omit": ["bulets"]}, valid=False).faults
    assert error.field == "sides[1].members[0].omit[0]"
    assert 'did you mean "bullets"' in error.message


def test_a_study_can_make_bullets_unlimited():
    scenario = json.loads(fight({**armed(1, ap=1, range=9), "bullets": 2}))
    study = {"scenario": scenario, "fights": 10, "sweep": {"vary": {"Hero.bullets": [3, "unlimited"]}}}
    variants = fracas_sim.run_study(json.dumps(study)).sweep.variants
    assert [variant.figures.bullets.value for variant in variants] == [3, 10]


@pytest.mark.parametrize(
    "member",
    [
        *(armed("1d10", name=name) for name in ("Hunting rifle", "Rifle 2", "rifle (scoped)")),
        {**armed("1d10"), "bullets": 6},
    ],
)
def test_a_gun_with_no_range_gets_a_warning(member):
    assert "has no range, so it is a melee weapon" in only_warning(validate_foe(member))


@pytest.mark.parametrize("weapon", [{"name": "rifle butt"}, {"name": "elbow"}, {"name": "nail gun", "reach": 1}])
def test_a_melee_weapon_is_not_taken_for_a_gun(weapon):
    assert not validate_foe(armed("1d6", **weapon)).warnings


@pytest.mark.parametrize(
    ("rules", "member", "cause"),
    [
        ("dallaire", {"attributes": {"might": 16}}, "16 is read as a modifier of +16"),
        ("wasteland", {"attributes": {"vigor": 14}}, "14 is read as a modifier of +14"),
        ("wasteland", {"speed": 30}, "30 more AP a turn"),
    ],
)
def test_a_number_from_another_kind_of_game_gets_a_warning(rules, member, cause):
    response = fracas_sim.validate(fight({}, member, rules=rules))
    assert cause in only_warning(response)


@pytest.mark.parametrize(
    "question",
    [
        {"set": {"Hero.speed": "30 ft"}},
        {"compare": [{"set": {"Hero.speed": "30 ft"}}]},
        {"day": [{"fight": [{"name": "Wolf", "speed": "30 ft"}]}]},
    ],
)
def test_a_speed_in_feet_is_rejected_in_a_study_only_under_action_points(question):
    def run(rules):
        scenario = json.loads(fight(armed(1), rules=rules))
        return fracas_sim.run_study(json.dumps({"scenario": scenario, "fights": 10, **question}))

    assert run("punkapocalyptic").complete
    with pytest.raises(fracas_sim.InvalidInput, match="is not a distance"):
        run("wasteland")


def test_a_speed_in_feet_needs_a_bestiary_to_name_its_game():
    wolves = "members: [{name: Wolf, speed: 30 ft}]"
    text = "rules: punkapocalyptic\nsides: [party, {members: [Wolf]}]"
    assert (
        fracas_sim.load_scenario(text, bestiaries=[f"rules: punkapocalyptic\n{wolves}"]).sides[1].members[0].speed == 9
    )
    with pytest.raises(fracas_sim.InvalidInput, match="say which game"):
        fracas_sim.load_scenario(text, bestiaries=[wolves])


def test_a_speed_in_feet_is_rejected_in_a_flag():
    run = CliRunner().invoke(app, ["odds", "--weapon", "1d6", "--actor", "{speed: 30 ft}"])
    assert (run.exit_code, "is not a distance" in " ".join(run.stderr.split())) == (2, True)


@pytest.mark.parametrize("command", ["estimate", "study"])
def test_a_count_of_fights_with_a_point_is_rejected(command):
    run = CliRunner().invoke(app, [command, str(AMBUSH), "--fights", "10.000"])
    assert run.exit_code == 2
    assert "write 10000, or 10" in " ".join(run.stderr.split())


def test_an_unknown_name_offers_no_choices_when_there_are_none():
    messages = [error.message for error in validation_errors("attacker: Crew")]
    assert 'unknown side "Crew"' in messages
