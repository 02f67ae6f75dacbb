"""Runs unlike pieces of work on the pool of threads, taking turns with whatever else wants them."""

from collections.abc import Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait

from fracas_sim.cancelling import Cancel
from fracas_sim.run.threads import REPORT_SECONDS, Workers

Work = Iterator[None]
"""It pauses every few milliseconds, and may go on in another thread."""


def share_out(pieces: Iterable[Work], workers: Workers, threads: int, cancel: Cancel) -> None:
    """Run every piece to its end. Each is made in this thread, and only once there is room for it."""
    running: dict[Future[bool], Work] = {}

    def wait_until_at_most(count: int) -> None:
        while len(running) > count:
            paused, _ = wait(running, REPORT_SECONDS, FIRST_COMPLETED)
            cancel.check()
            for turn in paused:
                work = running.pop(turn)
                if not turn.result():
                    running[workers.submit(_take_turn, work, workers, cancel)] = work

    for piece in pieces:
        wait_until_at_most(min(threads, workers.threads) - 1)
        running[workers.submit(_take_turn, piece, workers, cancel)] = piece
    wait_until_at_most(0)


def _take_turn(work: Work, workers: Workers, cancel: Cancel) -> bool:
    """Whether it has ended."""
    return not any(cancel.is_set() or workers.is_sought() for _pause in work)
