"""Stat blocks and triggers as people type them: what is read, what is refused, and what gets a warning."""

import json

import pytest
import yaml

import fracas_sim
from fracas.v1.bestiary_pb2 import Bestiary
from fracas_sim.formats.writer import write_scenario
from support.helpers import ROOT, validation_errors

EVERY_KEY = ROOT / "tools/fuzz/stat-blocks.yaml"


def scenario(keys, top="", foe="", ally=""):
    members = f"[{{name: Rex, {keys}}}{', ' * bool(ally)}{ally}]"
    return f"{top}\nsides:\n- {{name: Crew, members: {members}}}\n- {{name: Foes, members: [{{name: Foe, {foe}}}]}}"


def weapon(keys):
    return f"weapons: [{{name: gadget, damage: 1d6, {keys}}}]"


def ability(keys):
    return f"abilities: [{{name: trick, {keys}}}]"


def effect(keys):
    return weapon(f"effects: [{{name: trick, push: 1, {keys}}}]")


def only_error(text):
    (error,) = validation_errors(text)
    assert error.line
    return error


def warnings(text):
    verdict = fracas_sim.validate(text)
    assert list(verdict.faults) == []
    return [warning.message for warning in verdict.warnings]


@pytest.mark.parametrize(
    ("typed", "tidy"),
    [
        ("resists: fire", "resists: [fire]"),
        ("resists: 'fire, cold'", "resists: [fire, cold]"),
        ("Resistances: 'fire; cold, and hot sand'", "resists: [fire, cold, hot sand]"),
        ("immunities: poison and stunned", "immune: [poison, stunned]"),
        ("vulnerabilities: acid", "vulnerable: [acid]"),
        ("resists: none, morale: none, health: 3", "health: 3"),
        ("morale: allies = 0", "morale: {when: allies = 0}"),
        ("morale: {if: allies = 0, then: Surrender}", "morale: {when: allies = 0, outcome: surrender}"),
        ("armor: {DT: 2, defense: 1}", "armour: {threshold: 2, defence: 1}"),
        (weapon("magazine: 6, damage type: fire"), weapon("clip: 6, type: fire")),
        (weapon("range: 20 ft, Long Range: 60 ft"), weapon("range: 6, long_range: 18")),
        *(
            (ability(f"heal: 1, recharge: {roll}"), ability("heal: 1, recharge: 5"))
            for roll in ("5-6", "5+", "5\u20136")
        ),
        (ability("heal: 1, when: Goes Down"), ability("heal: 1, when: goes_down")),
    ],
)
def test_a_typed_form_means_the_tidy_one(typed, tidy):
    assert fracas_sim.load_scenario(scenario(typed)) == fracas_sim.load_scenario(scenario(tidy))


@pytest.mark.parametrize(
    ("keys", "field", "cause"),
    [
        ("resists: fire, cold", "members[0]", "put the list in [ ]"),
        ("resists: ['fire, cold']", "resists[0]", "several types"),
        ("immune: [fire, ' ']", "immune[1]", "is a word"),
        (f"vulnerable: {'x' * 201}", "vulnerable[0]", "200 characters"),
        (weapon("loaded: 1"), "loaded", "has no clip"),
        (weapon("clip: 2, loaded: 3"), "loaded", "holds 2"),
        (weapon("long_range: 9"), "long_range", "a melee weapon"),
        (weapon("range: 9, long_range: 8"), "long_range", "less than its range"),
        (weapon("range: 80/320 ft"), "range", "range: 80 ft and long_range: 320 ft"),
        (weapon("range: 9, long_range: none"), "long_range", "equal to its range"),
        (weapon("range: 9, long_range: false"), "long_range", "equal to its range"),
        (weapon("range: 9, long_range: Unlimited"), "long_range", "a large number"),
        (weapon("range: 9, long_range: double"), "long_range", "twice its range"),
        (weapon("range: 9, long_range: very fra"), "long_range", 'did you mean "very_far"'),
        (weapon("reload: true"), "reload", "write clip: 1"),
        (weapon("reload: no"), "reload", "leave out reload"),
        (weapon("effects: [Poisoned]"), "effects.items[0].base", "write {condition: poisoned}"),
        ("weapons: [{damage: 7 (2d6)}]", "damage", "write only the dice"),
        ("weapons: [{damage: 8 (2d6 + 1) fire}]", "damage", "write only the dice"),
        ("reactions: [{name: parry}]", "reactions", "under abilities, with a when and reaction: true"),
        ("Attacks: 2", "Attacks", "give a weapon attacks or the member actions"),
        ("traits: [frightening]", "traits[0]", "under abilities"),
        ("traits: [vehicel]", "traits[0]", 'did you mean "vehicle"'),
        ("morale: 7", "morale.when", '"health < 50%"'),
        ("morale: {when: 25%}", "morale.when", '"health < 25%"'),
        (ability("when: critical, modify: {damage: 1d6}"), "modify", 'write damage: "1d6"'),
        (ability("when: hits, who: enemy, modify: {damage: -2}"), "modify", "when: is_attacked"),
        (weapon("type: ''"), "type", "is a word"),
        (weapon("skill: 1d6 fire"), "skill", 'leave out "fire"'),
        ("weapons: [{damage: 1d6 fire, type: cold}]", "type", 'labelled "fire"'),
        (ability("damage: '1d6[fire]', type: cold"), "type", 'labelled "fire"'),
        (ability("condition: {name: c, damage: 1 fire, type: cold}"), "condition.type", 'labelled "fire"'),
        (ability("heal: 1d6 fire"), "heal", 'leave out "fire"'),
        (ability("when: attacks, modify: {damage: 1d6 fire}"), "modify.damage", "give the weapon an effect"),
        (ability("heal: 1, recharge: 4-5"), "recharge", "5, 5+ or 5-6"),
        (ability("heal: 1, when: drops an enemy"), "when", "write when: drops"),
        (ability("heal: 1, when: ally_attacks"), "when", "write who: ally and when: attacks"),
        (ability("heal: 1, when: an enemy dies"), "when", "write who: enemy and when: goes_down"),
        (ability("heal: 1, when: start of its turn"), "when", "write when: turn_starts"),
        (ability("heal: 1, when: misses"), "when", "test: margin < 0"),
        (ability("heal: 1, when: health < 50%"), "when", "under test"),
        (ability("heal: 1, when: hist"), "when", 'did you mean "hits"'),
        (effect("when: is_hit"), "effects.items[0].when", "attacks, rolls, critical, hits and drops"),
        (effect("who: ally"), "effects.items[0].who", "its owner's attacks"),
        (effect("use: daily"), "effects.items[0].use", "is passive"),
        (effect("attack: sword"), "effects.items[0].attack", "sword"),
        (ability("heal: 1, who: ally"), "who", "is chosen"),
        (ability("heal: 1, reaction: true"), "reaction", "is chosen"),
        (ability("heal: 1, repeats: true, ap: 0"), "repeats", "costs nothing"),
        (ability("heal: 1, repeats: true, actions: 0"), "repeats", "costs nothing"),
        *(
            (ability(f"when: always, condition: poisoned, {key}: {value}"), key, "always works")
            for key, value in {"who": "ally", "reaction": 1, "repeats": 1, "test": "round > 1", "recharge": 5}.items()
        ),
        (ability("heal: 1, when: round_ends, who: ally"), "who", "takes no who"),
        (ability("damage: 1, when: enemy_enters, who: enemy"), "who", "takes no who"),
        (ability("when: hits, grant_ap: 1, repeats: true"), "repeats", "grants AP or actions"),
        (ability("grant_actions: 1, repeats: true"), "repeats", "grants AP or actions"),
        (ability("attack: any, radius: 1"), "radius", "one target"),
        (ability("when: attacks, modify: {rolls: 1}, radius: 1"), "radius", "one target"),
        (ability("when: is_attacked, redirect: true, radius: 1"), "radius", "one target"),
        (ability("summon: Salt Rat, radius: 1"), "radius", "one target"),
        (ability("when: hits, modify: {rolls: 1}"), "modify", "no attack to modify"),
        (ability("modify: {rolls: 1}"), "modify", "no attack to modify"),
        (ability("when: is_hit, redirect: true"), "redirect", "only with when: is_attacked"),
        (ability("when: is_attacked, redirect: true, who: enemy"), "who", "its owner or on an ally"),
        (ability("when: is_attacked, redirect: true, target: self"), "target", "its target is ally"),
        (ability("when: is_attacked, redirect: true, attack: any"), "attack", "an ability of its own"),
        (ability("attack: any, target: ally"), "target", "must be enemy"),
        (ability("attack: ''"), "attack", "melee, any or"),
        (f"{weapon('')}, {ability('attack: gadgte')}", "attack", 'did you mean "gadget"'),
        (ability("heal: 1, test: helth < 2"), "test", "health"),
        (ability("heal: 1, test: roll > 2"), "test", "need a when"),
        (ability("heal: 1, when: goes_down, test: attack is melee"), "test", "need a when"),
        (ability("summon: {}"), "summon", "nobody to summon"),
        (ability("summon: 1d4"), "summon.base", 'write summon: {count: "1d4"}'),
        (ability("summon: Salt Rta"), "summon.base", 'did you mean "Salt Rat"'),
        (ability("summon: {from: Salt Rat, count: 0}"), "summon.count", "nobody would come"),
        (ability("summon: {from: Salt Rat, count: 1d2 fire}"), "summon.count", 'leave out "fire"'),
        (ability("summon: {from: Salt Rat, count: 1d2!}"), "summon.count", "give the summon a limit"),
        ("morale: {outcome: flee}", "morale.when", "when is required"),
        ("morale: ' '", "morale.when", "give a test"),
        ("morale: health <", "morale.when", "compare health"),
        ("morale: target.health < 2", "morale.when", "no target"),
        ("morale: margin < 2", "morale.when", "no roll"),
        ("morale: {when: allies = 0, check: guts}", "morale.check.attribute", "unknown attribute"),
        ("morale: {when: allies = 0, check: {against: vigor}}", "morale.check.against", "nobody"),
        ("state: {summoned: true}", "state.summoned", "summoned_by"),
        ("state: {fleeing: true}", "state.fleeing", "no morale"),
        ("state: {aiming_at: Rex}", "state.aiming_at", "a standing enemy"),
        ("state: {aiming_at: Fo}", "state.aiming_at", 'did you mean "Foe"'),
        ("arrives: 2, state: {aiming_at: Foe}", "state.aiming_at", "the absent"),
        ("arrives: 2, state: {held_by: Foe}", "state.held_by", "the absent"),
        ("arrives: 2, state: {down: true}", "state", "yet to join"),
        (f"summoned_by: trick, {ability('summon: {}')}", "sides[0].members", "has yet to be summoned"),
    ],
)
def test_an_invalid_member_gets_one_error(keys, field, cause):
    error = only_error(scenario(keys))
    assert error.field.endswith(field)
    assert cause in error.message


CALLS = ability("summon: {}")


@pytest.mark.parametrize(
    ("text", "field", "cause"),
    [
        (scenario(weapon("attribute: none"), "rules: dallaire"), "attribute", "only for rolls: d12"),
        (scenario("state: {aiming_at: Foe}", "rules: dallaire"), "aiming_at", "action_points"),
        (scenario("state: {aiming_at: Foe}", foe="arrives: 2"), "aiming_at", "a standing enemy"),
        (scenario("state: {held_by: Foe}", foe="arrives: 2"), "held_by", "a standing enemy"),
        (scenario("arrives: 3", "progress: {round: 2, next: Rex}"), "progress.next", "is absent"),
        (scenario("arrives: 3", "progress: {order: [Foe]}"), "progress.order", '"Rex" has none'),
        (scenario("", ally="{traits: object, arrives: 2}"), "arrives", "an object"),
        (scenario(CALLS, ally="{traits: object, summoned_by: trick}"), "summoned_by", "an object"),
        (scenario(CALLS, ally="{arrives: 2, summoned_by: trick}"), "arrives", "not both"),
        (scenario(CALLS, ally="{summoned_by: trik}"), "summoned_by", 'did you mean "trick"'),
        (scenario("", foe=ability("summon: Salt Rat"), ally="{summoned_by: trick}"), "summoned_by", "of this side"),
        (scenario(f"{CALLS}, state: {{down: true}}", ally="{summoned_by: trick}"), "sides", "already over"),
        (scenario("", "chaos: {mutations: [{summon: Salt Rat}]}"), "mutations[0].summon", "cannot summon"),
        (scenario("", "chaos: {mutations: [{attack: claws}]}"), "mutations[0].attack", "melee, any or fists"),
        (
            scenario("").replace("name: Crew,", "objectives: [{effort: 3, at: [0, 0], setback: 1d4 fire}],"),
            "setback",
            'leave out "fire"',
        ),
    ],
)
def test_an_invalid_fight_gets_one_error(text, field, cause):
    error = only_error(text)
    assert error.field.endswith(field)
    assert cause in error.message


def test_a_bestiary_is_checked_before_anything_uses_it():
    bestiary = """
weapons: [{name: gun, damage: 1, clip: 1, loaded: 2}, {name: half, from: gun, loaded: 1}]
abilities:
  - {name: gash, test: roll >= 20, push: 1}
  - {name: odd, heal: 1, who: ally}
members: [{name: Coward, morale: target is down}]
mutation_tables: [{name: table, mutations: [{attack: claws}]}]
"""
    with pytest.raises(fracas_sim.InvalidInput) as raised:
        fracas_sim.list_bestiaries(bestiaries=[bestiary])
    assert [(problem.line, problem.field.rpartition(".")[2]) for problem in raised.value.problems] == [
        (2, "loaded"),
        (5, "who"),
        (6, "when"),
        (7, "attack"),
    ]


@pytest.mark.parametrize(
    ("override", "damage", "kind"),
    [
        ("damage: 2d8", "2d8", "fire"),
        ("damage: 2d8 cold", "2d8 cold", ""),
        ("type: cold", "1d6+1", "cold"),
        ("clip: 2", "1d6+1 fire", ""),
    ],
)
def test_an_override_changes_the_dice_or_the_type_and_keeps_the_other(override, damage, kind):
    torch = Bestiary(weapons=[{"name": "torch", "damage": "1d6+1 fire"}])
    verdict = fracas_sim.validate(scenario(f"weapons: [{{from: torch, {override}}}]"), bestiaries=[torch])
    (found,) = verdict.scenario.sides[0].members[0].weapons.items
    assert (found.damage, found.type) == (damage, kind)


def script(line):
    return f"tactics: {{script: [{line}, attack]}}"


@pytest.mark.parametrize(
    ("keys", "rules", "warning"),
    [
        (weapon("clip: 2, reload: 3"), "dallaire", "reload is never read under the rules"),
        (weapon("reload: 3"), "wasteland", "reload is never read without a clip"),
        (weapon("clip: 2, reload: 99"), "wasteland", "reloading costs more"),
        (weapon("thrown: true"), "wasteland", "thrown is never read without a range"),
        ("move: 3", "wasteland", "unless the member has actions"),
        ("move: 3", "serenity", "move is never read under the rules"),
        ("actions: 2, state: {bonus_ap: 1}", "wasteland", "which has no AP"),
        ("armour: {threshold: 1}", "dallaire", "threshold is never read"),
        ("armour: {defence: 1}", "wasteland", "defence is never read"),
        ("arrives: 9", "wasteland\nround_limit: 8", "past the round limit of 8"),
        ("", "wasteland\nground: [{kind: climb, min: [0, 0], max: [1, 1], grade: 2}]", "unless the ground is cover"),
        (ability("damage: 1, half_on_save: true"), "wasteland", "without a save"),
        (ability("damage: 1, max_targets: 2"), "wasteland", "without a radius"),
        (ability("heal: 1, type: fire"), "wasteland", "without damage"),
        (ability("grant_actions: 1"), "wasteland", "grant_actions is never read"),
        (ability("condition: {name: c, attackers_advantage: 1}"), "dallaire", "attackers_advantage is never read"),
        (ability("when: attacks, test: roll > 3, heal: 1"), "wasteland", "0 before the roll"),
        (ability("when: goes_down, attack: any"), "wasteland", "never made"),
        (ability("heal: 1, test: self has rabies"), "wasteland", 'gives the condition "rabies"'),
        ("morale: health > 100%", "wasteland", "never holds"),
        (f"{weapon('type: Piercing')}, resists: peircing", "wasteland", 'did you mean "Piercing"'),
        (f"{ability('condition: stunned')}, immune: stuned", "wasteland", 'did you mean "stunned"'),
        ("resists: fire 5", "wasteland", "have no amount"),
        ("resists: [all]", "wasteland", "list each one"),
        ("resists: [Ranged]", "wasteland", "test: attack is ranged"),
        ("vulnerable: melee attacks", "wasteland", "test: attack is melee"),
        ("resists: [stunned]", "wasteland", "only immune reads"),
        (f"{ability('condition: {name: dazed, rolls: -1}')}, vulnerable: dazed", "wasteland", "only immune reads"),
        (f"{ability('condition: poisoned')}, resists: poisoned", "wasteland", 'did you mean "poison"'),
        ("immune: [grappled]", "wasteland", "a hold is not a condition"),
        ("immune: 'damage from cold, disease, and poison'", "wasteland", '"damage from cold"; write the type alone'),
        ("immune: ['poison; gaining Insanity']", "wasteland", "an item of its own"),
        (weapon("type: fire and cold"), "wasteland", "one roll has one type"),
        (weapon("type: ranged"), "wasteland", "ranged if it has a range"),
        (ability("condition: {name: c, damage: 1, type: fire damage}"), "wasteland", "write the type alone"),
        ("armour: {defence: 15}", "punkapocalyptic", "give the difference"),
        ("armour: {defence: 15}", "wasteland", "defence is never read"),
        ("move: 8", "punkapocalyptic", "write speed"),
        ("speed: 8", "dallaire", "write move"),
        (f"actions: 2, {weapon('clip: 2, reload: 3')}", "wasteland", "reloads in one action"),
        (weapon("rate: 3"), "punkapocalyptic", "write attacks: 3"),
        (weapon("ap: 9, rate: 3"), "wasteland", "write attacks: 3"),
        (weapon("attacks: 3, clip: 1"), "wasteland", "always lost"),
        (ability("when: attacks, modify: {}"), "wasteland", "changes nothing"),
        (weapon("range: 6, blast: 2, effects: [{when: critical, push: 1}]"), "wasteland", "only hits and drops"),
        (script("aim"), "wasteland", 'write "aim at"'),
        (script("aim at enemy"), "dallaire", "needs turn: action_points"),
        (script("withdraw"), "wasteland", "needs free_attacks"),
        (script("extra action"), "punkapocalyptic", "needs rolls: step_dice"),
        (script("reload"), "wasteland", "a weapon with a clip"),
    ],
)
def test_a_key_with_no_effect_gets_a_warning(keys, rules, warning):
    (found,) = warnings(scenario(keys, f"rules: {rules}"))
    assert warning in found


@pytest.mark.parametrize(
    ("keys", "rules"),
    [
        (
            f"actions: 2, move: 3, {weapon('ap: 99, clip: 1')}, {ability('heal: 1, actions: 2')}",
            "wasteland",
        ),
        (f"actions: 2, {ability('heal: 1, actions: 2')}", "punkapocalyptic"),
        (weapon("attribute: none"), "wasteland"),
        (weapon("range: 2, long_range: 9, blast: 2"), "wasteland"),
        (f"{weapon('type: Fire')}, resists: [fire, cold], immune: sickened", "wasteland"),
        (ability("when: is_hit, reaction: true, ap: 2, damage: 1"), "wasteland"),
        (ability("when: goes_down, who: ally, range: 3, target: self, heal: 1"), "wasteland"),
        (ability("heal: 1, repeats: true"), "wasteland"),
        (effect("test: roll >= 5 and attack is melee"), "wasteland"),
        ("arrives: 2", "wasteland"),
        (f"{weapon('type: ranged')}, resists: [ranged, hot sand]", "wasteland"),
        (f"{ability('condition: {name: held, speed: -2}')}, immune: held", "wasteland"),
        ("armour: {defence: 7}", "punkapocalyptic"),
        (weapon("rate: 3"), "serenity"),
        (f"actions: 3, {weapon('rate: 3, attacks: 2, clip: 2')}", "punkapocalyptic"),
        (weapon("range: 6, blast: 2, effects: [{push: 1}, {when: drops, heal: 1}]"), "wasteland"),
    ],
)
def test_a_key_that_is_read_gets_none(keys, rules):
    assert warnings(scenario(keys, f"rules: {rules}")) == []


def test_every_key_survives_the_writer_json_and_an_export():
    loaded = fracas_sim.load_scenario(EVERY_KEY)
    assert fracas_sim.load_scenario(write_scenario(loaded)) == loaded
    assert fracas_sim.load_scenario(json.dumps(yaml.safe_load(EVERY_KEY.read_text()))) == loaded
    for turn in range(1, 6):
        exported = fracas_sim.export_turn(EVERY_KEY, turn)
        assert fracas_sim.load_scenario(exported.scenario_text) == exported.scenario


@pytest.mark.parametrize(("event", "count"), [("round_starts", 1), ("goes_down", 0)])
def test_an_object_is_warned_of_an_event_that_it_never_answers(event, count):
    keys = f"traits: [object], {ability(f'when: {event}, damage: 1, radius: 2')}"
    found = warnings(scenario(keys, ally="{name: Guard}"))
    assert sum("only its own goes_down" in warning for warning in found) == count
