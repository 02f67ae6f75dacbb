"""Keeps each `Group` up to date. The rules mark whoever changes, and the AI refreshes their lanes before it decides."""

from typing import Final

from fracas_sim import limits
from fracas_sim.kernel.accessors import (
    extra_of,
    group_count,
    group_of,
    has_triggers,
    is_fighting,
    stat_block_of,
    uses,
    weights_of,
)
from fracas_sim.kernel.ai.evaluation.damage_tables import fill_damage_tables, table_of
from fracas_sim.kernel.ai.evaluation.passive_threat import set_retaliation, set_step_answers
from fracas_sim.kernel.compiler.intrinsics import f32, lowest_bit, unlikely
from fracas_sim.kernel.compiler.jit import inline, noinline
from fracas_sim.kernel.compiler.structs import WIDTH
from fracas_sim.kernel.compiler.vectors import at, bits_of, broadcast, set_at
from fracas_sim.kernel.model.ai_state import Armament
from fracas_sim.kernel.model.enums import Feature
from fracas_sim.kernel.model.groups import Group, Reply
from fracas_sim.kernel.model.setup import ARMOUR, FISTS, NO_ATTRIBUTE, NONE, SHIELD, Weapon
from fracas_sim.kernel.model.state import Combatant, Fight
from fracas_sim.kernel.model.triggers import STEP_EVENTS
from fracas_sim.kernel.rules.abilities.availability import ability_of
from fracas_sim.kernel.rules.attack.grapple import is_held
from fracas_sim.kernel.rules.damage.health import can_be_healed
from fracas_sim.kernel.rules.damage.reduction import reduction
from fracas_sim.kernel.rules.damage.wounds import WOUNDED_STEPS, is_wounded
from fracas_sim.kernel.rules.gear.armour import armour_defence
from fracas_sim.kernel.rules.gear.weapons import weapon_of

ABILITY_SHARE: Final = 0.3  # The share of turns in which a combatant is assumed to use its best ability.
MIN_THREAT_SHARE: Final = 0.3  # Of what it starts with, whatever its conditions.


@noinline
def init_groups(fight: Fight) -> None:
    """Once for each record, from the combatants as they start a fight."""
    for number in range(group_count(fight)):
        fight.groups[number].side, fight.groups[number].threshold = broadcast(NONE), broadcast(1)
    for number in range(len(fight.side_views)):
        fight.side_views[number].priorities = broadcast(1)
    for index in range(fight.setup.count):
        combatant, stats = fight.combatants[index], fight.stat_blocks[index]
        group = group_of(fight, combatant)
        set_at(group.side, index, combatant.side)
        set_at(group.defence, index, stats.defence)
        set_at(group.has_actions, index, combatant.has_actions)
        set_retaliation(fight, group, combatant)
        set_at(group.is_object, index, combatant.is_object)
        for attribute in range(NO_ATTRIBUTE + 1):
            set_at(group.attributes[attribute], index, stats.attributes[attribute])
        set_at(group.fighting, index, is_fighting(fight, combatant))
        _refresh_modifiers(fight, group, combatant)
        group.stale |= 1 << (index & (WIDTH - 1))
    for number in range(group_count(fight)):
        fight.fresh_groups[number] = fight.groups[number]
    fill_damage_tables(fight)
    refresh_groups(fight)
    for number in range(group_count(fight)):
        fight.fresh_groups[number] = fight.groups[number]


@inline
def reset_groups(fight: Fight) -> None:
    fight.now.balance_expires = fight.now.reassessments = fight.now.removals = 0
    fight.now.changes = 1
    for number in range(group_count(fight)):
        fight.groups[number] = fight.fresh_groups[number]


@noinline
def refresh_groups(fight: Fight) -> None:
    for number in range(group_count(fight)):
        group, everyone = fight.groups[number], unlikely(fight.ai.always_refresh)
        stale = bits_of(group.side != NONE) if everyone else group.stale
        group.stale = 0
        while stale:
            index, stale = WIDTH * number + lowest_bit(stale), stale & (stale - 1)
            combatant = fight.combatants[index]
            extra, durability = extra_of(fight, combatant), combatant.durability[ARMOUR]
            set_at(group.fighting, index, is_fighting(fight, combatant))
            set_at(group.health, index, combatant.health)
            spare = f32(max(0, durability) * fight.setup.armour_sacrifice) / f32(combatant.threshold)
            set_at(group.toughness, index, f32(combatant.health) + spare)
            if uses(fight, Feature.ABILITIES | Feature.GRIT):
                healable = (extra.full_health - combatant.health) * can_be_healed(fight, combatant)
                set_at(group.healable, index, healable)
            key = is_wounded(fight, combatant) | (durability == 0) << 1 | (combatant.durability[SHIELD] == 0) << 2
            key |= combatant.usable << 3
            if unlikely((extra.armament.key != key) | everyone):
                extra.armament.key = key
                _refresh_modifiers(fight, group, combatant)
                _refresh_threat(fight, group, combatant)


@inline
def _refresh_modifiers(fight: Fight, group: Group, combatant: Combatant) -> None:
    extra, index = extra_of(fight, combatant), combatant.index
    set_at(group.armour, index, reduction(fight, combatant, False))
    set_at(group.melee_armour, index, reduction(fight, combatant, True))
    exposed = weights_of(fight, combatant).advantage_edge * extra.attackers_advantage
    set_at(group.defence_bonus, index, extra.defence + armour_defence(fight, combatant) - exposed)
    set_at(group.threshold, index, combatant.threshold)
    set_at(group.ap, index, combatant.ap)
    set_at(group.stride, index, combatant.stride)
    set_at(group.held, index, is_held(fight, combatant))
    set_at(group.wounded, index, is_wounded(fight, combatant))
    set_at(group.rolls, index, extra.rolls)
    set_at(group.advantage, index, extra.advantage)
    set_at(group.lost_turn, index, extra.lost_turn)
    has_conditions = uses(fight, Feature.ABILITIES) and (
        fight.active_conditions[combatant.index].sources | stat_block_of(fight, combatant).immune_to_conditions != 0
    )
    lane = index & (WIDTH - 1)
    group.with_conditions = group.with_conditions & ~(1 << lane) | has_conditions << lane


@noinline
def _refresh_threat(fight: Fight, group: Group, combatant: Combatant) -> None:
    """The damage tables are for the start of the fight, so what has changed since then is counted in points."""
    armament, weights, index = extra_of(fight, combatant).armament, weights_of(fight, combatant), combatant.index
    if armament.rated != combatant.usable:
        _rate_weapons(fight, combatant, armament)
    fresh = fight.fresh_groups[group.index]
    wounds = WOUNDED_STEPS * (at(group.wounded, index) - at(fresh.wounded, index))
    lost = at(fresh.armour, index) - at(group.armour, index)
    lost += at(fresh.defence_bonus, index) - at(group.defence_bonus, index)
    set_at(group.weakening, index, lost + wounds * (at(group.defence, index) == NONE))
    advantage = weights.advantage_edge * (at(group.advantage, index) - at(fresh.advantage, index))
    armament.edge = at(group.rolls, index) - at(fresh.rolls, index) - wounds + advantage
    points = max(1, combatant.ap)
    scale = max(MIN_THREAT_SHARE, 1 + weights.roll_point * armament.edge) * points * (not combatant.is_object)
    set_at(group.threat, index, scale * (armament.best_damage + armament.ability_damage))
    set_at(group.melee_threat, index, scale * (armament.melee_damage + armament.ability_damage))
    set_at(group.spare_threat, index, scale * (armament.spare_damage + armament.ability_damage))
    armament.grappled_damage = scale * (armament.best_damage - min(armament.melee_damage, armament.spare_damage))
    best, longer = weapon_of(fight, combatant, armament.best), weapon_of(fight, combatant, armament.longer)
    set_at(group.best_slot, index, armament.best)
    set_at(group.best_range, index, best.range)
    share, longest = 1.0, longer.range
    if armament.longer == armament.best:  # Then only its long range is left.
        share, longest = weights.long_range_share * (best.long_range > best.range), best.long_range
    set_at(group.longest_range, index, longest)
    distant = scale * share * table_of(fight, combatant, armament.longer, 0).threat
    if has_triggers(fight, STEP_EVENTS):
        set_step_answers(fight, group, combatant)
    _set_reply(fight, group.reply, combatant, best, scale * armament.best_damage)
    set_at(group.reply.distant, index, distant)
    set_at(group.reply.distant_limit, index, longest + _free_metres(fight, combatant))


@inline
def _free_metres(fight: Fight, combatant: Combatant) -> int:
    return combatant.stride * uses(fight, Feature.MOVE_AND_ACTION)


@inline
def _set_reply(fight: Fight, reply: Reply, combatant: Combatant, weapon: Weapon, full: float) -> None:
    """It is assumed to have banked half of the AP that it may."""
    index = combatant.index
    free, points = weapon.range + _free_metres(fight, combatant), combatant.ap + (combatant.bonus_ap_cap >> 1)
    set_at(reply.full, index, full)
    set_at(reply.free, index, free)
    set_at(reply.per_metre, index, full / max(1, points * combatant.stride))
    set_at(reply.limit, index, free + max(0, points - weapon.cost) * combatant.stride)


@inline
def _rate_weapons(fight: Fight, combatant: Combatant, armament: Armament) -> None:
    best = spare = melee = 0.0
    slots, armament.cheapest, armament.best = combatant.usable | 1 << FISTS, limits.FIGURE, FISTS
    armament.has_blast = False
    while slots:
        slot = lowest_bit(slots)
        slots &= slots - 1
        weapon, threat = weapon_of(fight, combatant, slot), table_of(fight, combatant, slot, 0).threat
        armament.best, armament.cheapest = slot if threat > best else armament.best, min(armament.cheapest, weapon.cost)
        best, spare, melee = max(best, threat), max(spare, min(best, threat)), max(melee, threat * weapon.melee)
    can_lose_best = armament.best != FISTS and combatant.durability[armament.best] > 0
    armament.best_damage, armament.spare_damage, armament.melee_damage = best, spare if can_lose_best else best, melee
    armament.ability_damage = ability_damage(fight, combatant) / max(1, stat_block_of(fight, combatant).ap)
    armament.rated, armament.useful, armament.longer = combatant.usable, 1 << armament.best, armament.best
    main, slots, distant = weapon_of(fight, combatant, armament.best), combatant.usable | 1 << FISTS, 0.0
    while slots:
        slot = lowest_bit(slots)
        slots &= slots - 1
        weapon, threat = weapon_of(fight, combatant, slot), table_of(fight, combatant, slot, 0).threat
        differs = (weapon.blast != NONE) | (main.blast != NONE) | (weapon.damage.average > main.damage.average)
        differs |= (weapon.damage.type != main.damage.type) | (weapon.attacks > main.attacks)
        differs |= weapon.effects != 0
        armament.useful |= (differs | (weapon.range > main.range)) << slot
        armament.has_blast |= weapon.blast != NONE
        if weapon.range > main.range and threat > distant:
            armament.longer, distant = slot, threat


@noinline
def ability_damage(fight: Fight, combatant: Combatant) -> float:
    """What its listed abilities add to the damage of a turn."""
    best = 0.0
    for slot in range(stat_block_of(fight, combatant).ability_count):
        ability = ability_of(fight, combatant, slot)
        best = max(
            best, ability.damage.average + ability.modify.damage.average + ability.heal.average * combatant.threshold
        )
    return ABILITY_SHARE * best
