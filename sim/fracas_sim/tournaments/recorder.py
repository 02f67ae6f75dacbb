"""Records the fights of a match or a tournament within fixed bounds, and puts the recording in its result."""

import heapq
from collections.abc import Iterator, Sequence

import numpy as np

from fracas.v1.agent_pb2 import Match, PlayResponse
from fracas.v1.record_pb2 import RecordedScenario, Recording
from fracas.v1.scenario_pb2 import Problem
from fracas.v1.tournament_pb2 import Tournament
from fracas_sim.kernel import ENGINE_VERSION
from fracas_sim.kernel.model.setup import NONE
from fracas_sim.replays.recordings.answers import MAX_FIGHT_BYTES, write_pages
from fracas_sim.replays.recordings.numbering import numbering_of
from fracas_sim.request_options import RunOptions
from fracas_sim.tournaments import limits
from fracas_sim.tournaments.notable import find_notable_fights
from fracas_sim.tournaments.outcomes import FightOutcomes
from fracas_sim.tournaments.players import PlayerSpec

_BYTES_PER_FIGHT = 128  # What Python needs to hold one, besides its answers.


class AnswerStore:
    """Keeps the answers of the first fights that fit. Which those are does not depend on the order that they end in."""

    def __init__(self) -> None:
        self.first_dropped: int | None = None  # No later one is kept either.
        self._heap, self._bytes = list[tuple[int, bytes | None]](), 0  # By negated number.

    def add(self, fight: int, answers: bytearray) -> None:
        if self.first_dropped is None or fight < self.first_dropped:
            kept = bytes(answers) if len(answers) <= MAX_FIGHT_BYTES else None
            heapq.heappush(self._heap, (-fight, kept))
            self._bytes += len(kept or b"") + _BYTES_PER_FIGHT
        while self._bytes > limits.MAX_ANSWER_BYTES:
            negated, kept = heapq.heappop(self._heap)
            self.first_dropped, self._bytes = -negated, self._bytes - len(kept or b"") - _BYTES_PER_FIGHT

    def kept(self) -> list[tuple[int, bytes]]:
        return sorted((-negated, answers) for negated, answers in self._heap if answers is not None)

    def too_long(self) -> list[int]:
        return sorted(-negated for negated, answers in self._heap if answers is None)


class Recorder:
    """Threads may add outcomes at the same time."""

    def __init__(self, max_fights: int, answers: AnswerStore) -> None:
        size, self._answers = min(max_fights, limits.MAX_LISTED_FIGHTS), answers
        self._outcomes, self._margins = np.zeros(size, np.uint8), np.zeros(size)

    def add(self, played: FightOutcomes) -> None:
        if count := played.listed_count:
            listed = slice(played.fights.start, played.fights[count - 1] + 1, played.fights.step)
            self._outcomes[listed], self._margins[listed] = played.characters(), played.margins
            self._margins[listed][played.forfeiters[:count] != NONE] = 0

    def finish(
        self,
        result: Match | Tournament,
        players: Sequence[PlayerSpec],
        scenarios: Sequence[RecordedScenario],
        options: RunOptions,
    ) -> Iterator[PlayResponse]:
        """Fills in the result. Yields the responses that must come before it."""
        recording, count = result.recording, min(result.fights, len(self._outcomes))
        recording.fights, recording.seed, recording.effort = result.fights, options.seed, options.effort
        recording.engine_version, recording.outcomes = ENGINE_VERSION, self._outcomes[:count].tobytes().decode()
        result.warnings.extend([*_add_parts(recording, players, scenarios), *self._answer_warnings()])
        has_answers = np.arange(count) < (count if self._answers.first_dropped is None else self._answers.first_dropped)
        has_answers[[fight for fight in self._answers.too_long() if fight < count]] = False
        found = find_notable_fights(recording, numbering_of(recording), self._margins[:count], has_answers)
        result.notable_fights.extend(found)
        pages = list(write_pages(self._answers.kept()))
        if sum(page.ByteSize() for page in pages) <= limits.TARGET_RESPONSE_BYTES:
            recording.answer_pages.extend(pages)
            return
        response = PlayResponse()
        for page in pages:
            response.answer_pages.append(page)
            if page is pages[-1] or response.ByteSize() >= limits.TARGET_RESPONSE_BYTES:
                yield response
                response = PlayResponse()

    def _answer_warnings(self) -> Iterator[Problem]:
        if (first := self._answers.first_dropped) is not None:
            cause = f"their answers passed the limit of {limits.MAX_ANSWER_BYTES >> 20} MiB"
            yield Problem(
                field="recording", message=f"agents' fights from number {first:,} cannot be replayed: {cause}"
            )
        if fights := self._answers.too_long():
            cause = f"a fight with over {MAX_FIGHT_BYTES >> 10} KiB of answers cannot be replayed"
            yield Problem(field="recording", message=f"{cause}; {len(fights):,} had that, from number {fights[0]:,}")


def _add_parts(
    recording: Recording, players: Sequence[PlayerSpec], scenarios: Sequence[RecordedScenario]
) -> Iterator[Problem]:
    """Each one that fits. Yields a warning if any does not."""
    room, left_out = limits.MAX_RECORDED_SETUP_BYTES, []
    for number, player in enumerate(players):
        recorded = recording.players.add(name=player.name)
        if (size := player.tactics.ByteSize()) > room:
            left_out.append(f"players[{number}]")
        else:
            (recorded.agent_orders if player.is_agent else recorded.tactics).CopyFrom(player.tactics)
            room -= size
    for number, scenario in enumerate(scenarios):
        if (size := scenario.scenario.ByteSize()) > room:
            left_out.append(f"scenarios[{number}]")
            recording.scenarios.add()
        else:
            recording.scenarios.append(scenario)
            room -= size
    if left_out:
        cause = f"players and scenarios may take {limits.MAX_RECORDED_SETUP_BYTES >> 20} MiB"
        message = f"{cause}, so the fights of {len(left_out)} of them cannot be replayed, starting with {left_out[0]}"
        yield Problem(field="recording", message=message)
