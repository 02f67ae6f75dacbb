"""The party's histograms and the curves by round, against exact answers, the estimate's own means, and replays."""

import json
from collections import Counter

import icepool
import pytest

import fracas_sim
from fracas.v1.simulator_pb2 import BatchEstimateRequest
from fracas_sim.cancellation import Cancel
from fracas_sim.estimates.batch import BatchEstimation
from fracas_sim.execution.fights_work import FightsWork
from fracas_sim.execution.thread_pool import ThreadPool
from fracas_sim.execution.totals import Totals
from support.heavy import heavy
from support.helpers import AMBUSH, CASES, DUMMY, ROOT, approx_chance, armed, fight
from support.legal_scenarios import legal_scenario
from tools.exact import solver
from tools.exact.parsing.reader import read_case

PLAIN_DICE = {"exploding_dice": False}


def chances(histogram):
    return {bar.min: bar.chance.value for bar in histogram.bins}


def members(estimate):
    return [member for side in estimate.sides for member in side.members]


def assert_matches(histogram, exact, fights):
    found = chances(histogram)
    assert found.keys() <= exact.keys()
    for value, chance in exact.items():
        assert found.get(value, 0) == approx_chance(chance, fights), value


@pytest.mark.parametrize("name", [heavy("T-two-against-one"), "C4-bullets-run-out", heavy("P7-luck-heals")])
def test_the_histograms_and_the_chance_to_be_over_match_the_exact_solver(name, monkeypatch):
    monkeypatch.setattr(solver, "compute_metrics", lambda _case, endings: endings)
    case = read_case(text := (CASES / f"{name}.yaml").read_text())
    [(start, _)], party = list(solver._initial_states(case).items())[:1], [c for c in case.combatants if c.side == 0]
    down, health, bullets, ended = Counter(), Counter(), Counter(), Counter()
    for (state, rounds), chance in solver.solve(case).items():
        down[sum(not state.of(member).health for member in party)] += chance
        health[sum(start.of(member).health - state.of(member).health for member in party)] += chance
        bullets[sum((start.of(member).bullets or 0) - (state.of(member).bullets or 0) for member in party)] += chance
        ended[rounds] += chance
    estimate = fracas_sim.estimate(text, fights=50_000)
    totals = estimate.party_totals
    assert_matches(totals.down, down, estimate.fights)
    assert_matches(totals.health_lost, health, estimate.fights)
    if totals.bullets_spent.HasField("at_start"):
        assert_matches(totals.bullets_spent, bullets, estimate.fights)
    for row in estimate.by_round:
        exact = min(1, sum(chance for rounds, chance in ended.items() if rounds <= row.round))
        assert row.over.value == approx_chance(exact, estimate.fights)


@pytest.mark.parametrize(("dice", "faces"), [(3, 6), (2, 500), heavy(3, 1000)])
def test_health_lost_to_one_blow_has_the_distribution_of_its_dice(dice, faces):
    damage, die = f"{dice}d{faces}", dice @ icepool.d(faces)
    hero = {**DUMMY, "name": "Hero", "threshold": 1}
    estimate = fracas_sim.estimate(fight(hero, {**armed(damage), "name": "Foe"}, house_rules=PLAIN_DICE), fights=40_000)
    lost, [member] = estimate.party_totals.health_lost, estimate.sides[0].members
    assert sum(bar.chance.value for bar in lost.bins) == pytest.approx(1)
    for bar in lost.bins:
        exact = die.probability("<=", bar.max) - die.probability("<", bar.min)
        assert bar.chance.value == approx_chance(float(exact), estimate.fights)
        assert bar.max == bar.min if bar.min < 512 else 1 / 16 < (bar.max - bar.min + 1) / bar.min <= 1 / 8
    for found, share in (lost.p10, 0.1), (lost.median, 0.5), (lost.p90, 0.9):
        assert share - 0.01 <= die.probability("<=", found)
        assert die.probability("<", next(bar.min for bar in lost.bins if bar.max == found)) <= share + 0.01
    assert (lost.at_start, lost.mean.mean) == (100_000, member.health_lost.mean)
    widening = (lost.mean.high - lost.mean.mean) / (member.health_lost.high - member.health_lost.mean)
    assert widening == pytest.approx(1) if damage == "3d6" else 1 < widening < 1.2


def test_the_chance_to_be_up_falls_by_a_quarter_in_each_round_and_the_curve_stops_at_100_rounds():
    hero = {**DUMMY, "name": "Hero", "health": 1, "threshold": 4}
    text = fight(hero, {**armed("1d4"), "name": "Foe"}, house_rules=PLAIN_DICE, round_limit=12)
    estimate = fracas_sim.estimate(text, fights=40_000)
    hero, foe = members(estimate)
    assert [chance.value for chance in hero.up_by_round] == [approx_chance(0.75**n, 40_000) for n in range(1, 13)]
    assert all(chance.value == 1 > chance.low for chance in foe.up_by_round)
    endless = fracas_sim.estimate(fight(DUMMY, round_limit=300), fights=3)
    assert [(row.round, row.over.value) for row in endless.by_round] == [(n, 0) for n in range(1, 101)]


def in_style(name, style):
    scenario = fracas_sim.validate((ROOT / name).read_text()).scenario
    for side in scenario.sides:
        side.tactics.style = side.tactics.Style.Value(f"STYLE_{style.upper()}")
    return scenario


def replayed(scenario, number):
    """From its events alone: who is up after each round, and the party's totals."""
    start, *events = fracas_sim.replay(scenario, fight=number)
    everyone = start.fight_started.combatants
    party = {who.ref.index for who in everyone if who.side == 0 and not who.object}
    up, by_round, kinds, downed = [who.health > 0 and not who.absent for who in everyone], {}, Counter(), set()
    for event in events:
        kind, who = event.WhichOneof("kind"), event.combatant.index
        if kind == "acted" and event.acted.kind in (event.acted.KIND_FLEE, event.acted.KIND_SURRENDER):
            kind = "left"
        up[who] = kind in ("revived", "arrived") or (up[who] and kind not in ("downed", "left"))
        downed = downed | {who} if kind == "downed" else downed - {who} if kind == "revived" else downed
        kinds[kind, who in party] += 1
        by_round[event.round] = up.copy()
    totals = {"down": len(downed & party), "dead": kinds["killed", True], "luck_spent": kinds["luck_spent", True]}
    return by_round, totals, {kind for kind, _ in kinds}


@pytest.mark.parametrize(
    ("name", "style", "must_see"),
    [
        ("examples/reactions.yaml", "tactical", {"arrived", "left"}),
        ("examples/last-gig.yaml", "tactical", {"revived", "luck_spent"}),
        ("examples/waves.yaml", "simple", {"arrived"}),
        ("examples/in-progress.yaml", "simple", {"downed"}),
        ("examples/duel.yaml", "lookahead", {"downed"}),
    ],
)
def test_an_estimate_counts_exactly_what_its_replays_show(name, style, must_see):
    scenario, fights = in_style(name, style), 6 if style == "lookahead" else 25
    estimate = fracas_sim.estimate(scenario, fights=fights)
    curves, totals, kinds = zip(*(replayed(scenario, number) for number in range(fights)), strict=True)
    assert must_see <= set().union(*kinds)
    rounds = [row.round for row in estimate.by_round]
    assert rounds == list(range(scenario.progress.round or 1, max(map(max, curves)) + 1))
    assert [row.over.value for row in estimate.by_round] == [sum(max(c) <= r for c in curves) / fights for r in rounds]
    for who, member in enumerate(members(estimate)):
        expected = [sum(curve[min(r, max(curve))][who] for curve in curves) / fights for r in rounds]
        assert [chance.value for chance in member.up_by_round] == expected, member.label
    for field in totals[0]:
        expected = {value: times / fights for value, times in Counter(total[field] for total in totals).items()}
        assert (chances(getattr(estimate.party_totals, field)) or {0: 1}) == expected


def test_the_histograms_agree_with_the_other_figures():
    estimate = fracas_sim.estimate(in_style("benchmarks/everything.yaml", "tactical"), fights=400)
    totals, party = estimate.party_totals, estimate.sides[0].members
    assert 1 - chances(totals.down)[0] == pytest.approx(estimate.lose_anyone.value)
    assert 1 - chances(totals.dead)[0] == pytest.approx(estimate.anyone_dies.value)
    assert totals.bullets_spent.mean == estimate.sides[0].cost.bullets
    for field in "health_lost", "bullets_spent", "luck_spent":
        mean = sum(value * chance for value, chance in chances(getattr(totals, field)).items())
        assert 0 < mean == pytest.approx(sum(getattr(member, field).mean for member in party))


def test_it_says_what_the_party_started_with():
    zap = {"name": "zap", "use": "daily", "uses": 3, "ap": 10, "damage": 5, "range": 5}
    mage = {"name": "Mage", "health": 5, "threshold": 99, "abilities": [zap], "bullets": 7}
    party = [mage, {**DUMMY, "health": 2, "bullets": 1}, {"name": "Fallen", "bullets": 0, "state": {"down": True}}]
    casts = {"script": [{"do": "use zap on nearest"}]}
    scenario = json.loads(fight(party, {**DUMMY, "name": "Foe"}, casts, round_limit=2, house_rules={"luck_pool": True}))
    scenario["sides"][0]["missions"] = 2
    totals = fracas_sim.estimate(json.dumps(scenario), fights=20).party_totals
    at_start = {field.name: histogram.at_start for field, histogram in totals.ListFields()}
    assert at_start == {
        "down": 2,
        "dead": 3,
        "health_lost": 7,
        "bullets_spent": 8,
        "luck_spent": 5.5,
        "daily_uses_spent": 3,
    }
    assert chances(totals.daily_uses_spent) == {2: 1}
    plain = fracas_sim.estimate(fight(armed(1)), fights=20).party_totals
    assert chances(plain.dead) == {0: 1}
    assert [field.name for field, _ in plain.ListFields()] == ["down", "dead", "health_lost", "bullets_spent"]
    assert not plain.bullets_spent.HasField("at_start")


def test_ranges_that_are_stored_and_merged_give_the_tables_of_one_run():
    work = FightsWork(fracas_sim.validate(AMBUSH.read_text()).scenario.SerializeToString(), 3)

    def play(start, stop):
        steps = work.open(Cancel()).play(start, stop)
        try:
            while True:
                next(steps)
        except StopIteration as end:
            return Totals.from_bytes(end.value.to_bytes())

    whole, merged = play(0, 3000), play(0, 1).followed_by(play(1, 2998)).followed_by(play(2998, 3000))
    assert len(play(0, 1).net_removals) < len(whole.net_removals)
    assert merged.to_bytes() == whole.to_bytes()


def test_fights_that_a_time_budget_cut_short_leave_no_trace():
    member = {**armed("20d2", ap=1, range=1000), "count": 20, "health": 3000, "threshold": 30}
    text = fight(member, member, round_limit=100, house_rules={"base_ap": 100, **PLAIN_DICE})
    fracas_sim.estimate(text, time_budget=0.02)
    timed = fracas_sim.estimate(text, time_budget=0.05)
    assert members(timed)[0].down.value > 0
    assert timed == fracas_sim.estimate(text, fights=timed.fights, threads=1)


def test_a_batch_has_them_unless_they_would_make_its_reply_too_large():
    def batch(text, count):
        with ThreadPool(1) as pool:
            request = BatchEstimateRequest(requests=[{"scenario_text": text, "fights": 2}] * count)
            return BatchEstimation(request, Cancel()).run(pool)

    text = fight({**DUMMY, "count": 128}, {**DUMMY, "name": "Foe", "count": 128}, round_limit=100)
    [single] = batch(text, 1).results
    assert single.estimate == fracas_sim.estimate(text, fights=2)
    assert 600_000 < single.ByteSize() < 1_000_000
    full = batch(text, 7)
    assert full.ByteSize() < 7 * 200_000
    for result in full.results:
        assert not result.estimate.by_round
        assert not result.estimate.HasField("party_totals")
        assert "left out" in result.estimate.warnings[-1].message


@pytest.mark.parametrize("scenarios", [15, heavy(60)])
def test_in_random_scenarios_each_curve_ends_at_the_chance_of_being_neither_down_nor_away(scenarios):
    for seed in range(scenarios):
        estimate = fracas_sim.estimate(json.dumps(legal_scenario(seed)), fights=4, effort=0)
        for member in members(estimate) if estimate.by_round[-1].over.value == 1 else ():
            away = sum(chance.value for chance in (member.down, member.fled, member.surrendered, member.absent))
            assert member.up_by_round[-1].value == pytest.approx(1 - away), (seed, member.label)
        for _, histogram in estimate.party_totals.ListFields():
            assert sum(bar.chance.value for bar in histogram.bins) == pytest.approx(1), seed
