"""The rulesets, each a preset of switches (H)."""

import functools

from fracas.v1 import rules_pb2
from fracas.v1.rules_pb2 import HouseRules, Ruleset
from fracas.v1.scenario_pb2 import Map, Scenario
from fracas.v1.tactics_pb2 import Tactics

_preset = functools.partial(
    HouseRules,
    exploding_dice=False,
    armour_sacrifice=False,
    wear=False,
    luck_pool=False,
    base_ap=10,
    bonus_ap_cap=5,
    ties_hit=True,
    deadly_criticals=True,
    fixed_damage=False,
    blocking=False,
    free_attacks=False,
    long_range=HouseRules.LONG_RANGE_NONE,
)
PRESETS = {
    rules_pb2.RULESET_WASTELAND: _preset(
        turn=HouseRules.TURN_ACTION_POINTS,
        order=HouseRules.ORDER_SPEED_THEN_RANDOM,
        rolls=HouseRules.ROLLS_D12,
        harm=HouseRules.HARM_THRESHOLD,
        exploding_dice=True,
        armour_sacrifice=True,
        wear=True,
    ),
    rules_pb2.RULESET_FLARE_FALL: _preset(
        turn=HouseRules.TURN_ACTION_POINTS,
        order=HouseRules.ORDER_SPEED,
        rolls=HouseRules.ROLLS_D12,
        harm=HouseRules.HARM_THRESHOLD,
        exploding_dice=True,
        long_range=HouseRules.LONG_RANGE_UNLIMITED,
    ),
    rules_pb2.RULESET_DALLAIRE: _preset(
        turn=HouseRules.TURN_TWO_ACTIONS,
        order=HouseRules.ORDER_RANDOM_SIDE,
        rolls=HouseRules.ROLLS_THREE_D6,
        harm=HouseRules.HARM_HEALTH,
        armour_sacrifice=True,
        wear=True,
    ),
    rules_pb2.RULESET_PUNKAPOCALYPTIC: _preset(
        turn=HouseRules.TURN_MOVE_AND_ACTION,
        order=HouseRules.ORDER_LISTED,
        rolls=HouseRules.ROLLS_D20,
        harm=HouseRules.HARM_HEALTH_AND_GRIT,
        luck_pool=True,
        free_attacks=True,
        long_range=HouseRules.LONG_RANGE_DOUBLE,
    ),
    rules_pb2.RULESET_SERENITY: _preset(
        turn=HouseRules.TURN_MOVE_AND_ACTION,
        order=HouseRules.ORDER_INITIATIVE,
        rolls=HouseRules.ROLLS_STEP_DICE,
        harm=HouseRules.HARM_STUN_AND_WOUNDS,
        long_range=HouseRules.LONG_RANGE_DOUBLE,
    ),
}
STYLES = tuple(Tactics.Style.values()[1:])


def ruleset_of(scenario: Scenario) -> Ruleset.ValueType:
    return scenario.rules or rules_pb2.RULESET_WASTELAND


def rules_in_force(scenario: Scenario) -> HouseRules:
    """Every switch, with the house rules applied."""
    rules = HouseRules()
    rules.CopyFrom(PRESETS[ruleset_of(scenario)])
    rules.blocking = scenario.HasField("map")
    for field, value in scenario.house_rules.ListFields():
        if field.enum_type is None or value != 0:
            setattr(rules, field.name, value)
    return rules


def effective_house_rules(scenario: Scenario) -> HouseRules:
    """The house rules that differ from the ruleset's preset, which on a map has `blocking`."""
    if not scenario.HasField("house_rules"):
        return HouseRules()
    preset = rules_in_force(Scenario(rules=scenario.rules, map=Map() if scenario.HasField("map") else None))
    in_force = rules_in_force(scenario).ListFields()
    return HouseRules(**{field.name: value for field, value in in_force if value != getattr(preset, field.name)})


def has_ap(rules: HouseRules) -> bool:
    return rules.turn == HouseRules.TURN_ACTION_POINTS


def has_extra_actions(rules: HouseRules) -> bool:
    """Whether S9 applies."""
    return rules.rolls == HouseRules.ROLLS_STEP_DICE and rules.turn == HouseRules.TURN_MOVE_AND_ACTION


def can_kill(rules: HouseRules) -> bool:
    """Otherwise whoever goes down is only out of the fight (C8)."""
    has_dying = rules.harm in (HouseRules.HARM_HEALTH_AND_GRIT, HouseRules.HARM_STUN_AND_WOUNDS)
    return has_dying or (rules.rolls == HouseRules.ROLLS_THREE_D6 and rules.deadly_criticals)
