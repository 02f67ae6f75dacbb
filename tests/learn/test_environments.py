"""Rewards, endings, seeds, clones and bad input."""

import copy
import json
import pickle
import runpy

import numpy as np
import pytest
from gymnasium.error import ResetNeeded

from benchmarks.scenarios import ambush, everything
from fracas.v1.tactics_pb2 import Tactics
from fracas_learn import FightAECEnv, FightEnv, FightVectorEnv
from fracas_sim import InvalidInput
from fracas_sim.kernel.compiler import loader
from support.environments import (
    action_index,
    aggressive_actions,
    clock,
    column,
    play_first_fights,
    random_legal_actions,
)
from support.heavy import heavy
from support.helpers import AMBUSH, DUMMY, ROOT, approx_chance, armed, fight

FRAIL = {"health": 1, "threshold": 1}
KILLER = armed("100", range=100)
GAMES = [
    ROOT / "examples" / f"{name}.yaml" for name in ("salt-road", "pump-house", "toll-bridge", "last-gig", "impound")
]
BOMBER = {**FRAIL, "weapons": [{"damage": "100", "range": 5, "blast": 3}]}


def three_sides(*members, **top):
    sides = [{"name": name, "tactics": "simple", "members": [m]} for name, m in zip("ABC", members, strict=True)]
    return json.dumps({"distance": 1, "first": "A", "round_limit": 2, **top, "sides": sides})


@pytest.mark.parametrize(
    ("scenario", "side", "action", "ending"),
    [
        (fight(KILLER, FRAIL), 0, "attack Foes 1 with weapon 1", (1, True, False)),
        (fight(FRAIL, KILLER), 0, "end turn", (-1, True, False)),
        (fight(BOMBER, FRAIL), 0, "attack Foes 1 with weapon 1", (0, True, False)),
        (fight(KILLER), 0, "end turn", (0, False, True)),
        (fight(KILLER, attacker="Crew"), 0, "end turn", (-1, True, False)),
        (fight(KILLER, attacker="Foes"), 0, "end turn", (1, True, False)),
        (fight(KILLER), 0, "surrender", (-1, True, False)),
        (fight(KILLER, FRAIL), "Foes", "end turn", (-1, True, False)),  # It never gets a turn.
        (three_sides(FRAIL, KILLER, DUMMY), 0, "end turn", (-1, True, False)),  # The others fight to a draw.
        (three_sides(DUMMY, DUMMY, DUMMY, attacker="A", round_limit=1), 0, "end turn", (-1, True, False)),
        (three_sides(DUMMY, DUMMY, DUMMY, attacker="A", round_limit=1), 1, "end turn", (0, False, True)),
    ],
)
def test_each_ending(scenario, side, action, ending):
    env = FightEnv(scenario, side=side, may_leave=True)
    env.reset(seed=1)
    observation, *result, info = env.step(action_index(env, action))
    assert (tuple(result), info["illegal"]) == (ending, False)
    own = env.layout.sides.index(side) if isinstance(side, str) else side
    assert list(np.flatnonzero(column(env, observation, "is_ally"))) == [own]  # Whoever struck last.
    assert not column(env, observation, "is_actor").any()
    assert action != "surrender" or not column(env, observation, "standing")[own]
    with pytest.raises(ResetNeeded, match="over"):
        env.step(0)


def test_a_fight_that_is_lost_before_the_first_decision_still_counts():
    env = FightVectorEnv(fight({**KILLER, **FRAIL}, {**KILLER, **FRAIL, "name": "Foe"}, first=None), 2000)
    rewards, _ = play_first_fights(env, 1, lambda _, masks: aggressive_actions(env, masks))
    assert (rewards == 1).mean() == approx_chance(0.5, 2000)
    assert (rewards != 0).all()
    assert not any(part.any() for part in env.step(np.zeros(2000, int))[1:4])  # The step that resets ends nothing.


def test_a_side_that_is_wiped_out_leaves_while_the_others_fight_on():
    env = FightAECEnv(three_sides(KILLER, FRAIL, FRAIL))
    env.reset(seed=1)
    script = iter(["attack B 1 with weapon 1", "end turn", "end turn", "attack C 1 with weapon 1"])
    seen = []
    for agent in env.agent_iter():
        observation, reward, terminated, _, _ = env.last()
        assert observation["action_mask"].any() != terminated
        seen.append((agent[-1], reward, terminated))
        env.step(None if terminated else action_index(env, next(script)))
    playing = [("0", 0, False), ("2", 0, False), ("0", 0, False)]
    assert seen == [("0", 0, False), ("1", -1, True), *playing, ("0", 1, True), ("2", -1, True)]


def test_an_agent_that_waits_sees_from_its_own_side_and_has_no_moves():
    env = FightAECEnv(fight(KILLER, distance=7), render_mode="ansi")
    env.reset(seed=1)
    waiting, acting = env.observe("side_1"), env.observe("side_0")
    assert [list(column(env, waiting["observation"], name)) for name in ("is_actor", "is_ally", "dx")] == [
        [1, 0],
        [0, 1],
        [-7, 0],
    ]
    assert list(column(env, acting["observation"], "dx")) == [0, 7]
    assert (waiting["action_mask"].any(), acting["action_mask"].any()) == (False, True)
    assert env.render().endswith("\n  Dummy: health 100000/100000 at (7, 0)")


def test_an_illegal_action_ends_the_turn_and_is_reported():
    env = FightEnv(fight(KILLER, round_limit=3))
    _, info = env.reset(seed=1)
    assert not info["action_mask"][[action_index(env, name) for name in ("flee", "surrender", "go to the edge")]].any()
    twin = copy.deepcopy(env)
    observation, *_, info = env.step(action_index(env, "surrender"))
    assert (info["illegal"], clock(env, observation, "round")) == (True, 2)
    np.testing.assert_equal(observation, twin.step(action_index(env, "end turn"))[0])


def test_a_fight_is_the_same_in_a_batch_of_any_size():
    wide, narrow = FightVectorEnv(everything(), 6), FightVectorEnv(everything(), 3)
    np.testing.assert_equal(wide.reset(seed=9)[0], np.concatenate([narrow.reset(seed=9)[0], narrow.reset()[0]]))
    assert not np.array_equal(wide.reset(seed=9)[0], wide.reset(seed=10)[0])
    assert not np.array_equal(*(FightVectorEnv(everything(), 50).reset()[0] for _ in range(2)))


@pytest.mark.parametrize(
    "scenario", [everything(), ambush(style=Tactics.STYLE_ADAPTIVE, times=2), *(heavy(game) for game in GAMES)]
)
def test_the_fights_of_a_batch_do_not_affect_one_another(scenario):
    """They take turns in one record, and a snapshot leaves out what the AI can work out again."""
    batch, alone = FightVectorEnv(scenario, 5), FightVectorEnv(scenario, 1)
    np.testing.assert_equal(batch.reset(seed=3)[0][0], alone.reset(seed=3)[0][0])
    for _ in range(300):
        among_others, by_itself = (env.step(aggressive_actions(env, env.action_masks())) for env in (batch, alone))
        np.testing.assert_equal(among_others[0][0], by_itself[0][0])
        if by_itself[2][0] or by_itself[3][0]:
            break


def future(env):
    """All that it sees in the next few turns of each side."""
    if isinstance(env, FightAECEnv):
        seen = []
        for _ in env.agent_iter(40):
            observation, _, terminated, truncated, _ = env.last()
            seen.append(observation["observation"].tobytes())
            env.step(None if terminated or truncated else aggressive_actions(env, observation["action_mask"]))
        return seen
    return [env.step(aggressive_actions(env, env.action_masks()))[0].tobytes() for _ in range(30)]


@pytest.mark.parametrize("make", [FightEnv, FightAECEnv, lambda scenario: FightVectorEnv(scenario, 4)])
@pytest.mark.parametrize("style", [Tactics.STYLE_SIMPLE, Tactics.STYLE_TACTICAL, Tactics.STYLE_ADAPTIVE])
def test_a_copy_keeps_the_dice_and_a_clone_has_its_own(make, style):
    env = make(ambush(style=style, times=2))
    env.reset(seed=1)
    future(env)
    twin, clones = copy.deepcopy(env), [env.clone(seed=seed) for seed in (1, 1, 2, None)]
    same_seed, again, other_seed, no_seed = map(future, clones)
    real = future(env)
    assert future(twin) == real
    assert same_seed == again
    assert len({tuple(seen) for seen in (real, same_seed, other_seed, no_seed)}) == 4
    with pytest.raises(TypeError, match="cannot be pickled"):
        pickle.dumps(env)


def test_what_a_step_returns_is_the_callers_to_keep():
    env, random = FightVectorEnv(AMBUSH, 8), np.random.default_rng(1)
    env.reset(seed=1)
    result = env.step(random_legal_actions(env.action_masks(), random))
    kept = copy.deepcopy(result)
    env.step(random_legal_actions(env.action_masks(), random))
    np.testing.assert_equal(result, kept)


def test_an_interrupted_step_needs_a_reset_and_no_more(monkeypatch):
    env, play = FightVectorEnv(AMBUSH, 4), loader.play
    start = env.reset(seed=1)

    def interrupted(record):
        record.now.budget = 1
        play(record)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(loader, "play", interrupted)
        with pytest.raises(KeyboardInterrupt):
            env.step([0] * 4)
    with pytest.raises(ResetNeeded, match="interrupted"):
        env.step([0] * 4)
    np.testing.assert_equal(env.reset(seed=1), start)


def test_a_bestiary_can_be_given():
    bestiary = "members: [{name: Glass ogre, health: 77}]"
    env = FightEnv(fight({"from": "Glass ogre"}), bestiaries=[bestiary])
    assert column(env, env.reset(seed=1)[0], "health")[0] == 77


def started(env):
    env.reset(seed=1)
    return env


@pytest.mark.parametrize(
    ("misuse", "message"),
    [
        (lambda: FightEnv("sides: []"), "sides"),
        (lambda: FightEnv(AMBUSH, side="Crow"), 'side: unknown side "Crow"'),
        (lambda: FightEnv(AMBUSH, side=2), "side: .* from 0 to 1"),
        (lambda: FightEnv(AMBUSH, render_mode="human"), "render_mode"),
        (lambda: FightAECEnv(AMBUSH, sides=[]), "sides: name at least one"),
        (lambda: FightAECEnv(AMBUSH).observation_space("Crew"), "only side_0, side_1"),
        (lambda: FightVectorEnv(AMBUSH, 0), "num_envs"),
        (lambda: FightVectorEnv(AMBUSH, 10**6), "num_envs: .* fit in 2 GiB"),
        (lambda: FightEnv(AMBUSH).reset(seed=-1), "seed"),
        (lambda: FightVectorEnv(AMBUSH, 2).reset(seed=[1, 2]), "seed"),
        (lambda: FightVectorEnv(AMBUSH, 2).reset(options={"reset_mask": [1, 0]}), "reset_mask"),
        (lambda: started(FightEnv(AMBUSH)).step(-2), "action: actions are numbered from 0 to 144, not -2"),
        (lambda: started(FightEnv(AMBUSH)).step(1.0), "whole numbers"),
        (lambda: started(FightAECEnv(AMBUSH)).step(None), "whole numbers, not None"),
        (lambda: started(FightVectorEnv(AMBUSH, 2)).step([0, 2**32]), r"actions\[1\]: actions are numbered"),
        (lambda: started(FightVectorEnv(AMBUSH, 2)).step([0]), "shape"),
    ],
)
def test_bad_input_is_refused_by_name(misuse, message):
    with pytest.raises(InvalidInput, match=message):
        misuse()


@pytest.mark.parametrize("make", [FightEnv, FightAECEnv, lambda scenario: FightVectorEnv(scenario, 1)])
def test_nothing_is_played_before_a_reset(make):
    env = make(AMBUSH)
    for misuse in env.clone, lambda: env.step([0] if isinstance(env, FightVectorEnv) else 0):
        with pytest.raises(ResetNeeded):
            misuse()


@pytest.mark.heavy
def test_the_example_learns():
    example = runpy.run_path(str(ROOT / "examples/learn/train.py"))
    policy = example["Policy"](FightVectorEnv(example["MIRROR"], 1).layout)
    assert example["win_rate"](policy, 200, seed=1) < 0.05
    example["train"](policy, iterations=24, seed=3)
    assert example["win_rate"](policy, 200, seed=3) > 0.5
