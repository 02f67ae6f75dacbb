"""Plays a batch with logging on, and holds each fight's events until its agents are shown them."""

from collections import deque
from collections.abc import Generator, Iterator

import numpy as np

from fracas.v1.agent_pb2 import Ending, Observation
from fracas_sim.execution.fight_batch import FightBatch
from fracas_sim.kernel.compiler.structs import resize
from fracas_sim.kernel.model.batch import Command
from fracas_sim.replays import playback
from fracas_sim.replays.events import EventDecoder, Fields
from fracas_sim.scenario.pack.names import Names
from fracas_sim.tournaments import limits
from fracas_sim.tournaments.lineups import Lineup

_ACTIONS_PER_READ = 32  # So that the log is rarely too short.
_ENTRIES_PER_PAUSE = 500


class _Unseen:
    """One side's latest events, each as a serialised `Observation`."""

    def __init__(self, max_bytes: int) -> None:
        self._events, self._max_bytes, self._bytes, self._left_out = deque[bytes](), max_bytes, 0, 0

    def add(self, event: bytes) -> None:
        self._events.append(event)
        self._bytes += len(event)
        while self._bytes > self._max_bytes:
            self._bytes, self._left_out = self._bytes - len(self._events.popleft()), self._left_out + 1

    def take(self) -> bytes:
        if self._left_out:
            self._events.append(Observation(events_left_out=self._left_out).SerializeToString())
        joined, self._bytes, self._left_out = b"".join(self._events), 0, 0
        self._events.clear()
        return joined


class EventFeed:
    """No side is given `fight_started`, which has the seed."""

    def __init__(self, lineup: Lineup, batch: FightBatch) -> None:
        self._batch, self._fight, names = batch, batch.fight, Names(lineup.encounter)
        self._decoders = [EventDecoder(lineup.encounter, batch.fight, names) for _ in batch.slots]
        self._unseen = [{side: _Unseen(self._max_bytes(lineup)) for side in lineup.agents} for _ in batch.slots]
        resize(self._fight, log=playback.INITIAL_LOG_LENGTH)

    @classmethod
    def bytes_per_slot(cls, lineup: Lineup) -> int:
        return len(lineup.agents) * cls._max_bytes(lineup)

    @staticmethod
    def _max_bytes(lineup: Lineup) -> int:
        return max(limits.MIN_EVENT_BYTES, limits.EVENT_BYTES_PER_COMBATANT * lineup.template.setup.count)

    def step_in_slices(self) -> Iterator[None]:
        """As the batch's own. The fights share one log, so each is played by itself."""
        for slot in np.flatnonzero(self._batch.slots["choice"] != Command.SKIP).tolist():
            saved = self._batch.save_slot(slot)
            reads, needed = yield from self._play(slot, 0)
            if needed:  # The dice are in the slot's snapshot, so the same step is played into a longer log.
                playback.check_log_length(needed)
                self._batch.restore_slot(slot, saved)
                resize(self._fight, log=needed)
                yield from self._play(slot, reads)
                resize(self._fight, log=playback.INITIAL_LOG_LENGTH)
            if self._fight.now.over:
                self._add(slot, self._decoders[slot].last_event())
        self._batch.clear_choices()

    def take(self, slot: int, side: int) -> bytes:
        """What that side has not been shown, as a serialised `Observation`."""
        return self._unseen[slot][side].take()

    def add_forfeit(self, slot: int, side: int, cause: str) -> None:
        self._batch.load(slot)
        self._add(slot, self._decoders[slot].last_event(side, cause))

    def ending_for(self, slot: int, side: int, ending: Ending) -> Ending:
        unseen = Observation.FromString(self.take(slot, side))
        own = Ending(side=side, events=unseen.events, events_left_out=unseen.events_left_out)
        own.MergeFrom(ending)
        return own

    def _play(self, slot: int, skipped: int) -> Generator[None, None, tuple[int, int]]:
        """Step one slot, decoding all but its first `skipped` reads of the log, and none from the first overflow on.

        Returns how many reads came before an overflow, and the length of log that would have none, or else 0.
        """
        fight, is_done, reads, needed = self._fight, False, 0, 0
        while not is_done:
            fight.logged = 0
            is_done = self._batch.play_slot(slot, _ACTIONS_PER_READ)
            if fight.logged > len(fight.log):
                needed = max(needed, fight.logged)
            elif not needed and (reads := reads + 1) > skipped:
                for entries, event in enumerate(self._decoders[slot].read_log(), 1):
                    if event:
                        self._add(slot, event)
                    if entries % _ENTRIES_PER_PAUSE == 0:
                        yield
            yield
        return reads, needed

    def _add(self, slot: int, event: Fields) -> None:
        fragment = Observation()
        fragment.events.add(**event)
        encoded = fragment.SerializeToString()
        for unseen in self._unseen[slot].values():
            unseen.add(encoded)
