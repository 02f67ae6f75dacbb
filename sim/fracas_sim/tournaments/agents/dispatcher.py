"""Runs many of an agent's fights concurrently, and asks for their decisions in batches."""

from collections import deque
from collections.abc import Generator, Iterable, Iterator
from typing import NamedTuple

from fracas.v1.agent_pb2 import Answer, Answers, Ending, PlayResponse
from fracas_sim.cancellation import Cancel
from fracas_sim.errors import invalid_input
from fracas_sim.execution.thread_pool import PausableTask, ThreadPool, run_pausable
from fracas_sim.replays.recordings.answers import varint
from fracas_sim.request_options import RunOptions
from fracas_sim.tournaments import limits
from fracas_sim.tournaments.agents.briefing import build_briefing
from fracas_sim.tournaments.agents.fight_group import FightGroup, StreamState
from fracas_sim.tournaments.agents.forfeits import Forfeits
from fracas_sim.tournaments.agents.fragments import FragmentCache
from fracas_sim.tournaments.lineups import Lineup
from fracas_sim.tournaments.outcomes import FightOutcomes
from fracas_sim.tournaments.recorder import AnswerStore


class EncodedBatch(NamedTuple):
    """A serialised `PlayResponse` that has observations. A server need not parse it only to serialise it again."""

    batch: int
    encoded: bytes

    def SerializeToString(self) -> bytes:
        return self.encoded


AgentSession = Generator[EncodedBatch | PlayResponse, Answers | None, None]
"""Send it the answers to each batch, and None for any other response."""

_Slot = tuple[FightGroup, int]  # A fight's group, and its slot there.
_GROUPS_AT_CAPACITY = 4  # A group is never refilled. With several, a few long fights do not hold up the rest.
_OBSERVATION_TAG = varint(PlayResponse.OBSERVATIONS_FIELD_NUMBER << 3 | 2)  # Its wire type is "length-delimited".


class AgentDispatcher:
    def __init__(self, fights_at_once: int, pool: ThreadPool, cancel: Cancel, *, has_events: bool = False) -> None:
        self.pool, self.cancel, self._max_fights = pool, cancel, fights_at_once
        self.decisions = self._batch = self._created = 0
        self.answers, self.forfeits, self._briefed = AnswerStore(), Forfeits(), set[int]()
        self._stream = StreamState(has_events, FragmentCache(), self.answers, self.forfeits)

    def play(self, fights: Iterable[tuple[Lineup, FightOutcomes]], options: RunOptions) -> AgentSession:
        """Plays all the fights, and fills in their `FightOutcomes`."""
        remaining, groups, endings = self._create_groups(fights, options.seed), list[FightGroup](), deque[Ending]()
        next_group = next(remaining, None)
        while groups or next_group:
            while next_group and self._has_capacity(groups, next_group):
                groups.append(next_group)
                next_group = next(remaining, None)
            threads = min(options.threads, self.pool.threads, len(groups))
            run_pausable((_step_groups(groups[n::threads]) for n in range(threads)), self.pool, threads, self.cancel)
            endings += [ending for group in groups for ending in group.collect_endings()]
            queue = deque((group, slot) for group in groups for slot in group.waiting)
            while queue:
                response, pending = self._build_response(queue, endings)
                answers = yield response
                if pending:
                    endings += self._apply_answers(answers or Answers(), pending)
            groups = [group for group in groups if group.waiting]
        while endings:
            yield self._build_response(deque(), endings)[0]

    def _create_groups(self, fights: Iterable[tuple[Lineup, FightOutcomes]], seed: int) -> Iterator[FightGroup]:
        for lineup, outcomes in fights:
            slot_bytes = FightGroup.bytes_per_slot(lineup, self._stream.has_events)
            capacity = min(self._max_fights, limits.MAX_PAUSED_BYTES // slot_bytes)
            indices, size = range(len(outcomes.numbers)), max(1, capacity // _GROUPS_AT_CAPACITY)
            for start in indices[::size]:
                chunk = indices[start : start + size]
                yield FightGroup(lineup, outcomes, chunk, seed, self._created + 1, self._stream)
                self._created += len(chunk)

    def _has_capacity(self, groups: list[FightGroup], candidate: FightGroup) -> bool:
        combined = [*groups, candidate]
        return not groups or (
            len(combined) <= limits.MAX_FIGHT_GROUPS
            and sum(len(group.waiting) for group in combined) <= self._max_fights
            and sum(group.bytes for group in combined) <= limits.MAX_PAUSED_BYTES
        )

    def _build_response(
        self, queue: deque[_Slot], endings: deque[Ending]
    ) -> tuple[EncodedBatch | PlayResponse, dict[int, _Slot]]:
        """Takes endings and then fights until the response reaches its target size. Returns the fights by their ids."""
        response, pending, size = PlayResponse(), dict[int, _Slot](), 0
        observations: list[bytes] = []
        while endings and size < limits.TARGET_RESPONSE_BYTES:
            response.endings.append(endings.popleft())
            size += response.endings[-1].ByteSize()
        while queue and size < limits.TARGET_RESPONSE_BYTES:
            self.cancel.check()
            group, slot = queue.popleft()
            if group.lineup.scenario_index not in self._briefed:
                self._briefed.add(group.lineup.scenario_index)
                response.briefings.append(build_briefing(group.lineup))
                size += response.briefings[-1].ByteSize()
            observations += _OBSERVATION_TAG, varint(len(observation := group.observe(slot))), observation
            size += len(observation)
            pending[group.fight_id(slot)] = group, slot
        if not pending:
            return response, pending
        response.batch = self._batch = self._batch + 1
        self.decisions += len(pending)
        return EncodedBatch(self._batch, b"".join([response.SerializeToString(), *observations])), pending

    def _apply_answers(self, answers: Answers, pending: dict[int, _Slot]) -> list[Ending]:
        """Returns the forfeits. Raises `InvalidInput` for a reply that does not match the pending fights."""
        if answers.batch != self._batch:
            raise invalid_input(f"this must be {self._batch}, the batch of the last observations", "answers.batch")
        given: dict[int, Answer] = {}
        for number, answer in enumerate(answers.answers[:]):
            if (fight := answer.fight) in given or fight not in pending:
                cause = "is answered twice" if fight in given else "is not one of this batch's"
                raise invalid_input(f"fight {fight} {cause}", f"answers.answers[{number}].fight")
            given[fight] = answer
        return [
            ending for key, (group, slot) in pending.items() for ending in group.submit_answer(slot, given.get(key))
        ]


def _step_groups(groups: list[FightGroup]) -> PausableTask:
    for group in groups:
        yield from group.step_in_slices()
        yield
