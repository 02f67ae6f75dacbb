"""Cooperative cancellation of long-running work."""

import threading


class Cancelled(Exception):
    """The caller cancelled the work."""


class Cancel(threading.Event):
    """Set by the caller, and checked by the work every few milliseconds."""

    def check(self) -> None:
        if self.is_set():
            raise Cancelled
