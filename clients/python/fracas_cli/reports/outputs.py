"""`--json`, `--html` and `--csv`. Output files are checked before any fight is played."""

import contextlib
import importlib.util
import io
import os
import secrets
import shutil
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import BinaryIO, TextIO

from google.protobuf.message import Message

from fracas_cli import output
from fracas_cli.exit_codes import FAILED, INVALID, fail
from fracas_cli.reports.model import Result


class Outputs:
    """`inputs` are the files that the command reads, which a report must not replace."""

    def __init__(
        self,
        html: str | None,
        csv: str | None,
        inputs: Iterable[str | os.PathLike[str]] = (),
        as_json: bool = False,
        *,
        has_charts: bool = True,
    ) -> None:
        self._as_json = as_json
        self._targets = {flag: name for flag, name in (("--html", html), ("--csv", csv)) if name is not None}
        self.flags = sorted(self._targets)
        if [html, csv, "-" if as_json else None].count("-") > 1:
            fail("only one of --json, --html and --csv can go to standard output", INVALID)
        if html is not None and has_charts and importlib.util.find_spec("matplotlib") is None:
            fail("--html needs matplotlib; install the plots extra: pip install '.[plots]'", INVALID)
        self._files = {flag: _resolve(name) for flag, name in self._targets.items() if name != "-"}
        if len(set(self._files.values())) < len(self._files):
            fail("--html and --csv name the same file", INVALID)
        self._check_not_inputs(inputs)
        for flag, file in self._files.items():
            with self._exit_on_os_error(flag, INVALID):
                _check_writable(file)

    def emit(self, result: Result, wrapper: Message | None = None) -> None:
        """Print the result and write its reports, even if the pipe has closed. `--json` prints `wrapper`, if given."""
        try:
            if self._as_json:
                output.print_json(result if wrapper is None else wrapper)
            elif "-" not in self._targets.values():
                from fracas_cli.reports.terminal.render import print_result

                print_result(result)
        finally:
            self._write(result)

    @contextlib.contextmanager
    def open(self, flag: str) -> Iterator[TextIO]:
        """The file that the flag names, or standard output."""
        with self._exit_on_os_error(flag, FAILED), _open_atomically(self._files.get(flag)) as stream:
            text = io.TextIOWrapper(stream, encoding="utf-8", newline="")
            try:
                yield text
            finally:
                text.detach()

    def _check_not_inputs(self, inputs: Iterable[str | os.PathLike[str]]) -> None:
        for name in inputs:
            for flag, file in self._files.items():
                with contextlib.suppress(OSError, ValueError, AttributeError):
                    read = os.fstat(sys.stdin.fileno()) if name == "-" else _resolve(name).stat()
                    if file.is_file() and os.path.samestat(read, file.stat()):
                        fail(f"{flag} {self._targets[flag]}: this is an input of the command", INVALID)

    def _write(self, result: Result) -> None:
        for flag in self.flags:
            with self.open(flag) as text:
                if flag == "--html":
                    from fracas_cli.reports.html.page import write_page

                    write_page(result, text)
                else:
                    from fracas_cli.reports.csv.writer import write_csv

                    write_csv(result, text)

    @contextlib.contextmanager
    def _exit_on_os_error(self, flag: str, code: int) -> Iterator[None]:
        try:
            yield
        except BrokenPipeError:
            raise  # The pipe's reader has exited, and typer ends quietly.
        except OSError as error:
            cause = "its folder does not exist" if isinstance(error, FileNotFoundError) else error.strerror
            fail(f"{flag} {self._targets[flag]}: the file cannot be written: {cause}", code)


def _resolve(name: str | os.PathLike[str]) -> Path:
    """Follow symlinks, so that the target is replaced and not the link. A device or a pipe keeps its name."""
    file = Path(os.path.expanduser(name))  # noqa: PTH111 - it never raises
    return file if _is_stream(file) else Path(os.path.realpath(file))


def _is_stream(file: Path) -> bool:
    return os.path.exists(file) and not (file.is_file() or file.is_dir())  # noqa: PTH110 - it never raises


def _temporary_path(file: Path) -> Path:
    return file.with_name(f".fracas-{secrets.token_hex(6)}.part")


def _check_writable(file: Path) -> None:
    if _is_stream(file):
        return
    with contextlib.suppress(FileNotFoundError):
        os.close(os.open(file, os.O_WRONLY))
    temporary = _temporary_path(file)
    temporary.touch(exist_ok=False)
    temporary.unlink()


@contextlib.contextmanager
def _open_atomically(file: Path | None) -> Iterator[BinaryIO]:
    """A regular file is replaced only once the new one is complete, so a failure leaves the old one."""
    if file is None:
        sys.stdout.flush()
        yield sys.stdout.buffer
    elif _is_stream(file):
        with file.open("wb") as stream:
            yield stream
    else:
        temporary = _temporary_path(file)
        try:
            with temporary.open("xb") as stream:
                if file.exists():
                    shutil.copymode(file, temporary)
                yield stream
            temporary.replace(file)
        finally:
            temporary.unlink(missing_ok=True)
