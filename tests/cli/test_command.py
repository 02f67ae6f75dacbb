import json
import os
import pty
import re
import socket
import subprocess
import sys

import pytest
from typer.testing import CliRunner

import fracas_sim
from fracas_cli.main import app
from support.helpers import AMBUSH, DUMMY, EVERYTHING, EXAMPLES, ROOT, armed, crowd, fight
from tools.local_server import FRACAS


def fracas(*arguments, stdin=None):
    return CliRunner().invoke(app, list(map(str, arguments)), input=stdin, catch_exceptions=False)


def test_json_is_all_that_goes_to_standard_output_and_it_has_the_fixed_names():
    flags = "--fights", "100", "--seed", "0", "--threads", "2", "--json"
    run = subprocess.run(
        [*FRACAS, "estimate", "-", *flags], input=AMBUSH.read_text().encode("utf-16"), capture_output=True, check=True
    )
    estimate = json.loads(run.stdout)
    assert (int(estimate["fights"]), int(estimate["seed"]), estimate["draw"]["value"], run.stderr) == (100, 0, 0, b"")
    bruiser = estimate["sides"][0]["members"][0]
    assert bruiser["bullets_spent"]["mean"] == bruiser["dead"]["value"] == 0 < bruiser["armour_lost"]["mean"]


@pytest.mark.parametrize(
    "arguments",
    [
        ("estimate", AMBUSH),
        ("estimate", EVERYTHING, "--fights", "3k", "--json"),
        ("estimate", ROOT / "examples/scripted.yaml", "--fights", 1, "--effort", 0, "--lookahead-time", "10min"),
        ("estimate", AMBUSH, "--fights", 100, "--effort", 10, "--by-skill"),
        ("replay", EVERYTHING, "--fight", 5),
        ("replay", AMBUSH, "--json"),
        ("replay", AMBUSH, "--export-turn", 4),
        ("validate", AMBUSH, "--json"),
    ],
)
def test_a_server_prints_the_same(server, arguments):
    local, remote = fracas(*arguments), fracas(*arguments, "--server", server.address)
    assert (local.exit_code, remote.exit_code, remote.stdout) == (0, 0, local.stdout)


@pytest.mark.parametrize(
    ("flag", "value", "fights"),
    [
        *(("--fights", count, 10**4) for count in ("10_000", "1e4", "0.01M", "10,000")),
        ("--fights", "2.5k", 2500),
        *(("--precision", precision, 2401) for precision in ("2", "2%", "0.02")),
        ("--confidence", "90", 6764),
    ],
)
def test_flags_as_typed(flag, value, fights):
    assert (
        int(json.loads(fracas("estimate", "-", flag, value, "--json", stdin=fight(armed(1))).stdout)["fights"])
        == fights
    )


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("--fights", "lots"), "not a number"),
        (("--fights", "1e9"), "--fights: this must be from 1 to the limit"),
        (("--fights", "5", "--time", "1"), "only one of"),
        (("--precision", "0.5"), "write 0.5%"),
        (("--time", "2h"), "not a number"),
        (("--server", "nowhere"), "HOST:PORT"),
        (("--engine-version", "0"), "--engine-version: this is engine version"),
    ],
)
def test_bad_flags_exit_2(arguments, cause):
    run = fracas("estimate", AMBUSH, *arguments)
    assert (run.exit_code, run.stdout) == (2, "")
    assert cause in run.stderr


@pytest.mark.parametrize("command", ["estimate", "replay", "validate"])
def test_every_error_names_its_file_line_and_field_locally_or_on_a_server(command, server, tmp_path):
    file = tmp_path / "bad.yaml"
    file.write_text(AMBUSH.read_text().replace("ap: 6", "ap: 0") + "".join(f"wrong{n}: 1\n" for n in range(200)))
    local, remote = fracas(command, file), fracas(command, file, "--server", server.address)
    assert (local.exit_code, remote.exit_code, local.stdout, remote.stderr) == (2, 2, "", local.stderr)
    assert local.stderr.startswith(f"error: {file}:37: sides[0].members[3].weapons[0].ap: this must be at least 1")
    assert len(local.stderr.splitlines()) == 201
    assert fracas(command, tmp_path / "none.yaml").stderr == f"error: {tmp_path}/none.yaml: there is no such file\n"


def test_no_server_exits_1():
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        run = fracas("estimate", AMBUSH, "--server", reserved.getsockname()[1])
    assert (run.exit_code, "cannot be reached" in run.stderr) == (1, True)


def test_the_summary_names_the_rules_the_styles_and_who_led():
    text = " ".join(fracas("estimate", AMBUSH).stdout.split())
    assert "wasteland rules: Crew (simple) against Raiders (simple); Crew led every fight" in text
    assert "Difficulty: deadly" in text
    assert "Draw under 3 in 9,604" in text
    assert "--fights 9604 --seed 1" in text


def test_the_story_shows_the_dice_and_every_kind_of_event():
    no_task = re.sub(r".*the beacon.*\n", "", EVERYTHING.read_text()).replace(
        "2d8-1d4", "4d8-1d4"
    )  # So that the sabre and the revolver are used.
    story = "".join(fracas("replay", "-", "--fight", number, stdin=no_task).stdout for number in range(12))
    for pattern in (
        r"d6 \[6! \d",
        "kept over",
        r"- d4 \[",
        "to roll again",
        "gives up the shield",
        "armour take",
        "rolls a 1",
        "Victory for",
    ):
        assert re.search(pattern, story), pattern


@pytest.mark.parametrize(
    "arguments",
    [("estimate",), ("estimate", "--json"), ("replay",), ("replay", "--json"), ("replay", "--export-turn", 1)],
)
def test_names_stay_plain_text(arguments):
    scenario = fight(
        {**armed(9, name="\x1b]0;x\x07"), "name": "[red]:dog:\x9b"}, {**DUMMY, "name": "A\nB\u202e"}, name="[/]\x1b[2J"
    )
    run = fracas(arguments[0], "-", *arguments[1:], stdin=scenario)
    assert "[red]:dog:" in run.stdout
    assert all(line.isprintable() for line in (run.stdout + run.stderr).split("\n"))


@pytest.mark.heavy
def test_a_terminal_gets_a_progress_bar():
    ours, theirs = pty.openpty()
    command = [*FRACAS, "estimate", AMBUSH, "--time", "300ms", "--json"]
    run = subprocess.run(
        command,
        stdout=subprocess.PIPE,
        stderr=theirs,
        check=True,
        env={**os.environ, "TERM": "xterm", "TTY_INTERACTIVE": "1"},
    )
    shown = os.read(ours, 65536)
    os.close(ours)
    os.close(theirs)
    assert b"fights, party wins" in shown
    assert json.loads(run.stdout)["sides"]


def test_the_examples_and_the_schema_can_be_printed():
    listed = [line.split()[0] for line in fracas("example").stdout.splitlines()]
    assert [name for name in listed if "/" not in name] == [file.stem for file in EXAMPLES]
    assert fracas("estimate", "-", stdin=fracas("example", "duel").stdout).exit_code == 0
    assert 'did you mean "duel"' in fracas("example", "dual").stderr
    assert fracas("schema").stdout == (ROOT / "sim/fracas_sim/scenario.schema.json").read_text()


@pytest.mark.parametrize(("flags", "levels"), [((), 0), (("--by-skill",), 4), (("--lookahead-time", "1ms"), 5)])
def test_difficulty_by_skill_is_on_request(flags, levels):
    assert (
        len(json.loads(fracas("estimate", AMBUSH, "--fights", 9, "--effort", 0, "--json", *flags).stdout)["by_skill"])
        == levels
    )


@pytest.mark.parametrize(("count", "rollouts", "warned"), [(36, 200, 0), (37, 200, 1), (37, 50, 0), (128, 1, 1)])
def test_slow_lookahead_is_warned_of(count, rollouts, warned):
    scenario = fight(crowd(count), crowd(count), foe_tactics={"style": "lookahead", "rollouts": rollouts})
    assert fracas("validate", "-", stdin=scenario).stderr.count("sides[1].tactics: with this many lookahead") == warned


def test_an_estimate_warns_of_slow_lookahead_once_and_before_it_starts(monkeypatch):
    result = fracas_sim.estimate(fight(DUMMY), fights=1)

    def estimate(scenario, **_options):
        print("playing", file=sys.stderr)
        result.warnings.extend(fracas_sim.validate(scenario).warnings)
        return result

    monkeypatch.setattr(fracas_sim, "estimate", estimate)
    before, after = fracas("estimate", "-", stdin=fight(crowd(200), tactics="lookahead")).stderr.split("playing")
    assert ("may take seconds" in before, "may take seconds" in after) == (True, False)
