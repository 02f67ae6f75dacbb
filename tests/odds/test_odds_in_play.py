"""The exact odds and the kernel share no arithmetic, so each is a check on the other."""

import json
import random

import pytest

import fracas_sim
from fracas_sim import rulesets
from fracas_sim.scenario.resolve import attributes
from odds.dice_forms import FORMS
from support.heavy import heavy_except
from support.helpers import DUMMY, approx_chance, approx_mean, armed, events, fight

FIGHTS = 40_000
GAMES = ["wasteland", "flare_fall", "dallaire", "punkapocalyptic", "serenity"]
NO_CHOICES = {"sacrifice_weapon": "never", "luck": "never", "push_luck": "never", "stunt": "damage"}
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


@pytest.mark.parametrize("seed", heavy_except(range(8), range(25)))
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
    assert_odds_match_play(rules, actor, target, cover=cover)


@pytest.mark.parametrize("seed", heavy_except(range(8), range(24)))
@pytest.mark.parametrize("game", GAMES)
def test_a_turn_of_attacks_between_stat_blocks(game, seed):
    rng = random.Random(f"stat blocks {game} {seed}")
    rules, actor, target, _names, random_subset = random_setup(game, rng)
    has_ap = rules["house_rules"].get("turn", "action_points" if game in GAMES[:2] else "") == "action_points"
    weapon = {"name": "gun", "damage": rng.choice(["1d6 fire", "(2d4kh-2)[Fire]", "2*1d3r1 fire", "3 fire", "1d6"])}
    weapon |= random_subset(ap=[2, 3], attacks=[2, 3], rate=[1, 2], harm=["stun", "basic"], test=[{"difficulty": 8}])
    weapon |= random_subset(skill=LADDER if game == "serenity" else [2])
    if rng.random() < 0.5:
        weapon |= {"clip": rng.randint(1, 3), **random_subset(loaded=[0, 1], reload=[0, 2])}
    ranged = {"range": 99, **random_subset(shots=[2, 4], thrown=[True], blast=[1, None])}
    weapon |= rng.choice([{"reach": 99}, ranged, ranged, {**ranged, "range": 50, "long_range": 99}])
    actor |= {"weapons": [weapon], **random_subset(actions=[1, 3])}
    actor["state"] |= random_subset(bonus_actions=[1], ap_owed=[2], aiming_at=["Mark"] if has_ap else [None])
    target |= {"name": "Mark", **random_subset(resists=[["fire"]], vulnerable=[["FIRE"]], immune=[["fire"], [], []])}
    target["armour"] = random_subset(reduction=[1], threshold=[2], defence=[2], durability=[0, 3])
    exposed = {"name": "exposed", "threshold": rng.choice([-9, -2, 1]), **random_subset(attackers_advantage=[-1, 2])}
    target["state"] |= random_subset(conditions=[[exposed]])
    options = random_subset(cover_grade=[1, 2, 3]) | {"long_range": "long_range" in weapon}
    assert_odds_match_play(rules, actor, target, **options)


@pytest.mark.parametrize("actor", [{}, {"actions": 3}])
@pytest.mark.parametrize("game", GAMES)
def test_aiming_under_action_points(game, actor):
    rules = {"rules": game, "house_rules": {"turn": "action_points"}}
    actor = {**armed("1d6", ap=2, range=99, name="gun"), **actor}
    assert_odds_match_play(rules, actor, {"health": 40}, aim=True)


def assert_odds_match_play(rules, actor, target, **options):
    attack = fracas_sim.odds(json.dumps({**rules, "actor": actor, "target": target, **options})).attack
    grade = options.get("cover_grade", int(options.get("cover", False)))
    ground = [{"kind": "cover", "min": [90, 0], "max": [90, 0], "grade": grade}] * bool(grade)
    tactics = {"style": "simple"}
    if options.get("aim") or options.get("long_range"):
        script = [{"when": "not self is aiming", "do": "aim at nearest enemy"}] * options.get("aim", False)
        tactics = {"script": [*script, "attack nearest enemy with gun at long range", "end turn"], **NO_CHOICES}
    played = fracas_sim.estimate(fight(actor, target, tactics, **rules, distance=90, ground=ground), fights=FIGHTS)
    victim = played.sides[1].members[0]
    assert victim.health_lost.mean == approx_mean(attack.health_lost.mean, attack.health_lost.deviation, FIGHTS)
    assert victim.down.value == approx_chance(attack.down, FIGHTS)
    if rules["house_rules"].get("harm", {"dallaire": "health"}.get(rules["rules"])) in ("health", "threshold"):
        assert victim.dead.value == approx_chance(attack.killed, FIGHTS)  # Other harm has dying rolls as well.


@pytest.mark.parametrize("seed", heavy_except(range(5), range(10)))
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


@pytest.mark.parametrize("damage", FORMS)
def test_each_form_of_notation_is_rolled_as_in_icepool(damage):
    """Estimates give the mean and the tails, and a replay gives each total."""
    exact, fights, rules = FORMS[damage](), 40_000, {"exploding_dice": False}
    dealt = exact.map(lambda total: max(0, total))
    played = fracas_sim.estimate(fight(armed(damage), house_rules=rules), fights=fights).sides[0].members[0]
    assert played.damage_dealt.mean == approx_mean(float(dealt.mean()), dealt.sd(), fights)
    for threshold in {max(1, exact.quantile_high(share, 100)) for share in (5, 50, 99)}:
        scenario = fight(armed(damage), {**DUMMY, "health": 1, "threshold": threshold}, house_rules=rules)
        win = fracas_sim.estimate(scenario, fights=fights, seed=threshold).sides[0].win.value
        assert win == approx_chance(float(exact.probability(">=", threshold)), fights), threshold
    attacks = events(fight(armed(damage, ap=1), round_limit=30, house_rules=rules), "attacked")
    totals = [max(0, attack.damage[0].total) for attack in attacks]
    assert all(map(dealt.quantity, totals))
    assert sum(totals) / 300 == approx_mean(float(dealt.mean()), dealt.sd(), 300)
