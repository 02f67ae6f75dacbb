"""Agents on a server that reload, aim, withdraw, take extra actions, direct further attacks and give orders."""

import runpy

import pytest

import fracas_sim
from fracas.v1.agent_pb2 import Action, Answer
from fracas.v1.tactics_pb2 import Tactics
from support.helpers import DUMMY, ROOT, armed, fight

PASSIVE = {"script": ["end turn"]}


def play(client, scenario, *choices, **options):
    """Takes the action that has each choice's fields, and then only ends turns. Returns what it saw and took."""
    seen, taken = [], []

    def agent(observation, _briefing):
        wanted = choices[len(seen)] if len(seen) < len(choices) else {"kind": Action.KIND_END_TURN}
        seen.append(observation)
        (action,) = (a for a in observation.actions if all(getattr(a, key) == wanted[key] for key in wanted))
        taken.append(action)
        return action

    assert client.play_match(agent, scenario, fights=1, seed=1, **options).outcomes.forfeits == 0
    return seen, taken


def attack(target):
    return {"kind": Action.KIND_ATTACK, "target": target, "weapon": 0}


def offers(observation, kind):
    return [action for action in observation.actions if action.kind == kind]


def test_an_agent_reloads(client):
    gunner = {"weapons": [{"damage": 1, "ap": 2, "range": 5, "clip": 1, "reload": 3}, {"damage": 1}], "bullets": 9}
    seen, taken = play(client, fight(gunner), attack(1), {"kind": Action.KIND_RELOAD}, attack(1))
    views = [observation.combatants[0] for observation in seen]
    assert [(view.weapons[0].loaded, view.bullets) for view in views] == [(1, 9), (0, 8), (1, 8), (0, 7)]
    assert [observation.points for observation in seen] == [10, 8, 5, 3]
    assert (taken[1].cost, taken[1].HasField("weapon"), views[0].weapons[1].HasField("loaded")) == (3, True, False)
    assert not offers(seen[0], Action.KIND_RELOAD)
    assert [action.weapon for action in offers(seen[1], Action.KIND_ATTACK)] == [1, -1]


def test_an_agent_aims_until_it_moves(client):
    step = {"move": Action.MOVE_APPROACH, "target": 1, "weapon": -1}
    seen, taken = play(client, fight(armed(1, range=9), distance=3), {"kind": Action.KIND_AIM_AT}, step)
    assert (taken[0].target, taken[0].cost) == (1, 5)
    assert [observation.combatants[0].state.aiming_at for observation in seen] == ["", "Dummy", ""]


@pytest.mark.parametrize(("withdraws", "safe_metres"), [(False, [0, 0]), (True, [0, 3, 2])])
def test_an_agent_that_withdraws_draws_no_free_attack(client, withdraws, safe_metres):
    hero, guard = {"health": 50, "speed": 6, "defence": 1}, {**armed(7, skill=20), "name": "Guard"}
    scenario = fight(hero, guard, rules="punkapocalyptic")
    steps = offers(play(client, scenario)[0][0], Action.KIND_MOVE)
    west = next(step for step in steps if (step.move, step.toward.x, step.toward.y) == (Action.MOVE_STEP, -1, 0))
    seen, _ = play(client, scenario, *[{"kind": Action.KIND_WITHDRAW}] * withdraws, {"id": west.id})
    hero, guard = seen[-1].combatants
    assert [observation.safe_metres for observation in seen] == safe_metres
    assert (hero.at.x, hero.health, guard.state.reacted) == (-1, 50 if withdraws else 43, not withdraws)


def test_an_agent_takes_extra_actions_while_its_skill_lasts(client):
    extra, hero = {"kind": Action.KIND_EXTRA_ACTION}, armed("d2", skill="d6", rate=3, range=5, shots=9)
    scenario = fight(hero, {"health": 999}, foe_tactics=PASSIVE, rules="serenity")
    seen, _ = play(client, scenario, extra, extra, *[attack(1)] * 3)
    assert [(one.extra_actions, one.points) for one in seen] == [(0, 1), (1, 2), (2, 3), (2, 2), (2, 1), (2, 0)]
    assert not offers(seen[2], Action.KIND_EXTRA_ACTION)
    assert seen[-1].combatants[0].weapons[0].shots == 6


def test_an_agent_directs_the_attacks_that_are_left_or_loses_them(client):
    rat = {"health": 2, "threshold": 1}
    hero, foes = {**armed(1, attacks=5, range=9), "actions": 2}, [rat, {**rat, "health": 5}, {**rat, "health": 9}]
    seen, taken = play(client, fight(hero, foes), attack(1), attack(3))
    assert [(one.points, one.attacks_left) for one in seen] == [(2, 0), (1, 3), (1, 0)]
    assert ([action.cost for action in taken[:2]], [one.health for one in seen[2].combatants[1:]]) == (
        [1, 0],
        [0, 5, 6],
    )
    seen, _ = play(client, fight(hero, foes), attack(1), {"kind": Action.KIND_AIM_AT, "target": 2})
    assert (seen[2].attacks_left, offers(seen[2], Action.KIND_ATTACK)) == (0, [])


def test_the_absent_and_a_changing_threshold_are_seen(client):
    late = {**DUMMY, "name": "Late", "arrives": 2, "health": 7, "threshold": 4, "armour": {"threshold": 2}}
    hex_ = {"name": "hex", "range": 9, "condition": {"name": "hexed", "threshold": -3}, "target": "enemy"}
    choices = {"kind": Action.KIND_END_TURN}, {"kind": Action.KIND_USE_ABILITY}
    seen, _ = play(client, fight({"abilities": [hex_]}, late, round_limit=2), *choices)
    views = [observation.combatants[1] for observation in seen]
    assert [(v.absent, v.health, v.threshold) for v in views] == [(True, 0, 6), (False, 7, 6), (False, 7, 3)]
    assert not views[0].state.down
    assert not [action for action in seen[0].actions if action.target == 1]


def test_an_answer_changes_the_order_to_react(client):
    hero = {**DUMMY, "speed": 0, "attributes": {}, "name": "Hero"}
    hero["abilities"] = [{"when": "is_hit", "reaction": True, "ap": 3, "damage": 1}]
    scenario, points = (
        fight(hero, armed(1, name="club") | {"name": "Foe"}, round_limit=4, house_rules={"bonus_ap_cap": 0}),
        [],
    )

    def agent(seen, _briefing):
        points.append(seen.points)
        return Answer(action=0, orders={2: Tactics(react=Tactics.REACT_NEVER), 3: Tactics(react=0)}.get(seen.round))

    client.play_match(agent, scenario, fights=1, orders=Tactics(react=Tactics.REACT_ALWAYS))
    assert points == [10, 7, 10, 7]


@pytest.mark.parametrize(
    ("order", "spends"), [(Tactics.PLOT_POINTS_NEVER, False), (Tactics.PLOT_POINTS_TO_SUCCEED, True)]
)
def test_an_agent_orders_its_plot_points(client, order, spends):
    hero = {**armed("d2", skill="d12"), "plot_points": 20, "attributes": {"strength": "d2"}}
    scenario = fight(hero, {"health": 999, "defence": 15}, foe_tactics=PASSIVE, rules="serenity")
    (before, after), _ = play(client, scenario, attack(1), orders=Tactics(plot_points=order))
    assert before.combatants[0].plot_points == 20
    assert (after.combatants[0].plot_points < 20, after.combatants[1].health < 999) == (spends, spends)


def test_the_example_agent_reloads_as_simple_does():
    focus, gunner = runpy.run_path(str(ROOT / "examples/agents/focus.py"))["focus"], armed("1d8", ap=4, range=9, clip=1)
    scenario = fight(gunner, gunner, round_limit=None)
    orders = Tactics(push_luck=Tactics.PUSH_LUCK_NEVER)
    match = fracas_sim.play_match(focus, scenario, fights=100, seed=9, orders=orders)
    assert match.win == fracas_sim.estimate(scenario, fights=100, seed=9).sides[0].win
    assert 0.1 < match.win.value < 0.9
