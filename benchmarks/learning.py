"""The batched environment's decisions a second, against the C yardstick's whole fights a second."""

import statistics
import time
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from benchmarks.race import median_ratio, race
from benchmarks.variants import ambush
from fracas_learn import FightVectorEnv

FIGHTS, STEPS, LAPS = 2_048, 60, 7


def learning() -> Iterator[tuple[str, str]]:
    """Random actions are mostly cheap moves, so a player that attacks whenever it can is measured too."""
    envs = {player: FightVectorEnv(ambush(), FIGHTS) for player in ("attacking", "random")}
    liking = [{"attack": 2, "approach": 1}.get(action.kind, 0) for action in envs["random"].layout.actions]
    c_rates, rates = [], {player: list[float]() for player in envs}
    for lap in range(LAPS):
        c_rates.append(race(ambush(), fights=50_000, laps=1).c_rate)
        for player, env in envs.items():
            rates[player].append(_decisions_a_second(env, np.array(liking) * (player == "attacking"), lap))
    for player, laps in rates.items():
        ratio = median_ratio(laps, c_rates)
        yield f"Batched environment, {player}", f"{statistics.median(laps):,.0f} decisions/s, {ratio:.2f} x C's fights"


def _decisions_a_second(env: FightVectorEnv, liking: NDArray[np.int64], seed: int) -> float:
    """Only `step` is timed. Dealing a new fight takes time, and is not counted as a decision."""
    random, decisions, seconds, ended = np.random.default_rng(seed), 0, 0.0, 0
    _, info = env.reset(seed=seed)
    for _ in range(STEPS):
        masks = info["action_mask"]
        actions = ((1 + liking + random.random(masks.shape)) * masks).argmax(1)
        began = time.perf_counter()
        _, _, terminated, truncated, info = env.step(actions)
        seconds += time.perf_counter() - began
        decisions, ended = decisions + env.num_envs - ended, int((terminated | truncated).sum())
    return decisions / seconds


if __name__ == "__main__":
    for label, figure in learning():
        print(f"{label:<40}{figure}")
