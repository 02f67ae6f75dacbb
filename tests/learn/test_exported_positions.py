"""An environment's fight as a scenario in the middle of a turn, and environments that start from one."""

import copy

import numpy as np
import pytest
from gymnasium.error import ResetNeeded

import fracas_sim
from fracas_learn import AS_TACTICAL, FightAECEnv, FightEnv, FightVectorEnv
from fracas_sim import InvalidInput
from support.environments import action_index, aggressive_actions, clock, column, random_legal_actions
from support.helpers import ROOT, armed, fight
from support.indoor_fights import CELLAR

EXAMPLES = ("learn/mirror", "three-way", "salt-road", "toll-bridge", "last-gig", "impound", "waves", "reactions")
TOUGH = {"name": "Ogre", "health": 1, "threshold": 10}


def started(env):
    env.reset(seed=1)
    return env


def all_sides(scenario, rows):
    return FightVectorEnv(scenario, rows, sides=range(len(scenario.sides)))


def stated_part(env, observation):
    """Threat is the AI's rating against the enemies at the start, and whoever is yet to be summoned has no square."""
    rows, stat_rows = env.layout.split(observation)[1].copy(), env.layout.split_stats(observation)[1]
    rows[:, env.layout.columns.index("threat")] = 0
    if env.layout.stat_columns:
        absent = np.flatnonzero(stat_rows[:, env.layout.stat_columns.index("absent")])
        rows[np.ix_(absent, [env.layout.columns.index(name) for name in ("dx", "dy", "distance")])] = 0
    return env.layout.split(observation)[0], rows, observation[len(env.layout.clock) + rows.size :]


@pytest.mark.parametrize("name", [*EXAMPLES, "cellar"])
def test_an_environment_made_from_an_export_starts_where_the_first_one_stood(name):
    scenario = fracas_sim.load_scenario(CELLAR if name == "cellar" else ROOT / f"examples/{name}.yaml")
    env, random, mid_turn = started(all_sides(scenario, 2)), np.random.default_rng(1), 0
    for step in range(60):
        at_random = random_legal_actions(env.action_masks(), random)
        observations, _, terminated, truncated, info = env.step(
            np.where(random.random(2) < 0.7, AS_TACTICAL, at_random)
        )
        if step % 5 == 0 and not (terminated[1] or truncated[1]):
            exported = env.export_scenario(1)
            resumed, resumed_info = all_sides(exported, 1).reset(seed=2)
            np.testing.assert_equal(stated_part(env, resumed[0]), stated_part(env, observations[1]))
            np.testing.assert_equal(
                *([part[key][-1] for key in ("side", "action_mask")] for part in (info, resumed_info))
            )
            mid_turn += exported.progress.turn.ByteSize() > 0
    assert mid_turn


def test_an_export_leaves_the_fights_as_they_were():
    env = started(all_sides(fracas_sim.load_scenario(CELLAR), 3))
    twin = copy.deepcopy(env)
    for _ in range(8):
        env.export_scenario(1)
        np.testing.assert_equal(*(each.step([AS_TACTICAL] * 3) for each in (env, twin)))


@pytest.mark.parametrize("make", [FightEnv, FightAECEnv])
def test_an_export_has_what_is_left_of_the_turn(make):
    env = started(make(fight(armed("4", ap=3), TOUGH)))
    env.step(action_index(env, "attack Ogre with weapon 1"))
    exported = env.export_scenario()
    assert (exported.progress.next, exported.progress.turn.ap) == ("Hero", 7)
    assert exported.sides[1].members[0].state.carried == 4


def test_an_export_does_not_show_a_rolled_luck_pool():
    scenario = fracas_sim.load_scenario(fight(armed("1"), house_rules={"luck_pool": True}))
    scenario.sides[0].missions = 3
    env = started(FightVectorEnv(scenario, 8))
    assert {env.export_scenario(row).sides[0].SerializeToString() for row in range(8)} == {
        env.export_scenario(0).sides[0].SerializeToString()
    }
    assert env.export_scenario(0).sides[0].missions == 3


def test_every_fight_starts_from_the_stated_turn_and_later_turns_are_whole():
    """7 carried and 4 more pass the threshold of 10. The 3 AP pay for one attack, and the next turn has 10."""
    ogre, progress = {**TOUGH, "health": 2, "state": {"carried": 7}}, {"next": "Hero", "turn": {"ap": 3}}
    env = FightVectorEnv(
        fight(armed("4", ap=3) | {"health": 99}, ogre, first=None, round_limit=2, progress=progress), 2
    )
    observations, _ = env.reset(seed=1)
    for _ in range(2):
        assert clock(env, observations, "points").tolist() == [3, 3]
        assert column(env, observations, "carried").tolist() == [[0, 7]] * 2
        observations, *_ = env.step(aggressive_actions(env, env.action_masks()))
        assert column(env, observations, "health")[:, 1].tolist() == [1, 1]
        assert clock(env, observations, "points").tolist() == [0, 0]
        observations, *_ = env.step([0, 0])
        assert clock(env, observations, "points").tolist() == [10, 10]
        assert env.step([0, 0])[3].all()
        observations, *_ = env.step([0, 0])


def test_advice_on_an_export_names_an_action_of_the_environment():
    """Only a third attack of 4 passes the threshold of 10, and the ogre's first attack ends the fight."""
    env = started(FightEnv(fight(armed("4", ap=3), armed("999") | TOUGH)))
    attack = action_index(env, "attack Ogre with weapon 1")
    env.step(attack)
    env.step(attack)
    best = fracas_sim.advise(env.export_scenario(), fights=200, seed=1, threads=1).options[0]
    assert (best.actions[0].id, best.win.value) == (attack, 1)
    assert env.step(best.actions[0].id)[1] == 1


def test_only_a_fight_in_progress_can_be_exported():
    env = FightVectorEnv(fight(armed("1")), 2)
    with pytest.raises(ResetNeeded):
        env.export_scenario(0)
    with pytest.raises(InvalidInput, match=r"index: .* from 0 to 1"):
        started(env).export_scenario(2)
    env.step([0, 0])
    with pytest.raises(InvalidInput, match="this fight is over"):
        env.export_scenario(0)
