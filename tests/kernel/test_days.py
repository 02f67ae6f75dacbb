"""Days as a study: compared with estimates, split into ranges, at the limits, and with invalid input."""

import functools
import itertools
import json

import pytest
from google.protobuf import json_format

import fracas_sim
from benchmarks.scenarios import RULESETS, ambush, everything
from fracas.v1.day_pb2 import Day, Stock
from fracas.v1.study_pb2 import Study, StudyRequest
from fracas.v1.tactics_pb2 import Tactics
from fracas_sim.cancellation import Cancel
from fracas_sim.errors import format_problem
from fracas_sim.kernel.compiler import loader
from fracas_sim.kernel.model.day import Resource
from fracas_sim.request_builders.study import study_request
from fracas_sim.studies.run import StudyRun
from support.heavy import heavy
from support.helpers import ROOT, approx_chance, fight
from support.legal_scenarios import legal_scenario

EXAMPLE = ROOT / "examples/studies/day.yaml"
STOP = {"loot": {"bullets": "2d6", "chips": "1d6"}, "rest": 1, "patch_up": "1d4", "recover": True, "repair": 2}
STORES = {"biomass": 2, "chemicals": 2, "scrap": 3}


def study_of(scenario, *steps, **day):
    return Study(scenario={"scenario": scenario}, day=json_format.ParseDict({"steps": steps, **day}, Day()))


def stocks(holder):
    return {Stock.Resource.Name(stock.resource).removeprefix("RESOURCE_").lower(): stock for stock in holder}


def test_the_kernel_numbers_resources_as_the_protos_do():
    assert {f"RESOURCE_{resource.name}": resource for resource in Resource} == dict(Stock.Resource.items()[1:])


@pytest.mark.parametrize("rules", RULESETS)
@pytest.mark.parametrize("style", [None, Tactics.STYLE_TACTICAL, heavy(Tactics.STYLE_LOOKAHEAD)])
def test_a_day_of_one_fight_is_the_estimate_of_that_fight(rules, style):
    scenario, days = ambush(rules=rules, style=style), 3 if style == Tactics.STYLE_LOOKAHEAD else 500
    scenario.sides[0].ClearField("missions")  # A day rolls its luck at dawn, with other dice.
    scenario.sides[0].luck_tokens = 3
    estimate = fracas_sim.estimate(scenario, fights=days, seed=7, effort=0)  # A day has plans of its own.
    (step,) = (day := fracas_sim.run_study(study_of(scenario, {}), fights=days, seed=7, effort=0).day).steps
    assert step.win_if_reached == estimate.sides[0].win
    assert step.survive.value == pytest.approx(1 - estimate.wipe.value)
    assert -day.profit.bullets.value == estimate.sides[0].cost.bullets.mean
    assert -day.profit.bullets.high == pytest.approx(estimate.sides[0].cost.bullets.low) or days == 3
    for member, reported in zip(estimate.sides[0].members, step.members, strict=True):
        own = stocks(reported.stocks)
        assert (reported.name, reported.dead, own["health"].run_out) == (member.label, member.dead, member.down)
        lost = {"health": member.health_lost, "bullets": member.bullets_spent, "armour": member.armour_lost}
        for name in own.keys() & lost:
            assert own[name].at_dawn - own[name].left.value == pytest.approx(lost[name].mean)


def test_fights_have_dice_of_their_own():
    """A coin decides who leads, and the leader wins unhurt. With the same dice, every winner would win again."""
    duellist = {"health": 1, "weapons": [{"damage": 5}]}
    scenario = fracas_sim.load_scenario(fight(duellist, duellist, first=None))
    day = fracas_sim.run_study(study_of(scenario, {}, {}, {}), fights=20_000).day
    assert [step.survive.value for step in day.steps] == [approx_chance(2**-n, 20_000) for n in (1, 2, 3)]


def work_of(study):
    """The work that a study asks its runner for."""

    class Spy:
        def play(self, ranges):
            asked.extend(ranges)
            return ()

    asked = []
    list(StudyRun(StudyRequest(study=study), Cancel()).play(Spy()))
    return asked[0].work


def play_in_ranges(days, *cuts):
    """Play each range on the same records, in reverse order, and add up the sums."""
    prepared, parts = days.open(Cancel()), []
    for start, stop in reversed(list(itertools.pairwise(cuts))):
        steps = prepared.play(start, stop)
        with pytest.raises(StopIteration) as end:  # noqa: PT012
            while True:
                next(steps)
        parts.insert(0, days.from_bytes(end.value.value.to_bytes()))
    return functools.reduce(lambda sums, later: sums.followed_by(later), parts)


@pytest.mark.parametrize("rules", RULESETS)
def test_splitting_and_pausing_make_no_difference(rules, monkeypatch):
    days = work_of(study_of(everything(rules), {}, {"stop": STOP}, {}, {}, stores=STORES))
    whole, few = play_in_ranges(days, 0, 1_200), play_in_ranges(days, 0, 20)
    assert whole.sums.as_structs()[-1].days > 20
    assert play_in_ranges(days, 0, 1, 8, 1_100, 1_200) == whole
    play = loader.play
    monkeypatch.setattr(loader, "play", lambda record: (setattr(record.now, "budget", 1), play(record))[1])
    assert play_in_ranges(days, 0, 20) == few


def test_the_example_is_the_same_on_any_threads_and_when_resumed():
    results = [fracas_sim.run_study(EXAMPLE, fights=300, effort=10, threads=threads) for threads in (1, 2)]
    first = StudyRun(study_request(EXAMPLE, {"fights": 300}), Cancel())
    assert work_of(StudyRun.resume(first.study, first.bestiaries, Cancel()).study) == work_of(first.study)
    assert results[0] == results[1] != fracas_sim.run_study(EXAMPLE, fights=300, effort=10, seed=2)
    day = results[0].day
    assert (results[0].fights, day.steps[0].name) == (900, "Salt Rat \N{MULTIPLICATION SIGN}5 and Culvert Adder")
    assert results[0].conclusions[0].startswith(f"The party survives {day.survive.value:.1%} of days")
    assert 'The deadliest fight is "the gritter"' in results[0].conclusions[1]
    assert f"{day.profit.total.value:+.1f} chips" in results[0].conclusions[-1]


def not_in_progress(seed):
    scenario = legal_scenario(seed)
    scenario.pop("progress", None)
    for member in (member for side in scenario["sides"] for member in side["members"]):
        member["state"] = {
            key: value for key, value in member.get("state", {}).items() if key not in ("held_by", "aiming_at", "left")
        }
    return scenario


@pytest.mark.parametrize("scenarios", [18, heavy(60)])
def test_the_profit_of_random_days_matches_the_change_in_goods(scenarios):
    """With no recipes, gear has no value, so the profit is the goods at the end minus those at dawn."""
    played = 0
    for seed in range(scenarios):
        scenario = not_in_progress(seed)
        for member in scenario["sides"][0]["members"]:
            member.setdefault("bullets", 9)
            for item in (
                *member["weapons"],
                *member.get("abilities", ()),
                member.get("armour", {}),
                member.get("shield", {}),
            ):
                item.pop("recipe", None)
        scenario.pop("chaos", None)
        for member in (member for side in scenario["sides"] for member in side["members"]):
            member["state"].pop("mutation", None)
        if not fracas_sim.validate(json.dumps(scenario)).valid:
            continue
        steps = ["fight", {"stop": STOP}, {"fight": {"scenario": scenario}}]
        study = {"scenario": scenario, "day": {"steps": steps, "stores": STORES}}
        day = fracas_sim.run_study(json.dumps(study), fights=20, seed=seed, effort=0).day
        if day.steps[-1].days == day.days:
            goods = stocks(day.steps[-1].party)
            names = goods.keys() & {"chips", "bullets", "scrap", "biomass", "chemicals", "electronics", "energy"}
            assert day.profit.total.value == pytest.approx(
                sum(goods[n].left.value - goods[n].at_dawn for n in names)
            ), seed
            played += 1
    assert played >= scenarios / 6


def test_nothing_overflows_at_the_limits():
    """Each of 100 gunners fires 20 bullets a fight at the highest price, and all the loot is as large as can be."""
    maximum = 100_000
    gunner = {"count": 100, "bullets": maximum, "speed": 10, "weapons": [{"damage": 0, "ap": 1, "range": 999}]}
    goods = dict.fromkeys(("chips", "scrap", "biomass", "chemicals", "electronics"), maximum)
    steps = [{"stop": {"loot": {name: str(maximum) for name in goods}}}] * 18 + [{}, {}]
    scenario = fracas_sim.load_scenario(fight(gunner))
    study = study_of(scenario, *steps, stores=goods, prices={"bullet": maximum, "ingredient": maximum})
    day = fracas_sim.run_study(study, fights=50).day
    profit = 18 * (maximum + 4 * maximum * maximum) - 2 * 100 * 20 * maximum
    assert (day.profit.total.low, day.profit.total.value, day.profit.total.high) == (profit, profit, profit)
    assert stocks(day.steps[-1].party)["bullets"].left.high == 100 * (maximum - 40)


SCENARIO = """scenario:
  sides:
    - {name: Crew, from: party}
    - {name: Gang, members: [Scrounger]}
day:
  - fight
"""


def test_another_scenario_keeps_its_place_and_takes_the_party(tmp_path):
    """The party arrives on the square of the side that it replaces, beside that side's task, and finishes it."""
    (tmp_path / "pump.yaml").write_text("""name: The pump
first: Locals
round_limit: 1
sides:
  - name: Locals
    objectives: [{successes: 1, at: [900, 0], test: {difficulty: 0}}]
    members: [{name: Local, at: [900, 0]}, Water Tank]
  - members: [Gritter]
""")
    (tmp_path / "day.yaml").write_text(SCENARIO + "  - fight: pump.yaml\n")
    step = fracas_sim.run_study(tmp_path / "day.yaml", fights=50).day.steps[1]
    assert (step.name, step.win_if_reached.value) == ("The pump", 1)
    assert [member.name for member in step.members] == ["Breaker", "Lookout", "Stitcher", "Sparks"]


def test_it_warns_of_what_does_nothing_and_of_fights_that_time_out():
    text = SCENARIO + "  - stop: {recover: yes}\n  - fight: {name: far, set: {distance: 9000}}\n"
    warnings = [format_problem(warning) for warning in fracas_sim.run_study(text, fights=9).warnings]
    assert warnings[0].startswith("day.steps[1].stop.recover: recover does nothing")
    assert warnings[1].startswith('day.steps[2].fight: in "far", 9 of 9 fights reached the round limit')


@pytest.mark.parametrize(
    ("step", "causes"),
    [("stop", ["this stop does nothing"]), ("fight: Wrecker", ["only this fight's name"]), ("fight: Scrounger", [])],
)
def test_it_warns_of_a_step_that_does_less_than_it_seems_to(step, causes):
    warnings = fracas_sim.run_study(f"{SCENARIO}  - {step}\n", fights=2, effort=0).warnings
    assert all(cause in warning.message for cause, warning in zip(causes, warnings, strict=True))


def test_an_untidy_day_is_the_tidy_one():
    head = SCENARIO.partition("day:")[0]
    tidy = "day: {steps: [{fight: {foes: [{from: Wrecker}]}}, {stop: {loot: {biomass: 4}, rest: 2, patch_up: 1d4}}]}"
    untidy = "DAY:\r\n- Fight: {enemies: wrecker}\r\n- Stop: {Rest: 2 hours, Patch up: D4, loot: {Biomass: '4'}}\r\n"
    assert fracas_sim.run_study(head + untidy, fights=50, effort=0) == fracas_sim.run_study(
        head + tidy, fights=50, effort=0
    )


@pytest.mark.parametrize(
    ("step", "field", "cause"),
    [
        ("figth", "", 'did you mean "fight"?'),
        ("rest", "rest", "it belongs under stop"),
        ("line", "line", 'the choices are "fight", "stop"'),
        ("{fight: a, stop: {rest: 1}}", "stop", "only one of fight and stop"),
        ("fight: [Wreker]", "foes[0].from", 'did you mean "Wrecker"?'),
        ("fight: [{name: X, weapons: [{damage: 2d}]}]", "foes[0].weapons[0].damage", "2d"),
        ("fight: [{from: Wrecker, count: 256}]", "fight", "over the limit of 256"),
        ("fight: {set: {Nobody.health: 3}}", "set[0]", "matches nothing"),
        ("fight: {add: {Lookout.bullets: 3}}", "fight", 'the bullets of "Lookout", cannot change for one fight'),
        ("fight: {set: {Breaker.weapons: [knife]}}", "fight", 'the gear of "Breaker"'),
        ("fight: {set: {Breaker.state.health_lost: 1}}", "fight", "the injuries"),
        ("fight: {set: {Breaker.count: 2}}", "fight", "who is in the party cannot change"),
        ("fight: {set: {harm: health}}", "fight", "harm and luck_pool cannot change"),
        ("fight: {set: {progress.round: 2}}", "fight", "a fight in progress"),
        ("fight: {scenario: {rules: dallaire, sides: [{members: [{}]}, {members: [{}]}]}}", "scenario", "one ruleset"),
        ("stop: {rest: 25}", "rest", "over the limit of 24"),
        ("stop: {loot: {scrap: 2d}}", "loot.scrap", "2d"),
        ("stop: {loot: -5}", "loot.chips", "at least 0"),
        ("stop: {buy: {bullets: 20}}", "buy", "{item: bullets, up_to: 20}"),
        ("stop: {patch_up: lots}", "patch_up", "lots"),
        ("stop: {buy: [bulets]}", "buy[0]", 'did you mean "bullets"?'),
        ("stop: {buy: [biomass]}", "buy[0]", "with up_to"),
        ("stop: {buy: [{item: rifle, up_to: 2}]}", "buy[0]", "takes no up_to"),
        ("stop: {buy: [kneecap]}", "buy[0]", "never used up"),
        ("stop: {craft: bullets}", "craft[0]", "no recipe, so give it a price"),
    ],
)
def test_an_error_names_the_line_and_the_cause(step, field, cause):
    with pytest.raises(fracas_sim.InvalidInput) as raised:
        fracas_sim.run_study(f"{SCENARIO}  - {step}\n")
    (problem,) = raised.value.problems
    assert problem.line == 7
    assert f"{field}: " in format_problem(problem)
    assert cause in problem.message


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (SCENARIO.replace("- fight", "- stop: {rest: 1}"), "at least one fight"),
        (SCENARIO + "  - fight\n" * 50, "over the limit of 50 steps"),
        (SCENARIO + "  - fight\n" * 8 + "set: {Breaker.count: 220}", "223 members times 9 steps is over the limit"),
        (SCENARIO + "  - fight\ndays: 1e12", "over the limit of 1,000,000,000,000"),
        (SCENARIO + "  - stop: {craft: rifle}\nset: {rifle.recipe.tech: 4}", "tech level 4, which cannot be crafted"),
        (SCENARIO + "  - stop: {craft: rifle}\nset: {tinkerer: none, master tinkerer: none}", "nobody in the party"),
        (SCENARIO + "  - stop: {buy: rifle}\nset: {rifle.durability: 0}", "spent at dawn"),
    ],
)
def test_a_day_that_cannot_be_played_is_rejected(text, cause):
    with pytest.raises(fracas_sim.InvalidInput, match=cause):
        fracas_sim.run_study(text)


def test_a_replayed_party_may_end_a_fight_with_more_than_it_had_at_dawn():
    """A tally would count it as spending fewer than no bullets, outside its histogram."""
    hero = {"name": "Hero", "bullets": 1, "weapons": [{"damage": 99, "range": 20}]}
    scenario = {"first": "Crew", "sides": [{"name": "Crew", "members": [hero]}, {"members": [{"name": "Rat"}]}]}
    day = [{"stop": {"loot": {"bullets": 100_000}}}, "fight"]
    *_, last = fracas_sim.replay_day(json.dumps({"scenario": scenario, "day": day}), effort=0)
    assert last.step_ended.won
    assert 100_000 in [holding.left for holding in last.step_ended.party]
