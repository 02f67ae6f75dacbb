"""Where reports go, and what is rejected before a fight is played."""

import errno
import json
import os
import subprocess
import sys

import pytest

from fracas_cli import connection
from fracas_cli.reports.csv import writer
from support.report_parsers import DUEL, CsvRows, fracas

COMMAND = sys.executable, "-m", "fracas_cli"
COMMANDS = {
    "estimate": ("estimate", "duel.yaml"),
    "study": ("study", "duel.yaml"),
    "tournament": ("tournament", "simple", "random", "--scenario", "duel.yaml"),
    "report": ("report", "duel.yaml"),
    "job": ("job", "watch", "any"),
}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "duel.yaml").write_bytes(DUEL.read_bytes())
    return tmp_path


@pytest.fixture
def expect_error(monkeypatch, folder):
    """Runs a command that must exit with 2 before it connects, and leave the folder as it was. Returns its stderr."""
    for name in "connect", "open_client":
        monkeypatch.setattr(connection, name, lambda *_, **__: pytest.fail("it went on to play"))

    def run_rejected(*arguments, stdin=None):
        before = {file: file.read_bytes() for file in folder.iterdir()}
        run = fracas(*arguments, stdin=stdin)
        assert (run.exit_code, run.stdout) == (2, "")
        assert {file: file.read_bytes() for file in folder.iterdir()} == before
        return run.stderr

    return run_rejected


@pytest.mark.parametrize("command", COMMANDS)
@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        (("--html", "no/page.html"), "--html no/page.html: the file cannot be written: its folder does not exist"),
        (("--csv", "."), "--csv .: the file cannot be written: Is a directory"),
        (("--csv", "x" * 300), "the file cannot be written: File name too long"),
        (("--csv", "duel.yaml/x"), "the file cannot be written: Not a directory"),
        (("--html", "out", "--csv", "./out"), "name the same file"),
        (("--json", "--csv", "-"), "only one of"),
    ],
)
def test_a_report_that_cannot_be_written_is_refused_at_once(expect_error, command, flags, expected):
    assert expected in expect_error(*COMMANDS[command], *flags)


@pytest.mark.parametrize("command", COMMANDS)
def test_a_page_needs_the_plots_extra(expect_error, monkeypatch, command):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    assert "[plots]" in expect_error(*COMMANDS[command], "--html", "page.html")


@pytest.mark.heavy
def test_csv_needs_no_extra():
    without = "import sys; sys.modules['matplotlib'] = None; from fracas_cli.main import main; main()"
    saved = fracas("estimate", DUEL, "--fights", 10, "--json").stdout
    data = subprocess.check_output([sys.executable, "-c", without, "report", "-", "--csv", "-"], input=saved.encode())
    assert CsvRows(data)[0]["fights"] == 10


@pytest.mark.parametrize("command", ["estimate", "study", "tournament", "report"])
@pytest.mark.parametrize("target", ["./duel.yaml", "soft", "hard"])
def test_an_input_is_never_replaced(expect_error, folder, command, target):
    (folder / "soft").symlink_to("duel.yaml")
    (folder / "hard").hardlink_to("duel.yaml")
    assert "this is an input" in expect_error(*COMMANDS[command], "--csv", target)


def test_a_bestiary_or_an_agent_is_never_replaced(expect_error, folder):
    (folder / "mine.py").write_text("# Mine.")
    assert "this is an input" in expect_error("estimate", DUEL, "--bestiary", "duel.yaml", "--csv", "duel.yaml")
    assert "this is an input" in expect_error("tournament", "simple", "mine.py:choose", "--html", "mine.py")


def test_the_file_on_standard_input_is_never_replaced(folder):
    with (folder / "duel.yaml").open() as file:
        run = subprocess.run([*COMMAND, "estimate", "-", "--csv", "duel.yaml"], stdin=file, capture_output=True)
    assert b"this is an input" in run.stderr
    assert (folder / "duel.yaml").read_bytes() == DUEL.read_bytes()


def test_a_full_disk_keeps_the_old_report_and_still_prints_the_result(folder, monkeypatch):
    def fill(_, out):
        out.write("half")
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(writer, "write_csv", fill)
    (folder / "old.csv").write_text("old")
    run = fracas("estimate", DUEL, "--fights", 10, "--csv", "old.csv")
    assert run.exit_code == 1
    assert "--csv old.csv: the file cannot be written: No space left" in run.stderr
    assert "Victory for Drifter" in run.stdout
    assert sorted(file.name for file in folder.iterdir()) == ["duel.yaml", "old.csv"]
    assert (folder / "old.csv").read_text() == "old"


@pytest.mark.heavy
def test_a_report_is_written_though_nobody_reads_the_summary(folder):
    reading, writing = os.pipe()
    os.close(reading)
    run = subprocess.run([*COMMAND, "estimate", DUEL, "--csv", "out.csv"], stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert run.stderr == b""
    assert CsvRows((folder / "out.csv").read_bytes())


@pytest.mark.parametrize(
    ("saved", "expected"),
    [
        ("", "the file is empty"),
        ("name: a scenario", "this is not what --json saves"),
        ("[1]", "this is not what --json saves"),
        ('{"confidence": 0.95, "engine_version": 1, "seed": "x"}', "seed"),
        ('{"name": "j", "state": "JOB_STATE_RUNNING"}', "this job has no result yet"),
    ],
)
def test_only_a_saved_result_is_reported(expect_error, saved, expected):
    assert expected in expect_error("report", "-", "--html", "page.html", stdin=saved)


def test_a_result_with_parts_cut_out_is_refused(folder):
    run = fracas("report", "-", "--html", "page.html", stdin='{"confidence": 0.95, "engine_version": 1, "sides": []}')
    assert run.exit_code == 2
    assert "values are inconsistent" in run.stderr
    assert [file.name for file in folder.iterdir()] == ["duel.yaml"]


def test_a_result_saved_by_powershell_is_read(folder):
    saved = fracas("estimate", DUEL, "--fights", 10, "--json").stdout
    (folder / "saved.json").write_text(saved, encoding="utf-16")
    assert json.loads(fracas("report", "saved.json", "--json").stdout) == json.loads(saved)
