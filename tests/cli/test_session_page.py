"""Follows docs/session.md as it is written."""

import re
import shlex

import pytest

from support.helpers import ROOT
from support.report_parsers import fracas


def words(text):
    return " ".join(text.split())


@pytest.mark.heavy
def test_each_command_prints_what_the_page_shows(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    printed, checked = "", 0
    for language, block in re.findall(r"```(\w+)\n(.*?)```", (ROOT / "docs/session.md").read_text(), re.S):
        if language == "yaml":
            (tmp_path / block.split()[1]).write_text(block)
        for command in block.splitlines() if language == "sh" else ():
            run = fracas(*shlex.split(command)[1:])
            assert (run.exit_code, run.stderr) == (0, "")
            printed = words(run.stdout)
        for line in block.splitlines() if language == "text" else ():
            assert words(line) in printed
            checked += 1
    assert checked > 15
