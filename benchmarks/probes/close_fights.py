"""Close fights between a shipped party and its bestiary's foes: those in `fights/` or `indoor/`, or a fresh draw."""

import random
from pathlib import Path

import yaml

import fracas_sim
from benchmarks.scenarios import RULESETS
from fracas.v1.estimate_pb2 import Estimate
from fracas.v1.scenario_pb2 import Distance, Scenario
from fracas.v1.tactics_pb2 import Tactics

HERE = Path(__file__).resolve().parent
DISTANCES = (3, 6, 9, 12, 18, 24)
FOE_ROLES = ("minion", "soldier", "elite", "boss")
MAX_FOES = 10
FIGHTS = 10_000  # In each estimate of a probe.


def stored_fights(indoors: bool = False) -> dict[str, Scenario]:
    """They are written out in full, so a change to the bestiaries leaves them as they are."""
    folder = HERE / ("indoor" if indoors else "fights")
    return {path.stem: fracas_sim.load_scenario(path) for path in sorted(folder.glob("*.yaml"))}


def draw_fights(seed: int, per_ruleset: int = 4) -> dict[str, Scenario]:
    wanted = [(rules, number) for rules in sorted(RULESETS) for number in range(per_ruleset)]
    return {f"{rules}-{n}": _draw_fight(rules, random.Random(f"{seed} {rules} {n}")) for rules, n in wanted}


def draw_indoor_fights(seed: int) -> dict[str, Scenario]:
    """Two in each ruleset, and two on each of the maps."""
    maps = list(yaml.safe_load((HERE / "maps.yaml").read_text(encoding="utf-8")).items())
    random.Random(seed).shuffle(maps)
    wanted = [(rules, *maps[(k + 2 * n) % len(maps)]) for k, rules in enumerate(sorted(RULESETS)) for n in range(2)]
    return {f"{r}-{name}": _draw_fight(r, random.Random(f"{seed} {r} {name}"), drawing) for r, name, drawing in wanted}


def in_style(scenario: Scenario, style: Tactics.Style.ValueType) -> Scenario:
    changed = Scenario()
    changed.CopyFrom(scenario)
    for side in changed.sides:
        side.tactics.CopyFrom(Tactics(style=style))
    return changed


def points(estimate: Estimate, side: int) -> float:
    """Its chance to win, in percentage points, with a draw as half a win."""
    return 100 * (estimate.sides[side].win.value + estimate.draw.value / 2)


def _rough_chance(scenario: Scenario) -> float:
    """0 if large foes do not fit in their area, so that others are drawn."""
    if any(fault.field == "sides[1].start" for fault in fracas_sim.validate(scenario).faults):
        return 0.0
    return fracas_sim.estimate(in_style(scenario, Tactics.STYLE_TACTICAL), fights=200, falls=False).sides[0].win.value


def _draw_fight(rules: str, rng: random.Random, drawing: str = "") -> Scenario:
    """Foes of three kinds are added until the party wins 25% to 75% of the time under `tactical`.

    Indoors it must do so under the default style too.
    """
    books = fracas_sim.list_bestiaries(rules=rules)
    entries = [member.name for book in books for member in book.members if member.role in FOE_ROLES]
    while True:
        kinds, distance = rng.sample(entries, 3), rng.choice(DISTANCES)
        scenario = Scenario(rules=RULESETS[rules], distance=Distance(min=distance, max=distance))
        scenario.sides.add(base="party", name="Party")
        foes, chance = scenario.sides.add(name="Foes").members, 1.0
        if drawing:
            scenario.ClearField("distance")
            scenario.map.drawing, scenario.sides[0].start, scenario.sides[1].start = drawing, "A", "B"
        while len(foes) < MAX_FOES and chance >= 0.75:
            foes.add(base=rng.choice(kinds), name=f"Foe {len(foes) + 1}")
            chance = _rough_chance(scenario)
        if 0.25 < chance < 0.75 and (not drawing or 0.25 < fracas_sim.estimate(scenario).sides[0].win.value < 0.75):
            return fracas_sim.load_scenario(scenario)
