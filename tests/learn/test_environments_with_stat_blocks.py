"""The part of the menu and of the observation that only scenarios with clips, reactions and the like have."""

import numpy as np
import pytest

from fracas_learn import FightEnv, FightVectorEnv
from support.environments import action_index, random_legal_actions
from support.helpers import AMBUSH, DUMMY, armed, fight

LATER_KINDS = {"reload", "withdraw", "extra_action", "aim_at"}
ROOM = {"width": 8, "height": 4, "doors": [{"line": [6, 0, 6, 1], "state": "locked"}]}
GUNNER = {**armed("9 fire", ap=1, range=9, clip=2), "at": [0, 0]}
FOES = [
    {**DUMMY, "name": "Imp", "at": [2, 0], "immune": ["fire"]},
    {**DUMMY, "name": "Late", "at": [3, 3], "vulnerable": ["fire"], "arrives": 2},
]


def features(env, observation):
    turn, rows = env.layout.split_stats(observation)
    return dict(zip(env.layout.turn + env.layout.stat_columns, turn.tolist() + rows.T.tolist(), strict=True))


def play(env, *names):
    """The features after the last of these actions."""
    for name in names:
        observation, *_, info = env.step(action_index(env, name))
        assert not info["illegal"], name
        assert observation in env.observation_space
    return features(env, observation)


def started(scenario):
    env = FightEnv(scenario, render_mode="ansi")
    return env, features(env, env.reset(seed=1)[0])


def test_a_plain_scenario_keeps_its_shape_and_gains_only_aims_at_the_end():
    env = FightEnv(AMBUSH)
    layout, count = env.layout, len(env.layout.combatants)
    assert env.observation_space.shape == (len(layout.clock) + count * len(layout.columns),)
    assert [part.shape for part in layout.split_stats(env.reset(seed=1)[0])] == [(0,), (count, 0)]
    assert [action.name for action in layout.actions[-count:]] == [f"aim at {name}" for name in layout.combatants]
    assert not LATER_KINDS & {action.kind for action in layout.actions[:-count]}


@pytest.mark.parametrize("place", [{}, {"map": ROOM}], ids=["field", "map"])
def test_clips_aims_types_and_arrivals_show(place):
    env, first = started(fight(GUNNER, FOES, distance=None, round_limit=3, **place))
    assert (first["loaded"][:2], first["absent"], first["susceptibility"]) == ([2, -1], [0, 0, 1], [0, -2, 1])
    assert "Late: absent" in env.render()
    aimed = play(env, "aim at Imp", "attack Imp with weapon 1")
    assert (aimed["loaded"][0], first["aimed_at"], aimed["aimed_at"]) == (1, [0, 0, 0], [0, 1, 0])
    later = play(env, "end turn", "reload weapon 1")
    assert (later["loaded"][0], later["absent"]) == (2, [0, 0, 0])
    assert "Late: health" in env.render()
    assert env.layout.split_map(env.reset()[0])[1].tolist() == [2] * bool(place)


def test_further_attacks_show():
    foes = [{"name": "Rat", "health": 1, "threshold": 1}, DUMMY]
    env, _ = started(fight(armed(1, attacks=3), foes))
    assert play(env, "attack Rat with weapon 1")["attacks_left"] == 2
    assert play(env, "attack Dummy with weapon 1")["attacks_left"] == 0


def test_a_free_attack_shows_as_owed_ap_unless_the_mover_withdraws():
    guard = {**armed(1, ap=6), "name": "Guard", "at": [1, 0]}
    scenario = fight({"at": [0, 0]}, guard, distance=None, house_rules={"free_attacks": True})
    struck = play(started(scenario)[0], "step west")
    spared = play(started(scenario)[0], "withdraw", "step west")
    assert [(seen["ap_owed"], seen["can_react"], seen["safe_metres"]) for seen in (struck, spared)] == [
        ([0, 6], [1, 0], 0),
        ([0, 0], [1, 1], 2),
    ]


def test_extra_actions_and_plot_points_show():
    hero = {**armed("d2", skill="d6"), "plot_points": 4}
    env, first = started(fight(hero, {}, rules="serenity"))
    assert (first["plot_points"], first["extra_actions"]) == ([4, 0], 0)
    assert play(env, "extra action", "extra action")["extra_actions"] == 2


def test_a_batch_is_split_as_its_rows_are():
    env, random = (
        FightVectorEnv(fight(GUNNER, FOES, distance=None, round_limit=3, map=ROOM), 8),
        np.random.default_rng(1),
    )
    env.reset(seed=1)
    for _ in range(20):
        observations, *_ = env.step(random_legal_actions(env.action_masks(), random))
        assert observations in env.observation_space
        np.testing.assert_equal(env.layout.split_stats(observations)[1][7], env.layout.split_stats(observations[7])[1])
