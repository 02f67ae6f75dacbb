"""Request handling that matches and tournaments share."""

import contextlib
import secrets
from collections.abc import Iterable, Iterator

from fracas.v1.agent_pb2 import MatchRequest
from fracas.v1.scenario_pb2 import Problem
from fracas.v1.simulator_pb2 import EstimateRequest
from fracas.v1.tournament_pb2 import PlayTournamentRequest
from fracas_sim.errors import InvalidInput, Problems, join_path
from fracas_sim.request_options import RunOptions, read_run_options


def read_options(request: MatchRequest | PlayTournamentRequest, problems: Problems, *, has_agents: bool) -> RunOptions:
    """Reads the options shared with estimates. With agents the default seed is random, so that none can guess it."""
    shared = ("seed", "confidence", "threads", "engine_version", "effort")
    given = {field.name: value for field, value in request.ListFields() if field.name in shared}
    if has_agents:
        given.setdefault("seed", secrets.randbits(53))
    return read_run_options(EstimateRequest(fights=1, **given), problems)


def prefix_fields(path: str, found: Iterable[Problem]) -> list[Problem]:
    """Copies the problems of the part of a request at `path`, with fields relative to the request's root."""
    return [Problem(field=join_path(path, p.field) if p.field else path, line=p.line, message=p.message) for p in found]


@contextlib.contextmanager
def collect_errors(path: str, problems: Problems) -> Iterator[None]:
    """Catches `InvalidInput` from the part of a request at `path`, and adds its errors to `problems`."""
    try:
        yield
    except InvalidInput as error:
        for problem in prefix_fields(path, error.problems):
            problems.add_error(problem.field, problem.message, problem.line)
