"""Exports from the middle of a turn play on as the fight did. FRACAS_EXPORTS=500 lengthens the heavy tests."""

import copy
import difflib
import itertools
import json
import os
import random

import pytest

import fracas_sim
from fracas.v1.agent_pb2 import Action, Observation
from fracas.v1.scenario_pb2 import Scenario, Turn
from fracas.v1.simulator_pb2 import ExportObservationRequest, ReplayRequest, ValidateRequest
from fracas_sim.cancellation import Cancel
from fracas_sim.errors import Problems
from fracas_sim.execution.fight_batch import FightBatch
from fracas_sim.execution.thread_pool import ThreadPool
from fracas_sim.formats.writer import write_scenario
from fracas_sim.kernel.compiler.structs import address_of, bytes_of
from fracas_sim.kernel.model.action_kinds import OPEN_ROUND
from fracas_sim.kernel.model.batch import Command
from fracas_sim.replays.export import each_step
from fracas_sim.replays.observed_fight import observed_scenario
from fracas_sim.replays.playback import open_playback
from fracas_sim.scenario.pack.scenario import pack
from fracas_sim.scenario.pack.unpack import unpack_scenario
from fracas_sim.scenario.prepare import prepare
from fracas_sim.tournaments.agents.briefing import build_briefing
from fracas_sim.tournaments.agents.observation import FragmentCache, ObservationEncoder
from fracas_sim.tournaments.lineups import Lineup
from support.generators.chains import chain_scenario
from support.heavy import heavy
from support.legal_maps import legal_map_scenario
from support.legal_scenarios import legal_scenario

SCENARIOS = int(os.environ.get("FRACAS_EXPORTS", "30"))
DECISIONS, DECISIONS_COMPARED = 100, 25  # In each fight, before an export and after it.
TURN_FIELDS = {field.name for field in Turn.DESCRIPTOR.fields} | {"carried", "soaked", "abilities_used", "luck_spent"}


def with_simple_sides(generate, seed):
    """Plain standing orders, since `judged` ones go by what the AI has worked out earlier in the fight."""
    scenario = fracas_sim.load_scenario(json.dumps(generate(seed)))
    for side in without(scenario, "tactics", "plan").sides:
        side.tactics.style, side.tactics.luck = side.tactics.STYLE_SIMPLE, side.tactics.LUCK_HEAL
        if side.HasField("luck_tokens"):
            side.ClearField("missions")
    return scenario


def without(scenario, *fields):
    for part in (part for side in scenario.sides for part in (side, *side.members)):
        for field in set(fields) & set(part.DESCRIPTOR.fields_by_name):
            part.ClearField(field)
    return scenario


def stated_fields(scenario):
    states = [member.state for side in scenario.sides for member in side.members]
    parts = scenario.progress.turn, *scenario.sides, *states
    return TURN_FIELDS & {field.name for part in parts for field, value in part.ListFields() if value}


def assert_equal(one, other):
    assert one == other, "\n".join(difflib.unified_diff(str(one).split("\n"), str(other).split("\n"), n=4))


def copy_hidden_state(source, target):
    target.rng_state, target.tokens[:] = source.rng_state, source.tokens[:]


class ControlledFight:
    """One fight in which the test decides for everyone."""

    def __init__(self, seed, **source):
        self.encounter = prepare(ValidateRequest(**source), Problems())
        sides = range(len(self.encounter.scenario.sides))
        self.lineup = Lineup(0, self.encounter, pack(self.encounter), dict.fromkeys(sides, 0))
        self.batch = FightBatch(self.lineup.template, sides, 1)
        self.encoder = ObservationEncoder(self.lineup, self.batch, FragmentCache())
        self.batch.slots["seed"] = seed
        self.play(Command.START)

    @property
    def is_over(self):
        return self.batch.slots["over"][0]

    @property
    def fight(self):
        return self.batch.load(0)[0]

    def play(self, choice):
        self.batch.slots["choice"] = choice
        self.batch.step()

    def observe(self):
        return Observation.FromString(self.encoder.encode(0, 1))

    def take_dice_from(self, other):
        fight = self.fight
        copy_hidden_state(other.fight.now, fight.now)
        before = itertools.takewhile(lambda region: region.address != address_of(fight.now), fight.snapshot_regions)
        start, state = sum(region.size for region in before), bytes_of(fight.now)
        self.batch._snapshots[0, start : start + len(state)] = state


def choose(observation, chance):
    """A kind of action, and then one of that kind. Those that cut a turn or a fight short are rare."""
    by_kind = {}
    for action in observation.actions:
        by_kind.setdefault(Action.Kind.Name(action.kind).removeprefix("KIND_"), []).append(action.id)
    weights = {
        "END_TURN": 0.2,
        "FLEE": 0.02,
        "SURRENDER": 0.002,
        "ATTACK": 6,
        "USE_ABILITY": 4,
        "APPROACH": 3,
        "MOVE": 3,
    }
    return chance.choice(chance.choices(list(by_kind.values()), [weights.get(kind, 1) for kind in by_kind])[0])


def check_position(controlled, chance):
    exported = unpack_scenario(controlled.encounter, controlled.fight, mid_turn=True, hides_luck=True)
    request = ExportObservationRequest(observation=controlled.observe(), briefing=build_briefing(controlled.lineup))
    hidden = without(copy.deepcopy(exported), "tactics", "luck_tokens")
    assert_equal(observed_scenario(request, Cancel()), hidden)
    resumed = ControlledFight(99, scenario_text=write_scenario(exported))
    assert resumed.batch.menu == controlled.batch.menu
    resumed.take_dice_from(controlled)
    original = copy.copy(controlled)
    original.batch = copy.deepcopy(controlled.batch)
    original.encoder = ObservationEncoder(controlled.lineup, original.batch, FragmentCache())
    for _ in range(DECISIONS_COMPARED):
        assert resumed.is_over == original.is_over
        if original.is_over:
            assert resumed.batch.slots["winner"] == original.batch.slots["winner"]
            break
        seen = without_unread(original.observe(), exported)
        assert_equal(without_unread(resumed.observe(), exported), seen)
        choice = choose(seen, chance)
        original.play(choice)
        resumed.play(choice)


def without_unread(observation, scenario):
    """Clears what no rule reads, and an export therefore leaves out."""
    if scenario.HasField("round_limit") or scenario.HasField("attacker"):
        observation.ClearField("last_progress")
    for k, side in enumerate(scenario.sides):
        observation.luck_spent[k] *= side.HasField("missions")
    members = [member for side in scenario.sides for member in side.members]
    for who, view in enumerate(observation.combatants):
        if view.absent and not members[who].HasField("at"):  # It has no square until it is summoned.
            view.ClearField("at")
            view.ClearField("in_cover")
            for values in filter(len, (observation.distances, observation.walking_distances, observation.in_sight)):
                values[who] = False if values is observation.in_sight else 0
            for action in [
                action for action in observation.actions if action.HasField("target") and action.target == who
            ]:
                observation.actions.remove(action)
    return observation


def check_agents(generate, seed, seen):
    """Exports at the first decision that has a field not yet seen often, and at one drawn at random."""
    controlled, chance = ControlledFight(seed, scenario=with_simple_sides(generate, seed)), random.Random(seed)
    drawn = chance.randrange(25)
    for decision in range(DECISIONS):
        if controlled.is_over:
            return
        observation = controlled.observe()
        members = [{"state": view.state} for view in observation.combatants]
        side = {"members": members, "luck_spent": max(observation.luck_spent)}
        fields = stated_fields(Scenario(progress={"turn": observation.turn}, sides=[side]))
        if decision == drawn or any(seen.count(field) < SCENARIOS // 20 for field in fields):
            check_position(controlled, chance)
            seen += fields
        controlled.play(choose(observation, chance))


@pytest.mark.parametrize("generate", [legal_scenario, legal_map_scenario, chain_scenario])
def test_after_a_few_exports_the_same_choices_and_dice_give_the_same_observations(generate):
    seen = []
    for seed in range(2 if generate is legal_scenario else 1):
        check_agents(generate, seed, seen)
    assert seen


@pytest.mark.heavy
@pytest.mark.parametrize("generate", [legal_scenario, legal_map_scenario, chain_scenario])
def test_after_an_export_the_same_choices_and_dice_give_the_same_observations(generate):
    seen, count = [], SCENARIOS if generate is legal_scenario else SCENARIOS // 3
    wanted = TURN_FIELDS if generate is legal_scenario else {"carried", "abilities_used", "metres"}
    for seed in range(10 * count):
        if seed >= count and wanted <= set(seen):
            break
        try:
            check_agents(generate, seed, seen)
        except Exception as error:
            error.add_note(f"This is {generate.__name__}({seed}).")
            raise
    assert wanted <= set(seen)


def rest_of(playback):
    """Each action, with the state of the dice and everyone's health and place after it."""
    fight, count, steps = playback.fight, playback.fight.setup.count, []
    while playback.goes_on:
        actor = fight.turn.actor
        playback.step()
        health = [combatant.health for combatant in fight.combatants[:count]]
        places = [
            (fight.positions.x[who], fight.positions.y[who]) for who in range(count) if not fight.extras[who].left
        ]
        dice = playback.goes_on and fight.now.rng_state  # Wear draws a die for each item that started unbroken.
        if fight.last_action.kind != OPEN_ROUND:  # An export in which nobody has yet to arrive needs no such step.
            steps.append((fight.last_action.kind, actor, dice, health, places))
    return [*steps, fight.now.winner, fight.now.round]


@pytest.mark.parametrize("generate", [legal_scenario, legal_map_scenario])
@pytest.mark.parametrize("count", [9, heavy(SCENARIOS)])
def test_simple_plays_the_very_same_fight_from_an_export_after_some_actions(count, generate):
    compared = 0
    with ThreadPool(1) as pool:
        for seed in range(count if generate is legal_scenario else count // 3):
            scenario = with_simple_sides(generate, seed)
            request = ReplayRequest(scenario=scenario, seed=seed)
            playback = open_playback(request, pool, Cancel())
            points = [(playback.fight.turn.number, taken) for taken in each_step(playback) if taken]
            if not points:
                continue
            turn, taken = random.Random(seed).choice(points)
            text = fracas_sim.export_turn(scenario, turn, after_actions=taken, seed=seed).scenario_text
            original = open_playback(request, pool, Cancel())
            next(at for at in each_step(original) if (original.fight.turn.number, at) == (turn, taken))
            resumed = open_playback(ReplayRequest(scenario_text=text, seed=99), pool, Cancel())
            copy_hidden_state(original.fight.now, resumed.fight.now)
            resumed.fight.intent = original.fight.intent  # The target that `simple` keeps to for its turn.
            for step, expected in zip(rest_of(resumed), rest_of(original), strict=True):
                assert step == expected, f"{generate.__name__}({seed})"
            compared += 1
    assert compared > count // 5
