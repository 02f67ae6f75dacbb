"""Plays a round-robin tournament, in pairs of fights with the same dice and the sides swapped."""

import functools
import itertools
import threading
from collections.abc import Iterator

import numpy as np

from fracas.v1.agent_pb2 import PlayResponse
from fracas.v1.record_pb2 import RecordedScenario
from fracas.v1.tournament_pb2 import PlayTournamentRequest, PlayTournamentResponse, SequentialResult
from fracas_sim.cancellation import Cancel
from fracas_sim.errors import Problems, invalid_input
from fracas_sim.execution.fight_batch import FightBatch
from fracas_sim.execution.thread_pool import PausableTask, ThreadPool, run_pausable
from fracas_sim.kernel.model.batch import Command
from fracas_sim.planning.encounters import plan_lineups
from fracas_sim.scenario.bestiary.bestiary import BestiaryChain
from fracas_sim.scenario.players import prepare_with_tactics
from fracas_sim.scenario.prepare import BUILT_IN_BESTIARIES
from fracas_sim.scenario.resolve.roster import count_combatants
from fracas_sim.tournaments import sprt
from fracas_sim.tournaments.agents.dispatcher import AgentDispatcher, AgentSession
from fracas_sim.tournaments.lineups import Lineup
from fracas_sim.tournaments.margins import HealthMargins
from fracas_sim.tournaments.outcomes import RESULT_COUNT, Counts, FightOutcomes, count_pairs, pairs_by_points
from fracas_sim.tournaments.recorder import Recorder
from fracas_sim.tournaments.request import TournamentSpec, read_request
from fracas_sim.tournaments.result import build_result

_MAX_BATCH_BYTES = 4 << 20
_MAX_CACHED_COMBATANTS = 2_000  # Up to this many in all, a sequential test reuses its line-ups between stages.


def play_tournament(
    request: PlayTournamentRequest, pool: ThreadPool, cancel: Cancel, bestiaries: BestiaryChain = BUILT_IN_BESTIARIES
) -> PlayTournamentResponse:
    """Plays a tournament that has no agents."""
    for number, player in enumerate(request.players):
        if player.HasField("agent"):
            raise invalid_input("an agent needs a stream; call AgentService.Play", f"players[{number}].agent")
    [response] = tournament_session(request, AgentDispatcher(0, pool, cancel), bestiaries)  # Only the result.
    assert isinstance(response, PlayResponse)
    return PlayTournamentResponse(tournament=response.tournament)


def tournament_session(
    request: PlayTournamentRequest, dispatcher: AgentDispatcher, bestiaries: BestiaryChain
) -> AgentSession:
    """A sequential test is evaluated only between stages of fixed sizes, so timing cannot affect it."""
    spec = read_request(request, dispatcher.cancel, bestiaries)
    recorder = Recorder(spec.cycles * spec.numbering.fights_per_cycle, dispatcher.answers)
    run = TournamentRun(spec, recorder, dispatcher.pool, dispatcher.cancel)
    stage_ends = sprt.look_schedule(len(spec.scenarios), spec.cycles) if spec.test else [spec.cycles]
    for start, stop in itertools.pairwise([0, *stage_ends]):
        yield from run.play_agents(range(start, stop), dispatcher)
        run.play_built_in(range(start, stop))
        pairs = pairs_by_points(run.counts[0].sum(0))[::-1]
        if spec.test and sprt.evaluate(spec.test, pairs).verdict != SequentialResult.VERDICT_CANNOT_TELL:
            break
    result = build_result(spec, run.counts, run.out_of_time)
    if run.effort is not None:
        result.effort = run.effort
    result.warnings.extend(dispatcher.forfeits.warnings(lambda player: f"players[{player}]"))
    scenarios = [RecordedScenario(scenario=scenario) for scenario in spec.scenarios[: spec.given_count]]
    scenarios += [RecordedScenario(party=party) for party in spec.parties]
    yield from recorder.finish(result, spec.players, scenarios, spec.options)
    yield PlayResponse(tournament=result)


class TournamentRun:
    """Plays pairs and counts their results. A meeting is one matchup in one scenario."""

    def __init__(self, spec: TournamentSpec, recorder: Recorder, pool: ThreadPool, cancel: Cancel) -> None:
        self._recorder = recorder
        self._spec, self._pool, self._cancel, self._lock = spec, pool, cancel, threading.Lock()
        self.counts: Counts = np.zeros((len(spec.matchups), len(spec.scenarios), RESULT_COUNT, RESULT_COUNT), np.int64)
        self.out_of_time = [0] * len(spec.scenarios)  # The fights in each that reached the round limit.
        self.effort: int | None = None  # Once any line-up has needed plans.
        is_small = sum(map(count_combatants, spec.scenarios)) <= _MAX_CACHED_COMBATANTS
        cache = functools.lru_cache(None if spec.test and is_small else 0)
        self._lineups = cache(self._build_lineups)

    def play_built_in(self, cycles: range) -> None:
        meetings, threads = self._meetings(with_agents=False), min(self._spec.options.threads, self._pool.threads)

        def tasks() -> Iterator[PausableTask]:
            for matchup, scenario in meetings:
                lineups, parts = self._lineups(matchup, scenario), min(len(cycles), -(-2 * threads // len(meetings)))
                for part in range(parts):
                    yield self._play_pairs(lineups, cycles[part::parts], matchup)

        run_pausable(tasks(), self._pool, threads, self._cancel)

    def play_agents(self, cycles: range, dispatcher: AgentDispatcher) -> AgentSession:
        meetings, played = self._meetings(with_agents=True), list[FightOutcomes]()

        def fight_ranges() -> Iterator[tuple[Lineup, FightOutcomes]]:
            for matchup, scenario in meetings:
                played.extend(self._new_outcomes(matchup, scenario, cycles))
                yield from zip(self._lineups(matchup, scenario), played[-2:], strict=True)

        yield from dispatcher.play(fight_ranges(), self._spec.options)
        for (matchup, scenario), first, second in zip(meetings, played[::2], played[1::2], strict=True):
            self._record(matchup, scenario, first, second)

    def _record(self, matchup: int, scenario: int, first: FightOutcomes, second: FightOutcomes) -> None:
        pairs = count_pairs(first.results_for(0), second.results_for(1))
        self._recorder.add(first)
        self._recorder.add(second)
        with self._lock:
            self.counts[matchup, scenario] += pairs
            self.out_of_time[scenario] += first.out_of_time + second.out_of_time

    def _meetings(self, *, with_agents: bool) -> list[tuple[int, int]]:
        players, scenarios = self._spec.players, range(len(self._spec.scenarios))
        has_agent = [players[a].is_agent or players[b].is_agent for a, b in self._spec.matchups]
        return list(itertools.product((n for n, flag in enumerate(has_agent) if flag == with_agents), scenarios))

    def _new_outcomes(self, matchup: int, scenario: int, cycles: range) -> list[FightOutcomes]:
        """For each of the meeting's line-ups."""
        numbering = self._spec.numbering
        numbers = numbering.dice_numbers(matchup, scenario, cycles)
        return [FightOutcomes(numbers, numbering.fights(matchup, scenario, swap, cycles)) for swap in (False, True)]

    def _play_pairs(self, lineups: list[Lineup], cycles: range, matchup: int) -> PausableTask:
        size = max(1, min(len(cycles), _MAX_BATCH_BYTES // FightBatch.bytes_per_slot(lineups[0].template)))
        batches = [FightBatch(lineup.template, (), size) for lineup in lineups]
        margins = HealthMargins(lineups[0].template, 0)
        for start in range(0, len(cycles), size):
            played = self._new_outcomes(matchup, lineups[0].scenario_index, cycles[start : start + size])
            for batch, outcomes in zip(batches, played, strict=True):
                chunk = outcomes.numbers
                slots = batch.slots[: len(chunk)]
                slots["number"] = np.arange(chunk.start, chunk.stop, chunk.step)
                slots["seed"], slots["choice"] = self._spec.options.seed, Command.START
                yield from batch.step_in_slices()
                outcomes.winners[:], outcomes.out_of_time = slots["winner"], int(np.count_nonzero(slots["out_of_time"]))
                outcomes.measure_margins(0, margins, batch.observations[: len(chunk)])
                yield
            self._record(matchup, lineups[0].scenario_index, *played)

    def _build_lineups(self, matchup: int, scenario: int) -> list[Lineup]:
        """Two line-ups: with the matchup's first player on the first side, and then on the second."""
        spec, encounters, agents = self._spec, [], []
        for order in spec.matchups[matchup], spec.matchups[matchup][::-1]:
            tactics = {side: spec.players[player].tactics for side, player in enumerate(order)}
            encounters.append(
                prepare_with_tactics(spec.scenarios[scenario], tactics, Problems(self._cancel), warns=False)
            )
            agents.append({side: player for side, player in enumerate(order) if spec.players[player].is_agent})
        lineups, options = list(zip(encounters, agents, strict=True)), spec.options
        planned = plan_lineups(lineups, options.effort, self._pool, self._cancel, options.threads)
        self.effort = next((each.effort for each in planned if each.effort is not None), self.effort)
        return [
            Lineup(scenario, encounter, each.template, own)
            for (encounter, own), each in zip(lineups, planned, strict=True)
        ]
