"""Does a strictly better combatant make its side lose more? A player could ignore any of these gifts."""

import copy
import json
import math
import random
import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from google.protobuf.json_format import MessageToDict

import fracas_sim
from benchmarks.probes.close_fights import FIGHTS, points
from fracas.v1.rules_pb2 import RULESET_FLARE_FALL, RULESET_WASTELAND
from fracas.v1.scenario_pb2 import Member, Scenario

LARGE_LOSS, MAX_LARGE_SHARE, MAX_LOSS = 4, 1 / 50, 8  # In points. In a study no loss may be large.


class Loss(NamedTuple):
    name: str
    alone: float  # Between two estimates, each with a search of its own.
    in_study: float


class Gifts(NamedTuple):
    losses: list[Loss]

    def __str__(self) -> str:
        large = [loss for loss in self.losses if max(loss.alone, loss.in_study) > LARGE_LOSS]
        _names, alone, in_study = zip(*self.losses, strict=True)
        return "\n".join([
            *(f"{loss.name} costs {loss.alone:.1f} points, and {loss.in_study:.1f} in a study" for loss in large),
            f"{sum(loss > LARGE_LOSS for loss in alone)} of {len(alone)} gifts cost over {LARGE_LOSS} points. "
            f"The worst costs {max(alone):.1f}, and the worst in a study {max(in_study):.1f}.",
        ])  # fmt: skip

    def failures(self) -> list[str]:
        _names, alone, in_study = zip(*self.losses, strict=True)
        tests = {
            "Too many gifts harm their side.": sum(loss > LARGE_LOSS for loss in alone)
            > math.ceil(MAX_LARGE_SHARE * len(alone)),
            f"A gift costs over {MAX_LOSS} points.": max(alone) > MAX_LOSS,
            f"A gift costs over {LARGE_LOSS} points in a study.": max(in_study) > LARGE_LOSS,
        }
        return [failure for failure, has_failed in tests.items() if has_failed]


def probe_gifts(fights: Mapping[str, Scenario]) -> Gifts:
    """One member of each side, chosen at random, gets each gift in turn."""
    losses = []
    for name, scenario in fights.items():
        before, rng = fracas_sim.estimate(scenario, fights=FIGHTS), random.Random(name)
        for side in 0, 1:
            place, changed = rng.randrange(len(scenario.sides[side].members)), copy.deepcopy(scenario)
            gifts = dict(_with_gifts(scenario, scenario.sides[side].members[place]))
            for (gift, member), in_study in zip(gifts.items(), _study(scenario, side, place, gifts), strict=True):
                changed.sides[side].members[place].CopyFrom(member)
                alone = points(before, side) - points(fracas_sim.estimate(changed, fights=FIGHTS), side)
                losses.append(Loss(f"{name}: {gift} for {member.name}", alone, in_study))
    return Gifts(losses)


def _study(scenario: Scenario, side: int, place: int, gifts: Mapping[str, Member]) -> list[float]:
    path = f"sides[{side}].members[{place}]"
    variants = [{"name": gift, "set": {path: MessageToDict(member)}} for gift, member in gifts.items()]
    study = {"scenario": MessageToDict(scenario), "compare": {"variants": [{"name": "as written"}, *variants]}}
    _first, *others = fracas_sim.run_study(json.dumps(study), fights=FIGHTS).compare.comparisons[0].variants
    party_gains = [100 * (each.difference.win.value + each.difference.draw.value / 2) for each in others]
    return [gain if side else -gain for gain in party_gains]


def _with_gifts(scenario: Scenario, member: Member) -> Iterator[tuple[str, Member]]:
    for gift in "+1 health", "+1 speed", "+4 bullets", "+3 range", "+1 damage", "a sling", "a spare knife":
        better = copy.deepcopy(member)
        _give(gift, better, scenario.rules in (RULESET_WASTELAND, RULESET_FLARE_FALL))
        if better != member:
            yield gift, better


def _give(gift: str, member: Member, has_action_points: bool) -> None:
    """A stat that the member does not state is left alone."""
    weapons = member.weapons.items
    match gift:
        case "+1 health" if member.HasField("health"):
            member.health += 1
        case "+1 speed" if has_action_points:
            member.attributes.speed += 1
        case "+1 speed" if member.HasField("speed"):
            member.speed += 1
        case "+4 bullets" if member.HasField("bullets"):
            member.bullets += 4
        case "+3 range":
            for weapon in (weapon for weapon in weapons if weapon.HasField("range")):
                weapon.range += 3
        case "+1 damage" if weapons and re.fullmatch(r"[\dd+]+", weapons[0].damage):
            weapons[0].damage += "+1"
        case "a sling":
            weapons.add(name="gift sling", damage="1d4", range=12, shots=6)
        case "a spare knife":
            weapons.add(name="gift knife", damage="1d4")
