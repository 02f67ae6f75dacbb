"""The value of harm, healing, conditions and abilities, in one unit: the damage that a side is spared.

Each is for everyone in a group, as the current actor sees them, with its side's weights, after `update_balance`.
"""

from fracas_sim.kernel.accessors import (
    current_actor,
    extra_of,
    group_count,
    group_of,
    has_actions,
    lane_of,
    uses,
    view_of,
    weights_of,
)
from fracas_sim.kernel.ai.evaluation.damage_tables import ability_table_of, granted_damage
from fracas_sim.kernel.ai.evaluation.threat import balance_of, free_metres_of, threat_of
from fracas_sim.kernel.compiler.intrinsics import lowest_bit, unlikely
from fracas_sim.kernel.compiler.jit import inline, noinline
from fracas_sim.kernel.compiler.structs import WIDTH, Mask, Vector
from fracas_sim.kernel.compiler.vectors import Number, at, bits_of, broadcast, highest, mask_of, maximum, minimum, where
from fracas_sim.kernel.geometry.reach import in_range
from fracas_sim.kernel.geometry.squares import (
    are_in_range,
    metres_to_reach_each,
    separation_of,
    sum_within,
    visible_enemies,
)
from fracas_sim.kernel.model.enums import Feature, TargetKind
from fracas_sim.kernel.model.groups import Group
from fracas_sim.kernel.model.plans import Stance
from fracas_sim.kernel.model.setup import FISTS, NONE, Ability, Condition
from fracas_sim.kernel.model.state import Combatant, Fight
from fracas_sim.kernel.rules.abilities.attack_weapons import ability_range
from fracas_sim.kernel.rules.abilities.availability import ability_cost, ability_of
from fracas_sim.kernel.rules.abilities.summons import next_to_summon
from fracas_sim.kernel.rules.gear.weapons import weapon_of


@inline
def are_ours(fight: Fight, group: Group) -> Mask:
    return group.side == current_actor(fight).side


@inline
def stakes(fight: Fight, group: Group) -> Vector:
    return view_of(fight, current_actor(fight).side, group).stakes


@inline
def harm_value(fight: Fight, group: Group, health: Number) -> Vector:
    """Of taking that much health from each who is standing. Some of a blow that may drop it is wasted."""
    health = minimum(health, group.toughness)
    overkill = weights_of(fight, current_actor(fight)).overkill * health
    return where(group.health > 0, stakes(fight, group) * health / (group.toughness + overkill), 0)


@inline
def turn_values(fight: Fight, group: Group) -> Vector:
    return group.threat * where(are_ours(fight, group), balance_of(fight, current_actor(fight)).exchange_rate, 1)


@inline
def turns_to_engage(fight: Fight, group: Group) -> Vector:
    """Those that each of the actor's side would spend on walking to its intended target. 0 for enemies."""
    gap = metres_to_reach_each(fight, group, max(0, fight.intent.target), group.reply.free)
    return where(are_ours(fight, group) & (fight.intent.target != NONE), gap / maximum(group.ap * group.stride, 1), 0)


@inline
def healing_value(fight: Fight, patients: Group, amount: float) -> Vector:
    """0 if much of it would be wasted, since it is better kept for later. Reviving also gains turns."""
    weights, missing = weights_of(fight, current_actor(fight)), patients.healable
    is_wasteful = (patients.health > missing) & (missing < weights.min_healing_used * amount)
    urgency = weights.healing_value + weights.healing_urgency * missing / (missing + patients.health + 1e-3)
    urgency *= min(1.0, balance_of(fight, current_actor(fight)).their_rounds)  # The fight may be over first.
    revived = where(patients.health > 0, 0, weights.revived_turns * turn_values(fight, patients))
    return where(is_wasteful | (missing <= 0), 0, urgency * minimum(amount, missing) * patients.threshold + revived)


@inline
def condition_value(fight: Fight, bearers: Group, wanted: Mask, condition: Condition) -> Vector:
    """To its bearer's side, so a harmful one is negative. It is right only in the `wanted` lanes."""
    weights = weights_of(fight, current_actor(fight))
    turns = min(float(condition.turns), weights.horizon * (weights.save_ends_share if condition.ends_on.given else 1.0))
    roll_point = weights.roll_point * (weights.d20_point if uses(fight, Feature.D20) else 1.0)
    is_attacked = lane_of(bearers, fight.intent.target) | are_ours(fight, bearers)
    defence = (
        condition.defence + condition.threshold - weights.advantage_edge * condition.attackers_advantage
    ) * where(is_attacked, weights.defence_if_attacked, weights.defence_otherwise)
    share = roll_point * (condition.rolls + defence)
    share += weights.advantage_point * condition.advantage + weights.speed_point * condition.speed
    used_turns = broadcast(turns)
    if bits_of(wanted & are_ours(fight, bearers)):
        idle_turns = weights.idle_turn_cost * turns_to_engage(fight, bearers)
        used_turns = minimum(maximum(condition.turns - idle_turns, 0), turns)
    lost_turns = weights.lost_turn_value * condition.loses_turns * (turns + 1 - 2 * bearers.lost_turn) * 0.5
    value = turn_values(fight, bearers) * (maximum(minimum(share, 1.5), -1) * used_turns - lost_turns)
    health = condition.health - turns * condition.damage.average
    if health > 0:
        value += weights.healing_value * health * bearers.threshold * used_turns / turns
    elif health < 0:
        value -= harm_value(fight, bearers, -health)
    return where(_have_condition(fight, bearers, wanted, condition), 0, value)


@inline
def _have_condition(fight: Fight, group: Group, wanted: Mask, condition: Condition) -> Mask:
    """Or are immune to it. Only the lanes in `wanted` are tested."""
    found, lanes = 0, group.with_conditions & bits_of(wanted)
    while lanes:
        lane = lowest_bit(lanes)
        lanes &= lanes - 1
        index = WIDTH * group.index + lane
        sources = fight.active_conditions[index].sources | fight.stat_blocks[index].immune_to_conditions
        found |= (sources >> condition.source & 1) << lane
    return mask_of(found)


@inline
def ability_value(fight: Fight, user: Combatant, slot: int, targets: Group) -> Vector:
    """To its user's side, summed over all whom it would affect. 0 for anyone that it cannot be aimed at this turn."""
    ability = ability_of(fight, user, slot)
    against_enemies = ability.target_kind == TargetKind.ENEMY
    if ability.centred:
        valid = lane_of(targets, user.index)
    else:
        walk = user.free_metres + (user.ap_left - ability_cost(fight, user, ability)) * user.stride
        reach = ability_range(fight, user, ability) + walk
        valid = visible_enemies(fight, user, targets) if against_enemies else are_ours(fight, targets)
        valid &= separation_of(fight, targets, user.index).range <= reach
    if ability.only_heals and ability.radius == NONE:
        valid &= targets.healable > 0
    if bits_of(valid) == 0:
        return broadcast(0)
    if ability.radius == NONE:
        return _effect_value(fight, user, slot, targets, valid)
    values, most = broadcast(0), 0.0
    for number in range(group_count(fight)):
        group = fight.groups[number]
        is_affected = (group.side != NONE) & ((group.side != user.side) if against_enemies else are_ours(fight, group))
        if ability.centred:
            is_affected &= are_in_range(fight, group, user.index, ability.radius)
        if bits_of(is_affected & ((group.health > 0) | ability.heal.given)):
            effects = _effect_value(fight, user, slot, group, is_affected)
            values += sum_within(fight, targets, ability.radius, group, effects)
            most = max(most, highest(effects))
    return where(valid, minimum(values, most * ability.max_targets), 0)


@noinline
def _effect_value(fight: Fight, user: Combatant, slot: int, others: Group, wanted: Mask) -> Vector:
    """To the user's side, of its effect on each, times the chance that it works. 0 in lanes outside `wanted`."""
    ability, table = ability_of(fight, user, slot), ability_table_of(fight, user, slot, others.index)
    weights, value = weights_of(fight, user), broadcast(0)
    if ability.condition != NONE:
        value += condition_value(fight, others, wanted, fight.conditions[ability.condition])
    if unlikely(ability.grant_ap > 0):
        banked = (
            minimum(ability.grant_ap, _room_to_bank(fight, others)) * turn_values(fight, others) / maximum(others.ap, 1)
        )
        granted = where(
            lane_of(others, user.index) & (not has_actions(fight, user)),
            ability.grant_ap * fight.ai.price * _will_attack(fight, user),
            banked,
        )
        value += where(turns_to_engage(fight, others) < 1, weights.granted_ap_value * granted, 0)
    if unlikely(ability.grant_actions > 0):
        per_action = others.has_actions * turn_values(fight, others) / maximum(others.ap, 1)
        value += where(turns_to_engage(fight, others) < 1, ability.grant_actions * per_action, 0)
    if unlikely(ability.summons != 0):
        value += _summons_value(fight, user, ability)
    if unlikely(ability.attack != NONE):
        value -= harm_value(fight, others, granted_damage(fight, user, ability, others) / others.threshold)
    if ability.shove != 0:
        value += shove_value(fight, user, others, ability.shove)
    value *= others.fighting
    if ability.heal.given:
        value += healing_value(fight, others, ability.heal.average)
    if ability.damage.given:
        health = table.health
        if uses(fight, Feature.THRESHOLDS):  # Damage to the intended target adds up with that of its attacks.
            shared = weights.carried_damage_share * table.damage / others.threshold
            health = where(lane_of(others, fight.intent.target) & (shared > health), shared, health)
        share = 0.5 + 0.5 / maximum(table.chance, 0.05) if ability.half_on_save else broadcast(1)
        value -= weights.ability_damage_value * share * harm_value(fight, others, health)
    return where(wanted, where(are_ours(fight, others), table.chance, -table.chance) * value, 0)


@noinline
def _summons_value(fight: Fight, user: Combatant, ability: Ability) -> float:
    index = next_to_summon(fight, user, ability)
    if index == NONE:
        return 0.0
    stake = at(stakes(fight, group_of(fight, fight.combatants[index])), index)
    return weights_of(fight, user).summon_value * ability.summon_count.average * stake


@inline
def _will_attack(fight: Fight, user: Combatant) -> bool:
    """In this turn, as far as its stance goes: one who hangs back attacks only what is in range already."""
    intent = fight.intent
    if intent.stance <= Stance.CHARGE or intent.weapon == NONE:
        return True
    return in_range(fight, user, fight.combatants[intent.target], weapon_of(fight, user, intent.weapon).range)


@inline
def _room_to_bank(fight: Fight, group: Group) -> Vector:
    room = broadcast(0)
    for index in range(WIDTH * group.index, min(WIDTH * (group.index + 1), fight.setup.count)):
        room = where(
            lane_of(group, index), max(0, fight.combatants[index].bonus_ap_cap - fight.combatants[index].bonus_ap), room
        )
    return room


@inline
def shove_value(fight: Fight, user: Combatant, others: Group, metres: int) -> Vector:
    """To the other's side. It breaks holds, a push costs an enemy the walk back, and a pull saves the user a walk."""
    weights, own = weights_of(fight, user), group_of(fight, user)
    if metres > 0:
        walk = minimum(metres, metres_to_reach_each(fight, others, user.index, others.best_range - metres))
        allies = where(
            are_ours(fight, own) & (own.threat == own.melee_threat) & ~lane_of(own, user.index), own.fighting, 0
        )
        must_follow = sum_within(fight, others, 1, own, allies) > 0  # A push gains nothing then.
        walk = where(must_follow, 0, maximum(walk - free_metres_of(fight, others.stride), 0))
        value = minimum(walk / maximum(others.ap * others.stride, 1), 1) * others.threat
    else:
        walk = minimum(-metres, metres_to_reach_each(fight, others, user.index, at(own.best_range, user.index)))
        value = minimum(walk / max(1, user.ap * user.stride), 1) * at(turn_values(fight, own), user.index)
    freed = where(lane_of(others, extra_of(fight, user).held_by), threat_of(fight, user), 0)
    to_enemies = -weights.shove_discount * value - weights.broken_hold_share * freed
    to_allies = where(lane_of(others, user.index), 0, weights.broken_hold_share * others.threat * others.held)
    return where(are_ours(fight, others), to_allies, to_enemies)


@inline
def might_pay_to_grapple(fight: Fight, actor: Combatant) -> bool:
    """It seldom does: its intended target must be in reach, and have much at stake."""
    target = fight.combatants[max(0, fight.intent.target)]
    at_stake = balance_of(fight, actor).grappled_rounds * extra_of(fight, target).armament.grappled_damage
    is_much = at_stake > fight.ai.price
    return unlikely(is_much) and in_range(fight, actor, target, weapon_of(fight, actor, FISTS).range)
