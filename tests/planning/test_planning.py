"""The search for plans: that it learns, that it repeats, and when it runs."""

import copy
import json

import pytest
import yaml

import fracas_sim
from benchmarks.probes.close_fights import stored_fights
from fracas.v1.tactics_pb2 import Tactics
from fracas_sim.cancellation import Cancel
from fracas_sim.execution.backend import ThreadBackend
from fracas_sim.execution.progress import finish
from fracas_sim.execution.runner import Runner
from fracas_sim.execution.thread_pool import ThreadPool
from fracas_sim.planning import planner, search
from fracas_sim.planning.games import ScenarioGame
from support.heavy import heavy
from support.helpers import FROZEN, ROOT, armed, becomes_idle, fight

SALT_ROAD = FROZEN / "salt-road.yaml"
EFFORT = 120


@pytest.fixture(autouse=True)
def stages(monkeypatch):
    """The stages of search that are played, starting from an empty cache."""
    played, open_stage = [], search.SearchStage.open
    planner.clear_cache()
    monkeypatch.setattr(
        search.SearchStage, "open", lambda self, cancel: played.append(self) or open_stage(self, cancel)
    )
    return played


def plans(estimate):
    return [side.plan for side in estimate.sides]


def figures(estimate):
    return estimate.rounds, [(side.win, list(side.members)) for side in estimate.sides]


def hidden_danger(style, bystanders=0):
    """The big one looks far the worse, but never shoots. Only one can be dropped in time."""
    hero = {**armed(50, range=20), "health": 1, "threshold": 5}
    harmless = {**armed(100, range=20), "name": "Big", "health": 1, "tactics": {"script": ["end turn"]}}
    deadly = {**armed(5, range=20), "name": "Small", "health": 1}
    others = [{**harmless, **armed(1), "name": f"Bystander {number}"} for number in range(bystanders)]
    return fight(hero, [harmless, deadly, *others], style, distance=10, round_limit=None)


def test_it_learns_what_the_other_side_really_does():
    tactical, adaptive = (fracas_sim.estimate(hidden_danger(style), fights=500) for style in ("tactical", "adaptive"))
    assert tactical.sides[0].win.value == 0
    assert adaptive.sides[0].win.value > 0.9
    assert adaptive.sides[0].plan_summary.startswith("Drop Small first.")


def test_a_search_ends_once_it_has_converged_but_not_before_half_its_effort(monkeypatch):
    def search_in_stages_of(effort):
        monkeypatch.setattr(planner, "STAGE_EFFORT", effort)
        game = ScenarioGame(fracas_sim.load_scenario(hidden_danger("adaptive")).SerializeToString())
        with ThreadPool(1) as pool:
            searches = [planner.Search(game, search.Phase.SELF_PLAY, 750)]
            return finish(planner.run_searches(Runner(ThreadBackend(pool), Cancel()), searches, is_cached=False))[0]

    state = search_in_stages_of(750)
    assert 375_000 <= state.progress.turns < 400_000
    assert search_in_stages_of(50).to_bytes() == state.to_bytes()


def test_a_best_response_finds_what_a_short_search_missed():
    estimate = fracas_sim.estimate(hidden_danger("adaptive", bystanders=6), fights=500, effort=90)
    party = estimate.sides[0]
    assert party.win.value + 0.05 < party.best_response.value == estimate.play_range.high
    assert party.best_response.value > 0.99
    assert not estimate.sides[1].HasField("best_response")


@pytest.mark.heavy
def test_a_label_is_borderline_when_play_could_change_it():
    """The intervals are too narrow to matter, so each label's range decides."""
    seen = set()
    for scenario in stored_fights().values():
        estimate = fracas_sim.estimate(scenario, fights=20_000, effort=100)
        if not estimate.HasField("play_range"):
            continue
        low, high = estimate.play_range.low, estimate.play_range.high
        assert low <= estimate.sides[0].win.value <= high
        if any(low < edge < high for edge in (0.4, 0.75)) and estimate.anyone_dies.value == 0:  # Those of `deadly`.
            seen.add(estimate.difficulty.borderline)
    assert seen == {True}


def test_plans_depend_on_neither_threads_nor_seed_nor_count():
    first = fracas_sim.estimate(SALT_ROAD, fights=300, threads=1, effort=EFFORT)
    planner.clear_cache()
    assert fracas_sim.estimate(SALT_ROAD, fights=300, threads=2, effort=EFFORT) == first
    planner.clear_cache()
    assert plans(fracas_sim.estimate(SALT_ROAD, fights=7, seed=9, effort=EFFORT)) == plans(first)
    assert plans(fracas_sim.estimate(SALT_ROAD, fights=7, effort=2 * EFFORT)) != plans(first)


def test_a_server_finds_the_same_plans_whatever_the_deadline(client):
    here = fracas_sim.estimate(SALT_ROAD, fights=300, effort=EFFORT + 1)
    assert client.estimate(SALT_ROAD, fights=300, effort=EFFORT + 1, timeout=60) == here


@pytest.mark.parametrize("name", ["salt-road", "last-gig", "cats"])
def test_a_returned_plan_gives_the_same_figures_with_no_search(name, stages):
    scenario = fracas_sim.load_scenario(FROZEN / f"{name}.yaml")
    first = fracas_sim.estimate(scenario, fights=500, effort=EFFORT)
    for side, plan in zip(scenario.sides, plans(first), strict=True):
        side.plan.CopyFrom(plan)
    stages.clear()
    again = fracas_sim.estimate(scenario, fights=500)
    assert (figures(again), plans(again)) == (figures(first), plans(first))
    assert (stages, again.HasField("effort")) == ([], False)


def test_the_search_fills_in_a_partial_plan():
    scenario = json.loads(hidden_danger("adaptive"))
    scenario["sides"][0]["plan"] = {"stance": "charge"}
    party = fracas_sim.estimate(json.dumps(scenario), fights=100).sides[0]
    assert (party.plan.stance.charge, party.plan.complete) == (1, True)
    assert party.win.value > 0.9


def test_with_no_effort_it_plays_as_tactical():
    scenario = fracas_sim.load_scenario(SALT_ROAD)
    unplanned = fracas_sim.estimate(scenario, fights=500, effort=0)
    for side in scenario.sides:
        side.tactics.style = Tactics.STYLE_TACTICAL
    assert [side.win for side in unplanned.sides] == [s.win for s in fracas_sim.estimate(scenario, fights=500).sides]


def test_a_time_budget_shortens_the_search_and_its_result_can_be_repeated():
    timed = fracas_sim.estimate(SALT_ROAD, time_budget=0.5, effort=1_000_000)
    assert 0 < timed.effort < 1_000_000
    planner.clear_cache()
    assert fracas_sim.estimate(SALT_ROAD, fights=timed.fights, effort=timed.effort) == timed


def test_replays_show_the_fights_of_the_estimate_and_plan_once(stages):
    estimate = fracas_sim.estimate(SALT_ROAD, fights=20, effort=EFFORT)
    stages.clear()
    rounds = [list(fracas_sim.replay(SALT_ROAD, fight=n, effort=EFFORT))[-1].round for n in range(20)]
    fracas_sim.export_turn(SALT_ROAD, 2, effort=EFFORT)
    assert sum(rounds) / 20 == pytest.approx(estimate.rounds.mean)
    assert stages == []


def test_validate_never_plans(stages):
    assert fracas_sim.validate(SALT_ROAD).valid
    assert stages == []


def test_a_match_plans_once_and_shows_the_agent_no_plan(stages):
    scenario, briefings = fracas_sim.load_scenario(SALT_ROAD), []
    scenario.sides[1].members[0].plan.stance.charge = 1
    match = fracas_sim.play_match(lambda o, b: briefings.append(b) or o.actions[0], scenario, fights=9, effort=EFFORT)
    assert (len(stages), match.effort) == (1, EFFORT)
    assert not any(part.HasField("plan") for side in briefings[0].scenario.sides for part in (side, *side.members))


def test_lookahead_is_imagined_as_tactical():
    scenario, found = fracas_sim.load_scenario(SALT_ROAD), []
    for style in Tactics.STYLE_TACTICAL, Tactics.STYLE_LOOKAHEAD:
        scenario.sides[1].tactics.style = style
        found.append(fracas_sim.estimate(scenario, fights=1, effort=EFFORT).sides[0].plan)
    assert found[0] == found[1]


def test_the_cache_forgets_the_oldest_plans(monkeypatch, stages):
    def searches(distance):
        stages.clear()
        scenario = copy.deepcopy(fracas_sim.load_scenario(SALT_ROAD))
        scenario.distance.min = distance
        list(fracas_sim.replay(scenario, effort=20))
        return len(stages)

    assert searches(1) == 1
    monkeypatch.setattr(planner, "MAX_CACHED_BYTES", int(2.5 * sum(map(len, planner._cache.values()))))
    assert [searches(distance) for distance in (2, 1, 3, 1, 2)] == [1, 0, 1, 0, 1]


def test_planning_shows_progress_and_stops_when_it_is_cancelled(server, client):
    reports = client.stream_estimate(SALT_ROAD, effort=1_000_000)
    progress = next(report.progress for report in reports if report.progress)
    reports.close()
    assert progress < 0.01
    assert becomes_idle(server)


def test_planning_counts_toward_the_limit_of_a_batch(client):
    assert len(client.batch_estimate([SALT_ROAD] * 2, fights=1, effort=20)) == 2
    with pytest.raises(fracas_sim.InvalidInput, match="100,000,000"):
        client.batch_estimate([SALT_ROAD] * 2, fights=1, effort=1_000_000)


def study(**keys):
    return json.dumps({"scenario": json.loads(hidden_danger("adaptive")), **keys})


def test_a_change_with_no_effect_keeps_the_plans_exactly():
    variants = [{"name": "longer", "set": {"round_limit": 900}}, {"name": "tougher", "add": {"Breaker.health": 2}}]
    text = json.dumps({"scenario": _keys(SALT_ROAD), "compare": {"variants": [{"name": "as written"}, *variants]}})
    _base, same, tougher = fracas_sim.run_study(text, fights=2_000, effort=EFFORT).compare.comparisons[0].variants
    assert same.difference.rounds.value == same.difference.win.value == 0
    assert tougher.difference.win.value > 0


def test_a_variant_adapts_its_neighbours_plan():
    swapped = {"Big.tactics": "simple", "Small.tactics": {"script": ["end turn"]}}
    result = fracas_sim.run_study(study(compare={"variants": [{"name": "swapped", "set": swapped}]}))
    assert [variant.figures.win.value > 0.9 for variant in result.compare.comparisons[0].variants] == [True, True]


def test_a_confirmed_winner_has_the_plans_of_an_estimate():
    sweep = {"vary": {"Scrounger.count": "2..5"}}
    text = json.dumps({"scenario": _keys(SALT_ROAD), "sweep": sweep})
    best = fracas_sim.run_study(text, fights=1_000, effort=EFFORT).sweep.best
    scenario = copy.deepcopy(fracas_sim.load_scenario(SALT_ROAD))
    scenario.sides[1].members[1].count = 2
    assert (
        best.figures.win.value == fracas_sim.estimate(scenario, fights=1_000, seed=2, effort=EFFORT).sides[0].win.value
    )


@pytest.mark.parametrize("name", [heavy("sweep"), "day"])
def test_a_job_and_any_number_of_threads_give_the_same_study(name, client):
    path, options = ROOT / f"examples/studies/{name}.yaml", {"fights": 600, "effort": 20}
    alone = fracas_sim.run_study(path, threads=1, **options)
    planner.clear_cache()
    assert fracas_sim.run_study(path, threads=2, **options) == alone == client.run_study(path, **options)


def _keys(path):
    return yaml.safe_load(path.read_text())
