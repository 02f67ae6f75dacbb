"""Tunes the weights of `tactical` by self-play, and writes them to weights.toml.

It is an evolution strategy. In each step, each side of some fights plays with every weight moved up or down at random,
and again with the opposite moves, on the same dice. The weights then go the way that did better. The opponent has the
current weights, in any stance, or is `simple`, so that the result suits more than its own mirror image.

The fights are close ones from the bestiaries and mirror matches of generated parties, on seeds that no benchmark uses.
"""

import argparse
import random
import re
import tomllib
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from benchmarks.probes.close_fights import draw_fights, in_style
from benchmarks.scenarios import RULESETS
from fracas.v1.tactics_pb2 import Tactics
from fracas_sim.errors import Problems
from fracas_sim.execution.thread_pool import count_threads
from fracas_sim.kernel.compiler import loader
from fracas_sim.kernel.compiler.structs import bytes_of, resize
from fracas_sim.kernel.model.enums import Feature, Style, TurnKind
from fracas_sim.kernel.model.plans import FULL_STRENGTH, Stance
from fracas_sim.kernel.model.state import Fight, copy_setup
from fracas_sim.kernel.model.weights import WEIGHTS_FILE
from fracas_sim.scenario.pack.scenario import pack
from fracas_sim.scenario.prepare import prepare_scenario
from fracas_sim.scenario.random_parties import mirror_match

Floats = NDArray[np.float64]

FIRST_SEED = 1_000
CLOSE_FIGHTS, MIRROR_MATCHES = 150, 50  # For each ruleset.
PAIRS, FIGHTS = 64, 48  # In a step, and in each half of a pair.
SPREAD, FIRST_STEP, REGULARISATION = 0.4, 0.25, 0.002  # Each is on the scale of a weight's logarithm.
SIMPLE_SHARE, STANCE_SHARE = 0.15, 0.35  # Of opponents.
STRENGTH_REWARD = 0.5  # For ending with all its strength, beside 1 for a win.
ROUND_COST = 0.02  # Between equally good ways to play, the quicker is the one that a table would see.
MAXIMUMS = {"shot_reserve": 0.6, "closing_share": 1.0, "bank_value": 1.0, "threshold_waste": 1.5, "fallback_share": 1.2}
MAXIMUMS |= {"reload_value": 1.0, "long_range_share": 0.7}
MAXIMUMS |= {"caution": 2.0}  # Past these a share means nothing, or play wins by waiting and running as no table would.


class Pair(NamedTuple):
    template: Fight
    side: int
    seed: int
    opponent: float  # From 0 to 1. It decides how the opponent plays.
    direction: Floats


def training_fights() -> list[Fight]:
    scenarios = list(draw_fights(FIRST_SEED, CLOSE_FIGHTS).values())
    scenarios += [mirror_match(rules, FIRST_SEED + n) for rules in RULESETS.values() for n in range(MIRROR_MATCHES)]
    return [pack(prepare_scenario(in_style(each, Tactics.STYLE_TACTICAL), Problems())) for each in scenarios]


def reward(pair: Pair, current: dict[str, float], tried: dict[str, float]) -> float:
    fight, rng = copy_setup(pair.template), random.Random(pair.seed)
    for side in 0, 1:
        for name, value in (tried if side == pair.side else current).items():
            setattr(fight.setup.weights[side], name, min(value, MAXIMUMS.get(name, value)))
    stance = rng.choice(list(Stance))
    for combatant, extra in zip(fight.fresh, fight.fresh_extras, strict=True):
        if combatant.side != pair.side and pair.opponent < SIMPLE_SHARE:
            combatant.orders.style, combatant.orders.target = Style.SIMPLE, Tactics.TARGET_NEAREST
        elif combatant.side != pair.side and pair.opponent < SIMPLE_SHARE + STANCE_SHARE:
            extra.preferences.stance = stance
    resize(fight.trials, results=FIGHTS)
    fight.now.seed, fight.now.last_number, fight.now.budget = pair.seed, FIGHTS, 2**62
    loader.play(fight)
    winners, rounds, _turns, *strengths = np.frombuffer(bytes_of(fight.trials.results), np.int32).reshape(FIGHTS, -1).T
    lead = (strengths[pair.side] - strengths[1 - pair.side]) / FULL_STRENGTH
    return float(np.mean((winners == pair.side) + STRENGTH_REWARD * lead - ROUND_COST * rounds))


def tune(templates: list[Fight], start: dict[str, float], steps: int, pool: ThreadPoolExecutor) -> dict[str, float]:
    """Returns the average over the second half of the steps."""
    rng, first = np.random.default_rng(FIRST_SEED), np.log(list(start.values()))
    logs, history = first.copy(), []

    def named(values: Floats) -> dict[str, float]:
        return dict(zip(start, np.exp(values).tolist(), strict=True))

    def gradient(pair: Pair) -> Floats:
        up, down = (reward(pair, named(logs), named(logs + sign * SPREAD * pair.direction)) for sign in (1, -1))
        return (up - down) / (2 * SPREAD) * pair.direction

    for step in range(steps):
        pairs = [
            Pair(
                templates[rng.integers(len(templates))],
                n & 1,
                step * PAIRS + n,
                rng.random(),
                rng.choice((-1, 1), len(logs)),
            )
            for n in range(PAIRS)
        ]
        slopes = np.array(list(pool.map(gradient, pairs)))
        logs += FIRST_STEP / (1 + 4 * step / steps) * (slopes.mean(0) - REGULARISATION * (logs - first)) / slopes.std()
        history.append(logs.copy())
    return {
        name: min(value, MAXIMUMS.get(name, value)) for name, value in named(np.mean(history[steps // 2 :], 0)).items()
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--steps", type=int, default=400, help="for each kind of turn")
    steps, text = parser.parse_args().steps, WEIGHTS_FILE.read_text(encoding="utf-8")
    weights = {name: value for name, value in tomllib.loads(text).items() if isinstance(value, list)}
    fights = training_fights()
    with ThreadPoolExecutor(count_threads(None)) as pool:
        for column, turn in enumerate(TurnKind):
            templates = [fight for fight in fights if fight.setup.features & Feature[turn.name]]
            start = {name: values[column] for name, values in weights.items() if values[column] > 0}
            for name, value in tune(templates, start, steps, pool).items():
                weights[name][column] = float(f"{value:.2g}")
            print(f"Tuned for {turn.name.lower()}, on {len(templates)} fights.", flush=True)
    for name, values in weights.items():
        text = re.sub(rf"(?m)^{name} = \[.*?\]", f"{name} = {values}", text, count=1)  # Not the one in [map].
    WEIGHTS_FILE.write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
