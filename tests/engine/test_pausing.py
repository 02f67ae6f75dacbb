"""The loop can stop after any action, and all its progress is in the record."""

import itertools

import pytest

import fracas_sim
from fracas.v1.simulator_pb2 import ValidateRequest
from fracas_sim.kernel import engine
from fracas_sim.kernel.codes import Status, Style, Verb
from fracas_sim.kernel.records import bytes_of
from fracas_sim.run import threads
from fracas_sim.scenario.encounter import prepare
from fracas_sim.scenario.pack import pack
from fracas_sim.scenario.problems import Problems
from helpers import AMBUSH, DUMMY, EVERYTHING, armed, fight


def packed(text, fights=1, watched=False):
    record = pack(prepare(ValidateRequest(scenario_text=text), Problems()))
    record.now.last_number, record.now.budget, record.setup.watched = fights, 10**9, watched
    return record


def test_one_action_at_a_time_ends_as_all_at_once():
    whole, stepped = packed(EVERYTHING.read_text(), 50), packed(EVERYTHING.read_text(), 50)
    assert engine.play(whole) == Status.DONE
    stepped.now.budget, pauses = 1, 0
    while engine.play(stepped) == Status.PAUSED:
        stepped.now.budget, pauses = 1, pauses + 1
    assert pauses > 1000
    assert bytes_of(stepped.tally) == bytes_of(whole.tally)


def test_it_waits_for_each_decision_from_outside():
    record = packed(fight(armed(5, ap=4), {**DUMMY, "health": 2, "threshold": 5}, distance=3))
    record.fresh[0].orders.style = Style.OUTSIDE
    decision = record.now.decision
    assert [engine.play(record), engine.play(record), record.now.ap] == [Status.WAITING, Status.WAITING, 10]
    decision.verb, decision.x, decision.y, decision.metres = Verb.MOVE, 3, 0, 2
    assert (engine.play(record), record.field.x[0], record.now.ap) == (Status.WAITING, 2, 8)
    decision.verb, decision.target, decision.weapon = Verb.ATTACK, 1, 0
    assert (engine.play(record), record.bodies[1].health) == (Status.WAITING, 1)
    decision.verb = Verb.ATTACK
    assert (engine.play(record), record.now.winner) == (Status.DONE, 0)


@pytest.mark.parametrize("scenario", [AMBUSH, EVERYTHING])
def test_results_are_identical_however_the_run_is_cut(scenario, monkeypatch):
    alone = fracas_sim.estimate(scenario, fights=20_001, threads=1)
    for count, actions in itertools.product((2, 7), (997, 200_000)):
        monkeypatch.setattr(threads, "actions_per_slice", lambda _fight, actions=actions: actions)
        assert fracas_sim.estimate(scenario, fights=20_001, threads=count) == alone


def test_neighbouring_seeds_share_no_fights():
    def dice(**options):
        return list(fracas_sim.replay(AMBUSH, **options))[1:]

    assert dice(seed=1, fight=1) == dice(seed=1, fight=1) != dice(seed=2, fight=0)
