"""Validates the syntax of a script, which needs no scenario, so that a bestiary can be checked alone."""

from fracas.v1.tactics_pb2 import Tactics
from fracas_sim.errors import Problems
from fracas_sim.scenario.script.parse_do import parse_do
from fracas_sim.scenario.script.parse_line import parse_line


def validate_script_syntax(tactics: Tactics, path: str, problems: Problems) -> None:
    if tactics.style == Tactics.STYLE_SCRIPT and not tactics.script:
        problems.add_error(f"{path}.script", 'the script style needs a script: a list of lines such as "do: attack"')
    for number, line in enumerate(tactics.script):
        problems.cancel.check()
        inner = f"{path}.script[{number}]"
        if not problems.is_invalid(f"{inner}.do"):
            problems.attempt(f"{inner}.do", parse_do, line.do)
        if not problems.is_invalid(f"{inner}.when"):
            do = "attack" if problems.is_invalid(f"{inner}.do") else line.do  # To report both errors at once.
            problems.attempt(f"{inner}.when", parse_line, line.when, do)
