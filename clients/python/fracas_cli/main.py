"""The `fracas` command. Heavy modules are imported by the command that needs them, so that each starts quickly."""

import importlib.metadata
import io
import os
import re
import sys
import textwrap
from pathlib import Path
from typing import Annotated

import typer
import yaml

import fracas_sim
from fracas_cli import fights, jobs, listings, loadtest, odds, serve, session, study, tournament
from fracas_cli.inputs import EXAMPLES
from fracas_cli.reports import saved
from fracas_sim.kernel import ENGINE_VERSION, CannotCompile
from fracas_sim.scenario import spelling

app = typer.Typer(no_args_is_help=True, add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"fracas {importlib.metadata.version('fracas')}, engine version {ENGINE_VERSION}")
        raise typer.Exit


@app.callback()
def fracas(
    _version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Simulate encounters in tabletop role-playing games."""


for command in fights.estimate, fights.replay, fights.validate, listings.gear, listings.rules, listings.bestiary:
    app.command()(command)
app.command(cls=odds.Command)(odds.odds)
app.command()(tournament.tournament)
app.command()(saved.report)
app.command()(study.study)
app.command()(loadtest.loadtest)
app.add_typer(jobs.app, name="job")
app.command()(serve.serve)


@app.command()
def example(
    name: Annotated[str | None, typer.Argument(metavar="[NAME]", help="Leave it out to list them.")] = None,
) -> None:
    """Print an example scenario or study."""
    files = {file.stem: file for file in sorted(EXAMPLES.glob("*.yaml"))}
    files |= {f"studies/{file.stem}": file for file in sorted(EXAMPLES.glob("studies/*.yaml"))}
    if name is None:
        for stem, file in files.items():
            print(f"{stem:<17} {yaml.safe_load(file.read_bytes())['name']}")
    elif (stem := name.removesuffix(".yaml")) in files:
        sys.stdout.buffer.write(_standing_alone(files[stem]).encode())
    else:
        session.fail(spelling.unknown("example", name, files), session.REFUSED)


def _standing_alone(example: Path) -> str:
    """A study ends with its scenario, in place of the name of a file that the reader does not have."""
    text = example.read_text(encoding="utf-8")
    if named := re.search(r"^scenario: (\S+\.yaml)\n", text, re.MULTILINE):
        scenario = (example.parent / named[1]).read_text(encoding="utf-8")
        return f"{text.replace(named[0], '')}\nscenario:\n{textwrap.indent(scenario, '  ')}"
    return text


@app.command()
def schema() -> None:
    """Print the JSON Schema of scenario files, for an editor."""
    sys.stdout.buffer.write(Path(fracas_sim.__file__).with_name("scenario.schema.json").read_bytes())


def main() -> None:
    os.environ.setdefault("GRPC_VERBOSITY", "NONE")  # We say what went wrong ourselves.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app(prog_name="fracas")
    except CannotCompile as cause:
        sys.exit(f"error: {cause}")
