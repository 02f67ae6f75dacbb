"""What `tactical` does with its last AP: attack, follow up with a cheaper weapon, or bank them (F2)."""

from fracas_sim.kernel.accessors import extra_of, group_of, uses, weights_of
from fracas_sim.kernel.ai.evaluation.attack_values import edge_against
from fracas_sim.kernel.ai.evaluation.damage_tables import table_of
from fracas_sim.kernel.ai.evaluation.expected_damage import expected_health, payments_left
from fracas_sim.kernel.compiler.intrinsics import lowest_bit, single_branch
from fracas_sim.kernel.compiler.jit import inline, noinline
from fracas_sim.kernel.compiler.vectors import at
from fracas_sim.kernel.geometry.reach import in_range
from fracas_sim.kernel.model.enums import Feature
from fracas_sim.kernel.model.setup import FISTS, NONE
from fracas_sim.kernel.model.state import Combatant, Fight
from fracas_sim.kernel.rules.attack.grapple import is_held
from fracas_sim.kernel.rules.attack.several_attacks import blocked_weapons
from fracas_sim.kernel.rules.damage.reduction import reduction
from fracas_sim.kernel.rules.damage.threshold import carried
from fracas_sim.kernel.rules.gear.weapons import weapon_of
from fracas_sim.kernel.rules.turn.action_points import ap_for_turn, bankable


@inline
def is_better_banked(fight: Fight, actor: Combatant, points: int) -> bool:
    """With a full bank and a whole turn it never is, since waiting would gain nothing, and could go on for ever."""
    is_whole_turn = actor.ap_left == ap_for_turn(actor, actor.bonus_ap)
    is_saved_up = (is_whole_turn | (actor.bonus_ap_cap == 0)) & (bankable(actor, actor.ap_left) <= actor.bonus_ap)
    target, weapon = fight.combatants[fight.intent.target], weapon_of(fight, actor, fight.intent.weapon)
    is_likely = (
        carried(fight, target) + weapon.damage.average - reduction(fight, target, weapon.melee) >= target.threshold
    )
    if single_branch(is_saved_up | is_likely | (weapon.blast != NONE) | (not uses(fight, Feature.THRESHOLDS))):
        return False
    return _gain_over_banking(fight, actor, fight.intent.weapon, points) < 0


@noinline
def choose_follow_up(fight: Fight, actor: Combatant, points: int) -> bool:
    """Intend the cheaper weapon that would do most to its target with those AP, if any beats banking them."""
    intent, use_factors = fight.intent, extra_of(fight, actor).preferences.use_factors
    target, best, chosen = fight.combatants[intent.target], 0.0, NONE
    slots = (actor.usable | 1 << FISTS) & ~blocked_weapons(fight, actor)
    while slots:
        slot = lowest_bit(slots)
        slots &= slots - 1
        weapon = weapon_of(fight, actor, slot)
        is_possible = (weapon.cost <= points) & in_range(fight, actor, target, weapon.range) & (weapon.blast == NONE)
        if is_possible and use_factors[slot] > 0 and (weapon.melee or not is_held(fight, actor)):
            gain = _gain_over_banking(fight, actor, slot, points)
            best, chosen = (gain, slot) if gain > best else (best, chosen)
    intent.weapon = intent.weapon if chosen == NONE else chosen
    return chosen != NONE


@noinline
def _gain_over_banking(fight: Fight, actor: Combatant, slot: int, points: int) -> float:
    """In the target's health."""
    target, weapon = fight.combatants[fight.intent.target], weapon_of(fight, actor, slot)
    targets = group_of(fight, target)
    attacks = min(payments_left(fight, actor, slot, False), (points * weapon.cost_reciprocal) >> 40)
    per_attack = table_of(fight, actor, slot, targets.index).per_attack + edge_against(fight, actor, weapon, targets)
    damage = attacks * per_attack + carried(fight, target)
    health = at(expected_health(fight, targets.threshold, weapon.damage, damage, attacks), target.index)
    banked = bankable(actor, points) - bankable(actor, points - attacks * weapon.cost)
    return health - weights_of(fight, actor).bank_value * banked * fight.intent.per_point
