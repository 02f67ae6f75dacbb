"""What rolls and attacks read of a combatant, with its conditions and wounds (G4, S6) and its armour (N5)."""

from collections.abc import Collection
from typing import NamedTuple

from fracas.v1.abilities_pb2 import Condition
from fracas.v1.rules_pb2 import HouseRules
from fracas.v1.scenario_pb2 import Armour, Member, Scenario, Shield
from fracas_sim import limits
from fracas_sim.formats.scalars import fold
from fracas_sim.scenario.resolve import attributes, defaults
from fracas_sim.scenario.resolve.conditions import ConditionTable
from fracas_sim.scenario.resolve.initial_state import InitialState, permanent_conditions

WOUNDED_STEPS = 2


class Statistics(NamedTuple):
    """What never changes in a fight."""

    attributes: dict[str, int]  # Modifiers, or steps of the ladder.
    defence: int | None
    is_object: bool
    resists: frozenset[str]  # This and the next two are folded types of damage.
    vulnerable: frozenset[str]
    immune: frozenset[str]


class Combatant(NamedTuple):
    stats: Statistics
    rolls: int = 0  # This and the next three are sums over its conditions.
    advantage: int = 0
    defence: int = 0
    attackers_advantage: int = 0
    armour_reduction: int = 0  # This and the next are 0 once the armour is broken.
    armour_defence: int = 0
    has_shield: bool = False
    dodging: bool = False
    guard: int = 0
    wounded: bool = False

    def steps(self, names: tuple[str, ...], shift: int = 0) -> tuple[int, ...]:
        """Under step dice, each attribute's step on the ladder, after any wounded penalty."""
        shift -= WOUNDED_STEPS * self.wounded
        return tuple([on_ladder(self.stats.attributes[name] + shift) for name in names])

    def modifier(self, names: tuple[str, ...]) -> int:
        """Without step dice, the best modifier among these attributes."""
        return max(map(self.stats.attributes.__getitem__, names), default=0)


class Participant(NamedTuple):
    """A question's actor or target."""

    member: Member
    start: InitialState
    combatant: Combatant
    threshold: int
    speed: int  # From its conditions.


def on_ladder(step: int) -> int:
    return max(0, min(step, attributes.MAX_STEP))


def read_statistics(member: Member, rules: HouseRules) -> Statistics:
    names = *attributes.NAMES[rules.rolls], attributes.AVERAGE
    return Statistics(
        {name: attributes.modifier(member, name, rules) for name in names},
        defaults.defence(member, rules),
        defaults.is_object(member),
        *(frozenset(map(fold, listed)) for listed in (member.resists, member.vulnerable, member.immune)),
    )


def build_participant(
    member: Member, start: InitialState, scenario: Scenario, rules: HouseRules, table: ConditionTable
) -> Participant:
    total = sum_conditions([*permanent_conditions(member.abilities.items, scenario, table).values(), *start.conditions])
    armour = member.armour if _is_unbroken(member.armour) else Armour()
    combatant = Combatant(
        read_statistics(member, rules),
        rolls=total.rolls,
        advantage=total.advantage,
        defence=total.defence,
        attackers_advantage=total.attackers_advantage,
        armour_reduction=armour.reduction,
        armour_defence=armour.defence * (rules.rolls != HouseRules.ROLLS_D12),
        has_shield=member.HasField("shield") and _is_unbroken(member.shield),
        dodging=member.state.dodging and rules.turn == HouseRules.TURN_TWO_ACTIONS,
        guard=member.state.guard * (rules.rolls == HouseRules.ROLLS_THREE_D6),
        wounded=rules.harm == HouseRules.HARM_STUN_AND_WOUNDS and wounds_until_wounded(start) <= 0,
    )
    bonus = (armour.threshold + total.threshold) * (rules.harm == HouseRules.HARM_THRESHOLD)
    return Participant(member, start, combatant, max(1, defaults.threshold(member, rules) + bonus), total.speed)


def sum_conditions(conditions: Collection[Condition]) -> Condition:
    """One condition with the modifiers of them all."""
    return Condition(
        rolls=sum(condition.rolls for condition in conditions),
        defence=sum(condition.defence for condition in conditions),
        health=sum(condition.health for condition in conditions),
        threshold=sum(condition.threshold for condition in conditions),
        attackers_advantage=sum(condition.attackers_advantage for condition in conditions),
        advantage=_clamp(sum(condition.advantage for condition in conditions), limits.ADVANTAGE),
        speed=_clamp(sum(condition.speed for condition in conditions), limits.SPEED),
    )


def wounds_until_wounded(start: InitialState) -> int:
    return (start.full_health + 1) // 2 - start.wounds


def _is_unbroken(item: Armour | Shield) -> bool:
    return item.durability > 0 or not item.HasField("durability")


def _clamp(value: int, limit: int) -> int:
    return max(-limit, min(value, limit))
