"""Who plays bundles of work."""

from collections.abc import Generator
from concurrent.futures import Future
from typing import Protocol

from fracas_sim.cancelling import Cancel, Cancelled
from fracas_sim.run.threads import Workers
from fracas_sim.run.work import Bundle, Played, play_bundle


class ClusterError(ConnectionError):
    """The cluster cannot play: it is out of reach, or has no worker that will do."""


class TaskFailed(ClusterError):
    """A task kept raising errors or killing its workers, so waiting for the cluster would not help."""


class Crew(Protocol):
    @property
    def obstacle(self) -> str:
        """Why it is waiting and cannot play, or else empty."""

    @property
    def seconds(self) -> float:
        """How long a bundle should take."""

    def room(self) -> int:
        """How many bundles to have under way. It is asked many times a second, and may raise `ClusterError`."""

    def submit(self, bundle: Bundle, cancel: Cancel) -> Future[Played]:
        """When the result is no longer wanted, `cancel` is set and the future is cancelled."""


class Threads:
    """This process's pool. A bundle goes to the back of the queue whenever other work is waiting."""

    seconds = 0.1
    obstacle = ""

    def __init__(self, workers: Workers, threads: int | None = None) -> None:
        self._workers, self._threads = workers, min(threads or workers.threads, workers.threads)

    def room(self) -> int:
        return self._threads

    def submit(self, bundle: Bundle, cancel: Cancel) -> Future[Played]:
        played = Future[Played]()
        played.set_running_or_notify_cancel()
        self._workers.submit(self._take_turn, play_bundle(bundle, cancel), played, cancel)
        return played

    def _take_turn(self, steps: Generator[None, None, Played], played: Future[Played], cancel: Cancel) -> None:
        try:
            while not cancel.is_set():
                next(steps)
                if self._workers.is_sought():
                    self._workers.submit(self._take_turn, steps, played, cancel)
                    return
            raise Cancelled
        except StopIteration as end:
            played.set_result(end.value)
        except BaseException as error:
            played.set_exception(error)
