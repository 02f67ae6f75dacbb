"""The value of harm, healing, conditions and abilities, in one unit: the damage that a side is spared.

All are as the current actor sees them, with its side's weights, after `update_balance`.
"""

from fracas_sim.kernel.accessors import current_actor, extra_of, is_fighting, uses, weights_of
from fracas_sim.kernel.ai.evaluation.expected_damage import chance_of, damage_after_armour, expected_health
from fracas_sim.kernel.ai.evaluation.threat import best_weapon, threat_of
from fracas_sim.kernel.compiler.jit import inline, noinline
from fracas_sim.kernel.geometry.reach import in_range, metres_to_reach
from fracas_sim.kernel.model.enums import DiceSystem, Feature, TurnKind
from fracas_sim.kernel.model.setup import NONE, Ability, Condition
from fracas_sim.kernel.model.state import Combatant, Fight
from fracas_sim.kernel.rules.abilities.abilities import affected_span, affects
from fracas_sim.kernel.rules.attack.grapple import is_held
from fracas_sim.kernel.rules.damage.health import can_be_healed
from fracas_sim.kernel.rules.damage.reduction import reduction
from fracas_sim.kernel.rules.damage.threshold import carried
from fracas_sim.kernel.rules.turn.action_points import bankable


@inline
def _is_ours(fight: Fight, combatant: Combatant) -> bool:
    return combatant.side == current_actor(fight).side


@inline
def share_of_threat(fight: Fight, combatant: Combatant, health: float) -> float:
    return threat_of(fight, combatant) * min(1.0, health / combatant.health)


@inline
def harm_value(fight: Fight, combatant: Combatant, health: float) -> float:
    """Taking health from someone standing takes that share of the rest of its fight, which is at least a turn."""
    rounds = fight.ai.balance.our_rounds if _is_ours(fight, combatant) else fight.ai.balance.their_rounds
    return share_of_threat(fight, combatant, health) * max(1.0, rounds)


@inline
def turn_value(fight: Fight, combatant: Combatant) -> float:
    return threat_of(fight, combatant) * (fight.ai.balance.exchange_rate if _is_ours(fight, combatant) else 1.0)


@noinline
def healing_value(fight: Fight, patient: Combatant, amount: float) -> float:
    """0 if much of it would be wasted, since it is better kept for later. Reviving also gains turns."""
    weights, missing = weights_of(fight, current_actor(fight)), extra_of(fight, patient).full_health - patient.health
    is_wasteful = patient.health > missing and missing < weights.min_healing_used * amount
    if amount <= 0 or is_wasteful or not can_be_healed(fight, patient):
        return 0.0
    restored = weights.healing_discount * min(amount, float(missing)) * patient.threshold
    return restored + turn_value(fight, patient) * (patient.health == 0)


@noinline
def condition_value(fight: Fight, bearer: Combatant, condition: Condition) -> float:
    """To its bearer's side, so a harmful one is negative."""
    if (fight.active_conditions[bearer.index].sources >> condition.source) & 1 or not is_fighting(fight, bearer):
        return 0.0
    weights = weights_of(fight, current_actor(fight))
    turns = min(float(condition.turns), weights.horizon * (weights.save_ends_share if condition.ends_on.given else 1.0))
    roll_point = weights.d20_roll_point if fight.setup.rolls == DiceSystem.D20 else weights.roll_point
    speed_point = weights.stride_point if uses(fight, Feature.ACTIONS) else weights.ap_point
    is_attacked = bearer.index == fight.plan.target or _is_ours(fight, bearer)
    defence = condition.defence * (weights.defence_if_attacked if is_attacked else weights.defence_otherwise)
    share = roll_point * (condition.rolls + defence)
    share += weights.advantage_point * condition.advantage + condition.speed * speed_point
    lost_turns = condition.loses_turns * (turns + 1 - 2 * extra_of(fight, bearer).lost_turn) / 2
    value = turn_value(fight, bearer) * (max(-1.0, min(1.5, share)) * turns - lost_turns)
    health = condition.health - turns * condition.damage.average
    if health > 0:
        return value + weights.healing_discount * health * bearer.threshold
    return value - harm_value(fight, bearer, -health)


@noinline
def ability_value(fight: Fight, user: Combatant, ability: Ability, target: Combatant) -> float:
    """To its user's side, summed over all whom it would affect."""
    total, (first, last) = 0.0, affected_span(fight, ability, target)
    for who in range(first, last):
        other = fight.combatants[who]
        if affects(fight, user, ability, target, other):
            chance = chance_of(fight, user, ability.roll, other)
            if ability.save.given and not other.is_object:
                chance *= 1 - chance_of(fight, other, ability.save, user)
            value = chance * _effect_value(fight, user, ability, other)
            total += value if other.side == user.side else -value
    return total


@noinline
def _effect_value(fight: Fight, user: Combatant, ability: Ability, other: Combatant) -> float:
    """To the side of the one affected."""
    value = healing_value(fight, other, ability.heal.average)
    if ability.damage.given and other.health > 0:
        damage = damage_after_armour(ability.damage, 0.0, reduction(fight, other, ability.melee))
        health = expected_health(other.threshold, ability.damage, damage, 1, carried(fight, other))
        if other.threshold > 1 and user.ap_left > ability.cost:
            health = max(health, weights_of(fight, user).carried_damage_share * damage / other.threshold)
        value -= harm_value(fight, other, health)
    if not is_fighting(fight, other):
        return value
    if ability.condition != NONE:
        value += condition_value(fight, other, fight.conditions[ability.condition])
    ap = ability.grant_ap
    if other.index != user.index:
        ap = bankable(fight, other.bonus_ap + ap) - other.bonus_ap
        value += shove_value(fight, user, other, ability.shove) if ability.shove != 0 else 0.0
    return value + ap * turn_value(fight, other) / max(1, other.ap)


@noinline
def shove_value(fight: Fight, user: Combatant, other: Combatant, metres: int) -> float:
    """To the other's side. It breaks holds, a push costs an enemy the walk back, and a pull saves the user a walk."""
    weights = weights_of(fight, user)
    if other.side == user.side:
        return weights.broken_hold_share * threat_of(fight, other) * is_held(fight, other)
    walker = other if metres > 0 else user
    walk = min(abs(metres), metres_to_reach(fight, user, other, best_weapon(fight, walker).range - max(0, metres)))
    if fight.setup.turn_kind == TurnKind.MOVE_AND_ACTION and metres > 0:
        walk -= walker.stride
    for who in range(fight.setup.count if metres > 0 else 0):  # A push gains nothing if an ally must follow.
        ally = fight.combatants[who]
        is_melee = is_fighting(fight, ally) and best_weapon(fight, ally).melee
        if ally.side == user.side and is_melee and in_range(fight, ally, other, 1) and who != user.index:
            walk = 0
    turns = min(1.0, max(0, walk) / (max(1, walker.ap) * max(1, walker.stride)))
    is_holding = extra_of(fight, user).held_by == other.index
    freed = weights.broken_hold_share * threat_of(fight, user) * is_holding
    return -weights.shove_discount * turns * turn_value(fight, walker) - freed
