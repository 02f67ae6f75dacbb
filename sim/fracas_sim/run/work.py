"""Work that can be cut anywhere, played anywhere, and added up again to the same sums."""

import os
import threading
import time
from collections.abc import Generator, Hashable
from typing import Any, Generic, NamedTuple, Protocol, Self, TypeVar

from fracas_sim.cancelling import Cancel
from fracas_sim.scenario.problems import InvalidInput

_GROWTH = 32  # From one step's fights to the next's. A step is never cut short, and the first is one fight.
_IDLE_PLAYERS = 2 * (os.cpu_count() or 1) + 2


class Sums(Protocol):
    """What an unbroken stretch of fights came to."""

    def followed_by(self, later: Self) -> Self: ...
    def to_bytes(self) -> bytes: ...


S = TypeVar("S", bound=Sums)
S_co = TypeVar("S_co", bound=Sums, covariant=True)


class Player(Protocol[S_co]):
    """Work that is ready to play. One thread has it at a time."""

    def play(self, start: int, stop: int) -> Generator[None, None, S_co]:
        """Fights `start` to `stop` - 1, with a pause every few milliseconds."""


class Work(Hashable, Protocol[S_co]):
    """A frozen dataclass of bytes and numbers. It crosses to other machines, and its `repr` names it in a ledger."""

    @property
    def weight(self) -> int:
        """How many fights each of its numbers stands for."""

    def open(self, cancel: Cancel) -> Player[S_co]:
        """Raises `InvalidInput` if it cannot be played."""

    def from_bytes(self, data: bytes) -> S_co: ...


class Portion(NamedTuple, Generic[S]):
    """Fights `start` to `stop` - 1 of some work."""

    work: Work[S]
    start: int
    stop: int


class Bundle(NamedTuple):
    """What a thread or a machine takes at once. Whatever it has not begun after `seconds`, it hands back."""

    portions: list[Portion[Any]]
    seconds: float


class Played(NamedTuple):
    """For the first portions of a bundle, how far each got, and its sums or its refusal."""

    stops: list[int]
    sums: list[Any]
    seconds: float  # Spent on fights, and not on opening or waiting.


def play_bundle(bundle: Bundle, cancel: Cancel) -> Generator[None, None, Played]:
    """It always plays something, and pauses every few milliseconds."""
    playing, opening, stops, results = _Clock(), 0.0, list[int](), list[Any]()
    for work, start, stop in bundle.portions:
        if stops and playing.seconds + opening >= bundle.seconds:
            break
        began, player = time.perf_counter(), _open(work, cancel)
        opening += time.perf_counter() - began
        yield
        if isinstance(player, InvalidInput):
            stops.append(stop)
            results.append(player)
            continue
        sums, step = None, 1
        while start < stop and (sums is None or playing.seconds < bundle.seconds):
            began, end = playing.seconds, min(stop, start + step)
            more = yield from playing.time(player.play(start, end))
            fits = (end - start) * (bundle.seconds - playing.seconds) / (playing.seconds - began + 1e-9)
            sums, start = more if sums is None else sums.followed_by(more), end
            step = max(1, min(step * _GROWTH, int(fits)))
        _keep(work, player, cancel)
        stops.append(start)
        results.append(sums)
    return Played(stops, results, playing.seconds)


class _Clock:
    """Counts the time between pauses."""

    seconds = 0.0

    def time(self, steps: Generator[None, None, S]) -> Generator[None, None, S]:
        while True:
            began = time.perf_counter()
            try:
                next(steps)
            except StopIteration as end:
                return end.value  # type: ignore[no-any-return]
            finally:
                self.seconds += time.perf_counter() - began
            yield


# Long work comes back bundle after bundle, and opening it is expensive. Each is kept with the `Cancel` of its run.
_idle: list[tuple[Work[Any], Player[Any], Cancel]] = []
_lock = threading.Lock()


def _open(work: Work[S], cancel: Cancel) -> Player[S] | InvalidInput:
    with _lock:
        for place, (known, _player, _cancel) in enumerate(_idle):
            if known == work:
                return _idle.pop(place)[1]
    try:
        return work.open(cancel)
    except InvalidInput as refused:
        return refused.with_traceback(None)  # Its frames hold the whole scenario.


def _keep(work: Work[S], player: Player[S], cancel: Cancel) -> None:
    with _lock:
        _idle.append((work, player, cancel))
    release_finished_work()


def release_finished_work() -> None:
    """Free the memory of the runs that have ended."""
    with _lock:
        _idle[:] = [idle for idle in _idle if not idle[2].is_set()][-_IDLE_PLAYERS:]
