"""The rulesets, each only a preset of switches (H)."""

from fracas.v1.rules_pb2 import RULESET_FLARE_FALL, RULESET_WASTELAND, HouseRules, Ruleset
from fracas.v1.scenario_pb2 import Scenario
from fracas.v1.tactics_pb2 import Tactics

_FLARE_FALL = HouseRules(
    turn=HouseRules.TURN_ACTION_POINTS,
    order=HouseRules.ORDER_SPEED,
    rolls=HouseRules.ROLLS_D12,
    harm=HouseRules.HARM_THRESHOLD,
    exploding_dice=True,
    armour_sacrifice=False,
    wear=False,
    luck_pool=False,
    base_ap=10,
    bonus_ap_cap=5,
    ties_hit=True,
    deadly_criticals=True,
    fixed_damage=False,
)


def _changed(preset: HouseRules, changes: HouseRules) -> HouseRules:
    rules = HouseRules()
    rules.CopyFrom(preset)
    for field, value in changes.ListFields():
        if field.enum_type is None or value != 0:
            setattr(rules, field.name, value)
    return rules


PRESETS = {
    RULESET_WASTELAND: _changed(
        _FLARE_FALL, HouseRules(order=HouseRules.ORDER_SPEED_THEN_RANDOM, armour_sacrifice=True, wear=True)
    ),
    RULESET_FLARE_FALL: _FLARE_FALL,
}
STYLES = (Tactics.STYLE_SIMPLE, Tactics.STYLE_RANDOM, Tactics.STYLE_TACTICAL)
FIXED_SWITCHES = ("turn", "rolls", "harm", "luck_pool")  # The engine plays only the value that both presets have.
ATTRIBUTES = ("speed", "vigor", "luck")


def ruleset_of(scenario: Scenario) -> Ruleset.ValueType:
    return scenario.rules or RULESET_WASTELAND


def rules_in_force(scenario: Scenario) -> HouseRules:
    """Every switch, with the house rules applied."""
    return _changed(PRESETS[ruleset_of(scenario)], scenario.house_rules)


def departures(scenario: Scenario) -> HouseRules:
    """The house rules that really change something."""
    preset, changed = PRESETS[ruleset_of(scenario)], HouseRules()
    for field, value in rules_in_force(scenario).ListFields():
        if value != getattr(preset, field.name):
            setattr(changed, field.name, value)
    return changed
