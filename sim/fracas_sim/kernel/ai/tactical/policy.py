"""The `tactical` style: it continues the most promising attack, unless an objective or another action is worth more."""

from typing import Final

from fracas_sim.kernel.accessors import uses, weights_of
from fracas_sim.kernel.actions.action import Action, act, attack, end_turn, move, reroute
from fracas_sim.kernel.actions.legal import is_legal_inline
from fracas_sim.kernel.actions.registry import value_of
from fracas_sim.kernel.ai.evaluation.damage_cache import estimate_for, health_taken
from fracas_sim.kernel.ai.evaluation.expected_damage import attacks_for
from fracas_sim.kernel.ai.evaluation.threat import threat_profile
from fracas_sim.kernel.ai.simple import approach_hidden
from fracas_sim.kernel.ai.tactical.attack_plan import NO_CEILING, make_plan
from fracas_sim.kernel.ai.tactical.best_option import choose_best_option, has_ap_to_assist, might_grapple
from fracas_sim.kernel.ai.tactical.objectives import pursue_task, quickest_objective
from fracas_sim.kernel.ai.tactical.positioning import is_short_of_time, metres_worth_walking
from fracas_sim.kernel.ai.targeting import needs_target
from fracas_sim.kernel.compiler.intrinsics import unlikely
from fracas_sim.kernel.compiler.jit import inline, noinline
from fracas_sim.kernel.geometry.grid import square_of
from fracas_sim.kernel.geometry.reach import metres_to_reach
from fracas_sim.kernel.geometry.visibility import nearest_enemy
from fracas_sim.kernel.model.action_kinds import ActionKind
from fracas_sim.kernel.model.enums import Feature, ObjectiveKind
from fracas_sim.kernel.model.setup import NONE, Weapon
from fracas_sim.kernel.model.state import Combatant, Fight
from fracas_sim.kernel.rules.attack.grapple import is_held
from fracas_sim.kernel.rules.damage.threshold import carried
from fracas_sim.kernel.rules.gear.weapons import can_wield, weapon_of
from fracas_sim.kernel.rules.terrain.movement import cost_of_metres, metres_left
from fracas_sim.kernel.rules.turn.action_points import ap_for_turn, bankable

_OPTIONS: Final = Feature.ABILITIES | Feature.GROUND  # With these, there may be an option at any moment.


@inline
def choose_tactical(fight: Fight, actor: Combatant) -> Action:
    return end_turn() if _has_nothing_left(fight, actor) else _decide(fight, actor)


@noinline
def call_tactical(fight: Fight, actor: Combatant) -> Action:
    """For the styles that build on this one, so that it is not inlined in each."""
    return choose_tactical(fight, actor)


@inline
def _has_nothing_left(fight: Fight, actor: Combatant) -> bool:
    """Too few AP for any attack, and no more than it can bank."""
    is_spent = (actor.ap_left < threat_profile(fight, actor).cheapest) & (actor.ap_left <= fight.setup.bonus_ap_cap)
    if not is_spent or uses(fight, _OPTIONS | Feature.OBJECTIVES):
        return False
    return not ((actor.free_metres > 0) | is_held(fight, actor) | is_short_of_time(fight, actor))


@inline
def _decide(fight: Fight, actor: Combatant) -> Action:
    is_new_plan = fight.plan.weapon == NONE or _needs_another_weapon(fight, actor)
    if is_new_plan:
        make_plan(fight, actor, NO_CEILING)
    objective = quickest_objective(fight, actor) if uses(fight, Feature.OBJECTIVES) else NONE
    holds_out = objective != NONE and fight.setup.objectives[objective].kind == ObjectiveKind.ROUNDS
    if objective != NONE and not holds_out:
        action, urgency = pursue_task(fight, actor, objective), 1.0
        if action.kind != ActionKind.END_TURN or not is_held(fight, actor):
            return action
    elif not unlikely(needs_target(fight)):
        action, urgency = continue_attack(fight, actor, holds_out)
    elif fight.now.hidden_count > 0 and nearest_enemy(fight, actor) == NONE and not holds_out:
        action, urgency = approach_hidden(fight, actor), 1.0
    else:
        action, urgency = end_turn(), 0.0
    has_options = unlikely(_has_options(fight, actor, action.kind, is_new_plan))
    if has_options or uses(fight, _OPTIONS | Feature.GRIT | Feature.ACTIONS):
        return choose_best_option(fight, actor, action, urgency)
    return action


@inline
def _has_options(fight: Fight, actor: Combatant, planned: int, is_new_plan: bool) -> bool:
    """A quick test of whether a grapple, an escape or an assist might beat the planned kind of action."""
    if planned == ActionKind.ATTACK:
        return (is_new_plan and might_grapple(fight, actor)) or is_held(fight, actor)
    return is_held(fight, actor) or (planned == ActionKind.END_TURN and has_ap_to_assist(fight, actor))


@inline
def _needs_another_weapon(fight: Fight, actor: Combatant) -> bool:
    """Whether the planned weapon is unusable, or costs too much while another does not. A blast is always replanned."""
    slot, ap = fight.plan.weapon, actor.ap_left
    costs_too_much = ap < weapon_of(fight, actor, slot).cost and threat_profile(fight, actor).cheapest <= ap
    if uses(fight, Feature.BLASTS) and weapon_of(fight, actor, slot).blast != NONE:
        return True
    return costs_too_much or not can_wield(actor, slot)


@inline
def continue_attack(fight: Fight, actor: Combatant, holds_out: bool) -> tuple[Action, float]:
    """The next action against the planned target, and its urgency: how much it needs the AP, from 0 to 1."""
    plan, weights = fight.plan, weights_of(fight, actor)
    target, weapon = fight.combatants[plan.target], weapon_of(fight, actor, plan.weapon)
    gap = metres_to_reach(fight, actor, target, weapon.range)
    urgency, walk, metres = 1.0, 0, 0
    if gap > 0:
        walk = cost_of_metres(fight, actor, gap)
        metres = 0 if plan.stands_still else min(gap, metres_left(fight, actor))
    if metres < gap or actor.ap_left - walk < weapon.cost or _is_better_banked(fight, actor, target, weapon, walk):
        metres = 0 if holds_out else min(metres, metres_worth_walking(fight, actor, target, weapon, gap))
        urgency = weights.walking_urgency
    elif gap == 0:
        aim = act(ActionKind.AIM.value, 0, 0)
        if uses(fight, Feature.ACTIONS) and is_legal_inline(fight, actor, aim) and value_of(fight, actor, aim) > 0:
            return aim, 1.0
        return attack(plan.target, plan.weapon), 1.0
    if metres <= 0:
        return end_turn(), weights.idle_urgency * (not uses(fight, Feature.ACTIONS))
    x, y = square_of(fight, target)
    step = move(x, y, metres)
    return reroute(fight, actor, step, weapon.range) if uses(fight, Feature.GROUND) else step, urgency


@inline
def _is_better_banked(fight: Fight, actor: Combatant, target: Combatant, weapon: Weapon, walk: int) -> bool:
    """Whether the AP for its remaining attacks, after the walk, would take more health as next turn's bonus AP."""
    ap, weights = actor.ap_left, weights_of(fight, actor)
    if ap - walk - weapon.cost >= fight.setup.bonus_ap_cap:  # It can attack once and still bank all that it may.
        return False
    attacks, estimate = attacks_for(actor, weapon, ap - walk), estimate_for(fight, actor, target, fight.plan.weapon)
    at_once = health_taken(estimate, target, weapon, attacks, carried(fight, target))
    if at_once >= weights.always_attack_health:
        return False
    saved, left_anyway = bankable(fight, ap - walk), bankable(fight, ap - walk - attacks * weapon.cost)
    could_wait_for_ever = (saved <= actor.bonus_ap) & (ap == ap_for_turn(actor, actor.bonus_ap))
    ap_if_saved, ap_if_spent = ap_for_turn(actor, saved), ap_for_turn(actor, left_anyway)
    if_saved = health_taken(estimate, target, weapon, attacks_for(actor, weapon, ap_if_saved), 0)
    if_spent = health_taken(estimate, target, weapon, attacks_for(actor, weapon, ap_if_spent), 0)
    later = max(
        if_saved * (saved - left_anyway) / (ap_if_saved + 1), weights.next_turn_discount * (if_saved - if_spent)
    )
    return (at_once < later) & (not could_wait_for_ever)
