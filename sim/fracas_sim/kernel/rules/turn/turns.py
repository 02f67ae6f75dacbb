"""Turns and rounds (C6). A round gives everyone standing one turn."""

from fracas_sim import limits
from fracas_sim.kernel.accessors import extra_of, mark_modified, uses
from fracas_sim.kernel.ai.standing_orders import wants_to_recover
from fracas_sim.kernel.compiler.intrinsics import select, u64, unlikely
from fracas_sim.kernel.compiler.jit import inline, noinline
from fracas_sim.kernel.log import log_event
from fracas_sim.kernel.model.action_kinds import NO_ACTION, OPEN_TURN, ActionKind
from fracas_sim.kernel.model.enums import Event, Feature, RecoverOrder, Trigger, TurnKind
from fracas_sim.kernel.model.plans import Stance
from fracas_sim.kernel.model.setup import NONE
from fracas_sim.kernel.model.state import Combatant, Fight
from fracas_sim.kernel.rng import splitmix64
from fracas_sim.kernel.rules.abilities.availability import ready_abilities
from fracas_sim.kernel.rules.abilities.conditions import expire_conditions, expiring_conditions, tick_conditions
from fracas_sim.kernel.rules.abilities.mutations import redraw_mutations
from fracas_sim.kernel.rules.abilities.passives import trigger_passives
from fracas_sim.kernel.rules.damage.grit import can_recover
from fracas_sim.kernel.rules.turn.action_points import ap_for_turn, bank_ap, forfeit_turn
from fracas_sim.kernel.rules.turn.initiative import first_fighting
from fracas_sim.kernel.rules.turn.objectives import count_rounds_lasted
from fracas_sim.kernel.rules.turn.stalemate import last_round
from fracas_sim.kernel.rules.turn.victory import resolve_downed, run_out_of_time


@inline
def start_turn(fight: Fight, actor: Combatant) -> None:
    turn = fight.turn
    turn.number += 1
    turn.actor, actor.ap_left = actor.index, ap_for_turn(actor, actor.bonus_ap)
    fight.intent.target = fight.intent.weapon = NONE
    if uses(fight, Feature.ANY):
        turn.forced_action = select(_needs_opening(fight, actor), OPEN_TURN, NO_ACTION)
        actor.free_metres = actor.stride * (fight.setup.turn_kind == TurnKind.MOVE_AND_ACTION)  # The free move (P4).
        turn.forfeit, turn.climbed, turn.new_conditions = False, 0, 0
        extra_of(fight, actor).dodging = fight.intent.stands_still = fight.intent.tried_options = False
        fight.intent.stance = Stance.JUDGED.value
    if uses(fight, Feature.LOOKAHEAD) and fight.search.in_rollout:
        _start_rollout_turn(fight, actor)
    log_event(fight, Event.TURN_STARTED, actor, actor.ap_left, actor.bonus_ap, fight.now.round, actor.free_metres)


@inline
def _needs_opening(fight: Fight, actor: Combatant) -> bool:
    """Whether `open_turn` might have anything to do."""
    may_recover = uses(fight, Feature.GRIT) & (actor.orders.recover == RecoverOrder.WHEN_HURT)
    if not uses(fight, Feature.ABILITIES):
        return may_recover
    extra = extra_of(fight, actor)
    has_effects = extra.has_harmful_condition | extra.loses_turns | extra.lost_turn
    return may_recover | has_effects | (ready_abilities(fight, actor, Trigger.TURN_STARTS) != 0)


@inline
def _start_rollout_turn(fight: Fight, actor: Combatant) -> None:
    """Stop at the horizon. Reseed for each turn, so that all candidates get the same dice (common random numbers)."""
    turn_index = fight.now.round * limits.COMBATANTS + actor.place
    fight.now.rng_state = splitmix64(fight.search.key + u64(turn_index))
    fight.now.over = turn_index >= fight.search.horizon


@noinline
def open_turn(fight: Fight, actor: Combatant) -> None:
    """Conditions, passives and the `recover` order (G4). It is a separate step, so that a fight can pause before it."""
    extra = extra_of(fight, actor)
    fight.turn.forced_action = NO_ACTION
    if uses(fight, Feature.ABILITIES):
        tick_conditions(fight, actor)
        resolve_downed(fight)
        if extra.loses_turns | extra.lost_turn:
            extra.lost_turn = not (extra.lost_turn | fight.turn.forfeit)
            mark_modified(fight, actor)
        if extra.lost_turn:  # Never two turns in a row (C12).
            log_event(fight, Event.TURN_LOST, actor)
            forfeit_turn(fight)
        if not fight.turn.forfeit:
            trigger_passives(fight, actor, Trigger.TURN_STARTS, actor)
    can_pay = not fight.turn.forfeit and actor.ap_left >= fight.setup.default_cost
    if can_pay and wants_to_recover(fight, actor) and can_recover(fight, actor):
        fight.turn.forced_action = ActionKind.RECOVER.value


@inline
def pass_turn(fight: Fight, actor: Combatant) -> Combatant:
    """End the turn, and start the next combatant's. Returns that combatant, unless the fight is over."""
    now = fight.now
    if uses(fight, Feature.ABILITIES) and expiring_conditions(fight, actor) != 0:
        expire_conditions(fight, actor)
        resolve_downed(fight)
        if now.over:
            return actor
    bank_ap(fight, actor)
    next_actor = fight.combatants[actor.next]
    if uses(fight, Feature.ANY):
        next_actor = first_fighting(fight, next_actor)
    next_round = now.round + (next_actor.place <= actor.place)
    if uses(fight, Feature.OBJECTIVES | Feature.ABILITIES) and next_round > now.round:
        next_actor = _end_round(fight, next_actor)
    if unlikely((next_round > last_round(fight)) | (uses(fight, Feature.ANY) and now.over)):
        if not now.over:
            run_out_of_time(fight)
    else:
        now.round = next_round
        start_turn(fight, next_actor)
    return next_actor


@noinline
def _end_round(fight: Fight, next_actor: Combatant) -> Combatant:
    """Objectives come before the round limit, and mutations after it. Returns whoever starts the next round."""
    count_rounds_lasted(fight)
    if not fight.now.over and fight.now.round < last_round(fight):
        redraw_mutations(fight)
    return next_actor if fight.now.over else first_fighting(fight, next_actor)
