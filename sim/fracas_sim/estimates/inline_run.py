"""Plays a few fights on the calling thread, where starting another thread would take longer than they do."""

from collections.abc import Iterator

from fracas_sim.cancellation import Cancel
from fracas_sim.execution.fights_work import FightsWork
from fracas_sim.execution.totals import Totals


class InlineRun:
    """Like `EstimateRun`, for a run with no time budget that a scheduler would make a single task."""

    def __init__(self, work: FightsWork, cancel: Cancel) -> None:
        self._prepared = work.open(cancel)
        self.totals: Totals | None = None

    def play(self, goal: int, _deadline: float, *, at_least_one: bool = True) -> Iterator[None]:
        """Play on to `goal` fights in all. Yields after each time slice but the last."""
        more = yield from self._prepared.play(self.totals.stop if self.totals else 0, goal)
        self.totals = self.totals.followed_by(more) if self.totals else more

    def close(self) -> None:
        """Nothing is left running."""
