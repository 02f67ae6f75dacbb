"""Reads a scenario's fields, with the manual's defaults for those that it omits."""

import operator
from types import SimpleNamespace

from fracas.v1.abilities_pb2 import Check, Condition

UNLIMITED = float("inf")
COMPARISONS = {
    "<": operator.lt,
    "<=": operator.le,
    "=": operator.eq,
    "!=": operator.ne,
    ">=": operator.ge,
    ">": operator.gt,
}

_SWITCHES = ("turn", "order", "rolls", "harm", "exploding_dice", "armour_sacrifice", "wear", "luck_pool")
_COMMON_SWITCHES = {"base_ap": 10, "bonus_ap_cap": 5, "ties_hit": True, "deadly_criticals": True, "fixed_damage": False}
_RULESET_SWITCHES = {
    "wasteland": ("action_points", "speed_then_random", "d12", "threshold", True, True, True, False),
    "flare_fall": ("action_points", "speed", "d12", "threshold", True, False, False, False),
    "dallaire": ("two_actions", "random_side", "three_d6", "health", False, True, True, False),
    "punkapocalyptic": ("move_and_action", "listed", "d20", "health_and_grit", False, False, False, True),
    "serenity": ("move_and_action", "initiative", "step_dice", "stun_and_wounds", False, False, False, False),
}
_LONG_RANGES = {"flare_fall": "unlimited", "punkapocalyptic": "double", "serenity": "double"}
PRESETS = {
    name: dict(zip(_SWITCHES, column, strict=True))
    | {"free_attacks": name == "punkapocalyptic", "long_range": _LONG_RANGES.get(name, "none")}
    | _COMMON_SWITCHES
    for name, column in _RULESET_SWITCHES.items()
}
ATTRIBUTES = {
    "d12": ("speed", "vigor", "luck", "technique", "presence"),
    "three_d6": ("might", "deft", "clever", "social"),
    "d20": ("muscles", "meat", "hands", "feet", "brains", "eyes", "mouth", "guts"),
    "step_dice": ("agility", "strength", "vitality", "alertness", "intelligence", "willpower"),
}
DERIVED = {
    "burst_of_strength": "strength strength",
    "endurance": "vitality willpower",
    "get_out_of_harms_way": "agility alertness",
    "long_haul": "strength vitality",
    "memorize": "intelligence alertness",
    "recall": "intelligence willpower",
    "resistance": "vitality vitality",
}
# The values under d12, 3d6, d20 and step dice.
_BY_DICE_SYSTEM = {
    "difficulty": (10, 13, 10, 7),
    "opposed_base": (7, 11, 10, 0),
    "fists": ("1d4", "1d3", "1", "0"),
    "melee": ("vigor", "might", "muscles", "strength"),
    "ranged": ("", "deft", "hands", "agility"),
    "thrown": ("", "deft", "muscles", "agility"),
    "grapple": ("vigor", "might", "muscles", "strength"),
    "climb": ("vigor", "deft might", "muscles", "strength agility"),
    "hide": ("speed", "deft", "feet", "agility alertness"),
    "dive": ("", "deft", "feet", "get_out_of_harms_way"),
    "endure": ("vigor", "might", "meat", "resistance"),
    "rally": ("vigor", "might", "guts", "endurance"),
}
_DEFAULT_ORDERS = {  # For `tactical`, and for the others.
    "sacrifice_armour": ("to_save_health", "never"),
    "sacrifice_shield": ("to_survive", "never"),
    "sacrifice_weapon": ("to_finish", "never"),
    "luck": ("judged", "never"),
    "recover": ("judged", "never"),
    "stunt": ("judged", "damage"),
    "push_luck": ("judged", "never"),
    "react": ("judged", "free_attacks"),
    "plot_points": ("judged", "never"),
}


def field_or(message, field, default=UNLIMITED):
    return getattr(message, field) if message.HasField(field) else default


def enum_word(message, field):
    """An enum field as a scenario file writes it, or "" if it is not set."""
    values = message.DESCRIPTOR.fields_by_name[field].enum_type.values_by_number
    prefix = values[0].name.removesuffix("UNSPECIFIED")
    return values[number].name.removeprefix(prefix).lower() if (number := getattr(message, field)) else ""


def switches(house_rules):
    return {f.name: enum_word(house_rules, f.name) if f.enum_type else value for f, value in house_rules.ListFields()}


def rules_of(scenario):
    preset = PRESETS[enum_word(scenario, "rules") or "wasteland"] | {"blocking": scenario.HasField("map")}
    chosen = preset | switches(scenario.house_rules)
    system = list(ATTRIBUTES).index(chosen["rolls"])
    by_system = {key: row[system] for key, row in _BY_DICE_SYSTEM.items()}
    return SimpleNamespace(**chosen, **by_system, switches=chosen, has_ap=chosen["turn"] == "action_points")


def orders_of(side, member):
    tactics = field_or(member, "tactics", side.tactics)
    style = enum_word(tactics, "style") or ("script" if tactics.script else "tactical")
    is_basic = style in ("simple", "random")
    orders = {name: enum_word(tactics, name) or defaults[is_basic] for name, defaults in _DEFAULT_ORDERS.items()}
    target, armour_per_health = enum_word(tactics, "target"), field_or(tactics, "armour_per_health", 2)
    return SimpleNamespace(**orders, style=style, target=target, armour_per_health=armour_per_health)


def chips(item):
    recipe = item.recipe
    return (recipe.scrap + recipe.biomass + recipe.chemicals + recipe.electronics + recipe.energy) * (recipe.tech or 1)


def condition_names(scenario):
    members = [member for side in scenario.sides for member in side.members]
    lists = [owned for m in members for owned in (m.abilities, *(weapon.effects for weapon in m.weapons.items))]
    abilities = [*(ability for owned in lists for ability in owned.items), *scenario.chaos.mutations]
    stated = [condition for member in members for condition in member.state.conditions]
    return [condition.name for condition in (*(ability.condition for ability in abilities), *stated)]


def expand_condition(condition, rules):
    """The condition, with the effects that a built-in name implies."""
    sickened = {"d20": {"advantage": -1}, "step_dice": {"rolls": -1}}.get(rules.rolls, {"rolls": -2})
    poison = "1" if rules.harm == "threshold" else "1d3"
    endure = field_or(condition, "ends_on", Check(attribute=rules.endure))
    built_in = {
        "sickened": sickened,
        "poisoned": {"damage": poison, "type": "poison", "ends_on": endure},
        "stunned": {"turns": 1, "lose_turns": True},
    }
    whole = Condition(**built_in.get(condition.name, {}))
    whole.MergeFrom(condition)
    return whole
