"""Resolves conditions by name, including the three built-in ones (G4)."""

from collections.abc import Iterator

from fracas.v1.abilities_pb2 import Ability, Check, Condition
from fracas.v1.rules_pb2 import HouseRules
from fracas.v1.scenario_pb2 import Scenario
from fracas_sim.errors import ParseError
from fracas_sim.formats import dice_notation, scalars
from fracas_sim.scenario.resolve import checks
from fracas_sim.scenario.resolve.owned import OwnedAbility, owned
from fracas_sim.scenario.resolve.roster import members_of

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


def abilities_of(scenario: Scenario) -> Iterator[tuple[str, Ability]]:
    """Every ability, effect of a weapon and mutation, as it was written, with its path."""
    return ((path, one.written) for path, one in _all_owned(scenario))


def _all_owned(scenario: Scenario) -> list[tuple[str, OwnedAbility]]:
    found = [(path + one.path_suffix, one) for path, _side, member in members_of(scenario) for one in owned(member)]
    mutations = enumerate(scenario.chaos.mutations)
    return found + [(f"chaos.mutations[{slot}]", OwnedAbility("", one, None, one)) for slot, one in mutations]


class ConditionTable:
    """The conditions of one scenario, and the abilities that can give them."""

    def __init__(self, scenario: Scenario, rules: HouseRules) -> None:
        all_owned = _all_owned(scenario)
        # With their paths: every ability, mutation and filled-in effect, and every condition as it was written.
        self.abilities = [(path, one.ability) for path, one in all_owned]
        self.written = [
            (f"{path}.condition", one.written.condition) for path, one in all_owned if one.written.HasField("condition")
        ]
        for path, _side, member in members_of(scenario):
            if given := member.state.conditions:
                self.written += [(f"{path}.state.conditions[{slot}]", one) for slot, one in enumerate(given)]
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
