"""Train Stable-Baselines3's MaskablePPO in the mirror match: python examples/learn/maskable_ppo.py [STEPS]

Fracas does not depend on it, so first: pip install sb3-contrib
"""

import sys
import time
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from sb3_contrib import MaskablePPO
from stable_baselines3.common.vec_env import VecEnv, VecNormalize

import fracas_sim
from fracas.v1.tactics_pb2 import Tactics
from fracas_learn import FightVectorEnv

MIRROR = Path(__file__).with_name("mirror.yaml")
TEST_FIGHTS, TEST_SEED = 4000, 3  # Training has the seed 1.
Array = NDArray[Any]


class FightVecEnv(VecEnv):
    """A `FightVectorEnv` as a Stable-Baselines3 `VecEnv`, which also rewards each change in the lead in health.

    The step that resets a fight becomes the first of the next episode. It has one legal action, so it does not move
    the policy. A draw needs no bootstrapping, since the rounds left are in the observation.
    """

    def __init__(self, env: FightVectorEnv) -> None:
        self.env = env
        super().__init__(env.num_envs, env.single_observation_space, env.single_action_space)

    def reset(self) -> Array:
        observations, _ = self.env.reset(seed=self._seeds[0])
        self._reset_seeds()
        self.last_lead = self.health_lead(observations)
        return observations

    def step_async(self, actions: Array) -> None:
        self.actions = actions

    def step_wait(self) -> tuple[Array, Array, Array, list[dict[str, Any]]]:
        observations, rewards, terminated, truncated, _ = self.env.step(self.actions)
        lead, ended = self.health_lead(observations), terminated | truncated
        rewards += lead - self.last_lead
        self.last_lead = np.where(ended, 0, lead)
        return observations, rewards, ended, [{} for _ in range(self.num_envs)]

    def health_lead(self, observations: Array) -> Array:
        """From -1 to 1, between sides of the same size."""
        rows, column = self.env.layout.split(observations)[1], self.env.layout.columns.index
        shares = rows[..., column("health")] / rows[..., column("full_health")]
        return np.asarray(np.where(rows[..., column("is_ally")], 2 * shares, -2 * shares).mean(1))

    def env_method(self, method_name: str, *args: Any, indices: Any = None, **kwargs: Any) -> list[Any]:
        return list(getattr(self.env, method_name)(*args, **kwargs))  # MaskablePPO calls `action_masks`.

    def get_attr(self, attr_name: str, indices: Any = None) -> list[Any]:
        return [getattr(self.env, attr_name)] * self.num_envs

    def set_attr(self, attr_name: str, value: Any, indices: Any = None) -> None:
        setattr(self.env, attr_name, value)

    def env_is_wrapped(self, wrapper_class: type, indices: Any = None) -> list[bool]:
        return [False] * self.num_envs

    def close(self) -> None:
        self.env.close()


def count_wins(model: MaskablePPO, scaling: VecNormalize) -> int:
    """Only each row's first fight counts. Taking the first to end would favour short ones."""
    env = FightVectorEnv(MIRROR, TEST_FIGHTS)
    observations, _ = env.reset(seed=TEST_SEED)
    wins, playing, actions = 0, np.ones(TEST_FIGHTS, np.bool_), np.zeros(TEST_FIGHTS, np.int64)
    while playing.any():
        scaled = scaling.normalize_obs(observations[playing])
        actions[playing], _ = model.predict(scaled, action_masks=env.action_masks()[playing])
        observations, rewards, terminated, truncated, _ = env.step(actions)
        wins += int((rewards[playing] > 0).sum())
        playing &= ~(terminated | truncated)
    return wins


def report(player: str, wins: int) -> None:
    """With a 95% Wilson interval."""
    z, n = 1.96, TEST_FIGHTS
    middle, half = (wins + z**2 / 2) / (n + z**2), z * np.sqrt(wins * (n - wins) / n + z**2 / 4) / (n + z**2)
    print(f"{player:>10} wins {wins / n:6.1%} ({abs(middle - half):.1%} to {middle + half:.1%})", flush=True)


def main(steps: int) -> None:
    scenario = fracas_sim.load_scenario(MIRROR)
    for style in "random", "simple", "tactical":
        scenario.sides[0].tactics.style = Tactics.Style.Value(f"STYLE_{style.upper()}")
        estimate = fracas_sim.estimate(scenario, fights=TEST_FIGHTS, seed=TEST_SEED, threads=1)
        report(style, round(estimate.sides[0].win.value * TEST_FIGHTS))

    torch.set_num_threads(1)
    torch.distributions.Distribution.set_default_validate_args(False)  # The checks take much of the time.
    env = VecNormalize(FightVecEnv(FightVectorEnv(MIRROR, 256)), norm_reward=False)  # Observations come unscaled.
    model = MaskablePPO(
        "MlpPolicy", env, n_steps=32, batch_size=1024, n_epochs=3, learning_rate=2e-3, gae_lambda=0.9, seed=1
    )
    report("untrained", count_wins(model, env))
    began = time.process_time()
    model.learn(steps)
    print(f"{model.num_timesteps:,} steps took {time.process_time() - began:.0f} s of CPU.")
    report("trained", count_wins(model, env))


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 600_000)
