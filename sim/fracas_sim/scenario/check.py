"""Checks that a scenario's rules, sides and ground make a fight together. One checker serves files and requests."""

from fracas.v1.abilities_pb2 import Condition
from fracas.v1.rules_pb2 import HouseRules
from fracas.v1.scenario_pb2 import Objective, Scenario
from fracas_sim import limits
from fracas_sim.scenario import abilities, defaults, roster, rulesets, spelling
from fracas_sim.scenario.check_parts import check_ability, check_roll, check_tactics
from fracas_sim.scenario.conditions import Glossary, conditions_of
from fracas_sim.scenario.problems import Problems, quote


def check_rules(scenario: Scenario, problems: Problems) -> HouseRules | None:
    """The switches in force, or None if there is no telling what they are."""
    if any(map(problems.is_spoiled, ["rules", "house_rules.rolls", "house_rules.harm", "house_rules.turn"])):
        return None
    rules, given = rulesets.rules_in_force(scenario), scenario.house_rules
    if rules.rolls == HouseRules.ROLLS_STEP_DICE:
        return rules
    if rules.order == HouseRules.ORDER_INITIATIVE:
        cause = "order: initiative rolls Agility and Alertness, so it needs rolls: step_dice"
        problems.fault("house_rules.order" if given.order else "house_rules.rolls", cause)
    if rules.harm == HouseRules.HARM_STUN_AND_WOUNDS:
        cause = "harm: stun_and_wounds lowers step dice and calls for Endurance, so it needs rolls: step_dice"
        problems.fault("house_rules.harm" if given.harm else "house_rules.rolls", cause)
        return None
    return rules


def check_sides(scenario: Scenario, rules: HouseRules | None, problems: Problems) -> None:
    if len(scenario.sides) < 2:
        problems.fault("sides", f"a fight needs at least two sides, and this has {len(scenario.sides) or 'none'}")
    names = set()
    for k, side in enumerate(scenario.sides):
        name = defaults.side_name(side, k)
        if name in names:
            problems.fault(f"sides[{k}].name", f"two sides are named {quote(name)}")
        names.add(name)
        if not side.members:
            problems.fault(f"sides[{k}].members", f"the side {quote(name)} has no members")
        elif all(map(defaults.is_object, side.members)):
            problems.fault(f"sides[{k}].members", f"the side {quote(name)} has only objects, which do not fight")
        check_tactics(side.tactics, rules, f"sides[{k}].tactics", problems)
        for number, objective in enumerate(side.objectives):
            _check_objective(objective, rules, f"sides[{k}].objectives[{number}]", problems)
    for field, name in scenario.ListFields():
        if field.name in ("first", "attacker"):
            problems.attempt(field.name, roster.side_directory(scenario).find, name)
    least, most = defaults.distance(scenario)
    if most < least:
        problems.fault("distance.max", f"this is less than min, which is {least}")


def check_head_count(scenario: Scenario, problems: Problems) -> bool:
    count = roster.head_count(scenario)
    if count > limits.COMBATANTS:
        problems.fault("sides", f"{count:,} combatants are over the limit of {limits.COMBATANTS}")
    return count <= limits.COMBATANTS


def check_chaos(scenario: Scenario, rules: HouseRules | None, problems: Problems) -> None:
    if scenario.HasField("chaos") and not scenario.chaos.mutations:
        problems.fault("chaos.mutations", "a chaos zone needs at least one mutation")
    names = set()
    for slot, mutation in enumerate(scenario.chaos.mutations):
        check_ability(mutation, rules, f"chaos.mutations[{slot}]", problems)
        name = abilities.name(mutation, slot)
        if spelling.fold(name) in names:
            problems.fault(f"chaos.mutations[{slot}].name", f"two mutations are named {quote(name)}")
        names.add(spelling.fold(name))


def check_conditions(scenario: Scenario, glossary: Glossary, problems: Problems) -> None:
    if len(glossary.sources) > limits.CONDITIONS:
        problems.fault(
            "sides", f"{len(glossary.sources):,} different conditions are over the limit of {limits.CONDITIONS}"
        )
        return
    for path, condition in conditions_of(scenario):
        problems.cancel.check()
        check_condition_name(condition, glossary, path, problems)


def check_condition_name(condition: Condition, glossary: Glossary, path: str, problems: Problems) -> None:
    """An effect that could not be read is no reason to call the name unknown."""
    if not any(problems.is_spoiled(f"{path}.{field.name}") for field in Condition.DESCRIPTOR.fields):
        problems.attempt(f"{path}.name", glossary.spell_out, condition)


def check_ground(scenario: Scenario, seats: list[roster.Seat], problems: Problems) -> None:
    for number, ground in enumerate(scenario.ground):
        if not ground.kind:
            problems.fault(f"ground[{number}].kind", "kind is required: difficult, climb or cover")
        if ground.HasField("object"):
            who = problems.attempt(f"ground[{number}].object", roster.seat_directory(seats).find, ground.object)
            if who is not None and not defaults.is_object(seats[who].member):
                problems.fault(f"ground[{number}].object", f"{quote(ground.object)} does not have the trait object")


def _check_objective(objective: Objective, rules: HouseRules | None, path: str, problems: Problems) -> None:
    goals = [field.name for field, _ in objective.ListFields() if field.name in ("effort", "successes", "rounds")]
    if len(goals) != 1:
        if not any(problems.is_spoiled(f"{path}.{goal}") for goal in ("effort", "successes", "rounds")):
            problems.fault(path, "an objective needs exactly one of effort, successes and rounds")
    elif goals != ["rounds"]:
        if not objective.HasField("at"):
            problems.fault(f"{path}.at", "a task needs a place: give at: [x, y]")
        if objective.done >= (needed := objective.effort or objective.successes) > 0:
            problems.fault(f"{path}.done", f"the task is already finished, since it needs {needed:,}")
    check_roll(objective.test, rules, f"{path}.test", problems)
    if objective.HasField("setback"):
        problems.attempt(f"{path}.setback", defaults.amount, objective.setback, rules or HouseRules())
