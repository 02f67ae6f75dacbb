"""Resolves conditions by name, including the three built-in ones (G4)."""

from fracas.v1.abilities_pb2 import Check, Condition
from fracas.v1.rules_pb2 import HouseRules
from fracas_sim.errors import ParseError
from fracas_sim.formats import dice_notation, scalars
from fracas_sim.scenario.resolve import checks
from fracas_sim.scenario.resolve.scenario_index import ScenarioIndex

BUILT_IN = ("sickened", "poisoned", "stunned")
_NON_EFFECT_FIELDS = ("name", "turns", "ends_on")


def source_of(condition: Condition) -> str:
    """Conditions with the same source never stack."""
    return scalars.fold(condition.name)


def has_effects(condition: Condition) -> bool:
    return any(field.name not in _NON_EFFECT_FIELDS for field, _value in condition.ListFields())


def is_harmful(condition: Condition) -> bool:
    modifiers = (
        condition.rolls,
        condition.advantage,
        condition.defence,
        condition.speed,
        condition.health,
        condition.threshold,
        -condition.attackers_advantage,
    )
    return bool(condition.damage) or condition.lose_turns or (min(modifiers) < 0 and max(modifiers) <= 0)


class ConditionTable:
    """The conditions of one scenario."""

    def __init__(self, index: ScenarioIndex, rules: HouseRules) -> None:
        self.written = index.conditions
        self.sources: dict[str, int] = {}  # Each source's number.
        self._rules = rules
        self._first: dict[str, Condition] = {}
        for _path, condition in self.written:
            self.sources.setdefault(source_of(condition), len(self.sources))
            if has_effects(condition):
                self._first.setdefault(source_of(condition), condition)

    def resolve(self, given: Condition) -> Condition:
        """The condition with everything that its name implies. Raises `ParseError` for an unknown name."""
        source, resolved = source_of(given), Condition()
        if source in BUILT_IN:
            resolved = _built_in_condition(source, self._rules)
        elif not has_effects(given):
            if source not in self._first:
                known = [*BUILT_IN, *(condition.name for condition in self._first.values())]
                raise ParseError(scalars.format_unknown("condition", given.name, known) + " (or give it an effect)")
            resolved.CopyFrom(self._first[source])
        if given.HasField("damage") and dice_notation.parse_damage(given.damage, exploding=False, fixed=False).type:
            resolved.ClearField("type")
        if given.HasField("ends_on"):
            resolved.ClearField("ends_on")
        resolved.MergeFrom(given)
        return resolved


def _built_in_condition(name: str, rules: HouseRules) -> Condition:
    system = checks.SYSTEMS[rules.rolls]
    if name == "stunned":
        return Condition(turns=1, lose_turns=True)
    if name == "poisoned":
        damage = "1" if rules.harm == HouseRules.HARM_THRESHOLD else "1d3"
        return Condition(damage=damage, type="poison", ends_on=Check(attribute=system.endure))
    if rules.rolls == HouseRules.ROLLS_D20:
        return Condition(advantage=-1)
    return Condition(rolls=-1 if rules.rolls == HouseRules.ROLLS_STEP_DICE else -2)
