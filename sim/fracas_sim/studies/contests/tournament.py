"""Which player is stronger?"""

import functools
import threading
from collections.abc import Iterator

import numpy as np

from fracas.v1.agent_pb2 import PlayResponse
from fracas.v1.tournament_pb2 import PlayTournamentRequest, PlayTournamentResponse, SequentialResult
from fracas_sim.cancelling import Cancel
from fracas_sim.kernel.seats import Command
from fracas_sim.run.sharing import Work, share_out
from fracas_sim.run.table import Table
from fracas_sim.run.threads import Workers
from fracas_sim.scenario.bestiary import Shelf
from fracas_sim.scenario.encounter import BUILT_IN
from fracas_sim.scenario.pack import pack
from fracas_sim.scenario.problems import Problems, refusal
from fracas_sim.scenario.roster import head_count
from fracas_sim.studies.contests import sequential
from fracas_sim.studies.contests.entries import Entries, read_entries
from fracas_sim.studies.contests.hall import Conversation, Hall
from fracas_sim.studies.contests.lineups import Lineup, hand_over
from fracas_sim.studies.contests.outcomes import RESULTS, Counts, Ends, count_pairs, pairs_by_points, results_for
from fracas_sim.studies.contests.report import report

NUMBERS_FOR_A_MATCHUP = 10**9  # No two matchups or scenarios share dice, so their results are independent.
_TABLE_BYTES = 4 << 20
_KEPT_COMBATANTS = 2_000  # Up to this many in all, a test keeps its line-ups from one look to the next.


def play_tournament(
    request: PlayTournamentRequest, workers: Workers, cancel: Cancel, shelf: Shelf = BUILT_IN
) -> PlayTournamentResponse:
    """One with no agents."""
    for number, player in enumerate(request.players):
        if player.HasField("agent"):
            raise refusal("an agent needs a stream to answer on; call AgentService.Play", f"players[{number}].agent")
    contest = Contest(read_entries(request, cancel, shelf), workers, cancel)
    for laps in contest.waves():
        contest.play_built_in(laps)
    return PlayTournamentResponse(tournament=report(contest.entries, contest.squares, contest.out_of_time))


def host_tournament(request: PlayTournamentRequest, hall: Hall, shelf: Shelf) -> Conversation:
    """One whose agents answer in the hall."""
    contest = Contest(read_entries(request, hall.cancel, shelf), hall.workers, hall.cancel)
    for laps in contest.waves():
        yield from contest.play_agents(laps, hall)
        contest.play_built_in(laps)
    result = report(contest.entries, contest.squares, contest.out_of_time)
    result.warnings.extend(hall.warnings(lambda player: f"players[{player}]"))
    yield PlayResponse(tournament=result)


class Contest:
    """The pairs so far. A lap is one pair for every two players in each scenario."""

    def __init__(self, entries: Entries, workers: Workers, cancel: Cancel) -> None:
        self.entries, self._workers, self._cancel, self._counting = entries, workers, cancel, threading.Lock()
        self.squares: Counts = np.zeros((len(entries.matchups), len(entries.scenarios), RESULTS, RESULTS), np.int64)
        self.out_of_time = [0] * len(entries.scenarios)  # The fights in each that reached the round limit.
        is_small = sum(map(head_count, entries.scenarios)) <= _KEPT_COMBATANTS
        self._lineups = functools.lru_cache(None if entries.test and is_small else 0)(
            functools.partial(_line_up, entries, cancel)
        )

    def waves(self) -> Iterator[range]:
        """The laps to play next. A test looks only between waves, so its answer never hangs on who finished first."""
        entries, played = self.entries, 0
        for laps in sequential.looks(len(entries.scenarios), entries.laps) if entries.test else [entries.laps]:
            yield range(played, laps)
            played, pairs = laps, pairs_by_points(self.squares[0].sum(0))[::-1]
            if entries.test and sequential.judge(entries.test, pairs).verdict != SequentialResult.VERDICT_CANNOT_TELL:
                return

    def play_built_in(self, laps: range) -> None:
        meetings, threads = self._meetings(with_agents=False), min(self.entries.plan.threads, self._workers.threads)

        def pieces() -> Iterator[Work]:
            for matchup, place in meetings:
                lineups, numbers = self._lineups(matchup, place), self._numbers(matchup, place, laps)
                parts = min(len(numbers), -(-2 * threads // len(meetings)))
                for part in range(parts):
                    yield self._play_pairs(lineups, numbers[part::parts], self.squares[matchup, place])

        share_out(pieces(), self._workers, threads, self._cancel)

    def play_agents(self, laps: range, hall: Hall) -> Conversation:
        meetings, ended = self._meetings(with_agents=True), list[Ends]()

        def stretches() -> Iterator[tuple[Lineup, Ends]]:
            for matchup, place in meetings:
                for lineup in self._lineups(matchup, place):
                    ended.append(Ends(self._numbers(matchup, place, laps)))
                    yield lineup, ended[-1]

        yield from hall.play(stretches(), self.entries.plan)
        for (matchup, place), first, second in zip(meetings, ended[::2], ended[1::2], strict=True):
            self.squares[matchup, place] += count_pairs(first.results_for(0), second.results_for(1))
            self.out_of_time[place] += first.out_of_time + second.out_of_time

    def _meetings(self, *, with_agents: bool) -> list[tuple[int, int]]:
        players, places = self.entries.players, range(len(self.entries.scenarios))
        kinds = [players[a].is_agent or players[b].is_agent for a, b in self.entries.matchups]
        return [(matchup, place) for matchup, kind in enumerate(kinds) if kind == with_agents for place in places]

    def _numbers(self, matchup: int, place: int, laps: range) -> range:
        first, scenarios = matchup * NUMBERS_FOR_A_MATCHUP + place, len(self.entries.scenarios)
        return range(first + laps.start * scenarios, first + laps.stop * scenarios, scenarios)

    def _play_pairs(self, lineups: list[Lineup], numbers: range, square: Counts) -> Work:
        size = max(1, min(len(numbers), _TABLE_BYTES // Table.bytes_for_a_seat(lineups[0].template)))
        tables = [Table(lineup.template, (), size) for lineup in lineups]
        for start in range(0, len(numbers), size):
            some, results, out_of_time = numbers[start : start + size], [], 0
            for side, table in enumerate(tables):
                seats = table.seats[: len(some)]
                seats["number"] = np.arange(some.start, some.stop, some.step)
                seats["seed"], seats["choice"] = self.entries.plan.seed, Command.DEAL
                yield from table.step_in_slices()
                results.append(results_for(side, seats["winner"]))
                out_of_time += int(np.count_nonzero(seats["out_of_time"]))
                yield
            with self._counting:
                square += count_pairs(*results)
                self.out_of_time[lineups[0].place] += out_of_time


def _line_up(entries: Entries, cancel: Cancel, matchup: int, place: int) -> list[Lineup]:
    """With the matchup's first player on the first side, and then on the second."""
    lineups = []
    for seated in entries.matchups[matchup], entries.matchups[matchup][::-1]:
        tactics = {side: entries.players[player].tactics for side, player in enumerate(seated)}
        encounter = hand_over(entries.scenarios[place], tactics, Problems(cancel))
        agents = {side: player for side, player in enumerate(seated) if entries.players[player].is_agent}
        lineups.append(Lineup(place, encounter, pack(encounter, cancel), agents))
    return lineups
