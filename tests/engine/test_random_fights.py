"""Random legal scenarios, each replayed before a referee. FRACAS_SCENARIOS=5000 makes it a long hunt."""

import contextlib
import json
import os
import random

import pytest
from audit.fight import follow
from audit.sheet import word
from legal_scenarios import legal_scenario

import fracas_sim
from fracas.v1.estimate_pb2 import Mean
from fracas.v1.replay_pb2 import Event

SCENARIOS = int(os.environ.get("FRACAS_SCENARIOS", "300"))
FIGHTS = 2


@contextlib.contextmanager
def naming(seed):
    try:
        yield
    except Exception as fault:
        fault.add_note(f"This is legal_scenario({seed}), played with seed={seed}.")
        raise


def load(seed):
    return fracas_sim.load_scenario(json.dumps(legal_scenario(seed)))


def refereed(scenario, seed, fight=0, note_turn=None):
    return follow(scenario, list(fracas_sim.replay(scenario, seed=seed, fight=fight)), note_turn)


def fell(body):
    return body.down and not body.left


def figures_of(body):
    """What the estimate should count for a combatant in one fight."""
    tracks = {"stun": body.stun, "wounds": body.wounds, "shock": body.shock}
    ending = {"down": fell(body), "dead": body.dead, "health_lost": max(0, body.first_health - body.health)}
    ending |= {way: body.left == way for way in ("fled", "surrendered")}
    return {**body.sums, **ending, **(tracks if body.rules.harm == "stun_and_wounds" else {})}


def check_estimate(estimate, tables):
    def average(figures):
        return pytest.approx(sum(figures) / len(tables))

    for who, member in enumerate(member for side in estimate.sides for member in side.members):
        fights = [figures_of(table.bodies[who]) for table in tables]
        for field in member.DESCRIPTOR.fields:
            if field.message_type:
                figure = getattr(member, field.name)
                found = figure.mean if isinstance(figure, Mean) else figure.value
                assert found == average(fight.get(field.name, 0) for fight in fights), (who, field.name)
    for k, side in enumerate(estimate.sides):
        sums = [body.sums for table in tables for body in table.bodies if body.side == k]
        assert side.win.value == average(table.winner == k for table in tables)
        assert side.objective.value == average(table.met == {k} for table in tables)
        assert side.leads.value == average(table.leader.side == k for table in tables)
        for cost, figure in ("bullets", "bullets_spent"), ("broken_gear_chips",) * 2, ("stim_chips", "stims"):
            assert getattr(side.cost, cost).mean == average(own[figure] for own in sums), (k, cost)
    parties = [[body for body in table.bodies if body.side == 0 and not body.object] for table in tables]
    assert estimate.wipe.value == average(all(map(fell, party)) for party in parties)
    assert estimate.anyone_dies.value == average(any(b.dead and not b.member.state.dead for b in p) for p in parties)
    assert estimate.lose_anyone.value == average(any(fell(b) and b.first_health for b in party) for party in parties)
    assert estimate.draw.value == average(table.winner is None for table in tables)
    assert estimate.rounds.mean == average(table.round for table in tables)


def sorts_of(event):
    """Its kind, and with it any purpose, kind or use that it has."""
    kind = event.WhichOneof("kind")
    details = getattr(event, kind)
    return {kind} | {f"{kind} {word(details, f.name)}" for f in details.DESCRIPTOR.fields if f.enum_type}


def every_sort():
    for kind in Event.DESCRIPTOR.oneofs_by_name["kind"].fields:
        yield kind.name
        for field in kind.message_type.fields:
            for number in field.enum_type.values_by_number if field.enum_type else ():
                choice = word(type(getattr(Event(), kind.name))(**{field.name: number}), field.name)
                if choice not in ("", "never", "judged"):
                    yield f"{kind.name} {choice}"


def test_replays_obey_the_rules_add_up_to_the_estimate_and_show_every_sort_of_event():
    """This also shows that a fight is the same alone as inside a run."""
    unseen = set(every_sort())
    for seed in range(3 * SCENARIOS):  # A fumble is rare, so it may take more than the usual number to see one.
        if seed >= SCENARIOS and not unseen:
            break
        with naming(seed):
            scenario = load(seed)
            tables = [refereed(scenario, seed, fight) for fight in range(FIGHTS)]
            check_estimate(fracas_sim.estimate(scenario, seed=seed, fights=FIGHTS, threads=1), tables)
            unseen.difference_update(*(sorts_of(event) for table in tables for event in table.events))
    assert not unseen


def test_an_exported_turn_reads_back_whole_is_a_fixed_point_and_states_the_same_fight():
    for seed in range(SCENARIOS // 4):
        with naming(seed):
            scenario = load(seed)
            *_, last = fracas_sim.replay(scenario, seed=seed)
            if last.turn == 0:  # The first mutations ended it.
                continue
            turn = random.Random(seed).randint(1, last.turn)
            exported = fracas_sim.export_turn(scenario, turn, seed=seed)
            assert fracas_sim.load_scenario(exported.scenario_text) == exported.scenario
            assert fracas_sim.export_turn(exported.scenario, 1, seed=99).scenario == exported.scenario
            assert (
                refereed(exported.scenario, seed, note_turn=1).noted == refereed(scenario, seed, note_turn=turn).noted
            )
