"""How much stronger each style is than the one below, over mirror matches of generated parties of four.

The styles were tuned on the parties of seeds 1,000 to 1,019. These are others.
"""

import statistics
import time

import fracas_sim
from benchmarks.variants import RULESETS
from fracas.v1.tactics_pb2 import Tactics
from fracas_sim.scenario.parties import mirror_match

PARTIES = range(20)
SIMPLE = Tactics(
    style=Tactics.STYLE_SIMPLE,
    sacrifice_armour=Tactics.SACRIFICE_ARMOUR_TO_SURVIVE,
    sacrifice_shield=Tactics.SACRIFICE_SHIELD_TO_SURVIVE,
)
STYLES = {
    "random": Tactics(style=Tactics.STYLE_RANDOM),
    "simple": SIMPLE,
    "tactical": Tactics(style=Tactics.STYLE_TACTICAL),
    "lookahead": Tactics(style=Tactics.STYLE_LOOKAHEAD),
}
MATCHES = [  # With the fights for each party from each seat.
    ("simple", "random", 1_000),
    ("tactical", "simple", 2_000),
    ("tactical", "tactical", 1_000),
    ("lookahead", "tactical", 50),
    ("lookahead", "lookahead", 15),
]


def match(ruleset: int, ours: str, theirs: str, fights: int) -> str:
    wins, draws, began = [], [], time.process_time()
    for seed in PARTIES:
        scenario, won = mirror_match(ruleset, seed), 0.0
        for seat in 0, 1:
            scenario.sides[seat].tactics.CopyFrom(STYLES[ours])
            scenario.sides[1 - seat].tactics.CopyFrom(STYLES[theirs])
            estimate = fracas_sim.estimate(scenario, fights=fights, seed=1 + 2 * seed + seat)
            won += estimate.sides[seat].win.value / 2
            draws.append(estimate.draw.value)
        wins.append(won)
    each = 1000 * (time.process_time() - began) / (2 * fights * len(PARTIES))
    won, drawn = statistics.mean(wins), statistics.mean(draws)
    return f"wins {won:.1%}, worst party {min(wins):.1%}, draws {drawn:.2%}, {each:.2f} ms a fight"


if __name__ == "__main__":
    for ours, theirs, fights in MATCHES:
        for name, ruleset in RULESETS.items():
            print(f"{ours + ' against ' + theirs:<30}{name:<17}{match(ruleset, ours, theirs, fights)}", flush=True)
