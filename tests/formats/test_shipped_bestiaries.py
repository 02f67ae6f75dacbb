"""The bestiaries that ship: every entry plays, and the roles mean what the manual says."""

import json

import pytest

import fracas_sim
from fracas.v1.rules_pb2 import Ruleset
from fracas_sim.formats import scalars
from fracas_sim.scenario.bestiary import bestiary

GAMES = scalars.enum_words(Ruleset.DESCRIPTOR)
# For each role, a number of them that the party usually beats, and a number that usually beats the party.
GRADES = {"minion": (8, 24), "soldier": (4, 9), "elite": (2, 5), "boss": (0, 2)}

each_game = pytest.mark.parametrize("game", GAMES)


def entries(game):
    return bestiary.load_built_in(GAMES[game]).bestiary


def against_the_party(game, *foes, **top):
    return json.dumps({"rules": game, **top, "sides": ["party", {"name": "Foes", "members": foes}]})


def party_wins(game, foe, count):
    scenario = against_the_party(game, {"from": foe.name, "count": count})
    return fracas_sim.estimate(scenario, fights=150, threads=1, effort=0).sides[0].win.value


def scenarios_by_entry(game):
    """For each entry, its name and a scenario that has it."""
    shipped = entries(game)
    bearer = {"name": "Bearer", "supplies": {"energy": 2}}
    for member in shipped.members:
        yield member.name, against_the_party(game, member.name, bearer)
    for key, items in ("weapons", shipped.weapons), ("abilities", shipped.abilities):
        yield from ((item.name, against_the_party(game, {**bearer, key: [item.name]})) for item in items)
    for key, items in ("armour", shipped.armour), ("shield", shipped.shields):
        yield from ((item.name, against_the_party(game, {**bearer, key: item.name})) for item in items)
    for table in shipped.mutation_tables:
        yield table.name, against_the_party(game, bearer, chaos=table.name)


@each_game
def test_every_entry_plays_to_a_finish_with_no_warning(game):
    for name, scenario in scenarios_by_entry(game):
        estimate = fracas_sim.estimate(scenario, fights=20, threads=1, effort=0)
        assert list(estimate.warnings) == [], name  # Fights that reach the round limit give one too.


@each_game
def test_each_game_has_a_party_foes_of_every_role_objects_and_mutations(game):
    shipped = entries(game)
    party = fracas_sim.load_scenario(against_the_party(game, {}, chaos="mutations")).sides[0]
    assert [member.role for member in party.members] == ["hero"] * 4
    assert {member.role for member in shipped.members} == {"hero", *GRADES, "object"}
    assert sum(member.role in GRADES for member in shipped.members) >= 12
    for member in shipped.members:
        assert member.description.endswith("."), member.name
        assert (member.role == "object") == (member.TRAIT_OBJECT in member.traits), member.name


@each_game
def test_foes_are_graded_from_minion_to_boss(game):
    for foe in entries(game).members:
        if foe.role == "boss":
            assert 0.2 < party_wins(game, foe, 1) < 0.99, foe.name
        if foe.role in GRADES:
            few, many = GRADES[foe.role]
            assert not few or party_wins(game, foe, few) > 0.5, foe.name
            assert party_wins(game, foe, many) < 0.5, foe.name
