"""`render` shows where everyone is on the field."""

import copy
import re

import gymnasium
import numpy as np
import pytest
from gymnasium.error import ResetNeeded

from fracas_learn import FightAECEnv, FightEnv, FightVectorEnv
from support.helpers import AMBUSH, DUMMY, armed, fight

APART = fight({**armed("1"), "at": {"x": 10, "y": 20}}, {**DUMMY, "at": {"x": 17, "y": 23}}, distance=None)


def squares(text):
    return [(int(x), int(y)) for x, y in re.findall(r"at \((-?\d+), (-?\d+)\)", text)]


def number(env, name):
    return [action.name for action in env.layout.actions].index(name)


@pytest.mark.parametrize("kind", [FightEnv, FightAECEnv])
def test_whoever_moves_is_shown_to_move(kind):
    env = kind(APART, render_mode="ansi")
    with pytest.raises(ResetNeeded):
        env.render()
    env.reset(seed=1)
    assert squares(env.render()) == [(10, 20), (17, 23)]
    env.step(number(env, "step north"))
    assert squares(env.render()) == [(10, 21), (17, 23)]


def test_each_fight_of_a_batch_is_shown():
    env = gymnasium.make_vec("fracas_learn:Fracas-v0", 2, scenario=APART, render_mode="ansi")
    env.reset(seed=1)
    env.step([number(env, "step north"), number(env, "step west")])
    assert list(map(squares, env.render())) == [[(10, 21), (17, 23)], [(9, 20), (17, 23)]]


@pytest.mark.parametrize("mode", [None, "sync"])
def test_a_batch_takes_a_render_mode_of_none(mode):
    env = gymnasium.make_vec("fracas_learn:Fracas-v0", 2, mode, scenario=APART, render_mode=None)
    assert len(env.reset(seed=1)[0]) == 2
    assert env.render() in (None, (None, None))


def test_rendering_changes_no_fight():
    shown, random = FightVectorEnv(AMBUSH, 3, render_mode="ansi"), np.random.default_rng(1)
    shown.reset(seed=1)
    unseen, endings = copy.deepcopy(shown), 0
    for _ in range(400):
        shown.render()
        actions = [random.choice(np.flatnonzero(mask)) for mask in shown.action_masks()]
        np.testing.assert_equal(step := shown.step(actions), unseen.step(actions))
        endings += step[2].sum()
    assert endings
