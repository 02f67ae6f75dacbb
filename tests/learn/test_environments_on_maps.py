"""The environments on maps: their menu, their observations and their copies."""

import copy
import json
import random
from collections import Counter

import numpy as np
import pytest

import fracas_sim
from benchmarks.scenarios import RULESETS
from fracas.v1.scenario_pb2 import Door, Square
from fracas_learn import FightAECEnv, FightEnv, FightVectorEnv
from learn.map_checker import MapChecker
from learn.menu_checker import choose_rarest, state
from scenario.exact_geometry import ExactMap, random_map
from support.environments import action_index, column, random_legal_actions
from support.heavy import heavy
from support.helpers import AMBUSH, DUMMY, armed, fight
from support.indoor_fights import CELLAR

MAP_KINDS = {"open", "close", "to_door", "out_of_sight", "to_doorway", "retreat"}
OTHER_KINDS = {"step", "long_step", "approach", "to_ground", "to_edge", "attack", "hide"}
SELECTION_PENALTY = {"surrender": 1000, "flee": 100, "grapple": 5, "escape": 0.01, "open": 0.3}
MAPS_PER_RULESET = 6


def random_fight(rules, seed):
    """Two against two, in the largest part of a random map. Every third map has a locked door."""
    member = {"health": 30, "weapons": [{"damage": "1d6", "range": 4}, {"damage": "1d6", "reach": 2}]}
    ground = [{"kind": "difficult", "min": [3, 2], "max": [5, 3]}]
    text = fight([member] * 2, [member] * 2, rules=rules, distance=None, round_limit=12, ground=ground)
    scenario, rng = fracas_sim.load_scenario(text), random.Random(seed)
    scenario.map.CopyFrom(random_map(seed, walls=5, windows=1))
    for number, door in enumerate(scenario.map.doors):
        door.line.x2 += (door.line.x1, door.line.y1) == (door.line.x2, door.line.y2)  # A door must have a length.
        is_locked = number == seed % 3 == 0
        door.name = f"gate {number}"
        door.state = Door.STATE_LOCKED if is_locked else rng.choice([Door.STATE_OPEN, Door.STATE_CLOSED])
    exact = ExactMap(scenario.map)
    region = max((exact.region((x, 3)) for x in (1, 4, 7)), key=len)
    members = [member for side in scenario.sides for member in side.members]
    for member, (x, y) in zip(members, rng.sample(region, len(members)), strict=True):
        member.at.CopyFrom(Square(x=x, y=y))
    return scenario


@pytest.mark.parametrize(("number", "rules"), [heavy(*case) if case[0] else case for case in enumerate(RULESETS)])
def test_the_menu_and_the_observation_follow_random_maps(number, rules):
    dice, tried, effects = np.random.default_rng(number), Counter(), set()
    for seed in range(MAPS_PER_RULESET * number, MAPS_PER_RULESET * (number + 1)):
        scenario = random_fight(rules, seed)
        env, referee = FightAECEnv(scenario, may_leave=True), MapChecker(scenario, rules)
        actions = env.layout.actions
        env.reset(seed=seed)
        for _ in range(150):
            if any(env.terminations.values()) or any(env.truncations.values()):
                env.reset()
                referee.reset()
            before, seen = state(env), env.observe(env.agent_selection)
            assert seen in env.observation_space(env.agent_selection)
            referee.check_observation(env.layout, seen["observation"], before)
            referee.check_mask(actions, seen["action_mask"], before)
            choice = choose_rarest(actions, seen["action_mask"], tried, dice, SELECTION_PENALTY)
            env.step(choice)
            referee.check(actions[choice], before, state(env))
        effects |= referee.effects
    assert effects >= MAP_KINDS | OTHER_KINDS


def test_a_fight_through_a_door_worked_out_on_paper():
    env = FightEnv(CELLAR)
    observation, _ = env.reset(seed=1)
    assert (env.layout.map_columns, env.layout.doors) == (("in_sight", "walk"), ("the hatch",))
    assert [part.tolist() for part in env.layout.split_map(observation)] == [[[1, 0], [1, 2], [0, 7], [0, 7]], [1]]
    observation, *_, info = env.step(action_index(env, "approach Foes 1 for weapon 1"))
    assert (column(env, observation, "dx")[2], column(env, observation, "dy")[2]) == (4, -1)
    assert not info["action_mask"][action_index(env, "approach Foes 1 for weapon 1")]
    observation, *_, info = env.step(action_index(env, "open the hatch"))
    assert [part.tolist() for part in env.layout.split_map(observation)] == [[[1, 0], [1, 3], [1, 4], [1, 4]], [0]]
    assert info["action_mask"][[action_index(env, name) for name in ("close the hatch", "step east")]].all()


def test_north_is_down_the_map():
    env = FightEnv(CELLAR)
    env.reset(seed=1)
    assert column(env, env.step(action_index(env, "step north"))[0], "dy").tolist() == [0, 1, -1, 1]


def test_a_scenario_with_no_map_has_nothing_of_maps():
    env = FightVectorEnv(AMBUSH, 3)
    observations, _ = env.reset(seed=1)
    count = len(env.layout.combatants)
    assert observations.shape == (3, 8 + 22 * count)
    assert [part.shape for part in env.layout.split_map(observations)] == [(3, count, 0), (3, 0)]
    assert not MAP_KINDS & {action.kind for action in env.layout.actions}


def test_blocking_without_a_map_has_the_map_columns_and_no_doors():
    env = FightEnv(fight(armed("1"), distance=5, house_rules={"blocking": True}), render_mode="ansi")
    observation, _ = env.reset(seed=1)
    assert observation in env.observation_space
    assert [part.tolist() for part in env.layout.split_map(observation)] == [[[1, 0], [1, 5]], []]
    assert env.render().endswith("\n  Dummy: health 100000/100000 at (5, 0)")


def test_names_stay_unique_whatever_the_doors_are_called():
    scenario = json.loads(CELLAR)
    scenario["map"]["doors"] += [{"name": "the edge", "line": [0, 1, 1, 1]}, {"name": "ground 1", "line": [8, 5, 9, 5]}]
    actions = FightEnv(json.dumps(scenario)).layout.actions
    assert len({action.name for action in actions}) == len(actions)
    assert [action.item for action in actions if action.kind == "to_door"] == ["the hatch", "the edge", "ground 1"]


@pytest.mark.parametrize("style", ["simple", "tactical", "random"])
def test_each_fight_of_a_batch_and_each_copy_has_its_own_doors_and_bodies(style):
    scenario, dice = CELLAR.replace('"simple"', f'"{style}"'), np.random.default_rng(1)
    batch, alone = FightVectorEnv(scenario, 6), FightVectorEnv(scenario, 1)
    observations, doors_differed = batch.reset(seed=3)[0], False
    np.testing.assert_equal(observations[0], alone.reset(seed=3)[0][0])
    is_first_fight = True
    for _ in range(60):
        actions, twin, clone = (
            random_legal_actions(batch.action_masks(), dice),
            copy.deepcopy(batch),
            batch.clone(seed=1),
        )
        np.testing.assert_equal(clone.action_masks(), batch.action_masks())
        result = batch.step(actions)
        np.testing.assert_equal(twin.step(actions), result)
        assert result[0] in batch.observation_space
        if is_first_fight:
            np.testing.assert_equal(alone.step(actions[:1])[0][0], result[0][0])
            is_first_fight = not (result[2][0] or result[3][0])
        doors_differed |= len(np.unique(batch.layout.split_map(result[0])[1])) > 1
    assert doors_differed


def test_a_map_is_rendered_with_its_doors_and_bodies_as_they_stand():
    layout = {"width": 5, "height": 2, "walls": [[2, 1, 2, 2]], "doors": [{"line": [2, 0, 2, 1], "object": "Planks"}]}
    foes = [{**DUMMY, "at": [3, 0], "size": 2}, {"name": "Planks", "traits": ["object"], "health": 1}]
    env = FightEnv(fight({"name": "Rex", "at": [1, 0]}, foes, distance=None, map=layout), render_mode="ansi")
    env.reset(seed=1)
    assert env.render().splitlines()[1:] == [
        "> 1. Rex: health 3/3 at (1, 0)",
        "  2. Dummy: health 100000/100000 at (3, 0), out of sight",
        "  3. Planks: health 1/1 at (1, 0)",
        "  door 1: closed",
        "",
        "y\\x   0  1  2  3  4",
        "  0   .  1+ .  2  2",
        "          │",
        "  1   .  .│ .  2  2",
    ]
    env.step(action_index(env, "open door 1"))
    assert "out of sight" not in env.render()
    assert "  0   .  1/ .  2  2" in env.render().splitlines()
