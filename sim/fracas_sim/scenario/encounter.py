"""The whole way from a request's source to a scenario that can be played."""

from typing import NamedTuple

from fracas.v1.rules_pb2 import HouseRules
from fracas.v1.scenario_pb2 import Problem, Scenario
from fracas.v1.simulator_pb2 import EstimateRequest, ReplayRequest, ValidateRequest, ValidateResponse
from fracas_sim import limits
from fracas_sim.cancelling import Cancel
from fracas_sim.scenario import check, progress, roster
from fracas_sim.scenario.bounds import check_bounds
from fracas_sim.scenario.problems import InvalidInput, Problems, refusal
from fracas_sim.scenario.reader import read_scenario
from fracas_sim.scenario.suspects import warn_of_suspects
from fracas_sim.scenario.text import too_large


class Encounter(NamedTuple):
    """A scenario that has passed every check."""

    scenario: Scenario
    rules: HouseRules
    seats: list[roster.Seat]
    warnings: list[Problem]


def prepare(request: EstimateRequest | ReplayRequest | ValidateRequest, problems: Problems) -> Encounter:
    """Read and check the request's scenario. Raises every fault at once, with any already in `problems`."""
    match request.WhichOneof("source"):
        case "scenario_text":
            scenario = read_scenario(request.scenario_text, problems)
        case "scenario":
            scenario = _known_copy(request.scenario, problems)
        case _:
            raise refusal("give a scenario or a scenario_text", "scenario")
    check_bounds(scenario, "", problems)
    rules = check.check_rules(scenario, problems)
    check.check_sides(scenario, problems)
    seats = []
    if check.check_head_count(scenario, problems):
        for path, _side, member in roster.members_of(scenario):
            problems.cancel.check()
            check.check_member(member, rules, path, problems)
            if member.HasField("state") and rules is not None:
                progress.check_state(member, rules, path, problems)
        if not any(member.count > limits.COMBATANTS for _, _, member in roster.members_of(scenario)):
            seats = roster.seat_everyone(scenario)
            progress.check_progress(scenario, seats, problems)
    problems.raise_faults()
    assert rules is not None
    warn_of_suspects(scenario, rules, problems)
    return Encounter(scenario, rules, seats, problems.warnings())


def validate(request: ValidateRequest, cancel: Cancel) -> ValidateResponse:
    try:
        encounter = prepare(request, Problems(cancel))
    except InvalidInput as refused:
        return ValidateResponse(valid=False, faults=refused.problems)
    return ValidateResponse(valid=True, warnings=encounter.warnings, scenario=encounter.scenario)


def _known_copy(given: Scenario, problems: Problems) -> Scenario:
    """Fields from a newer version are refused, since ignoring them would play another fight than the one meant."""
    size = given.ByteSize()
    if size > limits.SCENARIO_BYTES:
        raise too_large()
    scenario = Scenario()
    scenario.CopyFrom(given)
    scenario.DiscardUnknownFields()
    if scenario.ByteSize() != size:
        problems.fault("scenario", "this has fields that this version does not know; it needs a newer Fracas")
    return scenario
