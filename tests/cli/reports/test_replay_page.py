"""What `fracas replay --html` writes. The page's script is tested in a browser, in `clients/typescript/test`."""

import json
import re
import subprocess
import sys

import pytest
from google.protobuf import text_format

import fracas_sim
from fracas.v1.replay_pb2 import Event
from fracas_cli.reports.html.replay import page as replay_page
from support.helpers import DUMMY, EXAMPLES, armed, fight, stalemate
from support.indoor_fights import CELLAR
from support.report_parsers import DUEL, fracas


def data_of(page):
    return json.loads(re.search(r'<script id="fight" type="application/json">(.*?)</script>', page)[1])


def page_of(scenario, *flags):
    run = fracas("replay", "-", "--html", "-", *flags, stdin=scenario)
    assert run.exit_code == 0, run.stderr
    return run.stdout


def steps_with(*texts):
    """The steps of the cellar's opening, followed by those events about its first combatant."""
    events = [next(iter(fracas_sim.replay(CELLAR)))]
    events += [text_format.Parse(f'round: 1 turn: 1 combatant {{label: "Al"}} {text}', Event()) for text in texts]
    return data_of(replay_page.render_page(iter(events), fracas_sim.validate(CELLAR).scenario))["steps"][1:]


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda file: file.stem)
def test_the_steps_hold_the_whole_story_and_end_as_the_fight_does(example, tmp_path):
    run = fracas("replay", example, "--effort", 0, "--html", tmp_path / "page.html")
    data = data_of((tmp_path / "page.html").read_text("utf-8"))
    assert [line for step in data["steps"] for line in step["lines"]] == list(filter(None, run.stdout.splitlines()))
    tokens = {int(who): token for step in data["steps"] for who, token in step.get("tokens", {}).items()}
    end = [*fracas_sim.replay(example, effort=0)][-1].fight_ended
    present = {who: health for who, (_x, _y, health, status) in tokens.items() if status != "absent"}
    assert present == {who: end.health[who] for who in present}
    assert [who for who, token in tokens.items() if token[3] == "dead"] == end.dead
    assert not data["isCut"]


def test_a_move_follows_its_path_or_else_goes_diagonally_and_then_straight():
    listed, plain = steps_with("moved {to {x: 2 y: 3} path {x: 1 y: 2} path {x: 2 y: 3}}", "moved {to {x: 7 y: 1}}")
    assert listed["marks"] == [{"kind": "move", "who": 0, "path": [[1, 1], [1, 2], [2, 3]]}]
    assert plain["marks"][0]["path"] == [[2, 3], [4, 1], [7, 1]]


def test_a_token_follows_what_happens_to_its_combatant():
    act = "acted {kind: KIND_AIM}"
    happenings = "hid {}", "revealed {}", "downed {}", "revived {at {x: 2 y: 2}}", "healed {health: 2}", "killed {}"
    steps = steps_with(*(text for happening in happenings for text in (act, happening)), "acted {kind: KIND_FLEE}")
    full = steps[0]["tokens"]["0"][2]
    assert [step["tokens"]["0"] for step in steps] == [
        [1, 1, full, "hidden"],
        [1, 1, full, "standing"],
        [1, 1, 0, "down"],
        [2, 2, 0, "standing"],
        [2, 2, 2, "standing"],
        [2, 2, 0, "dead"],
        [2, 2, 0, "fled"],
    ]


def test_a_door_changes_in_the_step_that_changed_it():
    act = "acted {kind: KIND_AIM}"
    steps = steps_with(act, "door_changed {state: STATE_OPEN}", act, "door_changed {state: STATE_OPEN broken: true}")
    assert [step["doors"] for step in steps] == [{"0": "open"}, {"0": "broken"}]


def test_blasts_and_abilities_with_a_radius_have_an_area():
    shout = {"name": "shout", "radius": 3, "damage": 1, "ap": 1, "uses": 1}
    hero = {**armed(1, ap=9, name="bomb", range=9, blast=2), "abilities": [shout]}
    script = {"script": [{"do": "use shout"}, {"do": "attack nearest with bomb"}]}
    steps = data_of(page_of(fight(hero, tactics=script, distance=3)))["steps"]
    areas = [(mark["target"], mark["radius"]) for step in steps for mark in step.get("marks", ()) if "radius" in mark]
    assert areas == [(0, 3), (1, 2)]


def told_steps(scenario):
    """Each step's actor and its story, without those that only start a turn or the fight."""
    steps = data_of(page_of(scenario))["steps"]
    return [step | {"text": " ".join(map(str.strip, step["lines"]))} for step in steps if step.get("marks")]


def test_a_weapons_effect_with_a_radius_has_an_area():
    effects = [{"name": "nick", "damage": 1}, {"radius": 2, "range": 9, "damage": 1}]
    (step,) = told_steps(fight(armed(1, effects=effects)))
    assert [(mark["target"], mark["radius"]) for mark in step["marks"] if "radius" in mark] == [(1, 2)]


def test_a_reinforcement_is_absent_until_a_step_that_opens_its_round():
    late = {**DUMMY, "name": "Late", "arrives": 2, "at": [4, 5], "health": 7}
    first, *steps = data_of(page_of(fight({**DUMMY, "at": [0, 0]}, late, round_limit=2, distance=None)))["steps"]
    (arrival,) = (step for step in steps if "1" in step.get("tokens", {}))
    assert first["tokens"]["1"] == [4, 5, 7, "absent"]
    assert (arrival["round"], arrival["actor"], arrival["tokens"]) == (2, 1, {"1": [4, 5, 7, "standing"]})
    assert arrival["lines"] == ["Round 2", "  Late arrives at [4, 5] with 7 health."]


def test_a_free_attack_is_a_step_between_the_parts_of_a_move():
    runner, guard = {"name": "Runner", "health": 99, "at": [0, 0]}, {**armed(1), "name": "Guard", "at": [1, 1]}
    script = {"script": [{"do": "move to [4, 0]"}]}
    steps = told_steps(fight(runner, guard, script, rules="punkapocalyptic", distance=None))[:3]
    assert [(step["actor"], [mark["kind"] for mark in step["marks"]]) for step in steps] == [
        (0, ["move"]),
        (1, ["attack"]),
        (0, ["move"]),
    ]
    assert steps[1]["text"].startswith("As Runner moves away, Guard takes a free attack (their reaction). Guard swings")
    assert (steps[0]["tokens"]["0"][:2], steps[2]["tokens"]["0"][:2]) == ([2, 0], [4, 0])


def test_what_an_attack_sets_off_beforehand_is_in_the_attacks_step():
    wary = {**DUMMY, "abilities": [{"name": "duck", "when": "is_attacked", "modify": {"rolls": -1}}]}
    steps = told_steps(fight(armed(3, ap=5), wary))
    assert [step["actor"] for step in steps] == [0, 0]
    assert all(re.match("Before an attack, Dummy sets off duck.* Strikes Dummy", step["text"]) for step in steps)


def test_a_server_gives_the_same_page(server):
    assert page_of(CELLAR, "--server", server.address) == page_of(CELLAR)


def test_an_endless_fight_is_cut_and_the_page_says_where(monkeypatch):
    monkeypatch.setattr(replay_page, "MAX_STEPS_BYTES", 100_000)
    page = page_of(stalemate(256))
    steps = data_of(page)["steps"]
    assert 90_000 < len(json.dumps(steps, separators=(",", ":"))) <= 100_001
    assert f"which stops in round 1, at turn {steps[-1]['turn']}." in page


def test_the_printed_story_and_events_are_whole_even_if_the_page_is_cut(monkeypatch, tmp_path):
    monkeypatch.setattr(replay_page, "MAX_STEPS_BYTES", 1)
    for flags in (), ("--json",):
        run = fracas("replay", DUEL, "--html", tmp_path / "page.html", *flags)
        assert run.stdout == fracas("replay", DUEL, *flags).stdout
        assert data_of((tmp_path / "page.html").read_text("utf-8"))["isCut"]


def test_names_cannot_end_an_element_or_be_taken_for_a_placeholder():
    name = "</script><!--<b>$script"
    page = page_of(re.sub("Cellar|Crew|the hatch|the store|rubble|club", name, CELLAR))
    assert (page.count("</script>"), page.count("<!--"), page.count("<b>")) == (2, 0, 0)
    assert data_of(page)["sides"][0] == name


@pytest.mark.heavy
def test_it_needs_no_matplotlib(tmp_path):
    script = "import sys; sys.modules['matplotlib'] = None; from fracas_cli.main import main; main()"
    command = [sys.executable, "-c", script, "replay", DUEL, "--html", "-"]
    assert data_of(subprocess.check_output(command, encoding="utf-8"))["steps"]


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        (("--html", "no/such/page.html"), "its folder does not exist"),
        (("--html", "duel.yaml"), "this is an input of the command"),
        (("--html", "-", "--json"), "can go to standard output"),
        (("--html", "-", "--export-turn", 1), "only one of --html and --export-turn"),
    ],
)
def test_a_page_that_cannot_be_written_is_refused(flags, expected, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "duel.yaml").write_bytes(DUEL.read_bytes())
    run = fracas("replay", "duel.yaml", *flags)
    assert (run.exit_code, run.stdout) == (2, "")
    assert expected in run.stderr
