"""A batch with several controlled sides, and `AS_TACTICAL` in place of an action."""

import copy
import json

import gymnasium
import numpy as np
import pytest
from gymnasium.wrappers.vector import DictInfoToList, RecordEpisodeStatistics

import fracas_sim
from benchmarks.scenarios import everything
from fracas.v1.tactics_pb2 import Tactics
from fracas_learn import AS_TACTICAL, FightAECEnv, FightVectorEnv
from fracas_sim import InvalidInput
from support.environments import action_index, aggressive_actions, column, play_first_fights, random_legal_actions
from support.helpers import AMBUSH, DUMMY, ROOT, approx_chance, armed, fight
from support.indoor_fights import CELLAR

MIRROR, THREE_WAY = ROOT / "examples/learn/mirror.yaml", ROOT / "examples/three-way.yaml"
FRAIL = {"health": 1, "threshold": 1}
GAMES = [ROOT / "examples" / f"{name}.yaml" for name in ("salt-road", "toll-bridge", "last-gig", "waves", "reactions")]


def three_sides(*members, **top):
    sides = [{"name": name, "tactics": "simple", "members": [m]} for name, m in zip("ABC", members, strict=True)]
    return json.dumps({"distance": 1, "first": "A", "round_limit": 1, **top, "sides": sides})


def with_style(source, style):
    scenario = fracas_sim.load_scenario(source)
    for side in scenario.sides:
        side.tactics.CopyFrom(Tactics(style=style))
        for member in side.members:
            member.ClearField("tactics")
    return scenario


def first_results(env, seed, choose):
    """Each side's reward in each row's first fight."""
    _, info = env.reset(seed=seed)
    rewards, playing = np.zeros_like(info["rewards"]), np.ones(env.num_envs, bool)
    while playing.any():
        _, _, terminated, truncated, info = env.step(choose(info))
        assert not info["illegal"].any()
        rewards[playing] += info["rewards"][playing]
        playing &= ~(terminated | truncated)
    return rewards


def batch_histories(scenario, sides, rows, fights, seed):
    """By fight number: each decision's side, observation, mask and action, and then the rewards and the ending."""
    env, random = FightVectorEnv(scenario, rows, sides=sides, may_leave=True), np.random.default_rng(seed)
    observations, info = env.reset(seed=seed)
    numbers, ended = np.arange(rows), np.zeros(rows, bool)
    decisions, endings = {}, {}
    while numbers.min() < fights:
        masks, acting = env.action_masks(), info["side"]
        actions = np.where(random.random(rows) < 0.7, AS_TACTICAL, aggressive_actions(env, masks))
        actions = np.where(random.random(rows) < 0.1, random_legal_actions(masks, random), actions)
        for row in np.flatnonzero(~ended):
            decisions.setdefault(numbers[row], []).append((acting[row], observations[row], masks[row], actions[row]))
        numbers += rows * ended
        observations, rewards, terminated, truncated, info = env.step(actions)
        ended = terminated | truncated
        assert not (terminated & truncated).any()
        assert not info["rewards"][~ended].any()
        np.testing.assert_equal(rewards, info["rewards"][np.arange(rows), acting])
        np.testing.assert_equal(info["side"][ended], acting[ended])
        endings |= {numbers[row]: (info["rewards"][row], truncated[row]) for row in np.flatnonzero(ended)}
    return [(decisions[number], *endings[number]) for number in range(fights)]


@pytest.mark.parametrize(
    ("scenario", "sides"),
    [(MIRROR, [0, 1]), (THREE_WAY, [0, 1, 2]), (THREE_WAY, [2, 0]), (everything(), [0, 1]), (CELLAR, [0, 1])],
    ids=["mirror", "three sides", "two of three", "everything", "on a map"],
)
def test_the_batch_plays_the_fights_that_pettingzoo_does(scenario, sides):
    scenario = with_style(scenario, Tactics.STYLE_TACTICAL)
    single = FightAECEnv(scenario, sides=sides, may_leave=True)
    for number, (decisions, rewards, truncated) in enumerate(batch_histories(scenario, sides, 3, 6, seed=4)):
        single.reset(seed=None if number else 4)
        expected, any_truncated, remaining = np.zeros(len(scenario.sides)), False, iter(decisions)
        for agent in single.agent_iter():
            seen, reward, has_terminated, is_truncated, _ = single.last()
            if has_terminated or is_truncated:
                expected[int(agent[-1])], any_truncated = reward, any_truncated or is_truncated
                single.step(None)
                continue
            side, observation, mask, action = next(remaining)
            np.testing.assert_equal((f"side_{side}", observation, mask), (agent, *seen.values()))
            single.step(action)
        np.testing.assert_equal((rewards, truncated, list(remaining)), (expected, any_truncated, []))


def test_a_side_that_loses_in_the_step_of_another_is_told_as_the_fight_ends():
    """B goes down first. A and C then go down together, which is a draw for them and still a loss for B."""
    bomber = {**FRAIL, "weapons": [{"damage": "100", "range": 100, "blast": 100}]}
    env = FightVectorEnv(three_sides({**FRAIL, **armed("100", range=100)}, FRAIL, bomber), 1, sides=["A", "B", "C"])
    for _ in range(2):
        env.reset(seed=1)
        steps = [env.step([action_index(env, name)]) for name in ("attack B 1 with weapon 1", "end turn")]
        assert [(step[1][0], step[2][0], step[4]["side"][0]) for step in steps] == [(0, False, 0), (0, False, 2)]
        assert not any(step[4]["rewards"].any() for step in steps)
        assert column(env, steps[1][0], "is_ally").tolist() == [[0, 0, 1]]
        _, reward, terminated, _, info = env.step([action_index(env, "attack Hero with weapon 1")])
        assert (reward[0], terminated[0], info["rewards"].tolist()) == (0, True, [[0, -1, 0]])


@pytest.mark.parametrize(
    ("scenario", "sides", "ending"),
    [
        (fight(DUMMY | {"name": "Hero"}), [0, 1], ([0, 0], False, True)),
        (fight(DUMMY | {"name": "Hero"}, attacker="Crew"), [0, 1], ([-1, 1], True, False)),
        (three_sides(DUMMY, DUMMY, DUMMY, attacker="A"), [0, 1, 2], ([-1, 0, 0], False, True)),
        (three_sides(armed("100", range=100), FRAIL, FRAIL, round_limit=9), [1, 2], ([0, -1, -1], True, False)),
        (fight(armed("100"), FRAIL), [1], ([0, -1], True, False)),  # It never gets a turn.
    ],
)
def test_each_ending_of_several_sides(scenario, sides, ending):
    env, endings = FightVectorEnv(scenario, 1, sides=sides), []
    env.reset(seed=1)
    while len(endings) < 2:
        _, _, terminated, truncated, info = env.step([0])
        if terminated[0] or truncated[0]:
            endings.append((info["rewards"][0].tolist(), terminated[0], truncated[0]))
            _, *results, info = env.step([0])
            assert not any(part.any() for part in (*results, info["rewards"]))
    assert endings == [ending] * 2


def test_one_of_sides_is_the_same_as_side():
    scenario = with_style(THREE_WAY, Tactics.STYLE_SIMPLE)
    one, listed = FightVectorEnv(scenario, 8, side=1), FightVectorEnv(scenario, 8, sides=[1])
    np.testing.assert_equal(one.reset(seed=2)[0], listed.reset(seed=2)[0])
    endings = 0
    for _ in range(100):
        actions = aggressive_actions(one, one.action_masks())
        (*expected, info), (*found, more_info) = one.step(actions), listed.step(actions)
        np.testing.assert_equal(found, expected)
        assert more_info.keys() - info.keys() == {"side", "_side", "rewards", "_rewards"}
        endings += expected[2].sum()
    assert endings > 8


def test_a_mirror_match_is_even_and_the_better_player_wins_on_either_side():
    env, random = FightVectorEnv(MIRROR, 600, sides=["Learner", "Rival"]), np.random.default_rng(1)
    rewards = first_results(env, 1, lambda _: np.full(600, AS_TACTICAL))
    assert not rewards.sum(1).any()
    assert (rewards[:, 0] > 0).sum() / rewards[:, 0].astype(bool).sum() == approx_chance(0.5, 600)
    better = np.arange(600) % 2
    rewards = first_results(
        env,
        2,
        lambda info: np.where(info["side"] == better, AS_TACTICAL, random_legal_actions(info["action_mask"], random)),
    )
    assert rewards[np.arange(600), better].mean() > 0.95


@pytest.mark.parametrize("source", [MIRROR, THREE_WAY, everything(), CELLAR, *GAMES], ids=range(9))
def test_as_tactical_gives_the_fights_of_the_style(source):
    scenario = with_style(source, Tactics.STYLE_TACTICAL)
    estimate = fracas_sim.estimate(scenario, fights=60, seed=5, threads=1)
    wins = [round(60 * side.win.value) for side in estimate.sides]
    env = FightVectorEnv(scenario, 60, sides=range(len(wins)))
    rewards = first_results(env, 5, lambda _: np.full(60, AS_TACTICAL))
    assert (rewards > 0).sum(0).tolist() == wins
    alone, _ = play_first_fights(FightVectorEnv(scenario, 60), 5, lambda *_: np.full(60, AS_TACTICAL))
    np.testing.assert_equal(alone > 0, rewards[:, 0] > 0)


def test_as_tactical_is_outside_the_action_space_and_passes_through_gymnasium():
    env = gymnasium.make("Fracas-v0", scenario=fight(armed("100"), FRAIL))
    env.reset(seed=1)
    assert AS_TACTICAL not in env.action_space
    _, reward, terminated, _, info = env.step(AS_TACTICAL)
    assert (reward, terminated, info["illegal"]) == (1, True, False)


def test_several_sides_work_under_the_vector_wrappers():
    batch = gymnasium.make_vec("Fracas-v0", 2, scenario=fight(armed("100"), FRAIL), sides=[0, 1])
    env = DictInfoToList(RecordEpisodeStatistics(batch))
    env.reset(seed=1)
    won, waiting = env.step([AS_TACTICAL, 0])[4]
    assert (won["episode"]["r"], won["side"], won["rewards"].tolist()) == (1, 0, [1, -1])
    assert (waiting["side"], waiting["rewards"].tolist()) == (1, [0, 0])


def test_a_copy_keeps_its_own_record_of_who_has_lost():
    env = FightVectorEnv(three_sides(armed("100", range=100), FRAIL, DUMMY), 1, sides=[0, 1, 2])
    env.reset(seed=1)
    twin = copy.deepcopy(env)
    env.step([action_index(env, "attack B 1 with weapon 1")])
    assert [twin.step([0]) for _ in range(3)][-1][4]["rewards"].tolist() == [[0, 0, 0]]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"side": 0, "sides": [0, 1]}, "sides: give either side or sides"),
        ({"sides": []}, "sides: name at least one"),
        ({"sides": [0, 2]}, "sides: .* from 0 to 1"),
        ({"sides": "Crow"}, 'sides: unknown side "Crow"'),
        ({"sides": 1.5}, "sides: this must be a whole number"),
    ],
)
def test_bad_sides_are_refused_by_name(options, message):
    with pytest.raises(InvalidInput, match=message):
        FightVectorEnv(AMBUSH, 2, **options)


def test_no_other_negative_number_is_an_action():
    env = FightVectorEnv(fight(armed("1")), 2)
    env.reset(seed=1)
    with pytest.raises(InvalidInput, match=r"actions\[1\]: .* not -7"):
        env.step([AS_TACTICAL, -7])
