"""Each kind of study over a day, against odds that are worked out on paper."""

import json

import pytest
from paper_days import run_day, scenario, snipers, study_text, survives, three_fights

import fracas_sim
from fracas.v1.findings_pb2 import CheckResult, TuneResult
from fracas.v1.study_pb2 import Study, StudyRequest
from fracas_sim.cancellation import Cancel
from fracas_sim.execution.backend import ThreadBackend
from fracas_sim.execution.runner import Runner
from fracas_sim.execution.thread_pool import ThreadPool
from fracas_sim.studies.run import StudyRun
from support.study_helpers import contains

OGRE = {"name": "Ogre", "health": 150, "defence": 10, "weapons": [{"damage": "6d6"}]}
ELSEWHERE = {
    "rules": "flare_fall",
    "distance": 30,
    "sides": [{"name": "Visitors", "members": [snipers(1, "Stand-in")]}],
}
ELSEWHERE["sides"].append({"name": "Guards", "tactics": "simple", "members": [snipers(1)]})


def variant(day=None, base=None, **changes):
    result = run_day(day, base, compare=[changes])
    return result.compare.comparisons[0].variants[1]


def refusal(day=None, **keys):
    with pytest.raises(fracas_sim.InvalidInput) as raised:
        run_day(day, **keys)
    return str(raised.value)


@pytest.mark.parametrize(
    ("changes", "chance", "label"),
    [
        ({"set": {"Hero.health": 3}}, survives(5, 3), "the health of Hero set to 3"),
        ({"add": {"*.*.health": 0, "Crew.*.health": -1}}, survives(5, 1), None),
        ({"set": {"party.*.health": 3}}, survives(5, 3), "the health of Hero set to 3"),
        ({"set": {"the tower.party.*.threshold": 5}}, survives(3), None),
        ({"set": {"Sniper.count": 3}}, survives(8), "3 Snipers"),
        ({"add": {"foes.*.count": 1}}, survives(8), "the number of each kind in Gang raised by 1"),
        ({"set": {"the bridge.Sniper.count": 3}}, survives(7), "3 Snipers in the bridge"),
        ({"add": {"fight 1.foes.*.count": -1}}, survives(4), "1 fewer Sniper in fight 1"),
        ({"set": {"day.steps[3].fight.foes[0].count": 1}}, survives(4), "1 Lookout in the tower"),
        ({"set": {"Lookout.rifle.damage": "1d3"}}, survives(3), "the damage of each Lookout's rifle set to 1d3"),
        ({"set": {"the tower.Hero.threshold": 5}}, survives(3), "the threshold of Hero in the tower set to 5"),
        ({"set": {"the tower.foes": [snipers(4)]}}, survives(7), None),
        ({"set": {"camp.rest": "8 hours"}}, survives(3) * survives(2), "the hours of rest at camp set to 8 hours"),
        ({"add": {"rest": 8}}, survives(3) * survives(2), "the hours of rest raised by 8"),
        ({"set": {"rest": 8, "prices.rest": 5}}, survives(5), None),
        ({"set": {"rest": 8, "prices.rest": 5, "stores.chips": 2}}, survives(3) * survives(2), None),
        ({"set": {"rest": 8, "prices.rest": 5}, "add": {"camp.loot.chips": 2}}, survives(3) * survives(2), None),
    ],
)
def test_paths_reach_the_party_the_fights_and_the_stops(changes, chance, label):
    found = variant(**changes)
    assert contains(found.figures.win, chance)
    assert contains(found.difference.win, chance - survives(5))
    assert label in (None, found.label)


def test_a_change_to_the_party_is_made_once_and_reaches_a_fight_with_its_own_scenario():
    day = ["fight", {"fight": {"scenario": ELSEWHERE}}]
    assert contains(variant(day, add={"Crew.*.health": 1}).figures.win, survives(3, 3))
    assert contains(variant(day, set={"Sniper.count": 3}).figures.win, survives(6))


def test_a_rest_that_the_party_cannot_pay_for_is_explained():
    variants = [{"name": "none"}, {"name": "rest", "set": {"rest": 8, "prices.rest": 5}}]
    compare = {"variants": [*variants, {"name": "far", "set": {"distance": 30}}], "measure": "survive"}
    rest, distance, _best = run_day(compare=compare, fights=100).conclusions
    assert rest.endswith("no effect here. A stop does only what the party can pay for.")
    assert distance.endswith("no effect here.")


def test_a_check_of_a_day_is_not_named_after_one_of_its_fights():
    result = run_day(base=scenario() | {"name": "The ford"}, check=[{"win": "60% to 65%"}], fights=100)
    assert result.conclusions[1].startswith('"as written" is too close to call')
    assert "Allow more days" in result.conclusions[1]


def test_a_count_with_no_values_stays_within_the_room_on_a_map():
    base = scenario() | {"map": {"drawing": "A....BBB"}}
    del base["distance"]
    base["sides"] = [side | {"start": area} for side, area in zip(base["sides"], "AB", strict=True)]
    result = run_day(["fight"], base, tune={"vary": ["Sniper.count"], "target": "hard"}, fights=20)
    assert result.tune.points[-1].value == "3"


def test_differences_are_paired_on_the_same_days():
    """More health never loses a day that less would survive, so few days differ, all in one direction."""
    result = run_day(compare=[{"add": {"Hero.health": 1}}, {"set": {"Hero.health": 2}}, {"set": {"Hero.health": 4}}])
    three, _two, four = result.compare.comparisons[0].variants
    gain = survives(5, 4) - survives(5, 3)
    assert contains(four.difference.win, gain)
    paired_margin = 3.891 * (gain * (1 - gain) / 10_000) ** 0.5
    assert four.difference.win.high - four.difference.win.value == pytest.approx(paired_margin, rel=0.07)
    assert result.compare.best.index == 2
    assert (result.fights_per_day, result.fights) == (3, 3 * 5 * 10_000)
    assert three.figures.win.value == run_day(add={"Hero.health": 1}).day.survive.value


def test_the_measures_of_a_day_add_up_its_fights():
    figures = variant(base=scenario(health=6), set={"Hero.bullets": 40}).figures
    assert contains(figures.health_lost, 5 / 4)
    assert (figures.win.value, figures.bullets.value, figures.rounds.value, figures.down.value) == (1, 5, 3, 0)


def test_a_day_of_one_fight_has_the_measures_of_that_fight():
    base = {"rules": "punkapocalyptic", "sides": ["party", {"members": [OGRE]}]}
    study = {
        "scenario": base,
        "set": {"tactics.style": "simple"},
        "fights": 1500,
        "compare": [{"add": {"Ogre.health": 9}}],
    }
    fight, day = (
        fracas_sim.run_study(json.dumps(study | more)).compare.comparisons[0].variants[1].figures
        for more in ({}, {"day": ["fight"]})
    )
    assert 0 < fight.anyone_dies.value < fight.dead.value
    for measure in "rounds", "down", "dead", "anyone_dies", "lose_anyone", "wipe", "health_lost", "bullets":
        assert getattr(day, measure) == getattr(fight, measure), measure


def test_a_tuned_day_shows_the_day_at_its_value():
    result = run_day(tune={"vary": {"Lookout.count": "1..6"}, "target": "44.5%"}, confidence=0.99)
    tune = result.tune
    assert (tune.value, tune.verdict, tune.label) == ("4", TuneResult.VERDICT_REACHED, "the number of Lookouts")
    assert tune.day.survive.value == tune.confirmation.figures.win.value
    assert [step.name for step in tune.day.steps] == ["fight 1", "the bridge", "camp", "the tower"]
    assert contains(tune.day.steps[1].survive, survives(3))
    assert "With 4 Lookouts, the party's chance to survive the day is" in result.conclusions[0]
    assert result.conclusions[1].startswith("The party survives")
    assert result.title == "Tuning the number of Lookouts for a target of 44.5%"


def test_a_fight_that_is_named_for_its_foes_follows_their_number():
    result = run_day([{"fight": [snipers(2)]}], tune={"vary": ["Sniper.count"], "target": survives(5)}, fights=2000)
    assert result.tune.day.steps[0].name == "Sniper \N{MULTIPLICATION SIGN}5"


def test_a_sweep_of_a_day():
    result = run_day(sweep={"vary": {"Hero.health": [2, 3], "camp.rest": [0, 8]}})
    chances = [chance for h in (2, 3) for chance in (survives(5, h), survives(3, h) * survives(2, h))]
    assert all(contains(v.figures.win, chance) for v, chance in zip(result.sweep.variants, chances, strict=True))
    best = "The party does best with the health of Hero set to 3 and the hours of rest at camp set to 8: it survives"
    assert result.conclusions[0].startswith(best)


def test_swept_foes_replace_only_those_of_the_scenario():
    result = run_day(
        sweep={"foes": ["wasteland/Scrounger"], "vary": {"Hero.health": [2, 9]}}, fights=100, set={"camp.rest": 1}
    )
    assert not any(variant.fault for variant in result.sweep.variants)
    assert 'and not those of "the bridge" and "the tower"' in result.warnings[-1].message
    assert "every fight has its own" in refusal([{"fight": [snipers(1)]}], sweep={"foes": ["wasteland/Scrounger"]})


def test_weights_over_a_day():
    (weighing,) = run_day(weights=["Hero.health", "Sniper.count"]).weights.weighings
    health, count = weighing.stats
    assert (health.units, count.units) == (1, 2)
    assert contains(health.per_unit, survives(5, 3) - survives(5))
    assert contains(count.per_unit, (survives(7) - survives(5)) / 2)


def test_gear_that_a_stop_restocks_can_still_be_weighed():
    base = scenario()
    base["sides"][0]["members"][0]["weapons"].append({"name": "bomb", "damage": "1d4", "range": 9, "shots": 1})
    base["sides"][0]["members"][0]["weapons"][1]["recipe"] = {"scrap": 2}
    day = ["fight", {"stop": {"name": "camp", "buy": ["bomb"]}}, "fight"]
    assert [w.label for w in run_day(day, base, weights="all", fights=50).weights.weighings[0].gear] == ["Hero's bomb"]
    warnings = run_day(day, base, compare=[{"set": {"Hero.bomb": "none"}}], fights=50).warnings
    assert any('at "camp" the changed party does not buy "bomb"' in warning.message for warning in warnings)


def test_a_check_of_a_day():
    expectations = [
        {"win": "61% to 66%"},
        {"set": {"camp.rest": 8}, "win": "at most 70%"},
        {"scenario": scenario(health=3), "win": "88% to 92%"},
    ]
    verdicts = [claim.verdict for claim in run_day(check=expectations).check.expectations]
    assert verdicts == [CheckResult.VERDICT_PASSED, CheckResult.VERDICT_FAILED, CheckResult.VERDICT_PASSED]


@pytest.mark.parametrize(
    ("path", "value", "cause"),
    [
        ("Lookuot.count", 1, 'did you mean "Lookout"'),
        ("the brige.Sniper.count", 1, 'did you mean "the bridge"'),
        ("the tower.Sniper.count", 1, 'matches nothing: unknown name "Sniper"'),
        ("Lookout.helth", 1, 'did you mean "health"'),
        ("camp.rset", 1, 'did you mean "rest"'),
        ("repair", 1, 'no stop has any "repair"'),
        ("day.steps[*].stop.repair", 1, 'no stop has any "repair"'),
        ("day.steps[9].rest.x", 1, "the day has 4 steps"),
        ("day.*.Lookuot.count", 1, 'did you mean "Lookout"'),
        ("*.health", 1, "belongs to members"),
        ("loot.chps", 1, 'did you mean "chips"'),
        ("the tower", "none", "matches a whole step"),
        ("camp.rest", 25, "24"),
        ("camp.loot.chips", "lots", 'at "camp"'),
        ("stores.chips", -1, "stores.chips"),
        ("the tower.Hero.bullets", 1, 'in "the tower", state that carries over'),
        ("the tower.Lookout.health", 0, 'the day cannot be played: in "the tower"'),
        ("Hero.count", 600, "256"),
    ],
)
def test_a_bad_change_names_its_cause(path, value, cause):
    assert cause in refusal(compare=[{"set": {path: value}}])


def test_the_error_is_at_the_change_that_causes_it():
    changes = {"Hero.health": 3, "camp.rest": 1, "Lookout.count": 3, "Nobody.count": 1, "distance": 9}
    assert ": compare.variants[0].set[3]: " in refusal(compare=[{"set": changes}])


def test_a_path_to_foes_that_no_fight_has_is_refused():
    day = [{"fight": [snipers(1, "Lookout")]}]
    assert "every fight has foes or a scenario of its own" in refusal(
        day, tune={"vary": ["Sniper.count"], "target": 0.5}
    )
    assert (
        "does nothing, because every fight has its own foes"
        in run_day(day, set={"Sniper.count": 1}).warnings[0].message
    )


def test_the_studys_own_changes_reach_the_day_only_if_the_scenario_has_no_match():
    result = run_day(set={"Sniper.count": 4, "Lookout.count": 1})
    assert contains(result.day.survive, survives(6))
    assert 'and not "the bridge"; to change every fight, write "day.Sniper.count"' in result.warnings[0].message
    assert contains(run_day(set={"day.Sniper.count": 4}).day.survive, survives(10))


def test_a_change_that_a_fight_overrides_is_warned_of():
    day = ["fight", {"fight": {"name": "dusk", "set": {"Hero.threshold": 4}}}]
    result = run_day(day, compare=[{"set": {"Crew.*.threshold": 5}}])
    assert contains(result.compare.comparisons[0].variants[1].figures.win, survives(2))
    assert 'is overridden in "dusk"' in result.warnings[0].message


def test_errors_name_the_key_that_the_file_has():
    day = three_fights(rest=30)
    assert refusal(day, weights="all").split(": ")[1] == "day.steps[2].stop.rest"
    with pytest.raises(fracas_sim.InvalidInput, match="a day needs at least one fight"):
        fracas_sim.run_study(f"scenario: {json.dumps(scenario())}\nday:\nweights: all")


def test_the_wire_form():
    alone, combined = (
        StudyRun(StudyRequest(study_text=study_text(**k)), Cancel()).study for k in ({}, {"weights": "all"})
    )
    assert (alone.WhichOneof("kind"), combined.WhichOneof("kind")) == ("day", "weights")
    assert combined.over_day == alone.day
    with pytest.raises(fracas_sim.InvalidInput, match="over_day: this needs one of compare"):
        fracas_sim.run_study(Study(scenario=alone.scenario, over_day=alone.day))


class Checkpoints(dict):
    read = dict.get

    def write(self, key, stop, sums):
        self[key] = stop, sums


def test_a_day_with_plans_is_the_same_when_resumed_and_on_other_threads():
    tune = {"vary": {"Lookout.count": "1..3"}, "target": "deadly"}
    text = study_text(tune=tune, set={"tactics.style": "adaptive", "camp.rest": 1}, effort=48, fights=1500)
    first, saved = StudyRun(StudyRequest(study_text=text), Cancel()), Checkpoints()
    with ThreadPool(2) as pool:
        for _ in zip(range(12), first.play(Runner(ThreadBackend(pool), Cancel(), saved)), strict=False):
            pass
        assert saved
        results = []
        for _ in range(2):  # The second time, everything comes from the checkpoints.
            resumed = StudyRun.resume(first.study, first.bestiaries, Cancel())
            list(resumed.play(Runner(ThreadBackend(pool), Cancel(), saved)))
            results.append(resumed.result())
    assert results == [fracas_sim.run_study(text, threads=1)] * 2


@pytest.mark.parametrize(
    ("rules", "prices", "money"),
    [
        ("wasteland", {"bullet": 4}, "+8.0 chips"),
        ("dallaire", {"bullet": 4}, "+2.0 bullets"),
        ("punkapocalyptic", {}, "+8.0 bullets"),
        ("dallaire", {"bullet": 0}, "+8.0 chips"),
        ("serenity", {}, "+8.0 credits"),
    ],
)
def test_the_headline_counts_in_the_games_money(rules, prices, money):
    member = {"name": "Hero", "health": 500, "defence": 30, "weapons": [{"damage": "1d6+40"}]}
    base = {"rules": rules, "sides": [{"members": [member]}, {"members": [{"health": 1, "defence": 1}]}]}
    day = {"prices": prices, "steps": [{"stop": {"loot": 8}}, "fight"]}
    result = run_day(day, base, set={"tactics.style": "simple"}, fights=20)
    assert money in result.conclusions[-1]
    assert result.day.profit.total.value == 8


def test_the_headline_gives_deaths():
    assert "and under these rules nobody dies. The day is deadly" in run_day().conclusions[0]
    base = {"rules": "punkapocalyptic", "sides": ["party", {"members": [OGRE]}]}
    result = run_day(["fight"], base, set={"tactics.style": "simple"}, fights=500)
    assert f"someone dies on {result.day.anyone_dies.value:.1%} of days" in result.conclusions[0]
