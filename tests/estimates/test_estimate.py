import itertools
import json
import math
import statistics
import threading
import time
import tracemalloc

import pytest

import fracas_sim
from fracas_sim.estimates import estimate
from fracas_sim.execution import fights_work
from fracas_sim.execution.thread_pool import ThreadPool
from fracas_sim.statistics import t_quantile, wilson
from support.heavy import heavy
from support.helpers import AMBUSH, CASES, ROOT, events, fight_with_odds, stalemate

ANSWERS = json.loads((CASES / "answers.json").read_text())


def chances(result):
    sides = [chance for side in result.sides for chance in (side.win, side.leads, *(m.down for m in side.members))]
    return [result.draw, result.wipe, result.lose_anyone, result.anyone_dies, *sides]


def test_wilson_and_t_against_published_values():
    assert wilson(81, 263, 0.95) == pytest.approx((0.2553, 0.3662), abs=5e-5)  # Newcombe, 1998.
    assert [t_quantile(0.9999, n) for n in (3, 4, 30)] == pytest.approx([28.00, 15.54, 4.482], rel=1e-3)
    assert wilson(0, 20, 0.95) == pytest.approx((0, 0.1611), abs=5e-5)
    assert [t_quantile(0.95, n) for n in (1, 2, 3, 10, 1000)] == pytest.approx(
        [12.706, 4.303, 3.182, 2.228, 1.962], rel=2e-3
    )


@pytest.mark.parametrize(
    ("case", "size"),
    [
        ("C4-bullets-run-out", {"fights": 400}),
        ("C4-bullets-run-out", {"precision": 0.03}),
        ("F3-one-exploding-die", {"fights": 1000}),
        ("F3-one-exploding-die", {"precision": 0.009}),  # Lopsided, so its count comes from a pilot.
    ],
)
@pytest.mark.parametrize("seeds", [100, heavy(1000)])
def test_95_percent_intervals_hold_the_exact_answer_about_95_percent_of_the_time(seeds, case, size):
    text = (CASES / f"{case}.yaml").read_text()
    results = [fracas_sim.estimate(text, seed=seed, threads=1, **size) for seed in range(seeds)]
    figures = {"sides.0.win.value": [result.sides[0].win for result in results]}
    if ANSWERS[case]["rounds.mean"][1]:
        figures["rounds.mean"] = [result.rounds for result in results]
    for figure, intervals in figures.items():
        held = sum(interval.low <= ANSWERS[case][figure][0] <= interval.high for interval in intervals) / seeds
        assert held == pytest.approx(0.95, abs=3.5 * math.sqrt(0.95 * 0.05 / seeds)), figure


@pytest.mark.parametrize("percent", [1, 20, 50, 100])
@pytest.mark.parametrize("precision", [None, 0.003])
def test_a_precision_holds_for_every_chance_and_its_count_repeats_the_run(percent, precision):
    result = fracas_sim.estimate(fight_with_odds(percent), precision=precision)
    assert all(max(c.high - c.value, c.value - c.low) <= (precision or 0.01) for c in chances(result))
    assert fracas_sim.estimate(fight_with_odds(percent), fights=result.fights, seed=result.seed) == result


def test_a_pilot_saves_fights_when_the_odds_are_long():
    assert (
        fracas_sim.estimate(fight_with_odds(2), precision=0.003).fights * 5
        < fracas_sim.estimate(fight_with_odds(50), precision=0.003).fights
    )


def test_a_misleading_pilot_still_gives_the_precision(monkeypatch):
    real = estimate._most_uncertain
    monkeypatch.setattr(
        estimate, "_most_uncertain", lambda run, c: (0, 0) if c == estimate.PILOT_CONFIDENCE else real(run, c)
    )
    win = fracas_sim.estimate(fight_with_odds(50), precision=0.005).sides[0].win
    assert win.high - win.value <= 0.005


@pytest.mark.parametrize("seconds", [1e-9, 0.05])
def test_a_time_budget_reports_a_prefix_that_can_be_repeated(seconds):
    result = fracas_sim.estimate(AMBUSH, time_budget=seconds)
    assert fracas_sim.estimate(AMBUSH, fights=result.fights) == result


def test_another_confidence():
    narrow, wide = (fracas_sim.estimate(AMBUSH, fights=2000, confidence=c).sides[0].win for c in (0.95, 0.99))
    assert (wide.high - wide.low) / (narrow.high - narrow.low) == pytest.approx(2.576 / 1.960, rel=0.01)


def test_a_single_fight_claims_no_interval_for_a_mean():
    assert not fracas_sim.estimate(AMBUSH, fights=1).rounds.HasField("low")


def test_the_spread_of_rounds_and_the_notable_fights_agree_with_the_replays():
    result, ends = fracas_sim.estimate(AMBUSH, fights=150), []
    for number in range(150):
        *_, last = fracas_sim.replay(AMBUSH, fight=number)
        health = list(last.fight_ended.health)
        ends.append((last.fight_ended.winner == 0, sum(health[:4]) - sum(health[4:]), last.round))
    lengths, rounds, notable = sorted(end[2] for end in ends), result.rounds, result.notable_fights
    assert [rounds.min, rounds.p10, rounds.median, rounds.p90, rounds.max] == [
        lengths[n] for n in (0, 14, 74, 134, 149)
    ]
    assert [bar.round for bar in rounds.histogram for _ in range(bar.fights)] == lengths
    ranks = [end[:2] for end in ends]
    assert (notable.best, notable.worst) == (ranks.index(max(ranks)), ranks.index(min(ranks)))
    won, _, length = ends[notable.typical]
    assert (won, length) == (True, statistics.median(end[2] for end in ends if end[0]))


def test_a_fight_in_progress_starts_where_it_is_stated():
    file = ROOT / "examples/in-progress.yaml"
    replay = fracas_sim.replay(file, fight=1)  # One in which the Brute survives Moss's turn.
    turns = [event for event in replay if event.HasField("turn_started")]
    seen = [(turn.round, turn.combatant.id or turn.combatant.label, turn.turn_started.ap) for turn in turns[:3]]
    assert seen == [(3, "token-18", 6), (3, "Brute", 10), (4, "token-17", 12)]
    assert [c.health for c in events(file, "fight_started")[0].combatants] == [3, 2, 0, 6, 3]
    result = fracas_sim.estimate(file, fights=500)
    assert result.sides[0].members[2].down.value == 1 > result.lose_anyone.value


def test_every_exported_turn_goes_on_as_the_fight_did():
    """With flat damage and no wear there are no dice, so the rest of the fight must be the same."""
    scenario = fracas_sim.load_scenario(AMBUSH)
    scenario.house_rules.wear = False
    for member in (member for side in scenario.sides for member in side.members):
        for weapon in member.weapons.items:
            weapon.damage = str(2 * weapon.ap - 1)
        member.weapons.items.add(name="flat fists", damage="3")

    def story(source, turn):
        later_events = [event for event in fracas_sim.replay(source) if event.turn >= turn]
        for event in later_events:
            event.turn -= turn
        return later_events

    last = story(scenario, 1)[-1].turn + 1
    assert last > 15
    for turn in range(1, last + 1):
        assert story(fracas_sim.export_turn(scenario, turn).scenario_text, 1) == story(scenario, turn)
    with pytest.raises(fracas_sim.InvalidInput, match=f"only {last} turns"):
        fracas_sim.export_turn(scenario, last + 1)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"fights": 0}, "from 1"),
        ({"fights": 10**8 + 1}, "limit of 100,000,000"),
        ({"fights": 10**30}, "limit of 100,000,000"),
        ({"fights": 2.5}, "whole number"),
        ({"fights": 5, "precision": 0.1}, "only one of"),
        ({"precision": 1e-5}, "limit of 100,000,000"),
        ({"precision": math.nan}, "above 0"),
        ({"time_budget": math.inf}, "3,600 seconds"),
        ({"time_budget": -1}, "above 0"),
        ({"confidence": 1}, "0.9999"),
        ({"threads": 0}, "from 1"),
        ({"seed": -1}, "not negative"),
        ({"engine_version": 0}, "engine version"),
    ],
)
def test_bad_options(options, cause):
    with pytest.raises(fracas_sim.InvalidInput, match=cause):
        fracas_sim.estimate(AMBUSH, **options)


def test_dropping_a_stream_stops_its_threads():
    reports = fracas_sim.stream_estimate(AMBUSH, fights=10**8)
    assert not any(report.done for report in itertools.islice(reports, 2))
    reports.close()
    assert not [thread for thread in threading.enumerate() if thread.name.startswith("fracas")]


def test_the_fights_go_on_while_a_stream_is_not_read():
    reports = fracas_sim.stream_estimate(AMBUSH, time_budget=60)
    before = next(report for report in reports if report.estimate.fights).estimate.fights
    began = time.process_time()
    deadline = time.monotonic() + 30
    while time.process_time() < began + 0.5:
        assert time.monotonic() < deadline
        time.sleep(0.05)
    assert next(reports).estimate.fights > before
    reports.close()


def test_an_error_in_a_task_ends_the_estimate(monkeypatch):
    monkeypatch.setattr(fights_work, "copy_setup", lambda *_, **__: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        fracas_sim.estimate(AMBUSH)


def test_collecting_the_tally_more_often_changes_nothing(monkeypatch):
    expected = fracas_sim.estimate(AMBUSH, fights=500)
    monkeypatch.setattr(fights_work, "MAX_TALLY_FIGHTS", 7)
    assert fracas_sim.estimate(AMBUSH, fights=500) == expected


def test_memory_does_not_grow_with_the_number_of_fights():
    def peak(fights):
        tracemalloc.start()
        fracas_sim.estimate(CASES / "F3-one-exploding-die.yaml", fights=fights)
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    assert peak(2_000_000) < peak(50_000) + 50_000


def test_a_time_budget_does_not_wait_for_a_first_task_of_very_long_fights(monkeypatch):
    monkeypatch.setattr(fights_work.FightsWork, "fights_per_slice", lambda _work: 16_000)  # First tasks of 1,000.
    assert 0 < fracas_sim.estimate(stalemate(rounds=100), time_budget=0.001, threads=1).fights < 1_000


def test_a_pool_can_be_closed_from_its_own_thread():
    """As happens when the garbage collector runs there, and finds a dropped stream."""
    with ThreadPool(1) as pool:
        assert pool.submit(lambda: time.sleep(0.05) or pool.__exit__(None, None, None)).exception() is None
        with pytest.raises(RuntimeError, match="after shutdown"):
            pool.submit(print)
