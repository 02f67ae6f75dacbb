"""Defaults and validation for the parts of a request besides its scenario."""

from typing import NamedTuple

from google.protobuf.duration_pb2 import Duration

from fracas.v1.scenario_pb2 import Problem
from fracas.v1.simulator_pb2 import AdviseRequest, EstimateRequest, ReplayRequest, ReviewFightRequest
from fracas.v1.study_pb2 import StudyRequest
from fracas.v1.tactics_pb2 import Tactics
from fracas_sim import limits
from fracas_sim.errors import Problems, WrongEngineVersion
from fracas_sim.kernel import ENGINE_VERSION
from fracas_sim.statistics import fights_for, normal_quantile

DEFAULT_SEED = 1
DEFAULT_EFFORT = 750
DEFAULT_PRECISION = 0.01
DEFAULT_CONFIDENCE = 0.95
SKILL_LEVELS = (Tactics.STYLE_RANDOM, Tactics.STYLE_SIMPLE, Tactics.STYLE_TACTICAL, Tactics.STYLE_ADAPTIVE)

_FIGHTS_LIMIT = f"the limit of {limits.FIGHTS:,} fights in a call"
_SECONDS_LIMIT = f"the limit of {limits.BUDGET_SECONDS:,} seconds"


class RunOptions(NamedTuple):
    """How much to play. `precision` and `seconds` are 0 when they were not asked for."""

    max_fights: int
    precision: float
    seconds: float
    seed: int
    confidence: float
    threads: int
    effort: int
    by_skill: bool = False
    lookahead_seconds: float = 0.0

    @property
    def total_fights(self) -> int:
        """What counts toward the limit on fights. A time budget counts toward the limit on seconds instead."""
        return 0 if self.seconds else self.max_fights * (len(SKILL_LEVELS) if self.by_skill else 1)


def seed_of(request: EstimateRequest | AdviseRequest | ReplayRequest) -> int:
    return request.seed if request.HasField("seed") else DEFAULT_SEED


def effort_of(request: EstimateRequest | AdviseRequest | ReplayRequest, problems: Problems) -> int:
    if request.effort > limits.EFFORT:
        problems.add_error("effort", f"this is over the limit of {limits.EFFORT:,}")
    return min(request.effort, limits.EFFORT) if request.HasField("effort") else DEFAULT_EFFORT


def check_engine_version(request: EstimateRequest | AdviseRequest | ReplayRequest | StudyRequest) -> None:
    if request.HasField("engine_version") and request.engine_version != ENGINE_VERSION:
        cause = f"this is engine version {ENGINE_VERSION}, whose fights differ from version {request.engine_version}'s"
        raise WrongEngineVersion([Problem(field="engine_version", message=cause)])


def validate_confidence(confidence: float, problems: Problems) -> float:
    if 0.5 <= confidence <= 0.9999:
        return confidence
    problems.add_error("confidence", "this must be from 0.5 to 0.9999 (50% to 99.99%)")
    return DEFAULT_CONFIDENCE


def check_threads(
    request: EstimateRequest | AdviseRequest | ReviewFightRequest | StudyRequest, problems: Problems
) -> None:
    if request.HasField("threads") and not 1 <= request.threads <= limits.THREADS:
        problems.add_error("threads", f"this must be from 1 to the limit of {limits.THREADS}")


def read_run_options(request: EstimateRequest, problems: Problems) -> RunOptions:
    return _add_skill_options(read_size_options(request, problems, DEFAULT_PRECISION), request, problems)


def read_size_options(
    request: EstimateRequest | AdviseRequest, problems: Problems, default_precision: float
) -> RunOptions:
    check_engine_version(request)
    confidence = request.confidence if request.HasField("confidence") else DEFAULT_CONFIDENCE
    confidence = validate_confidence(confidence, problems)
    check_threads(request, problems)
    fights, precision, seconds = 0, 0.0, 0.0
    if request.HasField("fights"):
        fights = request.fights
        if not 1 <= fights <= limits.FIGHTS:
            problems.add_error("fights", f"this must be from 1 to {_FIGHTS_LIMIT}")
    elif request.HasField("time_budget"):
        fights, seconds = limits.FIGHTS, _seconds(request.time_budget)
        if not 0 < seconds <= limits.BUDGET_SECONDS:
            problems.add_error("time_budget", f"this must be above 0, up to {_SECONDS_LIMIT}")
    else:
        precision = request.precision if request.HasField("precision") else default_precision
        if not 0 < precision <= 0.5:
            problems.add_error("precision", "this must be above 0 and at most 0.5 (50 points)")
        elif precision < normal_quantile(confidence) / (2 * limits.FIGHTS**0.5):
            problems.add_error("precision", f"this could need more than {_FIGHTS_LIMIT}")
        else:
            fights = fights_for(precision, confidence)
    return RunOptions(
        fights,
        precision,
        seconds,
        seed_of(request),
        confidence,
        request.threads or limits.THREADS,
        effort_of(request, problems),
    )


def _add_skill_options(options: RunOptions, request: EstimateRequest, problems: Problems) -> RunOptions:
    seconds, has_lookahead = _seconds(request.lookahead_budget), request.HasField("lookahead_budget")
    if has_lookahead and not (seconds > 0 and options.seconds + seconds <= limits.BUDGET_SECONDS):
        limit = _SECONDS_LIMIT + " together with time_budget" * bool(options.seconds)
        problems.add_error("lookahead_budget", f"this must be above 0, up to {limit}")
    options = options._replace(by_skill=request.by_skill or has_lookahead, lookahead_seconds=seconds)
    if options.max_fights <= limits.FIGHTS < options.total_fights:
        problems.add_error("by_skill", f"this plays four times the fights, which is over {_FIGHTS_LIMIT}")
    return options


def _seconds(duration: Duration) -> float:
    return duration.seconds + duration.nanos / 1e9
