"""`fracas study`, and the arguments that it shares with `fracas job submit`."""

import functools
import re
import sys
from pathlib import Path
from typing import Annotated

import typer

from fracas.v1.scenario_pb2 import Problem
from fracas.v1.study_pb2 import Study, StudyRequest
from fracas_cli import connection, output
from fracas_cli.exit_codes import result_exit_code
from fracas_cli.flag_types import count_option
from fracas_cli.inputs import Inputs
from fracas_cli.options import Bestiaries, Cluster, Csv, Effort, EngineVersion, Html, Json, Server, Threads
from fracas_cli.reports.outputs import Outputs
from fracas_sim.errors import format_problem
from fracas_sim.request_builders.study import StudyOptions, add_files

StudyFile = Annotated[str, typer.Argument(metavar="FILE", help="A study in YAML or JSON, or - for standard input.")]
Fights = Annotated[int | None, count_option("Fights, or days, per variant. Default: the study's.")]
StudySeed = Annotated[int | None, count_option("The dice seed. Default: the study's.", "S")]

_FILE_FIELD = re.compile(r'files\["(.*?)"\](?:\.(.*))?', re.DOTALL)


class StudyInputs(Inputs):
    """A study's file, and the scenario files that it names."""

    kind = Study

    def __init__(self, file: str, bestiary_files: list[str] | None) -> None:
        super().__init__(file, bestiary_files)
        self._folder = Path() if file == "-" else Path(file).parent
        del self._flags["confidence"]

    def name_flags(self, **flags: str) -> None:
        """Errors in these fields of a request, which have no line in the file, are those of these flags."""
        self._flags |= flags

    @functools.cached_property
    def request(self) -> StudyRequest:
        add_files(request := StudyRequest(bestiaries=self.bestiaries, study_text=self.text), self._folder)
        return request

    @property
    def files(self) -> list[str]:
        return [*super().files, *(str(self._folder / name) for name in self.request.files)]

    def _format(self, problem: Problem) -> str:
        if match := _FILE_FIELD.fullmatch(problem.field):
            inner_problem = Problem(field=match[2], line=problem.line, message=problem.message)
            return format_problem(inner_problem, str(self._folder / match[1]))
        field = problem.field.replace("scenario.scenario", "scenario").replace("check.expectations", "check")
        return super()._format(Problem(field=field, line=problem.line, message=problem.message))


def study(
    file: StudyFile,
    fights: Fights = None,
    seed: StudySeed = None,
    threads: Threads = None,
    effort: Effort = None,
    engine_version: EngineVersion = None,
    bestiary: Bestiaries = None,
    server: Server = None,
    cluster: Cluster = None,
    as_json: Json = False,
    html: Html = None,
    csv: Csv = None,
) -> None:
    """Run a study: a comparison, weights, a sweep, the tuner or a check, of a fight or a day; or a day alone."""
    inputs = StudyInputs(file, bestiary)
    options = StudyOptions(fights=fights, seed=seed, threads=threads, effort=effort, engine_version=engine_version)
    options["falls"] = None if html is None else True
    with inputs.exit_if_invalid():
        request = inputs.request
        outputs = Outputs(html, csv, inputs.files, as_json=as_json)
        with connection.cluster_options(cluster, server) as placement, connection.connect(server) as simulator:
            if sys.stderr.isatty():
                result = output.watch_study(simulator.stream_study(request, **options, **placement))
            else:
                result = simulator.run_study(request, **options, **placement)
    outputs.emit(result)
    if not as_json:
        inputs.print_problems(result.warnings, "warning")
    raise typer.Exit(result_exit_code(result))
