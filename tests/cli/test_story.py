"""The text of a replay and of a summary."""

import json
import re

import pytest
from google.protobuf import text_format

import fracas_sim
from fracas.v1.abilities_pb2 import Ability
from fracas.v1.replay_pb2 import Acted, Checked, Event, Modifier, Rolled
from fracas.v1.rules_pb2 import Ruleset
from fracas_cli.reports.terminal.estimate_summary import print_summary
from fracas_cli.story import narrate
from fracas_sim import rulesets
from support.helpers import DUMMY, ROOT, fight

BO = '{index: 1 label: "Bo"}'
D6 = "{dice {faces: 6 face: 4} total: 4 kept: true}"
CAST = f"""
    sides: "Crew" sides: "Foes" order: [1, 2, 0]
    combatants {{ref {{label: "Al"}} health: 9 threshold: 5 stopped_by_sunlight: "laser"}}
    combatants {{ref {BO} side: 1 health: 1}}
    combatants {{ref {{index: 2 label: "Door"}} side: 1 health: 3 object: true}}
    ground {{name: "wall" kind: KIND_COVER min {{x: 1 y: 2}} max {{x: 3 y: 4}} object: "Door"}}
    map {{width: 9 height: 6
        doors {{name: "the hatch" state: STATE_CLOSED}} doors {{name: "vault" state: STATE_LOCKED}}}}
"""

# For each game, events about Al, each with the last line that it adds to the story.
NARRATION = {
    "wasteland": {
        "turn_started {ap: 12 bonus_ap: 2}": "Turn 1: Al has 12 AP, 2 of them banked.",
        "turn_ended {ap_banked: 5 ap_wasted: 1}": "Banks 5 AP and wastes 1.",
        "turn_lost {}": "Loses the turn.",
        "moved {to {x: 3 y: 1} metres: 3 ap: 3}": "Moves 3 m to [3, 1].",
        "moved {to {x: 3 y: 1} metres: 3 ap: 5 difficult_metres: 2 in_cover: true}": (
            "Moves 3 m to [3, 1] (5 AP, 2 m of it difficult), in cover."
        ),
        "moved {ap: 4 slipped: true}": "Gets nowhere on the climb (4 AP).",
        f'attacked {{target {BO} weapon {{name: "axe"}} ap: 4 damage {D6}}}': "Strikes Bo (axe, 4 AP): d6 [4] = 4.",
        f'attacked {{target {BO} weapon {{name: "mine"}} ap: 4 blast: 0 ammunition_left: 0 damage {D6}}}': (
            "Blasts Bo (mine, 0 m radius, 4 AP, 0 left): d6 [4] = 4."
        ),
        "damaged {damage: 7 reduced: 1 health_lost: 1 health: 8 carried: 2}": (
            "Al takes 7 (1 stopped) and loses 1 health, leaving 8; 2 of 5 toward a threshold."
        ),
        "damaged {damage: 2 health: 9 carried: 2 threshold: 3}": "Al takes 2; 2 of 3 toward a threshold.",
        "shield_sacrificed {blocked: 6}": "Al gives up the shield to block 6.",
        "armour_sacrificed {points: 2}": "Al lets the armour take 2, and it breaks.",
        'wear_rolled {item {name: "axe"} die {face: 1} durability: 2}': "Al's axe rolls a 1 and wears down to 2.",
        "downed {}": "Al goes down!",
        "luck_pushed {}": "Al pushes their luck: a mishap!",
        f"acted {{kind: KIND_ASSIST target {BO} ap: 2}}": "Assists Bo (2 AP).",
        "ap_granted {ap: 1}": "Al gains 1 bonus AP.",
        f'ability_used {{name: "zap" target {BO} ap: 3 energy_left: 0}}': "Uses zap on Bo (3 AP, 0 energy left).",
        f'ability_used {{name: "spikes" target {BO} passive: true}}': "Al sets off spikes on Bo.",
        f"grappled {{by {BO}}}": "Al is held by Bo.",
        f'grappled {{by {BO} weapon {{name: "axe"}}}}': "Al loses the axe to Bo.",
        "released {}": "Al is no longer held.",
        'acted {kind: KIND_OPEN name: "the hatch" ap: 3}': "Opens the hatch (3 AP).",
        'acted {kind: KIND_CLOSE name: "the hatch" ap: 3}': "Closes the hatch (3 AP).",
        'door_changed {name: "the hatch" state: STATE_OPEN broken: true}': (
            "Al no longer bars the way: the hatch is open for good."
        ),
        "hid {}": "Al is hidden.",
        "revealed {}": "Al is no longer hidden.",
        "shoved {to {x: 4 y: 0} metres: 2}": "Al is forced 2 m to [4, 0].",
        'progressed {name: "the gate" done: 4 needed: 9}': "Al brings the gate to 4 of 9.",
        'objective_met {side: 1 name: "dawn"}': "Objective met by Foes: dawn.",
        "turn_started {ap: 6 ap_owed: 4}": "Turn 1: Al has 6 AP, after paying 4 for reactions.",
        "turn_started {actions: 2}": "Turn 1: Al has 2 actions.",
        "moved {to {x: 5} metres: 5 actions: 1}": "Moves 5 m to [5, 0] (1 action).",
        "ap_granted {actions: 1 at_once: true}": "Al gains 1 action at once.",
        f'attacked {{target {BO} weapon {{name: "gun"}} ap: 4 ranged: true long_range: true loaded: 1 type: "fire"}}': (
            "Shoots at Bo at long range (gun, fire damage, 4 AP, 1 in the clip)."
        ),
        f'attacked {{target {BO} weapon {{name: "gun"}} ranged: true ammunition_left: 7 loaded: 0}}': (
            "Shoots at Bo (gun, further attack, 7 left, clip empty)."
        ),
        f'attacked {{target {BO} weapon {{name: "axe"}} granted: true damage {D6}}}': (
            "Al strikes Bo (axe): d6 [4] = 4."
        ),
        f'attack_lost {{target {BO} weapon {{name: "axe"}} ap: 4}}': "Loses the attack on Bo (axe, 4 AP).",
        f"redirected {{instead_of {BO}}}": "Al is attacked in place of Bo.",
        'acted {kind: KIND_RELOAD name: "gun" ap: 5}': "Reloads the gun (5 AP).",
        f"acted {{kind: KIND_AIM_AT target {BO} ap: 5}}": "Takes aim at Bo (5 AP).",
        "aim_ended {}": "Al is no longer aiming.",
        'damaged {soaked: 6 type: "fire" resisted: true}': "Al takes no damage (resists fire, 6 soaked by cover).",
        'damaged {type: "fire" immune: true}': "Al takes no damage (immune to fire).",
        f'ability_used {{name: "riposte" target {BO} passive: true reaction: true ap: 3 when: WHEN_ROLLS}}': (
            "After the attack, Al reacts with riposte on Bo (3 AP from their next turn)."
        ),
        f'ability_used {{name: "gash" target {BO} passive: true weapon {{name: "axe"}} when: WHEN_HITS}}': (
            "On the hit, Al's axe sets off gash on Bo."
        ),
        'recharge_rolled {name: "spit" die {faces: 6 face: 5} success: true}': (
            "Rolls to recharge spit: d6 [5], it is ready again."
        ),
        "morale_broken {outcome: OUTCOME_FLEE}": "Loses their nerve, and looks for a way out!",
        "arrived {at {x: 2 y: 3}}": "Al arrives at [2, 3] with 9 health.",
        "fight_ended {winner: 0 health: [2, 0, 0] dead: 1}": "Foes: Bo (dead), Door (destroyed)",
    },
    "dallaire": {
        "turn_started {actions: 2}": "Turn 1: Al has 2 actions.",
        f'attacked {{target {BO} weapon {{name: "bow"}} actions: 1 ranged: true covered: true}}': (
            "Shoots at Bo in cover (bow, 1 action)."
        ),
        "checked {purpose: PURPOSE_ATTACK roll {total: 14} difficulty: 13 success: true stunt: 2}": (
            "Al rolls to hit: 14 against 13, a hit, with a stunt of 2."
        ),
        "stunt_spent {use: STUNT_MOVE amount: 2}": "Al spends the stunt on 2 m of movement.",
        f"rolled {{purpose: PURPOSE_DAMAGE roll {D6} margin: 1}}": "Damage: d6 [4] = 4, plus a margin of 1.",
        "damaged {damage: 5 health_lost: 5 health: 4}": "Al takes 5, leaving 4 health.",
        'weapon_sacrificed {weapon {name: "axe"}}': "Al breaks the axe to roll again.",
        f"fumbled {{ally {BO}}}": "Al fumbles, and hits Bo instead!",
        'fumbled {weapon {name: "axe"}}': "Al fumbles, and the axe breaks!",
        "killed {}": "Al dies!",
        'damaged {damage: 2 type: "fire" resisted: true}': "Al takes 2 (halved: resists fire).",
        'damaged {damage: 8 type: "fire" vulnerable: true}': "Al takes 8 (doubled: vulnerable to fire).",
        'damaged {damage: 4 type: "fire" resisted: true vulnerable: true}': (
            "Al takes 4 (resistance and vulnerability to fire cancel)."
        ),
        """rolled {purpose: PURPOSE_DAMAGE roll {total: 9 dice {faces: 6 face: 1 rerolled: true dropped: true}
        dice {faces: 6 face: 3} dice {faces: 6 face: 2 dropped: true} dice {faces: 6 face: 3 multiplier: 2}}}""": (
            "Damage: d6 [(1r) 3 (2)] + 2 x d6 [3] = 9."
        ),
        f"rolled {{purpose: PURPOSE_DAMAGE roll {D6} discarded {{dice {{faces: 6 face: 5}} total: 5}}}}": (
            "Damage: d6 [4] = 4, kept over d6 [5] = 5."
        ),
        'mutated {name: "gills"}': "Al mutates: gills.",
    },
    "punkapocalyptic": {
        "turn_started {actions: 1 metres: 5}": "Turn 1: Al has 1 action and a move of 5 m.",
        """checked {purpose: PURPOSE_ATTACK difficulty: 10 roll {total: 7 bonus: -1 dice {faces: 20 face: 13}
        dice {faces: 6 face: 5 subtracted: true} dice {faces: 6 face: 2 subtracted: true dropped: true}}}""": (
            "Al rolls to hit: d20 [13] - d6 [5 (2)] - 1 = 7 against 10, a miss."
        ),
        "luck_spent {use: LUCK_MAXIMISE damage: 12}": "Al spends a luck token on the most damage, 12.",
        "downed {}": "Al is incapacitated!",
        "revived {}": "Al is back in the fight!",
        "revived {at {x: 2 y: 0}}": "Al gets up at [2, 0], and is back in the fight!",
        f"ability_used {{target {BO} passive: true reaction: true free_attack: true when: WHEN_ENEMY_LEAVES}}": (
            "As Bo moves away, Al takes a free attack (their reaction)."
        ),
        "ap_granted {actions: 2}": "Al gains 2 actions for their next turn.",
        "grit_lost {grit: 2}": "Al loses 1 grit, leaving 2.",
        'condition_gained {name: "sickened" turns: 1 health: 9}': "Al gains the condition sickened for 1 turn.",
        'condition_ended {name: "raging" health: 4}': "Al loses the condition raging, and has 4 health.",
    },
    "serenity": {
        "checked {purpose: PURPOSE_ATTACK roll {total: 2} difficulty: 1 opposed {faces: 8 face: 1} "
        "critical_failure: true}": "Al rolls to hit: 2 against 1 (d8 [1]), a miss on all 1s.",
        "damaged {damage: 3 stun: 2 wounds: 1 health_lost: 3 health: 6}": (
            "Al takes 2 stun and 1 wound, leaving 6 Life Points."
        ),
        "damaged {damage: 2 shock: 2}": "Al takes 2 shock.",
        "plot_points_spent {points: 2 dice {faces: 4 face: 1} amount: 2 points_left: 3}": (
            "Al spends 2 plot points (3 left): d4 [1], raised to the points spent, adds 2, for a success."
        ),
        "plot_points_spent {points: 1 dice {faces: 2 face: 2} amount: 2 on_damage: true}": (
            "Al spends 1 plot point (0 left): d2 [2] takes 2 off the damage."
        ),
        "healed {amount: 3 health: 12}": "Al regains 3, and has 12 Life Points.",
    },
}


def event(text):
    return text_format.Parse(f'round: 1 turn: 1 combatant {{label: "Al"}} {text}', Event())


def story(game, *texts, cast=CAST):
    start = event(f"fight_started {{{cast}}}")
    start.fight_started.switches.CopyFrom(rulesets.PRESETS[Ruleset.Value(f"RULESET_{game.upper()}")])
    return [line.strip() for line in narrate([start, *map(event, texts)])]


@pytest.mark.parametrize("game", NARRATION)
def test_events_are_narrated_in_their_games_terms(game):
    assert {text: story(game, text)[-1] for text in NARRATION[game]} == NARRATION[game]


def test_every_kind_of_event_is_narrated():
    narrated = {event(text).WhichOneof("kind") for texts in NARRATION.values() for text in texts}
    assert narrated | {"fight_started"} == {field.name for field in Event.DESCRIPTOR.oneofs_by_name["kind"].fields}


@pytest.mark.parametrize(
    ("kind", "field", "values"),
    [("acted", "kind", Acted.Kind), ("checked", "purpose", Checked.Purpose), ("rolled", "purpose", Rolled.Purpose)],
)
def test_each_action_and_purpose_has_its_own_text_and_so_has_an_unknown_one(kind, field, values):
    numbers = [*values.values()[1:], 99]
    assert len({story("dallaire", f"{kind} {{{field}: {number}}}")[-1] for number in numbers}) == len(numbers)


@pytest.mark.parametrize(
    ("game", "modifiers", "told"),
    [
        ("flare_fall", ["BASE BONUS 1"], "9 against 12"),
        ("flare_fall", ["BASE BONUS 1", "ATTRIBUTE BONUS 2 vigor"], "9 (+1 base, +2 Vigor) against 12"),
        ("flare_fall", ["BASE ADVANTAGE 2", "LONG_RANGE ADVANTAGE -1"], "9 (2 advantages, disadvantage: long range)"),
        ("dallaire", ["CONDITION BONUS -1 sickened", "COVER DIFFICULTY 2"], "9 (-1 sickened) against 12 (+2 cover)"),
        ("dallaire", ["ABILITY DAMAGE 3 smite"], "9 (+3 damage: smite)"),
        ("punkapocalyptic", ["LUCK ADVANTAGE 2", "COVER ADVANTAGE -1"], "9 (2 assets: luck, 1 complication: cover)"),
        ("serenity", ["AIM SKILL_STEPS 1"], "9 (skill 1 step up: aim)"),
        ("serenity", ["WOUNDED ATTRIBUTE_STEPS -2"], "9 (attributes 2 steps down: wounded)"),
    ],
)
def test_a_rolls_modifiers_are_itemised_in_its_games_terms(game, modifiers, told):
    parts = ([*modifier.split(), ""] for modifier in modifiers)
    listed = " ".join('modifiers {{source: SOURCE_{} kind: KIND_{} amount: {} name: "{}"}}'.format(*p) for p in parts)
    assert story(game, f"checked {{roll {{total: 9 {listed}}} difficulty: 12}}")[-1].startswith(f"Al rolls: {told}")


def test_each_source_of_a_modifier_has_its_own_text_and_so_has_an_unknown_one():
    numbers = [*Modifier.Source.values()[1:], 99]
    rolls = (f"rolled {{roll {{modifiers {{source: {number} kind: KIND_DAMAGE amount: 1}}}}}}" for number in numbers)
    assert len(set(story("dallaire", *rolls)[-len(numbers) :])) == len(numbers)


def test_every_trigger_says_when_it_happened():
    for when in set(Ability.When.keys()) - {"WHEN_UNSPECIFIED", "WHEN_ALWAYS"}:
        line = story("dallaire", f'ability_used {{name: "it" passive: true when: {when}}}')[-1]
        assert line.endswith(", Al sets off it."), when


def test_an_attack_that_its_weapons_test_paid_for_is_not_a_further_one():
    paid, free = (f'acted {{kind: KIND_READY name: "gun" {cost}}}' for cost in ("actions: 1", ""))
    attack = f'attacked {{target {BO} weapon {{name: "gun"}}}}'
    lines = story("dallaire", paid, attack, free, attack)
    assert (lines[-3], lines[-1]) == ("Swings at Bo (gun).", "Swings at Bo (gun, further attack).")


def test_whoever_acts_outside_its_own_turn_is_named():
    bos_turn = text_format.Parse(f"round: 1 combatant {BO} turn_started {{actions: 2}}", Event())
    ready = event('acted {kind: KIND_READY name: "gun"}')
    *_, line = narrate([event(f"fight_started {{{CAST}}}"), bos_turn, ready])
    assert line == "      Al tries to get the gun working."


def test_the_absent_are_listed_as_such_until_they_arrive():
    cast, end = CAST.replace("health: 9", "health: 9 absent: true"), "fight_ended {health: [9, 1, 3]}"
    assert story("wasteland", end, cast=cast).count("Crew: Al (absent)") == 2
    summons = 'ability_used {name: "call"}', "arrived {at {x: 1}}", end
    lines = story("wasteland", *summons, cast=cast)
    assert {"Al is summoned, and stands at [1, 0] with 9 health.", "Crew: Al (9 health)"} < set(lines)


def test_the_opening_has_the_ground_and_the_sun_and_gives_objects_no_turn():
    assert story("flare_fall")[-4:] == [
        "A map of 9 by 6 m, with 2 doors (1 closed, 1 locked).",
        "Cover (wall) from [1, 2] to [3, 4], while Door stands.",
        "Sunlight stops Al's laser.",
        "Turn order: Bo, Al.",
    ]


def test_a_locked_door_is_tried_until_it_opens_and_after_that_is_told_once():
    opens, closes = (f'acted {{kind: KIND_{kind} name: "vault" ap: 3}}' for kind in ("OPEN", "CLOSE"))
    opened, closed = (f'door_changed {{door: 1 name: "vault" state: STATE_{state}}}' for state in ("OPEN", "CLOSED"))
    fails = "checked {purpose: PURPOSE_LOCK roll {total: 3} difficulty: 7}"
    works = "checked {purpose: PURPOSE_LOCK roll {total: 9} difficulty: 7 success: true}"
    assert story("wasteland", opens, fails, opens, works, opened, closes, closed, opens, opened)[-7:] == [
        "Tries to open vault (3 AP).",
        "Al rolls for the lock: 3 against 7, it holds.",
        "Tries to open vault (3 AP).",
        "Al rolls for the lock: 9 against 7, it opens.",
        "Al opens vault.",
        "Closes vault (3 AP).",
        "Opens vault (3 AP).",
    ]


@pytest.mark.parametrize(("ground", "cause"), [("COVER", "squeezing"), ("DIFFICULT", "difficult or squeezing")])
def test_a_large_combatant_may_have_been_slowed_by_squeezing(ground, cause):
    cast = CAST.replace("health: 9", "health: 9 size: 2").replace("COVER", ground)
    move = "moved {to {x: 3 y: 1} metres: 3 ap: 5 difficult_metres: 2}"
    assert story("wasteland", move, cast=cast)[-1] == f"Moves 3 m to [3, 1] (5 AP, 2 m of it {cause})."


def test_under_thresholds_a_condition_costs_health_and_not_damage():
    poison = 'rolled {purpose: PURPOSE_CONDITION name: "poisoned" roll {total: 1}}'
    lines = story("flare_fall", poison, "damaged {damage: 1 health_lost: 1 health: 8}")
    assert lines[-2:] == ["Suffers from the condition poisoned: 1.", "Al loses 1 health, leaving 8."]


@pytest.mark.parametrize(
    ("example", "shown", "left_out"),
    [
        ("salt-road", ["AP", "health", "gear", "bullets", "chips"], ["dies", "grit", "stun", "objective"]),
        ("pump-house", ["AP", "reloads", "reactions"], ["dies", "durability", "luck"]),
        ("toll-bridge", ["dies", "gear", "bullets", "broken"], ["AP", "chips", "grit", "threshold"]),
        ("last-gig", ["dies", "grit", "luck"], ["AP", "gear", "stun", "threshold", "plot"]),
        ("impound", ["dies", "stun", "wounds", "shock", "plot"], ["AP", "gear", "luck", "threshold"]),
    ],
)
def test_each_game_shows_only_what_applies(example, shown, left_out, capsys):
    file = ROOT / f"examples/{example}.yaml"
    print_summary(fracas_sim.estimate(file, fights=200, effort=0))
    summary = capsys.readouterr().out
    assert [word for word in shown + left_out if re.search(rf"\b{word}\b", summary)] == shown
    assert "…" not in summary
    narrated = " ".join(narrate(fracas_sim.replay(file, effort=0)))
    assert (" AP" in narrated, "threshold" in narrated) == ("AP" in shown,) * 2


def test_a_summary_shows_energy_only_if_some_was_spent(capsys):
    hero = {"abilities": ["tide prism"], "supplies": {"energy": 2}}
    for line in "use tide prism", "end turn":
        print_summary(fracas_sim.estimate(fight(hero, tactics={"script": [line]}, rules="flare_fall"), fights=20))
        assert ("energy" in capsys.readouterr().out) == (line != "end turn")


def test_a_summary_shows_an_objective_that_was_met(capsys):
    scenario = json.loads(fight(DUMMY, round_limit=3))
    scenario["sides"][0]["objectives"] = [{"rounds": 2}]
    print_summary(fracas_sim.estimate(json.dumps(scenario), fights=5))
    assert capsys.readouterr().out.count("by an objective") == 1


def test_every_name_stays_plain_text(capsys):
    name = "[red]{0}\x1b[2J\n"
    ability = {"name": name, "actions": 0, "range": 50, "condition": {"name": name, "damage": 1}}
    sides = [
        {"name": name, "members": [{"name": name, "weapons": [{"name": name, "damage": 1, "range": 50}]}]},
        {"members": [{"abilities": [ability], "health": 99}]},
    ]
    ground = [{"name": name, "kind": "cover", "min": [0, 0], "max": [1, 1]}]
    scenario = json.dumps({"rules": "dallaire", "first": name, "sides": sides, "ground": ground})
    print_summary(fracas_sim.estimate(scenario, fights=5))
    lines = [*capsys.readouterr().out.split("\n"), *narrate(fracas_sim.replay(scenario))]
    assert all(line.isprintable() for line in lines)
    for lead in "Victory for ", "Cover (", "Uses ", "the condition ", "Turn order: ":
        assert any(lead + r"[red]{0}\x1b[2J\n" in line for line in lines), lead
