"""Random legal scenarios, each checked by the referee. FRACAS_SCENARIOS=5000 lengthens the heavy tests."""

import contextlib
import itertools
import json
import os
import random

import pytest

import fracas_sim
from fracas.v1.estimate_pb2 import Mean
from fracas.v1.replay_pb2 import Event, Modifier, Roll
from referee.defaults import enum_word
from referee.fight import check_replay
from support.generators.chains import chain_scenario
from support.heavy import heavy
from support.legal_maps import legal_map_scenario
from support.legal_scenarios import legal_scenario

SCENARIOS = int(os.environ.get("FRACAS_SCENARIOS", "200"))  # In the heavy tests.
MAP_SCENARIOS = SCENARIOS // 3
FIGHTS = 2
ONLY_ON_MAPS = {"acted open", "acted close", "checked lock", "door_changed", "door_changed open", "door_changed closed"}
# What the referee counts as it checks, and the flags of events and of dice.
CASES = {"who self", "who ally", "who enemy", "move goes on", "move stopped", "simple reloads", "half on a save"}
CASES |= {"further attack", "further attack on another", "immune to a condition", "long_range", "granted"}
CASES |= {"soaked", "resisted", "vulnerable", "immune", "reaction", "free_attack", "ap_owed", "on_damage", "discarded"}
CASES |= {"rerolled", "multiplier", "dropped", "exploded"}
MODIFIERS = {*Modifier.Source.keys()[1:], *Modifier.Kind.keys()[1:]}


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
    return combatant.down and not combatant.left and not combatant.absent


def expected_counts(combatant):
    """What the estimate should count for a combatant in one fight."""
    tracks = {"stun": combatant.stun, "wounds": combatant.wounds, "shock": combatant.shock}
    ending = {
        "down": is_down(combatant),
        "dead": combatant.dead,
        "absent": combatant.absent,
        "health_lost": max(0, combatant.first_health - combatant.health),
        "daily_uses_spent": sum(max(0, one.first_uses - one.uses) for one in combatant.abilities if one.use == "daily"),
    }
    ending |= {way: combatant.left == way for way in ("fled", "surrendered")}
    return {**combatant.sums, **ending, **(tracks if combatant.rules.harm == "stun_and_wounds" else {})}


def check_estimate(estimate, states):
    def average(values):
        return pytest.approx(sum(values) / len(states))

    for index, member in enumerate(member for side in estimate.sides for member in side.members):
        fights = [expected_counts(state.combatants[index]) for state in states]
        for field in member.DESCRIPTOR.fields:
            if field.message_type and not field.is_repeated:
                statistic = getattr(member, field.name)
                found = statistic.mean if isinstance(statistic, Mean) else statistic.value
                assert found == average(fight.get(field.name, 0) for fight in fights), (index, field.name)
    for k, side in enumerate(estimate.sides):
        sums = [combatant.sums for state in states for combatant in state.combatants if combatant.side == k]
        assert side.win.value == average(state.winner == k for state in states)
        assert side.objective.value == average(state.met == {k} for state in states)
        if all(state.leader for state in states):  # Triggers may end a fight before its first turn.
            assert side.leads.value == average(state.leader.side == k for state in states)
        for cost, statistic in ("bullets", "bullets_spent"), ("broken_gear_chips",) * 2, ("stim_chips", "stims"):
            assert getattr(side.cost, cost).mean == average(own[statistic] for own in sums), (k, cost)
    sides = [[c for c in state.combatants if c.side == 0 and not c.object] for state in states]
    parties = [[c for c in side if not c.member.summoned_by] for side in sides]
    wipes = [all(is_down(c) or (c.member.summoned_by and not c.is_standing) for c in side) for side in sides]
    assert estimate.wipe.value == average(wipes)
    assert estimate.anyone_dies.value == average(any(c.dead and not c.member.state.dead for c in p) for p in parties)
    assert estimate.lose_anyone.value == average(any(is_down(c) and c.first_health for c in party) for party in parties)
    assert estimate.draw.value == average(state.winner is None for state in states)
    assert estimate.rounds.mean == average(state.round for state in states)


def event_types(event):
    """Its kind, alone and paired with each enum value that it has, such as its purpose."""
    kind = event.WhichOneof("kind")
    details = getattr(event, kind)
    return {kind} | {f"{kind} {enum_word(details, f.name)}" for f in details.DESCRIPTOR.fields if f.enum_type}


def details_of(event):
    """The names of the fields that it and its dice set, and the sources and kinds of its modifiers."""
    details = getattr(event, event.WhichOneof("kind"))
    yield from (field.name for field, _ in details.ListFields())
    rolls = [event.checked.roll, event.rolled.roll, *event.attacked.damage]
    for roll in filter(Roll.ByteSize, rolls):
        yield from (field.name for die in roll.dice for field, _ in die.ListFields())
        for modifier in roll.modifiers:
            yield from (Modifier.Source.Name(modifier.source), Modifier.Kind.Name(modifier.kind))


def reached(state):
    return {name for event in state.events for name in (*event_types(event), *details_of(event))} | set(+state.seen)


def all_event_types():
    for kind in Event.DESCRIPTOR.oneofs_by_name["kind"].fields:
        yield kind.name
        for field in kind.message_type.fields:
            for number in field.enum_type.values_by_number if field.enum_type else ():
                choice = enum_word(type(getattr(Event(), kind.name))(**{field.name: number}), field.name)
                if choice not in ("", "never", "judged", "locked", "always"):
                    yield f"{kind.name} {choice}"


def check_fights(generate, seed):
    """This also shows that a fight is the same alone as inside a run."""
    with note_seed_on_failure(generate, seed):
        scenario = load(generate, seed)
        states = [run_referee(scenario, seed, fight) for fight in range(FIGHTS)]
        check_estimate(fracas_sim.estimate(scenario, seed=seed, fights=FIGHTS, threads=1), states)
    return states


@pytest.mark.parametrize(("generate", "count"), [(legal_scenario, 25), (legal_map_scenario, 5)], ids=["open", "maps"])
def test_a_few_replays_obey_the_rules_and_add_up_to_the_estimate(generate, count):
    for seed in range(count):
        check_fights(generate, seed)


@pytest.mark.parametrize("generate", [legal_scenario, legal_map_scenario, chain_scenario])
def test_a_few_exported_turns_state_the_same_fight(generate):
    for seed in range(2):
        check_export(generate, seed)


@pytest.mark.heavy
def test_replays_obey_the_rules_add_up_to_the_estimate_and_show_every_event_type():
    unseen = set(all_event_types()) - ONLY_ON_MAPS | CASES | MODIFIERS
    for seed in range(5 * SCENARIOS):  # A fumble is rare, so it may take more than the usual number to see one.
        if seed >= SCENARIOS and not unseen:
            break
        unseen.difference_update(*map(reached, check_fights(legal_scenario, seed)))
    assert not unseen


@pytest.mark.heavy
def test_replays_on_maps_obey_the_rules_add_up_to_the_estimate_and_show_every_case():
    cases = {"squeezes", "passes an ally", "forced move cut short", "gets up elsewhere", "simple moves", "simple opens"}
    unseen = ONLY_ON_MAPS | cases | {"hid", "revealed", "acted flee", "acted work", "checked blast", "checked climb"}
    unseen |= {"arrives elsewhere", "move goes on", "move stopped", "simple reloads", "morale_broken flee", "aim_ended"}
    for seed in range(5 * MAP_SCENARIOS):
        if seed >= MAP_SCENARIOS and not unseen:
            break
        unseen.difference_update(*map(reached, check_fights(legal_map_scenario, seed)))
    assert not unseen


def check_export(generate, seed):
    """Returns the names of what the members' states give."""
    with note_seed_on_failure(generate, seed):
        scenario = load(generate, seed)
        *_, last = fracas_sim.replay(scenario, seed=seed)
        if last.turn == 0:  # The first mutations or triggers ended it.
            return set()
        turn = random.Random(seed).randint(1, last.turn)
        exported = fracas_sim.export_turn(scenario, turn, seed=seed)
        assert fracas_sim.load_scenario(exported.scenario_text) == exported.scenario
        assert fracas_sim.export_turn(exported.scenario, 1, seed=99).scenario == exported.scenario
        original = run_referee(scenario, seed, note_turn=turn)
        for resumed, noted in zip(run_referee(exported.scenario, seed, note_turn=1).noted, original.noted, strict=True):
            assert {key: (value, noted[key]) for key, value in resumed.items() if value != noted[key]} == {}
    members = [member for side in exported.scenario.sides for member in side.members]
    parts = [part for member in members for part in (member, member.state, *member.weapons.items)]
    return {field.name for part in parts for field, _ in part.ListFields()}


@pytest.mark.heavy
@pytest.mark.parametrize(
    ("generate", "count", "keys"),
    [
        (legal_scenario, SCENARIOS // 4, {"aiming_at", "reacted", "fleeing", "loaded", "plot_points", "arrives"}),
        (legal_map_scenario, MAP_SCENARIOS // 3, {"summoned", "summoned_by", "arrives"}),
        (chain_scenario, SCENARIOS // 15, {"summoned", "ap_owed", "bonus_actions"}),
    ],
    ids=["open", "maps", "chains"],
)
def test_an_exported_turn_round_trips_is_a_fixed_point_and_states_the_same_fight(generate, count, keys):
    assert keys <= {key for seed in range(count) for key in check_export(generate, seed)}


@pytest.mark.parametrize("style", ["adaptive", "lookahead"])
@pytest.mark.parametrize("count", [1, heavy(MAP_SCENARIOS // 8)])
def test_the_styles_that_search_obey_the_rules_on_maps(count, style):
    """They are slow, so they play only a few, in the place of `tactical`."""
    played = set()
    seeds = (seed for seed in itertools.count() if '"style": "tactical"' in json.dumps(legal_map_scenario(seed)))
    for seed in itertools.islice(seeds, count):
        with note_seed_on_failure(legal_map_scenario, seed):
            text = json.dumps(legal_map_scenario(seed)).replace('"style": "tactical"', f'"style": "{style}"')
            scenario = fracas_sim.load_scenario(text)
            state = check_replay(scenario, list(fracas_sim.replay(scenario, seed=seed, effort=10)))
            played |= {who.orders.style for who in state.combatants}
    assert style in played
