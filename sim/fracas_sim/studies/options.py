"""The parts of a request besides its scenario: their defaults, and their checks."""

from typing import NamedTuple

from google.protobuf.duration_pb2 import Duration

from fracas.v1.scenario_pb2 import Problem
from fracas.v1.simulator_pb2 import EstimateRequest, ReplayRequest
from fracas.v1.study_pb2 import StudyRequest
from fracas_sim import limits
from fracas_sim.kernel import ENGINE_VERSION
from fracas_sim.scenario.problems import Problems, WrongEngineVersion
from fracas_sim.studies.skill import RUNGS
from fracas_sim.studies.statistics import fights_for, normal_quantile

DEFAULT_SEED = 1
DEFAULT_PRECISION = 0.01
DEFAULT_CONFIDENCE = 0.95


class Plan(NamedTuple):
    """How much to play. `precision` and `seconds` are 0 when they were not asked for."""

    most_fights: int
    precision: float
    seconds: float
    seed: int
    confidence: float
    threads: int
    by_skill: bool = False
    lookahead_seconds: float = 0.0

    @property
    def fights_in_all(self) -> int:
        """Toward the limit. What is played against the clock counts in seconds instead."""
        return 0 if self.seconds else self.most_fights * (1 + len(RUNGS) * self.by_skill)


def seed_of(request: EstimateRequest | ReplayRequest) -> int:
    return request.seed if request.HasField("seed") else DEFAULT_SEED


def check_engine_version(request: EstimateRequest | ReplayRequest | StudyRequest) -> None:
    if request.HasField("engine_version") and request.engine_version != ENGINE_VERSION:
        message = (
            f"this is engine version {ENGINE_VERSION}, whose fights differ from version {request.engine_version}'s"
        )
        raise WrongEngineVersion([Problem(field="engine_version", message=message)])


def checked_confidence(confidence: float, problems: Problems) -> float:
    if 0.5 <= confidence <= 0.9999:
        return confidence
    problems.fault("confidence", "this must be from 0.5 to 0.9999 (50% to 99.99%)")
    return DEFAULT_CONFIDENCE


def check_threads(request: EstimateRequest | StudyRequest, problems: Problems) -> None:
    if request.HasField("threads") and not 1 <= request.threads <= limits.THREADS:
        problems.fault("threads", f"this must be from 1 to the limit of {limits.THREADS}")


def read_plan(request: EstimateRequest, problems: Problems) -> Plan:
    check_engine_version(request)
    confidence = checked_confidence(
        request.confidence if request.HasField("confidence") else DEFAULT_CONFIDENCE, problems
    )
    check_threads(request, problems)
    fights, precision, seconds = 0, 0.0, 0.0
    if request.HasField("fights"):
        fights = request.fights
        if not 1 <= fights <= limits.FIGHTS:
            problems.fault("fights", f"this must be from 1 to the limit of {limits.FIGHTS:,} fights in a call")
    elif request.HasField("time_budget"):
        fights, seconds = limits.FIGHTS, _seconds(request.time_budget)
        if not 0 < seconds <= limits.BUDGET_SECONDS:
            problems.fault("time_budget", f"this must be above 0, up to the limit of {limits.BUDGET_SECONDS:,} seconds")
    else:
        precision = request.precision if request.HasField("precision") else DEFAULT_PRECISION
        if not 0 < precision <= 0.5:
            problems.fault("precision", "this must be above 0 and at most 0.5 (50 points)")
        elif precision < normal_quantile(confidence) / (2 * limits.FIGHTS**0.5):
            problems.fault("precision", f"this could need more than the limit of {limits.FIGHTS:,} fights in a call")
        else:
            fights = fights_for(precision, confidence)
    plan = Plan(fights, precision, seconds, seed_of(request), confidence, request.threads or limits.THREADS)
    return _with_skill(plan, request, problems)


def _with_skill(plan: Plan, request: EstimateRequest, problems: Problems) -> Plan:
    seconds, has_lookahead = _seconds(request.lookahead_budget), request.HasField("lookahead_budget")
    if has_lookahead and not (seconds > 0 and plan.seconds + seconds <= limits.BUDGET_SECONDS):
        limit = f"the limit of {limits.BUDGET_SECONDS:,} seconds{' together with time_budget' * bool(plan.seconds)}"
        problems.fault("lookahead_budget", f"this must be above 0, up to {limit}")
    plan = plan._replace(by_skill=request.by_skill or has_lookahead, lookahead_seconds=seconds)
    if plan.most_fights <= limits.FIGHTS < plan.fights_in_all:
        cause = f"this plays four times the fights, which is over the limit of {limits.FIGHTS:,} fights in a call"
        problems.fault("by_skill", cause)
    return plan


def _seconds(duration: Duration) -> float:
    return duration.seconds + duration.nanos / 1e9
