"""Gives members that replace others the places of those."""

from collections.abc import Iterable, Sequence

from fracas.v1.scenario_pb2 import Member, Scenario
from fracas_sim import rulesets
from fracas_sim.scenario.resolve import defaults


def take_places(newcomers: Iterable[Member], replaced: Sequence[Member], scenario: Scenario) -> None:
    """Each that has no place takes that of its counterpart, or else of the last. Objects and summons are skipped.

    With `blocking` whoever takes an `at` gets a `count`, so that it stands on the nearest square that is free.
    """
    fighters = [member for member in replaced if not defaults.is_object(member) and not member.HasField("summoned_by")]
    for number, member in enumerate(m for m in newcomers if fighters and not m.HasField("summoned_by")):
        before = fighters[min(number, len(fighters) - 1)]
        if member.HasField("at") or member.HasField("start"):
            continue
        if before.HasField("start"):
            member.start = before.start
        elif before.HasField("at"):
            member.at.CopyFrom(before.at)
            if rulesets.rules_in_force(scenario).blocking and not member.HasField("count"):
                member.count = 1
