"""A replayed day is the very day of that number in the run."""

import json
from collections import Counter
from pathlib import Path

import pytest
from paper_days import scenario, study_text
from typer.testing import CliRunner

import fracas_sim
from fracas.v1.day_pb2 import Stock
from fracas_cli.main import app

EXAMPLES = Path(__file__).parents[2] / "examples" / "studies"
OGRE = {"name": "Ogre", "health": 70, "defence": 10, "weapons": [{"damage": "5d6"}]}
DEADLY = {
    "scenario": {"rules": "punkapocalyptic", "sides": [{"from": "party", "missions": 3}, {"members": [OGRE]}]},
    "day": ["fight", {"stop": {"loot": {"bullets": "2d6"}, "patch_up": "1d6"}}, "fight", "fight"],
    "effort": 12,
}


def health_of(member):
    return next(each.left for each in member.holdings if each.resource == Stock.RESOURCE_HEALTH)


def ends(study, day, **options):
    return [part.step_ended for part in fracas_sim.replay_day(study, day, **options) if part.HasField("step_ended")]


@pytest.mark.parametrize("study", [json.dumps(DEADLY), EXAMPLES / "day.yaml"], ids=["deaths", "wasteland"])
def test_the_events_of_replayed_days_add_up_to_the_result(study):
    days, counts = 10, Counter()
    result = fracas_sim.run_study(study, fights=days, effort=12).day
    for day in range(days):
        for part in fracas_sim.replay_day(study, day, effort=12):
            for event in part.events:
                if event.HasField("fight_started"):
                    party = event.fight_started.combatants[: len(members := counts["members"])]
                    assert [combatant.health for combatant in party] == list(map(health_of, members))
                elif event.HasField("fight_ended"):
                    ended = event.fight_ended
                    counts[part.step, "won"] += ended.HasField("winner") and ended.winner == 0
                    counts[part.step, "health"] += sum(ended.health[1 : len(members)])  # The first may have raged.
                    counts[part.step, "dead"] += sum(who < len(members) for who in ended.dead)
            if part.HasField("step_ended"):
                counts["members"] = part.step_ended.members
                counts[part.step, "days"] += 1
                counts[part.step, "survived"] += part.step_ended.survived
                counts["profit"] += sum(entry.chips for entry in part.step_ended.profit)
    assert 0 < result.survive.value < 1
    assert counts["profit"] == round(days * result.profit.total.value)
    for number, step in enumerate(result.steps):
        assert (counts[number, "days"], counts[number, "survived"]) == (step.days, round(days * step.survive.value))
        if step.is_fight:
            assert counts[number, "won"] == round(step.days * step.win_if_reached.value)
            assert counts[number, "health"] == round(step.days * sum(m.stocks[0].left.value for m in step.members[1:]))
            assert counts[number, "dead"] == round(step.days * sum(member.dead.value for member in step.members))


def test_a_stop_says_what_it_did():
    text = study_text(base=scenario(health=9), set={"camp.rest": 8})
    for day in range(5):
        _dawn, _first, before, camp, _last = ends(text, day)
        assert camp.members[0].holdings[0].change == 9 - health_of(before.members[0])
        assert [(entry.part, entry.chips) for entry in camp.profit] == [("loot", 3)]


def test_notable_days():
    text = study_text(base=scenario(health=6), fights=3000)
    notable = fracas_sim.run_study(text).day.notable
    left = [health_of(ends(text, day)[-1].members[0]) for day in (notable.best, notable.typical, notable.worst)]
    assert left == [6, 5, 1]  # Five hits have a chance of 1 in 1,024, and the median is one.


def test_a_combined_study_replays_as_written_or_the_variant_that_is_asked_for():
    text = study_text(tune={"vary": {"Lookout.count": {"add": "1..3"}}, "target": 0.4}, fights=12)
    assert ends(text, 5) == ends(study_text(), 5)
    tuned = fracas_sim.run_study(text).tune.day
    days = [ends(text, day, seed=tuned.notable.seed, add=tuned.notable.add)[-1] for day in range(12)]
    assert sum(last.survived for last in days) == round(12 * tuned.survive.value)
    assert sum(health_of(last.members[0]) for last in days) == round(
        tuned.steps[-1].days * tuned.steps[-1].party[0].left.value
    )
    events = [e for part in fracas_sim.replay_day(text, set={"Sniper.count": 7}) for e in part.events]
    assert len(events[0].fight_started.combatants) == 8


def test_a_party_with_nobody_standing_loses_without_events():
    """The hero ends the first fight 2 health short, which is all that it has in the second."""
    base = scenario(health=4, foes=2)
    base["sides"][1]["members"][0]["weapons"][0]["damage"] = "4"
    parts = list(fracas_sim.replay_day(study_text(["fight", {"fight": {"set": {"Hero.health": 2}}}], base)))
    assert (parts[-1].step, parts[-1].step_ended.survived) == (1, False)
    assert [part.step for part in parts if part.events] == [0]


@pytest.mark.parametrize(
    ("study", "options", "cause"),
    [
        (json.dumps(scenario()), {}, "has no day to replay"),
        (study_text(), {"day": 10**12}, "days are numbered from 0"),
        (study_text(), {"set": {"Snipr.count": 1}}, 'set.0.: .*did you mean "Sniper"'),
        (study_text(), {"engine_version": 1}, "version"),
    ],
    ids=["no day", "number", "path", "version"],
)
def test_bad_requests(study, options, cause):
    with pytest.raises(fracas_sim.InvalidInput, match=cause):
        list(fracas_sim.replay_day(study, **options))


def test_the_command(tmp_path):
    (file := tmp_path / "day.json").write_text(study_text(base=scenario(health=9), name="Dusk\x1b[2J"))

    def replay(*flags):
        return CliRunner().invoke(app, ["replay", str(file), "--day", "2", *flags])

    story = replay("--set", "Lookout.count=3", "--fight", "3", "--html", str(page := tmp_path / "fight.html")).stdout
    assert "\x1b" not in story
    assert "=== Fight 3: the tower ===" in story
    assert story.endswith("The party survives the day. Its profit is -3 chips.\n")
    assert "Lookout 3" in page.read_text()
    assert [part["name"] for part in json.loads(replay("--json").stdout) if "step_ended" in part][:2] == [
        "dawn",
        "fight 1",
    ]
    assert "error: --set: " in replay("--set", "Nobody.count=3").stderr
    assert "this day has 3 fights" in replay("--fight", "4", "--html", str(page)).stderr
