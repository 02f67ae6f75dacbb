"""`fracas serve`. Each flag can also come from the environment."""

import enum
import os
from pathlib import Path
from typing import Annotated, Any

import typer

from fracas_cli import connection
from fracas_cli.exit_codes import INVALID, fail
from fracas_cli.flag_types import parse_address, parse_seconds
from fracas_cli.inputs import Inputs
from fracas_cli.options import Bestiaries
from fracas_server.http.cors import parse_origin
from fracas_server.settings import Address, Settings, StartupError, Tls
from fracas_server.tokens import Tokens
from fracas_sim import limits
from fracas_sim.addresses import DEFAULT_ADDRESS
from fracas_sim.errors import InvalidInput, Problems
from fracas_sim.formats.files import read_file
from fracas_sim.scenario.bestiary.inherit import extend_chain
from fracas_sim.scenario.prepare import BUILT_IN_BESTIARIES

_MAX_CALL_SECONDS = 2 * limits.BUDGET_SECONDS


class LogFormat(enum.StrEnum):
    TEXT = "text"
    JSON = "json"


def _option(variable: str, metavar: str | None, text: str, *names: str, **more: Any) -> Any:
    return typer.Option(*names, envvar=f"FRACAS_{variable}", metavar=metavar, help=text, **more)


def _address_option(variable: str, text: str) -> Any:
    return _option(variable, "HOST:PORT", text, f"--{variable.lower()}", parser=parse_address)


def _time_option(variable: str, text: str) -> Any:
    return _option(variable, "SECONDS", text, parser=parse_seconds)


def serve(
    listen: Annotated[str, _address_option("LISTEN", "For gRPC. Port 0 takes any free one.")] = DEFAULT_ADDRESS,
    http: Annotated[
        str | None, _address_option("HTTP", "Also serve Connect and gRPC-Web, for browsers and curl.")
    ] = None,
    origin: Annotated[
        list[str] | None, _option("ORIGINS", "URL", "Let this origin's pages call --http. May be repeated.")
    ] = None,
    tokens: Annotated[
        str | None, _option("TOKENS_FILE", "FILE", "Lines of NAME: TOKEN. FRACAS_TOKENS may hold them instead.")
    ] = None,
    allow_anonymous: Annotated[
        bool, _option("ALLOW_ANONYMOUS", None, "Listen beyond loopback without tokens.", "--allow-anonymous")
    ] = False,
    tls_cert: Annotated[str | None, _option("TLS_CERT", "FILE", "A PEM certificate chain, for every port.")] = None,
    tls_key: Annotated[str | None, _option("TLS_KEY", "FILE", "Its PEM private key.")] = None,
    threads: Annotated[
        int | None, _option("THREADS", "T", "Default: one for each core.", min=1, max=limits.THREADS)
    ] = None,
    cluster: Annotated[str | None, _option("CLUSTER", "ADDRESS", "Play on this Dask scheduler.")] = None,
    bestiary: Bestiaries = None,
    store: Annotated[str | None, _option("STORE", "FILE", "Where jobs are kept. Default: your data folder.")] = None,
    max_calls: Annotated[int, _option("MAX_CALLS", "N", "Calls of each kind per caller.", min=1, max=256)] = 32,
    max_call_time: Annotated[float, _time_option("MAX_CALL_TIME", "How long a call may play.")] = _MAX_CALL_SECONDS,
    max_jobs: Annotated[int, _option("MAX_JOBS", "N", "Stored jobs per caller.", min=0)] = 1_000,
    max_store: Annotated[int, _option("MAX_STORE", "MIB", "Refuse new jobs past this size.", min=1)] = 4096,
    metrics: Annotated[str | None, _address_option("METRICS", "Serve /metrics for Prometheus.")] = None,
    log_format: Annotated[
        LogFormat, _option("LOG_FORMAT", None, "The log's format.", case_sensitive=False)
    ] = LogFormat.TEXT,
    grace: Annotated[float, _time_option("GRACE", "How long calls may go on after a signal to stop.")] = 10,
) -> None:
    """Serve the API until SIGINT or SIGTERM."""
    if bool(tls_cert) != bool(tls_key):
        fail("give both --tls-cert and --tls-key", INVALID)
    if max_call_time <= 0:
        fail("--max-call-time must be above 0", INVALID)
    settings = Settings(
        listen=Address.of(listen),
        http=Address.of(http) if http else None,
        origins=_read_origins(origin or []),
        metrics=Address.of(metrics) if metrics else None,
        tls=Tls(Path(tls_cert).expanduser(), Path(tls_key).expanduser()) if tls_cert and tls_key else None,
        tokens=_read_tokens(tokens),
        allow_anonymous=allow_anonymous,
        threads=threads,
        store=Path(store).expanduser() if store else None,
        max_calls=max_calls,
        max_jobs=max_jobs,
        max_store_bytes=max_store << 20,
        max_call_seconds=max_call_time,
        grace_seconds=max(0, grace),
        json_logs=log_format == LogFormat.JSON,
    )
    try:
        settings.check()
    except StartupError as cause:
        fail(str(cause), INVALID)
    inputs = Inputs("", bestiary)
    with inputs.exit_if_invalid():
        chain = extend_chain(inputs.bestiaries, BUILT_IN_BESTIARIES, Problems())
    from fracas_server import serve as server
    from fracas_sim.execution.backend_factory import create_cluster

    with inputs.exit_if_invalid(), connection.cluster_options(cluster):
        scheduler = None if cluster is None else create_cluster(cluster, logs_fatal_outages=True)
    try:
        server.serve(settings, chain, scheduler)
    except StartupError as cause:
        fail(str(cause))


def _read_origins(texts: list[str]) -> tuple[str, ...]:
    try:
        return tuple(parse_origin(word) for text in texts for word in text.replace(",", " ").split())
    except InvalidInput as error:
        fail(f"--origin: {error}", INVALID)


def _read_tokens(file: str | None) -> Tokens | None:
    """No error repeats what `--tokens` was given, in case that is a token."""
    given = os.environ.get("FRACAS_TOKENS")
    try:
        if file is not None:
            return Tokens(read_file(Path(file).expanduser()))
        return None if given is None else Tokens(given)
    except InvalidInput as error:
        source, [problem, *_] = "FRACAS_TOKENS" if file is None else "the file of --tokens", error.problems
        fail(f"{source}{f', line {problem.line}' * bool(problem.line)}: {problem.message}", INVALID)
