"""The arguments and flags that several commands share."""

from typing import Annotated

import typer

from fracas_cli.flag_types import chance_option, count_option, option, server_option
from fracas_sim import limits

File = Annotated[str, typer.Argument(metavar="FILE", help="A scenario in YAML or JSON, or - for standard input.")]
Server = Annotated[str | None, server_option("Run on this server, not in this process.")]
Cluster = Annotated[str | None, option("ADDRESS", "Play on this Dask scheduler: HOST:PORT, tcp://... or tls://...")]
Seed = Annotated[int | None, count_option("The seed of the dice. Default 1.", "S")]
Confidence = Annotated[float | None, chance_option("The confidence level. Default 95%.", "C%")]
Effort = Annotated[int | None, count_option("Thousands of turns of self-play for plans. Default 750.", "E")]
Threads = Annotated[int | None, option("T", "Default: one for each core.", min=1, max=limits.THREADS)]
EngineVersion = Annotated[int | None, option("V", "Refuse to run on any other engine version.")]
Json = Annotated[bool, typer.Option("--json", help="Print the result message as JSON.")]
Html = Annotated[str | None, option("FILE", "Write a page with charts. - is standard output.", "--html")]
Csv = Annotated[str | None, option("FILE", "Write every value as CSV. - is standard output.", "--csv")]
Bestiaries = Annotated[
    list[str] | None, option("FILE", "More bestiary entries for `from`. May be repeated; also FRACAS_BESTIARY.")
]
