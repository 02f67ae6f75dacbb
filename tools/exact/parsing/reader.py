"""Parses a scenario into a `Case`, with the defaults of docs/scenarios.md.

A key is read only under the rules that give it a meaning. Any key that is left unread is an error.
"""

from dataclasses import replace
from typing import Any

from tools.exact.case import RULESETS, Case, Combatant, Gear, Rules, StandingOrders, Weapon
from tools.exact.dice import Dice, Die, dice_distribution
from tools.exact.parsing.notation import DISTANCES, STEPS, TARGET_NUMBERS, read_damage
from tools.exact.parsing.yaml_fields import MAX_NUMBER, Fields, load

MAX_COMBATANTS = 6

SWITCHES = (
    "exploding_dice",
    "armour_sacrifice",
    "wear",
    "free_attacks",
    "ties_hit",
    "deadly_criticals",
    "fixed_damage",
)
ATTRIBUTES = {
    "d12": ("speed", "vigor", "technique", "presence", "luck"),
    "three_d6": ("might", "deft", "clever", "social"),
    "d20": ("muscles", "meat", "hands", "feet", "brains", "eyes", "mouth", "guts"),
    "step_dice": ("agility", "strength", "vitality", "alertness", "intelligence", "willpower"),
}
# The table of checks in docs/rules.md.
MELEE_ATTRIBUTE = {"d12": "vigor", "three_d6": "might", "d20": "muscles", "step_dice": "strength"}
RANGED_ATTRIBUTE = {"d12": None, "three_d6": "deft", "d20": "hands", "step_dice": "agility"}
FISTS_DAMAGE = {"d12": "1d4", "three_d6": "1d3", "d20": "1", "step_dice": "0"}
FISTS_AP = 3  # C5
ACTIONS = {"action_points": None, "two_actions": 2, "move_and_action": 1}  # F1, D2, P4
METRES_PER_ACTION = 6  # D2, N2


def read_case(text: str | bytes) -> Case:
    top = load(text)
    top.value("name")
    rules = _read_rules(top)
    distance = top.number("distance", 12, words=DISTANCES)
    names, luck_tokens = list[str](), list[Dice]()
    combatants: list[Combatant] = []
    for side_index, side in enumerate(top.mappings("sides")):
        names.append(str(side.value("name", f"Side {side_index + 1}")))
        luck_tokens.append(_read_luck_tokens(side, rules))
        side_orders = _read_orders(side, rules)
        members = [member for member in side.mappings("members") for _ in range(member.number("count", 1, low=1))]
        if not members:
            raise side.error("members", "a side needs at least one")
        if len(combatants) + len(members) > MAX_COMBATANTS:
            raise top.error("sides", f"too large: the solver takes at most {MAX_COMBATANTS} combatants")
        for row, member in enumerate(members):
            orders = _read_orders(member, rules) or side_orders
            if orders is None:
                raise side.error("tactics", "must be simple: the solver does not model the default, tactical")
            start = _read_position(member, default=(side_index * distance, row))  # C1
            combatants.append(_read_combatant(member, rules, orders, len(combatants), side_index, start))
    if len(names) < 2 or len(set(names)) < len(names):
        raise top.error("sides", "there must be two or more, with different names")
    first = names.index(top.word("first", "", names)) if "first" in top else None
    round_limit = top.number("round_limit", None, low=1, high=1000)
    top.check_all_read()
    return Case(rules, len(names), tuple(luck_tokens), tuple(combatants), first, round_limit)


def _read_rules(top: Fields) -> Rules:
    """H. The switches that mix two games, such as `turn`, are not modelled."""
    rules, house = RULESETS[top.word("rules", "wasteland", RULESETS)], top.mapping("house_rules")
    values: dict[str, Any] = {key: house.switch(key, getattr(rules, key)) for key in SWITCHES}
    values |= {key: house.number(key, getattr(rules, key), high=100) for key in ("base_ap", "bonus_ap_cap")}
    return replace(rules, **values)


def _read_luck_tokens(side: Fields, rules: Rules) -> Dice:
    """P7: 1d6 and one for each mission, or a fixed number, or none."""
    if not rules.luck_pool:
        return Dice()
    if "missions" not in side:
        return Dice(bonus=side.number("luck_tokens", 0))
    if "luck_tokens" in side:
        raise side.error("luck_tokens", "give this or missions, not both")
    return Dice((Die(6),), bonus=side.number("missions", 0))


def _read_orders(owner: Fields, rules: Rules) -> StandingOrders | None:
    """The orders of a side or a member, or None if it gives no `tactics`."""
    if "tactics" not in owner:
        return None
    if isinstance(owner.value("tactics"), dict):
        tactics = owner.mapping("tactics")
        if tactics.word("style", None, ["simple"]) is None:
            raise tactics.error("style", "must be simple: the solver does not model the default, tactical")
    else:
        owner.word("tactics", None, ["simple"])
        tactics = Fields({})

    def order(key: str, *values: str, available: bool) -> str:
        return tactics.word(key, "never", ("never", *values) if available else ("never",))

    luck_uses = ("assets", "heal") if rules.exploding_dice else ("assets", "maximise", "heal")
    rerolls = rules.armour_sacrifice and rules.rolls in ("d12", "three_d6")
    return StandingOrders(
        target=tactics.word("target", "nearest", ("nearest", "weakest", "random")),
        sacrifice_armour=order("sacrifice_armour", "to_survive", "always", available=rules.armour_sacrifice),
        sacrifice_shield=order("sacrifice_shield", "to_survive", "always", available=rules.armour_sacrifice),
        sacrifice_weapon=order("sacrifice_weapon", "on_miss", available=rerolls),
        luck=order("luck", *luck_uses, available=rules.luck_pool),
        recover=order("recover", "when_hurt", available=rules.harm == "health_and_grit"),
        react=tactics.word("react", "free_attacks", ("never", "free_attacks")),
    )


def _read_position(member: Fields, default: tuple[int, int]) -> tuple[int, int]:
    match member.value("at", default):
        case [x, y] if type(x) is int and type(y) is int:
            return x, y
    raise member.error("at", "must be [x, y], in whole metres")


def _read_attributes(given: Fields, rules: Rules) -> dict[str, int]:
    names = ATTRIBUTES[rules.rolls]
    if rules.rolls == "step_dice":
        return {name: STEPS[given.word(name, "d6", STEPS)] for name in names}  # S1
    if rules.rolls == "d20":
        return {name: given.number(name, 10, high=100) for name in names}  # P10
    return {name: given.number(name, 0, low=-100, high=100) for name in names}  # F12, D8


def _read_combatant(
    member: Fields, rules: Rules, orders: StandingOrders, index: int, side: int, start: tuple[int, int]
) -> Combatant:
    member.value("name")
    given_attributes = member.mapping("attributes")
    attributes = _read_attributes(given_attributes, rules)
    threshold, defence, speed, grit = 1, None, 0, 0
    match rules.rolls:
        case "d12":  # F12
            if "speed" in member and "speed" in given_attributes:
                raise member.error("speed", "give it here or among the attributes, not both")
            speed = attributes["speed"] = member.number("speed", attributes["speed"], low=-100, high=100)
            health = 3 + attributes["vigor"]
            threshold = member.number("threshold", 5, low=1)
        case "three_d6":  # D8
            health = 15
            defence = member.number("defence", 13, words=TARGET_NUMBERS)
        case "d20":  # P10
            health = attributes["meat"]
            defence = member.number("defence", (attributes["feet"] + attributes["eyes"]) // 2)
            speed = member.number("speed", attributes["feet"] // 2, high=100)
            grit = member.number("grit", max(4, 3 + attributes["guts"] - 10) if side == 0 else 0)
        case "step_dice":  # S3, S4
            health = attributes["vitality"] + attributes["willpower"]
            defence = member.number("defence", None)
            speed = member.number("speed", 5, high=100)
    health = member.number("health", health, low=1)
    if health < 1:
        raise member.error("health", f"its default here is {health}, so it must be given")

    actions = member.number("actions", ACTIONS[rules.turn], low=1, high=100)
    if actions is None:  # F1
        move = 1
    elif rules.turn == "move_and_action":  # P4
        move = speed
    else:
        move = member.number("move", METRES_PER_ACTION, high=100)

    size = 1 if member.value("size") == 0.5 else member.number("size", 1, low=1)  # C3: a reach is at least 1 m.
    listed = [*member.mappings("weapons"), Fields({"damage": FISTS_DAMAGE[rules.rolls], "ap": FISTS_AP})]
    weapons = tuple(_read_weapon(weapon, rules, slot, size, actions is None) for slot, weapon in enumerate(listed))
    dice = [die for weapon in weapons for die in weapon.damage.dice]
    if orders.luck == "maximise" and any(die.explodes or die.subtracted for die in dice):
        raise member.error("weapons", "the solver cannot maximise dice that explode or are subtracted")
    return Combatant(
        index=index,
        side=side,
        start=start,
        orders=orders,
        attributes=attributes,
        health=health,
        threshold=threshold,
        defence=defence,
        speed=speed,
        actions=actions,
        move=move,
        arrives=member.number("arrives", 1, low=1, high=1000),
        grit=grit,
        bullets=member.number("bullets", None),
        resists=member.texts("resists"),
        vulnerable=member.texts("vulnerable"),
        immune=member.texts("immune"),
        armour=_read_gear(member, "armour", rules),
        shield=_read_gear(member, "shield", rules),
        weapons=weapons,
    )


def _read_gear(member: Fields, key: str, rules: Rules) -> Gear:
    if key not in member:
        return Gear(reduction=0, durability=0)
    gear = member.mapping(key)
    gear.value("name")
    durability = gear.number("durability", None)
    if key == "shield":
        return Gear(1, durability)  # A2
    return Gear(
        gear.number("reduction", 0),
        durability,
        threshold=gear.number("threshold", 0) if rules.harm == "threshold" else 0,
        defence=gear.number("defence", 0) if rules.rolls != "d12" else 0,
    )


def _read_weapon(weapon: Fields, rules: Rules, slot: int, size: int, has_ap: bool) -> Weapon:
    weapon.value("name")
    rolls, melee = rules.rolls, "range" not in weapon
    damage = read_damage(weapon, rules)
    if rolls == "step_dice" and min(dice_distribution(damage)) < 0:
        raise weapon.error("damage", "the solver does not model how damage below 0 splits into stun and wounds")
    skill = 0
    if rolls == "step_dice" and (step := weapon.word("skill", None, STEPS)):
        skill = STEPS[step]
    elif rolls in ("three_d6", "d20"):
        skill = weapon.number("skill", 0, low=-MAX_NUMBER)
    usual_attribute = (MELEE_ATTRIBUTE if melee else RANGED_ATTRIBUTE)[rolls]
    if rolls == "d20" and not melee and weapon.switch("thrown", False):  # P3
        usual_attribute = "muscles"
    attribute = weapon.word("attribute", usual_attribute, ATTRIBUTES[rolls] + (("none",) if rolls == "d12" else ()))
    clip = weapon.number("clip", None, low=1)
    ap = reload_ap = 0
    if rules.turn == "action_points":  # F12, N1
        ap, reload_ap = weapon.number("ap", 4, low=1), weapon.number("reload", 5) if clip else 0
    return Weapon(
        slot=slot,
        damage=damage,
        cost=ap if has_ap else 1,  # N2
        melee=melee,
        reach=weapon.number("reach" if melee else "range", size, low=1, words=DISTANCES),  # C3
        shots=None if melee else weapon.number("shots", None),
        durability=weapon.number("durability", None),
        attribute=None if attribute == "none" else attribute,
        skill=skill,
        advantage=weapon.number("advantage", 0, low=-100, high=100) if rolls in ("d12", "d20") else 0,
        against=weapon.word("against", None, ATTRIBUTES[rolls]) if rolls == "d20" else None,
        harm=weapon.word("harm", "wounds", ("wounds", "stun", "basic")) if rolls == "step_dice" else "wounds",
        clip=clip,
        reload_cost=reload_ap if has_ap else 1,
        attacks=weapon.number("attacks", 1, low=1, high=100),
        damage_type=weapon.text("type"),
    )
