"""The rulesets, each only a preset of switches (H)."""

from fracas.v1 import rules_pb2
from fracas.v1.rules_pb2 import HouseRules, Ruleset
from fracas.v1.scenario_pb2 import Scenario
from fracas.v1.tactics_pb2 import Tactics


def _changed(preset: HouseRules, changes: HouseRules) -> HouseRules:
    rules = HouseRules()
    rules.CopyFrom(preset)
    for field, value in changes.ListFields():
        if field.enum_type is None or value != 0:
            setattr(rules, field.name, value)
    return rules


_USUAL = HouseRules(
    exploding_dice=False,
    armour_sacrifice=False,
    wear=False,
    luck_pool=False,
    base_ap=10,
    bonus_ap_cap=5,
    ties_hit=True,
    deadly_criticals=True,
    fixed_damage=False,
)
_DEPARTURES = {
    rules_pb2.RULESET_WASTELAND: HouseRules(
        turn=HouseRules.TURN_ACTION_POINTS,
        order=HouseRules.ORDER_SPEED_THEN_RANDOM,
        rolls=HouseRules.ROLLS_D12,
        harm=HouseRules.HARM_THRESHOLD,
        exploding_dice=True,
        armour_sacrifice=True,
        wear=True,
    ),
    rules_pb2.RULESET_FLARE_FALL: HouseRules(
        turn=HouseRules.TURN_ACTION_POINTS,
        order=HouseRules.ORDER_SPEED,
        rolls=HouseRules.ROLLS_D12,
        harm=HouseRules.HARM_THRESHOLD,
        exploding_dice=True,
    ),
    rules_pb2.RULESET_DALLAIRE: HouseRules(
        turn=HouseRules.TURN_TWO_ACTIONS,
        order=HouseRules.ORDER_RANDOM_SIDE,
        rolls=HouseRules.ROLLS_THREE_D6,
        harm=HouseRules.HARM_HEALTH,
        armour_sacrifice=True,
        wear=True,
    ),
    rules_pb2.RULESET_PUNKAPOCALYPTIC: HouseRules(
        turn=HouseRules.TURN_MOVE_AND_ACTION,
        order=HouseRules.ORDER_LISTED,
        rolls=HouseRules.ROLLS_D20,
        harm=HouseRules.HARM_HEALTH_AND_GRIT,
        luck_pool=True,
    ),
    rules_pb2.RULESET_SERENITY: HouseRules(
        turn=HouseRules.TURN_MOVE_AND_ACTION,
        order=HouseRules.ORDER_INITIATIVE,
        rolls=HouseRules.ROLLS_STEP_DICE,
        harm=HouseRules.HARM_STUN_AND_WOUNDS,
    ),
}
PRESETS = {ruleset: _changed(_USUAL, departures) for ruleset, departures in _DEPARTURES.items()}
STYLES = (
    Tactics.STYLE_SIMPLE,
    Tactics.STYLE_RANDOM,
    Tactics.STYLE_TACTICAL,
    Tactics.STYLE_LOOKAHEAD,
    Tactics.STYLE_SCRIPT,
)


def ruleset_of(scenario: Scenario) -> Ruleset.ValueType:
    return scenario.rules or rules_pb2.RULESET_WASTELAND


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


def has_ap(rules: HouseRules) -> bool:
    return rules.turn == HouseRules.TURN_ACTION_POINTS


def can_kill(rules: HouseRules) -> bool:
    """Otherwise whoever goes down is only out of the fight (C8)."""
    has_dying = rules.harm in (HouseRules.HARM_HEALTH_AND_GRIT, HouseRules.HARM_STUN_AND_WOUNDS)
    return has_dying or (rules.rolls == HouseRules.ROLLS_THREE_D6 and rules.deadly_criticals)
