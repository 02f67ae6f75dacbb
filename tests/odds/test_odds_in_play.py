"""The exact odds and the kernel share no arithmetic, so each is a check on the other."""

import json
import random

import pytest

import fracas_sim
from fracas_sim import rulesets
from fracas_sim.scenario.resolve import attributes
from support.helpers import approx_chance, approx_mean, fight

FIGHTS = 40_000
GAMES = ["wasteland", "flare_fall", "dallaire", "punkapocalyptic", "serenity"]
LADDER = ["none", "d2", "d4", "d6", "d8", "d10", "d12", "d12+d4"]


def random_setup(game, rng):
    """Random house rules, and two members who are valid under them, their attributes' names, and `random_subset`."""

    def random_subset(**choices):
        return {key: rng.choice(values) for key, values in choices.items() if rng.random() < 0.5}

    house = random_subset(
        turn=["action_points", "two_actions", "move_and_action"],
        harm=["threshold", "health", "health_and_grit"],
        exploding_dice=[True, False],
        armour_sacrifice=[True, False],
        ties_hit=[False],
        deadly_criticals=[False],
        fixed_damage=[True],
    )
    rolls = rulesets.PRESETS[GAMES.index(game) + 1].rolls
    names, scores = attributes.NAMES[rolls], {"punkapocalyptic": range(7, 15), "serenity": LADDER}.get(game, range(4))

    def member():
        condition = {"name": f"mood {rng.random()}", "rolls": rng.randint(-2, 2)}
        condition |= random_subset(defence=[-1, 2], advantage=[-2, 1], speed=[-3, 2], health=[3])
        state = random_subset(conditions=[[condition]], health_lost=[1, 4], dodging=[True], guard=[3], bonus_ap=[3])
        scored = {name: rng.choice(scores) for name in names if name != "speed"}
        return {"health": rng.choice([9, 25]), "speed": 0, "attributes": scored, "state": state}

    return {"rules": game, "house_rules": house}, member(), member(), names, random_subset


@pytest.mark.parametrize("seed", range(25))
@pytest.mark.parametrize("game", GAMES)
def test_a_turn_of_attacks(game, seed):
    rng = random.Random(f"{game} {seed}")
    rules, actor, target, names, random_subset = random_setup(game, rng)
    weapon = {"damage": rng.choice(["1d6", "heavy", "1d4!+2", "1d8-3", "4"])}
    weapon |= random_subset(ap=[3, 6], advantage=[-1, 2], attribute=names, against=names, harm=["stun", "basic"])
    weapon |= random_subset(skill=LADDER if game == "serenity" else [2], test=[{}, None, None])
    # A weapon that can break or run out is used from too far away for fists.
    weapon |= rng.choice([{"reach": 99}, {"range": 99, **random_subset(shots=[1, 2], durability=[2], blast=[1, None])}])
    target |= random_subset(armour=[{"reduction": 1}, {"reduction": 3}], shield=[{}], defence=[6, 12], threshold=[2])
    actor["weapons"], cover = [weapon], rng.random() < 0.3
    attack = fracas_sim.odds(json.dumps({**rules, "actor": actor, "target": target, "cover": cover})).attack

    ground = [{"kind": "cover", "min": [90, 0], "max": [90, 0]}] * cover
    played = fracas_sim.estimate(fight(actor, target, **rules, distance=90, ground=ground), fights=FIGHTS)
    victim = played.sides[1].members[0]
    assert victim.health_lost.mean == approx_mean(attack.health_lost.mean, attack.health_lost.deviation, FIGHTS)
    assert victim.down.value == approx_chance(attack.down, FIGHTS)
    if rules["house_rules"].get("harm", {"dallaire": "health"}.get(game)) in ("health", "threshold"):
        assert victim.dead.value == approx_chance(attack.killed, FIGHTS)  # Other harm has dying rolls as well.


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize("game", GAMES)
def test_a_check(game, seed):
    """A passive ability makes the check once, and takes a point of health if it succeeds."""
    rng = random.Random(f"{game} {seed}")
    rules, actor, target, names, random_subset = random_setup(game, rng)
    names = [*names, *attributes.DERIVED_ROLLS] if game == "serenity" else names
    check = random_subset(attribute=names, advantage=[-2, 1], skill=LADDER if game == "serenity" else [2])
    check |= rng.choice([{"difficulty": rng.randint(5, 15)}, {"against": rng.choice(names)}])
    if game not in GAMES[:2] and "against" in check:
        check |= random_subset(against=["defence"])
    luck = game in GAMES[:2] and rng.random() < 0.5
    odds = fracas_sim.odds(json.dumps({**rules, "actor": actor, "target": target, "check": check, "luck": luck}))

    actor["abilities"], target["threshold"] = [{"when": "turn_starts", "roll": check, "damage": 1}], 1
    tactics = {"style": "simple", "push_luck": "always" if luck else "never"}
    played = fracas_sim.estimate(fight(actor, target, tactics, **rules, distance=90), fights=FIGHTS)
    assert played.sides[1].members[0].health_lost.mean == approx_chance(odds.check.success, FIGHTS)


@pytest.mark.parametrize("goal", [{"effort": 9}, {"successes": 3}])
@pytest.mark.parametrize(("game", "tries_a_turn"), list(zip(GAMES, [2, 2, 2, 1, 1], strict=True)))
def test_a_task(game, tries_a_turn, goal):
    tries = fracas_sim.odds(json.dumps({"rules": game, **goal})).tries
    scenario = json.loads(fight({}, {"health": 9999}, "tactical", rules=game, distance=999, round_limit=4))
    scenario["house_rules"] = {"bonus_ap_cap": 0}
    scenario["sides"][0]["objectives"] = [{"at": [0, 0], **goal}]
    in_time = sum(value.chance for value in tries.values if value.value <= 4 * tries_a_turn)
    assert fracas_sim.estimate(json.dumps(scenario), fights=FIGHTS).sides[0].win.value == approx_chance(in_time, FIGHTS)
