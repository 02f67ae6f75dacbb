"""`fracas report`, which shows a result that was saved with `--json`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from fracas_cli.exit_codes import job_exit_code, result_exit_code
from fracas_cli.inputs import Inputs
from fracas_cli.options import Csv, Html, Json
from fracas_cli.reports.outputs import Outputs
from fracas_cli.saved_results import parse_result, read_json
from fracas_sim.errors import invalid_input
from fracas_sim.formats import files


def report(
    file: Annotated[str, typer.Argument(metavar="FILE", help="A result saved with --json, or - for standard input.")],
    as_json: Json = False,
    html: Html = None,
    csv: Csv = None,
) -> None:
    """Show a saved estimate, study, tournament, match, advice, review or job, without playing again."""
    outputs, inputs = Outputs(html, csv, [file], as_json), Inputs(file, None)
    with inputs.exit_if_invalid():
        fields = read_json(sys.stdin.buffer) if file == "-" else files.read_with(read_json, Path(file))
        result, job = parse_result(fields)
        try:
            outputs.emit(result)
        except (LookupError, ArithmeticError, ValueError):  # We write no such file, but anyone can edit one.
            raise invalid_input("its values are inconsistent; save the result again with --json") from None
    if not as_json:
        Inputs("", None).print_problems(result.warnings, "warning")  # Their lines are not in this file.
    raise typer.Exit(job_exit_code(job) if job else result_exit_code(result))
