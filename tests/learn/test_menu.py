"""The menu and the observation, against the rules as the docs give them and the scenario as it was written."""

import json
from collections import Counter

import numpy as np
import pytest

import fracas_sim
from benchmarks.scenarios import RULESETS, ambush, everything
from fracas_learn import FightAECEnv, FightVectorEnv
from fracas_sim.kernel.model.batch import Command
from learn.menu_checker import MenuChecker, choose_rarest, state
from support.environments import action_index, clock, column, play_first_fights, random_legal_actions
from support.heavy import heavy_except
from support.helpers import armed, fight

SHARED = {
    "end_turn",
    "step",
    "long_step",
    "to_ground",
    "to_task",
    "work",
    "attack",
    "approach",
    "use",
    "hide",
}
SHARED |= {"grapple", "seize", "escape", "to_edge", "flee", "surrender", "reload"}
SPECIFIC = {
    "wasteland": {"assist", "aim_at"},
    "flare_fall": {"assist", "aim_at"},
    "dallaire": {"aim", "dodge"},
    "punkapocalyptic": {"recover", "withdraw"},
    "serenity": {"extra_action"},
}
SELECTION_PENALTY = {"surrender": 100, "flee": 10, "grapple": 0.05, "escape": 0.01, "approach": 0.3, "work": 0.1}


@pytest.mark.parametrize("rules", heavy_except(["wasteland"], RULESETS))
def test_a_legal_action_does_what_its_name_says_at_the_price_in_the_rules(rules):
    scenario, random, tried = everything(rules), np.random.default_rng(1), Counter()
    scenario.sides[0].members[1].weapons.items[0].clip = 2
    env, referee = FightAECEnv(scenario, may_leave=True), MenuChecker(scenario, rules)
    actions = env.layout.actions
    assert len({action.name for action in actions}) == len(actions)
    env.reset(seed=1)
    for _ in range(1500):
        if any(env.terminations.values()) or any(env.truncations.values()):
            env.reset()
        before, seen = state(env), env.observe(env.agent_selection)
        assert list(column(env, seen["observation"], "health")) == [person.health for person in before.people]
        places = np.stack([column(env, seen["observation"], name) for name in ("dx", "dy")], 1)
        np.testing.assert_equal(places + before.people[before.actor].at, [person.at for person in before.people])
        assert clock(env, seen["observation"], "points") == before.ap
        choice = choose_rarest(actions, seen["action_mask"], tried, random, SELECTION_PENALTY)
        env.step(choice)
        referee.check(actions[choice], before, state(env))
    assert set(tried) == SHARED | SPECIFIC.get(rules, set())
    assert referee.effects == set(tried) - {"end_turn", "flee", "surrender"}


@pytest.mark.parametrize("rules", RULESETS)
def test_no_turn_is_endless_even_for_a_player_who_never_ends_one(rules):
    env, random = FightVectorEnv(everything(rules), 128), np.random.default_rng(1)
    observations, _ = env.reset(seed=1)
    turns, streak, longest = None, 0, 0
    for _ in range(200):
        masks = env.action_masks()
        masks[:, action_index(env, "end turn")] = ~masks[:, 1:].any(1)
        observations, *_, info = env.step(random_legal_actions(masks, random))
        assert observations in env.observation_space
        assert not info["illegal"].any()
        now = 100 * clock(env, observations, "round") + column(env, observations, "is_actor").argmax(1)
        turns, streak = now, (streak + 1) * (now == turns)
        longest = max(longest, streak.max())
    assert 2 <= longest <= 25  # The most AP that anyone here can have, and the abilities that cost none.


@pytest.mark.parametrize("rules", RULESETS)
def test_playing_as_simple_would_gives_the_same_fights_of_an_estimate(rules):
    scenario, fights = ambush(rules=rules), 400
    env, slots = FightVectorEnv(scenario, fights), np.arange(fights)
    items, crew = ("weapon 1", "weapon 2", "fists"), scenario.sides[0].members
    table = {(action.kind, action.target, action.item): n for n, action in enumerate(env.layout.actions)}
    attacks, approaches = (
        np.array([[table[kind, who, item] for item in items] for who in range(len(env.layout.combatants))])
        for kind in ("attack", "approach")
    )
    has_gun = np.array([member.bullets > 0 for member in crew])

    ranges = np.ones((len(env.layout.combatants), len(items)))
    ranges[: len(crew), 0] = [member.weapons.items[0].range or 1 for member in crew]

    def simple(observations, masks):
        is_enemy = column(env, observations, "standing") > column(env, observations, "is_ally")
        target = np.where(is_enemy, column(env, observations, "distance"), np.inf).argmin(1)
        actor = column(env, observations, "is_actor").argmax(1)
        usable = masks[slots[:, None], attacks[target]] | masks[slots[:, None], approaches[target]]
        if rules in ("wasteland", "flare_fall"):  # It keeps to a weapon that it cannot pay for.
            usable[:, 0] = ~has_gun[actor] | (column(env, observations, "bullets")[slots, actor] > 0)
            usable[:, 1] = actor == 1
            usable[:, 2] = True
        attack, approach = attacks[target, usable.argmax(1)], approaches[target, usable.argmax(1)]
        is_in_range = column(env, observations, "distance")[slots, target] <= ranges[actor, usable.argmax(1)]
        choice = np.where(masks[slots, attack] & is_in_range, attack, approach)  # It never shoots at long range.
        return choice * masks[slots, choice] * (clock(env, observations, "points") > 0)

    rewards, last = play_first_fights(env, 7, simple)
    estimate = fracas_sim.estimate(scenario, fights=fights, seed=7)
    assert [(rewards == 1).mean(), (rewards == -1).mean()] == pytest.approx([s.win.value for s in estimate.sides])
    assert clock(env, last, "round").mean() == pytest.approx(estimate.rounds.mean)


def lucky(**pool):
    scenario = json.loads(fight(armed("1d6"), distance=9, round_limit=9, house_rules={"luck_pool": True}))
    scenario["sides"][0] |= pool
    return json.dumps(scenario)


def test_until_a_die_is_rolled_no_seed_or_luck_pool_shows():
    seen = set()
    for seed, pool in enumerate([{}, {"missions": 0}, {"missions": 5}, {"luck_tokens": 9}]):
        env = FightVectorEnv(lucky(**pool), 50)
        env.reset(seed=seed)
        for name in "step north", "end turn", "approach Dummy for weapon 1":
            observations, *_, info = env.step([action_index(env, name)] * 50)
        seen |= {(row.tobytes(), mask.tobytes()) for row, mask in zip(observations, info["action_mask"], strict=True)}
    assert len(seen) == 1


@pytest.mark.parametrize("rules", RULESETS)
def test_a_clone_has_other_dice_and_luck_pools_and_looks_the_same(rules):
    env, random = FightVectorEnv(everything(rules), 60), np.random.default_rng(1)
    env.reset(seed=1)
    for _ in range(12):
        observations, *_ = env.step(random_legal_actions(env.action_masks(), random))
    batches = env._core._batch, env.clone(seed=1)._core._batch
    batches[1].observations[:], batches[1].slots["choice"] = 0, Command.OBSERVE
    batches[1].step()
    np.testing.assert_equal(batches[1].observations, observations)
    same_pools = 0
    for row in range(60):
        real, cloned = (batch.load(row)[0].now for batch in batches)
        assert real.rng_state != cloned.rng_state
        assert 1 <= cloned.tokens[0] + cloned.tokens_spent[0] <= 6
        assert cloned.tokens[0] >= 0
        same_pools += real.tokens[0] == cloned.tokens[0]
    assert same_pools < 30
