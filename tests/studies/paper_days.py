"""Small days whose odds are binomial: each sniper fires once, first, and takes 1 health with a chance of 1 in 4."""

import json
import math

import fracas_sim


def snipers(count, name="Sniper"):
    rifle = {"name": "rifle", "damage": "1d4", "range": 40, "ap": 8, "shots": 1}
    return {"name": name, "count": count, "health": 1, "threshold": 1, "speed": 3, "weapons": [rifle]}


def scenario(health=2, foes=2):
    gun = {"name": "gun", "damage": "1d4", "range": 40, "ap": 1}
    hero = {"name": "Hero", "health": health, "threshold": 4, "speed": 2, "bullets": 50, "weapons": [gun]}
    sides = [{"name": "Crew", "members": [hero]}, {"name": "Gang", "members": [snipers(foes)]}]
    rules = {"rules": "flare_fall", "house_rules": {"exploding_dice": False}}
    return {**rules, "distance": 30, "sides": [side | {"tactics": "simple"} for side in sides]}


def three_fights(rest=0):
    """Two snipers of the scenario's, one of the bridge's own, a stop, and two lookouts."""
    steps = [
        "fight",
        {"fight": {"name": "the bridge", "foes": [snipers(1)]}},
        {"stop": {"name": "camp", "rest": rest, "loot": {"chips": 3}}},
        {"fight": {"name": "the tower", "foes": [snipers(2, "Lookout")]}},
    ]
    return {"prices": {"rest": "free"}, "steps": steps}


def survives(shots, health=2):
    return sum(math.comb(shots, hits) * 0.25**hits * 0.75 ** (shots - hits) for hits in range(health))


def study_text(day=None, base=None, **keys):
    return json.dumps({"scenario": base or scenario(), "day": day or three_fights(), **keys}, indent=1)


def run_day(day=None, base=None, **keys):
    return fracas_sim.run_study(study_text(day, base, **{"confidence": 0.9999} | keys))
