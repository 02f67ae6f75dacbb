"""The command that runs a study."""

import functools
import re
import sys
from pathlib import Path
from typing import Annotated

import typer

from fracas.v1.scenario_pb2 import Problem
from fracas.v1.study_pb2 import StudyRequest
from fracas_cli import exit_codes, flags, output, session
from fracas_cli.inputs import Inputs
from fracas_cli.options import Bestiaries, Cluster, Csv, Engine, Html, Json, Server, Threads
from fracas_cli.reports.files import Reports
from fracas_sim._studies import StudyOptions, add_files
from fracas_sim.scenario.problems import describe

StudyFile = Annotated[str, typer.Argument(metavar="FILE", help="A study in YAML or JSON, or - for standard input.")]
Fights = Annotated[
    int | None, typer.Option(parser=flags.count, metavar="N", help="For each variant. Default: the study's.")
]
StudySeed = Annotated[
    int | None, typer.Option("--seed", parser=flags.count, metavar="S", help="Of the dice. Default: the study's.")
]

_IN_A_FILE = re.compile(r'files\["(.*?)"\](?:\.(.*))?', re.DOTALL)


class StudyInputs(Inputs):
    """A study's file, and the scenario files that it names."""

    def __init__(self, file: str, bestiary_files: list[str] | None) -> None:
        super().__init__(file, bestiary_files)
        self._folder = Path() if file == "-" else Path(file).parent
        del self._flags["confidence"]

    @functools.cached_property
    def request(self) -> StudyRequest:
        add_files(request := StudyRequest(bestiaries=self.bestiaries, study_text=self.text), self._folder)
        return request

    @property
    def files(self) -> list[str]:
        return [*super().files, *(str(self._folder / name) for name in self.request.files)]

    def _describe(self, problem: Problem) -> str:
        if inside := _IN_A_FILE.fullmatch(problem.field):
            within = Problem(field=inside[2], line=problem.line, message=problem.message)
            return describe(within, str(self._folder / inside[1]))
        field = problem.field.replace("scenario.scenario", "scenario").replace("check.expectations", "check")
        return super()._describe(Problem(field=field, line=problem.line, message=problem.message))


def study(
    file: StudyFile,
    fights: Fights = None,
    seed: StudySeed = None,
    threads: Threads = None,
    engine_version: Engine = None,
    bestiary: Bestiaries = None,
    server: Server = None,
    cluster: Cluster = None,
    as_json: Json = False,
    html: Html = None,
    csv: Csv = None,
) -> None:
    """Run a study: a day of fights, a comparison, weights, a sweep, the tuner or a check."""
    inputs = StudyInputs(file, bestiary)
    options = StudyOptions(fights=fights, seed=seed, threads=threads, engine_version=engine_version)
    with inputs.refusing():
        request = inputs.request
        reports = Reports(html, csv, inputs.files, as_json=as_json)
        with session.on_cluster(cluster, server) as where, session.connect(server) as simulator:
            if sys.stderr.isatty():
                result = output.watch_study(simulator.stream_study(request, **options, **where))
            else:
                result = simulator.run_study(request, **options, **where)
    reports.deliver(result)
    if not as_json:
        inputs.tell(result.warnings, "warning")
    raise typer.Exit(exit_codes.of_result(result))
