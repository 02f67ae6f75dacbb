"""The benchmark scenarios, in any ruleset, style and size."""

import json

import fracas_sim
from benchmarks.timing import AMBUSH, HERE
from fracas.v1 import rules_pb2
from fracas.v1.scenario_pb2 import Attributes, Scenario
from fracas.v1.tactics_pb2 import Tactics

RULESETS = {name.removeprefix("RULESET_").lower(): number for name, number in rules_pb2.Ruleset.items() if number}

# A trained fighter in each game that rolls to hit: its attributes, and its skill with any weapon.
_FIGHTERS = {
    rules_pb2.RULESET_DALLAIRE: (Attributes(might=2, deft=2), "2"),
    rules_pb2.RULESET_PUNKAPOCALYPTIC: (Attributes(muscles=12, hands=12), "1"),
    rules_pb2.RULESET_SERENITY: (Attributes(agility="d8", strength="d8"), "d4"),
}
_HEALTH_PER_THRESHOLD = 4


def ambush(*, style: Tactics.Style.ValueType | None = None, times: int = 1, rules: str = "wasteland") -> Scenario:
    scenario = fracas_sim.load_scenario(AMBUSH)
    for side in scenario.sides:
        if style is not None:
            side.tactics.CopyFrom(Tactics(style=style))
        for member in side.members:
            member.count = times * (member.count or 1)
    return _convert_to_ruleset(scenario, rules)


def crowd(combatants: int) -> Scenario:
    """Two equal `tactical` sides. Half of each has a melee weapon, and half a gun."""
    weapons = {"damage": "1d8"}, {"damage": "1d6", "range": 12}
    side = {"tactics": "tactical", "members": [{"count": combatants // 4, "weapons": [weapon]} for weapon in weapons]}
    return fracas_sim.load_scenario(json.dumps({"sides": [side, side]}))


def everything(rules: str = "wasteland") -> Scenario:
    return _convert_to_ruleset(fracas_sim.load_scenario(HERE / "everything.yaml"), rules)


def _convert_to_ruleset(scenario: Scenario, rules: str) -> Scenario:
    """The same combatants and gear, under another ruleset."""
    scenario.rules = RULESETS[rules]
    if scenario.rules in _FIGHTERS:
        attributes, skill = _FIGHTERS[scenario.rules]
        for member in (member for side in scenario.sides for member in side.members):
            member.attributes.CopyFrom(attributes)
            member.health, member.grit = _HEALTH_PER_THRESHOLD * member.health, 2
            if (
                scenario.rules == RULESETS["punkapocalyptic"] and member.armour.reduction
            ):  # Or fists could never harm it.
                member.armour.defence = member.armour.reduction
                member.armour.ClearField("reduction")
            for weapon in member.weapons.items:
                weapon.skill = skill
                weapon.ClearField("attribute")
    return scenario
