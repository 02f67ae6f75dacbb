"""Packs a test in the language of scripts."""

from fracas_sim.formats import scalars
from fracas_sim.kernel.model.script import Predicates
from fracas_sim.kernel.model.setup import NONE
from fracas_sim.scenario.resolve.conditions import ConditionTable
from fracas_sim.scenario.script.parse_when import ParsedTest


def pack_predicates(when: Predicates, groups: list[list[ParsedTest]], table: ConditionTable) -> None:
    when.groups = (1 << len(groups)) - 1
    for number, group in enumerate(groups):
        for test in group:
            packed, when.count = when.items[when.count], when.count + 1
            packed.group, packed.subject, packed.quantity = 1 << number, test.subject, test.quantity
            packed.outcomes, packed.number = test.outcomes, test.number
            packed.negated, packed.percent = test.negated, test.percent
            packed.source = table.sources.get(scalars.fold(test.condition), NONE)
