"""Plays a run on a pool of threads, a slice at a time.

When other work is waiting, the next slice goes to the back of the pool's queue, so runs that share a pool take turns.
"""

import os
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

from fracas_sim.cancelling import Cancel
from fracas_sim.kernel import engine
from fracas_sim.kernel.state import Fight, copy_setup
from fracas_sim.run.slices import actions_per_slice
from fracas_sim.run.totals import Collector, Totals

REPORT_SECONDS = 0.1


def count_threads(wanted: int | None) -> int:
    """By default, one for each core that this process may use."""
    return wanted or (len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()) or 1


class Workers(ThreadPoolExecutor):
    """The threads that play fights."""

    def __init__(self, threads: int | None = None) -> None:
        self.threads = count_threads(threads)
        super().__init__(self.threads, thread_name_prefix="fracas-fights")

    def is_sought(self) -> bool:
        """Whether other work is waiting for a thread, or the pool is closing."""
        return self._shutdown or not self._work_queue.empty()


class _Lane:
    """One thread's share of a run: a record, and how many fights it gets through in a slice."""

    def __init__(self, template: Fight, seed: int, budget: int) -> None:
        self.fight = copy_setup(template)
        self.fight.now.seed = seed
        self.collector = Collector(self.fight)
        self.fights = self.actions = 0
        self.pace = budget // (100 * template.setup.count)  # A low first guess: 50 rounds, with 2 actions a turn.


class Run:
    """Fights 0, 1, 2 and so on of one scenario and seed. Only an unbroken stretch from fight 0 is ever reported."""

    def __init__(self, template: Fight, seed: int, workers: Workers, threads: int, cancel: Cancel) -> None:
        self._workers, self._cancel, self._budget = workers, cancel, actions_per_slice(template)
        self._template, self._seed = template, seed
        self._lanes: list[_Lane | None] = [None] * min(threads, workers.threads)
        self._changed = threading.Condition()
        self._stretches: list[Totals] = []
        self._claimed = self._goal = self._busy = 0
        self._deadline = float("inf")
        self._abandoned, self._at_least_one = False, True
        self._error: BaseException | None = None

    @property
    def totals(self) -> Totals | None:
        with self._changed:
            return self._stretches[0] if self._stretches and self._stretches[0].start == 0 else None

    def play(self, goal: int, deadline: float = float("inf"), *, at_least_one: bool = True) -> Iterator[None]:
        """Play on to `goal` fights in all, or to a deadline on the monotonic clock. Yields ten times a second.

        Fights that are unfinished at the deadline are dropped, but with `at_least_one` it waits for the first.
        """
        self._at_least_one = at_least_one
        self._goal, self._deadline, self._busy = goal, deadline, len(self._lanes)
        try:
            for place in range(len(self._lanes)):
                self._workers.submit(self._step, place)
            while not self._wait():
                yield
        except BaseException:
            self._abandoned = True
            raise
        if self._error is not None:
            raise self._error

    def _wait(self) -> bool:
        with self._changed:
            finished = self._changed.wait_for(lambda: self._busy == 0, REPORT_SECONDS)
        self._cancel.check()
        return finished

    def _step(self, place: int) -> None:
        try:
            while self._play_slice(place):
                if self._workers.is_sought():
                    self._workers.submit(self._step, place)
                    return
        except BaseException as error:
            if not self._abandoned:  # Otherwise nobody will read it, and its traceback would keep this run alive.
                self._error, self._abandoned = error, True
        with self._changed:
            self._busy -= 1
            if self._busy == 0:
                self._changed.notify()

    def _play_slice(self, place: int) -> bool:
        """Play one slice, and say whether there may be another."""
        out_of_time = time.monotonic() >= self._deadline and (self.totals is not None or not self._at_least_one)
        if self._abandoned or self._cancel.is_set() or out_of_time:
            return False
        lane = self._lanes[place] = self._lanes[place] or _Lane(self._template, self._seed, self._budget)
        now = lane.fight.now
        if now.number == now.last_number and not self._claim(lane):
            return False
        now.budget, first = self._budget, now.number
        engine.play(lane.fight)
        lane.actions += self._budget - now.budget
        if now.number > first:
            lane.fights += now.number - first
            lane.pace = lane.fights * self._budget // lane.actions
            self._merge(lane.collector.collect(first, now.number))
        return now.number < now.last_number or self._claimed < self._goal

    def _claim(self, lane: _Lane) -> bool:
        """Take the next fights: most of a slice's worth, and fewer near the end so that the threads finish together."""
        with self._changed:
            left = self._goal - self._claimed
            share = max(-(-left // len(self._lanes)), lane.pace // 12)
            fights = min(left, share, max(1, lane.pace * 7 // 8))
            lane.fight.now.number = self._claimed
            lane.fight.now.last_number = self._claimed = self._claimed + fights
            return fights > 0

    def _merge(self, new: Totals) -> None:
        """Join neighbouring stretches at once, so that no more are kept than there are threads."""
        with self._changed:
            joined: list[Totals] = []
            for stretch in sorted([*self._stretches, new], key=lambda stretch: stretch.start):
                if joined and joined[-1].stop == stretch.start:
                    joined[-1] = joined[-1].followed_by(stretch)
                else:
                    joined.append(stretch)
            self._stretches = joined
