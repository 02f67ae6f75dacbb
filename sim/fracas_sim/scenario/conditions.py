"""What a condition means where it is silent, and the three that come built in (G4)."""

from collections.abc import Iterator

from fracas.v1.abilities_pb2 import Ability, Check, Condition
from fracas.v1.rules_pb2 import HouseRules
from fracas.v1.scenario_pb2 import Scenario
from fracas_sim.scenario import rolls, spelling
from fracas_sim.scenario.problems import Unreadable

BUILT_IN = ("sickened", "poisoned", "stunned")
_NOT_EFFECTS = ("name", "turns", "ends_on")


def source_of(condition: Condition) -> str:
    """Conditions with one source never stack."""
    return spelling.fold(condition.name)


def has_effects(condition: Condition) -> bool:
    return any(field.name not in _NOT_EFFECTS for field, _value in condition.ListFields())


def is_harmful(condition: Condition) -> bool:
    modifiers = condition.rolls, condition.advantage, condition.defence, condition.speed, condition.health
    return bool(condition.damage) or condition.lose_turns or (min(modifiers) < 0 and max(modifiers) <= 0)


def abilities_of(scenario: Scenario) -> Iterator[tuple[str, Ability]]:
    """Every ability and mutation, with its path."""
    for k, side in enumerate(scenario.sides):
        for n, member in enumerate(side.members):
            for slot, ability in enumerate(member.abilities.items):
                yield f"sides[{k}].members[{n}].abilities.items[{slot}]", ability
    for slot, mutation in enumerate(scenario.chaos.mutations):
        yield f"chaos.mutations[{slot}]", mutation


def conditions_of(scenario: Scenario) -> Iterator[tuple[str, Condition]]:
    """Every condition as it was written, with its path."""
    for path, ability in abilities_of(scenario):
        if ability.HasField("condition"):
            yield f"{path}.condition", ability.condition
    for k, side in enumerate(scenario.sides):
        for n, member in enumerate(side.members):
            for slot, condition in enumerate(member.state.conditions):
                yield f"sides[{k}].members[{n}].state.conditions[{slot}]", condition


class Glossary:
    """The conditions of one scenario."""

    def __init__(self, scenario: Scenario, rules: HouseRules) -> None:
        self.sources: dict[str, int] = {}  # Each source's number.
        self._rules = rules
        self._first: dict[str, Condition] = {}
        for _path, condition in conditions_of(scenario):
            self.sources.setdefault(source_of(condition), len(self.sources))
            if has_effects(condition):
                self._first.setdefault(source_of(condition), condition)

    def spell_out(self, given: Condition) -> Condition:
        """The condition with all that its name implies. Raises `Unreadable` for a name that means nothing."""
        source, whole = source_of(given), Condition()
        if source in BUILT_IN:
            whole = _built_in(source, self._rules)
        elif not has_effects(given):
            if source not in self._first:
                known = [*BUILT_IN, *(condition.name for condition in self._first.values())]
                raise Unreadable(spelling.unknown("condition", given.name, known) + " (or give it an effect)")
            whole.CopyFrom(self._first[source])
        if given.HasField("ends_on"):
            whole.ClearField("ends_on")
        whole.MergeFrom(given)
        return whole


def _built_in(name: str, rules: HouseRules) -> Condition:
    system = rolls.SYSTEMS[rules.rolls]
    if name == "stunned":
        return Condition(turns=1, lose_turns=True)
    if name == "poisoned":
        damage = "1" if rules.harm == HouseRules.HARM_THRESHOLD else "1d3"
        return Condition(damage=damage, ends_on=Check(attribute=system.endure))
    if rules.rolls == HouseRules.ROLLS_D20:
        return Condition(advantage=-1)
    return Condition(rolls=-1 if rules.rolls == HouseRules.ROLLS_STEP_DICE else -2)
