"""A match: an agent plays one side of a scenario, against the other sides' own tactics."""

import numpy as np

from fracas.v1.agent_pb2 import Match, MatchRequest, PlayResponse
from fracas.v1.estimate_pb2 import Chance
from fracas.v1.record_pb2 import RecordedScenario, Recording
from fracas.v1.simulator_pb2 import ValidateRequest
from fracas_sim import limits
from fracas_sim.errors import Problems
from fracas_sim.kernel import ENGINE_VERSION
from fracas_sim.planning.encounters import plan_lineups
from fracas_sim.scenario.bestiary.bestiary import BestiaryChain
from fracas_sim.scenario.players import prepare_with_tactics, read_orders
from fracas_sim.scenario.prepare import prepare
from fracas_sim.scenario.resolve import roster
from fracas_sim.statistics import wilson
from fracas_sim.tournaments.agents.dispatcher import AgentDispatcher, AgentSession
from fracas_sim.tournaments.lineups import Lineup
from fracas_sim.tournaments.options import read_options
from fracas_sim.tournaments.outcomes import RESULT_COUNT, FightOutcomes, outcomes_message
from fracas_sim.tournaments.players import PlayerSpec
from fracas_sim.tournaments.recorder import Recorder


def match_session(request: MatchRequest, dispatcher: AgentDispatcher, bestiaries: BestiaryChain) -> AgentSession:
    problems, fights = Problems(dispatcher.cancel), request.fights if request.HasField("fights") else 1_000
    options = read_options(request, problems, has_agents=True)
    if not 1 <= fights <= limits.AGENT_FIGHTS:
        problems.add_error("fights", f"this must be from 1 to the limit of {limits.AGENT_FIGHTS:,} fights for an agent")
    source = {f.name: value for f, value in request.ListFields() if f.name in ValidateRequest.DESCRIPTOR.fields_by_name}
    given = prepare(ValidateRequest(**source), problems, bestiaries)
    side = problems.attempt("side", roster.side_index(given.scenario).find, request.side) if request.side else 0
    orders = read_orders(request.agent.orders, given.rules, "agent.orders", problems)
    problems.raise_errors()
    assert side is not None
    recheck = Problems(dispatcher.cancel)
    recheck.lines = problems.lines
    encounter = prepare_with_tactics(given.scenario, {side: orders}, recheck)
    played, recorder = FightOutcomes(range(fights), range(fights), side), Recorder(fights, dispatcher.answers)
    (planned,) = plan_lineups([(encounter, [side])], options.effort, dispatcher.pool, dispatcher.cancel)
    yield from dispatcher.play([(Lineup(0, encounter, planned.template, {side: 0}), played)], options)
    outcomes = outcomes_message(np.bincount(played.results_for(side), minlength=RESULT_COUNT))
    low, high = wilson(outcomes.wins, fights, options.confidence)
    match = Match(
        outcomes=outcomes,
        win=Chance(value=outcomes.wins / fights, low=low, high=high),
        fights=fights,
        decisions=dispatcher.decisions,
        seed=options.seed,
        engine_version=ENGINE_VERSION,
        confidence=options.confidence,
        effort=planned.effort,
        warnings=[*encounter.warnings, *dispatcher.forfeits.warnings(lambda _player: "agent")],
        recording=Recording(agent_side=side),
    )
    recorder.add(played)
    agent = PlayerSpec("agent", orders, is_agent=True, lines={})
    yield from recorder.finish(match, [agent], [RecordedScenario(scenario=given.scenario)], options)
    yield PlayResponse(match=match)
