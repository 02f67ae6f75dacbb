"""Packs one combatant."""

from fracas.v1.abilities_pb2 import Ability
from fracas.v1.rules_pb2 import HouseRules
from fracas.v1.scenario_pb2 import Member, MemberState
from fracas_sim.formats import scalars
from fracas_sim.kernel.model.enums import ExitKind, Trigger
from fracas_sim.kernel.model.setup import (
    ARMOUR,
    MUTATION,
    NONE,
    PERMANENT,
    SHIELD,
    StatBlock,
)
from fracas_sim.kernel.model.state import ActiveConditions, Combatant, CombatantExtra, Fight
from fracas_sim.scenario.pack.abilities import add_ability
from fracas_sim.scenario.pack.parts import PartPacker
from fracas_sim.scenario.pack.predicates import pack_predicates
from fracas_sim.scenario.pack.stat_block import PackedMember, pack_weapon_types, pack_weapons
from fracas_sim.scenario.pack.stated_turn import pack_turn_state
from fracas_sim.scenario.prepare import Encounter
from fracas_sim.scenario.resolve import abilities, defaults
from fracas_sim.scenario.resolve.initial_state import InitialState
from fracas_sim.scenario.script.parse_when import parse_when


def pack_member(fight: Fight, who: int, packed: PackedMember, encounter: Encounter, parts: PartPacker) -> None:
    """Pack everything that the combatants of one member have in common."""
    entry, initial, rules = encounter.combatants[who], encounter.initial_states[who], encounter.rules
    fresh, stat_blocks, extras = fight.fresh, fight.stat_blocks, fight.fresh_extras
    fresh[who], stat_blocks[who], extras[who] = packed.combatant, packed.stats, packed.extra
    member, combatant, stats, extra = entry.member, fresh[who], stat_blocks[who], extras[who]
    combatant.side, combatant.health, extra.full_health = entry.side, initial.health, initial.full_health
    if packed.has_terms:
        pack_weapons(stats, member, rules, parts)
    elif parts.types:
        pack_weapon_types(stats, member, rules, parts)
    stats.first_ability = fight.setup.ability_count
    if packed.ability_count or initial.mutation is not None or initial.conditions:
        _pack_abilities(fight, who, encounter, parts)
    _pack_traits(stats, member, encounter, parts)
    if member.HasField("state"):
        _pack_state(combatant, extra, member.state, initial, rules)
        pack_turn_state(fight, who, encounter)


def _pack_state(
    combatant: Combatant, extra: CombatantExtra, state: MemberState, initial: InitialState, rules: HouseRules
) -> None:
    combatant.bonus_ap = state.bonus_actions if combatant.has_actions else state.bonus_ap
    combatant.used |= (1 << ARMOUR | 1 << SHIELD) * state.was_hit
    extra.dead, extra.hidden, extra.lost_turn, extra.fleeing = state.dead, state.hidden, state.lost_turn, state.fleeing
    extra.dodging = state.dodging and rules.turn == HouseRules.TURN_TWO_ACTIONS
    extra.guard = state.guard * (rules.rolls == HouseRules.ROLLS_THREE_D6)
    extra.has_reacted, extra.ap_owed = state.reacted, 0 if combatant.has_actions else state.ap_owed
    if rules.harm == HouseRules.HARM_STUN_AND_WOUNDS:
        extra.stun, extra.wounds, extra.shock = initial.stun, initial.wounds, state.shock
    if state.left:
        extra.left, extra.health_on_leaving, combatant.health = state.left, combatant.health, 0


def _pack_traits(stats: StatBlock, member: Member, encounter: Encounter, parts: PartPacker) -> None:
    """Types of damage, arrival and morale."""
    if parts.types:
        stats.resists, stats.vulnerable = parts.type_bits(member.resists), parts.type_bits(member.vulnerable)
        stats.immune, sources = parts.type_bits(member.immune), encounter.conditions.sources
        stats.immune_to_conditions = sum(
            1 << sources[word] for word in sources.keys() & map(scalars.fold, member.immune)
        )
    stats.starts_absent = defaults.is_absent(member, encounter.scenario)
    if member.HasField("summoned_by"):
        stats.summoned_by = parts.summons_number(member.summoned_by)
        stats.joins_summoner = not (member.HasField("at") or member.HasField("start"))
    if member.HasField("morale"):
        stats.morale.outcome = member.morale.outcome or ExitKind.FLED
        pack_predicates(stats.morale.when, parse_when(member.morale.when), encounter.conditions)
        if member.morale.HasField("check"):
            stats.morale.check = parts.check(member.morale.check)


def _pack_abilities(fight: Fight, who: int, encounter: Encounter, parts: PartPacker) -> None:
    member, initial = encounter.combatants[who].member, encounter.initial_states[who]
    stats, extra, conditions = fight.stat_blocks[who], fight.fresh_extras[who], fight.fresh_conditions[who]
    owned = []
    for slot, (_path, given, weapon, _written) in enumerate(abilities.owned(member)):
        owned.append((slot, add_ability(fight, encounter, parts, given, member, weapon is not None)))
        if given.HasField("summon"):
            owned[-1][1].summons = parts.summons_number(abilities.name(given, slot))
        stats.daily |= (given.use == Ability.USE_DAILY) << slot
        if weapon is not None:
            stats.effects |= 1 << slot
            stats.weapons[weapon].effects |= 1 << slot
    stats.ability_count = len(owned)
    if initial.mutation is not None:
        extra.mutation = initial.mutation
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
