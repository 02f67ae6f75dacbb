"""Packs what depends on neither a member's position nor the other members, and so can be cached."""

from typing import NamedTuple

from fracas.v1.rules_pb2 import HouseRules
from fracas.v1.scenario_pb2 import Armour, Member, Scenario, Shield, Side, Weapon
from fracas.v1.tactics_pb2 import Tactics
from fracas_sim import rulesets
from fracas_sim.cancellation import Cancel
from fracas_sim.kernel.model import setup
from fracas_sim.kernel.model.ai_state import Orders
from fracas_sim.kernel.model.enums import ArmourOrder, Feature, Style
from fracas_sim.kernel.model.plans import OBJECTIVES
from fracas_sim.kernel.model.setup import (
    ARMOUR,
    FISTS,
    FREE_ATTACK,
    NONE,
    SHIELD,
    UNLIMITED,
    StatBlock,
)
from fracas_sim.kernel.model.state import Combatant, CombatantExtra
from fracas_sim.scenario import member_cache
from fracas_sim.scenario.pack.rolls import RollPacker
from fracas_sim.scenario.prepare import Encounter
from fracas_sim.scenario.resolve import abilities, attributes, crafting, defaults

_DEFAULT_USE_FACTORS = [1.0] * (OBJECTIVES + 1)


class PackedMember(NamedTuple):
    """Records to be copied into a fight, and completed there. They may be shared, so they must not be modified."""

    stats: StatBlock
    combatant: Combatant
    extra: CombatantExtra
    ability_count: int
    features: int  # The `Feature` bits that these records need.
    has_terms: bool  # Some weapon's damage has further terms, which are numbered across a fight.


def pack_stat_blocks(encounter: Encounter, cancel: Cancel) -> dict[str, PackedMember]:
    """By each member's path."""
    scenario, switches, packed = encounter.scenario, encounter.rules.SerializeToString(), dict[str, PackedMember]()
    tactics = [side.tactics.SerializeToString() for side in scenario.sides]
    for entry in encounter.combatants:
        if entry.path not in packed:
            cancel.check()
            context = switches, tactics[entry.side], entry.side == 0, scenario.sunlight
            is_small = len(tactics[entry.side]) <= member_cache.MAX_KEY_BYTES
            packed[entry.path] = (is_small and _cached_pack(entry.member, *context)) or _pack(entry.member, *context)
    return packed


def _pack(member: Member, switches: bytes, side_tactics: bytes, in_party: bool, sunlight: bool) -> PackedMember:
    rules, side = HouseRules.FromString(switches), Side(tactics=Tactics.FromString(side_tactics))
    stats, combatant, extra, rolls = StatBlock(), Combatant(), CombatantExtra(), RollPacker(rules)
    _pack_stat_block(stats, member, rules)
    combatant.is_object, combatant.ap, combatant.stride = defaults.is_object(member), stats.ap, stats.stride
    combatant.has_actions, combatant.aimed_at = defaults.counts_actions(member, rules), NONE
    combatant.bonus_ap_cap = 0 if combatant.has_actions else rules.bonus_ap_cap
    pack_orders(combatant.orders, defaults.tactics_of(side, member), rules)
    _pack_gear(combatant, stats, member, Scenario(sunlight=sunlight))
    combatant.threshold = stats.threshold + stats.armour_threshold * (combatant.durability[ARMOUR] != 0)
    combatant.threshold_reciprocal = -(-(2**63) // combatant.threshold)
    pack_weapons(stats, member, rules, rolls)
    _pack_extra(extra, member)
    extra.grit = defaults.grit(member, in_party, rules)
    features = _features(stats, combatant, extra, rules)
    return PackedMember(stats, combatant, extra, len(abilities.owned(member)), features, bool(rolls.terms))


_cached_pack = member_cache.cached(_pack)


def pack_weapons(stats: StatBlock, member: Member, rules: HouseRules, rolls: RollPacker) -> None:
    for slot, weapon in _weapons_by_slot(member, rules):
        rolls.weapon(stats.weapons[slot], weapon, slot, member)


def pack_weapon_types(stats: StatBlock, member: Member, rules: HouseRules, rolls: RollPacker) -> None:
    """Types of damage are numbered across a fight, so a cached member has none."""
    for slot, weapon in _weapons_by_slot(member, rules):
        stats.weapons[slot].damage.type = rolls.type_number(weapon)


def _weapons_by_slot(member: Member, rules: HouseRules) -> list[tuple[int, Weapon]]:
    return [*enumerate(member.weapons.items), (FISTS, defaults.fists(rules))]


def _pack_stat_block(stats: StatBlock, member: Member, rules: HouseRules) -> None:
    defence = defaults.defence(member, rules)
    stats.health, stats.defence = defaults.health(member, rules), NONE if defence is None else defence
    stats.ap = defaults.points(member, rules)
    stats.stride, stats.weapon_count = defaults.stride(member, rules), len(member.weapons.items)
    stats.threshold, stats.robot = defaults.threshold(member, rules), Member.TRAIT_ROBOT in member.traits
    stats.armour_threshold = member.armour.threshold * (rules.harm == HouseRules.HARM_THRESHOLD)
    stats.armour_defence = member.armour.defence * (rules.rolls != HouseRules.ROLLS_D12)
    stats.vehicle, stats.mutates = Member.TRAIT_VEHICLE in member.traits, not member.traits
    stats.arrives = member.arrives
    for slot, name in [*enumerate(attributes.NAMES[rules.rolls]), (setup.AVERAGE, attributes.AVERAGE)]:
        stats.attributes[slot] = attributes.modifier(member, name, rules)


def pack_orders(orders: Orders, tactics: Tactics, rules: HouseRules) -> None:
    orders.style, orders.target, orders.armour_per_health = tactics.style, tactics.target, tactics.armour_per_health
    if tactics.style == Tactics.STYLE_ADAPTIVE:
        orders.style = Style.TACTICAL
    orders.armour, orders.shield = tactics.sacrifice_armour, tactics.sacrifice_shield
    orders.weapon, orders.luck, orders.recover = tactics.sacrifice_weapon, tactics.luck, tactics.recover
    orders.stunt, orders.push_luck, orders.rollouts = tactics.stunt, tactics.push_luck, tactics.rollouts
    orders.react, orders.plot_points = tactics.react, tactics.plot_points
    if tactics.sacrifice_armour == Tactics.SACRIFICE_ARMOUR_TO_SAVE_HEALTH and rules.harm != HouseRules.HARM_THRESHOLD:
        orders.armour = ArmourOrder.TO_SURVIVE


def _pack_gear(combatant: Combatant, stats: StatBlock, member: Member, scenario: Scenario) -> None:
    """An item that sunlight stops is packed as broken, and no armour as armour with a reduction of 0."""
    items: list[tuple[int, Armour | Shield | Weapon]] = [(ARMOUR, member.armour), *enumerate(member.weapons.items)]
    for slot, item in [*items, (SHIELD, member.shield)] if member.HasField("shield") else items:
        if not crafting.stopped_by_sunlight(item, scenario):
            combatant.durability[slot] = item.durability if item.HasField("durability") else UNLIMITED
        stats.chips[slot] = crafting.chips(item.recipe) if item.HasField("recipe") else 0
    combatant.durability[FISTS], combatant.ammunition[setup.NO_AMMUNITION] = UNLIMITED, UNLIMITED
    combatant.ammunition[setup.BULLETS] = member.bullets if member.HasField("bullets") else UNLIMITED
    combatant.reduction = member.armour.reduction
    for slot, weapon in enumerate(member.weapons.items):
        combatant.ammunition[slot] = weapon.shots
        combatant.used |= weapon.used << slot
        combatant.seized |= weapon.seized << slot


def _pack_extra(extra: CombatantExtra, member: Member) -> None:
    extra.held_by, extra.mutation, extra.uses[FREE_ATTACK] = NONE, NONE, UNLIMITED
    extra.preferences.use_factors[:] = _DEFAULT_USE_FACTORS
    extra.energy, extra.plot_points = member.supplies.energy, member.plot_points
    for slot, weapon in enumerate(member.weapons.items):
        extra.loaded[slot] = weapon.loaded if weapon.HasField("loaded") else weapon.clip
        extra.empty_clips |= (weapon.clip > 0 and extra.loaded[slot] == 0) << slot


def _features(stats: StatBlock, combatant: Combatant, extra: CombatantExtra, rules: HouseRules) -> int:
    weapons, style = stats.weapons[: stats.weapon_count], combatant.orders.style
    used = {
        Feature.MANOEUVRES: style != Style.SIMPLE,
        Feature.LOOKAHEAD: style == Style.LOOKAHEAD,
        Feature.BLASTS: any(weapon.blast != NONE for weapon in weapons),
        Feature.OBJECTS: combatant.is_object,
        Feature.ITEM_TESTS: any(weapon.test.given for weapon in weapons),
        Feature.VALUES: any(stats.chips),
        Feature.WEAPON_LIMITS: any(weapon.clip or weapon.rate or weapon.attacks > 1 for weapon in weapons),
        Feature.MEMBER_ACTIONS: rulesets.has_ap(rules) and combatant.has_actions,
        Feature.ARMOUR_BONUS: stats.armour_defence or (stats.armour_threshold and combatant.durability[ARMOUR] > 0),
        Feature.PLOT_POINTS: extra.plot_points,
    }
    return sum(feature for feature, is_used in used.items() if is_used)
