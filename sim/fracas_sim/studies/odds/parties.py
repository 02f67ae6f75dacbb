"""The two parties to a question, with what their conditions and wounds do to them (G4, S6)."""

from typing import NamedTuple

from fracas.v1.abilities_pb2 import Condition
from fracas.v1.rules_pb2 import HouseRules
from fracas.v1.scenario_pb2 import Member, Scenario
from fracas_sim import limits
from fracas_sim.scenario import attributes
from fracas_sim.scenario.conditions import Glossary
from fracas_sim.scenario.start import Start, lasting_conditions

WOUNDED_STEPS = 2


class Party(NamedTuple):
    member: Member
    start: Start
    borne: Condition  # The modifiers of all its conditions, added up.
    wounded: bool

    def steps(self, names: tuple[str, ...], rules: HouseRules, shift: int = 0) -> list[int]:
        """Under step dice, where each attribute stands on the ladder."""
        shift -= WOUNDED_STEPS * self.wounded
        return [max(0, min(attributes.modifier(self.member, n, rules) + shift, attributes.TOP_STEP)) for n in names]

    def modifier(self, names: tuple[str, ...], rules: HouseRules) -> int:
        """Under the other rolls, the best of the attributes."""
        return max((attributes.modifier(self.member, name, rules) for name in names), default=0)


def party_of(member: Member, start: Start, stage: Scenario, rules: HouseRules, glossary: Glossary) -> Party:
    conditions = [*lasting_conditions(member.abilities.items, stage, glossary).values(), *start.conditions]
    borne = Condition(
        rolls=sum(condition.rolls for condition in conditions),
        defence=sum(condition.defence for condition in conditions),
        advantage=_within(sum(condition.advantage for condition in conditions), limits.ADVANTAGE),
        speed=_within(sum(condition.speed for condition in conditions), limits.SPEED),
    )
    return Party(member, start, borne, rules.harm == HouseRules.HARM_STUN_AND_WOUNDS and wounds_to_bear(start) <= 0)


def wounds_to_bear(start: Start) -> int:
    """How many more wounds make it wounded."""
    return (start.full_health + 1) // 2 - start.wounds


def _within(figure: int, limit: int) -> int:
    return max(-limit, min(figure, limit))
