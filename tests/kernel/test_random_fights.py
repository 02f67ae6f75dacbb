"""Random legal scenarios, each checked by the referee. Set FRACAS_SCENARIOS=5000 for a longer search."""

import contextlib
import json
import os
import random
from collections import Counter

import pytest

import fracas_sim
from fracas.v1.estimate_pb2 import Mean
from fracas.v1.replay_pb2 import Event
from referee.defaults import enum_word
from referee.fight import check_replay
from support.legal_maps import legal_map_scenario
from support.legal_scenarios import legal_scenario

SCENARIOS = int(os.environ.get("FRACAS_SCENARIOS", "300"))
MAP_SCENARIOS = SCENARIOS // 3
FIGHTS = 2
ONLY_ON_MAPS = {"acted open", "acted close", "checked lock", "door_changed", "door_changed open", "door_changed closed"}


@contextlib.contextmanager
def note_seed_on_failure(generate, seed):
    try:
        yield
    except Exception as error:
        error.add_note(f"This is {generate.__name__}({seed}), played with seed={seed}.")
        raise


def load(generate, seed):
    return fracas_sim.load_scenario(json.dumps(generate(seed)))


def run_referee(scenario, seed, fight=0, note_turn=None):
    return check_replay(scenario, list(fracas_sim.replay(scenario, seed=seed, fight=fight)), note_turn)


def is_down(combatant):
    return combatant.down and not combatant.left


def expected_counts(combatant):
    """What the estimate should count for a combatant in one fight."""
    tracks = {"stun": combatant.stun, "wounds": combatant.wounds, "shock": combatant.shock}
    ending = {
        "down": is_down(combatant),
        "dead": combatant.dead,
        "health_lost": max(0, combatant.first_health - combatant.health),
    }
    ending |= {way: combatant.left == way for way in ("fled", "surrendered")}
    return {**combatant.sums, **ending, **(tracks if combatant.rules.harm == "stun_and_wounds" else {})}


def check_estimate(estimate, states):
    def average(values):
        return pytest.approx(sum(values) / len(states))

    for index, member in enumerate(member for side in estimate.sides for member in side.members):
        fights = [expected_counts(state.combatants[index]) for state in states]
        for field in member.DESCRIPTOR.fields:
            if field.message_type:
                statistic = getattr(member, field.name)
                found = statistic.mean if isinstance(statistic, Mean) else statistic.value
                assert found == average(fight.get(field.name, 0) for fight in fights), (index, field.name)
    for k, side in enumerate(estimate.sides):
        sums = [combatant.sums for state in states for combatant in state.combatants if combatant.side == k]
        assert side.win.value == average(state.winner == k for state in states)
        assert side.objective.value == average(state.met == {k} for state in states)
        assert side.leads.value == average(state.leader.side == k for state in states)
        for cost, statistic in ("bullets", "bullets_spent"), ("broken_gear_chips",) * 2, ("stim_chips", "stims"):
            assert getattr(side.cost, cost).mean == average(own[statistic] for own in sums), (k, cost)
    parties = [[c for c in state.combatants if c.side == 0 and not c.object] for state in states]
    assert estimate.wipe.value == average(all(map(is_down, party)) for party in parties)
    assert estimate.anyone_dies.value == average(any(c.dead and not c.member.state.dead for c in p) for p in parties)
    assert estimate.lose_anyone.value == average(any(is_down(c) and c.first_health for c in party) for party in parties)
    assert estimate.draw.value == average(state.winner is None for state in states)
    assert estimate.rounds.mean == average(state.round for state in states)


def event_types(event):
    """Its kind, alone and paired with each enum value that it has, such as its purpose."""
    kind = event.WhichOneof("kind")
    details = getattr(event, kind)
    return {kind} | {f"{kind} {enum_word(details, f.name)}" for f in details.DESCRIPTOR.fields if f.enum_type}


def all_event_types():
    for kind in Event.DESCRIPTOR.oneofs_by_name["kind"].fields:
        yield kind.name
        for field in kind.message_type.fields:
            for number in field.enum_type.values_by_number if field.enum_type else ():
                choice = enum_word(type(getattr(Event(), kind.name))(**{field.name: number}), field.name)
                if choice not in ("", "never", "judged", "locked"):
                    yield f"{kind.name} {choice}"


def check_fights(generate, seed):
    """This also shows that a fight is the same alone as inside a run."""
    with note_seed_on_failure(generate, seed):
        scenario = load(generate, seed)
        states = [run_referee(scenario, seed, fight) for fight in range(FIGHTS)]
        check_estimate(fracas_sim.estimate(scenario, seed=seed, fights=FIGHTS, threads=1), states)
    return states


def test_replays_obey_the_rules_add_up_to_the_estimate_and_show_every_event_type():
    unseen = set(all_event_types()) - ONLY_ON_MAPS
    for seed in range(3 * SCENARIOS):  # A fumble is rare, so it may take more than the usual number to see one.
        if seed >= SCENARIOS and not unseen:
            break
        states = check_fights(legal_scenario, seed)
        unseen.difference_update(*(event_types(event) for state in states for event in state.events))
    assert not unseen


def test_replays_on_maps_obey_the_rules_add_up_to_the_estimate_and_show_every_case():
    cases = {"squeezes", "passes an ally", "forced move cut short", "gets up elsewhere", "simple moves", "simple opens"}
    unseen = ONLY_ON_MAPS | cases | {"hid", "revealed", "acted flee", "acted work", "checked blast", "checked climb"}
    for seed in range(5 * MAP_SCENARIOS):
        if seed >= MAP_SCENARIOS and not unseen:
            break
        states = check_fights(legal_map_scenario, seed)
        unseen.difference_update(*(event_types(event) for state in states for event in state.events))
        unseen.difference_update(sum((state.seen for state in states), Counter()))
    assert not unseen


@pytest.mark.parametrize(
    ("generate", "count"),
    [(legal_scenario, SCENARIOS // 4), (legal_map_scenario, MAP_SCENARIOS // 3)],
    ids=["open", "maps"],
)
def test_an_exported_turn_round_trips_is_a_fixed_point_and_states_the_same_fight(generate, count):
    for seed in range(count):
        with note_seed_on_failure(generate, seed):
            scenario = load(generate, seed)
            *_, last = fracas_sim.replay(scenario, seed=seed)
            if last.turn == 0:  # The first mutations ended it.
                continue
            turn = random.Random(seed).randint(1, last.turn)
            exported = fracas_sim.export_turn(scenario, turn, seed=seed)
            assert fracas_sim.load_scenario(exported.scenario_text) == exported.scenario
            assert fracas_sim.export_turn(exported.scenario, 1, seed=99).scenario == exported.scenario
            original = run_referee(scenario, seed, note_turn=turn)
            assert run_referee(exported.scenario, seed, note_turn=1).noted == original.noted


@pytest.mark.parametrize("style", ["adaptive", "lookahead"])
def test_the_styles_that_search_obey_the_rules_on_maps(style):
    """They are slow, so they play only a few, in the place of `tactical`."""
    played = set()
    for seed in range(MAP_SCENARIOS // 8):
        with note_seed_on_failure(legal_map_scenario, seed):
            text = json.dumps(legal_map_scenario(seed)).replace('"style": "tactical"', f'"style": "{style}"')
            scenario = fracas_sim.load_scenario(text)
            state = check_replay(scenario, list(fracas_sim.replay(scenario, seed=seed, effort=10)))
            played |= {who.orders.style for who in state.combatants}
    assert style in played
