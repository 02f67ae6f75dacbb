"""The `tactical` style. It chooses a target and a weapon, and takes any other action that is worth more than those.

Whenever it has a walk to make or metres to spare, it follows the best whole option for the rest of its turn.
"""

from typing import Final

from fracas_sim import limits
from fracas_sim.kernel.accessors import extra_of, uses, weights_of
from fracas_sim.kernel.actions.action import Action, act, attack, end_turn, load_action, move, store_action
from fracas_sim.kernel.actions.definitions.assist import ASSIST_AP
from fracas_sim.kernel.actions.moves import approach, reroute, withdraw_before
from fracas_sim.kernel.ai.evaluation.reactions import leaving_damage
from fracas_sim.kernel.ai.evaluation.threat import update_estimates
from fracas_sim.kernel.ai.simple import approach_hidden
from fracas_sim.kernel.ai.tactical.banking import choose_follow_up, is_better_banked
from fracas_sim.kernel.ai.tactical.doorways import swap_value
from fracas_sim.kernel.ai.tactical.exposure import could_be_caught, is_under_attack
from fracas_sim.kernel.ai.tactical.map_moves import charge_on_map, follow_option
from fracas_sim.kernel.ai.tactical.objectives import pursue_task, quickest_objective
from fracas_sim.kernel.ai.tactical.options import find_option
from fracas_sim.kernel.ai.tactical.routes import choose_target_on_map
from fracas_sim.kernel.ai.tactical.stances import is_short_of_time, is_stalled, stance_applies
from fracas_sim.kernel.ai.tactical.targets import (
    NO_CEILING,
    choose_target_inline,
    keeps_target,
    remember_target,
    set_intent,
)
from fracas_sim.kernel.ai.tactical.whole_options import WholeOption, best_whole_option, long_range_share
from fracas_sim.kernel.ai.targeting import needs_target
from fracas_sim.kernel.compiler.intrinsics import unlikely
from fracas_sim.kernel.compiler.jit import inline, noinline
from fracas_sim.kernel.geometry.grid import square_of
from fracas_sim.kernel.geometry.reach import in_range, metres_to_reach, range_to, range_to_square
from fracas_sim.kernel.model.action_kinds import NO_ACTION, ActionKind
from fracas_sim.kernel.model.enums import Feature, ObjectiveKind
from fracas_sim.kernel.model.plans import Stance
from fracas_sim.kernel.model.setup import NONE
from fracas_sim.kernel.model.state import Combatant, Fight
from fracas_sim.kernel.rules.attack.grapple import is_held
from fracas_sim.kernel.rules.attack.several_attacks import blocked_weapons
from fracas_sim.kernel.rules.gear.weapons import can_wield, is_empty, weapon_of
from fracas_sim.kernel.rules.terrain.movement import cost_of_metres, metres_left

LONG_WALK_TURNS: Final = 3  # A step of a longer walk is worth less, since the fight may be over before it arrives.


@inline
def choose_tactical(fight: Fight, actor: Combatant) -> Action:
    intent = fight.intent
    if intent.weapon == NONE or unlikely(not can_wield(actor, intent.weapon)):
        if _has_nothing_left(fight, actor):
            return end_turn()
        if _decide(fight, actor):
            return load_action(fight.ai.action)
    return continue_attack(fight, actor)


@noinline
def call_tactical(fight: Fight, actor: Combatant) -> Action:
    """For the styles that build on this one, so that it is not inlined in each."""
    return choose_tactical(fight, actor)


@inline
def _has_nothing_left(fight: Fight, actor: Combatant) -> bool:
    """Too few AP for any attack, no more than it can bank, and no free metres."""
    is_spent = (actor.ap_left < extra_of(fight, actor).armament.cheapest) & (actor.ap_left <= actor.bonus_ap_cap)
    return fight.intent.tried_options & is_spent & ((actor.free_metres == 0) | fight.intent.stands_still)


@noinline
def _decide(fight: Fight, actor: Combatant) -> bool:
    """Choose an intent. Returns whether to take `fight.ai.action` first, in place of attacking."""
    intent = fight.intent
    update_estimates(fight)
    if not keeps_target(fight, actor):
        _choose_target(fight, actor)
        if intent.target != NONE:
            remember_target(fight, actor)
    is_keeping_away = intent.stance == Stance.KEEP_AWAY  # That lasts for the turn, though it throws its last bomb.
    intent.stance, intent.reserve, intent.is_fallback = extra_of(fight, actor).preferences.stance, 0, False
    intent.at_long_range = False
    if uses(fight, Feature.MAP):
        intent.has_last_move = False
    if unlikely(intent.stance > Stance.CHARGE) and not (is_keeping_away or stance_applies(fight, actor)):
        intent.stance = Stance.JUDGED.value
    objective = quickest_objective(fight, actor) if uses(fight, Feature.OBJECTIVES) else NONE
    if unlikely(objective != NONE) and fight.setup.objectives[objective].kind != ObjectiveKind.ROUNDS:
        action = pursue_task(fight, actor, objective)
        if action.kind == NO_ACTION:
            objective = NONE
        elif action.kind != ActionKind.END_TURN or not is_held(fight, actor):
            intent.weapon, intent.stance = NONE, max(intent.stance, Stance.HOLD.value)
            return _take(fight, action)
    if unlikely(objective != NONE):
        intent.stance = max(intent.stance, Stance.HOLD.value)
    elif unlikely(is_short_of_time(fight, actor)):
        intent.stance = Stance.CHARGE.value
    elif uses(fight, Feature.MAP) and intent.stance > Stance.CHARGE and is_stalled(fight, actor):
        intent.stance = Stance.JUDGED.value
    if unlikely(needs_target(fight)):
        return _take(fight, _without_target(fight, actor, objective == NONE))
    weapon = weapon_of(fight, actor, intent.weapon)
    gap = metres_to_reach(fight, actor, fight.combatants[intent.target], weapon.range)
    walk = cost_of_metres(fight, actor, gap) if gap > 0 else 0
    is_reachable = walk + weapon.cost <= actor.ap_left
    if not unlikely(is_stalled(fight, actor)) or is_held(fight, actor):
        share = weights_of(fight, actor).walking_price
        if unlikely(walk > LONG_WALK_TURNS * actor.ap):
            share *= LONG_WALK_TURNS * actor.ap / max(1, walk)
        walking_price = max(share * intent.point_value, fight.ai.fallback_value)
        if unlikely(find_option(fight, actor, intent.point_value if is_reachable | (gap == 0) else walking_price)):
            intent.weapon, intent.tried_options = NONE, False
            return True
    if is_empty(fight, actor, intent.weapon) and weapon.reload <= actor.ap_left:
        reload, intent.weapon, intent.tried_options = act(ActionKind.RELOAD.value, 0, intent.weapon), NONE, False
        return _take(fight, reload)
    intent.tried_options = True
    if _puts_safety_first(fight, actor):
        return walk_or_reserve(fight, actor)
    if gap == 0:
        return False
    has_one_option = (walk == 0) | (is_under_attack(fight, actor) & (fight.ai.fallback_value == 0))
    may_walk = (intent.stance != Stance.HOLD) & (weapon.blast == NONE) & (not intent.stands_still)
    if is_reachable & has_one_option & may_walk and not _has_cause_to_stay(fight, actor, walk):
        if not uses(fight, Feature.MAP):
            return _take(fight, approach(fight, actor, fight.combatants[intent.target], weapon.range))
        charge = charge_on_map(fight, actor)
        if charge.kind != NO_ACTION:
            return _take(fight, charge)
    return walk_or_reserve(fight, actor)


@inline
def _has_cause_to_stay(fight: Fight, actor: Combatant, walk: int) -> bool:
    """Whether it could shoot from here instead of paying to walk, or would draw a reaction, or cannot attack yet."""
    is_blocked = blocked_weapons(fight, actor) >> fight.intent.weapon & 1 != 0
    return is_blocked or (walk > 0 and long_range_share(fight, actor) > 0) or leaving_damage(fight, actor) > 0


@inline
def _choose_target(fight: Fight, actor: Combatant) -> None:
    if uses(fight, Feature.MAP):
        choose_target_on_map(fight, actor)
    else:
        choose_target_inline(fight, actor, NO_CEILING)


@noinline
def _choose_target_again(fight: Fight, actor: Combatant) -> None:
    _choose_target(fight, actor)


@noinline
def _without_target(fight: Fight, actor: Combatant, may_walk: bool) -> Action:
    """It is held with nobody in reach, or every enemy that fights is hidden."""
    if _find_spare_option(fight, actor, 0.0):
        return load_action(fight.ai.action)
    return approach_hidden(fight, actor) if may_walk and not is_held(fight, actor) else end_turn()


@inline
def _puts_safety_first(fight: Fight, actor: Combatant) -> bool:
    """Whether it might give up an attack to get somewhere safer, or on a map to make way."""
    if uses(fight, Feature.MAP) and fight.intent.stance < Stance.GIVE_GROUND:
        return not weapon_of(fight, actor, fight.intent.weapon).melee or swap_value(fight, actor) > 0
    return (fight.intent.stance >= Stance.GIVE_GROUND) | uses(fight, Feature.GROUND)


@inline
def _take(fight: Fight, action: Action) -> bool:
    """Most turns have no such action, and a flag is quicker to return than an `Action` is."""
    store_action(fight.ai.action, action)
    return True


@noinline
def _find_spare_option(fight: Fight, actor: Combatant, price: float) -> bool:
    return find_option(fight, actor, price)


@noinline
def walk_or_reserve(fight: Fight, actor: Combatant) -> bool:
    """Whether to walk first, by `fight.ai.action`. If not, the intent says how many AP to keep for a last move."""
    intent, option = fight.intent, best_whole_option(fight, actor, True)
    intent.at_long_range = option.at_long_range
    if uses(fight, Feature.MAP):
        intent.has_last_move = option.metres > 0 and (
            _is_in_range(fight, actor) or not weapon_of(fight, actor, intent.weapon).melee
        )
    if option.falls_back:
        set_intent(fight, actor, fight.ai.fallback.target, fight.ai.fallback.slot, fight.ai.fallback_value)
        intent.is_fallback = True
    if option.attacks > 0 and _is_in_range(fight, actor):
        intent.reserve = cost_of_metres(fight, actor, option.metres)
        return False
    intent.stands_still = option.attacks == 0
    if option.metres == 0 and not option.opens_door:
        return False
    intent.weapon = NONE if weapon_of(fight, actor, intent.weapon).blast != NONE else intent.weapon
    return _take(fight, _route(fight, actor, option))


@inline
def _is_in_range(fight: Fight, actor: Combatant) -> bool:
    intent = fight.intent
    weapon = weapon_of(fight, actor, intent.weapon)
    return in_range(
        fight, actor, fight.combatants[intent.target], weapon.long_range if intent.at_long_range else weapon.range
    )


@inline
def continue_attack(fight: Fight, actor: Combatant) -> Action:
    """Attack while it can pay and that beats banking. Then use what is left."""
    intent, cap = fight.intent, actor.bonus_ap_cap
    slot, points = intent.weapon, actor.ap_left - intent.reserve
    weapon = weapon_of(fight, actor, slot)
    can_pay = (points >= weapon.cost) & (blocked_weapons(fight, actor) >> slot & 1 == 0)
    if can_pay & _is_in_range(fight, actor):
        if points - weapon.cost >= cap or not is_better_banked(fight, actor, points):
            if uses(fight, Feature.BLASTS) and unlikely(weapon.blast != NONE):
                intent.weapon = NONE  # Whom it would catch has changed, so it decides again.
            return attack(intent.target, slot)
    elif (points >= extra_of(fight, actor).armament.cheapest) & (not can_pay) and choose_follow_up(
        fight, actor, points
    ):
        return attack(intent.target, intent.weapon)
    if uses(fight, Feature.MAP):
        intent.stands_still |= not (intent.has_last_move | intent.is_fallback) and _is_in_range(fight, actor)
        has_spare = (actor.ap_left > cap) | (not intent.stands_still) | uses(fight, Feature.GROUND)
    else:
        has_spare = (actor.ap_left > cap) | _puts_safety_first(fight, actor)
    if has_spare | intent.at_long_range or (
        actor.free_metres > 0 and not intent.stands_still and _might_gain_by_moving(fight, actor)
    ):
        return _finish_turn(fight, actor)
    return end_turn()


@inline
def _might_gain_by_moving(fight: Fight, actor: Combatant) -> bool:
    """It has somewhere to get to, or an enemy to keep away from, and has not ruled that out as things stand."""
    intent = fight.intent
    own_range = weapon_of(fight, actor, intent.weapon).range
    is_open = (intent.stance != Stance.CHARGE) & (extra_of(fight, actor).last_attack.stayed_at != fight.now.changes)
    return intent.is_fallback or ((own_range > 1) & is_open and could_be_caught(fight, actor, own_range))


@noinline
def _finish_turn(fight: Fight, actor: Combatant) -> Action:
    """Make its last move, and then spend any AP that are worth more than banking."""
    intent, cap = fight.intent, actor.bonus_ap_cap
    update_estimates(fight)
    if not intent.stands_still and metres_left(fight, actor) > 0:
        if intent.is_fallback:
            _choose_target_again(fight, actor)
        if needs_target(fight):
            return end_turn()
        option = best_whole_option(fight, actor, False)
        intent.stands_still, intent.reserve = True, limits.FIGURE
        if option.metres > 0 or option.opens_door:
            return _route(fight, actor, option)
        extra_of(fight, actor).last_attack.stayed_at = fight.now.changes * (intent.stance == Stance.JUDGED)
    if actor.ap_left > cap or (uses(fight, Feature.GROUND) and actor.ap_left > 0):
        intent.stands_still = True
        banked = weights_of(fight, actor).bank_value * intent.point_value
        if _find_spare_option(fight, actor, banked if actor.ap_left - ASSIST_AP < cap and cap > 0 else 0.0):
            return load_action(fight.ai.action)
    return end_turn()


@inline
def _route(fight: Fight, actor: Combatant, option: WholeOption) -> Action:
    """With no attack to make, it withdraws first if that spares it a free attack, and then decides again."""
    step, intent = _walk_to(fight, actor, option), fight.intent
    action = (
        step if option.attacks > 0 else withdraw_before(fight, actor, step, cost_of_metres(fight, actor, option.metres))
    )
    if uses(fight, Feature.REACTIONS) and action.kind == ActionKind.WITHDRAW:
        intent.weapon, intent.stands_still, intent.tried_options = NONE, False, False
    return action


@inline
def _walk_to(fight: Fight, actor: Combatant, option: WholeOption) -> Action:
    """A walk toward its target goes round slow ground. It may be cut short, so it decides again after that."""
    if uses(fight, Feature.MAP):
        return follow_option(fight, actor, option)
    step = move(option.x, option.y, option.metres)
    if not uses(fight, Feature.GROUND):
        return step
    intent = fight.intent
    target = fight.combatants[intent.target]
    within = range_to_square(fight, target, step.x, step.y)
    if within + step.metres != range_to(fight, actor, target):
        return step
    x, y = square_of(fight, target)
    reach = within if intent.weapon == NONE else min(within, weapon_of(fight, actor, intent.weapon).range)
    detour = reroute(fight, actor, move(x, y, step.metres), reach)
    intent.weapon, intent.stands_still, intent.tried_options = NONE, False, False
    return step if (detour.x, detour.y) == (x, y) else detour
