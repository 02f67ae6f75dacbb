"""Packs one combatant."""

from fracas.v1.abilities_pb2 import Ability
from fracas.v1.rules_pb2 import HouseRules
from fracas.v1.scenario_pb2 import Armour, Member, Scenario, Shield, Weapon
from fracas.v1.tactics_pb2 import Tactics
from fracas_sim.formats import scalars
from fracas_sim.kernel.model import setup
from fracas_sim.kernel.model.ai_state import Orders
from fracas_sim.kernel.model.enums import ArmourOrder, ExitKind, Style, Trigger
from fracas_sim.kernel.model.plans import OBJECTIVES
from fracas_sim.kernel.model.setup import (
    ARMOUR,
    FISTS,
    FREE_ATTACK,
    MUTATION,
    NONE,
    PERMANENT,
    SHIELD,
    UNLIMITED,
    StatBlock,
)
from fracas_sim.kernel.model.state import ActiveConditions, Combatant, CombatantExtra, Fight
from fracas_sim.scenario.pack.abilities import add_ability
from fracas_sim.scenario.pack.parts import PartPacker
from fracas_sim.scenario.pack.predicates import pack_predicates
from fracas_sim.scenario.pack.stated_turn import pack_turn_state
from fracas_sim.scenario.prepare import Encounter
from fracas_sim.scenario.resolve import abilities, attributes, crafting, defaults
from fracas_sim.scenario.resolve.initial_state import InitialState
from fracas_sim.scenario.script.parse_when import parse_when

_DEFAULT_USE_FACTORS = [1.0] * (OBJECTIVES + 1)


def pack_member(fight: Fight, who: int, encounter: Encounter, parts: PartPacker) -> None:
    """Pack everything that the combatants of one member have in common."""
    scenario, rules = encounter.scenario, encounter.rules
    entry, initial = encounter.combatants[who], encounter.initial_states[who]
    member, combatant, stats, extra = entry.member, fight.fresh[who], fight.stat_blocks[who], fight.fresh_extras[who]
    _pack_stat_block(stats, member, rules)
    combatant.side, combatant.is_object, combatant.health = entry.side, defaults.is_object(member), initial.health
    combatant.ap, combatant.stride = stats.ap, stats.stride
    combatant.has_actions, combatant.aimed_at = defaults.counts_actions(member, rules), NONE
    combatant.bonus_ap_cap = 0 if combatant.has_actions else rules.bonus_ap_cap
    combatant.bonus_ap = member.state.bonus_actions if combatant.has_actions else member.state.bonus_ap
    pack_orders(combatant.orders, defaults.tactics_of(scenario.sides[entry.side], member), rules)
    _pack_gear(combatant, stats, member, scenario)
    combatant.threshold = stats.threshold + stats.armour_threshold * (combatant.durability[ARMOUR] != 0)
    combatant.threshold_reciprocal = -(-(2**63) // combatant.threshold)
    for slot, weapon in [*enumerate(member.weapons.items), (FISTS, defaults.fists(rules))]:
        parts.weapon(stats.weapons[slot], weapon, slot, member)
    _pack_extra(extra, member, initial, rules)
    extra.grit = defaults.grit(member, entry.side == 0, rules)
    _pack_abilities(fight, who, encounter, parts)
    _pack_traits(stats, member, encounter, parts)
    pack_turn_state(fight, who, encounter)
    if member.state.left:
        extra.left, extra.health_on_leaving, combatant.health = member.state.left, combatant.health, 0


def _pack_stat_block(stats: StatBlock, member: Member, rules: HouseRules) -> None:
    defence = defaults.defence(member, rules)
    stats.health, stats.defence = defaults.health(member, rules), NONE if defence is None else defence
    stats.ap = defaults.points(member, rules)
    stats.stride, stats.weapon_count = defaults.stride(member, rules), len(member.weapons.items)
    stats.threshold, stats.robot = defaults.threshold(member, rules), Member.TRAIT_ROBOT in member.traits
    stats.armour_threshold = member.armour.threshold * (rules.harm == HouseRules.HARM_THRESHOLD)
    stats.armour_defence = member.armour.defence * (rules.rolls != HouseRules.ROLLS_D12)
    stats.vehicle, stats.mutates = Member.TRAIT_VEHICLE in member.traits, not member.traits
    for slot, name in [*enumerate(attributes.NAMES[rules.rolls]), (setup.AVERAGE, attributes.AVERAGE)]:
        stats.attributes[slot] = attributes.modifier(member, name, rules)


def _pack_traits(stats: StatBlock, member: Member, encounter: Encounter, parts: PartPacker) -> None:
    """Types of damage, arrival and morale."""
    stats.resists, stats.vulnerable = parts.type_bits(member.resists), parts.type_bits(member.vulnerable)
    stats.immune, sources = parts.type_bits(member.immune), encounter.conditions.sources
    stats.immune_to_conditions = sum(1 << sources[word] for word in sources.keys() & map(scalars.fold, member.immune))
    stats.starts_absent, stats.arrives = defaults.is_absent(member, encounter.scenario), member.arrives
    if member.HasField("summoned_by"):
        stats.summoned_by = parts.summons_number(member.summoned_by)
        stats.joins_summoner = not (member.HasField("at") or member.HasField("start"))
    if member.HasField("morale"):
        stats.morale.outcome = member.morale.outcome or ExitKind.FLED
        pack_predicates(stats.morale.when, parse_when(member.morale.when), encounter.conditions)
        if member.morale.HasField("check"):
            stats.morale.check = parts.check(member.morale.check)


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
    combatant.reduction, combatant.used = member.armour.reduction, (1 << ARMOUR | 1 << SHIELD) * member.state.was_hit
    for slot, weapon in enumerate(member.weapons.items):
        combatant.ammunition[slot] = weapon.shots
        combatant.used |= weapon.used << slot
        combatant.seized |= weapon.seized << slot


def _pack_extra(extra: CombatantExtra, member: Member, initial: InitialState, rules: HouseRules) -> None:
    state = member.state
    extra.dead, extra.hidden, extra.lost_turn = state.dead, state.hidden, state.lost_turn
    extra.dodging = state.dodging and rules.turn == HouseRules.TURN_TWO_ACTIONS
    extra.guard = state.guard * (rules.rolls == HouseRules.ROLLS_THREE_D6)
    extra.held_by, extra.full_health = NONE, initial.full_health
    extra.preferences.use_factors[:] = _DEFAULT_USE_FACTORS
    extra.energy, extra.plot_points, extra.fleeing = member.supplies.energy, member.plot_points, state.fleeing
    extra.has_reacted, extra.ap_owed = state.reacted, 0 if defaults.counts_actions(member, rules) else state.ap_owed
    for slot, weapon in enumerate(member.weapons.items):
        extra.loaded[slot] = weapon.loaded if weapon.HasField("loaded") else weapon.clip
        extra.empty_clips |= (weapon.clip > 0 and extra.loaded[slot] == 0) << slot
    if rules.harm == HouseRules.HARM_STUN_AND_WOUNDS:
        extra.stun, extra.wounds, extra.shock = initial.stun, initial.wounds, state.shock


def _pack_abilities(fight: Fight, who: int, encounter: Encounter, parts: PartPacker) -> None:
    member, initial = encounter.combatants[who].member, encounter.initial_states[who]
    stats, extra, conditions = fight.stat_blocks[who], fight.fresh_extras[who], fight.fresh_conditions[who]
    stats.first_ability, extra.uses[FREE_ATTACK], owned = fight.setup.ability_count, UNLIMITED, []
    for slot, (_path, given, weapon, _written) in enumerate(abilities.owned(member)):
        owned.append((slot, add_ability(fight, encounter, parts, given, member, weapon is not None)))
        if given.HasField("summon"):
            owned[-1][1].summons = parts.summons_number(abilities.name(given, slot))
        stats.daily |= (given.use == Ability.USE_DAILY) << slot
        if weapon is not None:
            stats.effects |= 1 << slot
            stats.weapons[weapon].effects |= 1 << slot
    stats.ability_count = len(owned)
    extra.mutation = NONE if initial.mutation is None else initial.mutation
    if initial.mutation is not None:
        owned.append((MUTATION, fight.abilities[initial.mutation]))
    for slot, ability in owned:
        extra.uses[slot] = ability.uses
        if ability.trigger == Trigger.ALWAYS and ability.condition != NONE:
            bit = _add_condition(fight, conditions, ability.condition, PERMANENT)
            conditions.permanent, conditions.from_mutation = conditions.permanent | bit, bit * (slot == MUTATION)
    if member.state.HasField("mutation_uses") and extra.uses[MUTATION]:
        extra.uses[MUTATION] = member.state.mutation_uses
    for condition in initial.conditions:
        _add_condition(fight, conditions, parts.condition_index(condition), condition.turns or PERMANENT)


def _add_condition(fight: Fight, conditions: ActiveConditions, number: int, turns: int) -> int:
    """Return the bit of the condition's source, or 0 if that source is already active."""
    source = fight.conditions[number].source
    if conditions.sources >> source & 1:
        return 0
    conditions.sources |= 1 << source
    conditions.conditions[source], conditions.turns[source] = number, turns
    return 1 << source
