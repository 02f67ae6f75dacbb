"""The keys of stat blocks and triggers in paths, sweeps and days."""

import json

import pytest

import fracas_sim
from fracas.v1.bestiary_pb2 import Bestiary
from fracas.v1.scenario_pb2 import Scenario
from fracas_sim.cancellation import Cancel
from fracas_sim.errors import Problems
from fracas_sim.execution.fights_work import validate_resolved
from fracas_sim.formats.reader import read_message
from fracas_sim.scenario.bestiary.inherit import extend_chain
from fracas_sim.scenario.prepare import BUILT_IN_BESTIARIES, prepare_scenario
from fracas_sim.studies.variants.changes import Edit, apply_edits
from support.helpers import DUMMY, fight

BROOD = """
members:
  - {name: Imp, health: 2}
  - {name: Sprite, health: 1}
  - {name: Witch, health: 5, abilities: [{name: call, use: encounter, summon: {from: Imp, count: 2}}]}
  - {name: Slime, health: 4, abilities: [{name: split, uses: 2, summon: Slime}]}
  - name: Bomber
    health: 9
    speed: -100
    abilities: [{name: drop, when: turn_starts, uses: 1, summon: Biter}]
  - {name: Biter, health: 1, weapons: [{damage: 5, ap: 10, range: 99}]}
sides: [{name: coven, members: [Witch]}]
"""
CHAIN = extend_chain([read_message(BROOD, Bestiary, "", Problems())], BUILT_IN_BESTIARIES, Problems())
GEAR = """
rules: punkapocalyptic
ground: [{kind: cover, min: [0, 0], max: [1, 1]}]
sides:
  - name: Crew
    members:
      - name: Rex
        attributes: {guts: 13}
        armour: {reduction: 1}
        weapons:
          - {name: rifle, damage: 1d6 piercing, range: 10, clip: 4, loaded: 3}
          - {name: knife, damage: 1d3, effects: [{name: gash, condition: {name: cut, rolls: -1}}]}
  - {name: Foes, members: [{name: Thug, health: 5}]}
"""


def changed(text, *changes):
    """Each change is `path = value` or `path + amount`."""
    scenario = read_message(text, Scenario, "", Problems())
    prepare_scenario(scenario, Problems(), CHAIN, marks_listed=True)
    parts = [
        (change.split(" = ", 1) if " = " in change else change.split(" + "), " + " in change) for change in changes
    ]
    edits = [Edit(path, value, CHAIN, Cancel(), adds=adds) for (path, value), adds in parts]
    return validate_resolved(apply_edits(scenario, edits), Cancel()).scenario


@pytest.mark.parametrize(
    ("change", "old", "new"),
    [
        ("Rex.grit + 1", "name: Rex", "name: Rex\n        grit: 7"),
        ("Thug.grit + 1", "name: Thug", "name: Thug, grit: 1"),
        ("Thug.actions + 1", "name: Thug", "name: Thug, actions: 2"),
        ("Thug.arrives + 2", "name: Thug", "name: Thug, arrives: 3"),
        ("Thug.plot_points + 2", "name: Thug", "name: Thug, plot_points: 2"),
        ("Thug.resists = fire, cold", "name: Thug", "name: Thug, resists: [fire, cold]"),
        ("Thug.morale = allies = 0", "name: Thug", "name: Thug, morale: allies = 0"),
        ("Rex.armour.defence + 2", "reduction: 1", "reduction: 1, defence: 2"),
        ("*.*.armour.threshold + 2", "reduction: 1", "reduction: 1, threshold: 2"),
        ("Rex.*.clip + 1", "clip: 4", "clip: 5"),
        ("Rex.*.clip = 2", "clip: 4, loaded: 3", "clip: 2"),
        ("rifle.clip = none", ", clip: 4, loaded: 3", ""),
        ("Rex.*.reload + 1", "clip: 4", "clip: 4, reload: 6"),
        ("Rex.*.long_range + 1", "clip: 4", "clip: 4, long_range: 21"),
        ("knife.attacks + 1", "name: knife", "name: knife, attacks: 2"),
        ("rifle.damage = 2d6", "1d6 piercing", "2d6, type: piercing"),
        ("rifle.type = fire", "1d6 piercing", "1d6, type: fire"),
        ("gash.condition.attackers_advantage + 1", "rolls: -1", "rolls: -1, attackers_advantage: 1"),
        ("Rex.knife.gash.test = roll >= 20", "name: gash", "name: gash, test: roll >= 20"),
        ("ground[0].grade + 1", "kind: cover", "kind: cover, grade: 2"),
        ("free_attacks = off", "ground:", "house_rules: {free_attacks: false}\nground:"),
        ("house_rules.long_range = none", "ground:", "house_rules: {long_range: none}\nground:"),
    ],
)
def test_a_change_gives_what_editing_the_file_would(change, old, new):
    assert changed(GEAR, change) == fracas_sim.load_scenario(GEAR.replace(old, new))


LISTED = ["Witch", {"from": "Imp", "summoned_by": "call", "count": 2}]


@pytest.mark.parametrize(
    ("foes", "changes", "members"),
    [
        (["Witch"], ["Witch.count = 3"], "3 Witch, 6 Imp"),
        (["Witch"], ["Foes.*.count + 1"], "2 Witch, 4 Imp"),
        (["Witch"], ["call.summon.count + 1", "call.uses = 2"], "1 Witch, 6 Imp"),
        (["Witch"], ["call.summon.limit + 1"], "1 Witch, 3 Imp"),
        (["Witch"], ["call.summon.from = Sprite"], "1 Witch, 2 Sprite"),
        (["Witch"], ["Witch.call = none"], "1 Witch"),
        (["Witch"], ["call.summon = none"], "1 Witch"),
        (["Witch"], ["Imp.count = 0"], "1 Witch"),
        (["Witch"], ["Imp.count = 2", "Witch.count = 3"], "3 Witch, 2 Imp"),
        (["Witch"], ["Foes.* = Slime"], "1 Slime, 2 Slime"),
        (["Witch"], ["Foes.members = [{from: Witch, count: 2}]"], "2 Witch, 4 Imp"),
        (["Witch"], [f"Foes.members = {json.dumps(LISTED)}", "Witch.count = 3"], "3 Witch, 2 Imp"),
        (["Witch", "Sprite"], ["Witch.count = 0"], "1 Sprite"),
        (["Sprite"], ["Sprite = Witch"], "1 Witch, 2 Imp"),
        (["Slime"], ["Slime.count = 4"], "4 Slime, 8 Slime"),
        (LISTED, ["Witch.count = 3"], "3 Witch, 2 Imp"),
        ([*LISTED, "Sprite"], ["Witch = none"], "1 Sprite"),
    ],
)
def test_the_summoned_follow_their_summoners(foes, changes, members):
    side = changed(fight({}, foes), *changes).sides[1]
    assert ", ".join(f"{member.count or 1} {member.name}" for member in side.members) == members


def test_a_recount_keeps_earlier_changes():
    imp = changed(fight({}, ["Witch"]), "Imp.health = 7", "Witch.count = 2").sides[1].members[1]
    assert (imp.health, imp.count) == (7, 4)


def study(scenario, **keys):
    return fracas_sim.run_study(json.dumps({"scenario": json.loads(scenario), "fights": 4, **keys}), bestiaries=[BROOD])


TARGET = {"name": "Target", "health": 200, "speed": -100}  # Each Biter takes 1 health from it in the one round.


def test_a_sweep_of_foes_and_counts_plays_each_with_its_summons():
    result = study(fight(TARGET), sweep={"foes": ["Bomber"], "vary": {"Foes.*.count": [1, 3]}})
    assert [variant.figures.health_lost.value for variant in result.sweep.variants] == [1, 3]


def test_a_sweep_may_put_a_summoner_on_the_first_side():
    result = study('{"round_limit": 1}', sweep={"parties": ["coven"], "foes": ["Imp", "Witch"]}, effort=0)
    assert [variant.fault for variant in result.sweep.variants] == ["", ""]


def test_tuning_a_count_stays_within_the_limit_of_combatants():
    horde = [{"from": "Bomber", "abilities": [{"name": "drop", "summon": {"from": "Biter", "limit": 49}}]}]
    result = study(fight(TARGET, horde), tune={"vary": "Bomber.count", "measure": "health_lost", "target": 1})
    assert max(int(point.value) for point in result.tune.points) == 5


def left(day, step, resource):
    return next(s.left.value for s in day.steps[step].party if s.Resource.Name(s.resource) == f"RESOURCE_{resource}")


def test_each_fight_of_a_day_has_the_summons_of_its_own_foes():
    steps = [{"fight": [{"from": "Bomber", "count": count}]} for count in (2, 3)]
    day = study(fight(TARGET, ["Witch"]), day=steps).day
    assert [left(day, step, "HEALTH") for step in (0, 1)] == [198, 195]


def test_a_party_summons_afresh_in_each_fight_and_the_summoned_do_not_carry_over():
    prey = {**DUMMY, "health": 1, "threshold": 5}
    elsewhere = {"scenario": json.loads(fight({}, prey))}
    day = study(fight("Bomber", prey), day=["fight", {"stop": {"rest": 1}}, {"fight": elsewhere}]).day
    assert [step.win_if_reached.value for step in day.steps if step.is_fight] == [1, 1]
    assert [member.name for member in day.steps[-1].members] == ["Bomber"]


@pytest.mark.parametrize(("arrives", "health"), [(2, [198, 196]), (4, [200, 200])])
def test_a_late_member_carries_its_health_over_whether_or_not_it_arrived(arrives, health):
    day = study(fight({**TARGET, "arrives": arrives}, "Biter", round_limit=3), day=["fight", "fight"]).day
    assert [left(day, step, "HEALTH") for step in (0, 1)] == health


def test_a_day_tracks_the_grit_that_the_party_has_by_default():
    text = fight({"attributes": {"guts": 13}}, {"speed": 0}, rules="punkapocalyptic", distance=50)
    assert left(study(text, day=["fight"]).day, 0, "GRIT") == 6
    with pytest.raises(fracas_sim.InvalidInput, match="such as the grit"):
        study(text, day=[{"fight": {"set": {"Crew.*.grit": 0}}}])
