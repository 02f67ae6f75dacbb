"""A question's actor and target, with the effects of their conditions and wounds (G4, S6), and their armour (N5)."""

from typing import NamedTuple

from fracas.v1.abilities_pb2 import Condition
from fracas.v1.rules_pb2 import HouseRules
from fracas.v1.scenario_pb2 import Armour, Member, Scenario
from fracas_sim import limits
from fracas_sim.scenario.resolve import attributes, defaults
from fracas_sim.scenario.resolve.conditions import ConditionTable
from fracas_sim.scenario.resolve.initial_state import InitialState, permanent_conditions

WOUNDED_STEPS = 2


class Combatant(NamedTuple):
    member: Member
    start: InitialState
    modifiers: Condition  # The modifiers of all its conditions, added up.
    wounded: bool

    def steps(self, names: tuple[str, ...], rules: HouseRules, shift: int = 0) -> list[int]:
        """Under step dice, each attribute's step on the ladder, after any wounded penalty."""
        shift -= WOUNDED_STEPS * self.wounded
        return [max(0, min(attributes.modifier(self.member, n, rules) + shift, attributes.MAX_STEP)) for n in names]

    def modifier(self, names: tuple[str, ...], rules: HouseRules) -> int:
        """Without step dice, the best modifier among these attributes."""
        return max((attributes.modifier(self.member, name, rules) for name in names), default=0)

    @property
    def armour(self) -> Armour:
        """Broken armour counts as none."""
        armour = self.member.armour
        return Armour() if armour.HasField("durability") and not armour.durability else armour

    def threshold(self, rules: HouseRules) -> int:
        bonus = (self.armour.threshold + self.modifiers.threshold) * (rules.harm == HouseRules.HARM_THRESHOLD)
        return max(1, defaults.threshold(self.member, rules) + bonus)

    def defence_bonus(self, rules: HouseRules) -> int:
        return self.modifiers.defence + self.armour.defence * (rules.rolls != HouseRules.ROLLS_D12)


def build_combatant(
    member: Member, start: InitialState, scenario: Scenario, rules: HouseRules, table: ConditionTable
) -> Combatant:
    conditions = [*permanent_conditions(member.abilities.items, scenario, table).values(), *start.conditions]
    modifiers = Condition(
        rolls=sum(condition.rolls for condition in conditions),
        defence=sum(condition.defence for condition in conditions),
        threshold=sum(condition.threshold for condition in conditions),
        attackers_advantage=sum(condition.attackers_advantage for condition in conditions),
        advantage=_clamp(sum(condition.advantage for condition in conditions), limits.ADVANTAGE),
        speed=_clamp(sum(condition.speed for condition in conditions), limits.SPEED),
    )
    wounded = rules.harm == HouseRules.HARM_STUN_AND_WOUNDS and wounds_until_wounded(start) <= 0
    return Combatant(member, start, modifiers, wounded)


def wounds_until_wounded(start: InitialState) -> int:
    return (start.full_health + 1) // 2 - start.wounds


def _clamp(value: int, limit: int) -> int:
    return max(-limit, min(value, limit))
