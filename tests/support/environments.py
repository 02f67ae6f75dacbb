"""Helpers for playing the environments."""

import numpy as np


def action_index(env, name):
    return [action.name for action in env.layout.actions].index(name)


def random_legal_actions(masks, random):
    return (masks * (1 + random.random(masks.shape))).argmax(-1)


def aggressive_actions(env, masks):
    """The first attack that it can make, or else the first approach to an enemy, or else the end of the turn."""
    kinds = np.array([action.kind for action in env.layout.actions])
    with_a_weapon = np.array([action.item != "fists" for action in env.layout.actions])
    return (masks * (1 + with_a_weapon * (2 * (kinds == "attack") + (kinds == "approach")))).argmax(-1)


def column(env, observations, name):
    return env.layout.split(observations)[1][..., env.layout.columns.index(name)]


def clock(env, observations, name):
    return env.layout.split(observations)[0][..., env.layout.clock.index(name)]


def play_first_fights(env, seed, choose):
    """The reward and the last observation of each slot's first fight."""
    observations, _ = env.reset(seed=seed)
    rewards, last, playing = np.zeros(env.num_envs), observations.copy(), np.ones(env.num_envs, bool)
    while playing.any():
        observations, reward, terminated, truncated, info = env.step(choose(observations, env.action_masks()))
        assert not info["illegal"].any()
        rewards[playing], last[playing] = reward[playing], observations[playing]
        playing &= ~(terminated | truncated)
    return rewards, last
