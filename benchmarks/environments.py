"""The batched environment's decisions a second, against the C baseline's whole fights a second."""

import statistics
import time

import numpy as np
from numpy.typing import NDArray

from benchmarks.scenarios import ambush
from benchmarks.timing import Rows, compare_with_c, median_ratio, print_rows
from fracas_learn import FightVectorEnv

FIGHTS, STEPS, RUNS = 2_048, 60, 7


def measure_environments() -> Rows:
    """Random actions are mostly cheap moves, so a player that attacks whenever it can is measured too."""
    envs = {player: FightVectorEnv(ambush(), FIGHTS) for player in ("attacking", "random")}
    envs["attacking on both sides"] = FightVectorEnv(ambush(), FIGHTS, sides=[0, 1])
    preference = [{"attack": 2, "approach": 1}.get(action.kind, 0) for action in envs["random"].layout.actions]
    c_rates, rates = [], {player: list[float]() for player in envs}
    for run in range(RUNS):
        c_rates.append(compare_with_c(ambush(), fights=50_000, runs=1).c_rate)
        for player, env in envs.items():
            rates[player].append(_decisions_per_second(env, np.array(preference) * (player != "random"), run))
    for player, runs in rates.items():
        ratio = median_ratio(runs, c_rates)
        yield f"Batched environment, {player}", f"{statistics.median(runs):,.0f} decisions/s, {ratio:.2f} x C's fights"


def _decisions_per_second(env: FightVectorEnv, preference: NDArray[np.int64], seed: int) -> float:
    """Only `step` is timed. Starting a new fight takes time, and is not counted as a decision."""
    random, decisions, seconds, ended = np.random.default_rng(seed), 0, 0.0, 0
    _, info = env.reset(seed=seed)
    for _ in range(STEPS):
        masks = info["action_mask"]
        actions = ((1 + preference + random.random(masks.shape)) * masks).argmax(1)
        began = time.perf_counter()
        _, _, terminated, truncated, info = env.step(actions)
        seconds += time.perf_counter() - began
        decisions, ended = decisions + env.num_envs - ended, int((terminated | truncated).sum())
    return decisions / seconds


if __name__ == "__main__":
    print_rows(measure_environments())
