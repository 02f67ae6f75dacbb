"""`fracas loadtest`: how a server bears estimates that arrive at a fixed rate."""

import contextlib
import json
import signal
from typing import Annotated

import typer

from fracas_cli import flags, session
from fracas_cli.inputs import EXAMPLES, Inputs
from fracas_cli.loadtest_figures import PERCENTILES, Figures, Times
from fracas_cli.options import ACCESS, Bestiaries
from fracas_cli.tables import print_table
from fracas_sim._requests import EstimateOptions, estimate_request
from fracas_sim.scenario.problems import plain

INTERRUPTED = 130
_BOUNDS = {
    "--rate": (0.01, 10_000, "calls a second"),
    "--time": (0.001, 3_600, "seconds"),
    "--timeout": (0.001, 600, "seconds"),
}


def loadtest(
    server: Annotated[
        str, typer.Option(parser=flags.server, metavar="[tls://]HOST:PORT", help=f"A server of your own. {ACCESS}")
    ],
    file: Annotated[
        str | None, typer.Argument(metavar="[FILE]", help="A scenario, or - for standard input. Default: the ambush.")
    ] = None,
    rate: Annotated[float, typer.Option(parser=flags.rate, metavar="N", help="Calls a second.")] = 5,
    time: Annotated[
        float, typer.Option(parser=flags.seconds, metavar="SECONDS", help="How long to send: 30s, 5min.")
    ] = 10,
    timeout: Annotated[float, typer.Option(parser=flags.seconds, metavar="SECONDS", help="Of each call.")] = 10,
    fights: Annotated[
        int | None, typer.Option(parser=flags.count, metavar="N", help="In each estimate. Default: enough for 1%.")
    ] = None,
    bestiary: Bestiaries = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the figures as JSON.")] = False,
) -> None:
    """Send a server estimates at a fixed rate, and report throughput, latency and refusals."""
    from fracas_cli.loadtest_driver import Driver
    from fracas_client._access import Access

    for (flag, (least, most, unit)), value in zip(_BOUNDS.items(), (rate, time, timeout), strict=True):
        if not least <= value <= most:
            session.fail(f"{flag}: must be from {least:g} to {most:,} {unit}", session.REFUSED)
    inputs = Inputs(str(EXAMPLES / "ambush.yaml") if file is None else file, bestiary)
    with inputs.refusing(), session.reaching(server, Access) as access:
        request = estimate_request(inputs.text, EstimateOptions(fights=fights, bestiaries=inputs.bestiaries))
        with contextlib.closing(Driver(access, request, timeout)) as driver:
            driver.warm_up()
            usual = signal.signal(signal.SIGINT, lambda _number, _frame: driver.interrupt())
            try:
                figures = driver.run(rate, time)
            finally:
                signal.signal(signal.SIGINT, usual)
    if as_json:
        print(json.dumps(figures.as_dict(), indent=2))
    else:
        _print_figures(figures)
    raise typer.Exit(INTERRUPTED if figures.is_interrupted else session.FAILED if figures.failed else 0)


def _print_figures(figures: Figures) -> None:
    calls = figures.lateness.count

    def row(name: str, count: int, times: Times | None = None) -> list[str]:
        summary = times and times.summary()
        cells = [f"{ms:,g} ms" for ms in summary.values()] if summary else [""] * len(PERCENTILES)
        return [name, f"{count:,}", f"{count / max(1, calls):.1%}", *cells]

    lost = {**dict(figures.failed.most_common()), "not sent": figures.unsent, "abandoned": figures.abandoned}
    rows = [row("answered", figures.answered.count, figures.answered)]
    rows += [row("refused", figures.refused.count, figures.refused)]
    rows += [row(name, count) for name, count in lost.items() if count]
    ending = ", until interrupted" * figures.is_interrupted
    print(f"{calls:,} call{'s' * (calls != 1)} at {figures.rate:,g} a second for {figures.seconds:,.4g} s{ending}")
    print(f"Throughput: {figures.throughput:,.1f} estimates a second\n")
    print_table([["", "calls", "share", *PERCENTILES], *rows], right=range(1, 3 + len(PERCENTILES)))
    for code, cause in figures.causes.items():
        print(plain(f"The first {code}: {cause}"))
    if calls:
        late = f"99% of its calls were at most {figures.lateness.percentile(99):,g} ms late"
        unsent = f", and it could not send {figures.unsent:,}" * bool(figures.unsent)
        print(f"\nThe driver {'fell behind' if figures.fell_behind else 'kept up'}: {late}{unsent}.")
