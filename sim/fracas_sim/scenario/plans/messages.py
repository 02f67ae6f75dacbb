"""Writes the probabilities of a scenario's choices as complete `Plan` messages."""

from collections.abc import Mapping

from fracas.v1.plan_pb2 import Plan
from fracas.v1.scenario_pb2 import Scenario
from fracas_sim.scenario.plans.choices import Address, Choice
from fracas_sim.scenario.plans.kinds import Shares

Found = Mapping[Address, Shares]  # The probabilities that a search has given to open choices.


def shares_of(choice: Choice, found: Found) -> Shares:
    return choice.stated or found.get(choice.address) or choice.kind.default


def write_plan(choices: list[Choice], found: Found, side: int) -> Plan:
    """An open choice that has its default is left out."""
    plan = Plan(complete=True)
    for choice in choices:
        (owner, member, field, name), shares = choice.address, shares_of(choice, found)
        if owner == side and (choice.stated or shares != choice.kind.default):
            if member and (not plan.members or plan.members[-1].name != member):
                plan.members.add(name=member)
            place = getattr(plan.members[-1] if member else plan, field)
            choice.kind.write(shares, place.add(name=name) if name else place)
    return plan


def with_plans(scenario: Scenario, choices: list[Choice], found: Found) -> Scenario:
    """A copy in which every side that has open choices has a complete plan."""
    planned = Scenario()
    planned.CopyFrom(scenario)
    for side in {choice.address.side for choice in choices if choice.searcher}:
        planned.sides[side].plan.CopyFrom(write_plan(choices, found, side))
    return planned
