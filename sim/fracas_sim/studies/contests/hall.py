"""Keeps many fights going for agents, and asks for all their decisions in one message."""

from collections import Counter, deque
from collections.abc import Callable, Generator, Iterable, Iterator

from fracas.v1.agent_pb2 import Answer, Answers, Ending, PlayResponse
from fracas.v1.scenario_pb2 import Problem
from fracas_sim.cancelling import Cancel
from fracas_sim.run.sharing import Work, share_out
from fracas_sim.run.table import Table
from fracas_sim.run.threads import Workers
from fracas_sim.scenario.problems import refusal
from fracas_sim.studies.contests import limits
from fracas_sim.studies.contests.lineups import Lineup
from fracas_sim.studies.contests.observe import Parts, brief
from fracas_sim.studies.contests.outcomes import Ends
from fracas_sim.studies.contests.sitting import Illegal, Sitting
from fracas_sim.studies.options import Plan

Conversation = Generator[PlayResponse, Answers | None, None]
"""Send it the answers to each response that has observations, and None for any other."""

_Asked = dict[int, tuple[Sitting, int]]  # A table and a seat, by the fight's handle.
_TABLES_IN_A_FULL_HALL = 4  # A table is dealt once, so with several a few long fights do not hold up the rest.


class Hall:
    def __init__(self, fights_at_once: int, workers: Workers, cancel: Cancel) -> None:
        self.workers, self.cancel, self._at_once = workers, cancel, fights_at_once
        self.decisions = self._batch = self._dealt = 0
        self._briefed, self._parts = set[int](), Parts()
        self._forfeits, self._first_causes = Counter[int](), dict[int, str]()

    def play(self, fights: Iterable[tuple[Lineup, Ends]], plan: Plan) -> Conversation:
        """Play them all, and fill in their ends."""
        coming, sittings, endings = self._deal(fights, plan.seed), list[Sitting](), list[Ending]()
        upcoming = next(coming, None)
        while sittings or upcoming:
            while upcoming and self._has_room(sittings, upcoming):
                sittings.append(upcoming)
                upcoming = next(coming, None)
            threads = min(plan.threads, self.workers.threads, len(sittings))
            share_out((_step(sittings[lane::threads]) for lane in range(threads)), self.workers, threads, self.cancel)
            endings += [ending for sitting in sittings for ending in sitting.clear_away()]
            queue = deque((sitting, seat) for sitting in sittings for seat in sitting.waiting)
            while queue:
                response, asked = self._ask(queue, endings)
                answers = yield response
                endings = self._take(answers or Answers(), asked)
            sittings = [sitting for sitting in sittings if sitting.waiting]
        if endings:
            yield PlayResponse(endings=endings)

    def warnings(self, field_of: Callable[[int], str]) -> list[Problem]:
        """One for each player that has forfeited."""
        return [
            Problem(
                field=field_of(player),
                message=f"it forfeited {count:,} fight{'s' * (count > 1)}; in the first, {self._first_causes[player]}",
            )
            for player, count in sorted(self._forfeits.items())
        ]

    def _deal(self, fights: Iterable[tuple[Lineup, Ends]], seed: int) -> Iterator[Sitting]:
        for lineup, ends in fights:
            most = min(self._at_once, limits.SEAT_BYTES // Table.bytes_for_a_seat(lineup.template))
            places, size = range(len(ends.numbers)), max(1, most // _TABLES_IN_A_FULL_HALL)
            for start in places[::size]:
                some = places[start : start + size]
                yield Sitting(lineup, ends, some, seed, self._dealt + 1, self._parts)
                self._dealt += len(some)

    def _has_room(self, sittings: list[Sitting], another: Sitting) -> bool:
        everyone = [*sittings, another]
        return not sittings or (
            len(everyone) <= limits.TABLES
            and sum(len(sitting.waiting) for sitting in everyone) <= self._at_once
            and sum(sitting.bytes for sitting in everyone) <= limits.SEAT_BYTES
        )

    def _ask(self, queue: deque[tuple[Sitting, int]], endings: list[Ending]) -> tuple[PlayResponse, _Asked]:
        """About as many of the queue as fit in one message."""
        self._batch += 1
        response, asked = PlayResponse(batch=self._batch, endings=endings), _Asked()
        size = response.ByteSize()
        while queue and (size < limits.RESPONSE_BYTES or not asked):
            self.cancel.check()
            sitting, seat = queue.popleft()
            if sitting.lineup.place not in self._briefed:
                self._briefed.add(sitting.lineup.place)
                response.briefings.append(brief(sitting.lineup))
                size += response.briefings[-1].ByteSize()
            size += response.observations.add().MergeFromString(sitting.observe(seat))
            asked[sitting.handle(seat)] = sitting, seat
        self.decisions += len(asked)
        return response, asked

    def _take(self, answers: Answers, asked: _Asked) -> list[Ending]:
        """Returns the forfeits. Raises `InvalidInput` for a reply that is not about these fights."""
        if answers.batch != self._batch:
            raise refusal(f"this must be {self._batch}, the batch of the last observations", "answers.batch")
        given: dict[int, Answer] = {}
        for number, answer in enumerate(answers.answers):
            if answer.fight in given or answer.fight not in asked:
                cause = "is answered twice" if answer.fight in given else "is not one of this batch's"
                raise refusal(f"fight {answer.fight} {cause}", f"answers.answers[{number}].fight")
            given[answer.fight] = answer
        forfeits = []
        for handle, (sitting, seat) in asked.items():
            try:
                sitting.take(seat, given.get(handle))
            except Illegal as cause:
                player = sitting.lineup.agents[sitting.side(seat)]
                self._forfeits[player] += 1
                self._first_causes.setdefault(player, str(cause))
                forfeits.append(sitting.forfeit(seat, str(cause)))
        return forfeits


def _step(sittings: list[Sitting]) -> Work:
    for sitting in sittings:
        yield from sitting.table.step_in_slices()
        yield
