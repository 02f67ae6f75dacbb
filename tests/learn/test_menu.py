"""The menu and the observation, against the rules as the docs give them and the scenario as it was written."""

import json
import math
from collections import Counter
from types import SimpleNamespace

import numpy as np
import pytest

import fracas_sim
from benchmarks.scenarios import RULESETS, ambush, everything
from fracas_learn import FightAECEnv, FightVectorEnv
from fracas_sim.kernel.model.batch import Command
from support.environments import action_index, clock, column, play_first_fights, random_legal_actions
from support.helpers import armed, fight

DIRECTIONS = {"north": (0, 1), "east": (1, 0), "south": (0, -1), "west": (-1, 0)}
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
SHARED |= {"grapple", "seize", "escape", "to_edge", "flee", "surrender"}
SPECIFIC = {
    "wasteland": {"assist"},
    "flare_fall": {"assist"},
    "dallaire": {"aim", "dodge"},
    "punkapocalyptic": {"recover"},
}
AGAINST_ENEMY = {"attack", "grapple", "seize"}
SELECTION_PENALTY = {"surrender": 100, "flee": 10, "grapple": 0.05, "escape": 0.01, "approach": 0.3}


def state(env):
    """The kernel's own record, which the observation has no part in."""
    record, _ = env._core._batch.load(0)
    now, count = record.now, record.setup.count
    people = [
        SimpleNamespace(
            at=np.array([record.positions.x[who], record.positions.y[who]]),
            **{
                name: getattr(record.combatants[who], name)
                for name in ("health", "bonus_ap", "seized", "side", "stride")
            },
            **{name: getattr(record.extras[who], name) for name in ("held_by", "hidden", "dodging", "grit", "left")},
            ammunition=sum(stock for stock in record.combatants[who].ammunition if stock > 0),
            spent=record.extras[who].spent_abilities * (record.extras[who].abilities_turn == record.turn.number),
        )
        for who in range(count)
    ]
    turn, actor = record.turn, record.combatants[record.turn.actor]
    left = {"ap": actor.ap_left, "aim": actor.aim, "free_metres": actor.free_metres}
    progress = {name: getattr(now, name) for name in ("over", "round", "last_attack")}
    return SimpleNamespace(people=people, done=now.done[:2], actor=turn.actor, turn=turn.number, **left, **progress)


def gap(here, there):
    return int(abs(np.subtract(there, here)).max())


def slot(action):
    return int(action.item.split()[-1]) - 1 if action.item[-1].isdigit() else None


class MenuChecker:
    def __init__(self, scenario, rules):
        self.scenario, self.has_ap = scenario, rules in ("wasteland", "flare_fall")
        self.members = [m for side in scenario.sides for m in side.members for _ in range(m.count or 1)]
        self.effects = set()  # The kinds that depend on a roll, once they have been seen to work.

    def check(self, action, before, after):
        me, now_me = before.people[before.actor], after.people[before.actor]
        member, kind = self.members[before.actor], action.kind
        if kind in ("end_turn", "flee", "surrender"):
            assert after.over or after.turn > before.turn
            assert now_me.left == ("end_turn", "flee", "surrender").index(kind)
        elif after.turn != before.turn or after.over:
            assert kind not in ("aim", "dodge", "assist", "recover"), "only harm or a mishap ends a turn unasked"
        elif kind in ("step", "long_step", "approach", "to_ground", "to_task", "to_edge"):
            self._check_move(action, before, after)
        else:
            assert before.ap - after.ap == self._cost(action, member) <= before.ap
            assert kind == "use" or gap(me.at, now_me.at) == 0
            self._check_action(action, before, after)

    def _cost(self, action, member):
        if action.kind == "use" and action.item != "mutation":
            ability = member.abilities.items[slot(action)]
            if ability.name == "pep pill":
                return 1 - 3 * self.has_ap
        if not self.has_ap:
            return 1
        if action.kind == "attack":
            return 3 if action.item == "fists" else member.weapons.items[slot(action)].ap or 4
        return 2 if action.kind == "assist" else 4

    def _reach(self, action, member):
        weapon = None if action.item in ("fists", None) else member.weapons.items[slot(action)]
        return (weapon and (weapon.range or weapon.reach)) or max(1, int(member.size))

    def _check_action(self, action, before, after):
        who, member = before.actor, self.members[before.actor]
        me, now_me = before.people[who], after.people[who]
        it, now_it = (state.people[who if action.target is None else action.target] for state in (before, after))
        if action.kind in AGAINST_ENEMY:
            assert (it.side != me.side, it.health > 0, it.hidden) == (True, True, False)
            weapon = action if action.kind == "attack" else SimpleNamespace(item="fists")
            assert gap(me.at, it.at) <= self._reach(weapon, member)
        match action.kind:
            case "attack":
                weapon = None if action.item == "fists" else member.weapons.items[slot(action)]
                assert after.last_attack == after.round
                assert me.ammunition - now_me.ammunition in ((0, 1) if weapon and weapon.range else (0,))
                worked = now_it.health < it.health
            case "use":
                assert now_me.spent - me.spent == 1 << (16 if action.item == "mutation" else slot(action))
                worked = True
            case "grapple":
                assert it.held_by == -1
                worked = now_it.held_by == who
            case "seize":
                assert now_it.seized - it.seized in (0, 1 << slot(action))
                worked = now_it.seized != it.seized
            case "escape":
                assert me.held_by != -1
                worked = now_me.held_by == -1
            case "hide":
                assert (me.hidden, self._is_in(me.at, 2)) == (False, True)
                worked = now_me.hidden
            case "work":
                assert (action.item, me.side, gap(me.at, (-9, 0)) <= 1) == ("objective 1", 0, True)
                worked = after.done[0] > before.done[0]
            case certain:
                worked = {
                    "aim": (before.aim, after.aim) == (0, 2),
                    "dodge": now_me.dodging and not me.dodging,
                    "assist": it.side == me.side and now_it.bonus_ap == it.bonus_ap + 1 and gap(me.at, it.at) <= 6,
                    "recover": now_me.grit == me.grit - 1 and now_me.health > me.health,
                }[certain]
                assert worked
        self.effects |= {action.kind} if worked else set()

    def _is_in(self, square, patch):
        ground = self.scenario.ground[patch]
        return ground.min.x <= square[0] <= ground.max.x and ground.min.y <= square[1] <= ground.max.y

    def _check_move(self, action, before, after):
        me, end = before.people[before.actor], after.people[before.actor].at
        way, metres = end - me.at, gap(me.at, end)
        path = [me.at + np.clip(way, -n, n) for n in range(1, metres + 1)]
        assert me.held_by == -1
        assert (after.ap, after.free_metres) < (before.ap, before.free_metres), "a move is never free"
        ground = self.scenario.ground[1]
        if gap(end, np.clip(end, (ground.min.x, ground.min.y), (ground.max.x, ground.max.y))) <= 1:
            return  # A failed climb may have stopped it.
        paid = metres + sum(self._is_in(square, 0) for square in path)
        assert before.ap - after.ap == math.ceil(max(0, paid - before.free_metres) / max(1, me.stride))
        is_spent = after.free_metres + after.ap * me.stride <= 1 or paid > metres
        if action.kind in ("step", "long_step"):
            heading = np.sum([DIRECTIONS[word] for word in action.item.split("-")], axis=0)
            assert list(np.sign(way)) == list(heading)
            assert metres == 1 or action.kind == "long_step"
        elif action.kind == "to_ground":
            assert self._is_in(end, slot(action)) or is_spent
        elif action.kind != "to_edge":
            goal = (-9, 0) if action.kind == "to_task" else before.people[action.target].at
            within = 1 if action.kind == "to_task" else self._reach(action, self.members[before.actor])
            assert gap(end, goal) == gap(me.at, goal) - metres >= within
            assert gap(end, goal) == within or is_spent
        self.effects.add(action.kind)


@pytest.mark.parametrize("rules", RULESETS)
def test_a_legal_action_does_what_its_name_says_at_the_price_in_the_rules(rules):
    scenario, random, tried = everything(rules), np.random.default_rng(1), Counter()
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
        legal = np.flatnonzero(seen["action_mask"])
        kinds = Counter(actions[option].kind for option in legal)
        rarest = min(kinds, key=lambda kind: (1 + tried[kind]) * SELECTION_PENALTY.get(kind, 1) * random.random())
        choice = random.choice([option for option in legal if actions[option].kind == rarest])
        tried[rarest] += 1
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
        choice = np.where(masks[slots, attack], attack, approach)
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
