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
from fracas_cli.commands import estimate, jobs, listings, loadtest, odds, replay, report, serve, study, tournament
from fracas_cli.commands.advise import advise
from fracas_cli.commands.map import show_map
from fracas_cli.commands.match import match
from fracas_cli.commands.parties import parties
from fracas_cli.commands.review import review
from fracas_cli.commands.validate import validate
from fracas_cli.exit_codes import INVALID, fail
from fracas_cli.inputs import EXAMPLES
from fracas_sim.formats import scalars
from fracas_sim.kernel import ENGINE_VERSION, CannotCompile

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


for command in estimate.estimate, replay.replay, validate, listings.gear, listings.rules, listings.bestiary:
    app.command()(command)
app.command("map")(show_map)
app.command(cls=odds.OddsCommand)(odds.odds)
app.command()(advise)
app.command()(review)
app.command()(match)
app.command()(tournament.tournament)
app.command()(parties)
app.command()(report.report)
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
        sys.stdout.buffer.write(_inline_scenario(files[stem]).encode())
    else:
        fail(scalars.format_unknown("example", name, files), INVALID)


def _inline_scenario(example: Path) -> str:
    """The example's text. A study gets its scenario inline, since the user does not have the file that it names."""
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
    os.environ.setdefault("GRPC_VERBOSITY", "NONE")  # The command prints its own error messages.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app(prog_name="fracas")
    except CannotCompile as cause:
        sys.exit(f"error: {cause}")
