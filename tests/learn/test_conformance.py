"""The libraries' own tests, with any warning as a failure."""

import itertools
import subprocess
import sys

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from gymnasium.vector import SyncVectorEnv
from gymnasium.wrappers.vector import DictInfoToList, RecordEpisodeStatistics
from pettingzoo.test import api_test, seed_test

from benchmarks.scenarios import RULESETS, ambush, everything
from fracas_learn import FightAECEnv, FightEnv, FightVectorEnv
from support.environments import aggressive_actions
from support.helpers import DUMMY, armed, fight
from support.indoor_fights import CELLAR

# A ResourceWarning may be about an earlier test's garbage.
pytestmark = pytest.mark.filterwarnings("error", "default::ResourceWarning")

SCENARIOS = {f"ambush, {rules}": ambush(rules=rules) for rules in RULESETS}
SCENARIOS |= {f"everything, {rules}": everything(rules) for rules in RULESETS}
SCENARIOS["over before it starts"] = fight({"health": 1}, armed("100"), first="Foes")
SCENARIOS["on a map"] = CELLAR
SCENARIOS["with blocking"] = fight(armed("1"), distance=6, round_limit=9, house_rules={"blocking": True})
OPTIONS = [{"may_leave": True}, {}, {"sides": [0]}]


@pytest.mark.parametrize(("name", "options"), list(zip(SCENARIOS, itertools.cycle(OPTIONS))), ids=str)
def test_pettingzoo(name, options):
    env = FightAECEnv(SCENARIOS[name], **options)
    for agent in env.possible_agents:
        env.action_space(agent).seed(1)
    api_test(env, num_cycles=60)
    seed_test(lambda: FightAECEnv(SCENARIOS[name], **options), num_cycles=20)


@pytest.mark.parametrize("name", SCENARIOS)
def test_gymnasium(name):
    env = gymnasium.make("Fracas-v0", scenario=SCENARIOS[name]).unwrapped
    env.action_space.seed(1)
    check_env(env)


def test_the_batch_steps_as_gymnasium_would_step_one_environment():
    ours, theirs = FightVectorEnv(everything(), 1), SyncVectorEnv([lambda: FightEnv(everything())])
    assert (ours.observation_space, ours.action_space) == (theirs.observation_space, theirs.action_space)
    np.testing.assert_equal(ours.reset(seed=5), theirs.reset(seed=5))
    endings = 0
    for step in range(300):
        actions = (
            aggressive_actions(ours, ours.action_masks()) if step % 7 else np.array([step % len(ours.layout.actions)])
        )
        result = ours.step(actions)
        np.testing.assert_equal(result, theirs.step(actions))
        endings += result[2].sum()
    assert endings > 3


def test_the_batch_works_under_the_vector_wrappers():
    batch = gymnasium.make_vec("Fracas-v0", 3, scenario=fight(armed("100"), {**DUMMY, "health": 1, "threshold": 1}))
    assert isinstance(batch, FightVectorEnv)
    env = DictInfoToList(RecordEpisodeStatistics(batch))
    env.reset(seed=1)
    infos = env.step(aggressive_actions(batch, batch.action_masks()))[4]
    assert [(info["episode"]["r"], info["episode"]["l"], info["illegal"]) for info in infos] == [(1, 1, False)] * 3


def test_a_missing_extra_is_named():
    program = "import sys; sys.modules['gymnasium'] = None; import fracas_learn"
    said = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stderr
    assert "fracas_learn needs gymnasium: install Fracas with its `learn` extra" in said
