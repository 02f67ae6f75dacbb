"""The choices that `lookahead` considers. `search.py` then tries each in rollouts."""

from typing import Final

from fracas_sim import limits
from fracas_sim.kernel.actions.action import Action, end_turn, load_action, no_action, store_action
from fracas_sim.kernel.actions.moves import retreat
from fracas_sim.kernel.ai.evaluation.threat import update_estimates
from fracas_sim.kernel.ai.tactical.options import OPTION_KINDS, find_option_of_kind
from fracas_sim.kernel.ai.tactical.policy import call_tactical, continue_attack, walk_or_reserve
from fracas_sim.kernel.ai.tactical.stances import is_short_of_time, is_stalled
from fracas_sim.kernel.ai.tactical.targets import NO_CEILING, choose_target
from fracas_sim.kernel.ai.targeting import needs_target
from fracas_sim.kernel.compiler.jit import noinline
from fracas_sim.kernel.geometry.visibility import nearest_enemy
from fracas_sim.kernel.model.action_kinds import NO_ACTION, ActionKind
from fracas_sim.kernel.model.ai_state import MAX_CANDIDATES
from fracas_sim.kernel.model.enums import TargetOrder
from fracas_sim.kernel.model.plans import VALUES, Stance
from fracas_sim.kernel.model.setup import NONE
from fracas_sim.kernel.model.state import Combatant, Fight

MAX_OTHER_ATTACKS: Final = 5  # Pairs of a target and a weapon, besides the one that `tactical` would take.


@noinline
def choose_lookahead(fight: Fight, actor: Combatant) -> Action:
    """What `tactical` would do, if that only continues an earlier choice. Otherwise no action, to start a search."""
    intent, search = fight.intent, fight.search
    had_intent, had_stopped = intent.weapon != NONE, intent.stands_still
    action = call_tactical(fight, actor)
    is_attacking = (action.kind == ActionKind.ATTACK) | (action.kind == ActionKind.AIM)
    if had_stopped or (had_intent and is_attacking) or (is_stalled(fight, actor) and not is_attacking):
        return action
    search.count = 0
    _propose(fight, action)
    update_estimates(fight)
    _propose_attacks(fight, actor)
    _propose_stops(fight, actor)
    for kind in OPTION_KINDS:
        _resume(fight)
        if find_option_of_kind(fight, actor, kind):
            intent.weapon, intent.tried_options = NONE, False
            _propose(fight, load_action(fight.ai.action))
    fight.intent = search.candidates[0].intent
    return action if search.count == 1 else no_action()


@noinline
def _resume(fight: Fight) -> None:
    """Go back to what `tactical` intended, before it had settled where to stop."""
    fight.intent = fight.search.candidates[0].intent
    fight.intent.stands_still, fight.intent.reserve, fight.intent.is_fallback = False, 0, False


@noinline
def _propose(fight: Fight, action: Action) -> None:
    """Add a candidate with the current intent, unless it is a duplicate."""
    intent, search = fight.intent, fight.search
    is_empty = action.kind == NO_ACTION or (action.kind == ActionKind.MOVE and action.metres <= 0)
    if search.count == MAX_CANDIDATES or is_empty:
        return
    for i in range(search.count):
        other = search.candidates[i].intent
        is_same = (other.target == intent.target) & (other.weapon == intent.weapon)
        is_same = (other.stands_still == intent.stands_still) & (is_same | intent.stands_still)
        if load_action(search.candidates[i].action) == action and (is_same or action.kind == ActionKind.END_TURN):
            return
    new = search.candidates[search.count]
    store_action(new.action, action)
    new.intent, new.total = intent, 0.0
    search.count += 1


@noinline
def _propose_attacks(fight: Fight, actor: Combatant) -> None:
    """The best target and weapon in every stance, and then the next most promising in its own."""
    ceiling, is_hurried = NO_CEILING, is_short_of_time(fight, actor)
    for rank in range(1 + MAX_OTHER_ATTACKS * (actor.orders.target == TargetOrder.BEST and actor.ap_left > 0)):
        for stance in range(VALUES if rank == 0 and not is_hurried else 1):
            _resume(fight)
            score = choose_target(fight, actor, ceiling)
            if needs_target(fight):
                return
            if rank == 0 or is_hurried:
                fight.intent.stance = Stance.CHARGE.value if is_hurried else stance
            fight.ai.fallback_value *= rank == 0
            walks = walk_or_reserve(fight, actor)
            _propose(fight, load_action(fight.ai.action) if walks else continue_attack(fight, actor))
        ceiling = score


@noinline
def _propose_stops(fight: Fight, actor: Combatant) -> None:
    """End the turn, or back away from the nearest enemy as far as it can."""
    nearest = nearest_enemy(fight, actor)
    if nearest != NONE and not is_short_of_time(fight, actor):
        _resume(fight)
        _propose(fight, end_turn())
        fight.intent.stands_still, fight.intent.weapon = True, NONE
        _propose(fight, retreat(fight, actor, fight.combatants[nearest], 4 * limits.COORDINATE))
