import json

import pytest
from google.protobuf import json_format
from typer.testing import CliRunner

import fracas_sim
from fracas.v1.findings_pb2 import StudyResult
from fracas_cli.main import app
from support.heavy import heavy_except
from support.helpers import CASES, STUDIES

DUEL = CASES / "A3-armour-always.yaml"  # The party wins 29.9%.


def fracas(*arguments, stdin=None):
    return CliRunner().invoke(app, ["study", *map(str, arguments)], input=stdin, catch_exceptions=False)


@pytest.mark.parametrize("name", heavy_except(["day", "tune"], STUDIES))
def test_the_command_the_library_and_a_server_agree(name, server):
    file, flags = STUDIES[name], ("--fights", 10, "--seed", 5, "--effort", 10)
    local, served = fracas(file, *flags, "--json"), fracas(file, *flags, "--json", "--server", server.address)
    assert local.stdout == served.stdout
    result = json_format.Parse(local.stdout, StudyResult())
    assert result == fracas_sim.run_study(file, fights=10, seed=5, effort=10)
    assert result.conclusions[0] in fracas(file, *flags).stdout


@pytest.mark.parametrize(("bounds", "code"), [("20% to 40%", 0), ("at least 50%", 3), ("at least 29.9%", 4), ("9", 2)])
def test_a_check_exits_with_its_verdict(bounds, code):
    study = {"scenario": str(DUEL), "fights": 5_000, "check": [{"win": bounds}]}
    assert fracas("-", stdin=json.dumps(study)).exit_code == code


@pytest.mark.parametrize("remote", [False, True])
def test_errors_name_the_file_that_holds_them(tmp_path, server, remote):
    (tmp_path / "duel.yaml").write_text(DUEL.read_text().replace("health: 2", "health: 0"))
    (tmp_path / "study.yaml").write_text("scenario: duel.yaml\nweights: all\nsead: 3\n")
    run = fracas(tmp_path / "study.yaml", "--fights", 1, *["--server", server.address] * remote)
    assert run.exit_code == 2
    assert f"{tmp_path}/study.yaml:3: sead: unknown key" in run.stderr
    assert f"{tmp_path}/duel.yaml:9: sides[0].members[0].health: this must be at least 1" in run.stderr
    assert "--fights: this must be from 2" in run.stderr


def test_a_report_never_replaces_the_scenario_that_a_study_names(tmp_path):
    (tmp_path / "duel.yaml").write_text(DUEL.read_text())
    (tmp_path / "study.yaml").write_text("scenario: duel.yaml")
    assert fracas(tmp_path / "study.yaml", "--csv", tmp_path / "duel.yaml").exit_code == 2
    assert (tmp_path / "duel.yaml").read_text() == DUEL.read_text()


@pytest.mark.parametrize("stem", heavy_except(["check", "day", "tune"], STUDIES))
def test_a_printed_example_needs_no_other_file(stem):
    name, example = f"studies/{stem}", CliRunner().invoke
    result = fracas_sim.run_study(example(app, ["example", name]).stdout, fights=2, effort=0)
    assert result == fracas_sim.run_study(STUDIES[stem], fights=2, effort=0)
    assert [name, result.name] in [line.split(maxsplit=1) for line in example(app, ["example"]).stdout.splitlines()]
