"""Random actions in environments of random scenarios. It is here so that it also runs with bounds checks."""

import json

import numpy as np
import pytest

from fracas_learn import FightVectorEnv
from support.environments import random_legal_actions
from support.heavy import heavy
from support.legal_scenarios import legal_scenario


@pytest.mark.parametrize("scenarios", [8, heavy(80)])
def test_any_legal_scenario_stays_inside_its_spaces_and_has_unique_action_names(scenarios):
    random = np.random.default_rng(1)
    for seed in range(scenarios):
        env = FightVectorEnv(json.dumps(legal_scenario(seed)), 8, side=seed % 2, may_leave=seed % 5 == 0)
        assert len({action.name for action in env.layout.actions}) == env.single_action_space.n
        env.reset(seed=seed)
        for step in range(25):
            env = env.clone(seed=seed) if step == 10 else env
            observations, *_, info = env.step(random_legal_actions(env.action_masks(), random))
            assert observations in env.observation_space, seed
            assert not info["illegal"].any()
