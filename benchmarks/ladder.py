"""How much stronger each style is than the one below, over mirror matches of generated parties of four.

The weights were tuned on parties of seeds from 1,000. These parties have other seeds.
"""

import statistics
import time

import fracas_sim
from benchmarks.scenarios import RULESETS
from fracas.v1.tactics_pb2 import Tactics
from fracas_sim.scenario.random_parties import mirror_match

PARTY_SEEDS = range(20)
STYLES = {name.removeprefix("STYLE_").lower(): Tactics(style=style) for name, style in Tactics.Style.items()}
STYLES["simple"].sacrifice_armour = Tactics.SACRIFICE_ARMOUR_TO_SURVIVE
STYLES["simple"].sacrifice_shield = Tactics.SACRIFICE_SHIELD_TO_SURVIVE
MATCHES = [  # With the fights for each party on each side.
    ("simple", "random", 1_000),
    ("tactical", "simple", 2_000),
    ("tactical", "tactical", 1_000),
    ("adaptive", "tactical", 2_000),
    ("adaptive", "adaptive", 1_000),
    ("lookahead", "adaptive", 50),
    ("lookahead", "lookahead", 15),
]


def play_match(ruleset: int, ours: str, theirs: str, fights: int) -> str:
    wins, draws, began = [], [], time.process_time()
    for seed in PARTY_SEEDS:
        scenario, won = mirror_match(ruleset, seed), 0.0
        for side in 0, 1:
            scenario.sides[side].tactics.CopyFrom(STYLES[ours])
            scenario.sides[1 - side].tactics.CopyFrom(STYLES[theirs])
            estimate = fracas_sim.estimate(scenario, fights=fights, seed=1 + 2 * seed + side)
            won += estimate.sides[side].win.value / 2
            draws.append(estimate.draw.value)
        wins.append(won)
    each = 1000 * (time.process_time() - began) / (2 * fights * len(PARTY_SEEDS))
    won, drawn = statistics.mean(wins), statistics.mean(draws)
    return f"wins {won:.1%}, worst party {min(wins):.1%}, draws {drawn:.2%}, {each:.2f} ms a fight"


if __name__ == "__main__":
    for ours, theirs, fights in MATCHES:
        for name, ruleset in RULESETS.items():
            print(f"{ours + ' against ' + theirs:<30}{name:<17}{play_match(ruleset, ours, theirs, fights)}", flush=True)
