"""Turns a request into a playable `Encounter`: read, fill in from bestiaries, and validate."""

from typing import NamedTuple

from fracas.v1 import simulator_pb2 as pb
from fracas.v1.rules_pb2 import HouseRules
from fracas.v1.scenario_pb2 import Problem, Scenario
from fracas_sim import limits
from fracas_sim.cancellation import Cancel
from fracas_sim.errors import InvalidInput, Problems
from fracas_sim.formats.source import read_source
from fracas_sim.scenario.bestiary.bestiary import BestiaryChain
from fracas_sim.scenario.bestiary.inherit import extend_chain, inherit
from fracas_sim.scenario.maps.arena import build_arena
from fracas_sim.scenario.maps.layout import Arena
from fracas_sim.scenario.resolve import roster
from fracas_sim.scenario.resolve.conditions import ConditionTable
from fracas_sim.scenario.resolve.initial_state import InitialState
from fracas_sim.scenario.resolve.scenario_index import ScenarioIndex
from fracas_sim.scenario.validate import in_progress, mid_turn
from fracas_sim.scenario.validate.examined_members import members_to_examine
from fracas_sim.scenario.validate.places import warn_of_unread_places
from fracas_sim.scenario.validate.plans import validate_plans
from fracas_sim.scenario.validate.ranges import validate_ranges
from fracas_sim.scenario.validate.reachability import validate_reachability
from fracas_sim.scenario.validate.scenario import validate_conditions, validate_ground, validate_parts, validate_rules
from fracas_sim.scenario.validate.scripts import validate_scripts
from fracas_sim.scenario.validate.stat_block_warnings import warn_of_stat_blocks
from fracas_sim.scenario.validate.warnings import warn_of_likely_mistakes

Request = pb.EstimateRequest | pb.ReplayRequest | pb.ValidateRequest | pb.AppraiseGearRequest | pb.AdviseRequest
BUILT_IN_BESTIARIES = BestiaryChain()


class Encounter(NamedTuple):
    """A valid scenario, with its bestiary entries filled in."""

    scenario: Scenario
    rules: HouseRules
    combatants: list[roster.RosterEntry]
    initial_states: list[InitialState]  # One for each combatant.
    conditions: ConditionTable
    damage_types: dict[str, str]  # As in `ScenarioIndex`.
    warnings: list[Problem]
    arena: Arena | None = None  # Only on a map, or with `blocking`.


def prepare(request: Request, problems: Problems, chain: BestiaryChain = BUILT_IN_BESTIARIES) -> Encounter:
    """Read and validate the request's scenario. Raises all errors at once, with any already in `problems`."""
    chain = extend_chain(request.bestiaries, chain, Problems(problems.cancel))
    scenario = read_source(request, "scenario", Scenario, problems)
    return prepare_scenario(scenario, problems, chain)


def prepare_scenario(
    scenario: Scenario,
    problems: Problems,
    chain: BestiaryChain = BUILT_IN_BESTIARIES,
    *,
    warns: bool = True,
    marks_listed: bool = False,
) -> Encounter:
    """Like `prepare`, for a `Scenario` message, which it modifies. For `marks_listed`, see `inherit`."""
    validate_ranges(scenario, "", problems)
    rules = validate_rules(scenario, problems)
    if not problems.is_invalid("rules"):
        inherit(scenario, chain, problems, marks_listed=marks_listed)
    index = ScenarioIndex(scenario)
    if validate_parts(scenario, index, rules, problems) and rules is not None:
        encounter = _build_encounter(scenario, index, rules, problems)
        if encounter and not problems.has_errors:
            if warns:
                examined = members_to_examine(scenario, index, rules, problems.cancel)
                warn_of_likely_mistakes(scenario, index, rules, examined, problems)
                warn_of_stat_blocks(scenario, index, rules, encounter.conditions, examined, problems)
                warn_of_unread_places(scenario, encounter.combatants, encounter.arena, problems)
                mid_turn.warn_of_turn(scenario, index, rules, encounter.combatants, encounter.initial_states, problems)
            return encounter._replace(warnings=problems.warnings())
    raise problems.invalid_input()


def _build_encounter(
    scenario: Scenario, index: ScenarioIndex, rules: HouseRules, problems: Problems
) -> Encounter | None:
    """Validate the fight as a whole. Returns None if an error leaves its initial state unknown."""
    conditions = ConditionTable(index, rules)
    validate_conditions(conditions, problems)
    by_path = {}
    for path, _side, member in index.members:
        problems.cancel.check()
        by_path[path] = in_progress.validate_state(member, scenario, rules, conditions, path, problems)
    if any(member.count > limits.COMBATANTS or member.HasField("base") for _, _, member in index.members):
        return None
    combatants = roster.build_roster(scenario)
    validate_ground(scenario, combatants, problems)
    initial_states = [state for entry in combatants if (state := by_path[entry.path])]
    if len(initial_states) < len(combatants):
        return None
    arena = build_arena(scenario, rules, combatants, initial_states, problems)
    in_progress.validate_progress(scenario, combatants, initial_states, problems)
    mid_turn.validate_turn(scenario, rules, combatants, initial_states, problems)
    in_progress.validate_squares(scenario, rules, combatants, arena, problems)
    if arena and arena.map and not problems.has_errors_within("sides"):
        validate_reachability(scenario, combatants, initial_states, arena, problems)
    validate_scripts(scenario, rules, combatants, conditions, arena, problems)
    validate_plans(scenario, index, combatants, problems)
    return Encounter(scenario, rules, combatants, initial_states, conditions, index.damage_types, [], arena)


def validate(
    request: pb.ValidateRequest, cancel: Cancel, chain: BestiaryChain = BUILT_IN_BESTIARIES
) -> pb.ValidateResponse:
    try:
        encounter = prepare(request, Problems(cancel), chain)
    except InvalidInput as error:
        return pb.ValidateResponse(valid=False, faults=error.problems)
    return pb.ValidateResponse(valid=True, warnings=encounter.warnings, scenario=encounter.scenario)
