"""The whole way from a request's source to a scenario that can be played."""

from typing import NamedTuple

from fracas.v1.rules_pb2 import HouseRules
from fracas.v1.scenario_pb2 import Problem, Scenario
from fracas.v1.simulator_pb2 import (
    AppraiseGearRequest,
    EstimateRequest,
    ReplayRequest,
    ValidateRequest,
    ValidateResponse,
)
from fracas_sim import limits
from fracas_sim.cancelling import Cancel
from fracas_sim.scenario import check, progress, roster
from fracas_sim.scenario.bestiary import Shelf
from fracas_sim.scenario.bounds import check_bounds
from fracas_sim.scenario.check_parts import check_member
from fracas_sim.scenario.check_scripts import check_scripts
from fracas_sim.scenario.conditions import Glossary
from fracas_sim.scenario.inherit import inherit, shelve
from fracas_sim.scenario.problems import InvalidInput, Problems
from fracas_sim.scenario.source import read_source
from fracas_sim.scenario.start import Start
from fracas_sim.scenario.suspects import warn_of_suspects

Request = EstimateRequest | ReplayRequest | ValidateRequest | AppraiseGearRequest
BUILT_IN = Shelf()


class Encounter(NamedTuple):
    """A scenario that has passed every check, with its bestiary entries filled in."""

    scenario: Scenario
    rules: HouseRules
    seats: list[roster.Seat]
    starts: list[Start]  # One for each seat.
    glossary: Glossary
    warnings: list[Problem]


def prepare(request: Request, problems: Problems, shelf: Shelf = BUILT_IN) -> Encounter:
    """Read and check the request's scenario. Raises every fault at once, with any already in `problems`."""
    shelf = shelve(request.bestiaries, shelf, Problems(problems.cancel))
    scenario = read_source(request, "scenario", Scenario, problems)
    return check_scenario(scenario, problems, shelf)


def check_scenario(scenario: Scenario, problems: Problems, shelf: Shelf = BUILT_IN, *, warns: bool = True) -> Encounter:
    """As `prepare`, for a message of our own, which it fills in."""
    check_bounds(scenario, "", problems)
    rules = check.check_rules(scenario, problems)
    if not problems.is_spoiled("rules"):
        inherit(scenario, shelf, problems)
    check.check_sides(scenario, rules, problems)
    check.check_chaos(scenario, rules, problems)
    if check.check_head_count(scenario, problems):
        for path, _side, member in roster.members_of(scenario):
            problems.cancel.check()
            check_member(member, rules, path, problems)
        if rules is not None and (encounter := _seat(scenario, rules, problems)) and not problems.has_faults:
            if warns:
                warn_of_suspects(scenario, rules, problems)
            return encounter._replace(warnings=problems.warnings())
    raise problems.refusal()


def _seat(scenario: Scenario, rules: HouseRules, problems: Problems) -> Encounter | None:
    """The checks that take in the whole fight. None if a fault leaves no telling how it starts."""
    glossary = Glossary(scenario, rules)
    check.check_conditions(scenario, glossary, problems)
    members = list(roster.members_of(scenario))
    by_path = {}
    for path, _side, member in members:
        problems.cancel.check()
        by_path[path] = progress.check_state(member, scenario, rules, glossary, path, problems)
    if any(member.count > limits.COMBATANTS or member.HasField("base") for _, _, member in members):
        return None
    seats = roster.seat_everyone(scenario)
    check.check_ground(scenario, seats, problems)
    starts = [start for seat in seats if (start := by_path[seat.path])]
    if len(starts) < len(seats):
        return None
    progress.check_progress(scenario, seats, starts, problems)
    check_scripts(scenario, rules, seats, glossary, problems)
    return Encounter(scenario, rules, seats, starts, glossary, [])


def validate(request: ValidateRequest, cancel: Cancel, shelf: Shelf = BUILT_IN) -> ValidateResponse:
    try:
        encounter = prepare(request, Problems(cancel), shelf)
    except InvalidInput as refused:
        return ValidateResponse(valid=False, faults=refused.problems)
    return ValidateResponse(valid=True, warnings=encounter.warnings, scenario=encounter.scenario)
