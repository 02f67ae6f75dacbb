"""Splits fight ranges into tasks by their measured cost, submits them, and merges results that arrive in any order."""

import math
import time
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from typing import Any, NamedTuple

from fracas_sim.cancellation import Cancel
from fracas_sim.errors import InvalidInput
from fracas_sim.execution.backend import Backend
from fracas_sim.execution.checkpoints import CheckpointStore, checkpoint_key
from fracas_sim.execution.work import STEP_GROWTH, FightRange, Task, TaskResult, release_finished_work

MAX_PENDING = 20_000  # Ranges that are read but not yet reported, because an earlier one is unfinished.

_PREPARE_SECONDS = 0.003  # Roughly the time to validate and pack a scenario.
_MAX_READ_SECONDS = 0.01  # Ranges can be expensive to generate, and the backend needs tasks meanwhile.
_MIN_TASK_FRACTION = 1 / 32  # Of a full-length task.
_MAX_PROBE_TASKS = 8  # Tasks in flight until the cost of a fight has been measured.


class RangeProgress:
    """The results so far of one fight range. `sums` covers the fights from its start up to `reached`."""

    def __init__(self, fights: FightRange[Any], store: CheckpointStore | None) -> None:
        self._stop, self._store, self._key = fights.stop, store, b"" if store is None else checkpoint_key(fights)
        self.reached = fights.start
        self.sums: Any = None
        self.error: InvalidInput | None = None
        self._out_of_order: dict[int, tuple[int, Any]] = {}  # From start to (stop, sums).
        if store is not None and (saved := store.read(self._key)):
            self.reached, self.sums = saved[0], fights.work.from_bytes(saved[1])

    @property
    def is_done(self) -> bool:
        return self.reached >= self._stop or self.error is not None

    def add(self, start: int, stop: int, sums: Any) -> None:
        """Adjacent results are merged at once, so that few are kept."""
        if stop in self._out_of_order:
            stop, later = self._out_of_order.pop(stop)
            sums = sums.followed_by(later)
        if start == self.reached:
            self.reached, self.sums = stop, sums if self.sums is None else self.sums.followed_by(sums)
            if self._store is not None:
                self._store.write(self._key, stop, self.sums.to_bytes())
            return
        for before, (end, earlier) in self._out_of_order.items():
            if end == start:
                start, sums = before, earlier.followed_by(sums)
                break
        self._out_of_order[start] = stop, sums


class Chunk(NamedTuple):
    """A part of a fight range, with the progress that its result is added to."""

    progress: RangeProgress
    range: FightRange[Any]

    @property
    def fights(self) -> int:
        return (self.range.stop - self.range.start) * self.range.work.weight

    def between(self, start: int, stop: int) -> "Chunk":
        return Chunk(self.progress, FightRange(self.range.work, start, stop))


class CostModel:
    """A moving average of the time that a fight takes."""

    def __init__(self, prepare_seconds: float = _PREPARE_SECONDS) -> None:
        self.prepare_seconds, self.is_known, self._fights, self._seconds = prepare_seconds, False, 0.0, 0.0

    def add(self, fights: int, seconds: float) -> None:
        if fights:
            self.is_known, self._fights, self._seconds = True, self._fights / 2 + fights, self._seconds / 2 + seconds

    def seconds_for(self, fights: int) -> float:
        return fights * self._seconds / self._fights if self.is_known else math.inf if fights else 0.0


class Scheduler:
    """Not thread-safe. Setting `stop` makes its tasks on threads give up."""

    def __init__(self, backend: Backend, costs: CostModel, stop: Cancel, store: CheckpointStore | None = None) -> None:
        self._backend, self._costs, self._stop, self._store = backend, costs, stop, store
        self.min_fights = 0  # If the caller knows how many fights are worth a task: the size of the first ones.
        self.pending = deque[RangeProgress]()  # In order. The caller removes each one after reporting it.
        self._queue, self._queued_fights = deque[Chunk](), 0
        self.running: dict[Future[TaskResult], list[Chunk]] = {}

    def add(self, fights: FightRange[Any]) -> RangeProgress:
        self.pending.append(progress := RangeProgress(fights, self._store))
        if not progress.is_done:
            self._queue.append(chunk := Chunk(progress, fights._replace(start=progress.reached)))
            self._queued_fights += chunk.fights
        return progress

    def read_ahead(self, ranges: Iterator[FightRange[Any]], seconds: float) -> bool:
        """Add ranges until that much work is queued. Returns False if it stopped early, and should be called again."""
        until = time.monotonic() + _MAX_READ_SECONDS
        while (self._backlog() < seconds and len(self.pending) < MAX_PENDING) or not self.pending:
            if (fights := next(ranges, None)) is None:
                break
            if self.add(fights).is_done and self.pending[0].is_done:
                return False  # Otherwise a resumed job would hold all of its checkpoints in memory.
            if time.monotonic() > until:
                return False
        return True

    def submit_tasks(
        self, seconds: float, capacity: int, on_done: Callable[[Future[TaskResult]], None], taken: int = 0
    ) -> None:
        """Fill the capacity that is not `taken` with tasks of about that length. Pass each finished one to `record`."""
        limit = (capacity if self._costs.is_known else min(capacity, _MAX_PROBE_TASKS)) - taken
        # Until fights have been timed, `min_fights` is a guess, and they may be far longer than it assumes.
        first_step = self.min_fights * STEP_GROWTH if self._costs.is_known else self.min_fights // STEP_GROWTH
        while len(self.running) < limit and (chunks := self._take_chunks(seconds, capacity)):
            task = Task([chunk.range for chunk in chunks], 2 * seconds, max(1, first_step))
            self.running[future := self._backend.submit(task, self._stop)] = chunks
            future.add_done_callback(on_done)

    def record(self, future: Future[TaskResult]) -> None:
        """Merge a task's sums, and requeue the fights that it had no time for. Raises the task's exception."""
        chunks, result = self.running.pop(future), future.result()
        fights, unplayed = 0, list[Chunk]()
        for chunk, reached, sums in zip(chunks, result.stops, result.sums, strict=False):
            _, start, stop = chunk.range
            if isinstance(sums, InvalidInput):
                chunk.progress.error = sums
            else:
                chunk.progress.add(start, reached, sums)
                fights += chunk.between(start, reached).fights
                unplayed.append(chunk.between(reached, stop))
        for chunk in reversed(unplayed + chunks[len(result.stops) :]):
            self._requeue(chunk)
        self._costs.add(fights, result.seconds)

    def close(self) -> None:
        self._stop.set()
        while self.running:
            self.running.popitem()[0].cancel()
        release_finished_work()

    def _take_chunks(self, seconds: float, capacity: int) -> list[Chunk]:
        """About that much work, or less near the end, so that all threads finish together."""
        seconds = min(seconds, max(seconds * _MIN_TASK_FRACTION, self._backlog() / capacity))
        chunks: list[Chunk] = []
        while self._queue:
            chunk = self._queue.popleft()
            self._queued_fights -= chunk.fights
            if chunk.progress.error is not None:
                continue
            (_, start, stop), cost = chunk.range, self._costs.seconds_for(chunk.fights)
            if cost > 1.5 * seconds:
                size = int((stop - start) * seconds / cost) if self._costs.is_known else self.min_fights
                # Only a task's first range is split, since each piece has to be prepared.
                split = start if chunks else min(stop, start + max(1, size))
                self._requeue(chunk.between(split, stop))
                return chunks or [chunk.between(start, split)]
            chunks.append(chunk)
            if (seconds := seconds - cost - self._costs.prepare_seconds) <= 0:
                break
        return chunks

    def _requeue(self, chunk: Chunk) -> None:
        if chunk.range.start < chunk.range.stop:
            self._queue.appendleft(chunk)
            self._queued_fights += chunk.fights

    def _backlog(self) -> float:
        return self._costs.seconds_for(self._queued_fights) + len(self._queue) * self._costs.prepare_seconds
