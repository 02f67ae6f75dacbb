"""Rebuilds the fight that an agent sees from its briefing and an observation, neither of which is trusted."""

import copy
from collections.abc import Sized

from fracas.v1.agent_pb2 import CombatantView, Observation
from fracas.v1.scenario_pb2 import Member, Problem, Scenario
from fracas.v1.simulator_pb2 import ExportObservationRequest, ValidateRequest
from fracas_sim import limits
from fracas_sim.cancellation import Cancel
from fracas_sim.errors import InvalidInput, Problems, invalid_input
from fracas_sim.scenario.cache import prepare_and_pack
from fracas_sim.scenario.pack.unpack import unpack_observation
from fracas_sim.scenario.prepare import BUILT_IN_BESTIARIES, Encounter, prepare_scenario

_ADVICE = "send the briefing that came for this observation"


def observed_scenario(request: ExportObservationRequest, cancel: Cancel) -> Scenario:
    """A valid scenario, or else raises `InvalidInput`."""
    observation, briefing = request.observation, request.briefing
    if not request.HasField("observation"):
        raise invalid_input("an observation is required", "observation")
    if not briefing.HasField("scenario"):
        raise invalid_input("a briefing is required, with its scenario", "briefing")
    if observation.briefing != briefing.index:
        cause = f"the observation is of briefing {observation.briefing:,}, and this is briefing {briefing.index:,}"
        raise invalid_input(f"{cause}; {_ADVICE}", "briefing.index")
    encounter = _prepare_briefed(briefing.scenario, cancel)
    _validate_shape(observation, encounter)
    scenario = unpack_observation(encounter, observation)
    try:
        prepare_scenario(copy.deepcopy(scenario), Problems(cancel), warns=False)
    except InvalidInput as error:
        cause = "this is no state of the briefing's scenario"
        faults = [
            Problem(field="observation", message=f"{cause}: at {one.field}, {one.message}") for one in error.problems
        ]
        raise InvalidInput(faults) from None
    return scenario


def _prepare_briefed(scenario: Scenario, cancel: Cancel) -> Encounter:
    """Every observation of a scenario has the same briefing, so this usually comes from the cache."""
    try:
        encounter, *_ = prepare_and_pack(ValidateRequest(scenario=scenario), Problems(cancel), BUILT_IN_BESTIARIES)
    except InvalidInput as error:
        for problem in error.problems:
            problem.field = f"briefing.scenario.{problem.field}".rstrip(".")
        raise InvalidInput(error.problems) from None
    if sum(entry.member.ByteSize() for entry in encounter.combatants) > limits.SCENARIO_BYTES:
        cause = f"with each combatant written out, this is over the limit of {limits.SCENARIO_BYTES:,} bytes"
        raise invalid_input(cause, "briefing.scenario")
    return encounter


def _validate_shape(observation: Observation, encounter: Encounter) -> None:
    """Its lists and indices. The values in them are validated as part of the scenario."""
    count, sides, arena = len(encounter.combatants), encounter.scenario.sides, encounter.arena
    _validate_length(observation.combatants, count, "observation.combatants")
    _validate_length(observation.luck_spent, len(sides), "observation.luck_spent")
    _validate_length(observation.objectives_done, sum(len(s.objectives) for s in sides), "observation.objectives_done")
    _validate_length(observation.doors, len(arena.door_objects) if arena else 0, "observation.doors")
    if len(observation.order) != count or sorted(observation.order) != list(range(count)):
        raise invalid_input(f"this must have each number from 0 to {count - 1} once", "observation.order")
    if not 0 <= observation.actor < count:
        raise invalid_input(f"this must be a combatant, from 0 to {count - 1}", "observation.actor")
    if not observation.HasField("turn"):
        raise invalid_input("turn is required; send the observation as it came", "observation.turn")
    for who, (entry, view) in enumerate(zip(encounter.combatants, observation.combatants, strict=True)):
        path = f"observation.combatants[{who}]"
        if view.side != entry.side:
            raise invalid_input(f"in the briefing this combatant is on side {entry.side}; {_ADVICE}", f"{path}.side")
        _validate_view(view, entry.member, path)


def _validate_view(view: CombatantView, member: Member, path: str) -> None:
    _validate_length(view.ability_uses, len(member.abilities.items), f"{path}.ability_uses")
    _validate_length(view.weapons, len(member.weapons.items), f"{path}.weapons")
    counted = {
        "armour": view.HasField("armour") == member.armour.HasField("durability"),
        "shield": view.HasField("shield") == member.shield.HasField("durability"),
        "bullets": view.HasField("bullets") == member.HasField("bullets"),
        "energy": view.HasField("energy") == member.supplies.HasField("energy"),
    }
    for slot, (seen, weapon) in enumerate(zip(view.weapons, member.weapons.items, strict=True)):
        _validate_length(seen.effect_uses, len(weapon.effects.items), f"{path}.weapons[{slot}].effect_uses")
        counted[f"weapons[{slot}].durability"] = seen.HasField("durability") == weapon.HasField("durability")
        counted[f"weapons[{slot}].shots"] = seen.HasField("shots") == weapon.HasField("shots")
        counted[f"weapons[{slot}].loaded"] = seen.HasField("loaded") == weapon.HasField("clip")
    for field, agrees in counted.items():
        if not agrees:
            raise invalid_input(
                f"only one of the briefing and the observation counts this; {_ADVICE}", f"{path}.{field}"
            )


def _validate_length(items: Sized, expected: int, path: str) -> None:
    if len(items) != expected:
        raise invalid_input(f"this has {len(items):,}, and the briefing needs {expected:,}; {_ADVICE}", path)
