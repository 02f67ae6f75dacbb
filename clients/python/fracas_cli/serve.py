"""`fracas serve`. Each flag can also come from the environment."""

import enum
import os
from pathlib import Path
from typing import Annotated, Any

import typer

from fracas_cli import flags, session
from fracas_cli.inputs import Inputs
from fracas_cli.options import Bestiaries
from fracas_server.settings import Address, CannotServe, Settings, Tls
from fracas_server.tokens import Tokens
from fracas_server.web.origins import read_origin
from fracas_sim import limits
from fracas_sim.hosts import DEFAULT_ADDRESS
from fracas_sim.scenario.encounter import BUILT_IN
from fracas_sim.scenario.inherit import shelve
from fracas_sim.scenario.problems import InvalidInput, Problems


class LogFormat(enum.StrEnum):
    TEXT = "text"
    JSON = "json"


def _setting(variable: str, metavar: str | None, text: str, *names: str, **more: Any) -> Any:
    return typer.Option(*names, envvar=f"FRACAS_{variable}", metavar=metavar, help=text, **more)


def _address(variable: str, text: str) -> Any:
    return _setting(variable, "HOST:PORT", text, f"--{variable.lower()}", parser=flags.address)


def _time(variable: str, text: str) -> Any:
    return _setting(variable, "SECONDS", text, parser=flags.seconds)


def serve(
    listen: Annotated[str, _address("LISTEN", "For gRPC. Port 0 takes any free one.")] = DEFAULT_ADDRESS,
    http: Annotated[str | None, _address("HTTP", "Also serve Connect and gRPC-Web, for browsers and curl.")] = None,
    origin: Annotated[
        list[str] | None, _setting("ORIGINS", "URL", "Let this origin's pages call --http. May be repeated.")
    ] = None,
    tokens: Annotated[
        str | None, _setting("TOKENS_FILE", "FILE", "Lines of NAME: TOKEN. FRACAS_TOKENS may hold them instead.")
    ] = None,
    allow_anonymous: Annotated[
        bool, _setting("ALLOW_ANONYMOUS", None, "Listen beyond loopback without tokens.", "--allow-anonymous")
    ] = False,
    tls_cert: Annotated[str | None, _setting("TLS_CERT", "FILE", "A PEM certificate chain, for every port.")] = None,
    tls_key: Annotated[str | None, _setting("TLS_KEY", "FILE", "Its PEM private key.")] = None,
    threads: Annotated[
        int | None, _setting("THREADS", "T", "Default: one for each core.", min=1, max=limits.THREADS)
    ] = None,
    cluster: Annotated[str | None, _setting("CLUSTER", "ADDRESS", "Play on this Dask scheduler.")] = None,
    bestiary: Bestiaries = None,
    store: Annotated[str | None, _setting("STORE", "FILE", "Where jobs are kept. Default: your data folder.")] = None,
    max_calls: Annotated[int, _setting("MAX_CALLS", "N", "Of each kind, for one caller.", min=1, max=256)] = 32,
    max_call_time: Annotated[float, _time("MAX_CALL_TIME", "How long a call may play.")] = 2 * limits.BUDGET_SECONDS,
    max_jobs: Annotated[int, _setting("MAX_JOBS", "N", "Stored jobs, for one caller.", min=0)] = 1_000,
    max_store: Annotated[int, _setting("MAX_STORE", "MIB", "Refuse new jobs past this size.", min=1)] = 4096,
    metrics: Annotated[str | None, _address("METRICS", "Serve /metrics for Prometheus.")] = None,
    log_format: Annotated[
        LogFormat, _setting("LOG_FORMAT", None, "Of standard error.", case_sensitive=False)
    ] = LogFormat.TEXT,
    grace: Annotated[float, _time("GRACE", "How long calls may go on after a signal to stop.")] = 10,
) -> None:
    """Serve the API until SIGINT or SIGTERM."""
    if bool(tls_cert) != bool(tls_key):
        session.fail("give both --tls-cert and --tls-key", session.REFUSED)
    if max_call_time <= 0:
        session.fail("--max-call-time must be above 0", session.REFUSED)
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
    except CannotServe as cause:
        session.fail(str(cause), session.REFUSED)
    _serve(settings, Inputs("", bestiary), cluster)


def _serve(settings: Settings, inputs: Inputs, cluster: str | None) -> None:
    with inputs.refusing():
        shelf = shelve(inputs.bestiaries, BUILT_IN, Problems())
    from fracas_server import serve as server
    from fracas_sim.run.hiring import cluster_at

    with inputs.refusing(), session.on_cluster(cluster):
        scheduler = None if cluster is None else cluster_at(cluster, is_lasting=True)
    try:
        server.serve(settings, shelf, scheduler)
    except CannotServe as cause:
        session.fail(str(cause))


def _read_origins(texts: list[str]) -> tuple[str, ...]:
    try:
        return tuple(read_origin(word) for text in texts for word in text.replace(",", " ").split())
    except InvalidInput as refused:
        session.fail(f"--origin: {refused}", session.REFUSED)


def _read_tokens(file: str | None) -> Tokens | None:
    """No error repeats what `--tokens` was given, in case that is a token."""
    from fracas_sim.scenario.text import read_file

    given = os.environ.get("FRACAS_TOKENS")
    try:
        if file is not None:
            return Tokens(read_file(Path(file).expanduser()))
        return None if given is None else Tokens(given)
    except InvalidInput as refused:
        source, [problem, *_] = "FRACAS_TOKENS" if file is None else "the file of --tokens", refused.problems
        session.fail(f"{source}{f', line {problem.line}' * bool(problem.line)}: {problem.message}", session.REFUSED)
