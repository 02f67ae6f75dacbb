"""What matches and tournaments read alike from their requests."""

import contextlib
import secrets
from collections.abc import Iterable, Iterator

from fracas.v1.agent_pb2 import MatchRequest
from fracas.v1.scenario_pb2 import Problem
from fracas.v1.simulator_pb2 import EstimateRequest
from fracas.v1.tournament_pb2 import PlayTournamentRequest
from fracas_sim.scenario.problems import InvalidInput, Problems, join
from fracas_sim.studies.options import Plan, read_plan


def read_options(request: MatchRequest | PlayTournamentRequest, problems: Problems, *, has_agents: bool) -> Plan:
    """The seed, confidence, threads and engine version, as an estimate has them. An agent must not guess the seed."""
    shared = ("seed", "confidence", "threads", "engine_version")
    given = {field.name: value for field, value in request.ListFields() if field.name in shared}
    if has_agents:
        given.setdefault("seed", secrets.randbits(53))
    return read_plan(EstimateRequest(fights=1, **given), problems)


def placed(path: str, problems: Iterable[Problem]) -> list[Problem]:
    """Problems of one part of a request, with their fields from the request's root."""
    return [Problem(field=join(path, p.field) if p.field else path, line=p.line, message=p.message) for p in problems]


@contextlib.contextmanager
def noting(path: str, problems: Problems) -> Iterator[None]:
    """Note the refusal of one part of a request, and go on to the next part."""
    try:
        yield
    except InvalidInput as refused:
        for problem in placed(path, refused.problems):
            problems.fault(problem.field, problem.message, problem.line)
