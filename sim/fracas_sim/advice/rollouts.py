"""Plays options to the end of the fight. A fight's number gives the same dice, turn by turn, after every option."""

import time
from collections import deque
from collections.abc import Sequence
from typing import Any, Final

import numpy as np
from numpy.typing import NDArray

from fracas_sim.advice.options import Option
from fracas_sim.advice.position import Position
from fracas_sim.cancellation import Cancel
from fracas_sim.execution.thread_pool import PausableTask, ThreadPool, run_pausable
from fracas_sim.execution.time_slices import actions_per_slice
from fracas_sim.kernel.compiler import loader
from fracas_sim.kernel.compiler.structs import bytes_of, resize
from fracas_sim.kernel.model.enums import Status
from fracas_sim.kernel.model.plans import FULL_STRENGTH, TrialResult
from fracas_sim.kernel.model.state import Fight, copy_setup

MAX_RESULTS: Final = 1 << 18  # Callers ask for no more than about this many at once.

_CHUNK_FIGHTS = 512
_TURN_PENALTY = 1e-5  # Of a whole side's strength, so that a sure win is not put off.

_Chunk = tuple[Option, int, NDArray[Any]]  # An option, its first fight, and where the results go.


class Rollouts:
    def __init__(self, position: Position, seed: int, pool: ThreadPool, threads: int, cancel: Cancel) -> None:
        self._position, self._seed, self._pool, self._cancel = position, seed, pool, cancel
        self._threads, self._budget = min(threads, pool.threads), actions_per_slice(position.template)
        self._records = list[Fight]()
        self._fights, self._seconds = 0, list[float]()  # Played so far, and for each record its time in the kernel.

    @property
    def fights_per_second(self) -> float:
        """On all its threads. It leaves out waiting for a thread, which can take far longer than a fight."""
        return self._threads * self._fights / max(1e-6, sum(self._seconds))

    def play(self, options: Sequence[Option], fights: range) -> tuple[NDArray[np.bool_], NDArray[np.float64]]:
        """For each option and fight: whether the actor's side won, and its lead in strength, from -1 to 1."""
        results, side = np.zeros((len(options), len(fights)), np.dtype(TrialResult)), self._position.side
        size = min(_CHUNK_FIGHTS, -(-results.size // self._threads))
        chunks = deque(
            (option, fights[at], row[at : at + size])
            for option, row in zip(options, results, strict=True)
            for at in range(0, len(fights), size)
        )
        self._records += (self._new_record() for _ in range(min(self._threads, len(chunks)) - len(self._records)))
        self._seconds += [0.0] * (len(self._records) - len(self._seconds))
        tasks = (self._play_chunks(number, chunks) for number in range(len(self._records)))
        run_pausable(tasks, self._pool, self._threads, self._cancel)
        self._fights += results.size
        strengths, won = results["strength"][..., : self._position.template.setup.sides], results["winner"] == side
        lead = (strengths[..., side] - np.delete(strengths, side, -1).max(-1)) / FULL_STRENGTH
        return won, lead - _TURN_PENALTY * won * results["turns"]

    def _new_record(self) -> Fight:
        fight = copy_setup(self._position.template)
        fight.now.seed, fight.opening.actor = self._seed, self._position.actor
        resize(fight.trials, results=_CHUNK_FIGHTS)
        return fight

    def _play_chunks(self, record: int, chunks: deque[_Chunk]) -> PausableTask:
        """The threads share the queue."""
        fight = self._records[record]
        now, results = fight.now, np.frombuffer(bytes_of(fight.trials.results), np.dtype(TrialResult))
        while True:
            try:
                option, first, wanted = chunks.popleft()
            except IndexError:
                return
            resize(fight.opening, actions=len(option))
            for stored, step in zip(fight.opening.actions, option, strict=True):
                stored.kind, stored.target, stored.slot, stored.x, stored.y = step
            fight.trials.first, now.number, now.last_number, status = first, first, first + len(wanted), Status.PAUSED
            while status != Status.DONE:
                now.budget, began = self._budget, time.perf_counter()
                status = loader.play(fight)
                self._seconds[record] += time.perf_counter() - began
                yield
            wanted[:] = results[: len(wanted)]
