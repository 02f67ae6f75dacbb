"""One command's files: reading them, and naming them in faults and warnings."""

import contextlib
import functools
import os
import re
import sys
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

import typer

from fracas.v1.bestiary_pb2 import Bestiary
from fracas.v1.scenario_pb2 import Problem
from fracas_cli import session
from fracas_sim._requests import read_bestiaries
from fracas_sim.scenario import text
from fracas_sim.scenario.problems import InvalidInput, Problems, describe, plain

_HERE = Path(__file__).parent
EXAMPLES = _HERE / "examples" if (_HERE / "examples").is_dir() else _HERE.parents[2] / "examples"  # Or in a checkout.

_FLAGS = {name: f"--{name}" for name in ("fights", "precision", "confidence", "threads", "seed", "fight")}
_FLAGS |= {"time_budget": "--time", "engine_version": "--engine-version", "turn": "--export-turn"}
_FLAGS |= {"bestiaries": "--bestiary", "lookahead_budget": "--lookahead-time", "cluster": "--cluster"}
_IN_A_BESTIARY = re.compile(r"bestiaries\[([0-9]{1,2})\]\.?(.*)", re.DOTALL)


class Inputs:
    """`flags` names the flag that gave each field, where no file did. `parts` names the file of each part."""

    def __init__(
        self,
        file: str,
        bestiary_files: list[str] | None,
        flags: Mapping[str, str] | None = None,
        parts: Mapping[str, str] | None = None,
    ) -> None:
        self._parts = parts or {}
        standing = filter(None, os.environ.get("FRACAS_BESTIARY", "").split(os.pathsep))
        self._file, self._bestiary_files = file, list(dict.fromkeys([*(bestiary_files or ()), *standing]))
        self._flags, self._read = {**_FLAGS, **(flags or {})}, Problems()

    @property
    def files(self) -> list[str]:
        return [self._file, *self._bestiary_files]

    @functools.cached_property
    def text(self) -> str:
        return text.read_stream(sys.stdin.buffer) if self._file == "-" else text.read_file(Path(self._file))

    @functools.cached_property
    def bestiaries(self) -> list[Bestiary]:
        read = read_bestiaries([Path(file).expanduser() for file in self._bestiary_files], self._read)
        self.tell(self._read.warnings(), "warning")
        return read

    def with_lines(self, problems: Iterable[Problem]) -> list[Problem]:
        """A bestiary travels as a message, so only this side knows its lines."""
        return [Problem(field=p.field, line=p.line or self._read.line_of(p.field), message=p.message) for p in problems]

    def tell(self, problems: Iterable[Problem], prefix: str) -> None:
        """Print faults or warnings on standard error, each after its file and line, or its flag."""
        for problem in self.with_lines(problems):
            print(f"{prefix}: {self._describe(problem)}", file=sys.stderr)

    @contextlib.contextmanager
    def refusing(self) -> Iterator[None]:
        try:
            yield
        except InvalidInput as refused:
            self.tell(refused.problems, "error")
            raise typer.Exit(session.REFUSED) from None

    @contextlib.contextmanager
    def playing(self, server: str | None) -> Iterator[session.Simulator]:
        """A simulator for the scenario. A server's error has room for only the first faults, so ask for the rest."""
        with self.refusing():
            bestiaries, scenario = self.bestiaries, self.text
            with session.connect(server) as simulator:
                try:
                    yield simulator
                except InvalidInput as refused:
                    faults = list(simulator.validate(scenario, bestiaries=bestiaries).faults) if server else []
                    flags = [problem for problem in refused.problems if self._is_a_flag(problem)]
                    raise InvalidInput(flags + faults if faults else refused.problems) from None

    def _is_a_flag(self, problem: Problem) -> bool:
        return problem.field in self._flags and not problem.line

    def _describe(self, problem: Problem) -> str:
        if self._is_a_flag(problem):
            return plain(f"{self._flags[problem.field]}: {problem.message}")
        if (inside := _IN_A_BESTIARY.fullmatch(problem.field)) and int(inside[1]) < len(self._bestiary_files):
            within = Problem(field=inside[2], line=problem.line, message=problem.message)
            return describe(within, self._bestiary_files[int(inside[1])])
        part, _, inner = problem.field.partition(".")
        if part in self._parts:
            within = Problem(field=inner.removeprefix("tactics."), line=problem.line, message=problem.message)
            return describe(within, self._parts[part])
        return describe(problem, "standard input" if self._file == "-" else self._file)
