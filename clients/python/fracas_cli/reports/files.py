"""`--json`, `--html` and `--csv`. What could stop a report is found before any fight is played."""

import contextlib
import importlib.util
import io
import os
import secrets
import shutil
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import BinaryIO

from google.protobuf.message import Message

from fracas.v1.estimate_pb2 import Estimate
from fracas.v1.findings_pb2 import StudyResult
from fracas.v1.tournament_pb2 import Tournament
from fracas_cli import output, session

Result = Estimate | Tournament | StudyResult


class Reports:
    """`inputs` are the files that the command reads, which a report must not replace."""

    def __init__(
        self, html: str | None, csv: str | None, inputs: Iterable[str | os.PathLike[str]] = (), as_json: bool = False
    ) -> None:
        self._as_json = as_json
        self._targets = {flag: name for flag, name in (("--html", html), ("--csv", csv)) if name is not None}
        if [html, csv, "-" if as_json else None].count("-") > 1:
            session.fail("only one of --json, --html and --csv can go to standard output", session.REFUSED)
        if html is not None and importlib.util.find_spec("matplotlib") is None:
            session.fail("--html needs matplotlib; install the plots extra: pip install '.[plots]'", session.REFUSED)
        self._files = {flag: _real(name) for flag, name in self._targets.items() if name != "-"}
        if len(set(self._files.values())) < len(self._files):
            session.fail("--html and --csv name the same file", session.REFUSED)
        self._protect(inputs)
        for flag, file in self._files.items():
            with self._naming(flag, session.REFUSED):
                _try_writing(file)

    @property
    def flags(self) -> list[str]:
        return sorted(self._targets)

    def deliver(self, result: Result, within: Message | None = None) -> None:
        """Print the result and write its reports, even if the reader has gone. `--json` prints `within`, if given."""
        try:
            if self._as_json:
                output.print_json(result if within is None else within)
            elif "-" not in self._targets.values():
                from fracas_cli.reports.terminal import print_result

                print_result(result)
        finally:
            self._write(result)

    def _protect(self, inputs: Iterable[str | os.PathLike[str]]) -> None:
        for name in inputs:
            for flag, file in self._files.items():
                with contextlib.suppress(OSError, ValueError, AttributeError):
                    read = os.fstat(sys.stdin.fileno()) if name == "-" else _real(name).stat()
                    if file.is_file() and os.path.samestat(read, file.stat()):
                        session.fail(f"{flag} {self._targets[flag]}: this is an input of the command", session.REFUSED)

    def _write(self, result: Result) -> None:
        for flag in self.flags:
            with self._naming(flag, session.FAILED), _opened(self._files.get(flag)) as stream:
                text = io.TextIOWrapper(stream, encoding="utf-8", newline="")
                try:
                    if flag == "--html":
                        from fracas_cli.reports.page import write_page

                        write_page(result, text)
                    else:
                        from fracas_cli.reports.spreadsheet import write_csv

                        write_csv(result, text)
                finally:
                    text.detach()

    @contextlib.contextmanager
    def _naming(self, flag: str, code: int) -> Iterator[None]:
        try:
            yield
        except BrokenPipeError:
            raise  # The reader has seen enough, and typer ends quietly.
        except OSError as error:
            cause = "its folder does not exist" if isinstance(error, FileNotFoundError) else error.strerror
            session.fail(f"{flag} {self._targets[flag]}: the file cannot be written: {cause}", code)


def _real(name: str | os.PathLike[str]) -> Path:
    """Where a link leads, so that the link itself stays. A device or a pipe keeps its name."""
    file = Path(os.path.expanduser(name))  # noqa: PTH111 - it never raises
    return file if _is_a_stream(file) else Path(os.path.realpath(file))


def _is_a_stream(file: Path) -> bool:
    return os.path.exists(file) and not (file.is_file() or file.is_dir())  # noqa: PTH110 - it never raises


def _draft_of(file: Path) -> Path:
    return file.with_name(f".fracas-{secrets.token_hex(6)}.part")


def _try_writing(file: Path) -> None:
    if _is_a_stream(file):
        return
    with contextlib.suppress(FileNotFoundError):
        os.close(os.open(file, os.O_WRONLY))
    draft = _draft_of(file)
    draft.touch(exist_ok=False)
    draft.unlink()


@contextlib.contextmanager
def _opened(file: Path | None) -> Iterator[BinaryIO]:
    """A file takes its place only once it is whole, so a failure leaves what was there."""
    if file is None:
        sys.stdout.flush()
        yield sys.stdout.buffer
    elif _is_a_stream(file):
        with file.open("wb") as stream:
            yield stream
    else:
        draft = _draft_of(file)
        try:
            with draft.open("xb") as stream:
                if file.exists():
                    shutil.copymode(file, draft)
                yield stream
            draft.replace(file)
        finally:
            draft.unlink(missing_ok=True)
