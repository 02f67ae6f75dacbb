"""Keeps the summoned members of a variant in step with those who summon them.

In a study, a summon keeps its `from` only while its members are the ones that this added. Those are recounted after
every change. Members that a scenario lists, or that a change has given a number, keep their number.
"""

import contextlib
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from fracas.v1.scenario_pb2 import Member, Scenario, Side
from fracas_sim.cancellation import Cancel
from fracas_sim.errors import Problems
from fracas_sim.scenario import member_cache
from fracas_sim.scenario.bestiary import summons
from fracas_sim.scenario.bestiary.bestiary import BestiaryChain
from fracas_sim.scenario.bestiary.inherit import entry_finder
from fracas_sim.scenario.resolve import defaults


class _Snapshot(NamedTuple):
    sources: dict[str, str]  # The `from` of each summon that has one, by key.
    called: set[str | None]  # The keys of the members that could be summoned.


def mark_as_listed(members: Sequence[Member]) -> None:
    """For members that come from outside the variant: any summoned ones among them keep their number."""
    summons.clear_sources(members, map(summons.key_of, members))


def objects_of(side: Side) -> list[Member]:
    """Copies of its objects, and of whomever they can summon."""
    objects = list(filter(defaults.is_object, side.members))
    return list(Side(members=[*objects, *summons.callable_by(objects, side.members)]).members)


def recount(scenario: Scenario, bestiaries: BestiaryChain, cancel: Cancel) -> None:
    """Add the members that are missing, and recount those added before. Raises `ParseError`."""
    for k, side in enumerate(scenario.sides):
        if any(_can_summon(member) is not False for member in side.members):
            find_entry = entry_finder(scenario, bestiaries, Problems(cancel))
            if added := summons.add_summoned(scenario, k, find_entry, recounts=True):
                summons.clear_sources(side.members, {summons.key_of(member) for member in side.members} - set(added))


@member_cache.cached
def _can_summon(member: Member) -> bool:
    return bool(summons.summoners_of(member))


@contextlib.contextmanager
def updating_summoned(scenario: Scenario, bestiaries: BestiaryChain, cancel: Cancel) -> Iterator[None]:
    """After the block, drop the members that have lost their summoner and the summons that have lost their members."""
    before = [_snapshot(side) for side in scenario.sides]
    yield
    if len(before) == len(scenario.sides):
        for side, snapshot in zip(scenario.sides, before, strict=True):
            if snapshot.called:
                _drop_unpaired(side, snapshot)
    recount(scenario, bestiaries, cancel)


def _snapshot(side: Side) -> _Snapshot:
    if not any(member.HasField("summoned_by") for member in side.members):
        return _Snapshot({}, set())
    present = [member for member in side.members if not member.HasField("summoned_by") or member.state.summoned]
    called = summons.callable_by(present, side.members)
    sources = {each.key: each.ability.summon.base for each in summons.summoners_among([*called, *present])}
    return _Snapshot({key: base for key, base in sources.items() if base}, set(map(summons.key_of, called)))


def _drop_unpaired(side: Side, before: _Snapshot) -> None:
    sources = _snapshot(side).sources
    _drop_members(side.members, {key for key, base in sources.items() if before.sources.get(key) != base})
    _drop_members(side.members, before.called - _snapshot(side).called)
    emptied = before.called - set(map(summons.key_of, side.members))
    for summoner in summons.summoners_among(side.members):
        if summoner.key in emptied and not summoner.ability.summon.HasField("base"):
            summoner.ability.ClearField("summon")


def _drop_members(members: Any, keys: set[str | None]) -> None:
    """One that has already been summoned stays, as an ordinary member."""
    for number in reversed(range(len(members))):
        if summons.key_of(member := members[number]) not in keys:
            continue
        if member.state.summoned:
            member.ClearField("summoned_by")
            member.state.ClearField("summoned")
        else:
            del members[number]
