"""Writes a side's choices as a `Plan` message, and fits a stated plan to a scenario whose members have changed."""

import contextlib
from collections.abc import Callable, Iterable
from typing import Any

from fracas.v1.plan_pb2 import Plan
from fracas_sim.formats.scalars import UnknownName
from fracas_sim.scenario.plans.choices import Choice, PlanMember, find_members


def write_plan(choices: list[Choice], side: int) -> Plan:
    """It is complete, so an open choice that has its default is left out."""
    plan = Plan(complete=True)
    for choice in choices:
        owner, member, field, name = choice.address
        if owner == side and not (choice.searcher and choice.shares == choice.kind.default):
            if member and (not plan.members or plan.members[-1].name != member):
                plan.members.add(name=member)
            place = getattr(plan.members[-1] if member else plan, field)
            choice.kind.write(choice.shares, place.add(name=name) if name else place)
    return plan


def rename_members(
    plan: Plan, side: int, members: list[PlanMember], new_names: Callable[[PlanMember], Iterable[str]]
) -> None:
    """Give each entry once for each new name of the members that it names. An entry that names none is dropped."""
    lists: list[tuple[Any, bool]] = [(plan.targets, False), (plan.members, True)]
    for entries, is_own in lists:
        old, among = list(entries), [member for member in members if (member.side == side) == is_own]
        del entries[:]
        for entry in old:
            with contextlib.suppress(UnknownName):
                for name in [name for member in find_members(entry.name, among, "") for name in new_names(member)]:
                    entries.append(entry)
                    entries[-1].name = name
