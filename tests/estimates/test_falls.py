"""Where people fell. The independent answer is to follow the events of each fight's replay."""

import json
from collections import Counter

import pytest

import fracas_sim
from fracas.v1.replay_pb2 import Acted
from fracas.v1.simulator_pb2 import EstimateRequest
from fracas_sim.cancellation import Cancel, Cancelled
from fracas_sim.errors import InvalidInput
from fracas_sim.estimates import falls
from fracas_sim.estimates.estimate import Estimation
from fracas_sim.execution.falls_work import FallCounts, FallsWork
from fracas_sim.execution.progress import finish
from fracas_sim.execution.thread_pool import ThreadPool
from support.helpers import AMBUSH, FROZEN, armed, crowd, fight
from support.indoor_fights import CELLAR


def counts_of(estimate):
    return {(square.side, square.at.x, square.at.y): square.count for square in estimate.falls.squares}


def falls_in_replays(scenario, fights, **options):
    counts = Counter()
    for number in range(fights):
        first, *events, last = fracas_sim.replay(scenario, fight=number, **options)
        squares = [combatant.at for combatant in first.fight_started.combatants]
        for event in events:
            if (kind := event.WhichOneof("kind")) in ("moved", "shoved"):
                squares[event.combatant.index] = getattr(event, kind).to
            elif event.revived.HasField("at"):
                squares[event.combatant.index] = event.revived.at
        for combatant, at, health in zip(first.fight_started.combatants, squares, last.fight_ended.health, strict=True):
            if combatant.health and not health and not combatant.object:
                counts[combatant.side, at.x, at.y] += 1
    return counts


@pytest.mark.parametrize("scenario", [AMBUSH, FROZEN / "last-gig.yaml", CELLAR], ids=["ambush", "planned", "map"])
def test_the_squares_are_those_of_the_same_fights_replayed(scenario):
    estimate = fracas_sim.estimate(scenario, fights=20, seed=7, effort=20, falls=True)
    assert estimate.falls.fights == 20
    assert counts_of(estimate) == falls_in_replays(scenario, 20, seed=7, effort=20) != {}
    assert list(counts_of(estimate).values()) == sorted(counts_of(estimate).values(), reverse=True)
    start = next(iter(fracas_sim.replay(scenario, seed=7, effort=20))).fight_started
    standing = [(c.ref.label, c.side, c.at) for c in start.combatants if c.health and not c.HasField("door")]
    assert [(one.label, one.side, one.at) for one in estimate.falls.starts] == standing
    assert (estimate.falls.map, estimate.falls.ground) == (start.map, start.ground)


def test_objects_and_those_who_left_or_started_down_do_not_count():
    hero = {**armed(99, range=50, blast=1), "at": [0, 0]}
    foes = [
        {"name": "Victim", "at": [9, 0], "health": 1},
        {"name": "Crate", "at": [9, 1], "health": 1, "traits": ["object"]},
        {"name": "Body", "at": [20, 0], "state": {"down": True}},
        {"name": "Gone", "at": [21, 0], "state": {"left": "fled"}},
        {"name": "Coward", "at": [22, 0], "tactics": {"script": [{"do": "surrender"}]}},
    ]
    scenario = fight(hero, foes)
    happened = list(fracas_sim.replay(scenario))
    assert [event.combatant.label for event in happened if event.HasField("downed")] == ["Victim", "Crate"]
    assert any(event.acted.kind == Acted.KIND_SURRENDER for event in happened)
    estimate = fracas_sim.estimate(scenario, fights=5, falls=True)
    assert counts_of(estimate) == {(1, 9, 0): 5}
    assert [start.label for start in estimate.falls.starts] == ["Hero", "Victim", "Crate", "Coward"]


def test_those_who_join_later_fall_where_they_arrived_and_have_no_start():
    foes = [
        {"name": name, "at": [x, 0], "health": 1, "arrives": x} for name, x in (("First", 1), ("Late", 2), ("No", 9))
    ]
    scenario = fight({**armed(99, range=50), "at": [0, 0]}, foes, distance=None, round_limit=3)
    estimate = fracas_sim.estimate(scenario, fights=5, falls=True)
    assert counts_of(estimate) == {(1, 1, 0): 5, (1, 2, 0): 5}
    assert [start.label for start in estimate.falls.starts] == ["Hero", "First"]


def test_the_field_holds_those_of_all_the_fights():
    field = fracas_sim.estimate(fight(armed(1), distance={"min": 1, "max": 9}), fights=200, falls=True).falls.field
    assert (field.min.x, field.min.y, field.max.x, field.max.y) == (-12, -12, 21, 12)


@pytest.mark.parametrize(
    ("scenario", "asked", "alone", "in_batch"),
    [
        (AMBUSH, None, False, False),
        (AMBUSH, True, True, True),
        (CELLAR, None, True, False),
        (CELLAR, False, False, False),
    ],
    ids=["field", "field, asked", "map", "map, declined"],
)
def test_it_is_on_by_default_only_on_a_map_and_outside_a_batch(scenario, asked, alone, in_batch, client):
    assert fracas_sim.estimate(scenario, fights=5, falls=asked).HasField("falls") == alone
    assert fracas_sim.run_study(scenario, fights=5, falls=asked).estimate.HasField("falls") == alone
    (result,) = client.batch_estimate([scenario], fights=5, falls=asked)
    assert result.estimate.HasField("falls") == in_batch


def test_it_changes_nothing_else_and_is_the_same_wherever_it_is_played(client):
    expected = fracas_sim.estimate(CELLAR, fights=1500, threads=1, by_skill=True, effort=0)
    assert expected.falls.fights == 1000
    assert client.estimate(CELLAR, fights=1500).falls == expected.falls
    job = client.submit_job(CELLAR, fights=1500)
    assert [*client.watch_job(job.name)][-1].result.estimate.falls == expected.falls
    expected.ClearField("falls")
    assert fracas_sim.estimate(CELLAR, fights=1500, by_skill=True, effort=0, falls=False) == expected


def test_a_time_budget_gives_what_its_count_of_fights_gives():
    timed = fracas_sim.estimate(CELLAR, time_budget=0.1)
    assert timed.falls.fights
    assert timed == fracas_sim.estimate(CELLAR, fights=timed.fights)


def test_only_the_last_of_a_stream_has_it():
    *interim, last = fracas_sim.stream_estimate(CELLAR, time_budget=0.5)
    assert last.estimate.falls.fights
    assert not any(report.estimate.HasField("falls") for report in interim)


def test_expensive_fights_are_fewer_but_at_least_a_tenth(monkeypatch):
    long_fight = fight(crowd(2), crowd(2), round_limit=5, distance=1000)  # 20 turns.
    for turns, counted in (4_000, 200), (1, 50):
        monkeypatch.setattr(falls, "MAX_TURNS", turns)
        assert fracas_sim.estimate(long_fight, fights=500, falls=True).falls.fights == counted


def test_cancelling_stops_the_second_pass(monkeypatch):
    cancel, opened = Cancel(), FallsWork.open
    monkeypatch.setattr(FallsWork, "open", lambda work, stop: (cancel.set(), opened(work, stop))[1])
    with pytest.raises(Cancelled):
        list(Estimation(EstimateRequest(scenario_text=CELLAR, fights=1000), cancel).stream(ThreadPool(1)))


def test_counts_merge_and_survive_a_checkpoint():
    work = FallsWork(fracas_sim.validate(CELLAR).scenario.SerializeToString(), 1).open(Cancel())
    whole, early, late = (finish(work.play(*fights)) for fights in ((0, 30), (0, 11), (11, 30)))
    assert FallCounts.from_bytes(early.to_bytes()).followed_by(late) == whole


def test_the_rarest_squares_are_left_out_past_the_limit(monkeypatch):
    whole = fracas_sim.estimate(AMBUSH, fights=100, falls=True).falls
    monkeypatch.setattr(falls, "MAX_SQUARES", 3)
    cut = fracas_sim.estimate(AMBUSH, fights=100, falls=True).falls
    assert (cut.squares, whole.unlisted) == (whole.squares[:3], 0)
    assert cut.unlisted == sum(square.count for square in whole.squares[3:]) > 0


def test_a_batch_is_refused_if_its_falls_could_be_too_large(client):
    scenario = json.dumps({"sides": [{"tactics": "simple", "members": [crowd(10)]}] * 2})
    estimation = Estimation(EstimateRequest(scenario_text=scenario), Cancel())
    size = fracas_sim.estimate(scenario, fights=1, falls=True).falls.ByteSize()
    assert size <= falls.max_bytes(estimation.encounter, 1)
    with pytest.raises(InvalidInput, match="bytes of falls"):
        client.batch_estimate([scenario] * 10, fights=1000, falls=True)
