"""Learn to beat the `random` style in a mirror match, from wins and losses alone: python examples/learn/train.py

The policy scores each action by a few figures about its target, with weights for each kind of action. It starts with
every legal action equally likely, and learns by REINFORCE.
"""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from fracas_learn import FightVectorEnv, Layout

MIRROR = Path(__file__).with_name("mirror.yaml")
SCALES = {"is_ally": 1, "health": 3, "carried": 4, "distance": 8, "threat": 15}
Array = NDArray[np.float32]


class Policy:
    def __init__(self, layout: Layout) -> None:
        kinds = list(dict.fromkeys((action.kind, action.item) for action in layout.actions))
        self.layout = layout
        self.kinds = [kinds.index((action.kind, action.item)) for action in layout.actions]
        self.targets = [-1 if action.target is None else action.target for action in layout.actions]
        self.weights = np.zeros((len(SCALES) + 2, len(kinds)), np.float32)

    def act(self, observations: Array, masks: NDArray[np.bool_], random: np.random.Generator) -> tuple[Array, Array]:
        """An action for each fight, and the gradient of the logarithm of its chance."""
        clock, rows = self.layout.split(observations)
        features = np.zeros((len(rows), rows.shape[1] + 1, len(self.weights)), np.float32)  # The last is no target.
        features[:, :-1, 2:] = rows[..., [self.layout.columns.index(name) for name in SCALES]] / [*SCALES.values()]
        features[..., 0], features[..., 1] = 1, clock[:, [self.layout.clock.index("points")]] / 10
        scores = features @ self.weights
        logits = np.where(masks, scores[:, self.targets, self.kinds], -np.inf)
        chances = np.exp(logits - logits.max(1, keepdims=True))
        running = chances.cumsum(1)
        actions = (running > random.random((len(rows), 1)) * running[:, -1:]).argmax(1)
        score_gradients = np.zeros_like(scores)
        score_gradients[:, self.targets, self.kinds] = np.eye(len(self.kinds))[actions] - chances / running[:, -1:]
        return actions, features.transpose(0, 2, 1) @ score_gradients


def train(policy: Policy, iterations: int, seed: int) -> None:
    env, random = FightVectorEnv(MIRROR, 512), np.random.default_rng(seed)
    observations, _ = env.reset(seed=seed)
    traces = np.zeros((env.num_envs, *policy.weights.shape), np.float32)  # The gradient of each fight so far.
    for _ in range(iterations):
        gradients, results = [], []
        while sum(map(len, results)) < env.num_envs:
            actions, gradient = policy.act(observations, env.action_masks(), random)
            observations, rewards, terminated, truncated, _ = env.step(actions)
            traces += gradient
            ended = terminated | truncated
            gradients.append(traces[ended])
            results.append(rewards[ended])
            traces[ended] = 0
        rewards = np.concatenate(results)
        policy_gradient = np.tensordot(rewards - rewards.mean(), np.concatenate(gradients), 1)
        policy.weights += policy_gradient / (np.linalg.norm(policy_gradient) + 1e-9)


def win_rate(policy: Policy, fights: int, seed: int) -> float:
    """Only each environment's first fight counts. Taking the first to end would favour short ones."""
    env, random = FightVectorEnv(MIRROR, fights), np.random.default_rng(seed)
    observations, _ = env.reset(seed=seed)
    wins, playing = 0, np.ones(fights, np.bool_)
    while playing.any():
        actions, _ = policy.act(observations, env.action_masks(), random)
        observations, rewards, terminated, truncated, _ = env.step(actions)
        wins += int((rewards[playing] > 0).sum())
        playing &= ~(terminated | truncated)
    return wins / fights


if __name__ == "__main__":
    policy = Policy(FightVectorEnv(MIRROR, 1).layout)
    print(f"Untrained, it wins {win_rate(policy, 4000, seed=1):.1%} of 4,000 fights.", flush=True)
    train(policy, iterations=150, seed=2)
    print(f"Trained, it wins {win_rate(policy, 4000, seed=3):.1%} of 4,000 others.")
