"""The choices that `lookahead` considers. `search.py` then tries each in rollouts."""

from typing import Final

from fracas_sim.kernel.accessors import uses
from fracas_sim.kernel.actions.action import (
    Action,
    approach,
    end_turn,
    load_action,
    move,
    move_to,
    no_action,
    store_action,
)
from fracas_sim.kernel.actions.legal import list_legal_actions, listed_action
from fracas_sim.kernel.actions.registry import value_of
from fracas_sim.kernel.ai.evaluation.threat import update_balance
from fracas_sim.kernel.ai.tactical.attack_plan import NO_CEILING, make_plan
from fracas_sim.kernel.ai.tactical.best_option import clear_best_option, consider_abilities, keep_if_best
from fracas_sim.kernel.ai.tactical.policy import call_tactical, continue_attack
from fracas_sim.kernel.ai.tactical.positioning import is_short_of_time, is_stalled
from fracas_sim.kernel.ai.targeting import needs_target
from fracas_sim.kernel.compiler.jit import noinline
from fracas_sim.kernel.geometry.grid import away_from
from fracas_sim.kernel.geometry.visibility import nearest_enemy
from fracas_sim.kernel.model.action_kinds import LAST_KIND, NO_ACTION, ActionKind
from fracas_sim.kernel.model.ai_state import MAX_CANDIDATES
from fracas_sim.kernel.model.enums import Feature, TargetOrder
from fracas_sim.kernel.model.setup import NONE
from fracas_sim.kernel.model.state import Combatant, Fight
from fracas_sim.kernel.rules.gear.weapons import weapon_of
from fracas_sim.kernel.rules.turn.action_points import bankable

MAX_OTHER_PLANS: Final = 5  # Pairs of a target and a weapon, besides the one that `tactical` would take.


@noinline
def choose_lookahead(fight: Fight, actor: Combatant) -> Action:
    """What `tactical` would do, if that only continues an earlier choice. Otherwise no action, to start a search."""
    had_plan = fight.plan.weapon != NONE
    action = call_tactical(fight, actor)
    is_attacking = (action.kind == ActionKind.ATTACK) | (action.kind == ActionKind.AIM)
    if fight.plan.stands_still or (had_plan and is_attacking) or (is_stalled(fight, actor) and not is_attacking):
        return action
    fight.search.count = 0
    _propose(fight, action, False)
    _propose_moves(fight, actor, action)
    _propose_other_actions(fight, actor)
    if actor.ap_left > 0:
        _propose_plans(fight, actor)
    fight.plan = fight.search.candidates[0].plan
    return action if fight.search.count == 1 else no_action()


@noinline
def _propose(fight: Fight, action: Action, stands_still: bool) -> None:
    """Add a candidate with the current plan, unless it is a duplicate."""
    plan, search = fight.plan, fight.search
    if search.count == MAX_CANDIDATES or (action.kind == ActionKind.MOVE and action.metres <= 0):
        return
    for i in range(search.count):
        other = search.candidates[i].plan
        same_plan = (other.target == plan.target) & (other.weapon == plan.weapon) & (other.stands_still == stands_still)
        if load_action(search.candidates[i].action) == action and (same_plan or action.kind == ActionKind.END_TURN):
            return
    new = search.candidates[search.count]
    store_action(new.action, action)
    new.plan, new.total = plan, 0.0
    new.plan.stands_still = stands_still
    search.count += 1


@noinline
def _propose_plans(fight: Fight, actor: Combatant) -> None:
    """The most promising targets and weapons, best first."""
    ceiling = NO_CEILING
    for _ in range(1 + MAX_OTHER_PLANS if actor.orders.target == TargetOrder.BEST else 0):
        ceiling = make_plan(fight, actor, ceiling)
        if needs_target(fight):
            return
        _propose(fight, continue_attack(fight, actor, False)[0], False)


@noinline
def _propose_moves(fight: Fight, actor: Combatant, planned: Action) -> None:
    """Stay, close in as far as it can, or back away from the nearest enemy."""
    plan, nearest = fight.plan, nearest_enemy(fight, actor)
    if plan.weapon == NONE or nearest == NONE or is_short_of_time(fight, actor):
        return
    if planned.kind == ActionKind.MOVE:
        plan.stands_still = True
        _propose(fight, call_tactical(fight, actor), True)
        fight.plan = fight.search.candidates[0].plan
    if planned.kind == ActionKind.ATTACK and fight.setup.bonus_ap_cap > 0:
        _propose(fight, end_turn(), False)
    reach = weapon_of(fight, actor, plan.weapon).range
    _propose(fight, approach(fight, actor, fight.combatants[plan.target], reach), False)
    x, y = away_from(fight, actor, fight.combatants[nearest])
    farthest = move_to(fight, actor, x, y, 0).metres
    spare = actor.free_metres if uses(fight, Feature.ACTIONS) else actor.ap_left - bankable(fight, actor.ap_left)
    for metres in (farthest, spare if spare > 0 else actor.stride):
        if planned.kind != ActionKind.ATTACK or metres <= actor.free_metres:
            _propose(fight, move(x, y, min(farthest, metres)), True)


@noinline
def _propose_other_actions(fight: Fight, actor: Combatant) -> None:
    """The legal action of each kind with the highest value, whatever it costs. It may walk to use an ability."""
    update_balance(fight, actor)
    for kind in range(1, LAST_KIND + 1):
        clear_best_option(fight)
        if kind == ActionKind.USE:
            consider_abilities(fight, actor, 0.0)
        elif not is_stalled(fight, actor):
            for number in range(list_legal_actions(fight, actor, kind)):
                action = listed_action(fight, kind, number)
                keep_if_best(fight, action, value_of(fight, actor, action))
        if fight.ai.best_option.kind != NO_ACTION:
            _propose(fight, load_action(fight.ai.best_option), False)
