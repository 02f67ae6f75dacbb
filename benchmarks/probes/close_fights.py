"""Close fights between a shipped party and foes from its bestiary: the 20 in `fights/`, or a fresh draw."""

import random
from pathlib import Path

import fracas_sim
from benchmarks.scenarios import RULESETS
from fracas.v1.estimate_pb2 import Estimate
from fracas.v1.scenario_pb2 import Distance, Scenario
from fracas.v1.tactics_pb2 import Tactics

FOLDER = Path(__file__).resolve().parent / "fights"
DISTANCES = (3, 6, 9, 12, 18, 24)
FOE_ROLES = ("minion", "soldier", "elite", "boss")
MAX_FOES = 10
FIGHTS = 10_000  # In each estimate of a probe.


def stored_fights() -> dict[str, Scenario]:
    """They are written out in full, so a change to the bestiaries leaves them as they are."""
    return {path.stem: fracas_sim.load_scenario(path) for path in sorted(FOLDER.glob("*.yaml"))}


def draw_fights(seed: int, per_ruleset: int = 4) -> dict[str, Scenario]:
    wanted = [(rules, number) for rules in sorted(RULESETS) for number in range(per_ruleset)]
    return {f"{rules}-{n}": _draw_fight(rules, random.Random(f"{seed} {rules} {n}")) for rules, n in wanted}


def in_style(scenario: Scenario, style: Tactics.Style.ValueType) -> Scenario:
    changed = Scenario()
    changed.CopyFrom(scenario)
    for side in changed.sides:
        side.tactics.CopyFrom(Tactics(style=style))
    return changed


def points(estimate: Estimate, side: int) -> float:
    """Its chance to win, in percentage points, with a draw as half a win."""
    return 100 * (estimate.sides[side].win.value + estimate.draw.value / 2)


def _draw_fight(rules: str, rng: random.Random) -> Scenario:
    """Foes of three kinds are added until the party wins 25% to 75% of the time under `tactical`."""
    books = fracas_sim.list_bestiaries(rules=rules)
    entries = [member.name for book in books for member in book.members if member.role in FOE_ROLES]
    while True:
        kinds, distance = rng.sample(entries, 3), rng.choice(DISTANCES)
        scenario = Scenario(rules=RULESETS[rules], distance=Distance(min=distance, max=distance))
        scenario.sides.add(base="party", name="Party")
        foes, chance = scenario.sides.add(name="Foes").members, 1.0
        while len(foes) < MAX_FOES and chance >= 0.75:
            foes.add(base=rng.choice(kinds), name=f"Foe {len(foes) + 1}")
            chance = fracas_sim.estimate(in_style(scenario, Tactics.STYLE_TACTICAL), fights=200).sides[0].win.value
        if 0.25 < chance < 0.75:
            return fracas_sim.load_scenario(scenario)
