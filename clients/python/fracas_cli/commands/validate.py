"""`fracas validate`, which checks a scenario without playing it."""

import typer

from fracas.v1.simulator_pb2 import ValidateResponse
from fracas_cli import connection, output
from fracas_cli.exit_codes import INVALID
from fracas_cli.inputs import Inputs
from fracas_cli.options import Bestiaries, File, Json, Server
from fracas_sim import InvalidInput


def validate(file: File, bestiary: Bestiaries = None, server: Server = None, as_json: Json = False) -> None:
    """List a scenario's errors and warnings without playing it."""
    inputs = Inputs(file, bestiary)
    try:
        with connection.connect(server) as simulator:
            validation = simulator.validate(inputs.text, bestiaries=inputs.bestiaries)
    except InvalidInput as error:
        validation = ValidateResponse(faults=error.problems)
    if not validation.valid:
        validation = ValidateResponse(faults=inputs.with_lines(validation.faults))
    if as_json:
        print(output.to_json(validation))
    else:
        inputs.print_problems(validation.faults, "error")
        inputs.print_problems(validation.warnings, "warning")
        if validation.valid:
            print("The scenario can be played.")
    raise typer.Exit(0 if validation.valid else INVALID)
