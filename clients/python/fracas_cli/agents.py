"""The flags of the commands that play agents, and loading an agent from a Python file."""

import importlib.util
import sys
from pathlib import Path
from typing import Annotated

import typer

from fracas_cli.exit_codes import INVALID, fail
from fracas_cli.flag_types import count_option, seconds_option
from fracas_sim.request_builders.tournament import AgentFunction

FLAGS = {"answer_time": "--answer-time", "fights_at_once": "--fights-at-once"}

AnswerTime = Annotated[float | None, seconds_option("How long a server waits for agents. Default 30s.")]
FightsAtOnce = Annotated[int | None, count_option("How many fights agents are asked about at once. Default 128.")]
Events = Annotated[bool, typer.Option("--events", help="Give agents the events since their last observation.")]


def find_agent(word: str) -> AgentFunction | None:
    """The function that `FILE.py:FUNCTION` names, or None if the word names no Python file."""
    file, _, function = word.rpartition(":")
    if word.endswith(".py"):
        fail(f"{word}: name the agent's function too, as in {word}:choose", INVALID)
    return _load_agent(Path(file), function) if file.endswith(".py") else None


def _load_agent(file: Path, name: str) -> AgentFunction:
    """Import the file with its folder on `sys.path`, as for a script. Its own errors keep their tracebacks."""
    spec = importlib.util.spec_from_file_location(f"fracas_agent_{file.stem}", file)
    if not file.is_file() or spec is None or spec.loader is None:
        fail(f"{file}: there is no such file", INVALID)
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    sys.path.insert(0, str(file.resolve().parent))
    spec.loader.exec_module(module)
    agent: AgentFunction | None = getattr(module, name, None)
    if not callable(agent):
        fail(f"{file}: it has no function named {name}", INVALID)
    return agent
