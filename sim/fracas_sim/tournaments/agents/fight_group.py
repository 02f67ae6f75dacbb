"""A fixed group of an agent's fights, played in one `FightBatch` until the last has ended."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from fracas.v1.agent_pb2 import Answer, Ending
from fracas_sim.execution.agent_answers import AnswerSubmitter, IllegalAnswer
from fracas_sim.execution.fight_batch import FightBatch
from fracas_sim.kernel.model.batch import Command
from fracas_sim.kernel.model.setup import NONE
from fracas_sim.replays.recordings.answers import AnswerWriter
from fracas_sim.tournaments.agents.event_feed import EventFeed
from fracas_sim.tournaments.agents.forfeits import Forfeits
from fracas_sim.tournaments.agents.fragments import FragmentCache
from fracas_sim.tournaments.agents.observation import ObservationEncoder
from fracas_sim.tournaments.lineups import Lineup
from fracas_sim.tournaments.margins import HealthMargins
from fracas_sim.tournaments.outcomes import FightOutcomes
from fracas_sim.tournaments.recorder import AnswerStore

_MOVE = Command.MOVE.value
_OVERHEAD_SLOTS = 8  # A batch's own records and menu take about as much memory as this many slots.


class StreamState(NamedTuple):
    """What the groups of one stream share."""

    has_events: bool
    cache: FragmentCache
    answers: AnswerStore
    forfeits: Forfeits


class FightGroup:
    def __init__(
        self, lineup: Lineup, outcomes: FightOutcomes, indices: range, seed: int, first_id: int, stream: StreamState
    ) -> None:
        """Plays the fights at these `indices` of `outcomes`. The agent knows them by ids that count from `first_id`."""
        self.lineup, self._outcomes, self._indices, self._first_id = lineup, outcomes, indices, first_id
        self._batch, self._stream = FightBatch(lineup.template, lineup.agents.keys(), len(indices)), stream
        self._encoder, self._slots = ObservationEncoder(lineup, self._batch, stream.cache), self._batch.slots
        self._submitter, self._answers = (
            AnswerSubmitter(lineup.encounter, self._batch),
            [AnswerWriter() for _ in indices],
        )
        self._events = EventFeed(lineup, self._batch) if stream.has_events else None
        self._sides = self._slots["side"]
        self._observed = set[tuple[int, int]]()  # Slots and sides.
        self._moves = dict[int, str]()  # For each slot that is to move toward a square, the cause if that is rejected.
        self.bytes = len(indices) * self.bytes_per_slot(lineup, stream.has_events) + self._batch.pathfinding_bytes()
        self.bytes += _OVERHEAD_SLOTS * FightBatch.bytes_per_slot(lineup.template)
        self.waiting = dict.fromkeys(range(len(indices)))  # The slots of the unfinished fights, as an ordered set.
        self._slots["number"] = outcomes.numbers[indices.start : indices.stop]
        self._slots["seed"], self._slots["choice"] = seed, Command.START

    @staticmethod
    def bytes_per_slot(lineup: Lineup, has_events: bool) -> int:
        return FightBatch.bytes_per_slot(lineup.template) + has_events * EventFeed.bytes_per_slot(lineup)

    def fight_id(self, slot: int) -> int:
        return self._first_id + slot

    def step_in_slices(self) -> Iterator[None]:
        return (self._events or self._batch).step_in_slices()

    def observe(self, slot: int) -> bytes:
        side = self._sides.item(slot)
        self._observed.add((slot, side))
        observation = self._encoder.encode(slot, self.fight_id(slot))
        return observation + self._events.take(slot, side) if self._events else observation

    def submit_answer(self, slot: int, answer: Answer | None) -> list[Ending]:
        """Stores the answer for the batch's next step. Returns the fight's endings if it is illegal."""
        if answer is None:
            return self._forfeit(slot, "no answer was given")
        try:
            if self._submitter.submit(slot, answer) == _MOVE:
                self._moves[slot] = self._submitter.rejection(answer)
        except IllegalAnswer as cause:
            return self._forfeit(slot, str(cause))
        self._answers[slot].add(answer)
        return []

    def collect_endings(self) -> Iterator[Ending]:
        """Records the fights that the last step ended. Yields the endings of each that the agent has observed."""
        while self._moves:
            slot, cause = self._moves.popitem()
            if self._slots["rejected"][slot]:
                yield from self._forfeit(slot, cause)
        for slot in np.flatnonzero(self._slots["over"]).tolist():
            if slot in self.waiting:
                self._outcomes.winners[self._indices[slot]] = winner = int(self._slots["winner"][slot])
                self._outcomes.out_of_time += int(self._slots["out_of_time"][slot])
                yield from self._end(slot, Ending(winner=None if winner == NONE else winner))

    def _forfeit(self, slot: int, cause: str) -> list[Ending]:
        index, side = self._indices[slot], self._sides.item(slot)
        self._outcomes.forfeiters[index] = side
        self._stream.forfeits.add(self.lineup.agents[side], self._outcomes.fights[index], cause)
        self._answers[slot].add_forfeit(cause)
        if self._events:
            self._events.add_forfeit(slot, side, cause)
        return self._end(slot, Ending(forfeited_by=side, cause=cause))

    def _end(self, slot: int, ending: Ending) -> list[Ending]:
        del self.waiting[slot]
        self._stream.answers.add(self._outcomes.fights[self._indices[slot]], self._answers[slot].data)
        if not self.waiting:
            margins = HealthMargins(self.lineup.template, self._outcomes.margin_side)
            self._outcomes.measure_margins(self._indices.start, margins, self._batch.observations)
        ending.fight, sides = (
            self.fight_id(slot),
            [side for side in self.lineup.agents if (slot, side) in self._observed],
        )
        if self._events:
            return [self._events.ending_for(slot, side, ending) for side in sides]
        return [ending] if sides else []
