"""Plans as people write them, and what each choice does."""

import json

import pytest

import fracas_sim
from fracas.v1.plan_pb2 import Plan
from fracas_sim.planning.sentences import describe_plan
from support.helpers import DUMMY, approx_chance, armed, events, fight, validation_errors

GUNS = [{"name": name, "damage": damage, "ap": 10, "range": 20} for name, damage in (("rifle", 90), ("pistol", 70))]
HERO = {"name": "Hero", "weapons": GUNS}
FOES = [{**DUMMY, "name": name, "health": 3, "threshold": 20} for name in ("Ann", "Bob")]


def planned(plan, party=HERO, foes=FOES, style="tactical", **top):
    scenario = json.loads(fight(party, foes, style, **top))
    scenario["sides"][0]["plan"] = plan
    return json.dumps(scenario, indent=1)


@pytest.mark.parametrize(
    "plan",
    [
        {"targets": {"Bob": "first"}, "members": {"Hero": "hold"}},
        {"targets": [{"Bob": "First"}], "members": [{"Hero": {"stance": "HOLD"}}]},
        {"targets": [{"name": "Bob", "first": 1}], "members": [{"name": "Hero", "stance": {"hold": "100%"}}]},
    ],
)
def test_the_short_and_long_forms_are_one_plan(plan):
    expected = Plan(targets=[{"name": "Bob", "first": 1}], members=[{"name": "Hero", "stance": {"hold": 1}}])
    assert fracas_sim.load_scenario(planned(plan)).sides[0].plan == expected


@pytest.mark.parametrize(
    ("plan", "field", "cause"),
    [
        ({"stance": "hodl"}, "stance", "hold"),
        ({"stance": {"hold": 0.5, "charge": 0.2}}, "stance", "add up to 70%"),
        ({"stance": {"hold": 50, "charge": 50}}, "stance", "from 0 to 1"),
        ({"targets": {"Bobb": "first"}}, "targets[0].name", "Bob"),
        ({"targets": {"Hero": "first"}}, "targets[0].name", "enemy"),
        ({"targets": "Bob"}, "targets", "{Gunner: first}"),
        ({"members": {"Hero": {"uses": {"rifel": "never"}}}}, "members[0].uses[0].name", "rifle"),
    ],
)
def test_a_mistake_is_reported_with_its_place_and_cause(plan, field, cause):
    (error,) = validation_errors(planned(plan))
    assert error.field.startswith(f"sides[0].plan.{field}")
    assert cause in error.message
    assert error.line > 0


def test_a_name_that_is_given_twice_is_an_error():
    (error,) = validation_errors(planned({"targets": {"Ann": "first", "Bob": "last"}}).replace('"Ann": ', '"Bob": '))
    assert (error.field, error.message) == ("sides[0].plan.targets", '"Bob" is given twice')


def test_an_entrys_plan_forgets_a_weapon_that_is_replaced():
    bestiary = json.dumps({"members": [{**HERO, "plan": {"uses": {"rifle": "never", "pistol": "eagerly"}}}]})
    scenario = fight({"from": "Hero", "weapons": GUNS[1:]}, FOES)
    (member,) = fracas_sim.load_scenario(scenario, bestiaries=[bestiary]).sides[0].members
    assert [usage.name for usage in member.plan.uses] == ["pistol"]


def test_a_plan_that_nobody_follows_gets_a_warning():
    (warning,) = fracas_sim.validate(planned("charge", style="simple")).warnings
    assert warning.field == "sides[0].plan"


@pytest.mark.parametrize(
    ("plan", "target", "weapon"),
    [
        ({}, "Ann", "rifle"),
        ({"targets": {"Bob": "sooner"}}, "Bob", "rifle"),
        ({"targets": {"Ann": "later"}}, "Bob", "rifle"),
        ({"targets": {"Bob": "first"}, "focus": "nearest"}, "Ann", "rifle"),
        ({"members": {"Hero": {"uses": {"rifle": "never"}}}}, "Ann", "pistol"),
    ],
)
def test_a_plan_steers_the_target_and_the_weapon(plan, target, weapon):
    attack = events(planned(plan), "attacked")[0]
    assert (attack.target.label, attack.weapon.name) == (target, weapon)


@pytest.mark.parametrize(("stance", "sign"), [("charge", 1), ("hold", 0), ("give_ground", -1)])
def test_a_stance_decides_which_way_it_walks(stance, sign):
    scenario = planned(stance, armed("2d6", ap=4), armed("2d6", ap=4), distance=15)
    x = [0, *(event.moved.to.x for event in fracas_sim.replay(scenario) if event.turn == 1 and event.moved.metres)][-1]
    assert (x > 0) - (x < 0) == sign


def test_each_fight_draws_its_values_with_the_stated_probabilities():
    plan = {"targets": {"Bob": {"first": "30%", "last": "70%"}}}
    ann, bob = fracas_sim.estimate(planned(plan), fights=10_000).sides[1].members
    assert bob.down.value == approx_chance(0.3, 10_000)
    assert ann.down.value + bob.down.value == pytest.approx(1)


def test_a_sides_entry_for_a_member_replaces_the_same_choice_of_its_own():
    hero = {**HERO, "plan": {"stance": "charge", "uses": {"rifle": "never"}}}
    (member,) = fracas_sim.estimate(planned({"members": {"Hero": "hold"}}, hero), fights=1).sides[0].plan.members
    assert (member.stance.hold, member.uses[0].never) == (1, 1)


def test_a_shipped_beast_charges_unless_it_is_told_otherwise():
    def stance(boar):
        estimate = fracas_sim.estimate(json.dumps({"sides": ["party", {"members": [boar]}]}), fights=1, effort=20)
        return estimate.sides[1].plan.members[0].stance

    assert stance("Wire Boar").charge == 1
    assert stance({"name": "Wire Boar", "plan": "hold"}).hold == 1


def test_a_plan_is_said_in_sentences():
    plan = Plan(
        targets=[{"name": "Gunner", "first": 0.9, "judged": 0.1}, {"name": "Rat", "judged": 0.8, "last": 0.2}],
        members=[
            {"name": "Tank", "stance": {"hold": 1}},
            {"name": "Ann", "stance": {"charge": 0.5, "judged": 0.5}, "uses": [{"name": "bomb", "sparingly": 1}]},
            {"name": "Bob", "stance": {"hold": 0.8, "charge": 0.2}},
        ],
    )
    assert describe_plan(plan) == (
        "Drop Gunner first. Tank and Bob wait for the enemy to close. Ann charges, about half the time. Ann saves bomb."
    )
