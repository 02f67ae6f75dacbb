"""The arguments and flags that several commands share."""

from typing import Annotated

import typer

from fracas_cli import flags
from fracas_sim import limits

ACCESS = "A token comes from FRACAS_TOKEN, and authorities to trust from FRACAS_CA."

File = Annotated[str, typer.Argument(metavar="FILE", help="A scenario in YAML or JSON, or - for standard input.")]
Server = Annotated[
    str | None,
    typer.Option(parser=flags.server, metavar="[tls://]HOST:PORT", help=f"Ask this server, not this process. {ACCESS}"),
]
Cluster = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Play on this Dask scheduler: HOST:PORT, tcp://... or tls://...")
]
Seed = Annotated[int | None, typer.Option(parser=flags.count, metavar="S", help="The seed of the dice. Default 1.")]
Threads = Annotated[
    int | None, typer.Option(metavar="T", min=1, max=limits.THREADS, help="Default: one for each core.")
]
Engine = Annotated[int | None, typer.Option(metavar="V", help="Refuse to run on any other engine version.")]
Json = Annotated[bool, typer.Option("--json", help="Print the result message as JSON.")]
Html = Annotated[
    str | None, typer.Option("--html", metavar="FILE", help="Write a page with charts. - is standard output.")
]
Csv = Annotated[
    str | None, typer.Option("--csv", metavar="FILE", help="Write every figure as CSV. - is standard output.")
]
Bestiaries = Annotated[
    list[str] | None,
    typer.Option("--bestiary", metavar="FILE", help="More entries for from. May be repeated; also FRACAS_BESTIARY."),
]
