"""The keys of all four games, and of abilities, ground and objectives: spellings, errors and warnings."""

import json

import pytest
from google.protobuf.json_format import MessageToJson
from hypothesis import given, settings
from hypothesis import strategies as st

import fracas_sim
from fracas_sim import load_scenario
from support.helpers import ROOT, validation_errors

BEYOND = (ROOT / "tests/formats/stored_v1/beyond-attacks.yaml").read_text()
LINES = {"member": 4, "side": 5, "top": 7}


def scenario(rules="wasteland", member="{}", side="", top=""):
    return f"rules: {rules}\nsides:\n- members:\n  - {member}\n  {side}\n- members: [{{name: Foe}}]\n{top}\n"


@pytest.mark.parametrize(
    ("clean", "typed"),
    [
        ("attributes: {might: 2, deft: -1}", "Stats: {Might: +2, DEFT: −1}"),
        ("health_and_grit,", "Health and Grit,"),
        ("when: is_hit", "When: Is Hit"),
        ("speed: 3", "speed: 3 m"),
        ("range: 6, radius: 2", "range: near, radius: 2m"),
        ("difficulty: 15", "difficulty: Medium"),
        ("traits: [robot]", "traits: Robot"),
        ("stunt: defence", "stunt: defense"),
        ("held_by", "heldBy"),
        ("seized: true", "seized: yes"),
        ("test: clever", "test: {attribute: clever}"),
        ("condition: poisoned", "condition: {name: poisoned}"),
    ],
)
def test_other_spellings(clean, typed):
    assert clean in BEYOND
    assert load_scenario(BEYOND.replace(clean, typed)) == load_scenario(BEYOND)


def test_each_games_own_words():
    assert load_scenario(scenario("dallaire", top="house_rules: {rolls: 3D6}")).house_rules.rolls == 2
    punk = load_scenario(scenario("Punk Apocalyptic", "{weapons: [{damage: 1d1, assets: -2, skill: none}]}"))
    assert punk.sides[0].members[0].weapons.items[0].advantage == -2
    assert load_scenario(scenario("serenity", "{Life Points: 16}")).sides[0].members[0].health == 16
    member = "{attributes: {Agility: D12 + d2, strength: none}, abilities: [{save: Get Out of Harm’s Way, damage: 1}]}"
    assert not fracas_sim.validate(scenario("serenity", member)).faults


def test_proto_json_is_a_file_too():
    assert load_scenario(MessageToJson(load_scenario(BEYOND))) == load_scenario(BEYOND)


def ability(keys):
    return f"{{abilities: [{{{keys}}}]}}"


@pytest.mark.parametrize(
    ("rules", "place", "text", "field", "cause"),
    [
        ("wasteland", "member", "{vigor: 2}", "vigor", "belongs under attributes"),
        ("wasteland", "member", "{state: {health: 3}}", "state.health", 'did you mean "health_lost"?'),
        ("wasteland", "member", "{traits: [robto]}", "traits[0]", 'did you mean "robot"'),
        ("wasteland", "member", "{traits: [TRAIT_UNSPECIFIED]}", "traits[0]", "object, robot or vehicle"),
        ("wasteland", "member", ability("condition: stuned"), "name", 'did you mean "stunned"'),
        ("wasteland", "member", ability("condition: {name: '', rolls: 1}"), "name", "required"),
        ("wasteland", "member", ability("condition: {name: slow, speed: -1.5}"), "speed", "not a whole number"),
        ("wasteland", "member", ability("heal: 1d1!"), "heal", "explode for ever"),
        ("wasteland", "member", ability("use: passive, heal: 1"), "when", "must say when"),
        ("wasteland", "member", ability("use: daily, when: hits, heal: 1"), "when", "only a passive"),
        ("wasteland", "member", ability("push: 1, pull: 1"), "pull", "not both"),
        ("wasteland", "member", ability("damage: 1, roll: {against: defence}"), "against", "always hit"),
        ("wasteland", "member", ability("heal: 1, recipe: {tech: 6}"), "tech", "limit of 5"),
        ("wasteland", "member", ability("use: passive, condition: {name: frail, health: -3}"), "health", "to 0"),
        ("wasteland", "member", json.dumps({"abilities": [{"heal": 1}] * 17}), "items", "limit of 16"),
        ("wasteland", "member", "{state: {held_by: Foo}}", "held_by", 'did you mean "Foe"'),
        ("wasteland", "member", "{name: Me, state: {held_by: Me}}", "held_by", "standing enemy"),
        ("wasteland", "member", "{state: {hidden: yes}}", "hidden", "needs cover"),
        ("wasteland", "member", "{state: {mutation: Spines}}", "mutation", "chaos zone"),
        ("wasteland", "side", "objectives: [{effort: 5}]", "at", "needs a place"),
        ("wasteland", "side", "objectives: [{effort: 5, rounds: 2}]", "objectives[0]", "exactly one"),
        ("wasteland", "side", "objectives: [{successes: 2, done: 2, at: [0, 0]}]", "done", "already finished"),
        ("wasteland", "top", "ground: [{min: [0, 0], max: [1, 1]}]", "kind", "required"),
        ("wasteland", "top", "ground: [{kind: cover, min: [0, 0], max: [1, 1], object: Foe}]", "object", "trait"),
        ("wasteland", "top", "chaos: {}", "mutations", "at least one"),
        ("wasteland", "top", "bestiary: foes.yaml", "bestiary", "--bestiary"),
        ("dallaire", "member", "{weapons: [{damage: 1, skill: d6}]}", "skill", "only under rolls: step_dice"),
        ("dallaire", "member", "{weapons: [{damage: 1, attribute: vigor}]}", "attribute", '"might", "deft"'),
        ("punkapocalyptic", "member", "{attributes: {meat: 0}}", "meat", "below 1"),
        ("punkapocalyptic", "member", "{speed: -1}", "speed", "at least 0"),
        ("serenity", "member", "{weapons: [{damage: d6 W}]}", "damage", 'damage: "d6" and harm: wounds'),
        ("serenity", "member", "{weapons: [{damage: d6B}]}", "damage", "harm: basic"),
        ("serenity", "member", ability("damage: d12+d2 s"), "damage", "harm: stun"),
        ("punkapocalyptic", "member", "{weapons: [{damage: 1, complications: 1}]}", "complications", "advantage: -1"),
        ("wasteland", "member", "{Disadvantage: 1}", "Disadvantage", "negative advantage on a weapon"),
        ("serenity", "member", "{attributes: {vitality: d7}}", "vitality", "ladder"),
        ("serenity", "member", "{weapons: [{damage: d6, skill: 4}]}", "skill", "ladder"),
        ("serenity", "member", "{state: {wounds: 1, health_lost: 1}}", "health_lost", "another name"),
    ],
)
def test_one_error(rules, place, text, field, cause):
    (error,) = validation_errors(scenario(rules, **{place: text}))
    assert (error.field.endswith(field), cause in error.message, error.line) == (True, True, LINES[place]), error


@pytest.mark.parametrize(
    ("changes", "field", "cause"),
    [
        ({"rules": "dallaire", "member": "{threshold: 3}"}, "threshold", "never read"),
        ({"rules": "serenity", "member": "{grit: 3}"}, "grit", "never read"),
        ({"member": ability("use: passive, ap: 3, condition: sickened")}, "ap", "costs nothing"),
        ({"member": ability("use: prism, heal: 1")}, "items[0]", "needs energy"),
        ({"member": ability("range: 6, damage: 1d6, heal: 1d6")}, "heal", "heals whoever it damages"),
        ({"member": ability("when: hits, damage: 1d4, heal: 1d4")}, "heal", "life drain"),
        ({"member": ability("push: 2, grant_ap: 2")}, "grant_ap", "helps an enemy"),
        ({"rules": "punkapocalyptic", "member": "{stats: {muscles: +4, eyes: 5}}"}, "muscles", "+4, write 14"),
        ({"rules": "punkapocalyptic", "member": "{stats: {hands: -1}}"}, "hands", "-1, write 9"),
        ({"rules": "serenity", "member": "{defence: normal}"}, "defence", "usual number is 7"),
        ({"member": "{defence: normal}"}, "defence", "never read"),
        ({"member": ability("save: {difficulty: easy}, damage: 1")}, "difficulty", "word for 11 on 3d6"),
        ({"top": "ground: [{kind: climb, difficulty: Tough, min: [5, 5], max: [6, 6]}]"}, "difficulty", "is 10"),
        ({"member": ability("name: Idle")}, "items[0]", "does nothing"),
        ({"member": "{state: {mutation_uses: 1}}"}, "mutation_uses", "without a mutation"),
        ({"side": "objectives: [{rounds: 3, at: [1, 1]}]"}, "at", "to survive"),
        ({"top": "ground: [{kind: difficult, difficulty: 3, min: [0, 0], max: [1, 1]}]"}, "difficulty", "no check"),
    ],
)
def test_one_warning(changes, field, cause):
    (warning,) = fracas_sim.validate(scenario(**changes)).warnings
    assert (warning.field.endswith(field), cause in warning.message) == (True, True), warning


JUNK = ["", "0", "-1", "1e9", "~", "[]", "{}", "none", "d1!", "Wall", "Zoë", "serenity", "passive", "stunned", "99999"]


@settings(max_examples=100)
@given(st.lists(st.tuples(st.integers(0, 10_000), st.sampled_from(JUNK)), min_size=1, max_size=3))
def test_a_file_with_wrong_values_is_rejected_or_played_and_never_crashes(edits):
    words = BEYOND.split(" ")
    places = [place + 1 for place, word in enumerate(words) if word.endswith(":") and words[place + 1][0] not in "[{"]
    for place, junk in edits:
        word = words[places[place % len(places)]]
        value = word.split("\n")[0].rstrip(",}]")
        words[places[place % len(places)]] = junk + word[len(value) :]
    response = fracas_sim.validate(" ".join(words))
    assert (
        fracas_sim.estimate(response.scenario, fights=2, effort=20).fights == 2 if response.valid else response.faults
    )
