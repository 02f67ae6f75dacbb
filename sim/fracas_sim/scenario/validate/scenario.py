"""Validates a scenario's rules, sides and ground together, whether it came as a file or as a message."""

from typing import Final

from fracas.v1.abilities_pb2 import Condition
from fracas.v1.rules_pb2 import HouseRules
from fracas.v1.scenario_pb2 import Member, Objective, Scenario
from fracas_sim import limits, rulesets
from fracas_sim.errors import Problems, finds_nothing, quote
from fracas_sim.formats import scalars
from fracas_sim.scenario import member_cache
from fracas_sim.scenario.resolve import abilities, defaults, roster
from fracas_sim.scenario.resolve.conditions import ConditionTable
from fracas_sim.scenario.resolve.scenario_index import ScenarioIndex
from fracas_sim.scenario.validate.amounts import parse_amount
from fracas_sim.scenario.validate.members import validate_ability, validate_check, validate_member, validate_tactics
from fracas_sim.scenario.validate.reinforcements import validate_summons
from fracas_sim.scenario.validate.triggers import validate_mutation

_SIDE_NAME_FIELDS: Final = "first", "attacker"


def validate_rules(scenario: Scenario, problems: Problems) -> HouseRules | None:
    """Return the switches in force, or None if an error leaves them unknown."""
    if any(map(problems.is_invalid, ["rules", "house_rules.rolls", "house_rules.harm", "house_rules.turn"])):
        return None
    rules, given = rulesets.rules_in_force(scenario), scenario.house_rules
    if rules.rolls == HouseRules.ROLLS_STEP_DICE:
        return rules
    if rules.order == HouseRules.ORDER_INITIATIVE:
        message = "order: initiative rolls Agility and Alertness, so it needs rolls: step_dice"
        problems.add_error("house_rules.order" if given.order else "house_rules.rolls", message)
    if rules.harm == HouseRules.HARM_STUN_AND_WOUNDS:
        message = "harm: stun_and_wounds lowers step dice and calls for Endurance, so it needs rolls: step_dice"
        problems.add_error("house_rules.harm" if given.harm else "house_rules.rolls", message)
        return None
    return rules


def validate_parts(scenario: Scenario, index: ScenarioIndex, rules: HouseRules | None, problems: Problems) -> bool:
    """Validate the sides, mutations and members. Returns False, skipping the members, if there are too many."""
    _validate_sides(scenario, rules, problems)
    _validate_chaos(scenario, rules, problems)
    if (count := roster.count_combatants(scenario)) > limits.COMBATANTS:
        problems.add_error("sides", f"{count:,} combatants are over the limit of {limits.COMBATANTS}")
        return False
    switches = b"" if rules is None else rules.SerializeToString()
    for path, _side, member in index.members:
        problems.cancel.check()
        if rules is None or member.state.conditions or not _is_valid(member, switches):
            validate_member(member, rules, path, problems)
    has_summons = any(one.written.HasField("summon") for _path, one in index.abilities)
    has_summons |= any(member.HasField("summoned_by") for _path, _side, member in index.members)
    for k, side in enumerate(scenario.sides) if has_summons else ():
        validate_summons(side, f"sides[{k}]", problems)
    if (count := len(index.damage_types)) > limits.DAMAGE_TYPES:
        cause = f"{count:,} different words in resists, vulnerable and immune"
        problems.add_error("sides", f"{cause} are over the limit of {limits.DAMAGE_TYPES} types of damage")
    return True


@member_cache.cached
def _is_valid(member: Member, switches: bytes) -> bool:
    return finds_nothing(lambda problems: validate_member(member, HouseRules.FromString(switches), "", problems))


def _validate_sides(scenario: Scenario, rules: HouseRules | None, problems: Problems) -> None:
    if len(scenario.sides) < 2:
        problems.add_error("sides", f"a fight needs at least two sides, and this has {len(scenario.sides) or 'none'}")
    names = set()
    for k, side in enumerate(scenario.sides):
        name = defaults.side_name(side, k)
        if name in names:
            problems.add_error(f"sides[{k}].name", f"two sides are named {quote(name)}")
        names.add(name)
        if not side.members:
            problems.add_error(f"sides[{k}].members", f"the side {quote(name)} has no members")
        elif all(map(defaults.is_object, side.members)):
            problems.add_error(f"sides[{k}].members", f"the side {quote(name)} has only objects, which do not fight")
        elif all(defaults.is_object(m) or (m.HasField("summoned_by") and not m.state.summoned) for m in side.members):
            cause = f"everyone who fights for the side {quote(name)} has yet to be summoned"
            problems.add_error(f"sides[{k}].members", f"{cause}, so it has lost before the fight starts")
        if side.HasField("missions") and side.luck_spent > (most := side.missions + defaults.LUCK_DIE):
            problems.add_error(f"sides[{k}].luck_spent", f"this is more than the {most:,} that 1d6 + missions can give")
        validate_tactics(side.tactics, rules, f"sides[{k}].tactics", problems)
        for number, objective in enumerate(side.objectives):
            _validate_objective(objective, rules, f"sides[{k}].objectives[{number}]", problems)
    for field in _SIDE_NAME_FIELDS:
        if scenario.HasField(field):
            problems.attempt(field, roster.side_index(scenario).find, getattr(scenario, field))
    low, high = defaults.distance(scenario)
    if high < low:
        problems.add_error("distance.max", f"this is less than min, which is {low}")


def _validate_chaos(scenario: Scenario, rules: HouseRules | None, problems: Problems) -> None:
    if scenario.HasField("chaos") and not scenario.chaos.mutations:
        problems.add_error("chaos.mutations", "a chaos zone needs at least one mutation")
    names = set()
    for slot, mutation in enumerate(scenario.chaos.mutations):
        validate_ability(mutation, rules, f"chaos.mutations[{slot}]", problems)
        validate_mutation(mutation, f"chaos.mutations[{slot}]", problems)
        name = abilities.name(mutation, slot)
        if scalars.fold(name) in names:
            problems.add_error(f"chaos.mutations[{slot}].name", f"two mutations are named {quote(name)}")
        names.add(scalars.fold(name))


def validate_conditions(table: ConditionTable, problems: Problems) -> None:
    if len(table.sources) > limits.CONDITIONS:
        message = f"{len(table.sources):,} different conditions are over the limit of {limits.CONDITIONS}"
        problems.add_error("sides", message)
        return
    for path, condition in table.written:
        problems.cancel.check()
        validate_condition_name(condition, table, path, problems)


def validate_condition_name(condition: Condition, table: ConditionTable, path: str, problems: Problems) -> None:
    """Skipped if one of its fields failed to parse, which could make the name look unknown."""
    if not any(problems.is_invalid(f"{path}.{field.name}") for field in Condition.DESCRIPTOR.fields):
        problems.attempt(f"{path}.name", table.resolve, condition)


def validate_ground(scenario: Scenario, combatants: list[roster.RosterEntry], problems: Problems) -> None:
    for number, ground in enumerate(scenario.ground):
        if not ground.kind:
            problems.add_error(f"ground[{number}].kind", "kind is required: difficult, climb or cover")
        if ground.HasField("object"):
            who = problems.attempt(f"ground[{number}].object", roster.combatant_index(combatants).find, ground.object)
            if who is not None and not defaults.is_object(combatants[who].member):
                problems.add_error(f"ground[{number}].object", f"{quote(ground.object)} does not have the trait object")


def _validate_objective(objective: Objective, rules: HouseRules | None, path: str, problems: Problems) -> None:
    goals = [field.name for field, _ in objective.ListFields() if field.name in ("effort", "successes", "rounds")]
    if len(goals) != 1:
        if not any(problems.is_invalid(f"{path}.{goal}") for goal in ("effort", "successes", "rounds")):
            problems.add_error(path, "an objective needs exactly one of effort, successes and rounds")
    elif goals != ["rounds"]:
        if not objective.HasField("at"):
            problems.add_error(f"{path}.at", "a task needs a place: give at: [x, y]")
        if objective.done >= (needed := objective.effort or objective.successes) > 0:
            problems.add_error(f"{path}.done", f"the task is already finished, since it needs {needed:,}")
    validate_check(objective.test, rules, f"{path}.test", problems)
    if objective.HasField("setback"):
        problems.attempt(f"{path}.setback", parse_amount, objective.setback, rules)
