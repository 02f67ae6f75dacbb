"""`fracas loadtest`: measures a server under estimates that arrive at a fixed rate."""

import contextlib
import json
import signal
from typing import Annotated

import typer

from fracas_cli import connection
from fracas_cli.exit_codes import FAILED, INTERRUPTED, INVALID, fail
from fracas_cli.flag_types import count_option, option, parse_rate, seconds_option, server_option
from fracas_cli.inputs import EXAMPLES, Inputs
from fracas_cli.loadtest.stats import PERCENTILES, LatencyHistogram, LoadStats
from fracas_cli.options import Bestiaries
from fracas_cli.reports.terminal.tables import print_table
from fracas_sim.errors import escape_unprintable
from fracas_sim.request_builders.estimate import EstimateOptions, estimate_request

_BOUNDS = {
    "--rate": (0.01, 10_000, "calls a second"),
    "--time": (0.001, 3_600, "seconds"),
    "--timeout": (0.001, 600, "seconds"),
}


def loadtest(
    server: Annotated[str, server_option("A server of your own.")],
    file: Annotated[
        str | None, typer.Argument(metavar="[FILE]", help="A scenario, or - for standard input. Default: the ambush.")
    ] = None,
    rate: Annotated[float, option("N", "Calls a second.", parser=parse_rate)] = 5,
    time: Annotated[float, seconds_option("How long to send: 30s, 5min.")] = 10,
    timeout: Annotated[float, seconds_option("For each call.")] = 10,
    fights: Annotated[int | None, count_option("Per estimate. Default: enough for 1%.")] = None,
    bestiary: Bestiaries = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the results as JSON.")] = False,
) -> None:
    """Send a server estimates at a fixed rate, and report throughput, latency and rejected calls."""
    from fracas_cli.loadtest.driver import LoadDriver
    from fracas_client._credentials import ChannelConfig

    for (flag, (low, high, unit)), value in zip(_BOUNDS.items(), (rate, time, timeout), strict=True):
        if not low <= value <= high:
            fail(f"{flag}: must be from {low:g} to {high:,} {unit}", INVALID)
    inputs = Inputs(str(EXAMPLES / "ambush.yaml") if file is None else file, bestiary)
    with inputs.exit_if_invalid(), connection.with_credentials(server, ChannelConfig) as config:
        request = estimate_request(inputs.text, EstimateOptions(fights=fights, bestiaries=inputs.bestiaries))
        with contextlib.closing(LoadDriver(config, request, timeout)) as driver:
            driver.warm_up()
            previous_handler = signal.signal(signal.SIGINT, lambda _number, _frame: driver.interrupt())
            try:
                stats = driver.run(rate, time)
            finally:
                signal.signal(signal.SIGINT, previous_handler)
    if as_json:
        print(json.dumps(stats.as_dict(), indent=2))
    else:
        _print_stats(stats)
    raise typer.Exit(INTERRUPTED if stats.is_interrupted else FAILED if stats.failed else 0)


def _print_stats(stats: LoadStats) -> None:
    calls = stats.lateness.count

    def row(name: str, count: int, times: LatencyHistogram | None = None) -> list[str]:
        summary = times and times.summary()
        cells = [f"{ms:,g} ms" for ms in summary.values()] if summary else [""] * len(PERCENTILES)
        return [name, f"{count:,}", f"{count / max(1, calls):.1%}", *cells]

    lost = {**dict(stats.failed.most_common()), "not sent": stats.unsent, "abandoned": stats.abandoned}
    rows = [row("answered", stats.answered.count, stats.answered), row("refused", stats.refused.count, stats.refused)]
    rows += [row(name, count) for name, count in lost.items() if count]
    ending = ", until interrupted" * stats.is_interrupted
    print(f"{calls:,} call{'s' * (calls != 1)} at {stats.rate:,g} a second for {stats.seconds:,.4g} s{ending}")
    print(f"Throughput: {stats.throughput:,.1f} estimates a second\n")
    print_table([["", "calls", "share", *PERCENTILES], *rows], right=range(1, 3 + len(PERCENTILES)))
    for code, cause in stats.causes.items():
        print(escape_unprintable(f"The first {code}: {cause}"))
    if calls:
        late = f"99% of its calls were at most {stats.lateness.percentile(99):,g} ms late"
        unsent = f", and it could not send {stats.unsent:,}" * bool(stats.unsent)
        print(f"\nThe driver {'fell behind' if stats.fell_behind else 'kept up'}: {late}{unsent}.")
