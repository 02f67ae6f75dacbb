"""A private `fracas serve` on a free loopback port, for the demo, the benchmarks and the tests."""

import contextlib
import os
import re
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator, Mapping, Sequence

FRACAS = (sys.executable, "-m", "fracas_cli")


class LocalServer:
    """A child process, with the lines that it has written to stderr."""

    def __init__(self, command: Sequence[str], env: Mapping[str, str], echo: bool = False) -> None:
        self.process, self.address = subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=env), ""
        self.log: list[str] = []
        self._log_changed, self._ended, self._echo = threading.Condition(), False, echo
        threading.Thread(target=self._read_log, daemon=True).start()

    def wait_for(self, pattern: str, seconds: float = 300) -> re.Match[str]:
        """The first line of the log that matches."""

        def first() -> re.Match[str] | None:
            return next(filter(None, (re.search(pattern, line) for line in self.log)), None)

        with self._log_changed:
            self._log_changed.wait_for(lambda: first() or self._ended, seconds)
            if found := first():
                return found
        raise RuntimeError(f"the server never logged {pattern!r}:\n{''.join(self.log[-20:])}")

    @property
    def http_address(self) -> str:
        """For a server started with `--http`."""
        return self.wait_for(r"listening .*\bhttp=(\S+)")[1]

    def _read_log(self) -> None:
        assert self.process.stderr is not None
        with self.process.stderr as lines:
            for line in lines:
                if self._echo:
                    print(line, end="", file=sys.stderr)
                with self._log_changed:
                    self.log.append(line)
                    self._log_changed.notify_all()
        with self._log_changed:
            self._ended = True
            self._log_changed.notify_all()


@contextlib.contextmanager
def local_server(
    *flags: str,
    command: Sequence[str] = FRACAS,
    until: str = "serving",
    echo: bool = False,
    env: Mapping[str, str] | None = None,
) -> Iterator[LocalServer]:
    """Unless `--store` is given, jobs go to a temporary store, and never to the user's."""
    folder = tempfile.TemporaryDirectory()
    env = {**(os.environ if env is None else env), "FRACAS_STORE": f"{folder.name}/jobs.sqlite"}
    server = LocalServer([*command, "serve", "--listen", "127.0.0.1:0", *flags], env, echo)
    try:
        server.address = server.wait_for(rf'^(?=.*\b{until}\b).*\baddress[=": ]+([^\s"]+)')[1]  # Text or JSON.
        yield server
    finally:
        server.process.terminate()
        with contextlib.suppress(subprocess.TimeoutExpired):
            server.process.wait(30)
        server.process.kill()
        server.process.wait()
        folder.cleanup()
