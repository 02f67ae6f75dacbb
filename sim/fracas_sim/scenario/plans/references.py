"""Keeps stated plans valid when a study or an override takes away a member or an item that they name."""

import contextlib
from collections.abc import Iterator
from typing import Any, NamedTuple

from fracas.v1.scenario_pb2 import Member, Scenario
from fracas_sim import limits
from fracas_sim.formats.scalars import UnknownName
from fracas_sim.scenario.plans.choices import PlanMember, find_item, find_members, plan_members
from fracas_sim.scenario.resolve.roster import build_roster


class _Reference(NamedTuple):
    """An entry of a plan, which names a member or an item."""

    key: tuple[object, ...]
    is_found: bool
    entries: Any  # The list that it is in.
    entry: Any


@contextlib.contextmanager
def dropping_removed_names(scenario: Scenario) -> Iterator[None]:
    """Drop each entry whose name was found before the block, and is not after it. A misspelt one stays an error."""
    found = {reference.key for reference in _references(scenario) if reference.is_found}
    yield
    for reference in list(_references(scenario) if found else ()):
        if reference.key in found and not reference.is_found:
            reference.entries.remove(reference.entry)


def drop_removed_items(member: Member, original: Member) -> None:
    """The same, for a member that has the original's plan but not all its weapons and abilities."""
    for usage in list(member.plan.uses):
        if _has_item(original, usage.name) and not _has_item(member, usage.name):
            member.plan.uses.remove(usage)


def _references(scenario: Scenario) -> Iterator[_Reference]:
    for k, side in enumerate(scenario.sides):
        for member in side.members:
            for usage in member.plan.uses:
                yield _Reference((k, member.name, usage.name), _has_item(member, usage.name), member.plan.uses, usage)
    plans = [(k, side.plan) for k, side in enumerate(scenario.sides) if side.plan.targets or side.plan.members]
    if not plans or sum(max(1, m.count) for side in scenario.sides for m in side.members) > limits.COMBATANTS:
        return
    members = plan_members(scenario, build_roster(scenario))
    for k, plan in plans:
        own, enemies = [m for m in members if m.side == k], [m for m in members if m.side != k]
        for target in plan.targets:
            yield _Reference((k, "targets", "", target.name), bool(_named(target.name, enemies)), plan.targets, target)
        for entry in plan.members:
            named = _named(entry.name, own)
            yield _Reference((k, "members", "", entry.name), bool(named), plan.members, entry)
            for usage in entry.uses:
                is_found = all(_has_item(member, usage.name) for member in named)
                yield _Reference((k, "uses", entry.name, usage.name), is_found, entry.uses, usage)


def _named(name: str, among: list[PlanMember]) -> list[Member]:
    with contextlib.suppress(UnknownName):
        return [found.member for found in find_members(name, among, "")]
    return []


def _has_item(member: Member, name: str) -> bool:
    with contextlib.suppress(UnknownName):
        return bool(find_item(name, member))
    return False
