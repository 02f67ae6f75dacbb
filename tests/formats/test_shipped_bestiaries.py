"""The bestiaries that ship: every entry plays, the roles mean what the manual says, and no name is lost."""

import json

import pytest
import yaml

import fracas_sim
from fracas.v1.rules_pb2 import Ruleset
from fracas_sim.formats import scalars
from fracas_sim.scenario.bestiary import bestiary
from support.heavy import heavy
from support.helpers import ROOT

GAMES = scalars.enum_words(Ruleset.DESCRIPTOR)
# For each role, a number of them that the party usually beats, and a number that usually beats the party.
GRADES = {"minion": (8, 24), "soldier": (4, 9), "elite": (2, 5), "boss": (0, 2)}
STORED = yaml.safe_load((ROOT / "tests/formats/shipped_names.yaml").read_text())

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
@pytest.mark.parametrize("step", [6, heavy(1)], ids=["every sixth", "all"])
def test_every_entry_plays_to_a_finish_with_no_warning(game, step):
    for name, scenario in list(scenarios_by_entry(game))[::step]:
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


@pytest.mark.heavy
@each_game
def test_foes_are_graded_from_minion_to_boss(game):
    for foe in entries(game).members:
        if foe.role == "boss":
            assert 0.2 < party_wins(game, foe, 1) < 0.99, foe.name
        if foe.role in GRADES:
            few, many = GRADES[foe.role]
            assert not few or party_wins(game, foe, few) > 0.5, foe.name
            assert party_wins(game, foe, many) < 0.5, foe.name


def names(items):
    return [item.name for item in items]


@each_game
def test_every_stored_name_of_gear_an_ability_a_mutation_or_a_side_is_kept(game):
    shipped, stored = entries(game), STORED[game]
    for key in "weapons", "armour", "shields", "abilities":
        assert set(stored.get(key, [])) <= set(names(getattr(shipped, key))), key
    scenario = fracas_sim.load_scenario(against_the_party(game, {}, chaos="mutations"))
    assert {"mutations": names(scenario.chaos.mutations)} == stored["mutation_tables"]
    assert {"party": names(scenario.sides[0].members)} == stored["sides"]


@each_game
def test_every_stored_member_keeps_its_gear_and_abilities_in_their_places(game):
    members = fracas_sim.load_scenario(against_the_party(game, *STORED[game]["members"])).sides[1].members
    for member, (name, stored) in zip(members, STORED[game]["members"].items(), strict=True):  # None summons anyone.
        for key in "weapons", "abilities":
            kept = stored.get(key, [])
            assert names(getattr(member, key).items)[: len(kept)] == kept, name
        for key in stored.keys() & {"armour", "shield"}:
            assert getattr(member, key).name == stored[key], name


@each_game
def test_a_stored_fight_in_progress_still_opens_with_everyone_standing(game):
    banked = {"bonus_ap": 2} if game in ("wasteland", "flare_fall") else {}
    foes = [
        {
            "from": name,
            "id": name.lower(),
            "at": [20, 5 * row],
            "state": {"health_lost": stored["health"] - 1, **banked},
        }
        for row, (name, stored) in enumerate(STORED[game]["members"].items())
    ]
    scenario = against_the_party(game, *foes, progress={"round": 3})
    started = next(fracas_sim.replay(scenario, effort=0)).fight_started
    assert len(started.combatants) == 4 + len(foes)
    assert min(combatant.health for combatant in started.combatants) >= 1


@pytest.mark.parametrize(
    ("game", "key"),
    [
        ("wasteland", "reduction"),
        ("flare_fall", "threshold"),
        ("dallaire", "reduction"),
        ("punkapocalyptic", "defence"),
        ("serenity", "reduction"),
    ],
)
def test_armour_is_of_the_games_own_kind(game, key):
    shipped = entries(game)
    suits = [*shipped.armour, *(member.armour for member in shipped.members if member.armour.name)]
    assert {kind for suit in suits for kind in ("reduction", "threshold", "defence") if getattr(suit, kind)} == {key}


@pytest.mark.parametrize("game", ["wasteland", "flare_fall"])
def test_heroes_are_new_characters_of_flare_fall_and_foes_have_actions(game):
    for member in entries(game).members:
        assert member.HasField("actions") == (member.role in GRADES), member.name
        if member.role == "hero":
            scores = (getattr(member.attributes, name) for name in ("vigor", "speed", "technique", "presence", "luck"))
            assert sorted(scores) == [0, 1, 2, 3, 4], member.name
