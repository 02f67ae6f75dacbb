"""Packs the parts that are numbered across a whole fight: conditions, summons and the terms of dice."""

from fracas.v1 import abilities_pb2 as pb
from fracas.v1.rules_pb2 import HouseRules
from fracas_sim.formats import scalars
from fracas_sim.kernel.compiler.structs import resize
from fracas_sim.kernel.model import setup
from fracas_sim.kernel.model.setup import PERMANENT
from fracas_sim.kernel.model.state import Fight
from fracas_sim.scenario.pack.rolls import RollPacker
from fracas_sim.scenario.prepare import Encounter
from fracas_sim.scenario.resolve import checks, conditions


def distinct_conditions(encounter: Encounter) -> dict[bytes, pb.Condition]:
    """Each distinct condition of the scenario, resolved, in the order of `fight.conditions`."""
    resolved = (encounter.conditions.resolve(given) for _path, given in encounter.conditions.written)
    return {condition.SerializeToString(): condition for condition in resolved}


class PartPacker(RollPacker):
    """Fills a fight's arrays of conditions and dice terms."""

    def __init__(self, fight: Fight, encounter: Encounter) -> None:
        super().__init__(encounter.rules, encounter.damage_types, fight.terms)
        self._fight, self._encounter, distinct = fight, encounter, distinct_conditions(encounter)
        self._summons: dict[str, int] = {}
        self._conditions = {key: number for number, key in enumerate(distinct)}
        resize(fight, conditions=len(distinct))
        for packed, condition in zip(fight.conditions, distinct.values(), strict=True):
            self._pack_condition(packed, condition)

    def store_terms(self) -> None:
        """Call after the last roll has been packed."""
        resize(self._fight, terms=len(self.terms))
        self._fight.terms[:] = self.terms

    def condition_index(self, condition: pb.Condition) -> int:
        """The condition must already be resolved."""
        return self._conditions[condition.SerializeToString()]

    def summons_number(self, name: str) -> int:
        """The same for an ability's name and a `summoned_by` that matches it."""
        return self._summons.setdefault(scalars.fold(name), len(self._summons) + 1)

    def _pack_condition(self, packed: setup.Condition, condition: pb.Condition) -> None:
        packed.source = self._encounter.conditions.sources[conditions.source_of(condition)]
        packed.turns, packed.loses_turns = condition.turns or PERMANENT, condition.lose_turns
        packed.rolls, packed.defence = condition.rolls, condition.defence
        packed.speed, packed.health = condition.speed, condition.health
        packed.threshold = condition.threshold * (self._rules.harm == HouseRules.HARM_THRESHOLD)
        packed.advantage = checks.advantage(condition.advantage, self._rules)
        packed.attackers_advantage = checks.advantage(condition.attackers_advantage, self._rules)
        if condition.damage:
            packed.damage = self.damage(condition)
        if condition.HasField("ends_on"):
            packed.ends_on = self.check(condition.ends_on)
