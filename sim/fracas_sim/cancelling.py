"""How long work learns that its caller has given up."""

import threading


class Cancelled(Exception):
    """The caller gave up."""


class Cancel(threading.Event):
    """Set by the caller, and checked by the work every few milliseconds."""

    def check(self) -> None:
        if self.is_set():
            raise Cancelled
