"""One stream of structured logs on standard error, for our events and the libraries' warnings alike."""

import contextlib
import logging
import sys

import structlog
from structlog.typing import Processor

log: structlog.typing.FilteringBoundLogger = structlog.get_logger()


class _Writer(structlog.WriteLogger):
    """A full disk or a closed pipe loses the line, and does not fail the call or the job that wrote it."""

    def msg(self, message: str) -> None:
        with contextlib.suppress(OSError):
            super().msg(message)

    info = warning = error = exception = msg


def configure_logging(as_json: bool) -> None:
    chain: list[Processor] = [structlog.processors.add_log_level, structlog.processors.TimeStamper("iso", utc=True)]
    chain.append(structlog.processors.format_exc_info)  # As plain text, so with no variables and no tokens.
    renderer: Processor = structlog.processors.JSONRenderer()
    if not as_json:
        renderer = structlog.dev.ConsoleRenderer(
            colors=sys.stderr.isatty(), pad_event_to=0, exception_formatter=structlog.dev.plain_traceback
        )
    structlog.configure(
        processors=[*chain, renderer], logger_factory=lambda: _Writer(sys.stderr), cache_logger_on_first_use=True
    )
    handler = logging.StreamHandler()
    handler.setFormatter(structlog.stdlib.ProcessorFormatter(renderer, foreign_pre_chain=chain))
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.captureWarnings(True)
    dask = logging.getLogger("distributed")  # Importing it installs its own handler and format.
    dask.handlers, dask.propagate = [], True
    dask.setLevel(logging.WARNING)
