"""Members that a summon adds from a bestiary, and the places of the absent (N6)."""

import pytest

import fracas_sim
from fracas_sim.formats.writer import write_scenario
from support.helpers import events, fight
from support.small_maps import DIVIDING_WALLS, dummy, room

BROOD = """
abilities:
  - {name: call, use: encounter, summon: {from: Imp, count: 2}}
  - {name: gash, test: roll >= 20, push: 1}
members:
  - {name: Imp, health: 2}
  - {name: Witch, health: 5, abilities: [call]}
  - {name: Coven, health: 6, abilities: [{name: gather, uses: 2, summon: Witch}]}
  - {name: Slime, health: 4, abilities: [{name: split, uses: 2, summon: Slime}]}
  - {name: Hen, health: 1, abilities: [{name: lay, uses: 2, summon: Egg}]}
  - {name: Egg, health: 1, abilities: [{name: hatch, uses: 1, summon: Hen}]}
"""


def resolved(text, *bestiaries):
    verdict = fracas_sim.validate(text, bestiaries=list(bestiaries or [BROOD]))
    assert list(verdict.faults) == []
    return verdict.scenario


def summoned(party, *bestiaries, **top):
    members = resolved(fight(party, **top), *bestiaries).sides[0].members
    return [(member.name, member.summoned_by, member.count) for member in members if member.summoned_by]


def caller(**ability):
    return {"name": "Caller", "abilities": [{"name": "call", "summon": "Imp", **ability}]}


@pytest.mark.parametrize(
    ("ability", "count"),
    [
        ({}, 3),
        ({"use": "encounter"}, 1),
        ({"recharge": 5}, 3),
        ({"uses": 0}, 1),
        ({"uses": 2, "summon": {"from": "Imp", "count": "1d4+1"}}, 10),
        ({"uses": 1, "summon": {"from": "Imp", "count": "2*3d4kh2-1d3"}}, 15),
        ({"uses": 1, "summon": {"from": "Imp", "count": "1d6rr>=5"}}, 4),
        ({"summon": {"from": "Imp", "count": "1d4!", "limit": 7}}, 7),
    ],
)
def test_as_many_are_added_as_all_its_uses_could_call(ability, count):
    assert summoned(caller(**ability)) == [("Imp", "call", count)]


@pytest.mark.parametrize(
    ("party", "added"),
    [
        ([{"from": "Witch", "count": 3}, caller(name="Call")], [("Imp", "call", 3 * 2 + 3)]),
        (["Coven", "Witch"], [("Witch", "gather", 2), ("Imp", "call", 3 * 2)]),
        (["Slime"], [("Slime", "split", 2)]),
        (["Hen"], [("Egg", "lay", 2), ("Hen", "hatch", 2)]),
        (["Witch", {"from": "Hen", "summoned_by": "CALL", "count": 4, "abilities": []}], [("Hen", "CALL", 4)]),
        (["Witch", {"name": "Imp", "summoned_by": "call"}], [("Imp", "call", 0)]),
        ([{"abilities": [{"from": "call", "summon": {"limit": 5}}]}], [("Imp", "call", 5)]),
        ([{"weapons": [{"damage": 1, "effects": [{"name": "rift", "summon": "Imp"}]}]}], [("Imp", "rift", 3)]),
    ],
)
def test_each_owner_adds_its_own_unless_the_side_lists_them(party, added):
    assert summoned(party) == added


def test_an_effect_may_name_an_entry():
    scenario = resolved(fight({"weapons": [{"damage": 1, "effects": ["gash"]}]}))
    assert scenario.sides[0].members[0].weapons.items[0].effects.items[0].test == "roll >= 20"


def test_an_entry_summons_from_its_own_bestiary_and_game():
    other = "members: [{name: Imp, health: 9}]"
    scenario = resolved(fight("Witch", caller()), other, BROOD)
    assert [side.members[1].health for side in scenario.sides] == [2, 9]
    scenario = resolved(fight("dallaire/Coven"), f"rules: wasteland\n{other}", f"rules: dallaire\n{BROOD}")
    assert [member.health for member in scenario.sides[0].members] == [6, 5, 2]


def test_a_resolved_or_exported_scenario_gains_nobody_and_needs_no_bestiary():
    scenario = resolved(fight(["Coven", "Slime"], tactics="random", round_limit=3))
    assert fracas_sim.load_scenario(write_scenario(scenario)) == scenario
    for turn in 1, 4:
        exported = fracas_sim.export_turn(scenario, turn).scenario
        assert len(exported.sides[0].members) == 2 + 2 + 4 + 2
        assert fracas_sim.load_scenario(write_scenario(exported)) == exported


@pytest.mark.parametrize(
    ("party", "field", "cause"),
    [
        ({"from": "Coven", "count": 40}, "members[0].abilities.items[0].summon", "281 combatants are over the limit"),
        ([caller(), caller(summon="Hen")], "members[1].abilities.items[0].summon.base", "give each its own name"),
    ],
)
def test_what_cannot_be_added_is_reported_on_the_summon(party, field, cause):
    (error,) = fracas_sim.validate(fight(party), bestiaries=[BROOD]).faults
    assert (error.field, cause in error.message, error.line > 0) == (f"sides[0].{field}", True, True)


def test_a_bestiary_that_summons_an_unknown_entry_is_rejected():
    (error,) = fracas_sim.validate(fight({}), bestiaries=[BROOD.replace("summon: Egg", "summon: Eggs")]).faults
    assert (error.field, 'did you mean "Egg"' in error.message) == (
        "bestiaries[0].members[4].abilities.items[0].summon.base",
        True,
    )


def arrivals(scenario):
    return [(arrived.at.x, arrived.at.y) for arrived in events(scenario, "arrived")]


def test_a_reinforcement_may_state_a_square_that_is_taken():
    party = [dummy(2, 2, "First"), dummy(2, 2, "Late", arrives=2)]
    ((x, y),) = arrivals(fight(party, dummy(8, 2), map=room(), distance=None, round_limit=2))
    assert max(abs(x - 2), abs(y - 2)) == 1


@pytest.mark.parametrize("where", [{"map": room(10, 6, walls=DIVIDING_WALLS)}, {"house_rules": {"blocking": True}}])
def test_the_summoned_need_no_place_and_come_beside_their_summoner(where):
    call = {"name": "call", "when": "turn_starts", "summon": {"from": "Imp", "count": 2, "limit": 70}}
    text = fight({"name": "Caller", "at": [7, 3], "abilities": [call], "speed": -100}, dummy(1, 1), **where)
    scenario = resolved(text.replace('"distance": 1,', ""))
    assert [max(abs(x - 7), abs(y - 3)) for x, y in arrivals(scenario)] == [1, 1]


def test_a_plan_may_name_an_added_member():
    scenario = resolved(fight({}, "Witch", tactics="adaptive", round_limit=3))
    scenario.sides[0].plan.targets.add(name="Imp", first=1)
    plan = fracas_sim.estimate(scenario, fights=20, effort=20).sides[0].plan
    assert next(target.first for target in plan.targets if target.name == "Imp") == 1
