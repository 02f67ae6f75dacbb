"""An agent plays one side of a scenario."""

import numpy as np

from fracas.v1.agent_pb2 import Match, MatchRequest, PlayResponse
from fracas.v1.estimate_pb2 import Chance
from fracas.v1.simulator_pb2 import ValidateRequest
from fracas_sim import limits
from fracas_sim.kernel import ENGINE_VERSION
from fracas_sim.scenario import roster
from fracas_sim.scenario.bestiary import Shelf
from fracas_sim.scenario.encounter import prepare
from fracas_sim.scenario.pack import pack
from fracas_sim.scenario.problems import Problems
from fracas_sim.studies.contests.hall import Conversation, Hall
from fracas_sim.studies.contests.lineups import Lineup, hand_over
from fracas_sim.studies.contests.options import read_options
from fracas_sim.studies.contests.outcomes import RESULTS, Ends, outcomes_of
from fracas_sim.studies.contests.players import read_orders
from fracas_sim.studies.statistics import wilson


def host_match(request: MatchRequest, hall: Hall, shelf: Shelf) -> Conversation:
    problems, fights = Problems(hall.cancel), request.fights if request.HasField("fights") else 1_000
    plan = read_options(request, problems, has_agents=True)
    if not 1 <= fights <= limits.AGENT_FIGHTS:
        problems.fault("fights", f"this must be from 1 to the limit of {limits.AGENT_FIGHTS:,} fights for an agent")
    source = {f.name: value for f, value in request.ListFields() if f.name in ValidateRequest.DESCRIPTOR.fields_by_name}
    given = prepare(ValidateRequest(**source), problems, shelf)
    side = problems.attempt("side", roster.side_directory(given.scenario).find, request.side) if request.side else 0
    orders = read_orders(request.agent.orders, given.rules, "agent.orders", problems)
    problems.raise_faults()
    assert side is not None
    again = Problems(hall.cancel)
    again.lines = problems.lines
    encounter, ends = hand_over(given.scenario, {side: orders}, again), Ends(range(fights))
    yield from hall.play([(Lineup(0, encounter, pack(encounter, hall.cancel), {side: 0}), ends)], plan)
    outcomes = outcomes_of(np.bincount(ends.results_for(side), minlength=RESULTS))
    low, high = wilson(outcomes.wins, fights, plan.confidence)
    yield PlayResponse(
        match=Match(
            outcomes=outcomes,
            win=Chance(value=outcomes.wins / fights, low=low, high=high),
            fights=fights,
            decisions=hall.decisions,
            seed=plan.seed,
            engine_version=ENGINE_VERSION,
            confidence=plan.confidence,
            warnings=[*encounter.warnings, *hall.warnings(lambda _player: "agent")],
        )
    )
