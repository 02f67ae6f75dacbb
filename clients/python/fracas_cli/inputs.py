"""Reads a command's input files, and prints errors and warnings with the file or flag that caused them."""

import contextlib
import functools
import io
import os
import re
import sys
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import BinaryIO

import typer

from fracas.v1.agent_pb2 import Match
from fracas.v1.bestiary_pb2 import Bestiary
from fracas.v1.scenario_pb2 import Problem, Scenario
from fracas.v1.study_pb2 import Study
from fracas.v1.tournament_pb2 import Tournament
from fracas_cli import connection
from fracas_cli.exit_codes import INVALID
from fracas_sim import limits
from fracas_sim.errors import InvalidInput, Problems, escape_unprintable, format_problem, invalid_input
from fracas_sim.formats import files
from fracas_sim.request_builders.estimate import read_bestiaries
from fracas_sim.request_builders.map_files import include_maps, read_with_maps

_HERE = Path(__file__).parent
EXAMPLES = _HERE / "examples" if (_HERE / "examples").is_dir() else _HERE.parents[2] / "examples"  # Or in a checkout.

_FLAGS = {name: f"--{name}" for name in ("fights", "precision", "confidence", "threads", "seed", "fight")}
_FLAGS |= {"time_budget": "--time", "engine_version": "--engine-version", "turn": "--export-turn"}
_FLAGS |= {"bestiaries": "--bestiary", "lookahead_budget": "--lookahead-time", "cluster": "--cluster"}
_FLAGS |= {"effort": "--effort", "after_actions": "--after-actions"}
_RESULT_KEY = re.compile(rb'"(outcomes|engine_version|engineVersion)"\s*:')  # No scenario has one.
_BESTIARY_FIELD = re.compile(r"bestiaries\[([0-9]{1,2})\]\.?(.*)", re.DOTALL)


class Inputs:
    """`flags` maps a request field to the flag that set it. `parts` maps one to the separate file that it came from."""

    kind: type[Scenario | Study] | None = Scenario  # What the file holds, if that can name a map's file.

    def __init__(
        self,
        file: str,
        bestiary_files: list[str] | None,
        flags: Mapping[str, str] | None = None,
        parts: Mapping[str, str] | None = None,
    ) -> None:
        self._parts = parts or {}
        from_environment = filter(None, os.environ.get("FRACAS_BESTIARY", "").split(os.pathsep))
        self._file, self._bestiary_files = file, list(dict.fromkeys([*(bestiary_files or ()), *from_environment]))
        self._flags, self._bestiary_problems = {**_FLAGS, **(flags or {})}, Problems()

    @property
    def files(self) -> list[str]:
        return [self._file, *self._bestiary_files]

    @functools.cached_property
    def text(self) -> str:
        """A file's text includes the maps that it names. Standard input may name none."""
        if self._file == "-":
            return files.read_stream(sys.stdin.buffer)
        return read_with_maps(Path(self._file), self.kind) if self.kind else files.read_file(Path(self._file))

    @functools.cached_property
    def replay_source(self) -> str | Match | Tournament:
        """The text of a scenario, or a result that was saved with `--json`."""
        if self._file == "-":
            return self._read_replay_source(sys.stdin.buffer)
        return files.read_with(self._read_replay_source, Path(self._file))

    @functools.cached_property
    def bestiaries(self) -> list[Bestiary]:
        paths = [Path(file).expanduser() for file in self._bestiary_files]
        bestiaries = read_bestiaries(paths, self._bestiary_problems)
        self.print_problems(self._bestiary_problems.warnings(), "warning")
        return bestiaries

    def with_lines(self, problems: Iterable[Problem]) -> list[Problem]:
        """Add line numbers in bestiaries. Those are sent as messages, so the simulator does not know their lines."""
        line_of = self._bestiary_problems.line_of
        return [Problem(field=p.field, line=p.line or line_of(p.field), message=p.message) for p in problems]

    def print_problems(self, problems: Iterable[Problem], prefix: str) -> None:
        """Print errors or warnings on standard error, each after its file and line, or its flag."""
        for problem in self.with_lines(problems):
            print(f"{prefix}: {self._format(problem)}", file=sys.stderr)

    @contextlib.contextmanager
    def exit_if_invalid(self) -> Iterator[None]:
        try:
            yield
        except InvalidInput as error:
            self.print_problems(error.problems, "error")
            raise typer.Exit(INVALID) from None

    @contextlib.contextmanager
    def open_simulator(self, server: str | None, *, replays: bool = False) -> Iterator[connection.Simulator]:
        """A simulator for the scenario, or with `replays` for `replay_source`.

        A server's status holds only the first errors, so `validate` gets the rest.
        """
        with self.exit_if_invalid():
            bestiaries, scenario = self.bestiaries, self.replay_source if replays else self.text
            with connection.connect(server) as simulator:
                try:
                    yield simulator
                except InvalidInput as error:
                    if not server or not isinstance(scenario, str):
                        raise
                    errors = list(simulator.validate(scenario, bestiaries=bestiaries).faults)
                    flags = [problem for problem in error.problems if self._is_flag(problem)]
                    raise InvalidInput(flags + errors if errors else error.problems) from None

    def _read_replay_source(self, stream: BinaryIO) -> str | Match | Tournament:
        """A pipe can be read only once."""
        head = stream.read(5 * limits.SCENARIO_BYTES)  # More than a scenario takes in any encoding.
        ascii_head = head.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xfe\xff \t\r\n")  # Windows may write UTF-16.
        if ascii_head.startswith(b"{") and _RESULT_KEY.search(ascii_head):
            from fracas_cli.saved_results import MAX_BYTES, parse_result, read_json

            result, _job = parse_result(read_json(io.BytesIO(head + stream.read(MAX_BYTES))))
            if not isinstance(result, Match | Tournament):
                raise invalid_input("only the result of a match or a tournament holds its fights; give the scenario")
            return result
        if self._file != "-" and stream.seekable():
            return self.text
        text = files.read_stream(io.BytesIO(head))
        files.validate_size(text)
        return text if self._file == "-" else include_maps(text, Scenario, Path(self._file).parent)

    def _is_flag(self, problem: Problem) -> bool:
        return problem.field in self._flags and not problem.line

    def _format(self, problem: Problem) -> str:
        if self._is_flag(problem):
            return escape_unprintable(f"{self._flags[problem.field]}: {problem.message}")
        if (match := _BESTIARY_FIELD.fullmatch(problem.field)) and int(match[1]) < len(self._bestiary_files):
            inner_problem = Problem(field=match[2], line=problem.line, message=problem.message)
            return format_problem(inner_problem, self._bestiary_files[int(match[1])])
        part, _, inner = problem.field.partition(".")
        if part in self._parts:
            inner_problem = Problem(field=inner.removeprefix("tactics."), line=problem.line, message=problem.message)
            return format_problem(inner_problem, self._parts[part])
        return format_problem(problem, "standard input" if self._file == "-" else self._file)
