"""Over many seeded decisions, the odds that an agent is given match the events that follow."""

import json
import math
import random
from collections import defaultdict

import pytest

from fracas.v1.abilities_pb2 import Ability
from fracas.v1.agent_pb2 import Action, Answer, Answers, MatchRequest, PlayStart
from fracas.v1.replay_pb2 import Acted, Checked
from fracas.v1.simulator_pb2 import ValidateRequest
from fracas.v1.tactics_pb2 import Tactics
from fracas.v1.tournament_pb2 import Agent
from fracas_sim.cancellation import Cancel
from fracas_sim.errors import Problems
from fracas_sim.execution.thread_pool import ThreadPool
from fracas_sim.scenario.prepare import prepare
from fracas_sim.tournaments.agents.session import start_session
from support.heavy import heavy_except
from support.helpers import ROOT
from support.legal_maps import legal_map_scenario
from support.legal_scenarios import legal_scenario

NO_CHOICES = {  # The odds leave standing orders out.
    "sacrifice_armour": Tactics.SACRIFICE_ARMOUR_NEVER,
    "sacrifice_shield": Tactics.SACRIFICE_SHIELD_NEVER,
    "sacrifice_weapon": Tactics.SACRIFICE_WEAPON_NEVER,
    "luck": Tactics.LUCK_NEVER,
    "push_luck": Tactics.PUSH_LUCK_NEVER,
    "plot_points": Tactics.PLOT_POINTS_NEVER,
}
BEFORE_AN_ATTACK = Ability.WHEN_ATTACKS, Ability.WHEN_IS_ATTACKED
PREPARATIONS = Action.KIND_AIM, Action.KIND_AIM_AT, Action.KIND_EXTRA_ACTION, Action.KIND_RELOAD, Action.KIND_OPEN


def without_what_is_left_out(text):
    scenario = prepare(ValidateRequest(scenario_text=text), Problems()).scenario
    abilities = list(scenario.chaos.mutations)
    for side in scenario.sides:
        side.tactics.CopyFrom(Tactics(style=Tactics.STYLE_RANDOM, stunt=Tactics.STUNT_DEFENCE, **NO_CHOICES))
        side.ClearField("plan")
        for member in side.members:
            member.ClearField("tactics")
            member.ClearField("plan")
            abilities += [
                *member.abilities.items,
                *(e for weapon in member.weapons.items for e in weapon.effects.items),
            ]
    for ability in abilities:
        if ability.when in BEFORE_AN_ATTACK:
            ability.uses = 0
            ability.ClearField("recharge")
    return scenario


def choose(observation, rng):
    """Mostly an action with odds, and otherwise one that leads to such actions."""
    actions, side = observation.actions, observation.side
    rolled = [action for action in actions if action.HasField("odds")]
    prepares = [action for action in actions if action.kind in PREPARATIONS or action.kind == Action.KIND_USE_ABILITY]
    if prepares and rng.random() < 0.15:
        return rng.choice(prepares)
    if rolled and rng.random() < 0.9:
        kind = rng.choice([Action.KIND_ATTACK] * 3 + sorted({action.kind for action in rolled}))
        return rng.choice([action for action in rolled if action.kind == kind] or rolled)
    approaches = [
        a for a in actions if a.kind == Action.KIND_APPROACH and observation.combatants[a.target].side != side
    ]
    return rng.choice(approaches or prepares or actions[:1])


def events_of_one_attack(events):
    """Up to the next attack, the first ability that is set off, or the end of the turn."""
    readied = attacked = False
    for event in events:
        readies = event.acted.kind == Acted.KIND_READY
        is_another = (readies and readied) or (attacked and (readies or event.HasField("attacked")))
        if is_another or event.ability_used.passive or event.HasField("turn_ended"):
            return
        readied, attacked = readied or readies, attacked or event.HasField("attacked")
        yield event


def outcomes(action, events, has_radius):
    """What came of each figure of the odds. The checks of an ability with a radius are about several targets."""
    events = list(events_of_one_attack(events))
    checks = [event.checked for event in events if event.HasField("checked")]
    if action.kind in (Action.KIND_ATTACK, Action.KIND_USE_ABILITY):
        needed = Checked.PURPOSE_ITEM, Checked.PURPOSE_ATTACK, Checked.PURPOSE_ABILITY
        hit = all(check.success for check in checks if check.purpose in needed)
        hit &= not any(check.success for check in checks if check.purpose == Checked.PURPOSE_SAVE)
    else:
        hit = checks[0].success
    found = {} if has_radius else {"hit": hit}
    if action.odds.HasField("damage"):
        hits = [
            event.damaged for event in events if event.HasField("damaged") and event.combatant.index == action.target
        ]
        found["damage"], found["health_lost"] = (hits[0].damage, hits[0].health_lost) if hits else (0, 0)
        found["down"] = bool(hits) and hits[0].health == 0
    return found


def play(text, fights, seed, side=0):
    """Yields each action that had odds, its observation, and its outcomes."""
    scenario, rng, pending = without_what_is_left_out(text), random.Random(seed), {}
    agent = Agent(orders=Tactics(stunt=Tactics.STUNT_DAMAGE, **NO_CHOICES))
    name = scenario.sides[side].name or f"Side {side + 1}"
    match = MatchRequest(scenario=scenario, side=name, agent=agent, fights=fights, seed=seed)
    with ThreadPool(1) as pool:
        session = start_session(PlayStart(match=match, events=True), pool, Cancel())
        response = next(session)
        while not response.HasField("result"):
            briefing = response.briefings[0] if response.briefings else briefing  # noqa: F821
            for news in *response.endings, *response.observations:
                if (taken := pending.pop(news.fight, None)) and not news.events_left_out:
                    yield *taken, outcomes(taken[0], news.events, has_radius(*taken, briefing))
            answers = Answers(batch=response.batch)
            for observation in response.observations:
                action = choose(observation, rng)
                answers.answers.append(Answer(fight=observation.fight, action=action.id))
                if action.HasField("odds"):
                    pending[observation.fight] = action, observation
            response = session.send(answers if response.observations else None)


def has_radius(action, observation, briefing):
    if action.kind != Action.KIND_USE_ABILITY:
        return False
    if action.ability >= 0:
        return briefing.combatants[observation.actor].abilities[action.ability].HasField("radius")
    name = observation.combatants[observation.actor].state.mutation
    return next(sheet for sheet in briefing.mutations if sheet.name == name).HasField("radius")


def standard_scores(decisions):
    """For each kind of action and each figure: the sum of the errors in standard deviations, and how many there were.

    Low and high chances are summed apart, so that errors toward a half cannot cancel.
    """
    sums = defaultdict(lambda: [0.0, 0.0, 0])
    for action, _observation, found in decisions:
        for figure, actual in found.items():
            stated, is_chance = getattr(action.odds, figure), figure in ("hit", "down")
            assert not is_chance or abs(actual - stated) < 1 - 1e-9, f"{figure} was {actual} after {action}"
            entry = sums[Action.Kind.Name(action.kind), figure, is_chance and stated > 0.5]
            entry[0] += actual - stated
            entry[1] += stated * (1 - stated) if is_chance else (actual - stated) ** 2
            entry[2] += 1
    return {key: (error / math.sqrt(variance + 1), count) for key, (error, variance, count) in sums.items()}


def assert_calibrated(decisions, at_least):
    scores = standard_scores(decisions)
    assert scores["KIND_ATTACK", "damage", False][1] >= at_least
    assert not {key: score for key, score in scores.items() if abs(score[0]) > 4}


@pytest.mark.parametrize(
    "name", heavy_except(["last-gig"], ["salt-road", "pump-house", "inn", "last-gig", "customs-house"])
)
def test_the_examples_of_every_ruleset(name):
    text = (ROOT / f"examples/{name}.yaml").read_text()
    assert_calibrated(play(text, 30, seed=1), at_least=250)


@pytest.mark.heavy
@pytest.mark.parametrize("generate", [legal_scenario, legal_map_scenario])
def test_random_scenarios_under_random_house_rules(generate):
    decisions = (decision for seed in range(20) for decision in play(json.dumps(generate(seed)), 8, seed))
    assert_calibrated(decisions, at_least=250)
