"""Turns and rounds (C6). A round gives everyone standing one turn."""

from typing import Final

from fracas_sim import limits
from fracas_sim.kernel.accessors import current_actor, extra_of, has_triggers, mark_modified, stat_block_of, uses
from fracas_sim.kernel.ai.standing_orders import wants_to_recover
from fracas_sim.kernel.compiler.intrinsics import select, u64, unlikely
from fracas_sim.kernel.compiler.jit import inline, noinline
from fracas_sim.kernel.log import log_event
from fracas_sim.kernel.model.action_kinds import NO_ACTION, OPEN_ROUND, OPEN_TURN, ActionKind
from fracas_sim.kernel.model.enums import Event, Feature, RecoverOrder, Trigger
from fracas_sim.kernel.model.plans import Stance
from fracas_sim.kernel.model.setup import FISTS, NONE
from fracas_sim.kernel.model.state import Combatant, Fight
from fracas_sim.kernel.rng import splitmix64
from fracas_sim.kernel.rules.abilities.availability import roll_to_recharge
from fracas_sim.kernel.rules.abilities.conditions import expire_conditions, expiring_conditions, tick_conditions
from fracas_sim.kernel.rules.abilities.mutations import redraw_mutations
from fracas_sim.kernel.rules.abilities.summons import bring_reinforcements
from fracas_sim.kernel.rules.damage.grit import can_recover
from fracas_sim.kernel.rules.triggers.events import is_answered, raise_event, raise_for_everyone
from fracas_sim.kernel.rules.triggers.granted_attacks import resolve_triggers
from fracas_sim.kernel.rules.turn.action_points import ap_for_turn, bank_ap, forfeit_turn, usual_cost
from fracas_sim.kernel.rules.turn.initiative import first_fighting
from fracas_sim.kernel.rules.turn.morale import check_morale
from fracas_sim.kernel.rules.turn.objectives import count_rounds_lasted
from fracas_sim.kernel.rules.turn.sides import is_anyone_present
from fracas_sim.kernel.rules.turn.stalemate import last_round
from fracas_sim.kernel.rules.turn.victory import resolve_downed, run_out_of_time

ROUND_FEATURES: Final = Feature.OBJECTIVES | Feature.ABILITIES | Feature.ARRIVALS  # These act between rounds.


@inline
def start_turn(fight: Fight, actor: Combatant) -> None:
    turn = fight.turn
    turn.number += 1
    turn.actor, actor.ap_left = actor.index, ap_for_turn(actor, actor.bonus_ap)
    fight.intent.target = fight.intent.weapon = NONE
    if uses(fight, Feature.ANY):
        turn.has_ended = False
        turn.forced_action = select(_needs_opening(fight, actor), OPEN_TURN, NO_ACTION)
        actor.free_metres = actor.stride * uses(fight, Feature.MOVE_AND_ACTION)  # The free move (P4).
        turn.forfeit, turn.climbed, turn.new_conditions = False, 0, 0
        extra_of(fight, actor).dodging = fight.intent.stands_still = fight.intent.tried_options = False
        fight.intent.stance = Stance.JUDGED.value
    owed = extra_of(fight, actor).ap_owed if uses(fight, Feature.REACTIONS) else 0
    if uses(fight, Feature.REACTIONS):
        actor.ap_left, turn.safe_metres = max(0, actor.ap_left - owed), 0
        if unlikely(extra_of(fight, actor).has_reacted):
            extra_of(fight, actor).has_reacted = False
            mark_modified(fight, actor)
    if uses(fight, Feature.WEAPON_LIMITS):
        turn.has_acted = fight.intent.has_reloaded = False
        turn.extra_actions = turn.attacks_left = turn.barred = 0
        for slot in range(FISTS + 1):
            turn.payments[slot] = 0
    if uses(fight, Feature.LOOKAHEAD) and fight.search.in_rollout | fight.search.seeds_turns:
        _start_rollout_turn(fight, actor)
    log_event(fight, Event.TURN_STARTED, actor, actor.ap_left, actor.bonus_ap, fight.now.round, actor.free_metres, owed)


@noinline
def resume_turn(fight: Fight, actor: Combatant) -> None:
    """Go on with the turn that a fight in progress states. What it has left to spend is in the actor's fresh copy."""
    fight.turn = fight.stated_turn[0]
    clear_intent(fight)
    log_event(fight, Event.TURN_STARTED, actor, actor.ap_left, 0, fight.now.round, actor.free_metres, 0)


@inline
def clear_intent(fight: Fight) -> None:
    """So that the actor's style thinks afresh."""
    intent = fight.intent
    intent.target = intent.weapon = NONE
    intent.stands_still = intent.tried_options = intent.has_reloaded = False
    intent.stance = Stance.JUDGED.value


@inline
def _needs_opening(fight: Fight, actor: Combatant) -> bool:
    """Whether `open_turn` might have anything to do."""
    extra, is_needed = (
        extra_of(fight, actor),
        uses(fight, Feature.GRIT) & (actor.orders.recover == RecoverOrder.WHEN_HURT),
    )
    if uses(fight, Feature.MORALE):
        is_needed |= extra.fleeing | (stat_block_of(fight, actor).morale.outcome != 0)
    if not uses(fight, Feature.ABILITIES):
        return is_needed
    has_effects = (
        extra.has_harmful_condition | extra.loses_turns | extra.lost_turn | (extra.recharging | extra.ap_owed != 0)
    )
    return is_needed | has_effects | is_answered(fight, Trigger.TURN_STARTS, actor)


@inline
def _start_rollout_turn(fight: Fight, actor: Combatant) -> None:
    """Stop at the horizon. Reseed for each turn, so that all candidates get the same dice (common random numbers)."""
    turn_index = fight.now.round * limits.COMBATANTS + actor.place
    fight.now.rng_state = splitmix64(fight.search.key + u64(turn_index))
    fight.now.over = fight.search.in_rollout & (turn_index >= fight.search.horizon)


@inline
def open_turn(fight: Fight, actor: Combatant) -> None:
    """Conditions (G4), triggers, morale and the `recover` order. A fight can pause before this step."""
    extra = extra_of(fight, actor)
    fight.turn.forced_action = NO_ACTION
    if uses(fight, Feature.ABILITIES):
        extra.ap_owed = 0
        if extra.recharging != 0:
            roll_to_recharge(fight, actor)
        tick_conditions(fight, actor)
        resolve_downed(fight)
        resolve_triggers(fight)
        if extra.loses_turns | extra.lost_turn:
            extra.lost_turn = not (extra.lost_turn | fight.turn.forfeit)
            mark_modified(fight, actor)
        if extra.lost_turn:  # Never two turns in a row (C12).
            log_event(fight, Event.TURN_LOST, actor)
            forfeit_turn(fight)
        if not fight.turn.forfeit:
            raise_event(fight, Trigger.TURN_STARTS, actor, actor)
            resolve_triggers(fight)
    if uses(fight, Feature.MORALE) and not (fight.turn.forfeit or fight.now.over):
        check_morale(fight, actor)
    can_pay = fight.turn.forced_action == NO_ACTION and actor.ap_left >= usual_cost(fight, actor)
    if can_pay and wants_to_recover(fight, actor) and can_recover(fight, actor):
        fight.turn.forced_action = ActionKind.RECOVER.value


@inline
def pass_turn(fight: Fight, actor: Combatant) -> Combatant:
    """End the turn, and start the next combatant's. Returns that combatant, unless the fight is over."""
    now = fight.now
    if uses(fight, Feature.ABILITIES) and (expiring_conditions(fight, actor) != 0) | is_answered(
        fight, Trigger.TURN_ENDS, actor
    ):
        _close_turn(fight, actor)
        if now.over:
            return actor
    bank_ap(fight, actor)
    next_actor = fight.combatants[actor.next]
    if uses(fight, Feature.ANY):
        next_actor = first_fighting(fight, next_actor) if is_anyone_present(fight) else actor
    next_round = now.round + (next_actor.place <= actor.place)
    if uses(fight, ROUND_FEATURES) and next_round > now.round:
        _end_round(fight)
        return current_actor(fight)
    if unlikely(next_round > last_round(fight)):
        run_out_of_time(fight)
    else:
        now.round = next_round
        start_turn(fight, next_actor)
    return next_actor


@noinline
def _close_turn(fight: Fight, actor: Combatant) -> None:
    if actor.health > 0:
        raise_event(fight, Trigger.TURN_ENDS, actor, actor)
        resolve_triggers(fight)
    if not fight.now.over:
        expire_conditions(fight, actor)
        resolve_downed(fight)
        resolve_triggers(fight)


@noinline
def _end_round(fight: Fight) -> None:
    """Triggers come first, then objectives, then the round limit, and then mutations."""
    now, fight.turn.has_ended = fight.now, True
    if has_triggers(fight, 1 << Trigger.ROUND_ENDS.value):
        raise_for_everyone(fight, Trigger.ROUND_ENDS)
        resolve_triggers(fight)
    if not now.over:
        count_rounds_lasted(fight)
    if not now.over and now.round >= last_round(fight):
        run_out_of_time(fight)
    if not now.over:
        redraw_mutations(fight)
        resolve_triggers(fight)
    if not now.over:
        now.round += 1
        start_round(fight)


@inline
def start_round(fight: Fight) -> None:
    if uses(fight, Feature.ARRIVALS) or has_triggers(fight, 1 << Trigger.ROUND_STARTS.value):
        fight.turn.forced_action, fight.turn.has_ended = OPEN_ROUND, True
    else:
        start_first_turn(fight, fight.combatants[fight.order[0]])


@noinline
def open_round(fight: Fight) -> None:
    """Reinforcements (N6) and triggers. It is a step of its own, so that rounds with nobody present can be paused."""
    log_event(fight, Event.ROUND_STARTED, current_actor(fight), fight.now.round)
    bring_reinforcements(fight)
    resolve_downed(fight)
    raise_for_everyone(fight, Trigger.ROUND_STARTS)
    resolve_triggers(fight)
    if not fight.now.over and is_anyone_present(fight):
        start_first_turn(fight, fight.combatants[fight.order[0]])
    elif not fight.now.over:
        _end_round(fight)


@noinline
def start_first_turn(fight: Fight, first: Combatant) -> None:
    """That one's, or that of the next in the order who takes turns."""
    first = first_fighting(fight, first)
    fight.now.first_side = first.side if fight.turn.number == 0 else fight.now.first_side
    start_turn(fight, first)
